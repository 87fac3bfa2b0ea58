#include "engine/sensors/machine_sums.h"

#include <math.h>

/* Linux gives idle times in steps of 10 ms, so a shorter time tells nothing about the load. */
static const double LEAST_LOAD_SECONDS = 0.05;

const char *const mb_quantity_keys[MB_QUANTITIES] = {
    [MB_CLOCK_MHZ] = "clock_mhz",         [MB_MEMORY_CLOCK_MHZ] = "memory_clock_mhz",
    [MB_POWER_LIMIT_W] = "power_limit_w", [MB_POWER_W] = "power_w",
    [MB_TEMPERATURE_C] = "temperature_c", [MB_DEVICE_LOAD] = "device_load",
    [MB_CONTENTION] = "contention"};

void mb_machine_sums_add(mb_machine_sums *sums, const json_t *reading)
{
    for (mb_quantity quantity = 0; quantity < MB_QUANTITIES; quantity++) {
        if (!json_object_get(reading, mb_quantity_keys[quantity]))
            continue;
        const double value = mb_real(reading, mb_quantity_keys[quantity]);
        const unsigned earlier = sums->count[quantity]++;
        sums->sum[quantity] += value;
        if (quantity == MB_CLOCK_MHZ && earlier < MB_END_CLOCKS)
            sums->first_clocks[earlier] = value;
        if (quantity == MB_CLOCK_MHZ)
            sums->last_clocks[earlier % MB_END_CLOCKS] = value;
    }
    sums->throttled |= (unsigned)mb_int(reading, "throttled");
    sums->wall_s += mb_real(reading, "wall_s");
    sums->core_s += mb_real(reading, "core_s");
    sums->other_s += mb_real(reading, "other_s");
    sums->steal_s += mb_real(reading, "steal_s");
}

static void set_rounded(json_t *machine, const char *key, double value)
{
    json_object_set_new(machine, key, json_real(round(1000 * value) / 1000));
}

static double mean_clock(const double *clocks)
{
    double sum = 0;
    for (size_t i = 0; i < MB_END_CLOCKS; i++)
        sum += clocks[i];
    return sum / MB_END_CLOCKS;
}

static json_t *throttle_names(unsigned reasons)
{
    static const char *const names[] = {"power", "temperature", "hardware"};
    json_t *list = json_array();
    for (unsigned i = 0; i < G_N_ELEMENTS(names); i++)
        if (reasons & 1U << i)
            json_array_append_new(list, json_string(names[i]));
    return list;
}

json_t *mb_machine_sums_json(const mb_machine_sums *sums)
{
    json_t *machine = json_object();
    if (sums->wall_s >= LEAST_LOAD_SECONDS) {
        /* Some kernels charge stolen time to the process that lost it. Single launches are not
         * clamped, so that their rounding errors cancel. */
        const double steal = CLAMP(sums->steal_s / sums->core_s, 0, 1);
        set_rounded(machine, "other_load", CLAMP(sums->other_s / sums->core_s, steal, 1));
        set_rounded(machine, "steal", steal);
    }
    for (mb_quantity quantity = 0; quantity < MB_QUANTITIES; quantity++)
        if (sums->count[quantity])
            set_rounded(machine, mb_quantity_keys[quantity],
                        sums->sum[quantity] / sums->count[quantity]);
    if (sums->count[MB_CLOCK_MHZ] >= 2 * MB_END_CLOCKS) {
        set_rounded(machine, "first_clock_mhz", mean_clock(sums->first_clocks));
        set_rounded(machine, "last_clock_mhz", mean_clock(sums->last_clocks));
    }
    if (sums->throttled)
        json_object_set_new(machine, "throttled", throttle_names(sums->throttled));
    return machine;
}

char *mb_throttle_reasons(const json_t *machine)
{
    GString *text = g_string_new("");
    size_t i = 0;
    const json_t *reason = NULL;
    json_array_foreach (json_object_get(machine, "throttled"), i, reason)
        if (json_is_string(reason))
            g_string_append_printf(text, "%s%s", text->len ? ", " : "", json_string_value(reason));
    return g_string_free(text, FALSE);
}
