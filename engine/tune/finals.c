/* The best of a search owe part of their lead to luck. So they are timed afresh, side by side with
 * the baseline and the floors, and only these times are published. */
#include "engine/tune/session.h"
#include "engine/tune/store.h"
#include "engine/tune/worker.h"

static const double IN_REACH = 1.4;      /* of the fastest, for a finalist */
static const double SHORTEST_RACE = 1.2; /* seconds */

/* The contenders come first. */
typedef struct {
    mb_entrant entrants[MB_WORKER_SLOTS];
    size_t count, contenders;
    const mb_entrant *winner, *baseline, *floors[MB_MAX_FLOORS];
} final;

static const mb_entrant *enter(final *race, mb_tuner_job *job, const json_t *record)
{
    if (!record || mb_job_barred(job, mb_knobs_of(record)))
        return NULL;
    for (const mb_entrant *entrant = race->entrants; entrant < race->entrants + race->count;
         entrant++)
        if (entrant->job == job && json_equal(entrant->knobs, mb_knobs_of(record)))
            return entrant;
    race->entrants[race->count] =
        (mb_entrant){.job = job, .knobs = mb_knobs_of(record), .walkers = job->walkers};
    return &race->entrants[race->count++];
}

static void line_up(final *race, mb_tuner_job *job, double seconds)
{
    size_t places = (size_t)CLAMP(seconds / 1.7, 2, 7);
    json_auto_t *ranking = mb_job_ranking(job, MB_CONTENDERS, places);
    *race = (final){0};
    size_t i = 0;
    const json_t *record = NULL;
    json_array_foreach (ranking, i, record)
        if (mb_real(record, "ns") <= IN_REACH * mb_real(json_array_get(ranking, 0), "ns"))
            enter(race, job, record);
    /* The best start gets more leeway, as it may have been timed in a bad moment long ago. */
    const json_t *start = mb_job_best(job, MB_STARTERS);
    if (mb_real(start, "ns") <= IN_REACH * IN_REACH * mb_real(json_array_get(ranking, 0), "ns"))
        enter(race, job, start);
    race->contenders = race->count;
    race->baseline = enter(race, job, mb_job_best(job, MB_BASELINES));
    for (i = 0; i < job->floor_count && race->contenders > 0; i++)
        race->floors[i] =
            enter(race, job->floors[i].job, mb_job_decided(job->floors[i].job, "winner"));
}

/* Each time is taken relative to its round, so that a slow spell counts against nobody. */
static bool leads(const mb_entrant *entrant, const mb_entrant *best)
{
    return !best ||
           mb_paired_ratio(entrant->series.ns, best->series.ns, best->series.count).value < 1;
}

/* A contender may be the baseline at another size. The better size counts, or else the speed-up
 * would be flattered. */
static void judge(final *race, const mb_tuner_job *job)
{
    for (const mb_entrant *next = race->entrants; next < race->entrants + race->contenders;
         next++) {
        if (leads(next, race->winner))
            race->winner = next;
        if (mb_job_is_baseline(job, next->knobs) && leads(next, race->baseline))
            race->baseline = next;
    }
}

static void warn_of_disturbance(mb_session *session, const mb_tuner_job *job, const final *race)
{
    mb_samples series[MB_WORKER_SLOTS];
    for (size_t i = 0; i < race->count; i++)
        series[i] = race->entrants[i].series;
    mb_disturbance seen = mb_diagnose(series, race->count);
    if (seen.drift > 0)
        mb_warn(session, job, "throttling",
                "launches became %.0f%% slower during the finals. The device may be throttling: "
                "check its cooling and power limit, or fix its clocks",
                100 * seen.drift);
    if (seen.drift < 0)
        mb_warn(session, job, "drift",
                "launches became %.0f%% faster during the finals. Fix the device's clocks, or "
                "raise the budget for a longer warm-up",
                -100 * seen.drift);
    if (seen.busy)
        mb_warn(session, job, "busy",
                "successive launches differ by %.0f%%, so the machine seems busy. Stop other work "
                "on it, or ask for a whole node, and run again",
                100 * seen.scatter);
}

static void record_floors(mb_session *session, const mb_tuner_job *job, const final *race)
{
    for (size_t i = 0; i < job->floor_count; i++) {
        if (!race->floors[i] || !race->winner)
            continue;
        const json_t *floor = race->floors[i]->record;
        double ns = job->floors[i].scale * mb_real(floor, "ns");
        mb_emit(session->tuner, job,
                json_pack("{ss sI ss sf sO ss*}", "type", "floor", "job", (json_int_t)job->id,
                          "name", job->floors[i].name, "ns", ns, "candidate",
                          json_object_get(floor, "id"), "skipped_by", job->floors[i].skipped_by));
    }
}

static json_t *id_of(const mb_entrant *entrant)
{
    return entrant ? json_integer(mb_int(entrant->record, "id")) : json_null();
}

static void give_verdict(mb_session *session, mb_tuner_job *job, const final *race,
                         uint64_t saturation)
{
    json_t *ties = json_array();
    for (const mb_entrant *next = race->entrants; next < race->entrants + race->contenders; next++)
        if (next != race->winner && !mb_beats(&race->winner->series, &next->series))
            json_array_append_new(ties, id_of(next));
    job->verdict =
        json_pack("{ss sI sI so so so so}", "type", "verdict", "job", (json_int_t)job->id,
                  "walkers", (json_int_t)job->walkers, "saturation",
                  saturation ? json_integer((json_int_t)saturation) : json_null(), "winner",
                  id_of(race->winner), "baseline", id_of(race->baseline), "ties", ties);
    mb_emit(session->tuner, job, json_incref(job->verdict));
}

/* A stored winner stays if it is faster and a narrowed space gave it no chance to defend itself. */
static void store_winner(mb_session *session, const mb_tuner_job *job, const json_t *winner,
                         uint64_t saturation)
{
    json_auto_t *problem = mb_job_problem(job, job->walkers);
    json_auto_t *key = mb_store_key(job->workload, problem, job->device, job->source_hash);
    json_auto_t *old = mb_store_get(key);
    if (old && mb_real(old, "ns") < mb_real(winner, "ns") &&
        !mb_job_result(job, mb_knobs_of(old), job->walkers, NULL) &&
        !mb_job_barred(job, mb_knobs_of(old)))
        return;
    mb_error error = {0};
    if (!mb_store_put(key, winner, saturation, &error))
        mb_warn(session, job, "store", "the winner is not stored for later runs: %s", error.text);
}

/* False if an entrant failed, which bars it from the next attempt. */
static bool hold_final(mb_session *session, mb_tuner_job *job)
{
    bool curve = job->automatic && !job->floor_of;
    double seconds = session->finals_seconds * (job->floor_of ? MB_FLOOR_FINALS : curve ? 0.7 : 1);
    g_autofree final *race = g_new(final, 1);
    mb_find_foothold(session, job);
    line_up(race, job, seconds);
    if (race->count > 0 && !mb_trial_race(session, race->entrants, race->count, "final", seconds))
        return false;
    judge(race, job);
    uint64_t saturation =
        race->winner && curve ? mb_walker_curve(session, job, race->winner->record) : 0;
    if (race->winner) {
        mb_measure_costs(session, job, race->winner->knobs);
        mb_measure_solution(session, job, race->winner->knobs);
    }
    if (mb_halted(session) || (race->winner && mb_job_barred(job, race->winner->knobs)))
        return false;

    if (race->winner && !job->floor_of) {
        warn_of_disturbance(session, job, race);
        store_winner(session, job, race->winner->record, saturation);
    }
    record_floors(session, job, race);
    give_verdict(session, job, race, saturation);
    return true;
}

/* A floor's winner is timed afresh beside each job that it bounds. So it needs finals of its own
 * only to be chosen, where there is a choice and time for it. */
static bool wins_unopposed(mb_session *session, mb_tuner_job *floor)
{
    double seconds = session->finals_seconds * MB_FLOOR_FINALS;
    g_autofree final *race = g_new(final, 1);
    line_up(race, floor, seconds);
    if (race->contenders == 0 || (race->contenders > 1 && seconds >= SHORTEST_RACE))
        return false;
    race->contenders = 1;
    race->entrants[0].record = mb_job_best(floor, MB_CONTENDERS);
    race->winner = &race->entrants[0];
    give_verdict(session, floor, race, 0);
    return true;
}

void mb_conclude(mb_session *session, mb_tuner_job *job)
{
    mb_turn_to(session, job);
    if (mb_halted(session) || (job->floor_of && wins_unopposed(session, job)))
        return;
    while (!mb_halted(session) && !hold_final(session, job))
        continue;
}
