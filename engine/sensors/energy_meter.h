/* Energy per unit of work. A counter moves in steps that may be as long as a launch, so launches
 * follow each other without a break while a thread watches it. A window runs from one moment at
 * which the counter moves to a later one, and takes its share of the launches at its ends. */
#ifndef MB_SENSORS_ENERGY_METER_H
#define MB_SENSORS_ENERGY_METER_H

#include "engine/sensors/sensors.h"

enum { MB_ENERGY_WINDOWS = 6 }; /* the fewest whose interval needs no assumed distribution */

/* The launches before the first window, as a fraction of a window. */
#define MB_ENERGY_WARM_UP 0.5

typedef struct {
    double joules, seconds, work;
} mb_energy_window;

/* Whether there is a counter, and it moves. One that does not takes a second to tell. */
bool mb_energy_counter_works(mb_sensors *sensors, mb_error *error);

/* Makes one launch, waits for it, and sets its work. False if it failed. */
typedef bool mb_metered_launch(void *context, double *work);

/* Launch until `count` windows of at least `seconds` are filled; at most MB_ENERGY_WINDOWS. It
 * fails if the counter does and, without an error, if a launch does. */
bool mb_meter_energy(mb_sensors *sensors, mb_metered_launch *launch, void *context, double seconds,
                     mb_energy_window *windows, size_t count, mb_error *error);

#endif
