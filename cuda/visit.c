#include "cuda/visit.h"

#include "cuda/card.h"
#include "cuda/verify.h"
#include "engine/workload/launch_length.h"
#include "kernels/muca-ising2d/model.h"

enum {
    MAX_RAMP = 24,
    WARM_UP_FRACTION = 8,
    MOST_STRETCH = 4, /* of the usual launch, which keeps well within a watchdog's limit */
};

typedef struct {
    const mb_cuda_kernel *kernel;
    const mb_cuda_start *start;
    mb_launch_length length;
} verified_variant;

struct mb_cuda_timer {
    void (*announce)(const char *stage);
    GPtrArray *starts;
    GArray *variants;
};

json_t *mb_cuda_settings(const mb_cuda_kernel *kernel)
{
    return json_pack("{si ss si ss si}", "L", (int)kernel->L, "acceptance",
                     kernel->thresholds ? "threshold" : "exp", "rounds", MB_CUDA_ROUNDS, "measure",
                     "histogram", "group_size", 0);
}

json_t *mb_cuda_knobs(const mb_cuda_kernel *kernel)
{
    return json_pack("{ss ss si si si ss ss ss si si ss ss}", "weights",
                     kernel->texture ? "image2d" : "global", "histogram",
                     kernel->shared_histogram ? "local" : "global", "work_group", MB_CUDA_BLOCK,
                     "lanes", 1, "depth", 1, "lattice", "bytes", "home", "global", "counting",
                     "each", "copies", 1, "window", 0, "sites", "own", "lookup", "lanes");
}

/* Add to `unmet` the members of `asked` that have another value in `offered`, which it takes. */
static void add_differences(json_t *unmet, const json_t *asked, json_t *offered)
{
    const char *key = NULL;
    const json_t *value = NULL;
    json_object_foreach (offered, key, value)
        if (!json_equal(value, json_object_get(asked, key)))
            json_object_set_new(unmet, key, json_pack("O?", json_object_get(asked, key)));
    json_decref(offered);
}

/* Only a kernel that does just what is asked may be set against the OpenCL variant. */
static const mb_cuda_kernel *find_kernel(const json_t *request, mb_error *reason)
{
    const json_t *problem = json_object_get(request, "problem");
    json_auto_t *fewest = NULL;
    for (const mb_cuda_kernel *kernel = mb_cuda_kernels; kernel->L; kernel++) {
        json_auto_t *unmet = json_object();
        add_differences(unmet, problem, mb_cuda_settings(kernel));
        add_differences(unmet, json_object_get(request, "knobs"), mb_cuda_knobs(kernel));
        if (mb_is(problem, "site_order", "checkerboard"))
            mb_json_copy_member(unmet, problem, "site_order");
        if (json_object_size(unmet) == 0)
            return kernel;
        if (!fewest || json_object_size(unmet) < json_object_size(fewest)) {
            json_decref(fewest);
            fewest = json_incref(unmet);
        }
    }
    g_autofree char *lacking = mb_assignments(fewest, NULL);
    mb_fail(reason, "no CUDA kernel" MB_CAUSE "the program has none for %s", lacking);
    return NULL;
}

static void free_start(void *start)
{
    mb_cuda_start_free(start);
}

mb_cuda_timer *mb_cuda_timer_new(void (*announce)(const char *stage))
{
    mb_cuda_timer *timer = g_new(mb_cuda_timer, 1);
    *timer = (mb_cuda_timer){announce, g_ptr_array_new_with_free_func(free_start),
                             g_array_new(FALSE, FALSE, sizeof(verified_variant))};
    return timer;
}

void mb_cuda_timer_free(mb_cuda_timer *timer)
{
    g_ptr_array_unref(timer->starts);
    g_array_unref(timer->variants);
    g_free(timer);
}

static const mb_cuda_start *start_for(const mb_cuda_timer *timer, const json_t *problem,
                                      mb_error *reason)
{
    for (guint i = 0; i < timer->starts->len; i++) {
        const mb_cuda_start *known = timer->starts->pdata[i];
        if (json_equal(known->problem->json, problem))
            return known;
    }
    timer->announce("reference");
    mb_cuda_start *start = mb_cuda_start_new(problem, reason);
    if (start)
        g_ptr_array_add(timer->starts, start);
    return start;
}

static mb_status launch_and_check(verified_variant *variant, mb_cuda_walkers *walkers,
                                  uint64_t steps, mb_timing *timing, mb_error *reason)
{
    g_autoptr(mb_state) got = mb_blank_state(variant->start->problem, MB_TALLY, reason);
    if (!got || !mb_cuda_launch(walkers, steps, got, timing, reason))
        return MB_STATUS_FAILED;
    mb_launch_length_learn(&variant->length, steps, timing);
    return mb_cuda_audit(variant->start, got, steps, reason);
}

/* Lengthen the launches until they stop growing. */
static mb_status find_launch_length(verified_variant *variant, mb_error *reason)
{
    g_autoptr(mb_cuda_walkers) walkers =
        mb_cuda_walkers_new(variant->kernel, variant->start, reason);
    mb_status status = walkers ? MB_STATUS_OK : MB_STATUS_FAILED;
    variant->length = mb_launch_length_start(mb_cuda_max_steps(variant->kernel, variant->start));
    uint64_t steps = 0;
    for (int i = 0; i < MAX_RAMP && status == MB_STATUS_OK; i++) {
        if (variant->length.steps <= steps + steps / 4)
            break;
        mb_timing timing;
        steps = variant->length.steps;
        status = launch_and_check(variant, walkers, steps, &timing, reason);
    }
    return status;
}

static mb_status find_variant(mb_cuda_timer *timer, const json_t *request, verified_variant **found,
                              mb_error *reason)
{
    verified_variant asked = {.kernel = find_kernel(request, reason)};
    if (!asked.kernel)
        return MB_STATUS_DECLINED;
    asked.start = start_for(timer, json_object_get(request, "problem"), reason);
    if (!asked.start)
        return MB_STATUS_FAILED;
    for (guint i = 0; i < timer->variants->len; i++) {
        *found = &g_array_index(timer->variants, verified_variant, i);
        if ((*found)->kernel == asked.kernel && (*found)->start == asked.start)
            return MB_STATUS_OK;
    }
    timer->announce("verify");
    mb_status status = mb_cuda_verify(asked.kernel, asked.start, reason);
    if (status == MB_STATUS_OK)
        status = find_launch_length(&asked, reason);
    if (status == MB_STATUS_OK) {
        g_array_append_val(timer->variants, asked);
        *found = &g_array_index(timer->variants, verified_variant, timer->variants->len - 1);
    }
    return status;
}

static mb_status time_variant(verified_variant *variant, uint64_t wanted, json_t *answer,
                              mb_error *reason)
{
    const mb_launch_length usual = variant->length;
    const uint64_t steps =
        wanted ? MIN(MIN(wanted, MOST_STRETCH * usual.steps), usual.limit) : usual.steps;
    struct cudaFuncAttributes kernel;
    mb_timing timing;
    g_autoptr(mb_cuda_walkers) walkers =
        mb_cuda_walkers_new(variant->kernel, variant->start, reason);
    if (!walkers || !mb_cuda_ok(cudaFuncGetAttributes(&kernel, variant->kernel->function),
                                "loading the kernel", reason))
        return MB_STATUS_FAILED;
    mb_status status = MB_STATUS_OK;
    if (steps >= WARM_UP_FRACTION)
        status = launch_and_check(variant, walkers, steps / WARM_UP_FRACTION, &timing, reason);
    if (status == MB_STATUS_OK)
        status = launch_and_check(variant, walkers, steps, &timing, reason);
    if (status != MB_STATUS_OK)
        return status;
    json_auto_t *times = json_pack(
        "{sf sf sI sf sb sI sI sI}", "ns", 1e9 * timing.seconds / timing.work, "event_sum_ns",
        1e9 * timing.event_seconds / timing.work, "steps", (json_int_t)steps, "kernel_s",
        timing.seconds, "host_clock", timing.host_clock, "state_bytes",
        (json_int_t)mb_state_bytes(variant->start->problem), "local_bytes",
        (json_int_t)kernel.sharedSizeBytes, "private_bytes", (json_int_t)kernel.localSizeBytes);
    json_object_update(answer, times);
    return MB_STATUS_OK;
}

mb_status mb_cuda_visit(mb_cuda_timer *timer, const json_t *request, json_t *answer,
                        mb_error *reason)
{
    verified_variant *variant = NULL;
    const mb_status status = find_variant(timer, request, &variant, reason);
    if (status != MB_STATUS_OK)
        return status;
    timer->announce("run");
    return time_variant(variant, (uint64_t)mb_int(request, "steps"), answer, reason);
}
