#include "engine/base/clock.h"
#include "engine/sensors/private.h"

#include <math.h>

static const double READING_SHARE = 0.05; /* of the time, at most */
static const double SHORTEST_WINDOW = 0.2;
enum { PERIODS_PER_WINDOW = 4 };

typedef struct {
    char *path;
    mb_quantity quantity;
    double scale;
} sensor_file;

/* In microjoules. */
typedef struct {
    char *path; /* NULL for NVML's */
    double range, last, total;
} energy_counter;

bool mb_add_sensor(mb_sensors *sensors, mb_quantity quantity, const char *folder, const char *name,
                   double scale)
{
    if (isnan(mb_sysfs_number(folder, name)))
        return false;
    const sensor_file file = {g_build_filename(folder, name, NULL), quantity, scale};
    g_array_append_val(sensors->files, file);
    return true;
}

void mb_add_energy_counter(mb_sensors *sensors, const char *folder, const char *name, double range)
{
    const energy_counter counter = {folder ? g_build_filename(folder, name, NULL) : NULL, range,
                                    NAN, 0};
    g_array_append_val(sensors->counters, counter);
}

void mb_name_energy_source(mb_sensors *sensors, const char *source, double period)
{
    const char *root = mb_sensor_root();
    sensors->energy_source = g_strconcat(source, *root ? ", read from " : "", root, NULL);
    sensors->energy_period = period;
}

mb_sensors *mb_sensors_open(const mb_device *device, const char *cpus)
{
    mb_sensors *sensors = g_new(mb_sensors, 1);
    *sensors = (mb_sensors){.cpus = hwloc_bitmap_alloc(),
                            .files = g_array_new(FALSE, FALSE, sizeof(sensor_file)),
                            .counters = g_array_new(FALSE, FALSE, sizeof(energy_counter)),
                            .on_cpu = device->type == MB_CPU,
                            .reading_seconds = INFINITY};
    hwloc_bitmap_list_sscanf(sensors->cpus, cpus);
    if (sensors->on_cpu)
        mb_find_cpu_sensors(sensors, device);
    else
        mb_find_gpu_sensors(sensors, device);
    return sensors;
}

void mb_sensors_free(mb_sensors *sensors)
{
    if (!sensors)
        return;
    for (guint i = 0; i < sensors->files->len; i++)
        g_free(g_array_index(sensors->files, sensor_file, i).path);
    for (guint i = 0; i < sensors->counters->len; i++)
        g_free(g_array_index(sensors->counters, energy_counter, i).path);
    g_array_unref(sensors->files);
    g_array_unref(sensors->counters);
    hwloc_bitmap_free(sensors->cpus);
    mb_nvml_free(sensors->nvml);
    g_free(sensors->energy_source);
    g_free(sensors);
}

static double read_files(const mb_sensors *sensors, mb_quantity quantity)
{
    double sum = 0;
    double highest = NAN;
    unsigned count = 0;
    for (guint i = 0; i < sensors->files->len; i++) {
        const sensor_file *file = &g_array_index(sensors->files, sensor_file, i);
        if (file->quantity != quantity)
            continue;
        const double value = file->scale * mb_sysfs_number(file->path, NULL);
        sum += value;
        highest = fmax(highest, value);
        count++;
    }
    if (count == 0 || quantity == MB_TEMPERATURE_C)
        return highest;
    return quantity == MB_CLOCK_MHZ ? sum / count : sum;
}

/* The clock comes first, before the device has been idle for long. A clock of 0 means that it is
 * asleep already, and a limit of 0 that there is none. */
static void read_device(const mb_sensors *sensors, json_t *reading)
{
    double values[MB_QUANTITIES];
    for (mb_quantity quantity = 0; quantity < MB_QUANTITIES; quantity++)
        values[quantity] = read_files(sensors, quantity);
    const unsigned throttled = sensors->nvml ? mb_nvml_read(sensors->nvml, values) : 0;
    for (mb_quantity quantity = 0; quantity < MB_QUANTITIES; quantity++)
        if (values[quantity] > 0 || (quantity == MB_DEVICE_LOAD && values[quantity] == 0))
            json_object_set_new(reading, mb_quantity_keys[quantity], json_real(values[quantity]));
    if (throttled)
        json_object_set_new(reading, "throttled", json_integer(throttled));
}

void mb_sensors_before_launch(mb_sensors *sensors)
{
    if (sensors->on_cpu)
        sensors->contention =
            mb_probe_contention(&sensors->probes, hwloc_bitmap_weight(sensors->cpus));
    sensors->before = mb_cpu_times_read(sensors->cpus);
}

json_t *mb_sensors_after_launch(mb_sensors *sensors)
{
    json_t *reading = json_object();
    const double began = mb_now();
    if (began >= sensors->next_reading) {
        read_device(sensors, reading);
        /* The quickest reading counts, as any one may have been interrupted. */
        const bool first = isinf(sensors->reading_seconds);
        sensors->reading_seconds = fmin(sensors->reading_seconds, mb_now() - began);
        sensors->next_reading = first ? 0 : began + sensors->reading_seconds / READING_SHARE;
    }
    mb_add_cpu_load(reading, hwloc_bitmap_weight(sensors->cpus), sensors->before,
                    mb_cpu_times_read(sensors->cpus));
    if (sensors->on_cpu)
        json_object_set_new(reading, mb_quantity_keys[MB_CONTENTION],
                            json_real(sensors->contention));
    return reading;
}

const char *mb_sensors_energy_source(const mb_sensors *sensors, mb_error *error)
{
    if (!sensors->energy_source)
        mb_error_copy(error, &sensors->no_energy);
    return sensors->energy_source;
}

double mb_sensors_energy_window(const mb_sensors *sensors)
{
    return MAX(SHORTEST_WINDOW, PERIODS_PER_WINDOW * sensors->energy_period);
}

/* A counter that falls without a range to wrap at has been reset, and its total is lost. */
static double read_counter(const mb_sensors *sensors, energy_counter *counter)
{
    const double now =
        counter->path ? mb_sysfs_number(counter->path, NULL) : mb_nvml_microjoules(sensors->nvml);
    if (isnan(now))
        return NAN;
    if (!isnan(counter->last))
        counter->total += now - counter->last + (now < counter->last ? counter->range : 0);
    counter->last = now;
    return counter->total;
}

double mb_sensors_joules(mb_sensors *sensors)
{
    double total = sensors->energy_source ? 0 : NAN;
    for (guint i = 0; i < sensors->counters->len; i++)
        total += read_counter(sensors, &g_array_index(sensors->counters, energy_counter, i));
    return 1e-6 * total;
}
