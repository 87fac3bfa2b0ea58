#include "engine/tune/worker/client.h"

#include "engine/base/clock.h"
#include "engine/base/stop_signal_set.h"
#include "engine/custom_kernel/custom.h"
#include "engine/tune/worker/worker.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

enum { TICK_MS = 100, MAX_LOG = 8192 };
static const double START_DEADLINE = 60; /* some drivers take long to wake a GPU */
static const double EXIT_DEADLINE = 5;

struct mb_client {
    const mb_worker_setup *setup;
    const mb_device *device;
    bool pin;
    atomic_int abandoned;

    mb_worker *own; /* within this process, in place of all that follows */
    pid_t process;  /* 0 while there is none */
    int socket, output;
    GString *received; /* from the socket, not yet parsed */
    GString *printed;  /* the end of what it has printed during this call */
};

typedef struct {
    const char *doing;
    const char *setting; /* that would allow more time, or NULL */
    double deadline;
} stage;

mb_client *mb_client_new(const mb_worker_setup *setup, const mb_device *device, bool pin)
{
    mb_client *client = g_new0(mb_client, 1);
    client->setup = setup;
    client->device = device;
    client->pin = pin;
    client->received = g_string_new("");
    client->printed = g_string_new("");
    return client;
}

json_t *mb_request(const char *op, const mb_workload *workload, const json_t *problem,
                   const json_t *knobs)
{
    const json_t *custom =
        mb_custom_of(workload) ? mb_custom_description(mb_custom_of(workload)) : NULL;
    return json_pack("{ss ss so so so*}", "op", op, "workload", workload->name, "problem",
                     json_deep_copy(problem), "knobs", json_deep_copy(knobs), "custom",
                     json_deep_copy(custom));
}

void mb_client_abandon(mb_client *client)
{
    client->abandoned = 1;
}

bool mb_workers_stopped(const mb_worker_setup *setup)
{
    return (setup->stop && *setup->stop) || (setup->until && mb_now() >= setup->until);
}

static bool given_up(const mb_client *client)
{
    return client->abandoned || mb_workers_stopped(client->setup);
}

/* A process group of its own keeps Ctrl-C from it, and lets us kill the linkers that it starts.
 * A scheduler signals every process of a job, so the stop signals are blocked in all of these. */
static int spawn_with(mb_client *client, int input, int output)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    if (!client->setup->echo)
        posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
    posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    const sigset_t blocked = mb_stop_signals();
    posix_spawnattr_setsigmask(&attributes, &blocked);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);
    int cause = posix_spawn(&client->process, client->setup->program, &actions, &attributes,
                            (char *const *)client->setup->argv, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return cause;
}

/* Returns an errno. */
static int spawn(mb_client *client)
{
    /* A worker that inherited another's socket would keep that one from seeing us die. */
    static GMutex one_at_a_time;
    g_mutex_lock(&one_at_a_time);
    int ends[4] = {-1, -1, -1, -1}; /* the socket's, then the pipe's; ours before theirs */
    int cause = socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0 || pipe(ends + 2) != 0 ? errno : 0;
    for (size_t i = 0; i < 4 && !cause; i++)
        (void)fcntl(ends[i], F_SETFD, FD_CLOEXEC);
    if (!cause)
        cause = spawn_with(client, ends[1], ends[3]);
    g_mutex_unlock(&one_at_a_time);
    for (size_t i = 0; i < 4; i++)
        if (ends[i] >= 0 && (cause || i % 2 == 1))
            close(ends[i]);
    client->socket = ends[0];
    client->output = ends[2];
    if (cause)
        client->process = 0;
    else
        (void)fcntl(client->output, F_SETFL, O_NONBLOCK);
    g_string_truncate(client->received, 0);
    return cause;
}

/* False at the end of the stream. */
static bool read_some(int descriptor, GString *into)
{
    char chunk[65536];
    ssize_t count = read(descriptor, chunk, sizeof chunk);
    if (count > 0)
        g_string_append_len(into, chunk, count);
    return count > 0 || (count < 0 && (errno == EINTR || errno == EAGAIN));
}

static void collect_output(mb_client *client)
{
    if (client->output >= 0 && !read_some(client->output, client->printed)) {
        close(client->output);
        client->output = -1;
    }
    if (client->printed->len > MAX_LOG)
        g_string_erase(client->printed, 0, (gssize)(client->printed->len - MAX_LOG));
}

/* A process stuck inside a driver may not die even when killed, so this never blocks. */
static bool reap(pid_t process, double seconds, int *status)
{
    for (double until = mb_now() + seconds;; g_usleep(2000)) {
        if (waitpid(process, status, WNOHANG) != 0)
            return true;
        if (mb_now() > until)
            return false;
    }
}

/* Give the worker `grace` seconds to end by itself, then kill it. Returns its wait status. */
static int end_process(mb_client *client, double grace)
{
    int status = 0;
    if (!reap(client->process, grace, &status)) {
        kill(-client->process, SIGKILL);
        reap(client->process, EXIT_DEADLINE, &status);
    }
    collect_output(client);
    close(client->socket);
    if (client->output >= 0)
        close(client->output);
    client->process = 0;
    return status;
}

void mb_client_free(mb_client *client)
{
    if (!client)
        return;
    json_auto_t *quit = json_pack("{ss}", "op", "quit");
    if (client->process)
        end_process(client, mb_worker_send(client->socket, quit) ? EXIT_DEADLINE : 0);
    mb_worker_free(client->own);
    g_string_free(client->received, TRUE);
    g_string_free(client->printed, TRUE);
    g_free(client);
}

G_GNUC_PRINTF(2, 3)
static json_t *failure(mb_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    mb_error reason;
    mb_refuse_va(&reason, format, arguments);
    va_end(arguments);
    reason.fault = MB_FAILED;
    return mb_failure_answer(status, &reason);
}

static json_t *crash_answer(mb_client *client, stage now)
{
    int status = end_process(client, EXIT_DEADLINE);
    if (WIFSIGNALED(status))
        return failure(MB_STATUS_CRASHED, "crash while %s" MB_CAUSE "signal %d (%s)", now.doing,
                       WTERMSIG(status), g_strsignal(WTERMSIG(status)));
    return failure(MB_STATUS_CRASHED,
                   "exit while %s" MB_CAUSE "the driver ended the worker with status %d", now.doing,
                   WEXITSTATUS(status));
}

static json_t *timeout_answer(mb_client *client, stage now, double waited)
{
    end_process(client, 0);
    if (waited < now.deadline)
        return failure(MB_STATUS_TIMEOUT,
                       "timeout while %s" MB_CAUSE "dropped after %.0f s, far longer than others "
                       "took",
                       now.doing, waited);
    return failure(MB_STATUS_TIMEOUT,
                   "timeout while %s" MB_CAUSE "no answer in %g s" MB_REMEDY "%s%s", now.doing,
                   now.deadline, now.setting ? "If it is only slow, raise " : "",
                   now.setting ? now.setting : "");
}

/* `name` is a request's op or an announced stage. */
static stage stage_named(const mb_worker_setup *setup, const char *name)
{
    if (strcmp(name, "open") == 0 || strcmp(name, "sensors") == 0)
        return (stage){"opening the device", NULL, START_DEADLINE};
    if (g_strv_contains((const char *[]){"build", "prepare", "visit", "energy", NULL}, name))
        return (stage){"compiling", "compile_deadline", setup->compile_deadline};
    if (strcmp(name, "reference") == 0) /* no driver is at work, so nothing can hang */
        return (stage){"running the reference", NULL, INFINITY};
    if (strcmp(name, "verify") == 0) /* some drivers compile at the first launch */
        return (stage){"verifying", "compile_deadline",
                       MAX(setup->compile_deadline, setup->run_deadline)};
    return (stage){"running", "run_deadline", setup->run_deadline};
}

static json_t *next_message(mb_client *client)
{
    const char *end = memchr(client->received->str, '\n', client->received->len);
    if (!end)
        return NULL;
    size_t length = (size_t)(end - client->received->str);
    json_t *message = json_loadb(client->received->str, length, 0, NULL);
    g_string_erase(client->received, 0, (gssize)length + 1);
    return message ? message
                   : failure(MB_STATUS_CRASHED, "crash" MB_CAUSE "the worker's answer is garbled");
}

/* Waits for up to one tick. False once the worker has closed its socket. */
static bool receive(mb_client *client)
{
    struct pollfd watched[] = {{client->socket, POLLIN, 0}, {client->output, POLLIN, 0}};
    if (poll(watched, 2, TICK_MS) <= 0)
        return true;
    if (watched[1].revents)
        collect_output(client);
    return !watched[0].revents || read_some(client->socket, client->received);
}

static json_t *exchange(mb_client *client, const json_t *request, double deadline_s)
{
    if (client->own)
        return mb_worker_answer(client->own, request);
    stage now = stage_named(client->setup, mb_text(request, "op"));
    if (mb_is(request, "op", "solve"))
        now.deadline += client->setup->compile_deadline + 2 * mb_real(request, "seconds");
    double in_stage = 0;
    double in_all = 0;
    bool alive = mb_worker_send(client->socket, request);
    for (;;) {
        json_auto_t *message = next_message(client);
        if (message && !json_object_get(message, "stage"))
            return json_incref(message);
        if (message) {
            if (!mb_is(message, "stage", "heartbeat"))
                now = stage_named(client->setup, mb_text(message, "stage"));
            in_stage = 0;
            continue;
        }
        if (!alive)
            return crash_answer(client, now);
        if (given_up(client))
            return failure(MB_STATUS_FAILED, "interrupted" MB_CAUSE "while %s", now.doing);
        if (in_stage >= now.deadline || (deadline_s > 0 && in_all >= deadline_s))
            return timeout_answer(client, now, in_stage >= now.deadline ? in_stage : in_all);
        double began = mb_now();
        alive = receive(client);
        /* Time during which the whole run was suspended does not count. */
        double waited = MIN(mb_now() - began, 2e-3 * TICK_MS);
        in_stage += waited;
        in_all += waited;
    }
}

static bool has_worker(const mb_client *client)
{
    return client->process || client->own;
}

static void end_worker(mb_client *client)
{
    g_clear_pointer(&client->own, mb_worker_free);
    if (client->process)
        end_process(client, 0);
}

/* NULL once the worker is ready, or else the failure. */
static json_t *start(mb_client *client)
{
    const mb_worker_hooks here = {.only = client->setup->in_process};
    client->own = here.only ? mb_worker_new(&here) : NULL;
    int cause = client->own ? 0 : spawn(client);
    json_auto_t *request =
        json_pack("{ss si so sb sb}", "op", "open", "device", client->device->index, "name",
                  mb_json_string(client->device->name), "image_r", client->device->image_r, "pin",
                  client->pin && !client->own);
    json_auto_t *answer =
        cause ? failure(MB_STATUS_FAILED, "no worker" MB_CAUSE "cannot start %s: %s",
                        client->setup->program, g_strerror(cause))
              : exchange(client, request, 0);
    return mb_succeeded(answer) ? NULL : mb_json_with(answer, "unreachable", json_true());
}

json_t *mb_client_call(mb_client *client, const json_t *request, double deadline_s)
{
    if (given_up(client))
        return failure(MB_STATUS_FAILED, "interrupted" MB_CAUSE "before it began");
    g_string_truncate(client->printed, 0);
    json_t *answer = has_worker(client) ? NULL : start(client);
    if (!answer)
        answer = exchange(client, request, deadline_s);
    if (mb_succeeded(answer))
        return answer;

    /* A wrong kernel may have written anywhere, and a device may stay unusable after an error. */
    if (mb_has_status(answer, MB_STATUS_DECLINED))
        mb_client_release(client, false);
    else
        end_worker(client);
    g_autofree char *log = g_strconcat(mb_text(answer, "log"), "\n", client->printed->str, NULL);
    json_object_set_new(answer, "log", mb_json_string(g_strstrip(log)));
    return answer;
}

void mb_client_release(mb_client *client, bool all)
{
    json_auto_t *request = json_pack("{ss sb}", "op", "release", "all", all);
    json_auto_t *answer = has_worker(client) ? exchange(client, request, 0) : NULL;
    if (!mb_succeeded(answer))
        end_worker(client);
}
