/* The machine's state over all of a candidate's timed launches: the journal's `machine`. */
#ifndef MB_SENSORS_MACHINE_SUMS_H
#define MB_SENSORS_MACHINE_SUMS_H

#include "engine/base/json.h"

typedef enum {
    MB_CLOCK_MHZ,
    MB_MEMORY_CLOCK_MHZ,
    MB_POWER_LIMIT_W,
    MB_POWER_W,
    MB_TEMPERATURE_C,
    MB_DEVICE_LOAD,
    MB_CONTENTION,
    MB_QUANTITIES
} mb_quantity;

/* Their members in a launch's reading, and in `machine`. */
extern const char *const mb_quantity_keys[MB_QUANTITIES];

/* Why a driver holds the clock down. A reading's `throttled` is a sum of these. */
enum { MB_THROTTLED_BY_POWER = 1, MB_THROTTLED_BY_HEAT = 2, MB_THROTTLED_BY_HARDWARE = 4 };

enum { MB_END_CLOCKS = 3 };

/* It starts as zeros. */
typedef struct {
    double sum[MB_QUANTITIES];
    unsigned count[MB_QUANTITIES];
    double first_clocks[MB_END_CLOCKS], last_clocks[MB_END_CLOCKS];
    unsigned throttled;
    double wall_s, core_s, other_s, steal_s;
} mb_machine_sums;

/* Add what mb_sensors_after_launch gave, which may be NULL. */
void mb_machine_sums_add(mb_machine_sums *sums, const json_t *reading);

/* A new object with all that was measured. */
json_t *mb_machine_sums_json(const mb_machine_sums *sums);

/* The reasons in a `machine`'s `throttled`, as "power, temperature"; or "". Release with g_free. */
char *mb_throttle_reasons(const json_t *machine);

#endif
