/* An operator with a plain C reference goes through the verifier and the timer. */
#include "engine/tune/timing/verify_and_time.h"
#include "engine/verify/operator.h"
#include "engine/verify/verify.h"
#include "tests/support/testing.h"

enum { N = 100, WORK = 7 * N };
enum { IN, RISES, SUMS }; /* the fields, and their buffers */
typedef enum { NONE, IMPRECISE, LAZY, PAST_THE_END, SPOILS_INPUT } bug;

/* `sums` is added to, so it is right only if every step starts afresh. */
static const char SOURCE[] =
    "enum { NONE, IMPRECISE, LAZY, PAST_THE_END, SPOILS_INPUT };\n"
    "kernel void rise(global short *in, global float *rises, global int *sums, uint n, uint bug)\n"
    "{\n"
    "    for (uint i = 0; i < n; i++) {\n"
    "        int step = in[(i + 1) % n] - in[i];\n"
    "        if (step > 0 || bug != LAZY)\n"
    "            rises[i] = max(step, 0) * (bug == IMPRECISE ? 0.3334f : 0.333333f);\n"
    "        sums[i] += in[i];\n"
    "    }\n"
    "    if (bug == PAST_THE_END) sums[n + 2] = 0;\n"
    "    if (bug == SPOILS_INPUT) in[3] = -1;\n"
    "}\n";

static bug planted;
static mb_error error;

static void derive(mb_problem *problem)
{
    problem->work = WORK;
}

static mb_fields fields(G_GNUC_UNUSED const mb_problem *problem)
{
    return (mb_fields){{
        [IN] = {MB_ARRAY("in", MB_INPUT, int16_t, N)},
        [RISES] = {MB_ARRAY("rises", MB_RESULT, float, N), .relative_tolerance = 1e-5,
                   .output = true},
        [SUMS] = {MB_ARRAY("sums", MB_RESULT, int32_t, N)},
    }};
}

static void typical(G_GNUC_UNUSED const mb_problem *problem, mb_state *state)
{
    int16_t *in = mb_data(state, IN);
    for (int i = 0; i < N; i++)
        in[i] = (int16_t)(i * i % 17 - 8);
}

static void reference(G_GNUC_UNUSED const mb_problem *problem, mb_state *state, uint64_t steps)
{
    const int16_t *in = mb_data(state, IN);
    float *rises = mb_data(state, RISES);
    int32_t *sums = mb_data(state, SUMS);
    assert_int_equal(steps, 1);
    for (int i = 0; i < N; i++) {
        rises[i] = (float)MAX(in[(i + 1) % N] - in[i], 0) / 3;
        sums[i] += in[i];
    }
}

static bool plan(mb_variant *variant, G_GNUC_UNUSED mb_error *reason)
{
    variant->plan.kernel = "rise";
    variant->plan.global = variant->plan.local = 1;
    variant->plan.max_steps = 64;
    return true;
}

static mb_buffers buffers(G_GNUC_UNUSED const mb_variant *variant)
{
    return (mb_buffers){{{MB_HOLDS(IN)}, {MB_HOLDS(RISES)}, {MB_HOLDS(SUMS)}}};
}

static void launch(mb_host *host, uint64_t steps)
{
    assert_int_equal(steps, 1);
    MB_LAUNCH(host, "rise", 1, host->buffers[IN], host->buffers[RISES], host->buffers[SUMS],
              MB_UINT(N), MB_UINT(planted));
}

static const mb_workload rise = {
    .name = "rise",
    .kind = MB_OPERATOR,
    .source_text = SOURCE,
    .derive = derive,
    .fields = fields,
    .typical = typical,
    .reference = reference,
    .plan = plan,
    .buffers = buffers,
    .launch = launch,
};

/* The knob only tells variants apart. */
static json_t *request_for(const char *op, int knob)
{
    return json_pack("{ss sb s{si} s{si}}", "op", op, "pace", true, "problem", "walkers", 3,
                     "knobs", "knob", knob);
}

static mb_program *build(mb_queue *queue)
{
    mb_program *program = mb_program_build(queue, SOURCE, "", NULL, &error);
    assert_ok(program, error);
    return program;
}

static void wrong_variants_are_caught(G_GNUC_UNUSED void **state)
{
    static const char *const reasons[] = {
        [NONE] = "",
        [IMPRECISE] = "differs from the reference: rises[0] is 0.333",
        [LAZY] = "leaves output unwritten: rises[4]",
        [PAST_THE_END] = "writes past the end: of sums, at element 102",
        [SPOILS_INPUT] = "in[3] is -1 where 1 is expected",
    };
    json_auto_t *problem = json_pack("{si}", "walkers", 1);
    json_auto_t *knobs = json_object();
    g_autoptr(mb_queue) queue = mb_test_queue();
    g_autoptr(mb_program) program = build(queue);
    g_autoptr(mb_verifier) verifier = mb_verifier_new(&rise, problem, &error);
    for (size_t i = G_N_ELEMENTS(reasons); i-- > 0;) {
        g_autoptr(mb_instance) instance = NULL;
        planted = (bug)i;
        assert_int_equal(mb_verify_program(verifier, queue, program, knobs, &instance, &error),
                         planted == NONE ? MB_STATUS_OK : MB_STATUS_WRONG);
        assert_contains(error.text, reasons[i]);
    }
}

static void ignore(G_GNUC_UNUSED const char *stage, G_GNUC_UNUSED void *context)
{
}

static void unchanged_inputs_are_kept_once(G_GNUC_UNUSED void **state)
{
    json_auto_t *json = json_pack("{si}", "walkers", 1);
    g_autoptr(mb_problem) problem = mb_problem_new(&rise, json);
    g_autoptr(mb_state) inputs = mb_typical_state(problem, &error);
    g_autoptr(mb_state) got = mb_blank_state(problem, MB_EVERYTHING, &error);
    mb_operator_case *learnt = g_new(mb_operator_case, 1);
    *learnt = (mb_operator_case){problem, inputs, got, .announce = ignore};
    assert_ok(mb_operator_learn(learnt, NULL, &error), error);
    assert_ptr_equal(mb_operator_expected(learnt, IN), mb_data(inputs, IN));
    assert_ptr_not_equal(mb_operator_expected(learnt, SUMS), mb_data(inputs, SUMS));
    mb_operator_case_free(learnt);
}

static void prepare(mb_timer *timer, mb_queue *queue, const json_t *request)
{
    json_auto_t *answer = json_object();
    assert_ok(mb_timer_prepare(timer, &(mb_timer_target){&rise, request}, build(queue), answer,
                               &error) == MB_STATUS_OK,
              error);
}

static void samples_are_timed_and_checked(G_GNUC_UNUSED void **state)
{
    g_autoptr(mb_queue) queue = mb_test_queue();
    mb_timer *timer = mb_timer_new(queue, NULL, NULL);
    json_auto_t *request = request_for("visit", 0);
    const mb_timer_target target = {&rise, request};
    planted = NONE;
    prepare(timer, queue, request);
    for (int visit = 0; visit < 2; visit++) {
        json_auto_t *answer = json_object();
        assert_ok(mb_timer_visit(timer, &target, answer, &error) == MB_STATUS_OK, error);
        assert_near(1e-9 * mb_real(answer, "ns") * mb_real(answer, "steps") * WORK /
                        mb_real(answer, "kernel_s"),
                    1, 1e-9);
        assert_int_equal(mb_buffers_bytes(queue), 0); /* the next visit places them anew */
    }
    json_auto_t *answer = json_object();
    planted = IMPRECISE;
    assert_int_equal(mb_timer_visit(timer, &target, answer, &error), MB_STATUS_WRONG);
    assert_contains(error.text, "differs from the reference in a later launch");
    mb_timer_free(timer);
}

static void variants_take_turns_on_a_full_device(G_GNUC_UNUSED void **state)
{
    mb_device small = *mb_test_device();
    small.global_bytes = 4000;
    g_autoptr(mb_queue) queue = mb_queue_open(&small, &error);
    mb_timer *timer = mb_timer_new(queue, NULL, NULL);
    json_auto_t *candidate = request_for("prepare", 0);
    json_auto_t *leader = request_for("visit", 1);
    json_auto_t *answer = json_object();
    planted = NONE;
    prepare(timer, queue, candidate);
    const uint64_t one = mb_buffers_bytes(queue);
    prepare(timer, queue, leader);
    assert_int_equal(mb_buffers_bytes(queue), one);
    assert_ok(mb_timer_sample(timer, answer, &error) == MB_STATUS_OK, error);
    assert_int_equal(mb_buffers_bytes(queue), one);
    mb_timer_free(timer);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wrong_variants_are_caught),
        cmocka_unit_test(unchanged_inputs_are_kept_once),
        cmocka_unit_test(samples_are_timed_and_checked),
        cmocka_unit_test(variants_take_turns_on_a_full_device),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
