/* The library, in this process, on a model whose density of states is known: N bits, each of which
 * costs 2 where it differs from a pattern in the table. `flaw` plants one mistake or another. */
#include "engine/workload/instance.h"
#include "library/job.h"
#include "tests/support/home.h"
#include "tests/support/testing.h"

#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { BITS, FLAW };
enum { NO_FLAW, RARE_ENERGY, RARE_SLIP, WRONG_CHANGE, NARROW_SHAPE, NO_SITES };
#define PATTERN 0x00A5C3E1U
#define RARE 1000U /* of 2³², a chance that the survey and the verification miss */

static const muca_parameter parameters[] = {{"bits", 12, 2, 24}, {"flaw", NO_FLAW, 0, 5}, {0}};

static const char kernel[] =
    "#include <muca-bench.cl>\n"
    "kernel void walk(global uint *states, global uint *bins, global uint *counts,\n"
    "                 global const uint *limits, global const uint *table, muca_launch launch)\n"
    "{\n"
    "    uint end = min(launch.walkers, (uint)(get_global_id(0) + 1) * DEPTH);\n"
    "    for (uint w = get_global_id(0) * DEPTH; w < end; w++)\n"
    "        for (uint step = 0; step < launch.steps; step++) {\n"
    "            uint4 random = muca_random(launch, w, step);\n"
    "            bool rare = ~random.z < 1000;\n"
    "            uint bit = FLAW == 1 && rare ? 31 : (ulong)random.x * BITS >> 32;\n"
    "            int change = (bit == 31 ? 1 : 2) * ((states[w] ^ *table) >> bit & 1 ? -1 : 1);\n"
    "            uint cell = muca_cell(bins[w], change);\n"
    "            atomic_inc(muca_counts_of(counts, w) + cell);\n"
    "            if (muca_accepts(limits[cell], random)) {\n"
    "                states[w] ^= FLAW == 2 && rare ? 1U << 30 | 1U << bit : 1U << bit;\n"
    "                bins[w] = muca_bin_after(bins[w], change);\n"
    "            }\n"
    "        }\n"
    "}\n";

static const char *shape(const int32_t *values, muca_shape *shape)
{
    *shape = (muca_shape){.state_bytes = sizeof(uint32_t),
                          .sites = values[FLAW] == NO_SITES ? 0 : (size_t)values[BITS],
                          .ln_states = values[BITS] * G_LN2,
                          .spacing = values[FLAW] == NO_FLAW ? 2 : 1,
                          .largest_change = values[FLAW] == NARROW_SHAPE ? 1 : 2,
                          .table_bytes = sizeof(uint32_t)};
    return values[BITS] == 13 ? "13 is unlucky" : NULL;
}

static void fill_table(const int32_t *values, void *table)
{
    *(uint32_t *)table = PATTERN & ((1U << values[BITS]) - 1);
}

static int64_t energy(const muca_problem *problem, const void *state)
{
    uint32_t unlike = *(const uint32_t *)state ^ *(const uint32_t *)problem->table;
    return 2 * __builtin_popcount(unlike) - (int)(unlike >> 31);
}

static void apply(const muca_problem *problem, void *state, const uint32_t random[3])
{
    bool rare = problem->values[FLAW] == RARE_ENERGY && ~random[2] < RARE;
    *(uint32_t *)state ^= 1U << (rare ? 31 : (uint64_t)random[0] * problem->values[BITS] >> 32);
}

static int64_t propose(const muca_problem *problem, const void *state, const uint32_t random[3])
{
    uint32_t next = *(const uint32_t *)state;
    apply(problem, &next, random);
    int64_t change = energy(problem, &next) - energy(problem, state);
    return problem->values[FLAW] == WRONG_CHANGE ? -change : change;
}

static const muca_workload bits = {
    .name = "bits",
    .parameters = parameters,
    .kernel = {"bits.cl", kernel},
    .variants = {"bits.yaml", "version: 1\nknobs: {work_group: 4, depth: [1, 3]}\n"},
    .shape = shape,
    .energy = energy,
    .propose = propose,
    .apply = apply,
    .fill_table = fill_table,
};

#define SETTINGS(...) ((const char *const[]){"problem.walkers=64", __VA_ARGS__, NULL})

static muca_job *open_bits(const char *const *settings)
{
    muca_error error;
    muca_job *job = muca_open(&bits, settings, &error);
    assert_ok(job, error);
    return job;
}

static char *dos_text(const char *folder)
{
    g_autofree char *path = g_build_filename(folder, "dos.csv", NULL);
    char *text = NULL;
    g_file_get_contents(path, &text, NULL, NULL);
    return text;
}

static bool stop_in_production(const char *text, G_GNUC_UNUSED bool is_warning, void *launches)
{
    return !g_str_has_prefix(text, "production") || ++*(int *)launches % 3 != 0;
}

/* A caller may have chosen a locale that writes 0,5. */
static void use_decimal_commas(void)
{
    g_setenv("LOCPATH", g_get_user_cache_dir(), TRUE);
    g_spawn_command_line_sync("localedef -i de_DE -f ISO-8859-1 ./de_DE", NULL, NULL, NULL, NULL);
    if (!setlocale(LC_NUMERIC, "de_DE"))
        puts("skipped: the locale de_DE cannot be made");
}

static void a_run_is_right_and_may_be_cut(G_GNUC_UNUSED void **state)
{
    muca_error error;
    muca_job *job = open_bits(SETTINGS("simulation.production=1e7", "budget=2s"));
    assert_null(muca_knob(job, "depth"));
    const muca_variant *best = muca_best(job, &error);
    assert_ok(best, error);
    assert_true(best->ns > 0 && best->local == 4);
    assert_contains(best->options, "-DBITS=12");
    assert_string_equal(muca_knob(job, "work_group"), "4");
    assert_ok(muca_simulate(job, "whole", &error), error);

    double energies[13];
    double ln_g[13];
    assert_int_equal(muca_column(job, "dos", "E", energies, 13), 13);
    assert_int_equal(muca_column(job, "dos", "ln_g", ln_g, 13), 13);
    assert_int_equal(muca_column(job, "dos", "other", ln_g, 13), 0);
    for (int k = 0; k <= 12; k++) {
        assert_true(energies[k] == 2 * k);
        assert_true(fabs(ln_g[k] - (lgamma(13) - lgamma(k + 1) - lgamma(13 - k))) < 0.02);
    }

    /* The other variant, in another locale, stopped twice, while the first job is still open. */
    use_decimal_commas();
    const char *other = strcmp(muca_knob(job, "depth"), "1") ? "knobs.depth=1" : "knobs.depth=3";
    muca_job *second = open_bits(SETTINGS("simulation.production=1e7", other));
    int launches = 0;
    muca_listen(second, stop_in_production, &launches);
    for (int i = 0; i < 2; i++) {
        assert_false(muca_simulate(second, "cut", &error));
        assert_int_equal(error.fault, MUCA_STOPPED);
    }
    muca_close(job);
    muca_listen(second, NULL, NULL);
    assert_ok(muca_simulate(second, "cut", &error), error);
    g_autofree char *expected = dos_text("whole");
    g_autofree char *got = dos_text("cut");
    assert_string_equal(expected, got);
    muca_close(second);
    (void)setlocale(LC_NUMERIC, "C");
}

static void a_finished_run_saves_its_states(G_GNUC_UNUSED void **state)
{
    enum { SAVED = 8 };
    muca_error error;
    muca_job *job = open_bits(SETTINGS("simulation.production=1e7", "simulation.lattices=8"));
    assert_ok(muca_simulate(job, "cut", &error), error);
    double energies[SAVED];
    assert_int_equal(muca_column(job, "lattice", "E", energies, SAVED), SAVED);
    g_autoptr(mb_npy) array = mb_npy_read("cut/lattice.npy", MB_NPY_UINT8, 2, NULL);
    assert_true(array && array->shape[0] == SAVED && array->shape[1] == sizeof(uint32_t));
    const muca_problem problem = {.table = &(uint32_t){PATTERN & 0xFFF}};
    for (size_t i = 0; i < SAVED; i++)
        assert_near((double)energy(&problem, (uint32_t *)array->data + i), energies[i], 0);
    muca_close(job);
}

static bool simulates(const char *const *settings, muca_error *error, double *last_beta)
{
    muca_job *job = open_bits(settings);
    bool ok = muca_simulate(job, "longer", error);
    double betas[100] = {0};
    muca_column(job, "thermo", "beta", betas, 100);
    *last_beta = betas[99];
    muca_close(job);
    return ok;
}

static void a_finished_run_can_be_extended(G_GNUC_UNUSED void **state)
{
    muca_error error;
    double last_beta = 0;
    assert_false(simulates(
        SETTINGS("knobs.depth=1", "simulation.production=4e6", "simulation.target_error=1e-5"),
        &error, &last_beta));
    assert_contains(error.text, "simulation.production or set it to auto, and simulate into");
    assert_ok(simulates(SETTINGS("knobs.depth=1", "simulation.production=1e7"), &error, &last_beta),
              error);
    g_autofree char *unbroken = dos_text("whole");
    g_autofree char *got = dos_text("longer");
    assert_string_equal(unbroken, got);
    /* The specific heat of two levels with a gap of 2 peaks at β = 1.2. */
    assert_true(fabs(last_beta - 5) < 1e-9);
    assert_false(
        simulates(SETTINGS("knobs.depth=1", "simulation.production=4e6"), &error, &last_beta));
    assert_contains(error.text, "has made 10000000 updates");
}

static bool keep_warning(const char *text, bool is_warning, void *heard)
{
    if (is_warning)
        g_string_append(heard, text);
    return true;
}

static void a_neighbours_winner_is_borrowed_without_its_time(G_GNUC_UNUSED void **state)
{
    muca_error error;
    mb_test_empty_store();
    muca_job *neighbour = open_bits(SETTINGS("knobs.depth=3", "budget=0.001"));
    assert_ok(muca_tune(neighbour, NULL, &error), error);
    muca_close(neighbour);

    muca_job *job = open_bits(SETTINGS("problem.bits=14"));
    g_autoptr(GString) heard = g_string_new("");
    muca_listen(job, keep_warning, heard);
    const muca_variant *best = muca_best(job, &error);
    assert_ok(best, error);
    assert_contains(heard->str, "Borrowing the winner for bits=12:");
    assert_contains(best->options, "-DBITS=14");
    assert_string_equal(muca_knob(job, "depth"), "3");
    assert_true(isnan(best->ns) && isnan(best->ci_low) && isnan(best->ci_high));
    muca_close(job);
}

static void a_short_walltime_is_not_spent_on_tuning(G_GNUC_UNUSED void **state)
{
    muca_error error;
    mb_test_empty_store();
    muca_job *job = open_bits(SETTINGS("simulation.production=1e5", "simulation.walltime=50s"));
    g_autoptr(GString) heard = g_string_new("");
    muca_listen(job, keep_warning, heard);
    assert_ok(muca_simulate(job, "brief", &error), error);
    assert_contains(heard->str, "but not tuned");
    g_autofree char *store = g_build_filename(g_get_user_data_dir(), "muca-bench/winners", NULL);
    g_autoptr(GDir) winners = g_dir_open(store, 0, NULL);
    assert_true(!winners || !g_dir_read_name(winners));
    muca_close(job);
}

static bool check_thread(G_GNUC_UNUSED const char *text, G_GNUC_UNUSED bool is_warning, void *own)
{
    return g_thread_self() == own;
}

static void the_callers_thread_and_environment_are_kept(G_GNUC_UNUSED void **state)
{
    muca_error error;
    mb_test_empty_store();
    g_unsetenv("POCL_MAX_PTHREAD_COUNT");
    g_unsetenv("POCL_CPU_MAX_CU_COUNT");
    muca_job *job = open_bits(SETTINGS("simulation.production=1e5", "budget=0.001"));
    muca_listen(job, check_thread, g_thread_self());
    assert_ok(muca_simulate(job, "threads", &error), error);
    assert_null(g_getenv("POCL_MAX_PTHREAD_COUNT"));
    muca_close(job);
}

static void a_resumed_run_keeps_its_walkers(G_GNUC_UNUSED void **state)
{
    muca_error error;
    muca_job *job = open_bits(SETTINGS("knobs.depth=1", "simulation.production=1e7"));
    int launches = 0;
    muca_listen(job, stop_in_production, &launches);
    assert_false(muca_simulate(job, "fewer", &error));
    muca_close(job);

    job = open_bits(SETTINGS("knobs.depth=1", "simulation.production=1e7", "problem.walkers=auto"));
    g_autoptr(GString) heard = g_string_new("");
    muca_listen(job, keep_warning, heard);
    assert_ok(muca_simulate(job, "fewer", &error), error);
    assert_contains(heard->str, "problem.walkers=64, as its checkpoint recorded");
    g_autofree char *unbroken = dos_text("whole");
    g_autofree char *got = dos_text("fewer");
    assert_string_equal(unbroken, got);
    const muca_variant *best = muca_best(job, &error);
    assert_ok(best, error);
    assert_int_equal(best->global, 2048);
    muca_close(job);
}

static void a_users_table_survives(G_GNUC_UNUSED void **state)
{
    muca_error error;
    muca_job *job = open_bits(SETTINGS("simulation.production=1e5", "simulation.walltime=50s"));
    g_autoptr(GString) heard = g_string_new("");
    muca_listen(job, keep_warning, heard);
    assert_int_equal(g_mkdir_with_parents("mine", 0777), 0);
    assert_true(g_file_set_contents("mine/dos.csv", "first", -1, NULL));
    assert_false(muca_simulate(job, "mine", &error));
    assert_contains(error.text, "mine/dos.csv has the name");
    assert_int_equal(rename("mine/dos.csv", "mine/first.csv"), 0);
    assert_ok(muca_simulate(job, "mine", &error), error);

    assert_true(g_file_set_contents("mine/dos.csv", "edited", -1, NULL));
    assert_ok(muca_simulate(job, "mine", &error), error);
    assert_contains(heard->str, "moved dos.csv aside to mine/set-aside-1");
    g_autofree char *kept = dos_text("mine/set-aside-1");
    assert_string_equal(kept, "edited");
    muca_close(job);
}

/* So large a group leaves 63 steps between two readings of the device's counts. */
static void counts_and_streams_carry_on(G_GNUC_UNUSED void **state)
{
    muca_job *job = open_bits(SETTINGS("knobs.depth=3"));
    json_auto_t *problem = mb_json_with(mb_problem_of(job), "group_size", json_integer(1 << 26));
    json_auto_t *knobs = json_pack("{si si}", "work_group", 4, "depth", 3);
    mb_error error;
    g_autoptr(mb_queue) queue = mb_test_queue();
    g_autoptr(mb_instance) instance =
        mb_instance_new(queue, NULL, &job->model->workload, problem, knobs, &error);
    assert_ok(instance, error);
    g_autoptr(mb_problem) typed = mb_problem_new(&job->model->workload, problem);
    g_autoptr(mb_state) got = mb_typical_state(typed, &error);
    got->step = (UINT64_C(1) << 32) - 101; /* the counter's first word is about to wrap */
    g_autoptr(mb_state) expected = mb_state_slice(got, 0, got->walkers, &error);
    mb_reference(typed, expected, 300);
    assert_ok(mb_instance_load(instance, got, MB_EVERYTHING, &error) &&
                  mb_instance_advance(instance, 300, NULL, &error) &&
                  mb_instance_save(instance, got, MB_EVERYTHING, &error) &&
                  mb_state_equal(expected, got, MB_EVERYTHING, &error),
              error);
    g_clear_pointer(&instance, mb_instance_free); /* its workload belongs to the job */
    muca_close(job);
}

static void what_short_checks_miss_gives_no_results(G_GNUC_UNUSED void **state)
{
    static const char *const cases[][2] = {{"problem.flaw=1", "steps did not find it"},
                                           {"problem.flaw=2", "but the kernel took it for"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        muca_error error;
        muca_job *job =
            open_bits(SETTINGS("knobs.depth=1", "simulation.production=3e7", cases[i][0]));
        const char *folder = cases[i][0];
        assert_false(muca_simulate(job, folder, &error));
        assert_contains(error.text, cases[i][1]);
        assert_null(dos_text(folder));
        muca_close(job);
    }
}

static void assert_refused(const muca_workload *workload, const char *setting, const char *words)
{
    muca_error error;
    assert_null(muca_open(workload, SETTINGS(setting), &error));
    assert_int_equal(error.fault, MUCA_BAD_INPUT);
    assert_contains(error.text, words);
}

static void bad_settings_are_refused(G_GNUC_UNUSED void **state)
{
    static const char *const cases[][2] = {
        {"problem.bits", "not KEY=VALUE"},
        {"problem.bitz=3", "Did you mean 'bits'?"},
        {"problem.bits=25", "from 2 to 24"},
        {"problem.bits=13", "bits: 13 is unlucky"},
        {"problem.bits=4", "only 5 energies"},
        {"problem.flaw=3", "the changes from `propose` add up to"},
        {"problem.flaw=4", "gave a change of"},
        {"problem.flaw=5", "sites must be"},
        {"problem.group_size=64", "errors need 2 to"},
        {"problem.rounds=8", "problem.rounds: 8 is not offered"},
        {"problem.measure=transitions", "unknown problem key"},
        {"workload=ising2d", "unknown key"},
        {"knobs.lanes=1", "unknown knob"},
        {"simulation.method=cudamuca", "only transitions"},
        {"simulation.magnetisation=true", "no function `order`"},
        {"simulation.energy_max=20", "ground_states"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_refused(&bits, cases[i][0], cases[i][1]);
}

static void bad_workloads_are_refused(G_GNUC_UNUSED void **state)
{
    assert_null(muca_open(NULL, NULL, NULL));
    muca_workload bad[7] = {bits, bits, bits, bits, bits, bits, bits};
    bad[0].name = "two words";
    bad[1].apply = NULL;
    bad[2].parameters = (const muca_parameter[]){{"Seed", 0, 0, 1}, {0}};
    bad[3].kernel.text = NULL;
    bad[4].variants.text = "version: 1\nknobs: {depth: 1}\n";
    bad[5].variants.text = "version: 1\nknobs:\n  work_group: [0, 1]\n";
    bad[6].variants.text = "version: 1\nknobs: {work_group: 1}\nbasline: {}\n";
    const char *const words[] = {"needs a name", "`apply` is NULL", "'Seed' cannot name",
                                 "bits.cl",      "no work_group",   "integers from 1",
                                 "bits.yaml:3:"};
    for (size_t i = 0; i < G_N_ELEMENTS(bad); i++)
        assert_refused(&bad[i], "budget=1s", words[i]);
}

int main(void)
{
    mb_test_private_home();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_run_is_right_and_may_be_cut),
        cmocka_unit_test(a_finished_run_saves_its_states),
        cmocka_unit_test(a_finished_run_can_be_extended),
        cmocka_unit_test(a_neighbours_winner_is_borrowed_without_its_time),
        cmocka_unit_test(a_short_walltime_is_not_spent_on_tuning),
        cmocka_unit_test(the_callers_thread_and_environment_are_kept),
        cmocka_unit_test(a_resumed_run_keeps_its_walkers),
        cmocka_unit_test(a_users_table_survives),
        cmocka_unit_test(counts_and_streams_carry_on),
        cmocka_unit_test(what_short_checks_miss_gives_no_results),
        cmocka_unit_test(bad_settings_are_refused),
        cmocka_unit_test(bad_workloads_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
