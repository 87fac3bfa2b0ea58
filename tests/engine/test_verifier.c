/* Each kind of bug that verification is meant to catch is planted, and must be caught. */
#include "engine/verify/verify.h"
#include "tests/support/testing.h"
#include "tests/support/toy.h"

static mb_queue *queue;
static mb_program *program;

typedef struct {
    const mb_workload *workload; /* NULL for the toy */
    mb_verifier *verifier;
    mb_instance *instance;
    mb_error reason;
} bench;

static void bench_clear(bench *self)
{
    mb_instance_free(self->instance);
    mb_verifier_free(self->verifier);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(bench, bench_clear)

static mb_status verify(bench *self, int walkers, mb_toy_bug bug)
{
    json_auto_t *problem = json_pack("{si si}", "size", 2, "walkers", walkers);
    json_auto_t *knobs = json_pack("{si si}", "work_group", 1, "lanes", 64);
    if (!self->verifier)
        self->verifier =
            mb_verifier_new(self->workload ? self->workload : &mb_toy, problem, &self->reason);
    mb_instance_free(self->instance);
    mb_toy_current_bug = bug;
    return mb_verify_program(self->verifier, queue, program, knobs, &self->instance, &self->reason);
}

static void assert_caught(int walkers, mb_toy_bug bug, const char *detail)
{
    g_auto(bench) self = {0};
    assert_int_equal(verify(&self, walkers, MB_TOY_NO_BUG), MB_STATUS_OK);
    assert_non_null(self.instance);
    assert_int_equal(verify(&self, walkers, bug), MB_STATUS_WRONG);
    assert_null(self.instance);
    assert_contains(self.reason.text, detail);
}

static void test_results_left_by_another_variant_do_not_count(void **state)
{
    (void)state;
    assert_caught(1, MB_TOY_IDLE, "walker 0");
    assert_caught(4096, MB_TOY_IDLE, "walker 0");
}

static void test_a_partial_group_is_checked_though_the_problem_has_none(void **state)
{
    (void)state;
    assert_caught(4096, MB_TOY_PARTIAL_GROUP, "walker 100");
}

static void test_the_full_size_is_checked(void **state)
{
    (void)state;
    assert_caught(4096, MB_TOY_LARGE_COUNT, "walker 4095");
}

static void test_tallies_are_compared_and_not_only_summed(void **state)
{
    (void)state;
    assert_caught(37, MB_TOY_MISPLACED, "levels[");
    assert_caught(4096, MB_TOY_MISPLACED, "levels[");
    mb_toy_options_by_count = true;
    assert_caught(65536, MB_TOY_MISPLACED, "levels[");
    mb_toy_options_by_count = false;
}

static void test_launches_are_uneven(void **state)
{
    (void)state;
    assert_caught(64, MB_TOY_UNEVEN_LAUNCH, "differs from the reference");
}

static mb_status launch_long(bench *self, mb_toy_bug bug)
{
    assert_int_equal(verify(self, 256, bug), MB_STATUS_OK);
    assert_ok(mb_instance_launch(self->instance, 2000, NULL, &self->reason), self->reason);
    mb_status status = mb_verify_launch(self->verifier, self->instance, 2000, &self->reason);
    return status ? status : mb_verify_replay(self->verifier, self->instance, &self->reason);
}

static void test_long_launches_are_audited_and_replayed(void **state)
{
    (void)state;
    g_auto(bench) self = {0};
    assert_int_equal(launch_long(&self, MB_TOY_NO_BUG), MB_STATUS_OK);
    assert_int_equal(launch_long(&self, MB_TOY_SHORT_LOOPS), MB_STATUS_WRONG);
    assert_contains(self.reason.text, "long loops");
    assert_int_equal(launch_long(&self, MB_TOY_LATE_DEPARTURE), MB_STATUS_WRONG);
    assert_contains(self.reason.text, "differs from the reference");
}

static uint64_t claimed_work;

static void claim_work(mb_problem *problem)
{
    problem->work = claimed_work;
}

static void test_large_walkers_are_checked_whole_sampled_or_by_digest(void **state)
{
    (void)state;
    static const struct {
        uint64_t work;
        int walkers;
        mb_toy_bug bug;
        const char *detail;
    } cases[] = {
        {64, 5, MB_TOY_UNEVEN_LAUNCH, "walker 0"},
        {1 << 20, 4096, MB_TOY_LARGE_COUNT, "walker 4095"},
        {1 << 20, 4096, MB_TOY_PARTIAL_GROUP, "walker 65"},
        {1 << 28, 1, MB_TOY_IDLE, "checksums"},
        {1 << 28, 3, MB_TOY_PARTIAL_GROUP, "checksums"},
        {1 << 28, 3, MB_TOY_MISPLACED, "checksums"},
    };
    mb_workload large = mb_toy;
    large.kind = MB_LARGE_WALKERS;
    large.derive = claim_work;
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(bench) self = {.workload = &large};
        claimed_work = cases[i].work;
        assert_int_equal(verify(&self, cases[i].walkers, MB_TOY_NO_BUG), MB_STATUS_OK);
        assert_int_equal(verify(&self, cases[i].walkers, cases[i].bug), MB_STATUS_WRONG);
        assert_contains(self.reason.text, cases[i].detail);
        assert_int_equal(verify(&self, cases[i].walkers, MB_TOY_NO_BUG), MB_STATUS_OK);
    }
}

static const char *stage;
static int references;

static void note_stage(const char *name, G_GNUC_UNUSED void *context)
{
    stage = name;
}

static void announced_reference(const mb_problem *problem, mb_state *state, uint64_t steps)
{
    assert_string_equal(stage, "reference");
    references++;
    mb_toy.reference(problem, state, steps);
}

static void announced_launch(mb_host *host, uint64_t steps)
{
    assert_string_equal(stage, "verify");
    mb_toy.launch(host, steps);
}

static void test_the_reference_is_distinguished_from_the_device(void **state)
{
    (void)state;
    mb_workload watched = mb_toy;
    watched.reference = announced_reference;
    watched.launch = announced_launch;
    json_auto_t *problem = json_pack("{si si}", "size", 2, "walkers", 4096);
    g_auto(bench) self = {0};
    self.verifier =
        mb_verifier_new_with_progress(&watched, problem, note_stage, NULL, &self.reason);
    assert_int_equal(verify(&self, 4096, MB_TOY_NO_BUG), MB_STATUS_OK);
    assert_true(references > 1);
}

static int set_up(void **state)
{
    (void)state;
    queue = mb_test_queue();
    program = mb_program_build(queue, "kernel void toy(void) {}", "", NULL, NULL);
    return program ? 0 : -1;
}

static int tear_down(void **state)
{
    (void)state;
    mb_program_free(program);
    mb_queue_close(queue);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_results_left_by_another_variant_do_not_count),
        cmocka_unit_test(test_a_partial_group_is_checked_though_the_problem_has_none),
        cmocka_unit_test(test_the_full_size_is_checked),
        cmocka_unit_test(test_tallies_are_compared_and_not_only_summed),
        cmocka_unit_test(test_launches_are_uneven),
        cmocka_unit_test(test_long_launches_are_audited_and_replayed),
        cmocka_unit_test(test_large_walkers_are_checked_whole_sampled_or_by_digest),
        cmocka_unit_test(test_the_reference_is_distinguished_from_the_device),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
