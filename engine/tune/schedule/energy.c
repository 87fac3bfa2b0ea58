/* The energy of finalists per unit of work. It is measured after their race, so that it disturbs no
 * timing, and before their records are written. */
#include "engine/sensors/energy_meter.h"
#include "engine/tune/schedule/private.h"

enum { FEWEST_RIVALS = 3, MOST_RIVALS = 12 };
static const double RIVALS_SHARE = 0.25;     /* of a job's time */
static const double LEAST_DIFFERENCE = 0.02; /* as for times */

static void give_up(mb_device_tuner *device_tuner, const char *reason)
{
    const char *label = device_tuner->device->label;
    device_tuner->energy_window = 0;
    device_tuner->objective_lost = device_tuner->tuning->minimise_energy;
    if (device_tuner->objective_lost)
        mb_warn(device_tuner, NULL, "device", "energy cannot be minimised on %s: %s. Then %s",
                label, reason, mb_phrase->resume);
    else
        mb_warn(device_tuner, NULL, "energy", "energy is not measured on %s: %s", label, reason);
}

static double window_seconds(const mb_device_tuner *device_tuner, const mb_tuner_job *job)
{
    return MAX(device_tuner->energy_window, job->visit_seconds);
}

static double seconds_per_rival(const mb_device_tuner *device_tuner, const mb_tuner_job *job)
{
    return MB_ENERGY_WINDOWS *
           ((1 + MB_ENERGY_WARM_UP) * window_seconds(device_tuner, job) + job->visit_seconds);
}

size_t mb_energy_rivals(const mb_device_tuner *device_tuner, const mb_tuner_job *job)
{
    const double seconds =
        RIVALS_SHARE * device_tuner->tuning_seconds / (double)device_tuner->tuner->problem_count;
    return (size_t)CLAMP(seconds / seconds_per_rival(device_tuner, job), FEWEST_RIVALS,
                         MOST_RIVALS);
}

double mb_energy_seconds(const mb_device_tuner *device_tuner, const mb_tuner_job *job)
{
    if (device_tuner->energy_window == 0 || job->floor_of)
        return 0;
    if (!device_tuner->tuning->minimise_energy)
        return (MB_ENERGY_WINDOWS + 1) * window_seconds(device_tuner, job);
    return (double)MIN(mb_energy_rivals(device_tuner, job), mb_space_size(job->space)) *
           seconds_per_rival(device_tuner, job);
}

void mb_plan_energy(mb_device_tuner *device_tuner, const json_t *sensors)
{
    if (device_tuner->tuning->skip_energy)
        return;
    device_tuner->energy_window = mb_real(sensors, "window_s");
    if (device_tuner->energy_window == 0 && device_tuner->tuning->minimise_energy)
        give_up(device_tuner, mb_text(sensors, mb_succeeded(sensors) ? "no_energy" : "reason"));
    for (guint i = 0; i < device_tuner->jobs->len; i++)
        device_tuner->search_end -= mb_energy_seconds(device_tuner, device_tuner->jobs->pdata[i]);
}

typedef struct {
    double nj[MB_ENERGY_WINDOWS], watts[MB_ENERGY_WINDOWS];
    size_t count;
} energy_samples;

static void set_energy(json_t *record, const energy_samples *samples, const char *source)
{
    const mb_estimate nj = mb_hodges_lehmann(samples->nj, samples->count);
    json_auto_t *energy =
        json_pack("{sf sf sf so sf ss}", "nj", nj.value, "nj_low", nj.low, "nj_high", nj.high,
                  "nj_samples", mb_json_reals(samples->nj, samples->count), "watts",
                  mb_hodges_lehmann(samples->watts, samples->count).value, "energy_source", source);
    json_object_update(record, energy);
}

/* A failure is recorded at once, as in a race. */
static void visit(mb_device_tuner *device_tuner, mb_tuner_job *job, json_t *record, size_t windows,
                  energy_samples *samples)
{
    json_auto_t *request = mb_candidate_request("energy", job, record);
    json_object_set_new(request, "windows", json_integer((json_int_t)windows));
    json_auto_t *answer = mb_candidate_call(device_tuner, record, request, 0);
    if (!answer) {
        mb_candidate_record(device_tuner, job, record);
        return;
    }
    const json_t *measured = json_object_get(answer, "windows");
    if (json_array_size(measured) != windows) {
        give_up(device_tuner, mb_text(answer, "no_energy"));
        return;
    }
    for (size_t i = 0; i < windows; i++) {
        samples->nj[samples->count] = mb_real(json_array_get(measured, i), "nj");
        samples->watts[samples->count++] = mb_real(json_array_get(measured, i), "watts");
    }
    if (samples->count == MB_ENERGY_WINDOWS)
        set_energy(record, samples, mb_text(answer, "source"));
}

/* Rivals take turns, forwards and backwards, so that the device's warming falls on all alike. */
void mb_measure_energy(mb_device_tuner *device_tuner, mb_tuner_job *job, const GPtrArray *records)
{
    const guint count = records->len;
    const size_t windows = count == 1 ? MB_ENERGY_WINDOWS : 1;
    g_autofree energy_samples *samples = g_new0(energy_samples, count + 1);
    mb_switch_job(device_tuner, job);
    for (size_t round = 0; round < MB_ENERGY_WINDOWS / windows; round++)
        for (guint turn = 0; turn < count; turn++) {
            const guint i = round % 2 ? count - 1 - turn : turn;
            if (device_tuner->energy_window > 0 && !mb_must_stop(device_tuner) &&
                mb_succeeded(records->pdata[i]))
                visit(device_tuner, job, records->pdata[i], windows, &samples[i]);
        }
}

bool mb_ties_in_energy(const json_t *rival, const json_t *winner)
{
    double nj[2][MB_ENERGY_WINDOWS];
    for (size_t i = 0; i < MB_ENERGY_WINDOWS; i++) {
        nj[0][i] = json_number_value(json_array_get(json_object_get(rival, "nj_samples"), i));
        nj[1][i] = json_number_value(json_array_get(json_object_get(winner, "nj_samples"), i));
    }
    if (!json_object_get(rival, "nj"))
        return false;
    const mb_estimate ratio = mb_paired_ratio(nj[0], nj[1], MB_ENERGY_WINDOWS);
    return !mb_differs(ratio) || ratio.value <= 1 + LEAST_DIFFERENCE;
}
