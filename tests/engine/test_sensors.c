/* Sensors, on a folder that stands for /sys and /proc, and on the shim's NVML. */
#include "bench/report/data/machine_state.h"
#include "engine/base/clock.h"
#include "engine/sensors/energy_meter.h"
#include "engine/sensors/private.h"
#include "tests/support/testing.h"

#include <ftw.h>
#include <glib/gstdio.h>
#include <math.h>
#include <stdio.h>
#include <unistd.h>

#define POWERCAP "sys/class/powercap/"
#define CARD(bus) "sys/bus/pci/devices/0000:" bus ".0/"

static const mb_device xeon = {.type = MB_CPU, .vendor = "intel"};
static char *root;

/* `files` is "name=text,name=text". */
static void put(const char *folder, const char *files)
{
    g_autofree char *path = g_build_filename(root, folder, NULL);
    assert_int_equal(g_mkdir_with_parents(path, 0755), 0);
    g_auto(GStrv) entries = g_strsplit(files, ",", 0);
    for (char **entry = entries; *entry; entry++) {
        g_auto(GStrv) parts = g_strsplit(*entry, "=", 2);
        g_autofree char *name = g_build_filename(path, parts[0], NULL);
        FILE *file = fopen(name, "we");
        assert_non_null(file);
        fprintf(file, "%s\n", parts[1]);
        fclose(file);
    }
}

/* Two packages of two processors each. The root's name would not survive as a pattern. */
static int set_up(void **state G_GNUC_UNUSED)
{
    root = g_dir_make_tmp("sensors [*] XXXXXX", NULL);
    g_chmod(root, 0755);
    g_setenv("MUCA_BENCH_SENSORS", root, TRUE);
    g_unsetenv("SHIM_FAULTS");
    for (int cpu = 0; cpu < 4; cpu++) {
        g_autofree char *topology = g_strdup_printf("sys/devices/system/cpu/cpu%d/topology", cpu);
        put(topology, cpu < 2 ? "physical_package_id=0" : "physical_package_id=1");
    }
    return 0;
}

static int remove_entry(const char *path, const struct stat *status G_GNUC_UNUSED,
                        int kind G_GNUC_UNUSED, struct FTW *place G_GNUC_UNUSED)
{
    return remove(path);
}

static int tear_down(void **state G_GNUC_UNUSED)
{
    const int status = nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    g_free(root);
    return status;
}

static void assert_json(json_t *found, const char *expected)
{
    g_autofree char *text = mb_json_text(found);
    json_decref(found);
    assert_string_equal(g_strdelimit(text, "\"", '\''), expected);
}

/* The `machine` of one launch. */
static void assert_state(const mb_device *device, const char *cpus, const char *expected)
{
    g_autoptr(mb_sensors) sensors = mb_sensors_open(device, cpus);
    mb_sensors_before_launch(sensors);
    json_auto_t *reading = mb_sensors_after_launch(sensors);
    mb_machine_sums sums = {0};
    mb_machine_sums_add(&sums, reading);
    json_t *machine = mb_machine_sums_json(&sums);
    assert_int_equal(json_object_del(machine, "contention") == 0, device->type == MB_CPU);
    assert_json(machine, expected);
}

static void assert_no_counter(const mb_device *device, const char *cpus, const char *cause)
{
    g_autoptr(mb_sensors) sensors = mb_sensors_open(device, cpus);
    mb_error error = {0};
    assert_false(mb_energy_counter_works(sensors, &error));
    assert_contains(error.cause, cause);
    assert_true(*error.remedy);
}

/* What a device counts while every counter that it might take advances by a different amount. */
static double joules_counted(const mb_device *device, const char *cpus, void (*set)(bool later))
{
    set(false);
    g_autoptr(mb_sensors) sensors = mb_sensors_open(device, cpus);
    assert_near(mb_sensors_joules(sensors), 0, 0);
    set(true);
    return mb_sensors_joules(sensors);
}

/* The zones' numbers are not those of their packages, and package 0's counter wraps around. */
static void set_rapl(bool later)
{
    static const struct {
        const char *zone, *name;
        int before, after;
    } zones[] = {{"intel-rapl:0", "package-1", 0, 1},
                 {"intel-rapl:1", "package-0", 999, 1},
                 {"intel-rapl:1:0", "core", 0, 4},
                 {"intel-rapl:2", "psys", 0, 8},
                 {"intel-rapl-mmio:0", "package-0", 0, 16}};
    for (size_t i = 0; i < G_N_ELEMENTS(zones); i++) {
        g_autofree char *folder = g_strconcat(POWERCAP, zones[i].zone, NULL);
        g_autofree char *files =
            g_strdup_printf("name=%s,energy_uj=%d,max_energy_range_uj=1000000000,enabled=1,"
                            "constraint_0_name=long_term,constraint_0_power_limit_uw=150000000",
                            zones[i].name, 1000000 * (later ? zones[i].after : zones[i].before));
        put(folder, files);
    }
}

static void set_dies(bool later)
{
    put(POWERCAP "intel-rapl:0", "name=package-0-die-0");
    put(POWERCAP "intel-rapl:1", "name=package-0-die-1");
    put(POWERCAP "intel-rapl:0", later ? "energy_uj=3000000" : "energy_uj=0");
    put(POWERCAP "intel-rapl:1", later ? "energy_uj=3000000" : "energy_uj=0");
}

static void rapl_counts_our_packages_once(void **state G_GNUC_UNUSED)
{
    assert_no_counter(&xeon, "0-3", "has no RAPL zone");
    assert_near(joules_counted(&xeon, "0-1", set_dies), 6, 1e-9);
    assert_near(joules_counted(&(mb_device){.type = MB_CPU, .vendor = "amd"}, "0-1", set_dies), 3,
                1e-9);
    assert_no_counter(&xeon, "0-3", "has no RAPL zone"); /* for the second package */
    assert_near(joules_counted(&xeon, "0-3", set_rapl), 3, 1e-9);
    assert_near(joules_counted(&xeon, "1", set_rapl), 2, 1e-9);
    assert_near(joules_counted(&xeon, "2-3", set_rapl), 1, 1e-9);
    assert_no_counter(&xeon, "3-4", "has no RAPL zone"); /* the last one's package is unknown */
}

static void a_counter_for_root_alone_is_explained(void **state G_GNUC_UNUSED)
{
    enum { NOBODY = 65534 };
    set_rapl(false);
    g_autofree char *counter = g_build_filename(root, POWERCAP "intel-rapl:0/energy_uj", NULL);
    assert_int_equal(g_chmod(counter, 0), 0);
    /* Root reads any file, and another user cannot pass through the folders above ours. */
    g_autofree char *home = g_get_current_dir();
    g_setenv("MUCA_BENCH_SENSORS", ".", TRUE);
    const uid_t user = geteuid();
    if (user == 0 && (seteuid(NOBODY) != 0 || seteuid(user) != 0))
        skip();
    assert_int_equal(g_chdir(root), 0);
    assert_int_equal(seteuid(user == 0 ? NOBODY : user), 0);
    g_autoptr(mb_sensors) sensors = mb_sensors_open(&xeon, "0-3");
    assert_int_equal(seteuid(user), 0);
    assert_int_equal(g_chdir(home), 0);
    mb_error error = {0};
    assert_null(mb_sensors_energy_source(sensors, &error));
    assert_contains(error.text, "intel-rapl:0/energy_uj is readable only by root");
    assert_true(isnan(mb_sensors_joules(sensors))); /* and not the other package's alone */
}

static void a_cpu_has_the_state_of_its_packages(void **state G_GNUC_UNUSED)
{
    assert_state(&xeon, "0-3", "{}");
    put("sys/class/hwmon/hwmon0", "name=nvme,temp1_input=99000");
    put("sys/class/hwmon/hwmon1",
        "name=k10temp,temp1_input=70000,temp2_label=Tdie,temp2_input=50000");
    assert_state(&xeon, "0-3", "{'temperature_c':50.0}");
    assert_state(&xeon, "0-1", "{}");
    set_rapl(false);
    put("sys/devices/system/cpu/cpu0/cpufreq", "scaling_cur_freq=3000000");
    put("sys/devices/system/cpu/cpu2/cpufreq", "scaling_cur_freq=2000000");
    put("sys/class/hwmon/hwmon1", "name=coretemp,temp1_label=Package id 1,temp1_input=80000");
    put("sys/class/hwmon/hwmon2", "name=coretemp,temp1_label=Package id 0,temp1_input=55000");
    assert_state(&xeon, "0-3", "{'clock_mhz':2500.0,'power_limit_w':300.0,'temperature_c':80.0}");
    assert_state(&xeon, "0-1", "{'clock_mhz':3000.0,'power_limit_w':150.0,'temperature_c':55.0}");
}

static void set_intel_cards(bool later)
{
    put(CARD("03:00") "hwmon/hwmon3", "name=i915_gt0");
    put(CARD("03:00") "hwmon/hwmon3", later ? "energy1_input=1000000" : "energy1_input=0");
    put(CARD("03:00") "hwmon/hwmon4", "name=i915,power1_max=0");
    put(CARD("03:00") "hwmon/hwmon4", later ? "energy1_input=2000000" : "energy1_input=0");
    put(CARD("04:00") "hwmon/hwmon5", "name=xe,power2_max=190000000,temp2_input=48000");
    put(CARD("04:00") "hwmon/hwmon5",
        later ? "energy1_input=8000000,energy2_input=4000000" : "energy1_input=0,energy2_input=0");
}

static void cards_are_found_by_their_address(void **state G_GNUC_UNUSED)
{
    put(CARD("83:00") "hwmon/hwmon1",
        "name=amdgpu,freq1_input=2250000000,freq2_input=1000000000,power1_cap=255000000,"
        "power1_input=240000000,temp1_input=60000,temp2_input=75000");
    put(CARD("83:00"), "gpu_busy_percent=99");
    put(CARD("c3:00") "hwmon/hwmon0", "name=amdgpu,freq1_input=500000000,temp1_input=broken");
    mb_device card = {.type = MB_GPU, .vendor = "amd", .pci = "0000:83:00.0"};
    assert_state(&card, "0",
                 "{'clock_mhz':2250.0,'memory_clock_mhz':1000.0,'power_limit_w':255.0,"
                 "'power_w':240.0,'temperature_c':75.0,'device_load':0.99}");
    set_rapl(false);
    assert_no_counter(&card, "0", "no energy counter in hwmon");
    assert_state(&(mb_device){.type = MB_GPU, .pci = "0000:c3:00.0"}, "0", "{'clock_mhz':500.0}");
    *card.pci = '\0';
    assert_state(&card, "0", "{}");
    assert_no_counter(&card, "0", "no PCI address");

    const mb_device i915 = {.type = MB_GPU, .vendor = "intel", .pci = "0000:03:00.0"};
    const mb_device xe = {.type = MB_GPU, .vendor = "intel", .pci = "0000:04:00.0"};
    put(CARD("03:00") "drm/card1", "gt_act_freq_mhz=2400");
    put(CARD("04:00") "tile0/gt0/freq0", "act_freq=2850");
    assert_near(joules_counted(&i915, "0", set_intel_cards), 2, 1e-9);
    assert_near(joules_counted(&xe, "0", set_intel_cards), 8, 1e-9);
    assert_state(&i915, "0", "{'clock_mhz':2400.0}");
    assert_state(&xe, "0", "{'clock_mhz':2850.0,'power_limit_w':190.0,'temperature_c':48.0}");

    const mb_device integrated = {.type = MB_GPU, .vendor = "intel", .pci = "0000:00:02.0"};
    assert_no_counter(&integrated, "0", "no RAPL zone"); /* it may be in either package */
    put("sys/devices/system/cpu/cpu2/topology", "physical_package_id=0");
    put("sys/devices/system/cpu/cpu3/topology", "physical_package_id=0");
    assert_near(joules_counted(&integrated, "0", set_rapl), 2, 1e-9);
}

static void install_nvml(void)
{
    g_autofree char *shim = g_build_filename(g_getenv("BUILD"), "tests/shim.so", NULL);
    g_autofree char *link = g_build_filename(root, "libnvidia-ml.so.1", NULL);
    assert_int_equal(symlink(shim, link), 0);
}

static const mb_device second_nvidia = {.type = MB_GPU, .vendor = "nvidia", .pci = "0000:02:00.0"};

static void nvml_serves_only_the_card_that_is_named(void **state G_GNUC_UNUSED)
{
#define NVIDIA_STATE(celsius)                                                                    \
  "{'clock_mhz':1980.0,'memory_clock_mhz':9750.0,'power_limit_w':350.0,'temperature_c':" celsius \
  ",'device_load':0.97}"
    mb_device card = second_nvidia;
    assert_no_counter(&card, "0", "NVML cannot be loaded");
    install_nvml();
    assert_state(&card, "0", NVIDIA_STATE("62.0"));
    g_strlcpy(card.uuid, "ab000000-0000-0000-0000-000000000001", sizeof card.uuid);
    assert_state(&card, "0", NVIDIA_STATE("61.0"));
    card.uuid[0] = 'f';
    assert_state(&card, "0", "{}");
    assert_no_counter(&card, "0", "does not know the card GPU-fb");
    g_setenv("SHIM_FAULTS", "no-counter", TRUE);
    assert_state(&second_nvidia, "0", NVIDIA_STATE("62.0"));
    assert_no_counter(&second_nvidia, "0", "no energy counter");
    g_setenv("SHIM_FAULTS", "mig", TRUE);
    assert_state(&second_nvidia, "0", "{}");
}

/* A launch of 75 ms that does a unit of work for each second since the last one. */
static bool sleep_for_work(void *last, double *work)
{
    g_usleep(75000);
    *work = mb_now() - *(double *)last;
    *(double *)last += *work;
    return true;
}

/* The counter moves in steps of 50 ms, and a window holds only two of them. */
static void windows_follow_the_steps_of_the_counter(void **state G_GNUC_UNUSED)
{
    install_nvml();
    g_autoptr(mb_sensors) sensors = mb_sensors_open(&second_nvidia, "0");
    mb_energy_window windows[MB_ENERGY_WINDOWS];
    mb_error error = {0};
    double last = mb_now();
    assert_ok(
        mb_meter_energy(sensors, sleep_for_work, &last, 0.06, windows, MB_ENERGY_WINDOWS, &error),
        error);
    double per_unit[MB_ENERGY_WINDOWS];
    for (size_t i = 0; i < MB_ENERGY_WINDOWS; i++)
        per_unit[i] = windows[i].joules / windows[i].work;
    assert_near(mb_median(per_unit, MB_ENERGY_WINDOWS).value, 200, 20);

    g_setenv("SHIM_FAULTS", "stuck-counter", TRUE);
    assert_false(mb_meter_energy(sensors, sleep_for_work, &last, 0.01, windows, 1, &error));
    assert_contains(error.text, "does not advance");
}

/* Over 10 s in which this process ran for `own`. */
static json_t *load_between(const char *cpus, const char *before, const char *after, double own)
{
    hwloc_bitmap_t set = hwloc_bitmap_alloc();
    hwloc_bitmap_list_sscanf(set, cpus);
    put("proc", before);
    mb_cpu_times first = mb_cpu_times_read(set);
    put("proc", after);
    mb_cpu_times second = mb_cpu_times_read(set);
    second.wall = first.wall + 10;
    second.own = first.own + own;
    json_auto_t *reading = json_object();
    mb_add_cpu_load(reading, hwloc_bitmap_weight(set), first, second);
    hwloc_bitmap_free(set);
    mb_machine_sums sums = {0};
    mb_machine_sums_add(&sums, reading);
    return mb_machine_sums_json(&sums);
}

static void the_load_is_what_others_took_on_our_cores(void **state G_GNUC_UNUSED)
{
    static const char zeros[] = "stat=cpu0 0 0 0 0 0 0 0 0";
    static const char before[] = "stat=cpu  3 0 0 3 0 0 0 0 0 0\n"
                                 "cpu0 1 0 0 1 0 0 0 0 0 0\n"
                                 "cpu1 1 0 0 1 0 0 0 0 0 0\n"
                                 "cpu2 1 0 0 1 0 0 0 0 0 0\nintr 5";
    static const char after[] = "stat=cpu  2403 0 0 403 100 0 0 100 0 0\n"
                                "cpu0 1001 0 0 1 0 0 0 0 0 0\n"
                                "cpu1 901 0 0 1 0 0 0 100 0 0\n"
                                "cpu2 501 0 0 401 100 0 0 0 0 0\nintr 9";
    assert_json(load_between("1-2", before, after, 10), "{'other_load':0.25,'steal':0.05}");
    assert_json(load_between("1-2", before, after, 15), "{'other_load':0.05,'steal':0.05}");
    assert_json(load_between("2", before, after, 5), "{'other_load':0.0,'steal':0.0}");
    assert_json(load_between("2-3", before, after, 5), "{}");
    assert_json(load_between("0", zeros, zeros, 5), "{}");
}

static void a_lower_clock_is_not_contention(void **state G_GNUC_UNUSED)
{
    mb_probes probes = {0};
    assert_near(mb_contention_of(&probes, 3, 2), 0.5, 1e-12);
    for (int i = 1; i < MB_RECENT_PROBES; i++)
        assert_near(mb_contention_of(&probes, 4, 4), 1, 1e-12);
    assert_near(mb_contention_of(&probes, 4, 4), 0, 1e-12);
    probes.count = 0;
    assert_true(mb_probe_contention(&probes, 3) >= 0);
    assert_true(probes.fastest[0] > 1e-5); /* the loop did run */
}

static void only_material_differences_are_named(void **state G_GNUC_UNUSED)
{
    json_auto_t *a = json_pack("{s{sf sf sf sf}}", "machine", "other_load", 0.01, "clock_mhz",
                               1980.0, "temperature_c", 60.0, "power_limit_w", 350.0);
    json_auto_t *b = json_pack("{s{sf sf sf s[s]}}", "machine", "other_load", 0.4, "clock_mhz",
                               1410.0, "temperature_c", 65.0, "throttled", "power");
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
    mb_machine_differences(a, a, lines);
    mb_machine_differences(NULL, b, lines);
    mb_machine_differences(a, b, lines);
    g_ptr_array_add(lines, NULL);
    g_autofree char *text = g_strjoinv("; ", (char **)lines->pdata);
    assert_string_equal(text, "load from other processes: 1 → 40%; clock: 1980 → 1410 MHz; "
                              "throttled: no → power");
}

int main(void)
{
#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)
    const struct CMUnitTest tests[] = {
        TEST(rapl_counts_our_packages_once),
        TEST(a_counter_for_root_alone_is_explained),
        TEST(a_cpu_has_the_state_of_its_packages),
        TEST(cards_are_found_by_their_address),
        TEST(nvml_serves_only_the_card_that_is_named),
        TEST(windows_follow_the_steps_of_the_counter),
        TEST(the_load_is_what_others_took_on_our_cores),
        TEST(a_lower_clock_is_not_contention),
        TEST(only_material_differences_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
