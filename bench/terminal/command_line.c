#include "bench/terminal/command_line.h"

#include "engine/custom_kernel/custom.h"

#include <string.h>

char *const *mb_argv = (char *const[]){"muca-bench", NULL};

static char *quoted(const char *word)
{
    static const char plain[] = G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "-_./=+:,";
    return *word && word[strspn(word, plain)] == '\0' ? g_strdup(word) : g_shell_quote(word);
}

char *mb_command_line(char *const *words)
{
    GString *line = g_string_new("");
    for (; *words; words++) {
        g_autofree char *word = quoted(*words);
        g_string_append_printf(line, "%s%s", line->len ? " " : "", word);
    }
    return g_string_free(line, FALSE);
}

char *mb_tuning_command(const char *path, const mb_arguments *arguments)
{
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    g_ptr_array_add(words, mb_argv[0]);
    g_ptr_array_add(words, "tune");
    g_ptr_array_add(words, (char *)path);
    if (arguments->device) {
        g_ptr_array_add(words, "--device");
        g_ptr_array_add(words, arguments->device);
    }
    for (char **set = arguments->sets; set && *set; set++) {
        g_ptr_array_add(words, "--set");
        g_ptr_array_add(words, *set);
    }
    g_ptr_array_add(words, NULL);
    return mb_command_line((char *const *)words->pdata);
}

static void add_settings(GPtrArray *words, const char *section, const json_t *values)
{
    const char *name = NULL;
    const json_t *value = NULL;
    json_object_foreach ((json_t *)values, name, value) {
        g_autofree char *text = mb_json_text(value);
        g_ptr_array_add(words, g_strdup("--set"));
        g_ptr_array_add(words, g_strdup_printf("%s.%s=%s", section, name, text));
    }
}

static void add_workload(GPtrArray *words, const mb_workload *workload)
{
    if (!mb_custom_of(workload)) {
        g_ptr_array_add(words, g_strdup("--set"));
        g_ptr_array_add(words, g_strconcat("workload=", workload->name, NULL));
        return;
    }
    const json_t *origin = json_object_get(mb_custom_description(mb_custom_of(workload)), "origin");
    g_ptr_array_add(words, g_strdup(mb_text(origin, "config")));
    size_t i = 0;
    const json_t *assignment = NULL;
    json_array_foreach (json_object_get(origin, "sets"), i, assignment) {
        g_ptr_array_add(words, g_strdup("--set"));
        g_ptr_array_add(words, mb_json_text(assignment));
    }
}

char *mb_reproduce_command(const mb_tuner_job *job, const json_t *knobs, uint64_t walkers)
{
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
    const char *sources = g_getenv("MUCA_BENCH_SOURCES");
    if (sources) {
        g_ptr_array_add(words, g_strdup("env"));
        g_ptr_array_add(words, g_strconcat("MUCA_BENCH_SOURCES=", sources, NULL));
    }
    g_ptr_array_add(words, g_strdup(mb_argv[0]));
    g_ptr_array_add(words, g_strdup("verify"));
    g_ptr_array_add(words, g_strdup("--long"));
    g_ptr_array_add(words, g_strdup_printf("--device=%d", job->device->index));
    add_workload(words, job->workload);
    json_auto_t *problem = mb_job_problem(job, walkers);
    add_settings(words, "problem", problem);
    add_settings(words, "knobs", knobs);
    g_ptr_array_add(words, NULL);
    return mb_command_line((char *const *)words->pdata);
}
