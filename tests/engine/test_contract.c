/* What the workload contract promises a step, and what it asks of every registered workload. With
 * an argument, this program is a worker. */
#include "bench/config/config.h"
#include "bench/registry/workloads.h"
#include "engine/parallel/local_devices.h"
#include "engine/simulate/simulation.h"
#include "engine/tune/worker/client.h"
#include "engine/tune/worker/worker.h"
#include "tests/support/testing.h"

/* A solver, whose step kicks every value and then raises it until it is a multiple of 8. The host
 * waits after each round to see whether another is needed. The device counts the moves in a byte,
 * and the values reach it through a buffer that holds only five. */
enum { WALKERS = 4, EACH = 3, COUNT = WALKERS * EACH, STAGED = 5, MAX_STEPS = 3 };
enum { SLOW_STEP = 7, SLOW_ROUNDS = 8 }; /* the step that may pause */
enum { VALUES, MOVES };                  /* the fields */
enum { STAGE, NARROW_MOVES, RESIDENT, PENDING };

static const char SOURCE[] =
    "kernel void carry(global uint *stage, global uint *values, uint first, uint inwards)\n"
    "{\n"
    "    uint i = get_global_id(0);\n"
    "    if (inwards) values[first + i] = stage[i]; else stage[i] = values[first + i];\n"
    "}\n"
    "kernel void kick(global uint *values, uint step)\n"
    "{ values[get_global_id(0)] += 1 + step % 7; }\n"
    "kernel void relax(global uint *values, global uchar *moves, global uint *pending, uint n)\n"
    "{\n"
    "    *pending = 0;\n"
    "    for (uint i = 0; i < n; i++)\n"
    "        if (values[i] % 8) values[i]++, ++*moves, *pending = 1;\n"
    "}\n";

typedef struct {
    double pause; /* seconds, after each of the slow step's first `pauses` waits */
    int pauses;
} solver_problem;

static const mb_setting settings[] = {
    {MB_SETTING(solver_problem, pause), MB_REAL, "0", .high = 60},
    {MB_SETTING(solver_problem, pauses), MB_INTEGER, "0", .high = SLOW_ROUNDS},
    MB_WALKERS_SETTING(WALKERS, NULL),
    {0},
};

static mb_error error;
static const char *program_path;
static double last_work;

static mb_fields fields(G_GNUC_UNUSED const mb_problem *problem)
{
    return (mb_fields){{
        [VALUES] = {MB_FIELD("values", MB_LATTICE, uint32_t, EACH)},
        [MOVES] = {MB_FIELD("moves", MB_TALLY, uint64_t, 1)},
    }};
}

static void typical(G_GNUC_UNUSED const mb_problem *problem, mb_state *state)
{
    uint32_t *values = mb_data(state, VALUES);
    for (uint32_t i = 0; i < state->walkers * EACH; i++)
        values[i] = 800 * i;
}

static void reference(G_GNUC_UNUSED const mb_problem *problem, mb_state *state, uint64_t steps)
{
    uint32_t *values = mb_data(state, VALUES);
    uint64_t *moves = mb_data(state, MOVES);
    for (uint64_t step = state->step; step < state->step + steps; step++)
        for (size_t i = 0; i < state->walkers * EACH; i++)
            for (values[i] += (uint32_t)(1 + step % 7); values[i] % 8; values[i]++)
                ++*moves;
}

static bool plan(mb_variant *variant, G_GNUC_UNUSED mb_error *reason)
{
    variant->plan.kernel = "relax";
    variant->plan.global = variant->plan.local = 1;
    variant->plan.max_steps = MAX_STEPS;
    variant->plan.narrow_tallies = true;
    return true;
}

static void carry(mb_host *host, const mb_transfer *part)
{
    MB_LAUNCH(host, "carry", part->count, host->buffers[STAGE], host->buffers[RESIDENT],
              MB_UINT(part->first), MB_UINT(part->to_device));
}

static void add_moves(G_GNUC_UNUSED const mb_host *host, const mb_transfer *transfer)
{
    *(uint64_t *)transfer->field += *(const uint8_t *)transfer->packed;
}

static mb_buffers buffers(G_GNUC_UNUSED const mb_variant *variant)
{
    return (mb_buffers){{
        [STAGE] = {MB_HOLDS(VALUES), .bytes = STAGED * sizeof(uint32_t), .unit = sizeof(uint32_t),
                   .relay = carry},
        [NARROW_MOVES] = {MB_HOLDS(MOVES), .bytes = 1, .pack = add_moves},
        [RESIDENT] = {.bytes = COUNT * sizeof(uint32_t)},
        [PENDING] = {.bytes = sizeof(uint32_t)},
    }};
}

/* A unit of work is a round. */
static void launch(mb_host *host, uint64_t steps)
{
    const solver_problem *problem = host->problem->values;
    const mb_argument *buffer = host->buffers;
    host->work = 0;
    for (uint64_t step = host->step; step < host->step + steps; step++) {
        MB_LAUNCH(host, "kick", COUNT, buffer[RESIDENT], MB_UINT(step));
        uint32_t pending = 1;
        for (int round = 0; pending; round++) {
            MB_LAUNCH(host, "relax", 1, buffer[RESIDENT], buffer[NARROW_MOVES], buffer[PENDING],
                      MB_UINT(COUNT));
            if (!mb_buffer_read(buffer[PENDING].buffer, 0, &pending, sizeof pending))
                return;
            if (step == SLOW_STEP && round < problem->pauses)
                g_usleep((gulong)(problem->pause * G_USEC_PER_SEC));
            host->work++;
        }
    }
    last_work = host->work;
}

static const mb_workload solver = {
    .name = "solver",
    .kind = MB_LARGE_WALKERS,
    .source_text = SOURCE,
    .settings = settings,
    .problem_size = sizeof(solver_problem),
    .fields = fields,
    .typical = typical,
    .reference = reference,
    .verified_steps = MAX_STEPS,
    .plan = plan,
    .buffers = buffers,
    .launch = launch,
};

static json_t *pausing(int pauses, double pause)
{
    return json_pack("{si si sf}", "walkers", WALKERS, "pauses", pauses, "pause", pause);
}

/* Step s takes 8 − s % 7 rounds. In 14 steps the byte would wrap twice. */
static void steps_may_wait_and_report_their_work(G_GNUC_UNUSED void **unused)
{
    json_auto_t *values = pausing(SLOW_ROUNDS, 0.01);
    json_auto_t *knobs = json_object();
    g_autoptr(mb_problem) problem = mb_problem_new(&solver, values);
    g_autoptr(mb_state) expected = mb_typical_state(problem, &error);
    g_autoptr(mb_state) got = mb_blank_state(problem, MB_EVERYTHING, &error);
    g_autoptr(mb_queue) queue = mb_test_queue();
    g_autoptr(mb_instance) instance =
        mb_instance_holding(expected, queue, NULL, problem, knobs, &error);
    mb_timing slow = {0}, others = {0};
    assert_ok(instance && mb_instance_advance(instance, SLOW_STEP, &others, &error) &&
                  mb_instance_launch(instance, 2, &slow, &error) &&
                  mb_instance_advance(instance, 5, &others, &error) &&
                  mb_instance_save(instance, got, MB_EVERYTHING, &error),
              error);
    mb_reference(problem, expected, 14);
    assert_ok(mb_state_equal(expected, got, MB_EVERYTHING, &error), error);
    assert_int_equal(*(uint64_t *)mb_data(got, MOVES), 2 * 28 * COUNT);
    assert_near(slow.work, 8 + 7, 0);
    assert_near(slow.work + others.work, 2 * 35, 0);
    assert_true(slow.seconds >= 0.98 * SLOW_ROUNDS * 0.01);
    assert_true(slow.seconds <= 1.03 * slow.host_seconds);
}

static json_t *prepare_request(int pauses, double pause)
{
    json_auto_t *problem = pausing(pauses, pause);
    json_auto_t *knobs = json_object();
    json_t *request = mb_request("prepare", &solver, problem, knobs);
    json_object_set_new(request, "pace", json_true());
    return request;
}

/* Verifying and pacing make three steps each, so the first sample holds the slow one. */
static json_t *first_sample(const mb_worker_setup *setup, int pauses, double pause)
{
    g_autoptr(mb_client) client = mb_client_new(setup, mb_test_device(), false);
    json_auto_t *prepare = prepare_request(pauses, pause);
    json_auto_t *prepared = mb_client_call(client, prepare, 0);
    assert_string_equal(mb_text(prepared, "reason"), "");
    json_auto_t *sample = json_pack("{ss}", "op", "sample");
    return mb_client_call(client, sample, 0);
}

static void times_are_per_unit_of_reported_work(G_GNUC_UNUSED void **unused)
{
    json_auto_t *answer = first_sample(&(mb_worker_setup){.in_process = &solver}, 0, 0);
    assert_near(last_work, 2 + 8 + 7, 0);
    assert_near(1e9 * mb_real(answer, "kernel_s") / mb_real(answer, "ns"), last_work, 1e-6);
}

/* The slow step takes this long, in one pause or in many. */
static const double RUN_DEADLINE = 0.75, SLOW_SECONDS = 1.4;

static void a_worker_lives_while_its_device_answers(G_GNUC_UNUSED void **unused)
{
    const mb_worker_setup setup = {program_path, (const char *[]){program_path, "worker", NULL},
                                   .compile_deadline = 60, .run_deadline = RUN_DEADLINE};
    json_auto_t *steady = first_sample(&setup, SLOW_ROUNDS, SLOW_SECONDS / SLOW_ROUNDS);
    assert_string_equal(mb_text(steady, "reason"), "");
    assert_true(mb_real(steady, "kernel_s") > RUN_DEADLINE);
    json_auto_t *stuck = first_sample(&setup, 1, 60);
    assert_contains(mb_text(stuck, "reason"), "timeout while running");
}

static atomic_int alarms;

static void count_alarm(G_GNUC_UNUSED void *listener, G_GNUC_UNUSED const char *text)
{
    alarms++;
}

static int alarms_of_a_simulation(int pauses)
{
    json_auto_t *values = pausing(pauses, SLOW_SECONDS / pauses);
    json_auto_t *knobs = json_object();
    g_autoptr(mb_problem) problem = mb_problem_new(&solver, values);
    g_autoptr(mb_state) state = mb_typical_state(problem, &error);
    g_autoptr(mb_local_devices) devices = mb_local_devices_new(
        &solver, values, (mb_deadlines){{count_alarm, NULL}, 60, RUN_DEADLINE});
    mb_local_devices_add(devices, mb_test_device(), knobs, WALKERS, false);
    mb_device_elapsed elapsed;
    alarms = 0;
    assert_ok(mb_local_devices_distribute(devices, state, &(uint64_t){WALKERS}, &error) &&
                  mb_local_devices_work(devices, (mb_step_request){MB_EVERYTHING, SLOW_STEP + 1, 0},
                                        &elapsed, &error),
              error);
    return alarms;
}

static void a_simulation_lives_while_its_device_answers(G_GNUC_UNUSED void **unused)
{
    assert_int_equal(alarms_of_a_simulation(SLOW_ROUNDS), 0);
    assert_int_equal(alarms_of_a_simulation(1), 1);
}

static void assert_within(mb_member member, size_t size, const char *owner, const char *name)
{
    if (member.storage != MB_NOWHERE && member.offset + member.size > size)
        fail_msg("%s: %s lies outside its struct", owner, name);
}

static void assert_settings_within(const mb_setting *table, size_t size, const char *owner)
{
    for (const mb_setting *setting = table; setting->name; setting++)
        assert_within(setting->member, size, owner, setting->name);
}

static void every_workload_is_complete(G_GNUC_UNUSED void **unused)
{
    for (const mb_workload *const *each = mb_workloads; *each; each++) {
        const mb_workload *workload = *each;
        assert_in_range(workload->kind, MB_SMALL_WALKERS, MB_OPERATOR);
        assert_true(workload->fields && workload->reference && workload->plan && workload->buffers);
        assert_true(!workload->launch != !workload->phases);
        assert_non_null(mb_setting_named(workload->settings, "walkers"));
        assert_settings_within(workload->settings, workload->problem_size, workload->name);
        if (workload->simulation)
            assert_settings_within(workload->simulation->settings,
                                   workload->simulation->settings_size, workload->name);
        for (const mb_knob *knob = workload->knobs; knob && knob->name; knob++)
            assert_within(knob->member, workload->variant_size, workload->name, knob->name);
        json_auto_t *space = mb_variants_read(workload, &error);
        assert_ok(space && mb_knobs_check(workload->knobs, json_object_get(space, "knobs"), &error),
                  error);
    }
}

static void knob_tables_must_match_their_files(G_GNUC_UNUSED void **unused)
{
    typedef struct {
        int lanes;
        struct {
            bool local;
        } table;
    } chosen;
    const mb_knob knobs[] = {MB_KNOB(chosen, lanes), MB_KNOB_WORD(chosen, table, local), {0}};
    static const char *const cases[][2] = {
        {"{\"lanes\": [1, 2], \"table\": [\"global\", \"local\"], \"more\": [1]}", ""},
        {"{\"lane\": [1, 2], \"table\": [\"local\"]}", "lanes"},
        {"{\"lanes\": [\"two\"], \"table\": [\"local\"]}", "lanes"},
        {"{\"lanes\": [1], \"table\": [\"global\"]}", "table"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        json_auto_t *declared = json_loads(cases[i][0], 0, NULL);
        mb_error found = {0};
        assert_int_equal(mb_knobs_check(knobs, declared, &found), !*cases[i][1]);
        assert_string_equal(found.key, cases[i][1]);
    }
}

/* The models of a family share one list, and need not each have every setting in it. */
static bool family_has_setting(const mb_tradeoff *list, const char *name)
{
    for (const mb_workload *const *each = mb_workloads; *each; each++)
        if ((*each)->tradeoffs == list && mb_setting_named((*each)->settings, name))
            return true;
    return false;
}

static void tradeoffs_name_real_settings(G_GNUC_UNUSED void **unused)
{
    for (const mb_workload *const *each = mb_workloads; *each; each++)
        for (const mb_tradeoff *row = (*each)->tradeoffs; row && row->name; row++) {
            g_auto(GStrv) names = g_strsplit(row->settings, " ", -1);
            assert_non_null(names[0]);
            for (char **name = names; *name; name++)
                if (!family_has_setting((*each)->tradeoffs, *name))
                    fail_msg("%s has no setting %s", (*each)->name, *name);
        }
}

static const mb_workload *only_the_solver(G_GNUC_UNUSED const char *name)
{
    return &solver;
}

int main(int argc, char **argv)
{
    if (argc > 1)
        return !mb_worker_serve(only_the_solver, &error);
    program_path = argv[0];
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steps_may_wait_and_report_their_work),
        cmocka_unit_test(times_are_per_unit_of_reported_work),
        cmocka_unit_test(a_worker_lives_while_its_device_answers),
        cmocka_unit_test(a_simulation_lives_while_its_device_answers),
        cmocka_unit_test(every_workload_is_complete),
        cmocka_unit_test(knob_tables_must_match_their_files),
        cmocka_unit_test(tradeoffs_name_real_settings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
