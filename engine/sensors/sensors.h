/* What can be read of one device's state while it works: clocks, power, temperature, load and
 * energy. docs/energy.md lists the sources. Whatever cannot be read, or might belong to another
 * device, is left out. */
#ifndef MB_SENSORS_SENSORS_H
#define MB_SENSORS_SENSORS_H

#include "engine/device/device.h"

typedef struct mb_sensors mb_sensors;

/* Never NULL. `cpus` lists the processors that the run may use, as mb_binding does. */
mb_sensors *mb_sensors_open(const mb_device *device, const char *cpus);
void mb_sensors_free(mb_sensors *sensors);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mb_sensors, mb_sensors_free)

/* Call these just before and after a launch. The second returns a new object for
 * mb_machine_sums_add. Sensors that are slow to read are skipped for some launches. */
void mb_sensors_before_launch(mb_sensors *sensors);
json_t *mb_sensors_after_launch(mb_sensors *sensors);

/* What the energy counter covers, such as "the whole board, by NVML". If there is no counter, it
 * returns NULL with the cause and the remedy. */
const char *mb_sensors_energy_source(const mb_sensors *sensors, mb_error *error);

/* The seconds that a window of the counter must last at least. */
double mb_sensors_energy_window(const mb_sensors *sensors);

/* The joules since the first call, or NaN if the counter cannot be read just now. Calls must be
 * less than a minute or so apart for their difference to count, because counters wrap around. */
double mb_sensors_joules(mb_sensors *sensors);

#endif
