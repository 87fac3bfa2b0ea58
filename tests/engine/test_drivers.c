/* The device layer on drivers that misbehave. The shim is linked in. */
#include "engine/base/files.h"
#include "engine/device/binary_cache.h"
#include "engine/device/topology.h"
#include "tests/support/testing.h"

#include <glib/gstdio.h>
#include <hwloc.h>
#include <stdio.h>
#include <string.h>
#include <utime.h>

static const char SOURCE[] = "__attribute__((reqd_work_group_size(GROUP, 1, 1)))\n"
                             "kernel void k(global uint *out, constant uint *table, uint steps) {\n"
                             "    volatile local uint tile[WORDS];\n"
                             "    uint x = tile[*table] = 1;\n"
                             "    for (uint i = 0; i < steps; i++) x = x * x + tile[*table];\n"
                             "    *out = x;\n"
                             "}\n";
static const char SMALL[] = "-DGROUP=1 -DWORDS=1";

static mb_error error;
static char *log_path;

static mb_device device_like(const char *profile, const char *fault)
{
    g_setenv("SHIM_DEVICES", profile, TRUE);
    g_setenv("SHIM_FAULTS", fault, TRUE);
    g_auto(mb_devices) devices = {0};
    assert_ok(mb_devices_find(&devices, &error), error);
    mb_device_probe_images(&devices.items[0]);
    return devices.items[0];
}

static mb_queue *open_like(const char *profile, const char *fault)
{
    mb_device device = device_like(profile, fault);
    mb_queue *queue = mb_queue_open(&device, &error);
    assert_ok(queue, error);
    return queue;
}

/* Launches twice, and times the second. */
static bool run(mb_queue *queue, const char *options, size_t group, size_t table_bytes,
                mb_timing *timing)
{
    g_autoptr(mb_program) program = mb_program_build(queue, SOURCE, options, NULL, &error);
    if (!program)
        return false;
    mb_buffer *out = mb_buffer_new(queue, 4);
    mb_buffer *table = mb_buffer_new(queue, table_bytes);
    uint32_t steps = 0;
    for (int i = 0; i < 2; i++, steps = 20000000 / group) {
        mb_launch(program, "k", (mb_argument[]){MB_BUFFER(out), MB_BUFFER(table), MB_VALUE(steps)},
                  3, group, group);
        mb_queue_finish(queue, timing, NULL);
    }
    mb_buffer_free(out);
    mb_buffer_free(table);
    return mb_queue_ok(queue, &error);
}

static void bad_event_times_give_way_to_the_host_clock(void **state G_GNUC_UNUSED)
{
    const char *const faults[] = {"events-zero", "events-invented", "events-short",
                                  "events-long", "events-reversed", "events-missing"};
    mb_timing timing = {.host_clock = true};
    for (int i = 0; i < 50 && timing.host_clock; i++) {
        g_autoptr(mb_queue) honest = open_like("gfx1030", "");
        assert_ok(run(honest, SMALL, 1, 4, &timing), error);
    }
    assert_false(timing.host_clock);
    assert_true(timing.seconds == timing.event_seconds);
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
        g_autoptr(mb_queue) queue = open_like("gfx1030", faults[i]);
        assert_ok(run(queue, SMALL, 1, 4, &timing), error);
        assert_true(timing.host_clock && timing.seconds == timing.host_seconds);
    }
}

static void a_lost_or_reset_device_is_an_error(void **state G_GNUC_UNUSED)
{
    g_setenv("SHIM_WATCHDOG", "0.001", TRUE);
    const char *const faults[] = {"lost-device", "watchdog"};
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
        g_autoptr(mb_queue) queue = open_like("gfx1030", faults[i]);
        assert_false(run(queue, SMALL, 1, 4, NULL));
        assert_contains(error.text, "was lost, or was reset by its watchdog");
    }
}

static bool fits(const char *profile, size_t group, size_t local_bytes, size_t constant_bytes)
{
    g_autoptr(mb_queue) queue = open_like(profile, "");
    g_autofree char *options = g_strdup_printf("-DGROUP=%zu -DWORDS=%zu", group, local_bytes / 4);
    return run(queue, options, group, constant_bytes, NULL);
}

/* The shim learns it from the real driver, and PoCL 6 says that no kernel has any. */
static bool local_memory_is_reported(void)
{
    g_autoptr(mb_queue) queue = open_like("cpu", "");
    g_autoptr(mb_program) program = mb_program_build(queue, SOURCE, SMALL, NULL, &error);
    mb_kernel_info info = {0};
    assert_ok(program && mb_program_kernel_info(program, "k", &info, &error), error);
    return info.local_bytes > 0;
}

/* Tests that find no violation of a limit mean something only if this passes. */
static void the_shim_enforces_limits(void **state G_GNUC_UNUSED)
{
    assert_ok(fits("rtx3090", 1024, 49152, 65536), error);
    if (local_memory_is_reported())
        assert_false(fits("rtx3090", 1024, 49156, 65536));
    else
        print_message(
            "skipped: the limit on local memory, as this driver does not report its use\n");
    assert_false(fits("rtx3090", 1024, 49152, 65540));
    assert_ok(fits("gfx1030", 1024, 49152, 65540), error);
    assert_false(fits("mi300x", 1024, 49152, 4));

    const struct {
        const char *profile, *fault;
        size_t width;
        bool fits;
    } images[] = {{"odd-name", "", 8192, true},
                  {"odd-name", "", 8193, false},
                  {"gfx1030", "no-cl-r", 1, false},
                  {"mi300x", "", 1, false}};
    for (size_t i = 0; i < G_N_ELEMENTS(images); i++) {
        g_autoptr(mb_queue) queue = open_like(images[i].profile, images[i].fault);
        mb_buffer_free(mb_image_new(queue, images[i].width, 1, 1, false));
        assert_int_equal(mb_queue_ok(queue, NULL), images[i].fits);
    }
    const char real[] = "kernel void k(global double *x) { *x = 1; }";
    g_autoptr(mb_queue) queue = open_like("m1-max", "");
    assert_null(mb_program_build(queue, real, "", NULL, &error));
    assert_contains(error.text, "no_fp64");
}

static void assert_built_from(const char *origins, const char *profile, const char *fault)
{
    g_autoptr(mb_queue) queue = open_like(profile, fault);
    g_unlink(log_path);
    assert_ok(run(queue, SMALL, 1, 4, NULL), error);
    g_autofree char *log = mb_read_file(log_path, 1000, NULL, NULL);
    g_auto(GStrv) parts = g_strsplit(log, ": -DGROUP=1 -DWORDS=1\n", -1);
    g_autofree char *got = g_strjoinv(";", parts);
    assert_string_equal(got, origins);
}

static char *entry_path(const char *key)
{
    g_autofree char *folder = mb_cache_folder("binaries");
    return g_strdup_printf("%s/%c/%s", folder, key[0], key);
}

static void binaries_are_reused_only_when_intact(void **state G_GNUC_UNUSED)
{
    assert_built_from("source;", "intel-igpu", "");
    assert_built_from("binary;", "intel-igpu", "");
    assert_built_from("binary;source;", "intel-igpu", "binary-refused");

    mb_device device = device_like("intel-igpu", "");
    g_autofree char *key = mb_binary_key(&device, SOURCE, SMALL);
    g_autofree char *path = entry_path(key);
    size_t size = 0;
    g_autofree char *entry = mb_read_file(path, 10000, &size, NULL);
    entry[size - 1] ^= 1;
    mb_write_file(path, entry, size, NULL);
    assert_built_from("source;", "intel-igpu", "");
    mb_write_file(path, entry, 10, NULL);
    assert_built_from("source;", "intel-igpu", "");
    assert_built_from("binary;", "intel-igpu", "");

    g_autofree char *other_source = mb_binary_key(&device, SOURCE + 1, SMALL);
    g_autofree char *other_options = mb_binary_key(&device, SOURCE, "");
    device.driver[0]++;
    g_autofree char *other_driver = mb_binary_key(&device, SOURCE, SMALL);
    assert_string_not_equal(key, other_source);
    assert_string_not_equal(key, other_options);
    assert_string_not_equal(key, other_driver);
}

static void the_least_recently_used_binary_goes(void **state G_GNUC_UNUSED)
{
    enum { SIZE = 6 << 20 };
    g_autofree char *bytes = g_malloc0(SIZE);
    const char *const keys[] = {"a1", "a2", "a3"};
    for (int i = 0; i < 2; i++) {
        mb_binary_store(keys[i], bytes, SIZE);
        g_autofree char *path = entry_path(keys[i]);
        utime(path, &(struct utimbuf){.modtime = 1000 + i});
    }
    g_bytes_unref(mb_binary_load(keys[0]));
    mb_binary_store(keys[2], bytes, SIZE);
    for (int i = 0; i < 3; i++) {
        g_autoptr(GBytes) binary = mb_binary_load(keys[i]);
        assert_int_equal(binary != NULL, i != 1);
    }
}

static void only_a_gpu_pins_the_thread(void **state G_GNUC_UNUSED)
{
    hwloc_topology_t machine = NULL;
    hwloc_topology_init(&machine);
    hwloc_topology_load(machine);
    hwloc_bitmap_t cores = hwloc_bitmap_alloc();
    hwloc_get_cpubind(machine, cores, HWLOC_CPUBIND_THREAD);
    mb_device gpu = device_like("gfx1030", "");
    mb_device cpu = device_like("cpu", "");
    assert_int_equal(gpu.numa_node, 1);
    assert_false(mb_pin_near(&cpu));
    if (hwloc_bitmap_to_ulong(cores) % 4 == 3) {
        assert_true(mb_pin_near(&gpu));
        hwloc_get_cpubind(machine, cores, HWLOC_CPUBIND_THREAD);
        assert_int_equal(hwloc_bitmap_to_ulong(cores), 2);
        json_auto_t *host = mb_host_json();
        assert_int_equal(mb_int(host, "threads"), 2);
    } else {
        puts("skipped: pinning needs processors 0 and 1");
    }
    hwloc_bitmap_free(cores);
    hwloc_topology_destroy(machine);
}

static size_t largest_group(const char *profile)
{
    g_autoptr(mb_queue) queue = open_like(profile, "groups-understated");
    g_autoptr(mb_program) program =
        mb_program_build(queue, SOURCE, "-DGROUP=512 -DWORDS=1", NULL, &error);
    mb_kernel_info info;
    assert_ok(mb_program_kernel_info(program, "k", &info, &error), error);
    return info.max_group;
}

static void only_nvidias_group_limit_is_overruled(G_GNUC_UNUSED void **state)
{
    assert_int_equal(largest_group("rtx3090"), 512);
    assert_int_equal(largest_group("intel-igpu"), 256);
}

int main(void)
{
    const char pocl[] = "/etc/OpenCL/vendors/pocl.icd";
    if (!g_file_test(pocl, G_FILE_TEST_EXISTS)) {
        puts("skipped: PoCL is not installed");
        return 77;
    }
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
    log_path = g_build_filename(folder, "log", NULL);
    g_setenv("XDG_CACHE_HOME", folder, TRUE);
    g_setenv("SHIM_LOG", log_path, TRUE);
    g_setenv("OCL_ICD_VENDORS", pocl, TRUE);
    g_setenv("HWLOC_XMLFILE", "tests/data/two-sockets.xml", TRUE);
    g_setenv("HWLOC_THISSYSTEM", "1", TRUE);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_event_times_give_way_to_the_host_clock),
        cmocka_unit_test(a_lost_or_reset_device_is_an_error),
        cmocka_unit_test(the_shim_enforces_limits),
        cmocka_unit_test(only_nvidias_group_limit_is_overruled),
        cmocka_unit_test(binaries_are_reused_only_when_intact),
        cmocka_unit_test(the_least_recently_used_binary_goes),
        cmocka_unit_test(only_a_gpu_pins_the_thread),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
