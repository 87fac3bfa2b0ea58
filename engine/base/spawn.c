#include "engine/base/spawn.h"

#include "engine/base/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

enum { POLL_MILLISECONDS = 20 };

/* Returns an errno. A shell changes the folder, as posix_spawn cannot before glibc 2.29. */
static int start(const char *folder, const char *const *command, int errors, pid_t *process)
{
    const char *const shell[] = {"sh", "-c", "CDPATH= cd -P -- \"$0\" && exec \"$@\"", folder};
    g_autoptr(GArray) words = g_array_new(TRUE, FALSE, sizeof(char *));
    g_array_append_vals(words, shell, G_N_ELEMENTS(shell));
    g_array_append_vals(words, command, g_strv_length((char **)command));
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, errors, STDERR_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    int cause =
        posix_spawn(process, "/bin/sh", &actions, NULL, (char **)(void *)words->data, environ);
    posix_spawn_file_actions_destroy(&actions);
    return cause;
}

static bool is_late(double until)
{
    return until && mb_now() >= until;
}

/* False if the time is up before the stream ends. */
static bool read_to_end(int descriptor, double until, GString *text)
{
    while (!is_late(until)) {
        if (poll(&(struct pollfd){descriptor, POLLIN, 0}, 1, POLL_MILLISECONDS) <= 0)
            continue;
        char chunk[4096];
        const ssize_t count = read(descriptor, chunk, sizeof chunk);
        if (count > 0)
            g_string_append_len(text, chunk, count);
        else if (count == 0 || errno != EINTR)
            return true;
    }
    return false;
}

static bool succeeds(pid_t process)
{
    int status = -1;
    while (waitpid(process, &status, 0) < 0)
        if (errno != EINTR)
            return errno == ECHILD; /* SIGCHLD is ignored, and the status lost */
    return status == 0;
}

bool mb_spawn(const char *folder, const char *const *command, double until, char **error_output)
{
    int ends[2];
    if (is_late(until) || !g_unix_open_pipe(ends, FD_CLOEXEC, NULL))
        return false;
    pid_t process = 0;
    const int cause = start(folder, command, ends[1], &process);
    close(ends[1]);
    GString *text = g_string_new(cause ? g_strerror(cause) : "");
    const bool ended = read_to_end(ends[0], until, text);
    close(ends[0]);
    *error_output = g_string_free(text, FALSE);
    if (cause)
        return false;
    if (!ended)
        kill(process, SIGKILL);
    return succeeds(process) && ended;
}
