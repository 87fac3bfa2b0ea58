/* Saved lattices: each workload's have its walkers' energies, and each temperature keeps its own.
 */
#include "bench/config/config.h"
#include "bench/registry/workloads.h"
#include "kernels/dos-ising/model.h"
#include "tests/support/home.h"
#include "tests/support/simulate.h"
#include "tests/support/testing.h"

#include <math.h>
#include <string.h>

/* Sides that leave words partly filled, and more than one word to a row. */
static const struct {
    const char *workload, *problem, *values;
} cases[] = {
    {"ising2d", "{'L': 70, 'walkers': 4}", "spins"},
    {"ising3d", "{'L': 6, 'walkers': 4}", "spins"},
    {"potts2d", "{'L': 66, 'q': 5, 'walkers': 4}", "states"},
    {"swendsen-wang", "{'L': 35, 'walkers': 4}", "spins"},
    {"swendsen-wang", "{'L': 35, 'q': 3, 'walkers': 4}", "states"},
    {"heisenberg2d", "{'L': 6, 'walkers': 4}", "vectors"},
    {"xy-hmc", "{'L': 6, 'walkers': 4}", "angles"},
    {"spinglass", "{'L': 6, 'walkers': 4, 'temperatures': 2, 'swap_every': 5}", "spins"},
    {"muca-ising2d", "{'L': 6, 'walkers': 64}", "spins"},
    {"muca-potts2d", "{'L': 5, 'q': 10, 'walkers': 64}", "states"},
    {"wang-landau", "{'L': 12, 'window': 16}", "spins"},
    {"dos-ising2d", "{'L': 12}", "spins"},
    {"dos-ising3d", "{'L': 4}", "spins"},
};

static double bond_energy(const char *values, const mb_npy *array, size_t one, size_t other)
{
    const int8_t *small = array->data;
    const float *real = array->data;
    if (g_str_equal(values, "states"))
        return -(small[one] == small[other]);
    if (g_str_equal(values, "angles"))
        return -cos((double)real[one] - real[other]);
    if (g_str_equal(values, "spins"))
        return -small[one] * small[other];
    double energy = 0;
    for (size_t i = 0; i < 3; i++)
        energy -= (double)real[3 * one + i] * real[3 * other + i];
    return energy;
}

/* From the files' data alone, as a user would find it. */
static double energy_of(const mb_findings *findings, size_t row)
{
    const mb_npy *array = mb_findings_find_array(findings, "lattice");
    const mb_npy *bonds = mb_findings_find_array(findings, "bonds");
    const size_t walker = (size_t)*mb_test_cell(findings, "lattice", row, "walker");
    const mb_lattice lattice =
        mb_lattice_of((unsigned)mb_int(findings->summary, "lattice_dimensions"), array->shape[1]);
    const size_t first = row * lattice.sites;
    double energy = 0;
    for (unsigned axis = 0; axis < lattice.dimensions; axis++) {
        for (size_t site = 0; site < lattice.sites; site++) {
            const size_t bond = (walker * lattice.dimensions + axis) * lattice.sites + site;
            energy += (bonds ? ((const int8_t *)bonds->data)[bond] : 1) *
                      bond_energy(mb_text(findings->summary, "lattice_values"), array, first + site,
                                  first + mb_site_neighbour(&lattice, site, 2 * axis));
        }
    }
    return energy;
}

static mb_findings *snapshots_of(const mb_run *run)
{
    mb_findings *findings = mb_findings_new();
    mb_stage stage = {0};
    if (run->method->stage) {
        stage = run->method->stage(run->method_data);
        run->method->analyse(run->method_data, findings);
    }
    mb_snapshots_report(&run->snapshots, stage, 0, findings);
    return findings;
}

/* A run that has made a few steps on the host. */
static mb_run *begun(const char *workload, const char *problem)
{
    mb_run *run = mb_test_run_of(mb_workload_named(workload), problem, "{'lattices': 4}");
    run->method->next(run->method_data);
    mb_reference(run->typed_problem, run->checkpoint.state, 7);
    return run;
}

static void arrays_have_the_walkers_energies(G_GNUC_UNUSED void **state)
{
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(mb_run) run = begun(cases[i].workload, cases[i].problem);
        g_autoptr(mb_findings) findings = snapshots_of(run);
        const size_t rows = mb_result_table_rows(mb_findings_find(findings, "lattice"));
        assert_string_equal(mb_text(findings->summary, "lattice_values"), cases[i].values);
        assert_int_equal(rows, g_str_equal(cases[i].workload, "spinglass") ? 8 : 4);
        assert_int_equal(mb_findings_find_array(findings, "lattice")->shape[0], rows);
        for (size_t row = 0; row < rows; row++)
            assert_near(energy_of(findings, row), *mb_test_cell(findings, "lattice", row, "E"),
                        1e-4);
        assert_true(energy_of(findings, 0) != energy_of(findings, rows - 1));
    }
}

static void every_simulation_has_a_case(G_GNUC_UNUSED void **state)
{
    for (const mb_workload *const *each = mb_workloads; *each; each++) {
        bool found = !(*each)->simulation;
        for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
            found |= g_str_equal(cases[i].workload, (*each)->name);
        if (!found)
            fail_msg("add %s to the table `cases`", (*each)->name);
    }
}

/* In units of 4. `lost` receives what a heat bath at zero temperature takes in the next step. */
static double demons_energy(const mb_run *run, size_t walker, double *lost)
{
    const mb_dos_model *model = run->typed_problem->values;
    const uint32_t *planes = mb_dos_planes(model, run->checkpoint.state, walker);
    double energy = *lost = 0;
    for (size_t cell = 0; cell < model->cells; cell++) {
        const uint32_t low = planes[MB_DOS_LOW_DEMONS * model->cells + cell];
        const uint32_t high = planes[MB_DOS_HIGH_DEMONS * model->cells + cell];
        energy += __builtin_popcount(low) + 2 * __builtin_popcount(high);
        *lost += __builtin_popcount(low | high);
    }
    return energy;
}

/* Its state has no energy of the final lattice, but spins and demons together conserve theirs. */
static void the_ladders_lattices_conserve_energy(G_GNUC_UNUSED void **state)
{
    for (const char **name = (const char *[]){"dos-ising2d", "dos-ising3d", NULL}; *name; name++) {
        g_autoptr(mb_run) run = begun(*name, "{'L': 6}");
        g_autoptr(mb_findings) before = snapshots_of(run);
        const double *hottest = mb_test_cell(before, "lattice", 3, "walker");
        assert_true(hottest[1] > 0 && hottest[1] < *mb_test_cell(before, "lattice", 0, "beta") / 2);
        const size_t walker = (size_t)hottest[0];
        double lost = 0;
        const double total = energy_of(before, 3) / 4 + demons_energy(run, walker, &lost);
        ((uint32_t *)mb_data(run->checkpoint.state, MB_DOS_RUNG))[walker] = 0;
        mb_reference(run->typed_problem, run->checkpoint.state, 1);
        g_autoptr(mb_findings) after = snapshots_of(run);
        assert_true(energy_of(after, 3) != energy_of(before, 3));
        assert_near(energy_of(after, 3) / 4 + demons_energy(run, walker, &(double){0}),
                    total - lost, 0);
    }
}

/* Resume the folder's run, and let it go on to its end or to so many steps. */
static mb_findings *ising(const char *folder, const char *betas, int lattices, uint64_t most_steps)
{
    g_autofree char *settings =
        g_strdup_printf("{'betas': [%s], 'lattices': %d, 'thermalisation': 100, "
                        "'measurements': 20, 'restart': false}",
                        betas, lattices);
    g_autoptr(mb_run) run =
        mb_test_run_of(mb_workload_named("ising2d"), "{'L': 16, 'walkers': 16}", settings);
    g_autoptr(mb_instance) instance = mb_test_instance(run);
    mb_error error = {0};
    assert_int_equal(g_mkdir_with_parents(folder, 0700), 0);
    assert_ok(mb_run_restore(run, folder, &error), error);
    const mb_run_control control = {folder, .most_steps = most_steps};
    assert_ok(mb_run_continue(run, instance, &control, &error), error);
    return mb_run_analyse(run, (mb_notice_sink){0}, &error);
}

static void assert_same_lattices(const mb_findings *one, size_t first, const mb_findings *other,
                                 size_t count)
{
    enum { SITES = 16 * 16 };
    const mb_npy *array = mb_findings_find_array(other, "lattice");
    assert_int_equal(array->shape[0], count);
    assert_memory_equal((char *)mb_findings_find_array(one, "lattice")->data + first * SITES,
                        array->data, count * SITES);
    assert_memory_equal(mb_test_cell(one, "lattice", first, "walker"),
                        mb_test_cell(other, "lattice", 0, "walker"), count * 5 * sizeof(double));
}

static bool warns(const mb_findings *findings, const char *part)
{
    g_autofree char *all = mb_json_text(findings->warnings);
    return strstr(all, part) != NULL;
}

#define THERE_AND_BACK "0.2, 0.3, 0.2"

static void each_temperature_keeps_its_lattices(G_GNUC_UNUSED void **state)
{
    g_autoptr(mb_findings) whole = ising("whole", THERE_AND_BACK, 2, 0);
    for (size_t row = 0; row < 6; row++) {
        assert_near(*mb_test_cell(whole, "lattice", row, "beta"), row / 2 == 1 ? 0.3 : 0.2, 0);
        assert_near(*mb_test_cell(whole, "lattice", row, "E"), energy_of(whole, row), 0);
    }
    assert_false(warns(whole, "lattice.npy"));
    g_autoptr(mb_findings) first = ising("first", "0.2", 2, 0);
    assert_same_lattices(whole, 0, first, 2);

    for (uint64_t steps = 299; steps <= 301; steps++) {
        g_autoptr(mb_findings) stopped = ising("cut", THERE_AND_BACK, 2, steps);
        assert_null(mb_findings_find(stopped, "lattice"));
    }
    g_autoptr(mb_findings) cut = ising("cut", THERE_AND_BACK, 2, 0);
    assert_same_lattices(whole, 0, cut, 6);

    g_autoptr(mb_findings) without = ising("late", THERE_AND_BACK, 0, 0);
    const GArray *cells = mb_findings_find(whole, "thermo")->cells;
    assert_null(mb_findings_find_array(without, "lattice"));
    assert_memory_equal(cells->data, mb_findings_find(without, "thermo")->cells->data,
                        cells->len * sizeof(double));
    g_autoptr(mb_findings) late = ising("late", THERE_AND_BACK, 2, 0);
    assert_same_lattices(whole, 4, late, 2);
    assert_true(warns(late, "has 2 of 6 lattices"));
}

static void too_many_bytes_are_refused(G_GNUC_UNUSED void **state)
{
    const mb_workload *workload = mb_workload_named("ising2d");
    json_auto_t *given = json_pack("{si si}", "L", 16384, "walkers", 5);
    json_auto_t *json = mb_settings_complete(workload->settings, given, NULL);
    g_autoptr(mb_problem) problem = mb_problem_new(workload, json);
    g_auto(mb_checkpoint) checkpoint = {.state = mb_state_new(0, 5)};
    mb_snapshots snapshots = {workload->simulation->snapshots, problem, .walkers = 9};
    mb_error error = {0};
    assert_false(mb_snapshots_init(&snapshots, (mb_stage){0}, &checkpoint, &error));
    assert_contains(error.text,
                    "each takes 256 MiB, and the limit for all is 1024 MiB. Use at most 4");
    snapshots.walkers = 2;
    assert_ok(mb_snapshots_init(&snapshots, (mb_stage){0}, &checkpoint, &error), error);
    assert_true(mb_snapshots_due(&snapshots, (mb_stage){.stages = 2, .ending = true}));
    assert_false(mb_snapshots_due(&snapshots, (mb_stage){.stages = 3, .ending = true}));
}

int main(void)
{
    mb_test_private_home();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arrays_have_the_walkers_energies),
        cmocka_unit_test(every_simulation_has_a_case),
        cmocka_unit_test(the_ladders_lattices_conserve_energy),
        cmocka_unit_test(each_temperature_keeps_its_lattices),
        cmocka_unit_test(too_many_bytes_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
