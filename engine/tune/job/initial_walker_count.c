#include "engine/tune/job/initial_walker_count.h"

enum {
    CPU_SENSIBLE_GROUP = 16, /* a CPU runs a group's items in turn; large groups gain it nothing */
    STATES_AT_ONCE = 16,     /* states that the device must have room for, during finals */
    MAX_WALKERS = 1 << 24,
    CPU_UNIT_WORK = 1 << 19, /* per compute unit and step, to outweigh the cost of a launch */
    GPU_UNIT_WORK = 1 << 17,
};

/* Every candidate loads and saves the whole state, so its size bounds what one costs. The more a
 * larger count is needed, the larger the state may grow. */
static const uint64_t BYTES_FOR_HEADROOM = (uint64_t)64 << 20;
static const uint64_t BYTES_FOR_THE_WIDEST = (uint64_t)320 << 20;
static const uint64_t BYTES_FOR_SATURATION = (uint64_t)1024 << 20;

static uint64_t bytes_per_walker(const mb_tuner_job *job)
{
    json_auto_t *single = mb_job_problem(job, 1);
    g_autoptr(mb_problem) problem = mb_problem_new(job->workload, single);
    return 1 + mb_walker_bytes(problem);
}

/* 0 if the variant is outside the space, is declined, or has a group larger than `most_local`. */
static uint64_t width_of(const mb_tuner_job *job, const json_t *knobs, size_t most_local)
{
    json_auto_t *problem = mb_job_problem(job, 1);
    mb_plan plan;
    bool sensible = mb_space_find(job->space, knobs) >= 0 &&
                    mb_workload_plan(job->workload, problem, knobs, job->device, &plan, NULL) &&
                    plan.local <= most_local;
    return sensible ? plan.width : 0;
}

/* The widest variant that differs from `start` in one knob: its width, and a new reference. */
static json_t *widest_near(const mb_tuner_job *job, const json_t *start, uint64_t *widest)
{
    const json_t *narrowing = json_object_get(job->description, "only");
    json_t *found = NULL;
    *widest = 0;
    for (size_t knob = 0; knob < mb_space_knob_count(job->space); knob++) {
        const char *name = mb_space_knob_name(job->space, knob);
        bool any_group = job->device->type != MB_CPU || json_object_get(narrowing, name);
        size_t i = 0;
        json_t *value = NULL;
        json_array_foreach (mb_space_knob_values(job->space, knob), i, value) {
            json_auto_t *knobs = mb_json_with(start, name, json_incref(value));
            uint64_t width = width_of(job, knobs, any_group ? SIZE_MAX : CPU_SENSIBLE_GROUP);
            if (width > *widest) {
                *widest = width;
                json_decref(found);
                found = json_incref(knobs);
            }
        }
    }
    return found;
}

/* The best variant is about as wide as a chosen start. Where none was chosen, it may be anywhere,
 * so the knobs are widened one after another. */
static uint64_t widest_sensible(const mb_tuner_job *job, const json_t *start)
{
    uint64_t before = 0;
    uint64_t widest = 0;
    json_auto_t *knobs = widest_near(job, start, &widest);
    while (!job->guided && widest > before) {
        json_auto_t *last = knobs;
        before = widest;
        knobs = widest_near(job, last, &widest);
    }
    return MAX(widest, before);
}

static bool fits(const mb_tuner_job *job, uint64_t walkers)
{
    json_auto_t *problem = mb_job_problem(job, walkers * STATES_AT_ONCE);
    return walkers <= MAX_WALKERS && mb_workload_check(job->workload, problem, job->device, NULL);
}

static void grow(mb_tuner_job *job, uint64_t wanted, uint64_t limit)
{
    while (job->walkers < wanted && 2 * job->walkers <= MIN(limit, job->most_walkers))
        job->walkers *= 2;
}

/* A large walker spans many work-groups, so one may be enough. */
static void count_large_walkers(mb_tuner_job *job)
{
    json_auto_t *problem = mb_job_problem(job, 1);
    uint64_t per_unit = job->device->type == MB_GPU ? GPU_UNIT_WORK : CPU_UNIT_WORK;
    uint64_t wanted = job->device->units * per_unit / mb_workload_work(job->workload, problem);
    job->walkers = 1;
    grow(job, MAX(wanted, job->start_width), job->most_walkers);
}

void mb_initial_walker_count(mb_tuner_job *job)
{
    const bool large = job->workload->kind == MB_LARGE_WALKERS;
    const uint64_t bytes = bytes_per_walker(job);
    uint64_t widest = 1;
    job->start_width = 1;
    size_t i = 0;
    const json_t *start = NULL;
    json_array_foreach (job->starts, i, start) {
        uint64_t own = width_of(job, start, SIZE_MAX);
        uint64_t near = widest_sensible(job, start);
        job->start_width = MAX(job->start_width, own);
        widest = MAX(widest, MAX(own, near));
    }

    uint64_t units = MAX(job->device->units, 1);
    job->most_walkers = large ? 1 : units;
    while (job->most_walkers > 1 && !fits(job, job->most_walkers))
        job->most_walkers /= 2;
    while (2 * job->most_walkers * bytes <= BYTES_FOR_SATURATION &&
           fits(job, 2 * job->most_walkers))
        job->most_walkers *= 2;

    if (large) {
        count_large_walkers(job);
        return;
    }
    job->walkers = MIN(units, job->most_walkers);
    grow(job, units * job->start_width, job->most_walkers);
    grow(job, units * widest, BYTES_FOR_THE_WIDEST / bytes);
    if (job->device->type == MB_GPU) /* it hides latency better with several groups on each unit */
        grow(job, 2 * units * widest, BYTES_FOR_HEADROOM / bytes);
}
