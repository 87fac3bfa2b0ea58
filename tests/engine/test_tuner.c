/* The tuner's decisions, on a made-up GPU. The worker is this program again, which answers with
 * times from a formula, and misbehaves as the variable PLAN_OF_FAULTS tells it to. */
#include "engine/base/files.h"
#include "engine/base/os.h"
#include "engine/tune/records/winner_store.h"
#include "engine/tune/schedule/tuner.h"
#include "engine/tune/worker/worker.h"
#include "tests/support/home.h"
#include "tests/support/side_by_side.h"
#include "tests/support/testing.h"
#include "tests/support/toy.h"

#include <glib/gstdio.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { UNITS = 10, SATURATION = 40960, SHORT_DEADLINE = 3 };

static const char space_text[] =
    "{'knobs': {'table': ['far', 'near', 'huge'], 'tally': ['far', 'near'],"
    "           'work_group': [32, 64, 128, 256], 'lanes': [1, 2, 4, 1024]},"
    " 'constraints': ['lanes < 1024 || (table == far && tally == far && work_group == 256)'],"
    " 'baseline': {'lanes': 1}, 'pairs': ['table', 'tally'], 'sweep': 'work_group',"
    " 'start': {'gpu': [{'table': 'huge'}, {'table': 'near', 'work_group': 64, 'lanes': 2}]}}";
static const char optimum[] = "near-near-128-4";

/* With ' for ". */
static json_t *parse(const char *text)
{
    g_autofree char *json = g_strdelimit(g_strdup(text), "'", '"');
    return json_loads(json, 0, NULL);
}

/* The worker. */

static double time_of(const json_t *request)
{
    const json_t *knobs = json_object_get(request, "knobs");
    double walkers = mb_real(json_object_get(request, "problem"), "walkers");
    return (mb_is(request, "workload", "toy") ? 1 : 0.5) * (mb_is(knobs, "table", "near") ? 1 : 2) *
           (mb_is(knobs, "tally", "near") ? 1 : 3) * (1 + 4 / mb_real(knobs, "lanes")) / 2 *
           (1 + fabs(log2(mb_real(knobs, "work_group") / 128)) / 10) * MAX(1, SATURATION / walkers);
}

static bool matches(const json_t *wanted, const json_t *object)
{
    const char *key = NULL;
    const json_t *value = NULL;
    json_object_foreach ((json_t *)wanted, key, value)
        if (!json_equal(value, json_object_get(object, key)))
            return false;
    return true;
}

/* A fault has `op`, `does`, and the `knobs` and `problem` settings that it strikes. */
static const char *fault_for(const json_t *faults, const char *op, const json_t *subject)
{
    size_t i = 0;
    const json_t *fault = NULL;
    json_array_foreach (faults, i, fault)
        if (mb_is(fault, "op", op) &&
            matches(json_object_get(fault, "knobs"), json_object_get(subject, "knobs")) &&
            matches(json_object_get(fault, "problem"), json_object_get(subject, "problem")))
            return mb_text(fault, "does");
    return "ok";
}

/* With the variable WATTS there is an energy counter, and four lanes draw three times as much. */
static void add_sensors(json_t *reply, const json_t *subject)
{
    const double watts = mb_test_setting("WATTS", 0) *
                         (mb_int(json_object_get(subject, "knobs"), "lanes") == 4 ? 3 : 1);
    json_t *windows = json_array();
    for (int64_t i = 0; i < mb_int(subject, "windows") && watts > 0; i++)
        json_array_append_new(
            windows, json_pack("{sf sf}", "nj", watts * mb_real(reply, "ns"), "watts", watts));
    json_auto_t *sensors =
        json_pack("{sf so ss s{sf sf sf}}", "window_s", watts ? 0.2 : 0, "windows", windows,
                  "no_energy", "it stands still", "machine", "wall_s", 0.1, "core_s", 1.0,
                  "other_s", mb_test_setting("OTHER_LOAD", 0));
    json_object_update(reply, sensors);
}

static void answer(const char *does, const json_t *subject, double slowdown)
{
    puts("{\"status\": \"chatter from a driver\"}");
    (void)fflush(stdout);
    if (g_str_equal(does, "crash"))
        (void)raise(SIGKILL);
    if (g_str_equal(does, "exit"))
        _exit(0);
    while (g_str_equal(does, "hang"))
        pause();
    if (g_str_equal(does, "wrong after a long reference")) {
        json_auto_t *stage = json_pack("{ss}", "stage", "reference");
        mb_worker_send(STDIN_FILENO, stage);
        sleep(SHORT_DEADLINE + 1);
        does = "wrong";
    }
    double ns = json_object_get(subject, "knobs") ? time_of(subject) : 0;
    bool odd_time = g_str_equal(does, "lucky") || g_str_equal(does, "unlucky");
    ns = g_str_equal(does, "lucky") ? 0.9 : odd_time ? 50 * ns : ns;
    json_auto_t *reply =
        json_pack("{ss ss sf sf si}", "status", odd_time ? "ok" : does, "reason", "planted: fault",
                  "ns", slowdown * ns, "event_sum_ns", slowdown * ns / 2, "steps", 100);
    if (g_str_equal(does, "long")) {
        json_object_set_new(reply, "status", json_string("ok"));
        json_object_set_new(reply, "kernel_s", json_real(1e4));
    }
    add_sensors(reply, subject);
    mb_worker_send(STDIN_FILENO, reply);
}

/* Besides the requests, a fault's `op` may be "screen" for a `sample` request, "control" for a
 * `visit` request during a screening (a control launch), or "race" for any other `visit`. With
 * "slowdown", the machine is slow while the variant is screened or, if the fault is "brief", only
 * for its control launches. */
static int act_as_worker(void)
{
    json_auto_t *faults = parse(g_getenv("PLAN_OF_FAULTS"));
    json_auto_t *prepared = NULL;
    char line[4096];
    while (fgets(line, sizeof line, stdin)) {
        json_auto_t *request = json_loads(line, 0, NULL);
        const char *op = mb_text(request, "op");
        if (g_str_equal(op, "quit"))
            break;
        if (g_str_equal(op, "release") || g_str_equal(op, "prepare")) {
            json_decref(prepared);
            prepared = g_str_equal(op, "prepare") ? json_incref(request) : NULL;
        }
        const json_t *subject = g_str_equal(op, "sample") ? prepared : request;
        if (g_str_equal(op, "sample"))
            op = "screen";
        if (g_str_equal(op, "visit"))
            op = prepared ? "control" : "race";
        if (g_str_equal(op, "prepare"))
            g_usleep((gulong)(1e6 * mb_test_setting("BUILD_SECONDS", 0)));
        bool slowdown =
            prepared && (g_str_equal(fault_for(faults, "slowdown", prepared), "slow") ||
                         (g_str_equal(op, "control") &&
                          g_str_equal(fault_for(faults, "slowdown", prepared), "brief")));
        answer(fault_for(faults, op, subject), subject, slowdown ? 50 : 1);
    }
    return 0;
}

/* The tuner's side. */

typedef struct {
    mb_device device;
    const mb_device *devices[1];
    json_t *problems, *space, *records;
    mb_tuning tuning;
    atomic_int stop;
    size_t stop_after, fail_after; /* records */
} fixture;

static bool keep(void *context, json_t *record, G_GNUC_UNUSED const mb_tuner_job *job,
                 mb_error *error)
{
    fixture *f = context;
    json_array_append_new(f->records, json_deep_copy(record));
    f->stop |= json_array_size(f->records) == f->stop_after;
    return json_array_size(f->records) != f->fail_after || mb_fail(error, "the disk is full");
}

static void ignore(G_GNUC_UNUSED void *context, G_GNUC_UNUSED const mb_progress *progress)
{
}

static json_t *floor_space(G_GNUC_UNUSED const mb_workload *workload, G_GNUC_UNUSED mb_error *error)
{
    return parse("{'knobs': {'table': ['near'], 'tally': ['near'], 'work_group': [64, 128],"
                 " 'lanes': [1, 4]}}");
}

static int set_up(void **state)
{
    static const char *const argv[] = {"test_tuner", "worker", NULL};
    fixture *f = *state = g_new0(fixture, 1);
    f->device = (mb_device){.name = "Made-up",
                            .label = "Made-up",
                            .driver = "1",
                            .type = MB_GPU,
                            .units = UNITS,
                            .max_group = 256,
                            .global_bytes = 1 << 30};
    f->devices[0] = &f->device;
    f->problems = parse("[{'size': 1, 'walkers': 'auto'}, {'size': 2, 'walkers': 'auto'}]");
    f->space = parse(space_text);
    f->records = json_array();
    f->tuning = (mb_tuning){.workload = &mb_toy,
                            .problems = f->problems,
                            .space = f->space,
                            .devices = f->devices,
                            .device_count = 1,
                            .budget = 3600,
                            .baseline = true,
                            .coverage = true,
                            .floor_space = floor_space,
                            .worker = {mb_own_program(), argv, 600, 600, .stop = &f->stop},
                            .record = keep,
                            .progress = ignore,
                            .context = f};
    g_setenv("PLAN_OF_FAULTS", "[]", TRUE);
    g_unsetenv("BUILD_SECONDS");
    g_unsetenv("WATTS");
    g_unsetenv("OTHER_LOAD");
    mb_test_empty_store();
    return 0;
}

static int tear_down(void **state)
{
    fixture *f = *state;
    json_decref(f->problems);
    json_decref(f->space);
    json_decref(f->records);
    g_free(f);
    return 0;
}

/* Resumes from the fixture's records, if it has any. */
static bool tune(fixture *f, mb_error *error)
{
    f->stop = 0;
    g_autoptr(mb_tuner) tuner = mb_tuner_new(&f->tuning, error);
    json_auto_t *earlier = json_deep_copy(f->records);
    return tuner && mb_tuner_resume(tuner, earlier, error) && mb_tuner_run(tuner, error);
}

static void tune_well(fixture *f)
{
    mb_error error = {0};
    assert_ok(tune(f, &error), error);
}

/* The number of records with these members. `last`, unless NULL, receives the last of them. */
static size_t find(const fixture *f, const char *members, const json_t **last)
{
    json_auto_t *wanted = parse(members);
    assert_non_null(wanted);
    size_t count = 0;
    size_t i = 0;
    const json_t *record = NULL;
    json_array_foreach (f->records, i, record)
        if (matches(wanted, record)) {
            count++;
            if (last)
                *last = record;
        }
    return count;
}

static const json_t *one(const fixture *f, const char *members)
{
    const json_t *record = NULL;
    assert_int_equal(find(f, members, &record), 1);
    return record;
}

static const json_t *decided(const fixture *f, const char *member)
{
    const json_t *id = json_object_get(one(f, "{'type': 'verdict', 'job': 0}"), member);
    g_autofree char *members = g_strdup_printf("{'id': %lld}", json_integer_value(id));
    return json_is_integer(id) ? one(f, members) : NULL;
}

static void test_a_whole_run(void **state)
{
    fixture *f = *state;
    tune_well(f);
    const json_t *winner = decided(f, "winner");
    assert_string_equal(mb_text(winner, "variant"), optimum);
    assert_string_equal(mb_text(winner, "phase"), "final");
    assert_string_equal(mb_text(decided(f, "baseline"), "phase"), "final");
    assert_int_equal(mb_int(decided(f, "baseline"), "local"), 128);
    one(f, "{'type': 'verdict', 'job': 0, 'walkers': 40960, 'saturation': 40960, 'ties': []}");
    assert_true(find(f, "{'job': 0, 'phase': 'walkers'}", NULL) == 2);

    one(f, "{'type': 'verdict', 'job': 0, 'pairs': {'work_group': 128, 'lanes': 4}}");
    assert_true(mb_real(winner, "event_sum_ns") == 0.5);
    assert_contains(mb_text(one(f, "{'job': 0, 'variant': 'far-far-256-1024'}"), "reason"), "wide");
    assert_true(find(f, "{'job': 0, 'status': 'declined'}", NULL) < 8); /* of 25 */

    one(f, "{'type': 'job', 'floor_of': 0}");
    assert_int_equal(find(f, "{'type': 'floor', 'name': 'random', 'ns': 0.125}", NULL), 2);
    assert_int_equal(find(f, "{'type': 'warning'}", NULL), 0);
    json_auto_t *stored = mb_store_list();
    assert_int_equal(json_array_size(stored), 2);
    assert_string_equal(mb_text(json_array_get(stored, 0), "variant"), optimum);
}

/* The winner, what differs from it in one knob, the other pair, and the baseline: once each. */
static void test_the_finals_hold_each_experiment_around_the_winner(void **state)
{
    static const char *const variants[] = {
        "near-near-128-4", "far-near-128-4",  "near-far-128-4",  "near-near-32-4", "near-near-64-4",
        "near-near-256-4", "near-near-128-1", "near-near-128-2", "far-far-128-4",  "baseline"};
    fixture *f = *state;
    tune_well(f);
    const json_t *winner = decided(f, "winner");
    assert_ptr_equal(decided(f, "anchor"), winner);
    assert_int_equal(find(f, "{'job': 0, 'phase': 'final'}", NULL), G_N_ELEMENTS(variants));
    for (size_t i = 0; i < G_N_ELEMENTS(variants); i++) {
        g_autofree char *members =
            g_strdup_printf("{'job': 0, 'phase': 'final', 'variant': '%s'}", variants[i]);
        const json_t *record = one(f, members);
        assert_int_equal(mb_int(record, "anchor"), mb_int(winner, "id"));
        assert_true(json_array_size(json_object_get(record, "samples")) >= 6);
        assert_true(fabs(mb_real(record, "relative") / mb_real(record, "ns") - 1) < 1e-9);
    }
    size_t i = 0;
    const json_t *record = NULL;
    json_array_foreach (f->records, i, record)
        assert_int_equal(json_object_get(record, "ci_low") != NULL,
                         mb_is(record, "phase", "final") || mb_is(record, "phase", "walkers"));
}

static void test_each_fault_costs_one_candidate(void **state)
{
    fixture *f = *state;
    g_setenv("PLAN_OF_FAULTS",
             "[{'op': 'prepare', 'does': 'crash', 'knobs': {'table': 'near', 'tally': 'far'}},"
             " {'op': 'screen', 'does': 'exit', 'knobs': {'table': 'far', 'lanes': 2}},"
             " {'op': 'screen', 'does': 'hang',"
             "  'knobs': {'table': 'near', 'lanes': 1, 'work_group': 32}},"
             " {'op': 'prepare', 'does': 'wrong after a long reference',"
             "  'knobs': {'table': 'near', 'tally': 'near', 'lanes': 4, 'work_group': 64}},"
             " {'op': 'prepare', 'does': 'wrong', 'knobs': {'lanes': 4, 'work_group': 64}}]",
             TRUE);
    json_array_remove(f->problems, 1);
    f->tuning.worker.run_deadline = SHORT_DEADLINE;
    tune_well(f);
    assert_string_equal(mb_text(decided(f, "winner"), "variant"), optimum);
    const json_t *crash = one(f, "{'job': 0, 'variant': 'near-far-64-2', 'status': 'crashed'}");
    assert_contains(mb_text(crash, "reason"), "crash while compiling: signal 9");
    assert_contains(mb_text(crash, "log"), "chatter from a driver");
    assert_contains(mb_text(one(f, "{'variant': 'far-near-64-2'}"), "reason"),
                    "exit while running");
    assert_contains(mb_text(one(f, "{'job': 0, 'status': 'timeout'}"), "reason"), "run_deadline");
    one(f, "{'job': 0, 'variant': 'near-near-64-4', 'status': 'wrong'}");
}

static void assert_runner_up_wins(fixture *f, const char *faults)
{
    g_setenv("PLAN_OF_FAULTS", faults, TRUE);
    json_array_clear(f->records);
    tune_well(f);
    assert_true(fabs(mb_real(decided(f, "winner"), "ns") - 1.1) < 1e-9);
    assert_int_equal(
        json_array_size(json_object_get(one(f, "{'type': 'verdict', 'job': 0}"), "ties")), 1);
}

static void test_a_leader_that_fails_late_does_not_win(void **state)
{
    assert_runner_up_wins(*state, "[{'op': 'race', 'does': 'wrong',"
                                  "  'knobs': {'tally': 'near', 'lanes': 4, 'work_group': 128}}]");
    assert_runner_up_wins(*state,
                          "[{'op': 'prepare', 'does': 'wrong', 'problem': {'walkers': 10240},"
                          "  'knobs': {'tally': 'near', 'lanes': 4, 'work_group': 128}}]");
}

static void test_a_lucky_time_is_not_published(void **state)
{
    fixture *f = *state;
    g_setenv("PLAN_OF_FAULTS",
             "[{'op': 'screen', 'does': 'lucky',"
             "  'knobs': {'table': 'far', 'tally': 'near', 'lanes': 4, 'work_group': 32}}]",
             TRUE);
    tune_well(f);
    one(f, "{'job': 0, 'variant': 'far-near-32-4', 'phase': 'semifinal', 'ns': 2.4}");
    assert_true(mb_real(decided(f, "winner"), "ns") == 1);
}

static void test_a_slow_period_does_not_hide_the_best(void **state)
{
    fixture *f = *state;
    f->tuning.coverage = false;
    g_setenv("PLAN_OF_FAULTS",
             "[{'op': 'slowdown', 'does': 'slow',"
             "  'knobs': {'table': 'near', 'tally': 'near', 'lanes': 4, 'work_group': 128}}]",
             TRUE);
    tune_well(f);
    one(f, "{'job': 0, 'variant': 'near-near-128-4', 'phase': 'search', 'ns': 50.0}");
    assert_string_equal(mb_text(decided(f, "winner"), "variant"), optimum);
}

/* With more walkers than it needs, and a slow machine while fewer are screened. */
static void test_a_slow_period_does_not_move_the_saturation(void **state)
{
    fixture *f = *state;
    f->tuning.coverage = false;
    f->device.units = 16 * UNITS;
    g_setenv("PLAN_OF_FAULTS",
             "[{'op': 'slowdown', 'does': 'slow', 'problem': {'walkers': 40960}}]", TRUE);
    tune_well(f);
    const json_t *verdict = one(f, "{'type': 'verdict', 'job': 0}");
    assert_true(mb_int(verdict, "walkers") > SATURATION);
    assert_int_equal(mb_int(verdict, "saturation"), SATURATION);
}

static void test_a_false_control_launch_does_not_hide_the_best(void **state)
{
    fixture *f = *state;
    f->tuning.coverage = false;
    g_setenv("PLAN_OF_FAULTS", "[{'op': 'slowdown', 'does': 'brief', 'knobs': {'table': 'far'}}]",
             TRUE);
    tune_well(f);
    assert_string_equal(mb_text(decided(f, "winner"), "variant"), optimum);
}

static void test_an_experiment_leaves_out_what_would_break_the_budget(void **state)
{
    fixture *f = *state;
    g_setenv("PLAN_OF_FAULTS", "[{'op': 'screen', 'does': 'long', 'knobs': {'lanes': 2}}]", TRUE);
    tune_well(f);
    one(f, "{'job': 0, 'phase': 'final', 'variant': 'near-near-128-1'}");
    assert_int_equal(find(f, "{'phase': 'final', 'variant': 'near-near-128-2'}", NULL), 0);
}

static void test_a_baseline_that_screened_badly_may_win(void **state)
{
    fixture *f = *state;
    f->tuning.coverage = false;
    json_object_set_new(f->space, "baseline",
                        parse("{'table': 'near', 'tally': 'near', 'lanes': 4}"));
    g_setenv("PLAN_OF_FAULTS",
             "[{'op': 'screen', 'does': 'unlucky',"
             "  'knobs': {'table': 'near', 'tally': 'near', 'lanes': 4}}]",
             TRUE);
    tune_well(f);
    assert_ptr_equal(decided(f, "winner"), decided(f, "baseline"));
    assert_true(mb_real(decided(f, "winner"), "ns") == 1);
}

/* Without a search, the experiments themselves lead from the start to the best. */
static void test_the_anchor_moves_to_a_faster_neighbour(void **state)
{
    fixture *f = *state;
    json_object_set_new(
        f->space, "start",
        parse("{'gpu': [{'table': 'near', 'tally': 'near', 'work_group': 128, 'lanes': 2},"
              " {'lanes': 2}, {'lanes': 4}, {'table': 'near'}, {'tally': 'near'}, {'lanes': 1},"
              " {'table': 'near', 'lanes': 2}, {'table': 'near', 'lanes': 4}]}"));
    json_array_remove(f->problems, 1);
    f->tuning.evaluations = 16;
    tune_well(f);
    assert_int_equal(find(f, "{'job': 0, 'phase': 'search', 'status': 'ok'}", NULL), 0);
    assert_string_equal(mb_text(decided(f, "winner"), "variant"), optimum);
    assert_ptr_equal(decided(f, "anchor"), decided(f, "winner"));
}

/* The builds are sleeps, which take no longer on a busy machine. Three are a fifth of the budget.
 */
static void test_slow_builds_shrink_the_figures_and_not_the_search(void **state)
{
    fixture *f = *state;
    g_setenv("BUILD_SECONDS", "0.4", TRUE);
    json_array_remove(f->problems, 1);
    json_object_set_new(json_array_get(f->problems, 0), "walkers", json_integer(SATURATION));
    f->tuning.floor_space = NULL;
    f->tuning.budget = 6;
    tune_well(f);
    assert_true(find(f, "{'phase': 'search', 'status': 'ok'}", NULL) >= 3);
    assert_true(find(f, "{'phase': 'final'}", NULL) < 10);
}

static void test_a_lucky_baseline_does_not_flatter_the_winner(void **state)
{
    fixture *f = *state;
    json_object_set_new(f->space, "baseline",
                        parse("{'table': 'near', 'tally': 'near', 'lanes': 4}"));
    g_setenv("PLAN_OF_FAULTS",
             "[{'op': 'screen', 'does': 'lucky',"
             "  'knobs': {'table': 'near', 'tally': 'near', 'lanes': 4, 'work_group': 64}}]",
             TRUE);
    tune_well(f);
    assert_int_equal(mb_int(decided(f, "winner"), "local"), 128);
    assert_ptr_equal(decided(f, "baseline"), decided(f, "winner"));
}

static void test_nothing_works(void **state)
{
    fixture *f = *state;
    g_setenv("PLAN_OF_FAULTS", "[{'op': 'prepare', 'does': 'wrong'}]", TRUE);
    tune_well(f);
    assert_null(decided(f, "winner"));
    assert_int_equal(find(f, "{'status': 'ok'}", NULL), 0);
    assert_in_range(find(f, "{'job': 0, 'status': 'wrong'}", NULL), 16, 20);

    json_array_clear(f->records);
    g_setenv("PLAN_OF_FAULTS", "[{'op': 'open', 'does': 'crash'}]", TRUE);
    tune_well(f);
    assert_contains(mb_text(one(f, "{'cause': 'device'}"), "text"), "opening the device");
    assert_int_equal(find(f, "{'type': 'candidate'}", NULL) + find(f, "{'type': 'verdict'}", NULL),
                     0);
}

static void test_no_time_still_gives_a_winner_and_a_baseline(void **state)
{
    fixture *f = *state;
    f->tuning.budget = 1e-6;
    json_object_set_new(f->space, "only", parse("{'table': ['near']}"));
    tune_well(f);
    assert_true(mb_is(mb_knobs_of(decided(f, "winner")), "table", "near"));
    assert_string_equal(mb_text(decided(f, "baseline"), "variant"), "baseline");
    assert_int_equal(find(f, "{'phase': 'search'}", NULL) + find(f, "{'phase': 'pairs'}", NULL), 0);
    one(f, "{'cause': 'budget'}");
}

static void test_evaluations_are_limited(void **state)
{
    fixture *f = *state;
    f->tuning.evaluations = 7;
    f->tuning.coverage = false;
    json_object_set_new(json_array_get(f->problems, 0), "walkers", json_integer(100));
    tune_well(f);
    assert_int_equal(find(f, "{'job': 0, 'phase': 'start', 'status': 'ok'}", NULL) +
                         find(f, "{'job': 0, 'phase': 'search', 'status': 'ok'}", NULL),
                     7);
    one(f, "{'type': 'verdict', 'job': 0, 'walkers': 100, 'saturation': null}");
}

/* This variant is two knobs away from the first point of the space. */
static void test_without_starts_the_count_has_room_for_any_variant(void **state)
{
    fixture *f = *state;
    json_object_del(f->space, "start");
    g_autoptr(mb_tuner_job) job =
        mb_job_new(&mb_toy, json_array_get(f->problems, 0), f->space, &f->device, NULL);
    json_auto_t *wide = parse("{'table': 'far', 'tally': 'far', 'work_group': 256, 'lanes': 4}");
    mb_plan plan;
    assert_true(mb_job_plan(job, wide, job->walkers, &plan, NULL));
}

static void test_the_count_stays_within_memory(void **state)
{
    fixture *f = *state;
    f->device.global_bytes = 1 << 19;
    tune_well(f);
    one(f, "{'type': 'verdict', 'job': 0, 'walkers': 5120}");
    one(f, "{'type': 'verdict', 'job': 1, 'walkers': 2560}");
}

static void test_the_store_starts_later_runs_and_survives_narrow_ones(void **state)
{
    fixture *f = *state;
    tune_well(f);
    json_array_clear(f->records);
    json_object_set_new(json_array_get(f->problems, 0), "size", json_integer(3));
    tune_well(f);
    assert_true(find(f, "{'job': 0, 'phase': 'start', 'variant': 'near-near-128-4'}", NULL) > 0);

    json_array_clear(f->records);
    json_object_set_new(f->space, "only", parse("{'table': ['far']}"));
    tune_well(f);
    json_auto_t *stored = mb_store_list();
    assert_int_equal(json_array_size(stored), 3);
    for (size_t i = 0; i < 3; i++)
        assert_string_equal(mb_text(json_array_get(stored, i), "variant"), optimum);
}

/* The first `count` variants that the search tries in job 0, and their mean time. */
static double first_searched(const fixture *f, size_t count)
{
    double sum = 0;
    size_t taken = 0;
    size_t i = 0;
    const json_t *record = NULL;
    json_array_foreach (f->records, i, record)
        if (taken < count && mb_int(record, "job") == 0 && mb_is(record, "phase", "search") &&
            mb_succeeded(record)) {
            sum += mb_real(record, "ns");
            taken++;
        }
    assert_int_equal(taken, count);
    return sum / (double)count;
}

/* With all that an earlier run timed, the search begins among the best. */
static void test_an_earlier_run_guides_the_search(void **state)
{
    fixture *f = *state;
    json_array_remove(f->problems, 1);
    tune_well(f);
    json_array_clear(f->records);
    json_object_set_new(json_array_get(f->problems, 0), "size", json_integer(3));
    tune_well(f);
    assert_true(first_searched(f, 4) < 1.4);
}

static void test_resuming_repeats_nothing(void **state)
{
    fixture *f = *state;
    tune_well(f);
    size_t whole = json_array_size(f->records);
    for (f->stop_after = 2; f->stop_after < whole; f->stop_after += 19) {
        json_array_clear(f->records);
        mb_test_empty_store();
        tune_well(f);
        while (json_array_size(f->records) > f->stop_after) /* as after SIGKILL */
            json_array_remove(f->records, f->stop_after);
        tune_well(f);
        assert_string_equal(mb_text(decided(f, "winner"), "variant"), optimum);
        assert_int_equal(find(f, "{'type': 'verdict'}", NULL), 3);
        assert_int_equal(find(f, "{'type': 'job'}", NULL), 3);
        one(f, "{'type': 'verdict', 'job': 1, 'pairs': {'work_group': 128, 'lanes': 4}}");
        one(f, "{'job': 0, 'variant': 'far-near-32-1'}");
    }
    size_t done = json_array_size(f->records);
    tune_well(f);
    assert_int_equal(json_array_size(f->records), done);
}

static void damage(json_t *object, GRand *random)
{
    json_auto_t *values = parse("[null, 0, -1, 9223372036854775807, 1e300, '', 'ok', [], {}]");
    void *member = json_object_iter(object);
    for (gint32 i = g_rand_int_range(random, 0, (gint32)json_object_size(object)); i > 0; i--)
        member = json_object_iter_next(object, member);
    gint32 choice = g_rand_int_range(random, 0, (gint32)json_array_size(values));
    json_object_iter_set(object, member, json_array_get(values, (size_t)choice));
}

static void test_a_damaged_journal_still_leads_to_a_winner(void **state)
{
    fixture *f = *state;
    f->stop_after = 60;
    tune_well(f);
    json_auto_t *intact = json_deep_copy(f->records);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int trial = 0; trial < 8; trial++) {
        json_decref(f->records);
        f->records = json_deep_copy(intact);
        size_t i = 0;
        json_t *record = NULL;
        json_array_foreach (f->records, i, record) {
            if (mb_is(record, "type", "count"))
                damage(record, random);
            else if (mb_knobs_of(record))
                damage(g_rand_boolean(random) ? record : json_object_get(record, "knobs"), random);
        }
        f->stop_after = 0;
        tune_well(f);
        assert_non_null(decided(f, "winner"));
    }
}

static void assert_not_resumed(fixture *f, const char *cause)
{
    mb_error error = {0};
    assert_false(tune(f, &error));
    assert_contains(error.text, cause);
}

static void test_other_runs_are_not_resumed(void **state)
{
    fixture *f = *state;
    f->stop_after = 12;
    tune_well(f);
    json_object_set_new(json_array_get(f->problems, 1), "size", json_integer(5));
    assert_not_resumed(f, "other problems");
    f->device.driver[0] = '2';
    assert_not_resumed(f, "another driver");
    json_object_set_new(f->space, "only", parse("{'table': ['far']}"));
    assert_not_resumed(f, "other knobs");
    json_object_set_new(json_array_get(f->records, 0), "hash", json_string("0123"));
    assert_not_resumed(f, "other knobs"); /* the source's text is still the same */
    json_object_set_new(json_array_get(f->records, 0), "text", json_string("int other;"));
    assert_not_resumed(f, "another kernel source");
}

/* One small job. With negative watts, the counter is found but gives nothing. */
static fixture *with_counter(void **state, const char *watts)
{
    fixture *f = *state;
    json_decref(f->problems);
    f->tuning.problems = f->problems = parse("[{'size': 1, 'walkers': 40960}]");
    f->tuning.floor_space = NULL;
    json_object_set_new(f->space, "only", parse("{'table': ['near'], 'tally': ['near']}"));
    g_setenv("WATTS", watts, TRUE);
    return f;
}

static void test_the_winner_has_its_energy_and_the_load_is_named(void **state)
{
    fixture *f = with_counter(state, "100");
    g_setenv("OTHER_LOAD", "0.95", TRUE);
    tune_well(f);
    assert_ptr_equal(one(f, "{'job': 0, 'watts': 300.0}"), decided(f, "winner"));
    assert_string_equal(mb_text(decided(f, "winner"), "variant"), optimum);
    assert_near(mb_real(decided(f, "winner"), "nj"), 300, 1e-9);
    assert_contains(mb_text(one(f, "{'job': 0, 'cause': 'busy'}"), "text"),
                    "other processes took 95%");
}

static void test_energy_as_the_objective(void **state)
{
    fixture *f = with_counter(state, "100");
    f->tuning.minimise_energy = true;
    tune_well(f);
    assert_string_equal(mb_text(decided(f, "winner"), "variant"), "near-near-128-2");
    one(f, "{'type': 'verdict', 'job': 0, 'objective': 'energy', 'ties': []}");
    json_auto_t *stored = mb_store_list();
    assert_int_equal(json_array_size(stored), 0);
    json_array_insert_new(f->records, 0, parse("{'type': 'run', 'config': {}}"));
    assert_not_resumed(f, "objective: time");

    json_array_clear(f->records);
    g_setenv("PLAN_OF_FAULTS", "[{'op': 'energy', 'does': 'wrong', 'knobs': {'lanes': 2}}]", TRUE);
    tune_well(f);
    assert_int_not_equal(mb_int(mb_knobs_of(decided(f, "winner")), "lanes"), 2);
    assert_true(mb_real(decided(f, "winner"), "nj") > 0);
}

static void test_a_dead_counter_gives_no_winner_by_energy(void **state)
{
    fixture *f = with_counter(state, "-1");
    f->tuning.minimise_energy = true;
    tune_well(f);
    assert_int_equal(find(f, "{'type': 'verdict', 'job': 0}", NULL), 0);
    assert_contains(mb_text(one(f, "{'cause': 'device'}"), "text"), "it stands still");

    f->tuning.minimise_energy = false;
    tune_well(f);
    assert_string_equal(mb_text(decided(f, "winner"), "variant"), optimum);
    one(f, "{'cause': 'energy'}");
}

static void test_a_full_disk_ends_the_run(void **state)
{
    fixture *f = *state;
    f->fail_after = 12;
    assert_not_resumed(f, "the disk is full");
    assert_int_equal(json_array_size(f->records), 12);
}

int main(int argc, char **argv)
{
    if (argc > 1 && g_str_equal(argv[1], "worker"))
        _exit(act_as_worker()); /* a sanitizer's exit checks would take most of the time */
    mb_test_private_home();
#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)
    const struct CMUnitTest tests[] = {
        TEST(test_a_whole_run),
        TEST(test_the_finals_hold_each_experiment_around_the_winner),
        TEST(test_each_fault_costs_one_candidate),
        TEST(test_a_leader_that_fails_late_does_not_win),
        TEST(test_a_lucky_time_is_not_published),
        TEST(test_a_slow_period_does_not_hide_the_best),
        TEST(test_a_slow_period_does_not_move_the_saturation),
        TEST(test_a_false_control_launch_does_not_hide_the_best),
        TEST(test_an_experiment_leaves_out_what_would_break_the_budget),
        TEST(test_a_baseline_that_screened_badly_may_win),
        TEST(test_the_anchor_moves_to_a_faster_neighbour),
        TEST(test_slow_builds_shrink_the_figures_and_not_the_search),
        TEST(test_a_lucky_baseline_does_not_flatter_the_winner),
        TEST(test_nothing_works),
        TEST(test_no_time_still_gives_a_winner_and_a_baseline),
        TEST(test_evaluations_are_limited),
        TEST(test_without_starts_the_count_has_room_for_any_variant),
        TEST(test_the_count_stays_within_memory),
        TEST(test_the_store_starts_later_runs_and_survives_narrow_ones),
        TEST(test_an_earlier_run_guides_the_search),
        TEST(test_resuming_repeats_nothing),
        TEST(test_a_damaged_journal_still_leads_to_a_winner),
        TEST(test_other_runs_are_not_resumed),
        TEST(test_the_winner_has_its_energy_and_the_load_is_named),
        TEST(test_energy_as_the_objective),
        TEST(test_a_dead_counter_gives_no_winner_by_energy),
        TEST(test_a_full_disk_ends_the_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
