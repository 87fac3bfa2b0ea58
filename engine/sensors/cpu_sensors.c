#include "engine/sensors/private.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

enum { MOST_CLOCKS = 8, MOST_PACKAGES = 1024 };
static const double RAPL_PERIOD = 0.001;

/* The number that follows `prefix` at the start of the text, or −1. */
static int number_after(const char *text, const char *prefix)
{
    if (!g_str_has_prefix(text, prefix) || !g_ascii_isdigit(text[strlen(prefix)]))
        return -1;
    return (int)MIN(g_ascii_strtoull(text + strlen(prefix), NULL, 10), G_MAXINT);
}

typedef struct {
    bool ours[MOST_PACKAGES]; /* by physical number: whether we may run on it */
    unsigned our_count, count;
} packages;

/* None is ours unless the package of each of our processors is known. */
static packages find_packages(const mb_sensors *sensors)
{
    packages found = {0};
    bool seen[MOST_PACKAGES] = {0};
    int placed = 0;
    g_autoptr(GPtrArray) cpus = mb_sysfs_find("/sys/devices/system/cpu/cpu[0-9]*");
    for (guint i = 0; i < cpus->len; i++) {
        const double number = mb_sysfs_number(cpus->pdata[i], "topology/physical_package_id");
        if (!(number >= 0 && number < MOST_PACKAGES))
            continue;
        const size_t package = (size_t)number;
        found.count += !seen[package];
        seen[package] = true;
        const int cpu = number_after(strrchr(cpus->pdata[i], '/'), "/cpu");
        if (!hwloc_bitmap_isset(sensors->cpus, (unsigned)cpu))
            continue;
        placed++;
        found.our_count += !found.ours[package];
        found.ours[package] = true;
    }
    return placed == hwloc_bitmap_weight(sensors->cpus) ? found : (packages){0};
}

static bool is_ours(const packages *all, int package)
{
    return package >= 0 && package < MOST_PACKAGES && all->ours[package];
}

/* A few processors stand for all, since an old kernel may sleep for 10 ms to read each. */
static void find_clocks(mb_sensors *sensors)
{
    const int stride = (hwloc_bitmap_weight(sensors->cpus) + MOST_CLOCKS - 1) / MOST_CLOCKS;
    int place = 0;
    for (int cpu = hwloc_bitmap_first(sensors->cpus); cpu >= 0 && stride > 0;
         cpu = hwloc_bitmap_next(sensors->cpus, cpu)) {
        g_autofree char *folder =
            g_strdup_printf("%s/sys/devices/system/cpu/cpu%d/cpufreq", mb_sensor_root(), cpu);
        if (place++ % stride == 0)
            mb_add_sensor(sensors, MB_CLOCK_MHZ, folder, "scaling_cur_freq", 1e-3);
    }
}

/* k10temp does not say which package it is in, and coretemp numbers dies as if they were packages.
 * So on a part of the machine, only coretemp will do, and only with one die in each package. */
static void find_temperatures(mb_sensors *sensors, const packages *all)
{
    const bool whole_machine = all->count > 0 && all->our_count == all->count;
    g_autoptr(GPtrArray) chips = mb_sysfs_find("/sys/class/hwmon/hwmon*");
    unsigned dies = 0;
    for (guint i = 0; i < chips->len; i++)
        dies += mb_sysfs_is(chips->pdata[i], "name", "coretemp");
    for (guint i = 0; i < chips->len; i++) {
        const char *chip = chips->pdata[i];
        g_autofree char *label = mb_sysfs_text(chip, "temp1_label");
        const int package = number_after(label, "Package id ");
        if (mb_sysfs_is(chip, "name", "coretemp") && package >= 0 &&
            (whole_machine || (dies == all->count && is_ours(all, package))))
            mb_add_sensor(sensors, MB_TEMPERATURE_C, chip, "temp1_input", 1e-3);
        /* Where there is a Tdie, the first sensor has an offset. */
        if (mb_sysfs_is(chip, "name", "k10temp") && whole_machine)
            mb_add_sensor(sensors, MB_TEMPERATURE_C, chip,
                          mb_sysfs_is(chip, "temp2_label", "Tdie") ? "temp2_input" : "temp1_input",
                          1e-3);
    }
}

/* The zones of our packages, or none unless each has one. A package includes its sub-zones `core`
 * and `uncore`, `psys` includes the packages, and intel-rapl-mmio repeats them. Some kernels list
 * an AMD package's one counter for each of its dies. */
static GPtrArray *rapl_zones(const packages *all, const mb_device *device)
{
    GPtrArray *zones = mb_sysfs_find("/sys/class/powercap/intel-rapl:*");
    bool covered[MOST_PACKAGES] = {0};
    unsigned covered_count = 0;
    for (guint i = zones->len; i-- > 0;) {
        g_autofree char *name = mb_sysfs_text(zones->pdata[i], "name");
        const int package = number_after(name, "package-");
        if (!is_ours(all, package) || (covered[package] && !g_str_equal(device->vendor, "intel"))) {
            g_ptr_array_remove_index(zones, i);
            continue;
        }
        covered_count += !covered[package];
        covered[package] = true;
    }
    if (covered_count < all->our_count)
        g_ptr_array_set_size(zones, 0);
    return zones;
}

static bool check_counter(const char *zone, mb_error *error)
{
    g_autofree char *path = g_build_filename(zone, "energy_uj", NULL);
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0 && errno == EACCES)
        return mb_fail(error,
                       "%s is readable only by root" MB_REMEDY
                       "Ask an administrator for read access to /sys/class/powercap/*/energy_uj",
                       path);
    if (file >= 0)
        close(file);
    return !isnan(mb_sysfs_number(path, NULL)) ||
           mb_fail(error, "%s gives no number" MB_REMEDY "Check the kernel's intel_rapl modules",
                   path);
}

static void add_rapl(mb_sensors *sensors, const packages *all, const mb_device *device)
{
    g_autoptr(GPtrArray) zones = rapl_zones(all, device);
    bool readable = zones->len > 0 ||
                    mb_fail(&sensors->no_energy,
                            "%s/sys/class/powercap has no RAPL zone for the processor" MB_REMEDY
                            "Load the module intel_rapl_msr, which serves AMD's processors too. "
                            "Virtual machines and containers mostly hide these counters",
                            mb_sensor_root());
    bool limited = true;
    for (guint i = 0; i < zones->len; i++) {
        readable = readable && check_counter(zones->pdata[i], &sensors->no_energy);
        limited &= mb_sysfs_is(zones->pdata[i], "constraint_0_name", "long_term") &&
                   !mb_sysfs_is(zones->pdata[i], "enabled", "0");
    }
    for (guint i = 0; i < zones->len; i++) {
        const char *zone = zones->pdata[i];
        if (limited)
            mb_add_sensor(sensors, MB_POWER_LIMIT_W, zone, "constraint_0_power_limit_uw", 1e-6);
        if (readable)
            mb_add_energy_counter(sensors, zone, "energy_uj",
                                  mb_sysfs_number(zone, "max_energy_range_uj"));
    }
    g_autofree char *several =
        g_strdup_printf("%u whole processor packages, by RAPL", all->our_count);
    if (readable)
        mb_name_energy_source(sensors,
                              all->our_count > 1 ? several : "the whole processor package, by RAPL",
                              RAPL_PERIOD);
}

void mb_find_rapl(mb_sensors *sensors, const mb_device *device)
{
    const packages all = find_packages(sensors);
    add_rapl(sensors, all.count == 1 ? &all : &(packages){0}, device);
}

void mb_find_cpu_sensors(mb_sensors *sensors, const mb_device *device)
{
    const packages all = find_packages(sensors);
    find_clocks(sensors);
    find_temperatures(sensors, &all);
    add_rapl(sensors, &all, device);
}
