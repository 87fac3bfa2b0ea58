/* Every simulation gives the same bits on several devices, however its walkers are distributed. */
#include "bench/config/config.h"
#include "bench/registry/workloads.h"
#include "kernels/muca-ising2d/workload.h"
#include "tests/support/simulate.h"
#include "tests/support/testing.h"

/* Enough steps to reach the first measurements. */
enum { THERMALISATION = 20, FEWEST_STEPS = 60, WORK = 10000000 };

static mb_all_devices *all_devices_of(const mb_run *run, const mb_device *devices, size_t count)
{
    json_auto_t *knobs = mb_test_starting_knobs(run);
    mb_local_devices *local_devices =
        mb_local_devices_new(run->workload, run->problem, (mb_deadlines){0});
    for (size_t i = 0; i < count; i++)
        mb_local_devices_add(local_devices, &devices[i], knobs, run->checkpoint.state->walkers,
                             true);
    mb_all_devices *all_devices = mb_all_devices_new(local_devices, NULL, NULL);
    mb_error error = {0};
    assert_ok(mb_all_devices_distribute(all_devices, run->checkpoint.state, &error), error);
    return all_devices;
}

static void assert_as_on_one_device(const mb_run *distributed)
{
    mb_error error = {0};
    const mb_workload *workload = mb_workload_named(distributed->workload->name);
    g_autoptr(mb_run) whole =
        mb_run_new(workload, distributed->problem, distributed->settings, &error);
    g_autoptr(mb_instance) instance = mb_test_instance(whole);
    const mb_run_control control = {.most_steps = distributed->steps};
    assert_ok(mb_run_continue(whole, instance, &control, &error), error);
    assert_int_equal(whole->checkpoint.state->step, distributed->checkpoint.state->step);
    assert_ok(mb_state_equal(whole->checkpoint.state, distributed->checkpoint.state, MB_EVERYTHING,
                             &error),
              error);
    for (size_t i = 0; i < whole->checkpoint.array_count; i++) {
        GArray *expected = whole->checkpoint.arrays[i].items;
        const GArray *got = distributed->checkpoint.arrays[i].items;
        assert_int_equal(expected->len, got->len);
        assert_memory_equal(expected->data, got->data,
                            (size_t)expected->len * g_array_get_element_size(expected));
    }
}

/* The first shipped config that simulates the workload. */
static mb_config *config_for(const mb_workload *workload)
{
    g_autoptr(GDir) listing = g_dir_open("configs", 0, NULL);
    for (const char *name = NULL; (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename("configs", name, NULL);
        g_autoptr(mb_config) config = g_regex_match_simple("^(simulate-|dos(3d)?[.])", name, 0, 0)
                                          ? mb_config_read(path, NULL, mb_simulation_keys, NULL)
                                          : NULL;
        if (config && config->workload == workload)
            return g_steal_pointer(&config);
    }
    fail_msg("no shipped simulation runs %s", workload->name);
    return NULL;
}

static void every_workload_can_be_cut(G_GNUC_UNUSED void **state)
{
    const mb_device devices[] = {*mb_test_device(), *mb_test_device(), *mb_test_device()};
    for (const mb_workload *const *workload = mb_workloads; *workload; workload++) {
        if (!(*workload)->simulation)
            continue;
        print_message("%s\n", (*workload)->name);
        g_autoptr(mb_config) config = config_for(*workload);
        json_t *settings = json_object_get(config->values, "simulation");
        if (json_is_integer(json_object_get(settings, "thermalisation")))
            json_object_set_new(settings, "thermalisation", json_integer(THERMALISATION));
        mb_error error = {0};
        json_auto_t *problem =
            mb_simulated_problem(*workload, json_array_get(config->problems, 0), settings, &error);
        assert_ok(problem, error);
        g_autoptr(mb_run) run = mb_run_new(*workload, problem, settings, &error);
        assert_ok(run, error);
        g_autoptr(mb_all_devices) all_devices = all_devices_of(run, devices, G_N_ELEMENTS(devices));
        assert_true(mb_all_devices_walkers(all_devices, 0) > 0 &&
                    mb_all_devices_walkers(all_devices, 1) > 0);

        uint64_t work = mb_workload_work(*workload, problem) * run->checkpoint.state->walkers;
        const mb_run_control control = {.most_steps = MAX(WORK / work, FEWEST_STEPS)};
        assert_ok(mb_run_on_devices(run, all_devices, &control, &error), error);
        assert_int_equal(run->steps, control.most_steps);
        assert_as_on_one_device(run);
    }
}

/* A workload whose launches sleep, on a device that says for how long: `index` µs for each walker.
 */
static void launch_drowsy(mb_host *host, uint64_t steps)
{
    g_usleep((gulong)mb_queue_device(host->queue)->index * host->problem->walkers);
    mb_muca_ising2d.launch(host, steps);
}

/* A fifth is 410. A loaded machine may take several partitions to come near. */
static bool is_undecided(const mb_run *run, void *all_devices)
{
    return run->wall_s < 200 && (mb_all_devices_walkers(all_devices, 1) < 300 ||
                                 mb_all_devices_walkers(all_devices, 1) > 550);
}

static void shares_follow_speed(G_GNUC_UNUSED void **state)
{
    mb_workload drowsy = mb_muca_ising2d;
    drowsy.launch = launch_drowsy;
    mb_device devices[] = {*mb_test_device(), *mb_test_device()};
    devices[0].index = 200;
    devices[1].index = 800;

    /* Two groups, so that the slower device gets only part of one. */
    g_autoptr(mb_run) run =
        mb_test_run_of(&drowsy, "{'L': 8, 'group_size': 1024}", "{'production': 1000000000000000}");
    g_autoptr(mb_all_devices) all_devices = all_devices_of(run, devices, 2);
    assert_int_equal(mb_all_devices_walkers(all_devices, 1), 1024);
    mb_error error = {0};
    mb_run_control control = {.should_continue = is_undecided, .data = all_devices};
    assert_ok(mb_run_on_devices(run, all_devices, &control, &error), error);
    assert_in_range(mb_all_devices_walkers(all_devices, 1), 300, 550);
    control = (mb_run_control){.most_steps = run->steps + 20};
    assert_ok(mb_run_on_devices(run, all_devices, &control, &error), error);
    assert_as_on_one_device(run);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_workload_can_be_cut),
        cmocka_unit_test(shares_follow_speed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
