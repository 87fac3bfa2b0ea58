/* The GPU starting variants of every workload, for static analysis.
 *
 *   gpu_starts list FOLDER L...  writes each workload's flattened source into FOLDER, and prints
 * for each variant that fits an AMD card, between tabs: workload, L, knobs, kernel and build
 * options gpu_starts run WORKLOAD L I STEPS  runs one work-group of start I on the default device,
 * and prints its kernel, its units of work and its knobs. Exits with 1 if there is no start I */
#include "bench/config/config.h"
#include "bench/workloads.h"
#include "engine/base/files.h"
#include "engine/device/source.h"
#include "engine/run/instance.h"
#include "engine/tune/space.h"
#include "tests/support/testing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const mb_device amd_card = {
    .type = MB_GPU,
    .units = 36,
    .max_group = 1024,
    .local_bytes = 64 << 10,
    .constant_bytes = 1 << 30,
    .global_bytes = 16ULL << 30,
    .max_alloc_bytes = 8ULL << 30,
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

static json_t *problem_of(const mb_workload *workload, const char *L, uint64_t walkers)
{
    json_auto_t *given = json_pack("{s:I, s:I}", "L", (json_int_t)g_ascii_strtoll(L, NULL, 10),
                                   "walkers", (json_int_t)walkers);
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

static void list(const mb_workload *workload, const char *folder, char **sizes)
{
    g_autofree char *source = mb_source_flatten(workload->source, &error);
    g_autofree char *path = g_strdup_printf("%s/%s.cl", folder, workload->name);
    need(source && mb_write_file(path, source, strlen(source), &error));
    json_auto_t *starts = starts_of(workload);
    for (char **L = sizes; *L; L++) {
        json_auto_t *problem = problem_of(workload, *L, 1024);
        size_t i = 0;
        const json_t *knobs = NULL;
        json_array_foreach (starts, i, knobs) {
            mb_plan plan;
            if (!mb_workload_plan(workload, problem, knobs, &amd_card, &plan, NULL))
                continue;
            printf("%s\t%s\t", workload->name, json_object_get(problem, "L") ? *L : "-");
            print_knobs(knobs);
            printf("\t%s\t%s\n", plan.kernel, plan.options);
        }
        if (!json_object_get(problem, "L"))
            break;
    }
}

static int run(const mb_workload *workload, const char *L, size_t index, uint64_t steps)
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
    g_autoptr(mb_state) state = workload->typical(problem, &error);
    g_autoptr(mb_instance) instance =
        mb_instance_new(queue, NULL, workload, problem, knobs, &error);
    need(state && instance && mb_instance_load(instance, state, MB_EVERYTHING, &error) &&
         mb_instance_launch(instance, steps, NULL, &error));
    printf("variant %s %.0f ", plan.kernel, (double)(plan.width * steps));
    print_knobs(knobs);
    printf("\n");
    return 0;
}

int main(int argc, char **argv)
{
    if (argc == 6 && strcmp(argv[1], "run") == 0 && mb_workload_named(argv[2]))
        return run(mb_workload_named(argv[2]), argv[3], g_ascii_strtoull(argv[4], NULL, 10),
                   g_ascii_strtoull(argv[5], NULL, 10));
    need((argc > 3 && strcmp(argv[1], "list") == 0) || mb_refuse(&error, "see tests/gpu_starts.c"));
    for (const mb_workload *const *workload = mb_workloads; *workload; workload++)
        list(*workload, argv[2], argv + 3);
    return 0;
}
