/* Warns of what disturbed a job's finals, with the evidence in its winner's `machine`. */
#include "engine/tune/schedule/private.h"

#include <math.h>

static const double CLOCK_CHANGE = 0.02;

/* The share of the cores from which others slow a CPU device, and the thread that drives a GPU. */
static const double BUSY_CPU = 0.1;
static const double BUSY_HOST = 0.9;

/* What the sensors saw, as a clause to follow the symptom; or "". */
static char *clock_evidence(const json_t *machine)
{
    GString *text = g_string_new("");
    const double first = mb_real(machine, "first_clock_mhz");
    const double last = mb_real(machine, "last_clock_mhz");
    if (first > 0 && fabs(last / first - 1) > CLOCK_CHANGE)
        g_string_append_printf(text, "; the clock %s from %.0f to %.0f MHz",
                               last < first ? "fell" : "rose", first, last);
    else if (first > 0)
        g_string_append_printf(text, "; the clock stayed at %.0f MHz", last);
    if (json_object_get(machine, "temperature_c"))
        g_string_append_printf(text, "; the temperature was %.0f °C",
                               mb_real(machine, "temperature_c"));
    g_autofree char *reasons = mb_throttle_reasons(machine);
    if (*reasons)
        g_string_append_printf(text, "; the driver held the clock down (%s)", reasons);
    return g_string_free(text, FALSE);
}

static void warn_if_busy(mb_device_tuner *device_tuner, const mb_tuner_job *job,
                         mb_disturbance seen, const json_t *machine)
{
    const double load = mb_real(machine, "other_load");
    const bool loaded = load > (device_tuner->device->type == MB_CPU ? BUSY_CPU : BUSY_HOST);
    if (!seen.busy && !loaded)
        return;
    g_autoptr(GString) text = g_string_new("");
    if (seen.busy)
        g_string_append_printf(text, "successive timings differ by %.0f%%", 100 * seen.scatter);
    if (json_object_get(machine, "other_load"))
        g_string_append_printf(text, "%sother processes took %s%.0f%% of the cores' time",
                               !seen.busy ? ""
                               : loaded   ? ", and "
                                          : ", though ",
                               loaded ? "" : "only ", 100 * load);
    if (mb_real(machine, "steal") >= 0.01)
        g_string_append_printf(text, " (the hypervisor took %.0f%%)",
                               100 * mb_real(machine, "steal"));
    mb_warn(device_tuner, job, "busy",
            "%s%s. Stop other work on the machine, or ask for a whole node, and run again",
            text->str,
            loaded || !json_object_get(machine, "other_load")
                ? ", so the machine seems busy"
                : ". Something else may share the device, its caches or its memory");
}

void mb_warn_of_disturbance(mb_device_tuner *device_tuner, const mb_tuner_job *job,
                            mb_disturbance seen, const json_t *winner)
{
    const json_t *machine = json_object_get(winner, "machine");
    g_autofree char *evidence = clock_evidence(machine);
    if (seen.drift > 0)
        mb_warn(device_tuner, job, "throttling",
                "launches became %.0f%% slower during the finals%s. The device may be throttling: "
                "check its cooling and power limit, or fix its clocks",
                100 * seen.drift, evidence);
    if (seen.drift < 0)
        mb_warn(device_tuner, job, "drift",
                "launches became %.0f%% faster during the finals%s. Fix the device's clocks, or "
                "raise the budget for a longer warm-up",
                -100 * seen.drift, evidence);
    warn_if_busy(device_tuner, job, seen, machine);
}
