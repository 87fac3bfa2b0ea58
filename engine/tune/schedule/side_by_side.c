#include "engine/tune/schedule/side_by_side.h"

#include "engine/base/clock.h"
#include "engine/base/text.h"
#include "engine/tune/schedule/private.h"

typedef struct {
    json_t *record;
    mb_launch_clocks launches;
    int64_t steps; /* of its last timed launch */
} timed_variant;

typedef struct timed_job timed_job;

struct timed_job {
    mb_device_tuner *device_tuner;
    mb_tuner_job *job;
    const timed_job *model;  /* the same problem on the first device; NULL on that device */
    timed_variant *variants; /* one for each point of the space */
    GPtrArray *working;      /* those that are in the race. The first is the anchor */
    mb_samples *series;      /* for each of these */
};

void mb_tuner_set_source(mb_tuner *tuner, size_t device, const char *text)
{
    g_autofree char *hash = mb_text_hash(text);
    json_t *source = mb_json_with(json_array_get(tuner->headers, 0), "hash", json_string(hash));
    json_object_set_new(source, "text", mb_json_string(text));
    json_array_insert_new(tuner->headers, 1, source);
    size_t i = 0;
    json_t *header = NULL;
    json_array_foreach (tuner->headers, i, header)
        if (mb_is(header, "type", "job") && mb_int(header, "device") == (int64_t)device)
            json_object_set_new(header, "source_hash", json_string(hash));
}

/* A failure is recorded at once. */
static bool visit_variant(timed_job *self, timed_variant *variant, double *ns)
{
    mb_device_tuner *device_tuner = self->device_tuner;
    json_t *record = variant->record;
    if (mb_must_stop(device_tuner))
        return false;
    mb_switch_job(device_tuner, self->job);
    json_auto_t *request = mb_candidate_request("visit", self->job, record);
    if (self->model)
        json_object_set_new(request, "steps",
                            json_integer(self->model->variants[variant - self->variants].steps));
    const int64_t fewest = variant->launches.count ? mb_int(record, "steps") : INT64_MAX;
    json_auto_t *answer =
        mb_succeeded(record) ? mb_candidate_call(device_tuner, record, request, 0) : NULL;
    mb_client_release(device_tuner->client, true); /* so that every visit starts from one state */
    mb_switch_job(device_tuner, NULL);
    if (!answer) {
        mb_candidate_record(device_tuner, self->job, record);
        return false;
    }
    *ns = mb_real(answer, "ns");
    variant->steps = mb_int(answer, "steps");
    json_object_set_new(record, "steps", json_integer(MIN(fewest, variant->steps)));
    mb_count_launch(&variant->launches, answer);
    return true;
}

static bool visit(void *context, size_t which, double *ns)
{
    timed_job *self = context;
    return visit_variant(self, self->working->pdata[which], ns);
}

static double now(G_GNUC_UNUSED void *context)
{
    return mb_now();
}

/* The first visit builds and verifies a variant. Its time is not used. */
static void verify_variants(timed_job *self)
{
    const mb_tuner_job *job = self->job;
    for (size_t point = 0; point < mb_space_size(job->space); point++) {
        timed_variant *variant = &self->variants[point];
        json_auto_t *knobs = mb_space_knobs(job->space, point);
        variant->record = mb_candidate_new(job, knobs, job->walkers, "final");
        double ns = 0;
        if (!mb_job_excludes(job, knobs) && visit_variant(self, variant, &ns))
            g_ptr_array_add(self->working, variant);
        variant->launches = (mb_launch_clocks){0};
    }
}

/* False if an anchor has failed, which ends the timing of its job. */
static bool race(const GPtrArray *jobs, double end, uint32_t seed)
{
    g_autoptr(GArray) sets = g_array_new(FALSE, FALSE, sizeof(mb_timed_set));
    for (guint i = 0; i < jobs->len; i++) {
        timed_job *self = jobs->pdata[i];
        for (guint j = self->working->len; j-- > 0;)
            if (!mb_succeeded(((const timed_variant *)self->working->pdata[j])->record))
                g_ptr_array_remove_index(self->working, j);
        const mb_timed_set set = {{visit, now, self}, self->working->len, self->series};
        if (set.count > 0 && !mb_must_stop(self->device_tuner))
            g_array_append_val(sets, set);
    }
    mb_race((mb_timed_set *)(void *)sets->data, sets->len, MAX(end - mb_now(), 0), 0, seed);
    for (guint i = 0; i < sets->len; i++)
        if (g_array_index(sets, mb_timed_set, i).series->failed)
            return false;
    return true;
}

static json_t *record_of(const timed_job *self, size_t which)
{
    return ((const timed_variant *)self->working->pdata[which])->record;
}

static json_t *id_of(const timed_job *self, size_t which)
{
    return json_object_get(record_of(self, which), "id");
}

static void record_times(timed_job *self, size_t which)
{
    const timed_variant *variant = self->working->pdata[which];
    const mb_samples *own = &self->series[which];
    const mb_estimate ns = mb_anchored_time(own, self->series, NULL, 0);
    const mb_estimate relative = mb_relative_time(own, self->series);
    json_auto_t *times = json_pack("{sO so so sf sf sf sf sf}", "anchor", id_of(self, 0), "samples",
                                   mb_json_reals(own->ns, own->count), "anchor_samples",
                                   mb_json_reals(own->anchor, own->count), "relative",
                                   relative.value, "relative_low", relative.low, "relative_high",
                                   relative.high, "ci_low", ns.low, "ci_high", ns.high);
    json_object_update(variant->record, times);
    mb_candidate_set_time(variant->record, ns.value, &variant->launches);
    mb_candidate_record(self->device_tuner, self->job, variant->record);
}

static void warn_of_disturbance(const timed_job *self)
{
    size_t whole = 1;
    while (whole < self->working->len && !self->series[whole].failed)
        whole++;
    mb_warn_of_disturbance(self->device_tuner, self->job, mb_find_disturbance(self->series, whole),
                           record_of(self, 0));
}

static void conclude(timed_job *self)
{
    mb_tuner_job *job = self->job;
    json_t *verdict = json_pack("{ss sI sI sn sn sn s[] sn}", "type", "verdict", "job",
                                (json_int_t)job->id, "walkers", (json_int_t)job->walkers,
                                "saturation", "winner", "baseline", "ties", "anchor");
    size_t winner = 0;
    for (size_t i = 0; i < self->working->len; i++) {
        if (self->series[i].failed)
            continue;
        record_times(self, i);
        if (mb_real(record_of(self, i), "ns") < mb_real(record_of(self, winner), "ns"))
            winner = i;
        if (mb_job_is_baseline(job, mb_knobs_of(record_of(self, i))))
            json_object_set(verdict, "baseline", id_of(self, i));
    }
    for (size_t i = 0; i < self->working->len; i++)
        if (i != winner && !self->series[i].failed &&
            !mb_beats(&self->series[winner], &self->series[i]))
            json_array_append(json_object_get(verdict, "ties"), id_of(self, i));
    if (self->working->len > 0) {
        json_object_set(verdict, "winner", id_of(self, winner));
        json_object_set(verdict, "anchor", id_of(self, 0));
        json_object_set(verdict, "pairs", mb_knobs_of(record_of(self, 0)));
        warn_of_disturbance(self);
    }
    job->verdict = json_incref(verdict);
    mb_emit_record(self->device_tuner->tuner, job, verdict);
}

/* Time the jobs of these devices in common rounds, until `end`. */
static void time_together(mb_tuner *tuner, timed_job *all, mb_device_tuner *first, size_t count,
                          double end)
{
    const size_t problems = tuner->problem_count;
    g_autoptr(GPtrArray) jobs = g_ptr_array_new();
    for (size_t problem = 0; problem < problems; problem++)
        for (size_t i = problem; i < tuner->jobs->len; i += problems)
            if (all[i].device_tuner >= first && all[i].device_tuner < first + count)
                g_ptr_array_add(jobs, &all[i]);
    for (guint i = 0; i < jobs->len; i++)
        verify_variants(jobs->pdata[i]);
    while (!race(jobs, end, tuner->tuning->seed))
        continue;
    for (guint i = 0; i < jobs->len; i++)
        if (!mb_must_stop(((timed_job *)jobs->pdata[i])->device_tuner))
            conclude(jobs->pdata[i]);
    for (size_t i = 0; i < count; i++)
        g_clear_pointer(&first[i].client, mb_client_free);
}

/* Times from different sessions would not be side by side. False if no job is open. */
static bool reopen_jobs(const mb_tuner *tuner)
{
    bool open = false;
    for (guint i = 0; i < tuner->jobs->len; i++)
        open |= !((const mb_tuner_job *)tuner->jobs->pdata[i])->verdict;
    for (guint i = 0; open && i < tuner->jobs->len; i++)
        json_decref(g_steal_pointer(&((mb_tuner_job *)tuner->jobs->pdata[i])->verdict));
    return open;
}

static void clear_job(timed_job *self)
{
    for (size_t point = 0; point < mb_space_size(self->job->space); point++)
        json_decref(self->variants[point].record);
    g_free(self->variants);
    g_ptr_array_unref(self->working);
    g_free(self->series);
}

bool mb_tuner_run_side_by_side(mb_tuner *tuner, const mb_worker_setup *workers, bool exclusive,
                               mb_error *error)
{
    const mb_tuning *tuning = tuner->tuning;
    const size_t devices = tuning->device_count, problems = tuner->problem_count;
    g_assert(tuner->jobs->len == devices * problems);
    while (json_array_size(tuner->headers) > 0) {
        mb_emit_record(tuner, NULL, json_incref(json_array_get(tuner->headers, 0)));
        json_array_remove(tuner->headers, 0);
    }
    if (!reopen_jobs(tuner))
        return true;
    g_autofree mb_device_tuner *device_tuners = g_new(mb_device_tuner, devices);
    for (size_t i = 0; i < devices; i++)
        device_tuners[i] =
            (mb_device_tuner){.tuner = tuner,
                              .tuning = tuning,
                              .device = tuning->devices[i],
                              .client = mb_client_new(&workers[i], tuning->devices[i], true)};
    g_autofree timed_job *jobs = g_new(timed_job, tuner->jobs->len);
    for (size_t i = 0; i < tuner->jobs->len; i++) {
        mb_tuner_job *job = tuner->jobs->pdata[i];
        const size_t points = mb_space_size(job->space);
        jobs[i] = (timed_job){.device_tuner = &device_tuners[i / problems],
                              .job = job,
                              .model = i < problems ? NULL : &jobs[i % problems],
                              .variants = g_new0(timed_variant, points),
                              .working = g_ptr_array_new(),
                              .series = g_new0(mb_samples, points)};
    }
    const size_t together = exclusive ? 1 : devices;
    for (size_t first = 0; first < devices; first += together)
        time_together(tuner, jobs, &device_tuners[first], together,
                      mb_now() +
                          (tuner->end - mb_now()) * (double)together / (double)(devices - first));
    for (size_t i = 0; i < tuner->jobs->len; i++)
        clear_job(&jobs[i]);
    return !tuner->error.fault || mb_error_copy(error, &tuner->error);
}
