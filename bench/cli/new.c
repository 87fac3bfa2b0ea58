/* The `new` command, which writes a kernel and a config for a user to start from. */
#include "bench/cli/command.h"
#include "bench/terminal/command_line.h"
#include "engine/base/embedded.h"
#include "engine/base/files.h"

#include <glib/gstdio.h>
#include <stdio.h>
#include <string.h>

static const char *const suffixes[] = {".cl", ".yaml"};

static bool write_template(const char *path, const char *name, const char *suffix, mb_error *error)
{
    g_autofree char *original = g_strconcat("bench/cli/templates/start", suffix, NULL);
    g_auto(GStrv) parts = g_strsplit(mb_embedded(original), "@NAME@", -1);
    g_autofree char *text = g_strjoinv(name, parts);
    return mb_write_file(path, text, strlen(text), error);
}

static bool run(const mb_arguments *arguments, mb_error *error)
{
    g_autofree char *stem = arguments->out
                                ? g_build_filename(arguments->out, arguments->words[0], NULL)
                                : g_strdup(arguments->words[0]);
    for (size_t i = 0; i < G_N_ELEMENTS(suffixes); i++)
        if (g_str_has_suffix(stem, suffixes[i]))
            stem[strlen(stem) - strlen(suffixes[i])] = '\0';
    const char *name = strrchr(stem, '/') ? strrchr(stem, '/') + 1 : stem;
    if (!g_utf8_validate(name, -1, NULL) ||
        !g_regex_match_simple("^[\\pL\\pN_][\\pL\\pM\\pN_. +-]{0,99}\\z", name, 0, 0))
        return mb_refuse(error,
                         "'%.120s' cannot name the files" MB_REMEDY
                         "Use up to 100 letters, digits, - and _",
                         name);
    g_auto(GStrv) paths = g_new0(char *, G_N_ELEMENTS(suffixes) + 1);
    for (size_t i = 0; i < G_N_ELEMENTS(suffixes); i++) {
        paths[i] = g_strconcat(stem, suffixes[i], NULL);
        if (g_file_test(paths[i], G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK))
            return mb_refuse(error,
                             "%s exists already" MB_REMEDY "Choose another name, or move it away",
                             paths[i]);
    }
    g_autofree char *folder = g_path_get_dirname(stem);
    (void)g_mkdir_with_parents(folder, 0777); /* writing reports the cause */
    if (!write_template(paths[0], name, suffixes[0], error))
        return false;
    if (!write_template(paths[1], name, suffixes[1], error)) {
        g_unlink(paths[0]);
        return false;
    }
    g_autofree char *next = mb_command_line((char *[]){mb_argv[0], paths[1], NULL});
    printf("%s\n%s\n", paths[0], paths[1]);
    (void)fflush(stdout);
    fprintf(stderr, "They work as they are. Put your kernel in, and tune it with: %s\n", next);
    return true;
}

const mb_command mb_command_new = {
    .name = "new",
    .usage = "NAME",
    .summary = "Write NAME.cl and NAME.yaml, a working start for tuning your own kernel",
    .min_words = 1,
    .max_words = 1,
    .unused_options = MB_DEVICE | MB_SET,
    .run = run,
};
