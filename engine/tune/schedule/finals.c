/* The finals, which choose each job's winner. The best variants of a search owe part of their lead
 * to luck. So they are timed afresh, together with the baseline, the floors and all that the
 * figures show, and only these times are published. */
#include "engine/base/clock.h"
#include "engine/tune/records/winner_store.h"
#include "engine/tune/schedule/race.h"

static const double MOST_OVERTIME = 2; /* noisy finals grow into time that nothing else needs */

typedef struct {
    mb_tuner_job *job;
    mb_job_race *job_race;
    const mb_raced_variant *anchor, *winner, *baseline, *floors[MB_MAX_FLOORS];
} final;

static double planned_seconds(const mb_device_tuner *device_tuner, const mb_tuner_job *job)
{
    return MB_FINAL_PART * device_tuner->finals_seconds + mb_added_seconds(device_tuner, job);
}

static void enter_variants(mb_device_tuner *device_tuner, final *race, mb_tuner_job *job)
{
    *race = (final){.job = job, .job_race = mb_job_race_new(job)};
    mb_find_first_working_variant(device_tuner, job);
    if (!mb_job_anchor(job))
        mb_seed_finalists(job, planned_seconds(device_tuner, job) / 2);
    race->anchor = mb_job_race_enter(race->job_race, job, mb_job_anchor(job));
    mb_job_race_enter_all(race->job_race, job->finalists);
    mb_job_race_enter_all(race->job_race, job->covered);
    if (device_tuner->tuning->minimise_energy) {
        json_auto_t *leaders =
            mb_job_ranking(job, MB_CONTENDERS, mb_energy_rivals(device_tuner, job));
        mb_job_race_enter_all(race->job_race, leaders);
    }
    race->baseline = mb_job_race_enter(race->job_race, job, mb_job_best(job, MB_BASELINES));
    for (size_t i = 0; i < job->floor_count && race->anchor; i++)
        race->floors[i] = mb_job_race_enter(race->job_race, job->floors[i].job,
                                            mb_job_verdict_candidate(job->floors[i].job, "winner"));
}

static bool is_own(const final *race, const mb_raced_variant *raced)
{
    return raced->record && raced->job == race->job && raced->walkers == race->job->walkers &&
           !mb_job_excludes(race->job, raced->knobs);
}

/* Every variant within the space may win, whatever brought it here. */
static bool contends(const final *race, const mb_raced_variant *raced)
{
    return is_own(race, raced) && mb_space_find(race->job->space, raced->knobs) >= 0;
}

/* An anchor that has won a semifinal, or has figures built around it, keeps its place against a
 * mere tie. A raced variant may be the baseline at another size. The better size counts, or else
 * the speed-up would be overstated. */
static void choose_winner(final *race)
{
    bool anchor_is_favoured =
        mb_was_raced(mb_job_anchor(race->job)) || json_array_size(race->job->covered) > 0;
    race->winner = race->anchor;
    for (guint i = 0; i < race->job_race->raced_variants->len; i++) {
        const mb_raced_variant *next = mb_raced_variant_at(race->job_race, i);
        if (race->anchor && contends(race, next) && mb_leads(next, race->winner) &&
            (!anchor_is_favoured || mb_replaces_anchor(next->series, race->anchor->series)))
            race->winner = next;
        if (is_own(race, next) && mb_job_is_baseline(race->job, next->knobs) &&
            mb_leads(next, race->baseline))
            race->baseline = next;
    }
}

/* The fastest contender whose record is not in the list, or NULL. */
static const mb_raced_variant *next_fastest(const final *race, GPtrArray *records)
{
    const mb_raced_variant *best = NULL;
    for (guint i = 0; i < race->job_race->raced_variants->len; i++) {
        const mb_raced_variant *next = mb_raced_variant_at(race->job_race, i);
        if (contends(race, next) && !g_ptr_array_find(records, next->record, NULL) &&
            mb_leads(next, best))
            best = next;
    }
    return best;
}

/* The winner by time and, if energy is the objective, the next fastest. */
static GPtrArray *choose_for_energy(const mb_device_tuner *device_tuner, const void *context)
{
    final race = *(const final *)context;
    choose_winner(&race);
    const size_t most =
        device_tuner->tuning->minimise_energy ? mb_energy_rivals(device_tuner, race.job) : 1;
    GPtrArray *records = g_ptr_array_new();
    for (const mb_raced_variant *next = race.winner; next && records->len < most;
         next = next_fastest(&race, records))
        g_ptr_array_add(records, (void *)next->record);
    return records;
}

/* False if all whose energy was to be measured have failed. */
static bool choose_by_energy(final *race)
{
    const mb_raced_variant *best = NULL;
    for (guint i = 0; i < race->job_race->raced_variants->len; i++) {
        const mb_raced_variant *next = mb_raced_variant_at(race->job_race, i);
        const double nj = mb_real(next->record, "nj");
        if (contends(race, next) && nj > 0 && (!best || nj < mb_real(best->record, "nj")))
            best = next;
    }
    race->winner = best;
    return best != NULL;
}

static void warn_of_disturbance(mb_device_tuner *device_tuner, const final *race)
{
    g_autoptr(GArray) series = g_array_new(FALSE, FALSE, sizeof(mb_samples));
    for (guint i = 0; i < race->job_race->raced_variants->len; i++)
        if (is_own(race, mb_raced_variant_at(race->job_race, i)))
            g_array_append_vals(series, mb_raced_variant_at(race->job_race, i)->series, 1);
    mb_disturbance seen =
        mb_find_disturbance((const mb_samples *)(void *)series->data, series->len);
    mb_warn_of_disturbance(device_tuner, race->job, seen, race->winner->record);
}

static void record_floors(mb_device_tuner *device_tuner, const final *race)
{
    const mb_tuner_job *job = race->job;
    for (size_t i = 0; i < job->floor_count; i++) {
        const json_t *floor = race->floors[i] ? race->floors[i]->record : NULL;
        if (!floor)
            continue;
        double ns = job->floors[i].scale * mb_real(floor, "ns");
        mb_emit_record(device_tuner->tuner, job,
                       json_pack("{ss sI ss sf sO ss*}", "type", "floor", "job",
                                 (json_int_t)job->id, "name", job->floors[i].name, "ns", ns,
                                 "candidate", json_object_get(floor, "id"), "skipped_by",
                                 job->floors[i].skipped_by));
    }
}

static json_t *id_of(const json_t *record)
{
    return record ? json_integer(mb_int(record, "id")) : json_null();
}

static const json_t *record_of(const mb_raced_variant *raced)
{
    return raced ? raced->record : NULL;
}

/* `more` has the members that this job's verdict has besides the basic ones. It takes that
 * reference. */
static void give_verdict(mb_device_tuner *device_tuner, mb_tuner_job *job, const json_t *winner,
                         json_t *more)
{
    job->verdict = json_pack("{ss sI sI sn so sn s[]}", "type", "verdict", "job",
                             (json_int_t)job->id, "walkers", (json_int_t)job->walkers, "saturation",
                             "winner", id_of(winner), "baseline", "ties");
    json_object_update(job->verdict, more);
    json_decref(more);
    mb_emit_record(device_tuner->tuner, job, json_incref(job->verdict));
}

static json_t *outcome(const final *race, bool by_energy, uint64_t saturation)
{
    json_t *ties = json_array();
    for (guint i = 0; race->winner && i < race->job_race->raced_variants->len; i++) {
        const mb_raced_variant *next = mb_raced_variant_at(race->job_race, i);
        if (next != race->winner && contends(race, next) &&
            (by_energy ? mb_ties_in_energy(next->record, race->winner->record)
                       : !mb_beats(race->winner->series, next->series)))
            json_array_append_new(ties, id_of(next->record));
    }
    return json_pack("{so so so so sO* ss*}", "saturation",
                     saturation ? json_integer((json_int_t)saturation) : json_null(), "baseline",
                     id_of(record_of(race->baseline)), "ties", ties, "anchor",
                     id_of(record_of(race->anchor)), "pairs", race->job->pairs, "objective",
                     by_energy ? "energy" : NULL);
}

/* A stored winner stays if it is faster and a narrowed space kept it from being timed again. The
 * store serves simulations, which expect the fastest variant, so it takes no winner by energy. */
static void store_winner(mb_device_tuner *device_tuner, const mb_tuner_job *job,
                         const json_t *winner, uint64_t saturation)
{
    if (device_tuner->tuning->minimise_energy)
        return;
    json_auto_t *key = mb_job_store_key(job);
    json_auto_t *old = mb_store_get(key);
    bool old_is_sum = !json_object_get(old, "clock") && json_object_get(winner, "event_sum_ns");
    if (old && mb_real(old, "ns") < mb_real(winner, old_is_sum ? "event_sum_ns" : "ns") &&
        !mb_job_result(job, mb_knobs_of(old), job->walkers, NULL) &&
        !mb_job_excludes(job, mb_knobs_of(old)))
        return;
    json_auto_t *entry = mb_json_with(winner, "tried", mb_job_tried(job, MB_STORE_MAX_TRIED));
    mb_error error = {0};
    if (!mb_store_put(key, entry, saturation, &error))
        mb_warn(device_tuner, job, "store", "the winner is not stored for later runs: %s",
                error.text);
}

static double seconds_left(const mb_device_tuner *device_tuner)
{
    return device_tuner->end - mb_now() - MAX(device_tuner->time_to_solution_seconds, 0);
}

/* The time for the walker curve: its planned part, or its share of the time that is left if that is
 * more. */
static double curve_seconds(const mb_device_tuner *device_tuner)
{
    return MAX(MB_CURVE_PART * device_tuner->finals_seconds,
               seconds_left(device_tuner) / device_tuner->jobs->len / 2);
}

static bool has_dropped_out(const final *race, const mb_raced_variant *raced)
{
    return raced && !is_own(race, raced);
}

/* There is no verdict yet if the anchor, the baseline or the winner has failed, which excludes it
 * from the next attempt. */
static void decide(mb_device_tuner *device_tuner, final *race)
{
    mb_tuner_job *job = race->job;
    mb_switch_job(device_tuner, job);
    if (has_dropped_out(race, race->anchor))
        mb_drop_coverage(job);
    if (mb_must_stop(device_tuner) || has_dropped_out(race, race->anchor) ||
        has_dropped_out(race, race->baseline))
        return;
    choose_winner(race);
    const bool by_energy = device_tuner->tuning->minimise_energy;
    if (by_energy && race->winner && !choose_by_energy(race))
        return;
    const json_t *winner = record_of(race->winner);
    uint64_t saturation = winner && job->automatic ? mb_saturation(device_tuner, job, winner,
                                                                   curve_seconds(device_tuner))
                                                   : 0;
    if (winner) {
        mb_measure_tradeoffs(device_tuner, job, mb_knobs_of(winner));
        mb_measure_time_to_solution(device_tuner, job, mb_knobs_of(winner));
    }
    if (mb_must_stop(device_tuner) || has_dropped_out(race, race->winner))
        return;
    if (winner) {
        warn_of_disturbance(device_tuner, race);
        if (!device_tuner->tuning->retime)
            store_winner(device_tuner, job, winner, saturation);
        record_floors(device_tuner, race);
    }
    give_verdict(device_tuner, job, winner, outcome(race, by_energy, saturation));
}

/* What the finals of the open jobs may take, as a multiple of what was planned for them. */
static double time_factor(const mb_device_tuner *device_tuner, const GPtrArray *open)
{
    double planned = 0;
    double left = seconds_left(device_tuner);
    for (guint i = 0; i < open->len; i++) {
        planned += planned_seconds(device_tuner, open->pdata[i]);
        left -= mb_tradeoffs_seconds(device_tuner, open->pdata[i]) +
                mb_energy_seconds(device_tuner, open->pdata[i]) +
                MB_CURVE_PART * device_tuner->finals_seconds;
    }
    return CLAMP(left / planned, 0, MOST_OVERTIME);
}

/* Race as many of the first open jobs as fit together. Those that get their verdict are taken from
 * the list. */
static void hold_finals(mb_device_tuner *device_tuner, GPtrArray *open)
{
    guint count = mb_race_group_end(open, 0);
    g_autofree final *races = g_new0(final, count);
    g_autoptr(GPtrArray) job_races = mb_job_races_new();
    double seconds = 0;
    for (guint i = 0; i < count; i++) {
        enter_variants(device_tuner, &races[i], open->pdata[i]);
        races[i].job_race->choose_for_energy = choose_for_energy;
        races[i].job_race->context = &races[i];
        g_ptr_array_add(job_races, races[i].job_race);
        seconds += planned_seconds(device_tuner, open->pdata[i]);
    }
    double most = seconds * time_factor(device_tuner, open);
    mb_hold_race(device_tuner, (mb_job_race **)job_races->pdata, count, "final", MIN(seconds, most),
                 MAX(most - seconds, 0));
    for (guint i = 0; i < count; i++) {
        decide(device_tuner, &races[i]);
        if (races[i].job->verdict)
            g_ptr_array_remove(open, races[i].job);
    }
}

/* A floor's winner is timed afresh beside each job that it bounds, so it needs no finals. */
static void conclude_floors(mb_device_tuner *device_tuner, const GPtrArray *floors)
{
    mb_hold_semifinals(device_tuner, floors, MB_FLOOR_FINALS * device_tuner->finals_seconds);
    for (guint i = 0; i < floors->len && !mb_must_stop(device_tuner); i++) {
        mb_tuner_job *floor = floors->pdata[i];
        const json_t *anchor = mb_job_anchor(floor);
        give_verdict(device_tuner, floor, anchor ? anchor : mb_job_best(floor, MB_CONTENDERS),
                     json_object());
    }
}

void mb_hold_finals(mb_device_tuner *device_tuner)
{
    g_autoptr(GPtrArray) floors = g_ptr_array_new();
    g_autoptr(GPtrArray) open = g_ptr_array_new();
    for (guint i = 0; i < device_tuner->jobs->len; i++) {
        mb_tuner_job *job = device_tuner->jobs->pdata[i];
        g_ptr_array_add(job->floor_of ? floors : open, job);
    }
    conclude_floors(device_tuner, floors);
    double semifinal = MB_SEMIFINAL_PART * device_tuner->finals_seconds;
    mb_hold_semifinals(device_tuner, open, semifinal);
    device_tuner->search_end +=
        semifinal * open->len + MB_FLOOR_FINALS * device_tuner->finals_seconds * floors->len;
    mb_screen_experiments(device_tuner, open);
    while (open->len > 0 && !mb_must_stop(device_tuner))
        hold_finals(device_tuner, open);
}
