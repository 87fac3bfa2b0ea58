/* The GPU starting variants of every workload, for static analysis.
 *
 * gpu_starts list FOLDER WHAT...
 *     Writes flattened sources into FOLDER, and prints for each start that fits an AMD card,
 * between tabs: workload, problem, knobs, kernel and build options. WHAT is a config, or a side L
 * for every workload's default problem. A start that does not fit that side takes another.
 * gpu_starts run WORKLOAD L I STEPS
 *     Runs one work-group of start I on the default device, and prints its kernel, its units of
 *     work and its knobs. Exits with 1 if there is no start I. */
#include "bench/config/config.h"
#include "bench/registry/workloads.h"
#include "engine/base/files.h"
#include "engine/device/source.h"
#include "engine/tune/space/space.h"
#include "engine/workload/instance.h"
#include "tests/support/testing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WALKERS = 1024, LEAST_SIDE = 8, LARGEST_SIDE = 1024 };

static const mb_device amd_card = {
    .type = MB_GPU,
    .units = 36,
    .max_group = 1024,
    .local_bytes = 64 << 10,
    .constant_bytes = 1 << 30,
    .global_bytes = 16ULL << 30,
    .max_alloc_bytes = 8ULL << 30,
    .image_width = 16384,
    .image_height = 16384,
    .fp64 = true,
};

static mb_error error;

static void need(bool ok)
{
    if (!ok) {
        fprintf(stderr, "gpu_starts: %s\n", error.text);
        exit(2);
    }
}

static json_t *starts_of(const mb_workload *workload)
{
    json_auto_t *description = mb_variants_read(workload, &error);
    need(description);
    json_t *starts = json_array();
    size_t i = 0;
    const json_t *start = NULL;
    json_array_foreach (json_object_get(json_object_get(description, "start"), "gpu"), i, start)
        json_array_append_new(starts, mb_space_complete(description, start));
    return starts;
}

static json_t *problem_of(const mb_workload *workload, int64_t L, uint64_t walkers)
{
    json_auto_t *given =
        json_pack("{s:I, s:I}", "L", (json_int_t)L, "walkers", (json_int_t)walkers);
    json_t *problem = mb_settings_complete(workload->settings, given, &error);
    need(problem);
    return problem;
}

static void print_knobs(const json_t *knobs)
{
    const char *separator = "";
    const char *name = NULL;
    const json_t *value = NULL;
    json_object_foreach ((json_t *)knobs, name, value) {
        g_autofree char *text = mb_json_text(value);
        printf("%s%s", separator, text);
        separator = "-";
    }
}

static void write_source(const mb_workload *workload, const char *folder)
{
    g_autofree char *source = mb_source_flatten(workload->source, &error);
    g_autofree char *path = g_strdup_printf("%s/%s.cl", folder, workload->name);
    need(source && mb_write_file(path, source, strlen(source), &error));
}

static bool allowed(const mb_workload *workload, const json_t *problem, const json_t *knobs)
{
    json_auto_t *description = mb_variants_read(workload, &error);
    json_auto_t *facts = mb_json_with(problem, "device", json_string("gpu"));
    g_autoptr(mb_space) space = mb_space_new(description, facts, &error);
    return space && (mb_space_find(space, knobs) >= 0 ||
                     mb_fail(&error, "the constraints of its variants file forbid it"));
}

/* The compiled settings that differ from their defaults. */
static void print_problem(const mb_workload *workload, const json_t *problem)
{
    json_auto_t *plain = problem_of(workload, 0, 1);
    const char *separator = "";
    for (const mb_setting *setting = workload->settings; setting->name; setting++) {
        const json_t *value = json_object_get(problem, setting->name);
        if (!setting->compiled || json_equal(value, json_object_get(plain, setting->name)))
            continue;
        g_autofree char *text = mb_json_text(value);
        printf("%s%s=%s", separator, setting->name, text);
        separator = " ";
    }
    printf("%s", *separator ? "" : "-");
}

/* With the most walkers up to WALKERS that fit. Returns false, with the reason, if none do. */
static bool print_start(const mb_workload *workload, const json_t *given, const json_t *knobs)
{
    for (json_int_t walkers = WALKERS; walkers > 0; walkers /= 4) {
        json_auto_t *problem = mb_json_with(given, "walkers", json_integer(walkers));
        mb_plan plan;
        if (!mb_workload_check(workload, problem, &amd_card, &error) ||
            !mb_workload_plan(workload, problem, knobs, &amd_card, &plan, &error))
            continue;
        if (!allowed(workload, problem, knobs))
            return false;
        printf("%s\t", workload->name);
        print_problem(workload, problem);
        printf("\t");
        print_knobs(knobs);
        printf("\t%s\t%s\n", plan.kernel, plan.options);
        return true;
    }
    return false;
}

static bool print_at_side(const mb_workload *workload, int64_t L, const json_t *knobs)
{
    json_auto_t *problem = problem_of(workload, L, 1);
    return print_start(workload, problem, knobs);
}

static void list_workload(const mb_workload *workload, const char *folder, int64_t L)
{
    write_source(workload, folder);
    json_auto_t *starts = starts_of(workload);
    need(json_array_size(starts) > 0 || mb_fail(&error, "%s has no GPU start", workload->name));
    for (size_t i = 0; i < json_array_size(starts); i++) {
        bool listed = print_at_side(workload, L, json_array_get(starts, i));
        for (int64_t other = LEAST_SIDE; !listed && other <= LARGEST_SIDE; other *= 2)
            listed = print_at_side(workload, other, json_array_get(starts, i));
        need(listed ||
             mb_error_prefix(&error, "GPU start %zu of %s fits no L: ", i + 1, workload->name));
    }
}

static void list_config(const char *path, const char *folder)
{
    g_autoptr(mb_config) config = mb_config_read(path, NULL, NULL, &error);
    need(config);
    write_source(config->workload, folder);
    json_auto_t *starts = starts_of(config->workload);
    for (size_t p = 0; p < json_array_size(config->problems); p++) {
        bool listed = false;
        for (size_t i = 0; i < json_array_size(starts); i++)
            listed |= print_start(config->workload, json_array_get(config->problems, p),
                                  json_array_get(starts, i));
        need(listed || mb_error_prefix(&error, "%s: no GPU start fits problem %zu: ", path, p + 1));
    }
}

static int run(const mb_workload *workload, int64_t L, size_t index, uint64_t steps)
{
    json_auto_t *starts = starts_of(workload);
    const json_t *knobs = json_array_get(starts, index);
    if (!knobs)
        return 1;
    mb_plan plan;
    json_auto_t *single = problem_of(workload, L, 1);
    need(mb_workload_plan(workload, single, knobs, mb_test_device(), &plan, &error));
    json_auto_t *problem = problem_of(workload, L, plan.width);
    g_autoptr(mb_queue) queue = mb_test_queue();
    g_autoptr(mb_problem) typed = mb_problem_new(workload, problem);
    g_autoptr(mb_state) state = mb_typical_state(typed, &error);
    g_autoptr(mb_instance) instance = mb_instance_holding(state, queue, NULL, typed, knobs, &error);
    need(instance && mb_instance_launch(instance, steps, NULL, &error));
    printf("variant %s %.0f ", plan.kernel, (double)(plan.width * steps));
    print_knobs(knobs);
    printf("\n");
    return 0;
}

int main(int argc, char **argv)
{
    if (argc == 6 && strcmp(argv[1], "run") == 0 && mb_workload_named(argv[2]))
        return run(mb_workload_named(argv[2]), g_ascii_strtoll(argv[3], NULL, 10),
                   g_ascii_strtoull(argv[4], NULL, 10), g_ascii_strtoull(argv[5], NULL, 10));
    need((argc > 3 && strcmp(argv[1], "list") == 0) ||
         mb_refuse(&error, "see tests/tools/gpu_starts.c"));
    for (char **what = argv + 3; *what; what++) {
        gint64 L = 0;
        if (!g_ascii_string_to_signed(*what, 10, 1, G_MAXINT32, &L, NULL))
            list_config(*what, argv[2]);
        for (const mb_workload *const *workload = mb_workloads; L && *workload; workload++)
            list_workload(*workload, argv[2], L);
    }
    return 0;
}
