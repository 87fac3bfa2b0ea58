/* The energy of a loaded variant's launches, as a worker's answer. */
#ifndef MB_TIMING_LAUNCH_ENERGY_H
#define MB_TIMING_LAUNCH_ENERGY_H

#include "engine/sensors/sensors.h"
#include "engine/verify/verify.h"

typedef struct {
    mb_instance *instance;
    mb_verifier *verifier;
    uint64_t steps;
    double seconds; /* that it takes, roughly */
} mb_repeated_launch;

/* Give the answer the counter's `source` and `window_s`, or else `no_energy`, and return false. */
bool mb_describe_energy_counter(const mb_sensors *sensors, json_t *answer);

/* Give it `windows` too, each with `nj` and `watts`. The launches are checked together afterwards,
 * so that the windows hold nothing else. */
mb_status mb_measure_launch_energy(mb_sensors *sensors, const mb_repeated_launch *launch,
                                   int64_t windows, json_t *answer, mb_error *reason);

#endif
