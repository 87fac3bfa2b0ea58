/* A device's sensors, and the functions that the files of this folder share. */
#ifndef MB_SENSORS_PRIVATE_H
#define MB_SENSORS_PRIVATE_H

#include "engine/sensors/machine_sums.h"
#include "engine/sensors/sensors.h"

#include <hwloc.h>

/* sysfs.c: the files of /sys and /proc. */

/* The folder that stands for the root, or "". */
const char *mb_sensor_root(void);

/* The paths that match a pattern, which starts from that root. */
GPtrArray *mb_sysfs_find(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* A file's trimmed text, or "" if it cannot be read. Release with g_free. */
char *mb_sysfs_text(const char *folder, const char *name);
bool mb_sysfs_is(const char *folder, const char *name, const char *text);

/* The number in a file, or NaN. `name` is NULL if `folder` is the whole path. */
double mb_sysfs_number(const char *folder, const char *name);

/* cpu_load.c */

/* Seconds since some origin. `idle` and `steal` are sums over the processors, and NaN if unknown.
 */
typedef struct {
    double wall, own, idle, steal;
} mb_cpu_times;

mb_cpu_times mb_cpu_times_read(hwloc_const_bitmap_t cpus);

/* Give a reading the cores' time between two moments, and the part of it that others took. */
void mb_add_cpu_load(json_t *reading, int cores, mb_cpu_times before, mb_cpu_times after);

/* contention.c */

enum { MB_RECENT_PROBES = 64 };

/* The fastest run of a fixed loop in each of the last probes. It starts as zeros. */
typedef struct {
    double fastest[MB_RECENT_PROBES];
    size_t count;
} mb_probes;

/* Add a probe whose loop took these times, and return the fraction by which it was slowed. */
double mb_contention_of(mb_probes *probes, double mean, double fastest);

/* The same from running the loop on so many cores. */
double mb_probe_contention(mb_probes *probes, int cores);

/* nvml.c: NVIDIA's management library, which is loaded at run time. */

typedef struct mb_nvml mb_nvml;

mb_nvml *mb_nvml_open(const mb_device *device, mb_error *error);
void mb_nvml_free(mb_nvml *nvml);

/* Set the quantities that it has. Returns the reasons for throttling. */
unsigned mb_nvml_read(const mb_nvml *nvml, double values[MB_QUANTITIES]);

/* The counter, or NaN. */
double mb_nvml_microjoules(const mb_nvml *nvml);

/* sensors.c */

struct mb_sensors {
    hwloc_bitmap_t cpus;
    GArray *files, *counters;
    mb_nvml *nvml;

    char *energy_source;  /* NULL without a counter */
    double energy_period; /* the most seconds between two of its updates */
    mb_error no_energy;   /* why there is none */

    mb_cpu_times before;
    bool on_cpu;
    mb_probes probes;
    double contention; /* before the last launch */
    double reading_seconds, next_reading;
};

/* Add a file, if it holds a number, which `scale` turns into the quantity's unit. Of several files,
 * clocks are averaged, power is added up, and the highest temperature counts. */
bool mb_add_sensor(mb_sensors *sensors, mb_quantity quantity, const char *folder, const char *name,
                   double scale);

/* Add a counter of microjoules, which wraps around at `range`, or never if that is NaN. Without a
 * folder it is that of NVML. Counters are added up. */
void mb_add_energy_counter(mb_sensors *sensors, const char *folder, const char *name, double range);
void mb_name_energy_source(mb_sensors *sensors, const char *source, double period);

/* cpu_sensors.c: cpufreq, coretemp, k10temp and RAPL, for the packages that we may run on. */
void mb_find_cpu_sensors(mb_sensors *sensors, const mb_device *device);

/* RAPL alone, for a GPU within the only package of a machine. */
void mb_find_rapl(mb_sensors *sensors, const mb_device *device);

/* gpu_sensors.c: NVML, and the hwmon of amdgpu, i915 and xe. */
void mb_find_gpu_sensors(mb_sensors *sensors, const mb_device *device);

#endif
