#include "bench/tuning.h"

#include "engine/base/os.h"

#include <stdio.h>
#include <string.h>

char *const *mb_argv = (char *const[]){"muca-bench", NULL};

bool mb_hardware_find(const mb_config *config, mb_hardware *hardware, mb_error *error)
{
    const json_t *listed = json_object_get(config->values, "devices");
    g_autofree const char **selectors = g_new0(const char *, json_array_size(listed) + 1);
    for (size_t i = 0; i < json_array_size(listed); i++)
        selectors[i] = json_string_value(json_array_get(listed, i));
    if (!mb_devices_find(&hardware->all, error) ||
        !mb_select(&hardware->all, selectors, &hardware->chosen, error))
        return false;
    if (hardware->chosen.notice)
        fprintf(stderr, "%s\n", hardware->chosen.notice);
    for (guint i = 0; i < hardware->chosen.devices->len; i++)
        if (!mb_config_fits(config, hardware->chosen.devices->pdata[i], error))
            return false;
    return true;
}

void mb_hardware_clear(mb_hardware *hardware)
{
    mb_selection_clear(&hardware->chosen);
    mb_devices_clear(&hardware->all);
}

mb_worker_setup mb_own_workers(const json_t *values)
{
    static const char *const argv[] = {"muca-bench", "worker", NULL};
    return (mb_worker_setup){.program = mb_own_program(),
                             .argv = argv,
                             .compile_deadline = mb_real(values, "compile_deadline"),
                             .run_deadline = mb_real(values, "run_deadline")};
}

mb_tuning mb_tuning_of(const mb_config *config, const mb_hardware *hardware)
{
    const json_t *values = config->values;
    mb_tuning tuning = {
        .workload = config->workload,
        .problems = config->problems,
        .space = config->space,
        .methods = config->methods,
        .method_count = config->parts ? config->parts->len : 0,
        .goal = config->parts ? mb_text(values, "rank_by") : NULL,
        .target = mb_real(values, "target_error"),
        .devices = (const mb_device *const *)hardware->chosen.devices->pdata,
        .device_count = hardware->chosen.devices->len,
        .notice = hardware->chosen.notice,
        .budget = mb_real(values, "budget"),
        .evaluations = (size_t)mb_int(values, "evaluations"),
        .seed = (uint32_t)mb_int(values, "search_seed"),
        .baseline = true,
        .coverage = mb_flag(values, "coverage"),
        .floor_space = mb_flag(values, "floors") ? mb_variants_read : NULL,
        .worker = mb_own_workers(values),
    };
    mb_strategy_named(mb_text(values, "search"), &tuning.strategy, NULL);
    return tuning;
}

mb_tuner *mb_plan_tuning(const mb_tuning *tuning, mb_error *error)
{
    mb_tuner *tuner = mb_tuner_new(tuning, error);
    for (size_t i = 0; tuner && i < json_array_size(mb_tuner_skipped(tuner)); i++)
        fprintf(stderr, "%s\n", json_string_value(json_array_get(mb_tuner_skipped(tuner), i)));
    return tuner;
}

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
    g_ptr_array_add(words, g_strdup("--set"));
    g_ptr_array_add(words, g_strconcat("workload=", job->workload->name, NULL));
    json_auto_t *problem = mb_job_problem(job, walkers);
    add_settings(words, "problem", problem);
    add_settings(words, "knobs", knobs);
    g_ptr_array_add(words, NULL);
    return mb_command_line((char *const *)words->pdata);
}
