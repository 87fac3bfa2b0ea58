/* A worker as a process: its socket, and the loop that serves it. */
#include "engine/tune/worker/worker.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    int socket;
    GAsyncQueue *requests;
} connection;

bool mb_worker_send(int socket, const json_t *message)
{
    g_autofree char *text = mb_json_text(message);
    g_autofree char *line = g_strconcat(text, "\n", NULL);
    for (size_t sent = 0, size = strlen(line); sent < size;) {
        ssize_t count = send(socket, line + sent, size - sent, MSG_NOSIGNAL);
        if (count < 0 && errno != EINTR)
            return false;
        sent += (size_t)MAX(count, 0);
    }
    return true;
}

/* Has a thread to itself, so that the tuner's death is seen even while a driver hangs. It must not
 * wait inside stdio: a driver that calls exit or flushes all streams would wait for it in turn. */
static void *listen_for_requests(void *context)
{
    connection *self = context;
    g_autoptr(GIOChannel) channel = g_io_channel_unix_new(self->socket);
    g_io_channel_set_encoding(channel, NULL, NULL);
    g_io_channel_set_line_term(channel, "\n", 1);
    bool quit = false;
    while (!quit) {
        g_autofree char *line = NULL;
        g_io_channel_read_line(channel, &line, NULL, NULL, NULL);
        json_t *request = line ? json_loads(line, 0, NULL) : NULL;
        if (!request) /* a group that this process leads holds it and its linkers */
            kill(getpgrp() == getpid() ? 0 : getpid(), SIGKILL);
        quit = !request || mb_is(request, "op", "quit");
        g_async_queue_push(self->requests, request);
    }
    return NULL;
}

static void announce(const char *stage, void *context)
{
    json_auto_t *message = json_pack("{ss}", "stage", stage);
    mb_worker_send(((const connection *)context)->socket, message);
}

/* Moves the socket out of the way of drivers and the programs that they start. */
static int take_socket(mb_error *error)
{
    struct stat input;
    if (fstat(STDIN_FILENO, &input) != 0 || !S_ISSOCK(input.st_mode)) {
        mb_refuse(error, "only the tuner starts workers" MB_REMEDY "See 'muca-bench --help'");
        return -1;
    }
    int socket = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3);
    if (socket < 0 || !freopen("/dev/null", "r", stdin)) {
        mb_fail(error, "cannot set up the worker: %s", g_strerror(errno));
        return -1;
    }
    return socket;
}

bool mb_worker_serve(const mb_workload *(*workload_named)(const char *name), mb_error *error)
{
    connection self = {.socket = take_socket(error)};
    if (self.socket < 0)
        return false;
    (void)setrlimit(RLIMIT_CORE, &(struct rlimit){0}); /* crashes are expected here */
    self.requests = g_async_queue_new();
    GThread *listener = g_thread_new("listener", listen_for_requests, &self);
    mb_worker *worker = mb_worker_new(&(mb_worker_hooks){
        .workload_named = workload_named, .announce = announce, .context = &self});
    for (;;) {
        json_auto_t *request = g_async_queue_pop(self.requests);
        if (mb_is(request, "op", "quit"))
            break;
        json_auto_t *answer = mb_worker_answer(worker, request);
        mb_worker_send(self.socket, answer);
    }
    g_thread_join(listener);
    g_async_queue_unref(self.requests);
    mb_worker_free(worker);
    return true;
}
