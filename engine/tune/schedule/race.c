#include "engine/tune/schedule/race.h"

#include "engine/base/clock.h"
#include "engine/tune/timing/verify_and_time.h"

/* A shorter race, in seconds, may lie within one slow or fast period of the machine. It is good for
 * choosing, but its times get no intervals. */
static const double LONG_RACE = 10;

mb_job_race *mb_job_race_new(mb_tuner_job *job)
{
    mb_job_race *job_race = g_new(mb_job_race, 1);
    *job_race = (mb_job_race){.job = job, .raced_variants = g_ptr_array_new_with_free_func(g_free)};
    return job_race;
}

void mb_job_race_free(mb_job_race *job_race)
{
    if (!job_race)
        return;
    g_ptr_array_unref(job_race->raced_variants);
    g_free(job_race->series);
    g_free(job_race);
}

static void free_job_race(void *job_race)
{
    mb_job_race_free(job_race);
}

GPtrArray *mb_job_races_new(void)
{
    return g_ptr_array_new_with_free_func(free_job_race);
}

const mb_raced_variant *mb_job_race_enter(mb_job_race *job_race, mb_tuner_job *job,
                                          const json_t *candidate)
{
    if (!candidate || mb_job_excludes(job, mb_knobs_of(candidate)))
        return NULL;
    for (guint i = 0; i < job_race->raced_variants->len; i++) {
        const mb_raced_variant *raced = mb_raced_variant_at(job_race, i);
        if (raced->job == job && raced->walkers == mb_walkers_of(candidate) &&
            json_equal(raced->knobs, mb_knobs_of(candidate)))
            return raced;
    }
    mb_raced_variant *raced = g_new(mb_raced_variant, 1);
    *raced = (mb_raced_variant){
        .job = job, .knobs = mb_knobs_of(candidate), .walkers = mb_walkers_of(candidate)};
    g_ptr_array_add(job_race->raced_variants, raced);
    return raced;
}

void mb_job_race_enter_all(mb_job_race *job_race, const json_t *candidates)
{
    for (size_t i = 0; i < json_array_size(candidates); i++)
        mb_job_race_enter(job_race, job_race->job, json_array_get(candidates, i));
}

bool mb_leads(const mb_raced_variant *raced, const mb_raced_variant *best)
{
    return raced->record &&
           (!best || !best->record ||
            mb_real(raced->record, "relative") < mb_real(best->record, "relative"));
}

static double state_bytes(const mb_tuner_job *job)
{
    return mb_real(mb_job_best(job, MB_CONTENDERS), "state_bytes");
}

guint mb_race_group_end(const GPtrArray *jobs, guint first)
{
    double bytes = state_bytes(jobs->pdata[first]);
    guint end = first + 1;
    for (; end < MIN(jobs->len, first + MB_RACE_PROBLEMS); end++) {
        bytes += state_bytes(jobs->pdata[end]);
        if (bytes > (double)MB_RACE_BYTES)
            break;
    }
    return end;
}

double mb_race_seconds(const mb_tuner_job *job, size_t variant_count, double rounds)
{
    return rounds * mb_visits_per_round(variant_count) * job->visit_seconds;
}

/* A job's race while it runs. */
typedef struct {
    mb_device_tuner *device_tuner;
    mb_job_race *job_race;
    json_t *records;
    mb_launch_clocks *launches;
} running_race;

/* A failure is recorded at once, so that an interrupted race does not meet it again. */
static bool visit(void *context, size_t which, double *ns)
{
    running_race *self = context;
    mb_tuner_job *job = mb_raced_variant_at(self->job_race, which)->job;
    json_t *record = json_array_get(self->records, which);
    if (mb_must_stop(self->device_tuner))
        return false;
    mb_switch_job(self->device_tuner, self->job_race->job);
    if (!mb_candidate_visit(self->device_tuner, job, record, &self->launches[which], ns)) {
        mb_candidate_record(self->device_tuner, job, record);
        return false;
    }
    if (which == 0 && !json_object_get(record, "visits"))
        json_object_set_new(record, "visits", json_array());
    if (which == 0)
        json_array_append_new(json_object_get(record, "visits"), json_real(*ns));
    return true;
}

static double now(G_GNUC_UNUSED void *context)
{
    return mb_now();
}

static mb_timed_set begin_race(running_race *self, mb_device_tuner *device_tuner,
                               mb_job_race *job_race, const char *phase)
{
    size_t count = job_race->raced_variants->len;
    *self = (running_race){device_tuner, job_race, json_array(), g_new0(mb_launch_clocks, count)};
    for (size_t i = 0; i < count; i++) {
        const mb_raced_variant *raced = mb_raced_variant_at(job_race, i);
        bool fewer = raced->walkers < raced->job->walkers;
        json_t *record =
            mb_candidate_new(raced->job, raced->knobs, raced->walkers, fewer ? "walkers" : phase);
        const json_t *screening = mb_job_screening(raced->job, raced->knobs, raced->walkers);
        mb_json_copy_member(record, screening, "local_bytes");
        mb_json_copy_member(record, screening, "private_bytes");
        json_array_append_new(self->records, record);
    }
    job_race->series = g_new0(mb_samples, count);
    return (mb_timed_set){{visit, now, self}, count, job_race->series};
}

static mb_estimate own_time(const json_t *record)
{
    const json_t *samples = json_object_get(record, "samples");
    double ns[MB_MAX_SAMPLES] = {0};
    size_t count = MIN(json_array_size(samples), MB_MAX_SAMPLES);
    for (size_t i = 0; i < count; i++)
        ns[i] = json_number_value(json_array_get(samples, i));
    mb_estimate time = mb_hodges_lehmann(ns, count);
    return (mb_estimate){mb_real(record, "ns"), time.low, time.high};
}

/* The anchor's times in this job's semifinals. */
static GArray *earlier_times(const mb_raced_variant *anchor)
{
    GArray *times = g_array_new(FALSE, FALSE, sizeof(mb_estimate));
    size_t i = 0;
    const json_t *record = NULL;
    json_array_foreach (anchor->job->results, i, record)
        if (mb_succeeded(record) && mb_is(record, "phase", "semifinal") &&
            mb_walkers_of(record) == anchor->walkers &&
            json_equal(mb_knobs_of(record), anchor->knobs)) {
            mb_estimate time = own_time(record);
            g_array_append_val(times, time);
        }
    return times;
}

static void set_times(const running_race *self, size_t which, const GArray *earlier,
                      bool with_intervals)
{
    const mb_samples *anchor = self->job_race->series;
    const mb_samples *series = &anchor[which];
    json_t *record = json_array_get(self->records, which);
    mb_estimate ns =
        mb_anchored_time(series, anchor, (const mb_estimate *)(void *)earlier->data, earlier->len);
    mb_estimate relative = mb_relative_time(series, anchor);
    json_auto_t *times = json_pack(
        "{sn so so sf}", "anchor", "samples", mb_json_reals(series->ns, series->count),
        "anchor_samples", mb_json_reals(series->anchor, series->count), "relative", relative.value);
    json_auto_t *bounds = json_pack("{sf sf sf sf}", "relative_low", relative.low, "relative_high",
                                    relative.high, "ci_low", ns.low, "ci_high", ns.high);
    json_object_update(record, times);
    mb_candidate_set_time(record, ns.value, &self->launches[which]);
    if (with_intervals)
        json_object_update(record, bounds);
}

/* The anchor comes first, so that the others can name it. */
static void record_variants(const running_race *self)
{
    const json_t *anchor = json_array_get(self->records, 0);
    for (guint i = 0; i < self->job_race->raced_variants->len; i++) {
        mb_raced_variant *raced = self->job_race->raced_variants->pdata[i];
        json_t *record = json_array_get(self->records, i);
        if (!mb_succeeded(record) || !mb_succeeded(anchor))
            raced->record = NULL;
        if (!raced->record)
            continue;
        json_object_set(record, "anchor", json_object_get(anchor, "id"));
        mb_candidate_record(self->device_tuner, raced->job, record);
    }
}

static void finish_race(running_race *self, bool completed, bool with_intervals)
{
    mb_job_race *job_race = self->job_race;
    const bool timed = completed && !job_race->series[0].failed;
    g_autoptr(GArray) earlier = earlier_times(mb_raced_variant_at(job_race, 0));
    for (guint i = 0; timed && i < job_race->raced_variants->len; i++) {
        mb_raced_variant *raced = job_race->raced_variants->pdata[i];
        if (job_race->series[i].failed)
            continue;
        set_times(self, i, earlier, with_intervals);
        raced->series = &job_race->series[i];
        raced->record = json_array_get(self->records, i);
    }
    if (timed && job_race->choose_for_energy) {
        g_autoptr(GPtrArray) chosen =
            job_race->choose_for_energy(self->device_tuner, job_race->context);
        mb_measure_energy(self->device_tuner, job_race->job, chosen);
    }
    record_variants(self);
    json_decref(self->records);
    g_free(self->launches);
}

void mb_hold_race(mb_device_tuner *device_tuner, mb_job_race *const *job_races, size_t count,
                  const char *phase, double seconds, double overtime)
{
    g_autofree running_race *running = g_new0(running_race, count + 1);
    g_autofree mb_timed_set *sets = g_new0(mb_timed_set, count + 1);
    size_t used = 0;
    for (size_t i = 0; i < count; i++)
        if (job_races[i]->raced_variants->len > 0) {
            sets[used] = begin_race(&running[used], device_tuner, job_races[i], phase);
            used++;
        }
    mb_build_pool_wait(device_tuner->build_pool);
    mb_client_release(device_tuner->client, true);
    double began = mb_now();
    mb_race(sets, used, seconds, overtime,
            device_tuner->tuning->seed + (uint32_t)device_tuner->tuner->next_candidate);
    bool completed = !mb_must_stop(device_tuner);
    bool with_intervals = g_str_equal(phase, "final") || mb_now() - began >= LONG_RACE;
    for (size_t i = 0; i < used; i++)
        finish_race(&running[i], completed, with_intervals);
    mb_client_release(device_tuner->client, true);
}
