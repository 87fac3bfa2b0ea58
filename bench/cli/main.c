/* The program's entry point, which finds the command, parses its options and prints errors. */
#include "bench/cli/command.h"
#include "bench/folders/lease.h"
#include "bench/terminal/command_line.h"
#include "bench/terminal/stop_signals.h"
#include "bench/text/escape.h"
#include "engine/base/os.h"
#include "engine/base/text.h"
#include "engine/base/version.h"
#include "engine/device/cache_fallback.h"
#include "engine/device/topology.h"
#include "engine/device/visibility_masks.h"

#include <fcntl.h>
#include <locale.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const mb_command *const commands[] = {
    &mb_command_tune,

    &mb_command_devices,

    &mb_command_verify,
    &mb_command_new,

    &mb_command_simulate,
    &mb_command_merge,

    &mb_command_cudamuca,
    &mb_command_cuda,
    &mb_command_scale,

    &mb_command_exact,

    &mb_command_best,
    &mb_command_retime,
    &mb_command_compare,
    &mb_command_report,
    &mb_command_export,

    &mb_command_replay,

    &mb_command_worker,

    NULL,
};

static const mb_command *command_named(const char *name)
{
    for (const mb_command *const *command = commands; *command; command++)
        if (strcmp((*command)->name, name) == 0)
            return *command;
    return NULL;
}

/* A first word that is no file, but nearly a command, is not taken for a config. */
static bool check_spelling(char *const *words, mb_error *error)
{
    const char *word = words[0];
    for (size_t i = 1; *word == '-' && words[i]; i++)
        if (command_named(words[i]) && !g_str_equal(words[i - 1], "--out") &&
            !g_file_test(words[i], G_FILE_TEST_EXISTS))
            return mb_refuse(error, "the command comes first: muca-bench %s %s ...", words[i],
                             word);
    const char *names[G_N_ELEMENTS(commands)] = {0}, **next = names;
    for (const mb_command *const *command = commands; *command; command++)
        if ((*command)->summary)
            *next++ = (*command)->name;
    if (*word == '-' || strpbrk(word, "./") || g_file_test(word, G_FILE_TEST_EXISTS) ||
        !mb_nearest_word(word, names))
        return true;
    return mb_refuse_unknown(error, "command", word, names);
}

static void print_help(FILE *stream)
{
    fputs("Usage: muca-bench CONFIG            tune and benchmark\n"
          "       muca-bench COMMAND [--help]\n"
          "       muca-bench --version\n\nCommands:\n",
          stream);
    for (const mb_command *const *command = commands; *command; command++)
        if ((*command)->summary)
            fprintf(stream, "  %-10s%s\n", (*command)->name, (*command)->summary);
    fputs("\nExit status: 0 on success, 1 on a failed run or check, 2 on bad usage or input,\n"
          "and 3 if --fail-slower cannot tell.\n",
          stream);
}

static bool takes_value(const GOptionEntry *option, char letter)
{
    while (option && option->long_name && option->short_name != letter)
        option++;
    return option && option->long_name && option->arg != G_OPTION_ARG_NONE;
}

/* A copy in which "-L16" and "-mL16" are split from their value, as getopt would and GLib does not.
 */
static char **split_attached_values(char **words, const GOptionEntry *options)
{
    GPtrArray *split = g_ptr_array_new();
    for (; *words; words++) {
        const char *rest = *words;
        bool short_options = rest[0] == '-' && g_ascii_isalpha(rest[1]);
        for (rest++; short_options && *rest && !takes_value(options, *rest);)
            rest++;
        bool attached = short_options && rest[0] && g_ascii_isdigit(rest[1]);
        g_ptr_array_add(split, attached ? g_strndup(*words, (gsize)(rest + 1 - *words))
                                        : g_strdup(*words));
        if (attached)
            g_ptr_array_add(split, g_strdup(rest + 1));
    }
    g_ptr_array_add(split, NULL);
    return (char **)g_ptr_array_free(split, FALSE);
}

static int hidden(const mb_command *command, unsigned option)
{
    return command->unused_options & option ? G_OPTION_FLAG_HIDDEN : 0;
}

static bool check_shared(const mb_command *command, const mb_arguments *arguments, mb_error *error)
{
    const char *unused = arguments->out && hidden(command, MB_OUT)         ? "--out"
                         : arguments->device && hidden(command, MB_DEVICE) ? "--device"
                         : arguments->sets && hidden(command, MB_SET)      ? "--set"
                                                                           : NULL;
    if (unused)
        return mb_refuse(error, "%s has no use for %s" MB_REMEDY "Leave it out", command->name,
                         unused);
    return g_strcmp0(arguments->out, "") != 0 ||
           mb_refuse(error, "--out is empty" MB_REMEDY "Name a folder");
}

/* `words` starts with a word that stands for the command, and loses the options. */
static bool run(const mb_command *command, char ***words, mb_error *error)
{
    mb_arguments arguments = {0};
    gboolean version = FALSE;
    /* Values are taken as file names, which pass through as bytes whatever the locale. */
    const GOptionEntry shared[] = {
        {"out", 0, hidden(command, MB_OUT), G_OPTION_ARG_FILENAME, &arguments.out,
         "Write into this folder", "DIR"},
        {"device", 0, hidden(command, MB_DEVICE), G_OPTION_ARG_FILENAME, &arguments.device,
         "Use these devices and no others", "SELECTOR"},
        {"set", 0, hidden(command, MB_SET), G_OPTION_ARG_FILENAME_ARRAY, &arguments.sets,
         "Override a key of the config", "KEY.PATH=VALUE"},
        {"version", 0, 0, G_OPTION_ARG_NONE, &version, "Print the version", NULL},
        {0},
    };
    g_autofree char *name = g_strconcat("muca-bench ", command->name, NULL);
    g_set_prgname(name);
    g_autoptr(GOptionContext) parser = g_option_context_new(command->usage);
    g_option_context_set_summary(parser, command->summary);
    if (command->options)
        g_option_context_add_main_entries(parser, command->options, NULL);
    g_option_context_add_main_entries(parser, shared, NULL);

    g_autoptr(GError) misuse = NULL;
    bool ok = g_option_context_parse_strv(parser, words, &misuse);
    arguments.words = *words + 1;
    if (ok && g_strcmp0(arguments.words[0], "--") == 0)
        arguments.words++;
    arguments.word_count = (int)g_strv_length(arguments.words);
    if (!ok)
        mb_refuse(error, "%s" MB_REMEDY "See '%s --help'", misuse->message, name);
    else if (version)
        puts("muca-bench " MB_VERSION);
    else if (arguments.word_count < command->min_words ||
             (command->max_words >= 0 && arguments.word_count > command->max_words))
        ok = mb_refuse(error, "usage: %s %s" MB_REMEDY "See '%s --help'", name, command->usage,
                       name);
    else
        ok = check_shared(command, &arguments, error) && command->run(&arguments, error);
    g_free(arguments.out);
    g_free(arguments.device);
    g_strfreev(arguments.sets);
    return ok;
}

/* Were standard error closed, the journal would take its number and get the progress lines. Opened
 * for reading, a closed stream still fails when it is written to. */
static void occupy_closed_streams(void)
{
    int descriptor = 0;
    while (descriptor >= 0 && descriptor <= STDERR_FILENO)
        descriptor = open("/dev/null", O_RDONLY);
    if (descriptor >= 0)
        close(descriptor);
}

/* These change the environment and the threads' defaults, so the library does none of them. */
static void prepare_for_drivers(void)
{
    mb_disable_hwloc_plugins();
    mb_drop_repeated_mask();
    mb_replace_read_only_caches();
    mb_raise_thread_stack_size();
}

static void give_notice(const char *sentence)
{
    mb_notice("%s", sentence);
}

#ifdef __ELF__
/* This runs before the constructors of libraries. That of MPI's UCX installs a SIGHUP handler. */
__attribute__((used, section(".preinit_array"))) static void (*const early)(void) = mb_note_nohup;
#endif

int main(int argc, char **argv)
{
    (void)setlocale(LC_CTYPE, ""); /* numbers stay in the C locale */
    occupy_closed_streams();
    mb_note_nohup();
    mb_lease_listen(give_notice, mb_abort_all_ranks);
    prepare_for_drivers();
    mb_argv = argv;
    if (argc < 2) {
        print_help(stderr);
        return MB_BAD_INPUT;
    }
    if (!strcmp(argv[1], "--help") || !strcmp(argv[1], "-h") || !strcmp(argv[1], "help")) {
        if (argc == 2 || !command_named(argv[2])) {
            print_help(stdout);
            return 0;
        }
        argv[1] = argv[2];
        argv[2] = "--help";
    }
    const mb_command *command = command_named(argv[1]);
    g_auto(GStrv) words =
        command ? split_attached_values(argv + 1, command->options) : g_strdupv(argv);
    mb_error error = {0};
    bool ok = (command || check_spelling(argv + 1, &error)) &&
              run(command ? command : command_named("tune"), &words, &error);
    if (ok && (fflush(stdout) != 0 || ferror(stdout)))
        ok = mb_fail(&error, "cannot write to standard output" MB_REMEDY "Is the disk full?");
    if (ok)
        return 0;
    fprintf(stderr, "muca-bench: %s\n", error.text);
    return error.fault ? (int)error.fault : MB_FAILED;
}
