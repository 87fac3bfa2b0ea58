#include "engine/tune/timing/launch_energy.h"

#include "engine/sensors/energy_meter.h"

bool mb_describe_energy_counter(const mb_sensors *sensors, json_t *answer)
{
    mb_error trouble = {0};
    const char *source = mb_sensors_energy_source(sensors, &trouble);
    if (!source) {
        json_object_set_new(answer, "no_energy", mb_json_string(trouble.text));
        return false;
    }
    json_object_set_new(answer, "source", mb_json_string(source));
    json_object_set_new(answer, "window_s", json_real(mb_sensors_energy_window(sensors)));
    return true;
}

typedef struct {
    const mb_repeated_launch *launch;
    mb_error *reason;
    uint64_t steps; /* so far */
    bool failed;
} repetition;

static bool launch_again(void *context, double *work)
{
    repetition *self = context;
    mb_timing timing = {0};
    self->failed =
        !mb_instance_launch(self->launch->instance, self->launch->steps, &timing, self->reason);
    self->steps += self->launch->steps;
    *work = timing.work;
    return !self->failed;
}

mb_status mb_measure_launch_energy(mb_sensors *sensors, const mb_repeated_launch *launch,
                                   int64_t windows, json_t *answer, mb_error *reason)
{
    if (!mb_describe_energy_counter(sensors, answer))
        return MB_STATUS_OK;
    const size_t count = (size_t)CLAMP(windows, 1, MB_ENERGY_WINDOWS);
    const double seconds = MAX(mb_sensors_energy_window(sensors), launch->seconds);
    mb_energy_window measured[MB_ENERGY_WINDOWS];
    repetition self = {.launch = launch, .reason = reason};
    mb_error trouble = {0};
    const bool metered =
        mb_meter_energy(sensors, launch_again, &self, seconds, measured, count, &trouble);
    if (self.failed)
        return MB_STATUS_FAILED;
    json_t *list = json_array();
    for (size_t i = 0; metered && i < count; i++)
        json_array_append_new(list, json_pack("{sf sf}", "nj",
                                              1e9 * measured[i].joules / measured[i].work, "watts",
                                              measured[i].joules / measured[i].seconds));
    json_object_set_new(answer, "windows", list);
    if (!metered)
        json_object_set_new(answer, "no_energy", mb_json_string(trouble.text));
    return mb_verify_launch(launch->verifier, launch->instance, self.steps, reason);
}
