#include "bench/report/data/gate.h"

#include "bench/report/data/comparable.h"
#include "bench/report/data/fastest_launches.h"
#include "engine/tune/space/space.h"

#include <math.h>

/* The share of a CPU that other processes may take before its times prove nothing. */
static const double MOST_OTHER_LOAD = 0.1;

static const mb_estimate unknown = {NAN, NAN, NAN};

static bool on_cpu(const mb_recorded_job *job)
{
    return mb_is(job->device, "type", "cpu");
}

static double other_load(const mb_recorded_job *job, const json_t *candidate)
{
    return on_cpu(job) ? mb_real(json_object_get(candidate, "machine"), "other_load") : 0;
}

static mb_estimate fastest_against(const mb_recorded_job *job, const json_t *candidate,
                                   const json_t *other, bool steady)
{
    const mb_estimate ns = mb_fastest_launches(job, candidate, steady);
    const double scale = mb_time_against(candidate, other).value / mb_real(candidate, "ns");
    return (mb_estimate){scale * ns.value, scale * ns.low, scale * ns.high};
}

static bool shown_slower(mb_estimate ratio, double limit)
{
    return ratio.value > 1 + limit && ratio.low > 1;
}

static bool shown_within(mb_estimate ratio, double limit)
{
    return ratio.high <= 1 + limit;
}

static void cannot_tell(mb_gate_finding *finding, char *cause)
{
    finding->outcome = MB_CANNOT_TELL;
    finding->cause = cause;
}

/* How much slower the host made B's cores than A's; NaN unless both runs measured it. */
static double contention_ratio(const json_t *before, const json_t *timed)
{
    const json_t *a = json_object_get(json_object_get(before, "machine"), "contention");
    const json_t *b = json_object_get(json_object_get(timed, "machine"), "contention");
    return a && b ? (1 + json_number_value(b)) / (1 + json_number_value(a)) : NAN;
}

static mb_estimate divided(mb_estimate ratio, double by)
{
    return (mb_estimate){ratio.value / by, ratio.low / by, ratio.high / by};
}

/* Fast launches make up for noise in the typical time, but not for a slow-down that contention does
 * not explain: a driver that often stalls would look just so. A kernel may suffer more from
 * contention than the loop that measures it, so a verdict of "slower" allows for it twice. */
static void judge_ratios(mb_gate_finding *finding, double contention, double limit)
{
    const mb_estimate typical = divided(finding->typical, contention), fastest = finding->fastest;
    const bool explained = contention > 1 + limit && !(typical.value > 1 + limit);
    const bool only_by_contention = isnan(fastest.value) && shown_within(typical, limit) &&
                                    !shown_within(finding->typical, limit);
    if (shown_within(fastest, limit) &&
        (shown_slower(typical, limit) || typical.value > 1 + 2 * limit))
        cannot_tell(finding, g_strdup("B's typical launch is slower, but its fastest are not. "
                                      "Other work may have disturbed it, or the driver may stall"));
    else if (only_by_contention || (explained && fastest.value > 1 + limit))
        cannot_tell(finding, g_strdup_printf("other work on the same physical cores slowed B by "
                                             "%.0f%%. Repeat that run when the host is quieter",
                                             100 * (contention - 1)));
    else if (shown_slower(fastest, limit) ||
             shown_slower(divided(finding->typical, fmax(contention * contention, 1)), limit))
        finding->outcome = MB_SLOWER;
    else if (shown_within(fastest, limit) ||
             (shown_within(typical, limit) && !(fastest.value > 1 + limit)))
        finding->outcome = MB_PASSES;
    else
        cannot_tell(
            finding,
            g_strdup_printf("the noise could hide a slow-down of up to %.1f%%",
                            100 * (fmax(fmin(typical.high, fastest.high), fastest.value) - 1)));
}

/* `timed` is a candidate of B's job. Load on B can feign a slow-down, and load on A can hide one.
 */
static mb_gate_finding judge_time(const mb_pairing *pair, const json_t *timed, double limit)
{
    const json_t *before = pair->a->winner;
    mb_gate_finding finding = {pair->a, pair->b, mb_ratio_between_runs(before, timed, pair->noise),
                               .fastest = unknown};
    const double contention = contention_ratio(before, timed);
    /* Throttling is not measured as contention, so it would show here. */
    const bool steady = finding.typical.value / contention <= 1 + limit;
    if (on_cpu(pair->a) && on_cpu(pair->b))
        finding.fastest =
            mb_ratio(fastest_against(pair->b, timed, before, steady),
                     fastest_against(pair->a, before, timed, false), pair->least_noise);
    judge_ratios(&finding, isnan(contention) ? 1 : contention, limit);
    const bool slower = finding.outcome == MB_SLOWER;
    const double load = slower ? other_load(pair->b, timed) : other_load(pair->a, before);
    if (finding.outcome != MB_CANNOT_TELL && load > MOST_OTHER_LOAD)
        cannot_tell(&finding, g_strdup_printf("other processes took %.0f%% of the CPU while %s was "
                                              "timed. Stop them, and repeat that run",
                                              100 * load, slower ? "B" : "A"));
    else if (slower && timed != pair->b->winner && mb_candidate_screened(timed))
        cannot_tell(&finding, g_strdup("B has only a rough time of A's winner, which looks slower. "
                                       "Time it with 'muca-bench retime'"));
    return finding;
}

/* B's record of A's winner: its failure if it ever failed, or else its best timing; or NULL. */
static const json_t *deployed_in_b(const mb_pairing *pair)
{
    json_auto_t *knobs = mb_space_complete(mb_recorded_job_space(pair->b),
                                           json_object_get(pair->a->winner, "knobs"));
    json_object_update(knobs, json_object_get(pair->a->winner, "knobs"));
    for (guint i = 0; i < pair->b->variants->len; i++) {
        const json_t *variant = pair->b->variants->pdata[i];
        /* A variant is too wide only for B's own choice of the walker count. */
        if (json_equal(json_object_get(variant, "knobs"), knobs) &&
            !mb_is(variant, "reason_key", "too wide"))
            return variant;
    }
    return NULL;
}

static mb_gate_finding untimed(const mb_recorded_job *a, const mb_recorded_job *b,
                               mb_gate_outcome outcome, char *cause)
{
    return (mb_gate_finding){a, b, unknown, unknown, outcome, cause};
}

static void clear_finding(void *finding)
{
    g_free(((mb_gate_finding *)finding)->cause);
}

static bool fixes_walkers(const mb_recorded_job *job)
{
    return mb_int(job->problem, "walkers") > 0;
}

/* On one model of device, A's winner is what is deployed, whichever variant B now prefers. */
static mb_gate_finding judge_pairing(const mb_pairing *pair, double limit)
{
    const mb_recorded_job *a = pair->a, *b = pair->b;
    const bool in_place = !mb_is_cudamuca(a) && !mb_is_cudamuca(b) &&
                          mb_device_likeness(a->device, b->device) >= MB_SAME_RUNTIME;
    if (*b->notice && on_cpu(b) && !mb_is_cudamuca(a) && mb_is(a->device, "type", "gpu"))
        return untimed(a, b, MB_MISSING, g_strconcat("B fell back to a CPU. ", b->notice, NULL));
    const json_t *deployed = deployed_in_b(pair);
    if (deployed && !mb_candidate_ok(deployed) && (in_place || !b->winner))
        return untimed(a, b, MB_BROKEN,
                       g_strdup_printf("A's winner has the status %s in B: %s",
                                       mb_candidate_status(deployed), mb_text(deployed, "reason")));
    if (!b->winner)
        return b->verdict
                   ? untimed(a, b, MB_BROKEN, g_strdup("no variant passed in B"))
                   : untimed(a, b, MB_MISSING,
                             g_strdup("B stopped before its finals. Finish or repeat that run"));
    if (in_place && a->walkers != b->walkers && (fixes_walkers(a) || fixes_walkers(b)))
        return untimed(a, b, MB_CANNOT_TELL,
                       g_strdup("B ran another number of walkers. Time A's with "
                                "'muca-bench retime'"));
    mb_gate_finding best = judge_time(pair, b->winner, limit);
    if (!in_place || deployed == b->winner || best.outcome != MB_PASSES)
        return best;
    if (!deployed)
        return untimed(a, b, MB_CANNOT_TELL,
                       g_strdup("B never ran A's winner. Time it with 'muca-bench retime'"));
    mb_gate_finding old = judge_time(pair, deployed, limit);
    if (old.outcome == MB_SLOWER)
        old.cause = g_strdup("A's winner is slower, but B's own winner is not. Deploy that one");
    return old;
}

GArray *mb_gate_findings(const GPtrArray *a, const GArray *pairings, double limit)
{
    GArray *findings = g_array_new(FALSE, FALSE, sizeof(mb_gate_finding));
    g_array_set_clear_func(findings, clear_finding);
    for (guint i = 0; i < a->len; i++) {
        const mb_recorded_job *job = a->pdata[i];
        if (!job->verdict) {
            const mb_gate_finding open =
                untimed(job, NULL, MB_CANNOT_TELL,
                        g_strdup("A stopped before its finals. Finish that run, or leave this "
                                 "out with -L or --device"));
            g_array_append_val(findings, open);
        }
        const guint before = findings->len;
        for (guint j = 0; job->winner && j < pairings->len; j++) {
            const mb_pairing *pair = &g_array_index(pairings, mb_pairing, j);
            if (pair->a == job)
                g_array_append_vals(findings, (mb_gate_finding[]){judge_pairing(pair, limit)}, 1);
        }
        if (!job->winner || findings->len > before)
            continue;
        const mb_gate_finding lost = untimed(
            job, NULL, MB_MISSING,
            g_strdup(
                "B has no such problem or device. Run it, or leave it out with -L or --device"));
        g_array_append_val(findings, lost);
    }
    return findings;
}

const char *mb_gate_outcome_name(mb_gate_outcome outcome)
{
    static const char *const names[] = {"passes", "cannot tell", "slower", "missing", "broken"};
    return names[outcome];
}

bool mb_gate_passes(const GArray *findings, double limit, mb_error *error)
{
    if (!findings->len)
        return mb_fail(error,
                       "A has no winner to compare B with" MB_REMEDY "Finish or repeat its run");
    guint counts[MB_BROKEN + 1] = {0};
    for (guint i = 0; i < findings->len; i++)
        counts[g_array_index(findings, mb_gate_finding, i).outcome]++;
    g_autofree char *slower = g_strdup_printf("more than %g%% slower", 100 * limit);
    g_autoptr(GString) faults = g_string_new("");
    for (int outcome = MB_BROKEN; outcome >= MB_SLOWER; outcome--)
        if (counts[outcome])
            g_string_append_printf(faults, "%s%s in %u", faults->len ? ", and " : "",
                                   outcome == MB_SLOWER ? slower : mb_gate_outcome_name(outcome),
                                   counts[outcome]);
    if (faults->len)
        return mb_fail(error, "B is %s of %u comparisons", faults->str, findings->len);
    if (!counts[MB_CANNOT_TELL])
        return true;
    mb_fail(error,
            "cannot tell whether B is %s in %u of %u comparisons" MB_REMEDY
            "See the causes above. Against noise, use an idle machine or raise the threshold",
            slower, counts[MB_CANNOT_TELL], findings->len);
    if (error)
        error->fault = MB_UNDECIDED;
    return false;
}
