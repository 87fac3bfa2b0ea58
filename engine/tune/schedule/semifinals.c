/* The semifinals choose each job's anchor: the variant that is expected to win, and around which
 * the figures' experiments are built. Screening is too rough for that, so the leaders are raced. */
#include "engine/tune/schedule/race.h"

enum { MOST_PLACES = 7, FEWEST_PLACES = 2, MOST_RUNNERS_UP = 2, MOST_CHALLENGERS = 3 };
static const double IN_REACH = 1.4;  /* of the fastest screened, for a place */
static const double CLOSE_RUN = 1.1; /* of the anchor, for a runner-up to go on to the finals */

static void add_within(json_t *list, const mb_tuner_job *job, const json_t *record, double reach)
{
    if (record && mb_screened_time(job, record) <= reach)
        json_array_append(list, (json_t *)record);
}

/* The leaders that so many seconds have room for, but at least two. A control launch may be wrong
 * about a slow period, so it can let a variant in, but never keep out the one that really was
 * fastest. */
static json_t *leaders(const mb_tuner_job *job, double seconds)
{
    size_t places = MOST_PLACES;
    while (places > FEWEST_PLACES && mb_race_seconds(job, places, MB_FEWEST_ROUNDS) > seconds)
        places--;
    json_t *list = mb_job_ranking(job, MB_AS_TIMED, 1);
    double reach = IN_REACH * mb_fastest_sample(json_array_get(list, 0));
    json_auto_t *ranking = mb_job_ranking(job, MB_CONTENDERS, places);
    for (size_t i = 0; i < json_array_size(ranking); i++)
        add_within(list, job, json_array_get(ranking, i), reach);
    /* The leaders of a long search are lucky, so the best start gets a wider margin. */
    add_within(list, job, mb_job_best(job, MB_STARTING_VARIANTS), IN_REACH * reach);
    return list;
}

static mb_job_race *race_of_finalists(mb_tuner_job *job)
{
    mb_job_race *job_race = mb_job_race_new(job);
    mb_job_race_enter_all(job_race, job->finalists);
    return job_race;
}

void mb_seed_finalists(mb_tuner_job *job, double seconds)
{
    json_decref(job->finalists);
    job->finalists = leaders(job, seconds);
}

static int by_relative(const void *left, const void *right)
{
    double a = mb_real(*(json_t *const *)left, "relative");
    double b = mb_real(*(json_t *const *)right, "relative");
    return (a > b) - (a < b);
}

/* If the anchor of the race failed, the job keeps the finalists that it has. */
static void advance_the_best(const mb_job_race *job_race)
{
    g_autoptr(GPtrArray) timed = g_ptr_array_new();
    for (guint i = 0; i < job_race->raced_variants->len; i++)
        if (mb_raced_variant_at(job_race, i)->record)
            g_ptr_array_add(timed, (void *)mb_raced_variant_at(job_race, i)->record);
    if (timed->len == 0)
        return;
    g_ptr_array_sort(timed, by_relative);
    json_array_clear(job_race->job->finalists);
    for (guint i = 0; i < MIN(timed->len, 1 + MOST_RUNNERS_UP); i++)
        if (mb_real(timed->pdata[i], "relative") <=
            CLOSE_RUN * mb_real(timed->pdata[0], "relative"))
            json_array_append(job_race->job->finalists, timed->pdata[i]);
}

/* On a noisy machine, more rounds are worth more than more experiments. */
static void plan_rounds(const GPtrArray *job_races)
{
    g_autoptr(GArray) needs = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint i = 0; i < job_races->len; i++) {
        const mb_job_race *job_race = job_races->pdata[i];
        for (guint rival = 1; rival < job_race->raced_variants->len; rival++)
            if (mb_raced_variant_at(job_race, rival)->record) {
                double rounds = mb_rounds_needed(&job_race->series[rival]);
                g_array_append_val(needs, rounds);
            }
    }
    double rounds = mb_median((const double *)(void *)needs->data, needs->len).value;
    for (guint i = 0; i < job_races->len && rounds > MB_ROUNDS; i++)
        ((mb_job_race *)job_races->pdata[i])->job->extra_rounds =
            MIN(rounds, MB_NOISY_ROUNDS) - MB_ROUNDS;
}

/* Without the time for a race, the leaders go straight to the finals. */
static void hold_semifinal(mb_device_tuner *device_tuner, const GPtrArray *jobs, guint first,
                           guint end, double seconds_each)
{
    g_autoptr(GPtrArray) job_races = mb_job_races_new();
    double seconds = 0;
    for (guint i = first; i < end; i++) {
        mb_tuner_job *job = jobs->pdata[i];
        mb_seed_finalists(job, seconds_each);
        g_autoptr(mb_job_race) job_race = race_of_finalists(job);
        if (job_race->raced_variants->len < 2 ||
            mb_race_seconds(job, FEWEST_PLACES, MB_FEWEST_ROUNDS) > seconds_each)
            continue;
        seconds +=
            MIN(seconds_each, mb_race_seconds(job, job_race->raced_variants->len, MB_ROUNDS));
        g_ptr_array_add(job_races, g_steal_pointer(&job_race));
    }
    mb_hold_race(device_tuner, (mb_job_race **)job_races->pdata, job_races->len, "semifinal",
                 seconds, 0);
    for (guint i = 0; i < job_races->len; i++)
        advance_the_best(job_races->pdata[i]);
    plan_rounds(job_races);
}

void mb_hold_semifinals(mb_device_tuner *device_tuner, const GPtrArray *jobs, double seconds_each)
{
    for (guint first = 0, end = 0; first < jobs->len && !mb_must_stop(device_tuner); first = end) {
        end = mb_race_group_end(jobs, first);
        hold_semifinal(device_tuner, jobs, first, end, seconds_each);
    }
}

void mb_hold_run_off(mb_device_tuner *device_tuner, mb_tuner_job *job, double most_seconds)
{
    g_autoptr(mb_job_race) job_race = race_of_finalists(job);
    double seconds = mb_race_seconds(job, job_race->raced_variants->len, MB_NOISY_ROUNDS);
    if (job_race->raced_variants->len < 2 || job->extra_rounds == 0 || seconds > most_seconds)
        return;
    mb_hold_race(device_tuner, &job_race, 1, "semifinal", seconds, 0);
    advance_the_best(job_race);
}

bool mb_challenge_anchor(mb_device_tuner *device_tuner, mb_tuner_job *job)
{
    const json_t *anchor = mb_job_anchor(job);
    if (!anchor)
        return false;
    double ns = MIN(mb_fastest_sample(anchor),
                    mb_fastest_sample(mb_job_screening(job, mb_knobs_of(anchor), job->walkers)));
    json_auto_t *ranking = mb_job_ranking(job, MB_CONTENDERS, MOST_PLACES + MOST_CHALLENGERS);
    g_autoptr(mb_job_race) job_race = mb_job_race_new(job);
    mb_job_race_enter(job_race, job, anchor);
    size_t i = 0;
    const json_t *record = NULL;
    json_array_foreach (ranking, i, record)
        if (job_race->raced_variants->len <= MOST_CHALLENGERS &&
            mb_screened_time(job, record) < ns &&
            !mb_job_result(job, mb_knobs_of(record), job->walkers, "semifinal"))
            mb_job_race_enter(job_race, job, record);
    if (job_race->raced_variants->len < 2)
        return false;
    mb_hold_race(device_tuner, &job_race, 1, "semifinal", 0, 0);
    for (i = 1; i < job_race->raced_variants->len; i++) {
        const mb_raced_variant *challenger = mb_raced_variant_at(job_race, i);
        if (challenger->record && mb_replaces_anchor(challenger->series, job_race->series)) {
            advance_the_best(job_race);
            return true;
        }
    }
    return mb_job_anchor(job) != anchor;
}
