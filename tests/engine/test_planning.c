/* The short cuts of planning give what the long way gives. */
#include "bench/config/config.h"
#include "bench/registry/workloads.h"
#include "engine/tune/job/variant_lists.h"
#include "tests/support/testing.h"

#include <math.h>

static mb_error error;

static json_t *problem_of(const mb_workload *workload, int L)
{
    json_auto_t *given = json_pack("{si si}", "L", L, "walkers", 64);
    json_t *problem = mb_settings_complete(workload->settings, given, &error);
    assert_ok(problem, error);
    return problem;
}

static void planning_knows_the_size_of_a_typical_walker(G_GNUC_UNUSED void **unused)
{
    int checked = 0;
    for (const mb_workload *const *each = mb_workloads; *each; each++) {
        if (!mb_setting_named((*each)->settings, "L"))
            continue;
        json_auto_t *settings = problem_of(*each, 16);
        g_autoptr(mb_problem) problem = mb_problem_new(*each, settings);
        g_autoptr(mb_state) typical = mb_typical_state(problem, &error);
        assert_ok(typical, error);
        uint64_t bytes = 0;
        for (size_t i = 0; i < typical->field_count; i++)
            if (typical->fields[i].role & (MB_LATTICE | MB_SUMMARY))
                bytes += typical->fields[i].count * typical->fields[i].size;
        assert_int_equal(mb_walker_bytes(problem) * typical->walkers, bytes);
        checked++;
    }
    assert_true(checked >= 9);
}

static void problems_share_a_space_only_if_it_is_the_same(G_GNUC_UNUSED void **unused)
{
    json_auto_t *description =
        json_pack("{s{s[iiii] s[iii]} s[sss]}", "knobs", "tile", 1, 2, 4, 8, "depth", 1, 2, 3,
                  "constraints", "L % tile == 0", "L * depth <= 40", "tile != depth + 1");
    g_autoptr(GHashTable) cache = mb_space_cache_new();
    for (int L = 1; L <= 40; L++) {
        json_auto_t *facts = json_pack("{si si}", "L", L, "seed", L);
        g_autoptr(mb_space) own = mb_space_new(description, facts, &error);
        g_autoptr(mb_space) shared = mb_space_cached(cache, description, facts, &error);
        assert_int_equal(mb_space_size(shared), mb_space_size(own));
        assert_memory_equal(mb_space_indices(shared, 0), mb_space_indices(own, 0),
                            2 * mb_space_size(own) * sizeof(uint16_t));
    }
    assert_int_equal(g_hash_table_size(cache), 4 * 3); /* of largest tile and largest depth */
}

static double distance(const json_t *from, json_t *to)
{
    double sum = 0;
    const char *knob = NULL;
    const json_t *value = NULL;
    json_object_foreach (to, knob, value)
        if (!json_equal(value, json_object_get(from, knob)))
            sum += 1 + fabs(log1p(mb_real(from, knob)) - log1p(json_number_value(value))) / 8;
    return sum;
}

static void no_variant_that_runs_is_nearer_than_the_nearest(G_GNUC_UNUSED void **unused)
{
    const mb_workload *workload = mb_workload_named("wang-landau");
    mb_device device = *mb_test_device();
    device.type = MB_CPU;
    device.max_group = 4;
    device.local_bytes = 64;
    json_auto_t *problem = problem_of(workload, 16);
    json_auto_t *description = mb_variants_read(workload, &error);
    g_autoptr(mb_tuner_job) job = mb_job_new(workload, problem, description, &device, &error);
    assert_ok(job, error);
    double furthest = 0;
    for (size_t start = 0; start < mb_space_size(job->space); start += 197) {
        json_auto_t *from = mb_space_knobs(job->space, start);
        double least = INFINITY;
        mb_plan plan;
        for (size_t point = 0; point < mb_space_size(job->space); point++) {
            json_auto_t *to = mb_space_knobs(job->space, point);
            if (distance(from, to) < least && mb_job_plan(job, to, job->walkers, &plan, NULL))
                least = distance(from, to);
        }
        json_auto_t *found = mb_variant_runnable(job, from);
        assert_true(found && mb_job_plan(job, found, job->walkers, &plan, NULL));
        assert_near(distance(from, found), least, 1e-12);
        furthest = fmax(furthest, least);
    }
    assert_true(furthest > 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(planning_knows_the_size_of_a_typical_walker),
        cmocka_unit_test(problems_share_a_space_only_if_it_is_the_same),
        cmocka_unit_test(no_variant_that_runs_is_nearer_than_the_nearest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
