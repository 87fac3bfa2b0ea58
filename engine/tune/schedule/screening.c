/* Screening builds and verifies a variant, and times a few launches to see whether it is worth
 * racing. */
#include "engine/tune/schedule/private.h"

enum { FEW_SAMPLES = 2, MOST_SAMPLES = 4 };
static const double NEAR = 1.3; /* within this factor of its rival, a variant gets a third launch */

typedef struct {
    mb_device_tuner *device_tuner;
    mb_tuner_job *job;
    json_t *record;
    mb_launch_clocks launches;
    double ns[MOST_SAMPLES], fastest;
} screening;

/* Add the build pool's answer to the record. False if that is already a failure. */
static bool collect_build(const screening *self)
{
    mb_device_tuner *device_tuner = self->device_tuner;
    json_auto_t *problem = mb_job_problem(self->job, mb_walkers_of(self->record));
    json_auto_t *built = mb_build_pool_collect(device_tuner->build_pool, self->job->workload,
                                               problem, mb_knobs_of(self->record));
    if (device_tuner->device->type == MB_CPU)
        mb_build_pool_wait(device_tuner->build_pool);
    return !built || mb_candidate_add_answer(self->record, built, mb_real(built, "build_s"));
}

static bool prepare(const screening *self, double rival, double deadline_s)
{
    mb_device_tuner *device_tuner = self->device_tuner;
    json_auto_t *request = mb_candidate_request("prepare", self->job, self->record);
    json_auto_t *how = json_pack("{sb sf}", "pace", true, "rival", rival);
    json_object_update(request, how);
    json_auto_t *answer = mb_candidate_call(device_tuner, self->record, request, deadline_s);
    if (!answer)
        return false;
    double spent = mb_real(self->record, "wall_s");
    device_tuner->slowest_build = MAX(device_tuner->slowest_build, spent);
    device_tuner->usual_build += (spent - device_tuner->usual_build) / 4;
    return true;
}

static bool sample(screening *self)
{
    double *ns = &self->ns[self->launches.count];
    if (!mb_candidate_sample(self->device_tuner, self->record, &self->launches, ns))
        return false;
    self->fastest = self->launches.count > 1 ? MIN(self->fastest, *ns) : *ns;
    return true;
}

/* A leader that fails here is recorded, and so excluded. The prepared variant is then gone. */
static bool visit_leader(const screening *self, const json_t *leader, double *ns)
{
    json_auto_t *record = mb_candidate_new(self->job, mb_knobs_of(leader), self->job->walkers,
                                           mb_text(self->record, "phase"));
    mb_launch_clocks launches = {0};
    if (mb_candidate_visit(self->device_tuner, self->job, record, &launches, ns))
        return true;
    mb_candidate_record(self->device_tuner, self->job, record);
    return false;
}

/* The variant for the control launch: the leader or, at another walker count, the same variant at
 * the count for ranking; or NULL. */
static const json_t *control_variant(const screening *self)
{
    const json_t *knobs = mb_knobs_of(self->record);
    if (mb_walkers_of(self->record) != self->job->walkers)
        return mb_job_screening(self->job, knobs, self->job->walkers);
    const json_t *leader = mb_job_best(self->job, MB_CONTENDERS);
    return json_equal(mb_knobs_of(leader), knobs) ? NULL : leader;
}

/* A variant may look slow because the machine was slow just then. A control launch of the leader
 * shows that, and is recorded as `gauge`. If it is slow, one more launch of the variant is timed
 * between two of the leader's, so that the slow period is known to have covered it. */
static bool time_control(screening *self)
{
    const json_t *leader = control_variant(self);
    if (!mb_succeeded(leader))
        return true;
    double usual = mb_screened_time(self->job, leader);
    double first = 0;
    if (!visit_leader(self, leader, &first))
        return true;
    double second = first;
    if (first > MB_SLOW_PERIOD * usual) {
        if (!sample(self))
            return false;
        if (!visit_leader(self, leader, &second))
            return true;
    }
    json_object_set_new(
        self->record, "gauge",
        json_pack("{sO sf}", "candidate", json_object_get(leader, "id"), "ns", MIN(first, second)));
    return true;
}

static bool screen(screening *self, double rival)
{
    for (int i = 0; i < FEW_SAMPLES; i++)
        if (!sample(self))
            return false;
    if ((self->fastest <= NEAR * rival && !sample(self)) || !time_control(self))
        return false;
    size_t count = self->launches.count;
    json_object_set_new(self->record, "samples", mb_json_reals(self->ns, count));
    mb_candidate_set_time(self->record, mb_median(self->ns, count).value, &self->launches);
    return true;
}

const json_t *mb_screen_variant(mb_device_tuner *device_tuner, mb_tuner_job *job,
                                const json_t *knobs, uint64_t walkers, const char *phase,
                                double rival, double deadline_s)
{
    if (mb_must_stop(device_tuner))
        return NULL;
    json_auto_t *record = mb_candidate_new(job, knobs, walkers, phase);
    screening self = {.device_tuner = device_tuner, .job = job, .record = record};
    mb_show_progress(device_tuner, device_tuner->job, phase);
    if (mb_succeeded(record) && collect_build(&self) && prepare(&self, rival, deadline_s) &&
        screen(&self, rival))
        mb_client_release(device_tuner->client, false);
    return mb_candidate_record(device_tuner, job, record);
}
