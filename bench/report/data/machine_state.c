#include "bench/report/data/machine_state.h"

#include "engine/sensors/machine_sums.h"

#include <math.h>

/* A difference is material from `step`, in the unit shown, plus a `fraction` of the larger value.
 */
static const struct {
    const char *key, *name, *unit;
    double scale, step, fraction;
} quantities[] = {
    {"other_load", "load from other processes", "%", 100, 5, 0},
    {"contention", "slow-down by other work on the physical cores", "%", 100, 10, 0},
    {"clock_mhz", "clock", " MHz", 1, 1, 0.03},
    {"memory_clock_mhz", "memory clock", " MHz", 1, 1, 0.03},
    {"power_limit_w", "power limit", " W", 1, 1, 0},
    {"temperature_c", "temperature", " °C", 1, 10, 0},
    {"device_load", "device's load", "%", 100, 20, 0},
};

static double shown_value(const json_t *candidate, size_t quantity)
{
    const json_t *value =
        json_object_get(json_object_get(candidate, "machine"), quantities[quantity].key);
    return json_is_number(value) ? round(quantities[quantity].scale * json_number_value(value))
                                 : NAN;
}

void mb_machine_differences(const json_t *a, const json_t *b, GPtrArray *lines)
{
    for (size_t i = 0; i < G_N_ELEMENTS(quantities); i++) {
        const double from = shown_value(a, i);
        const double to = shown_value(b, i);
        if (fabs(to - from) >= quantities[i].step + quantities[i].fraction * fmax(from, to))
            g_ptr_array_add(lines, g_strdup_printf("%s: %.0f → %.0f%s", quantities[i].name, from,
                                                   to, quantities[i].unit));
    }
    /* A record without a clock had no sensors that could have shown throttling. */
    const json_t *first = json_object_get(a, "machine");
    const json_t *second = json_object_get(b, "machine");
    g_autofree char *before = mb_throttle_reasons(first);
    g_autofree char *after = mb_throttle_reasons(second);
    if (json_object_get(first, "clock_mhz") && json_object_get(second, "clock_mhz") &&
        !g_str_equal(before, after))
        g_ptr_array_add(lines, g_strdup_printf("throttled: %s → %s", *before ? before : "no",
                                               *after ? after : "no"));
}

void mb_machine_ranges(const GPtrArray *jobs, GPtrArray *phrases)
{
    for (size_t i = 0; i < G_N_ELEMENTS(quantities); i++) {
        double least = NAN;
        double most = NAN;
        for (guint j = 0; j < jobs->len; j++) {
            const double value = shown_value(((const mb_recorded_job *)jobs->pdata[j])->winner, i);
            least = fmin(least, value);
            most = fmax(most, value);
        }
        g_autofree char *from = least < most ? g_strdup_printf("%.0f to ", least) : g_strdup("");
        if (!isnan(most))
            g_ptr_array_add(phrases, g_strdup_printf("the %s was %s%.0f%s", quantities[i].name,
                                                     from, most, quantities[i].unit));
    }
}

mb_estimate mb_candidate_energy(const json_t *candidate)
{
    const double nj = mb_real(candidate, "nj");
    const bool bounded = mb_real(candidate, "nj_low") > 0 && mb_real(candidate, "nj_high") > 0;
    if (!mb_candidate_ok(candidate) || nj <= 0)
        return (mb_estimate){NAN, NAN, NAN};
    return (mb_estimate){nj, bounded ? mb_real(candidate, "nj_low") : NAN,
                         bounded ? mb_real(candidate, "nj_high") : NAN};
}

bool mb_recorded_job_minimises_energy(const mb_recorded_job *job)
{
    return mb_is(job->verdict, "objective", "energy");
}
