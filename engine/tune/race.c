#include "engine/tune/race.h"

#include "engine/base/clock.h"
#include "engine/custom/lab.h"
#include "engine/tune/timer.h"

/* A shorter race, in seconds, may lie within one spell of the machine. It is good for choosing, but
 * its times get no intervals. */
static const double LONG_RACE = 10;

mb_roster *mb_roster_new(mb_tuner_job *job)
{
    mb_roster *roster = g_new(mb_roster, 1);
    *roster = (mb_roster){.job = job, .entrants = g_ptr_array_new_with_free_func(g_free)};
    return roster;
}

void mb_roster_free(mb_roster *roster)
{
    if (!roster)
        return;
    g_ptr_array_unref(roster->entrants);
    g_free(roster->series);
    g_free(roster);
}

static void free_roster(void *roster)
{
    mb_roster_free(roster);
}

GPtrArray *mb_rosters_new(void)
{
    return g_ptr_array_new_with_free_func(free_roster);
}

const mb_entrant *mb_roster_enter(mb_roster *roster, mb_tuner_job *job, const json_t *candidate)
{
    if (!candidate || mb_job_barred(job, mb_knobs_of(candidate)))
        return NULL;
    for (guint i = 0; i < roster->entrants->len; i++) {
        const mb_entrant *entrant = mb_entrant_at(roster, i);
        if (entrant->job == job && entrant->walkers == mb_walkers_of(candidate) &&
            json_equal(entrant->knobs, mb_knobs_of(candidate)))
            return entrant;
    }
    mb_entrant *entrant = g_new(mb_entrant, 1);
    *entrant = (mb_entrant){
        .job = job, .knobs = mb_knobs_of(candidate), .walkers = mb_walkers_of(candidate)};
    g_ptr_array_add(roster->entrants, entrant);
    return entrant;
}

void mb_roster_enter_all(mb_roster *roster, const json_t *candidates)
{
    for (size_t i = 0; i < json_array_size(candidates); i++)
        mb_roster_enter(roster, roster->job, json_array_get(candidates, i));
}

bool mb_leads(const mb_entrant *entrant, const mb_entrant *best)
{
    return entrant->record &&
           (!best || !best->record ||
            mb_real(entrant->record, "relative") < mb_real(best->record, "relative"));
}

static double state_bytes(const mb_tuner_job *job)
{
    return mb_real(mb_job_best(job, MB_CONTENDERS), "state_bytes");
}

guint mb_race_group_end(const GPtrArray *jobs, guint first)
{
    double bytes = state_bytes(jobs->pdata[first]);
    guint end = first + 1;
    for (; end < MIN(jobs->len, first + MB_LAB_KEPT_PROBLEMS); end++) {
        bytes += state_bytes(jobs->pdata[end]);
        if (bytes > (double)MB_RACE_BYTES)
            break;
    }
    return end;
}

double mb_race_seconds(const mb_tuner_job *job, size_t entrants, double rounds)
{
    return rounds * mb_visits_per_round(entrants) * job->visit_seconds;
}

/* One roster during the race. */
typedef struct {
    mb_session *session;
    mb_roster *roster;
    json_t *records;
    mb_launches *launches;
} lane;

/* A failure is recorded at once, so that an interrupted race does not meet it again. */
static bool visit(void *context, size_t which, double *ns)
{
    lane *self = context;
    mb_tuner_job *job = mb_entrant_at(self->roster, which)->job;
    json_t *record = json_array_get(self->records, which);
    if (mb_halted(self->session))
        return false;
    mb_turn_to(self->session, self->roster->job);
    if (mb_candidate_visit(self->session, job, record, &self->launches[which], ns))
        return true;
    mb_candidate_file(self->session, job, record);
    return false;
}

static double now(G_GNUC_UNUSED void *context)
{
    return mb_now();
}

static mb_lineup open_lane(lane *self, mb_session *session, mb_roster *roster, const char *phase)
{
    size_t count = roster->entrants->len;
    *self = (lane){session, roster, json_array(), g_new0(mb_launches, count)};
    for (size_t i = 0; i < count; i++) {
        const mb_entrant *entrant = mb_entrant_at(roster, i);
        bool fewer = entrant->walkers < entrant->job->walkers;
        json_t *record = mb_candidate_new(entrant->job, entrant->knobs, entrant->walkers,
                                          fewer ? "walkers" : phase);
        const json_t *screening = mb_job_screening(entrant->job, entrant->knobs, entrant->walkers);
        mb_json_copy_member(record, screening, "local_bytes");
        mb_json_copy_member(record, screening, "private_bytes");
        json_array_append_new(self->records, record);
    }
    roster->series = g_new0(mb_samples, count);
    return (mb_lineup){{visit, now, self}, count, roster->series};
}

static mb_estimate own_time(const json_t *record)
{
    const json_t *samples = json_object_get(record, "samples");
    double ns[MB_MAX_SAMPLES] = {0};
    size_t count = MIN(json_array_size(samples), MB_MAX_SAMPLES);
    for (size_t i = 0; i < count; i++)
        ns[i] = json_number_value(json_array_get(samples, i));
    mb_estimate time = mb_typical(ns, count);
    return (mb_estimate){mb_real(record, "ns"), time.low, time.high};
}

/* The anchor's times in this job's semifinals. */
static GArray *earlier_times(const mb_entrant *anchor)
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

static void set_times(const lane *self, size_t which, const GArray *earlier, bool bounded)
{
    const mb_samples *anchor = self->roster->series;
    const mb_samples *series = &anchor[which];
    json_t *record = json_array_get(self->records, which);
    mb_estimate ns =
        mb_anchored(series, anchor, (const mb_estimate *)(void *)earlier->data, earlier->len);
    mb_estimate relative = mb_relative(series, anchor);
    const json_t *anchor_id = json_object_get(json_array_get(self->records, 0), "id");
    json_auto_t *times = json_pack(
        "{sO so so sf}", "anchor", anchor_id, "samples", mb_json_reals(series->ns, series->count),
        "anchor_samples", mb_json_reals(series->anchor, series->count), "relative", relative.value);
    json_auto_t *bounds = json_pack("{sf sf sf sf}", "relative_low", relative.low, "relative_high",
                                    relative.high, "ci_low", ns.low, "ci_high", ns.high);
    json_object_update(record, times);
    mb_candidate_set_time(record, ns.value, &self->launches[which]);
    if (bounded)
        json_object_update(record, bounds);
}

static void close_lane(lane *self, bool whole, bool bounded)
{
    mb_roster *roster = self->roster;
    g_autoptr(GArray) earlier = earlier_times(mb_entrant_at(roster, 0));
    for (guint i = 0; whole && !roster->series[0].failed && i < roster->entrants->len; i++) {
        mb_entrant *entrant = roster->entrants->pdata[i];
        if (roster->series[i].failed)
            continue;
        set_times(self, i, earlier, bounded);
        entrant->series = &roster->series[i];
        entrant->record =
            mb_candidate_file(self->session, entrant->job, json_array_get(self->records, i));
    }
    json_decref(self->records);
    g_free(self->launches);
}

void mb_hold_race(mb_session *session, mb_roster *const *rosters, size_t count, const char *phase,
                  double seconds, double overtime)
{
    g_autofree lane *lanes = g_new0(lane, count + 1);
    g_autofree mb_lineup *lineups = g_new0(mb_lineup, count + 1);
    size_t used = 0;
    for (size_t i = 0; i < count; i++)
        if (rosters[i]->entrants->len > 0) {
            lineups[used] = open_lane(&lanes[used], session, rosters[i], phase);
            used++;
        }
    mb_builders_rest(session->builders);
    mb_client_release(session->client, true);
    double began = mb_now();
    mb_race(lineups, used, seconds, overtime,
            session->tuning->seed + (uint32_t)session->tuner->next_candidate);
    bool whole = !mb_halted(session);
    bool bounded = g_str_equal(phase, "final") || mb_now() - began >= LONG_RACE;
    for (size_t i = 0; i < used; i++)
        close_lane(&lanes[i], whole, bounded);
    mb_client_release(session->client, true);
}
