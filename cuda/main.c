/* muca-bench-cuda, the only program of the project that links to CUDA.
 *
 * `muca-bench cuda` starts it as a worker, with the card that OpenCL uses as a JSON object. Of the
 * requests in engine/tune/worker/worker.h it answers open, visit, release and quit. It also answers
 * `describe`, with what mb_cuda_open has found, its own `version`, and its kernel's `source`. */
#include "bench/config/config.h"
#include "cuda/card.h"
#include "cuda/verify.h"
#include "cuda/visit.h"
#include "engine/base/embedded.h"
#include "engine/base/version.h"
#include "engine/tune/worker/worker.h"
#include "kernels/muca-ising2d/workload.h"

#include <stdio.h>
#include <unistd.h>

enum { CHECKED_WALKERS = 1000 };

typedef struct {
    json_t *wanted, *card;
    mb_cuda_timer *timer;
} worker;

static void announce(const char *stage)
{
    json_auto_t *message = json_pack("{ss}", "stage", stage);
    mb_worker_send(STDIN_FILENO, message);
}

static mb_status answer_request(worker *self, const json_t *request, json_t *answer,
                                mb_error *reason)
{
    if (!self->card && !(self->card = mb_cuda_open(self->wanted, reason)))
        return MB_STATUS_FAILED;
    if (mb_is(request, "op", "visit"))
        return mb_cuda_visit(self->timer, request, answer, reason);
    if (mb_is(request, "op", "describe")) {
        json_object_update(answer, self->card);
        json_object_set_new(answer, "version", json_string(MB_VERSION));
        json_object_set_new(answer, "source", mb_json_string(mb_embedded("cuda/kernel.cu")));
    }
    return MB_STATUS_OK;
}

static void serve(const char *card)
{
    g_autoptr(mb_cuda_timer) timer = mb_cuda_timer_new(announce);
    json_auto_t *wanted = json_loads(card, 0, NULL);
    worker self = {wanted ? wanted : json_null(), .timer = timer};
    for (;;) {
        json_auto_t *request = json_loadf(stdin, JSON_DISABLE_EOF_CHECK, NULL);
        if (!request || mb_is(request, "op", "quit"))
            break;
        json_auto_t *answer = json_pack("{ss}", "status", mb_status_name(MB_STATUS_OK));
        mb_error reason = {0};
        const mb_status status = answer_request(&self, request, answer, &reason);
        json_auto_t *failure = status == MB_STATUS_OK ? NULL : mb_failure_answer(status, &reason);
        mb_worker_send(STDIN_FILENO, failure ? failure : answer);
    }
    json_decref(self.card);
}

static bool check_kernel(const mb_cuda_kernel *kernel)
{
    json_auto_t *settings = mb_cuda_settings(kernel);
    json_auto_t *knobs = mb_cuda_knobs(kernel);
    json_auto_t *given = mb_json_with(settings, "walkers", json_integer(CHECKED_WALKERS));
    mb_error reason = {0};
    json_auto_t *problem = mb_settings_complete(mb_muca_ising2d.settings, given, &reason);
    g_autoptr(mb_cuda_start) start = problem ? mb_cuda_start_new(problem, &reason) : NULL;
    const mb_status status = start ? mb_cuda_verify(kernel, start, &reason) : MB_STATUS_FAILED;
    printf("L=%u, acceptance=%s, weights=%s, histogram=%s: %s%s%s\n", kernel->L,
           mb_text(settings, "acceptance"), mb_text(knobs, "weights"), mb_text(knobs, "histogram"),
           mb_status_name(status), status == MB_STATUS_OK ? "" : ": ", reason.text);
    return status == MB_STATUS_OK;
}

static bool check_all_kernels(void)
{
    mb_error error = {0};
    json_auto_t *card = mb_cuda_open(NULL, &error);
    if (!card) {
        fprintf(stderr, "muca-bench-cuda: %s\n", error.text);
        return false;
    }
    printf("%s\n", mb_text(card, "name"));
    bool passed = true;
    for (const mb_cuda_kernel *kernel = mb_cuda_kernels; kernel->L; kernel++)
        passed &= check_kernel(kernel);
    return passed;
}

int main(int argc, char **argv)
{
    if (argc == 2 && g_str_equal(argv[1], "verify"))
        return check_all_kernels() ? 0 : MB_FAILED;
    if (argc == 3 && g_str_equal(argv[1], "worker")) {
        serve(argv[2]);
        return 0;
    }
    fputs("Usage: muca-bench-cuda verify    check every kernel on the first CUDA card\n\n"
          "To time them, run 'muca-bench cuda'.\n",
          stderr);
    return MB_BAD_INPUT;
}
