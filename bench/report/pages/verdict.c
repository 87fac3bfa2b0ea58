#include "bench/report/pages/verdict.h"

#include "bench/report/data/cuda_runs.h"
#include "bench/report/data/experiment.h"
#include "bench/report/data/machine_state.h"
#include "bench/report/tables/table.h"
#include "bench/text/prose.h"

#include <inttypes.h>
#include <math.h>

/* A change of a knob matters if its interval excludes 1 and it moves the time by this factor. */
static const double NOTICEABLE = 1.03;
/* One that does not is called harmless only if its whole interval lies within this factor. */
static const double HARMLESS = 1.15;
/* A screening time may be off by this factor. */
static const double SCREENING_ERROR = 2;

enum { MOST_VALUES = 3, MOST_OTHER_CHOICES = 5 };

typedef enum { MATTERED, UNIMPORTANT, TOO_NOISY, ONLY_SCREENED } finding;

/* The values of one knob that led to one finding. */
typedef struct {
    const char *knob;
    GPtrArray *points; /* the slowest first */
    double largest;    /* factor on the time, either way */
} effect;

static GPtrArray *new_phrases(void)
{
    return g_ptr_array_new_with_free_func(g_free);
}

static double factor(double ratio)
{
    return fmax(ratio, 1 / ratio);
}

static double bound(mb_estimate ratio)
{
    return fmax(factor(ratio.low), factor(ratio.high));
}

static finding judge(mb_estimate ratio)
{
    if (isnan(ratio.low) || isnan(ratio.high))
        return ratio.value >= SCREENING_ERROR ? MATTERED : ONLY_SCREENED;
    if (mb_differs(ratio) && factor(ratio.value) >= NOTICEABLE)
        return MATTERED;
    return bound(ratio) <= HARMLESS ? UNIMPORTANT : TOO_NOISY;
}

static int slowest_first(const void *left, const void *right)
{
    double a = mb_real(*(json_t *const *)left, "ns");
    double b = mb_real(*(json_t *const *)right, "ns");
    return (a < b) - (a > b);
}

static int largest_first(const void *left, const void *right)
{
    double a = ((const effect *)left)->largest;
    double b = ((const effect *)right)->largest;
    return (a < b) - (a > b);
}

static void clear_effect(void *pointer)
{
    g_ptr_array_unref(((effect *)pointer)->points);
}

static GArray *effects_of(const mb_timing_experiment *experiment, finding wanted)
{
    GArray *effects = g_array_new(FALSE, FALSE, sizeof(effect));
    g_array_set_clear_func(effects, clear_effect);
    const char *knob = NULL;
    json_t *fixed = NULL;
    json_object_foreach (experiment->fixed, knob, fixed) {
        effect found = {knob, g_ptr_array_new(), 1};
        for (size_t i = 0; i < experiment->points->len; i++) {
            json_t *point = experiment->points->pdata[i];
            const mb_estimate ratio = mb_candidate_ratio(point, experiment->reference);
            if (json_equal(fixed, mb_candidate_knob(point, knob)) || judge(ratio) != wanted)
                continue;
            g_ptr_array_add(found.points, point);
            found.largest =
                fmax(found.largest, wanted == MATTERED ? factor(ratio.value) : bound(ratio));
        }
        g_ptr_array_sort(found.points, slowest_first);
        if (found.points->len)
            g_array_append_val(effects, found);
        else
            clear_effect(&found);
    }
    g_array_sort(effects, largest_first);
    return effects;
}

/* "4 (+31%)" for a value that mattered, and else "4". */
static void append_value(GString *text, const mb_timing_experiment *experiment, const char *knob,
                         const json_t *point, finding kind)
{
    g_autofree char *value = mb_json_text(mb_candidate_knob(point, knob));
    g_autofree char *cost = mb_ratio_text(mb_experiment_ratio(experiment, point).value);
    g_string_append(text, value);
    if (kind == MATTERED)
        g_string_append_printf(text, " (%s%s)", mb_candidate_screened(point) ? "about " : "", cost);
}

/* Of many values that mattered, only the costliest and the cheapest are given. */
static void append_effect(GString *text, const mb_timing_experiment *experiment,
                          const effect *found, finding kind)
{
    const guint count = found->points->len;
    const bool abridged = kind == MATTERED && count > MOST_VALUES;
    g_string_append(text, found->knob);
    for (guint i = 0; i < count && kind != ONLY_SCREENED; i += abridged ? count - 1 : 1) {
        g_string_append(text, i == 0          ? "="
                              : abridged      ? ", down to "
                              : i + 1 < count ? ", "
                                              : " or ");
        append_value(text, experiment, found->knob, found->points->pdata[i], kind);
    }
}

/* Append a sentence, unless no change led to this finding. `where` is " at L=16", or "". */
static void append_finding(GString *text, const mb_timing_experiment *experiment, finding kind,
                           const char *where)
{
    static const char *const openings[][2] = {
        [MATTERED] = {"What mattered", ", by the time with that knob alone changed: "},
        [UNIMPORTANT] = {"What did not matter", ": "},
        [TOO_NOISY] = {"Too noisy to tell", ": "},
        [ONLY_SCREENED] = {"Only screened", ", and so not settled: some values of "},
    };
    g_autoptr(GArray) effects = effects_of(experiment, kind);
    if (!effects->len)
        return;
    g_string_append_printf(text, " %s%s%s", openings[kind][0], where, openings[kind][1]);
    for (size_t i = 0; i < effects->len; i++) {
        g_string_append(text, i == 0 ? "" : kind == ONLY_SCREENED ? ", " : "; ");
        append_effect(text, experiment, &g_array_index(effects, effect, i), kind);
    }
    const double percent = ceil(100 * (g_array_index(effects, effect, 0).largest - 1));
    if (kind == UNIMPORTANT)
        g_string_append_printf(text, " (within %.0f%%)", fmax(percent, 1));
    g_string_append_c(text, '.');
}

static void add_paragraph(GPtrArray *paragraphs, const char *text)
{
    if (*text)
        g_ptr_array_add(paragraphs, g_strstrip(g_strdup(text)));
}

static void append_anchor_lost(GString *text, const mb_recorded_job *job, const char *where)
{
    json_auto_t *changes = mb_changed_knobs(job->anchor, job->winner);
    g_autofree char *knobs = mb_assignments(changes, NULL);
    g_autofree char *cost = mb_ratio_text(mb_candidate_ratio(job->anchor, job->winner).value);
    g_string_append_printf(text, "Knobs were changed%s from a rival with %s (%s)", where, knobs,
                           cost);
    g_string_append(text, mb_is_cuda_run(job->origin) ? "."
                          : mb_recorded_job_minimises_energy(job)
                              ? ", which led in speed."
                              : ", which led until the finals.");
}

static void add_effects(GPtrArray *paragraphs, const mb_device_jobs *device_jobs,
                        const mb_recorded_job *job)
{
    g_autoptr(mb_timing_experiment) experiment = mb_experiment_knobs(job);
    g_autofree char *label = mb_device_jobs_label(device_jobs, job);
    g_autofree char *where =
        device_jobs->jobs->len > 1 ? g_strconcat(" at ", label, NULL) : g_strdup("");
    g_autoptr(GString) mattered = g_string_new("");
    g_autoptr(GString) rest = g_string_new("");
    if (experiment && job->anchor != job->winner)
        append_anchor_lost(mattered, job, where);
    if (experiment)
        append_finding(mattered, experiment, MATTERED, where);
    for (finding kind = UNIMPORTANT; experiment && kind <= ONLY_SCREENED; kind++)
        append_finding(rest, experiment, kind, mattered->len || rest->len ? "" : where);
    g_autoptr(GPtrArray) unmeasured = mb_unmeasured_knobs(job, experiment);
    mb_append_sentence(rest, " Not measured alone: ", unmeasured);
    add_paragraph(paragraphs, mattered->str);
    add_paragraph(paragraphs, rest->str);
}

/* Of the jobs with a winner, the last of those with the most changes of one knob; or NULL. */
static const mb_recorded_job *best_studied(const mb_device_jobs *device_jobs)
{
    const mb_recorded_job *best = NULL;
    guint most = 0;
    for (size_t i = 0; i < device_jobs->jobs->len; i++) {
        const mb_recorded_job *job = device_jobs->jobs->pdata[i];
        g_autoptr(mb_timing_experiment) experiment = mb_experiment_knobs(job);
        const guint points = experiment ? experiment->points->len : 0;
        if (job->winner && points >= most) {
            best = job;
            most = points;
        }
    }
    return best;
}

/* What was minimised and among which variants, and what that cost in time. */
static void append_energy_objective(GString *text, const mb_recorded_job *job)
{
    const json_t *fastest = job->winner;
    unsigned compared = 0;
    for (size_t i = 0; i < job->candidates->len; i++) {
        const json_t *rival = job->candidates->pdata[i];
        if (!mb_recorded_job_publishes(job, rival) || !(mb_candidate_energy(rival).value > 0))
            continue;
        compared++;
        fastest = mb_real(rival, "ns") < mb_real(fastest, "ns") ? rival : fastest;
    }
    g_string_append(text, " The objective was energy, not time: ");
    if (compared < 2) {
        g_string_append(text, "this was the only finalist whose energy was measured.");
        return;
    }
    g_string_append_printf(text, "of the %u fastest finalists, this one used the least", compared);
    if (fastest == job->winner) {
        g_string_append(text, ", and was the fastest too.");
        return;
    }
    json_auto_t *changes = mb_changed_knobs(fastest, job->winner);
    g_autofree char *knobs = mb_assignments(changes, NULL);
    g_autofree char *time = mb_ratio_text(mb_candidate_ratio(fastest, job->winner).value);
    g_autofree char *energy = mb_ratio_text(mb_real(fastest, "nj") / mb_real(job->winner, "nj"));
    g_string_append_printf(text, ". The fastest has %s (time %s, energy %s).", knobs, time, energy);
}

static void append_energy(GString *text, const mb_recorded_job *job)
{
    const mb_estimate nj = mb_candidate_energy(job->winner);
    if (isnan(nj.value))
        return;
    const int decimals = mb_decimals(nj.value, 3);
    g_string_append_printf(text, " It uses %.*f nJ per %s", decimals, nj.value, job->unit);
    if (!isnan(nj.low))
        g_string_append_printf(text, " (%.*f–%.*f)", decimals, nj.low, decimals, nj.high);
    g_string_append_printf(text, ", idle power included, in %s.",
                           mb_text(job->winner, "energy_source"));
    if (mb_recorded_job_minimises_energy(job))
        append_energy_objective(text, job);
}

static char *choice_paragraph(const mb_device_jobs *device_jobs, const mb_recorded_job *job)
{
    g_autofree char *label = mb_device_jobs_label(device_jobs, job);
    g_autofree char *knobs = mb_candidate_knobs(job->winner, NULL);
    const double ns = mb_real(job->winner, "ns");
    const double speedup = mb_recorded_job_speedup(job).value;
    const double over_floor = mb_recorded_job_over_floor(job).value;
    GString *text = g_string_new("");
    g_string_append_printf(text, "%s%s%s %s. It takes %.*f ns per %s", *label ? "For " : "", label,
                           *label ? ", choose" : "Choose", *knobs ? knobs : "the only variant",
                           mb_decimals(ns, 3), ns, job->unit);
    if (mb_int(job->winner, "walkers") > 1)
        g_string_append_printf(text, " with %" PRId64 " walkers", mb_int(job->winner, "walkers"));
    g_autoptr(GPtrArray) facts = new_phrases();
    if (job->winner == job->baseline)
        g_ptr_array_add(facts, g_strdup("the baseline itself"));
    else if (isfinite(speedup))
        g_ptr_array_add(facts, g_strdup_printf("%.*f times as fast as the baseline",
                                               mb_decimals(speedup, 3), speedup));
    if (isfinite(over_floor))
        g_ptr_array_add(facts, g_strdup_printf("at %.*f times the floor",
                                               mb_decimals(over_floor, 3), over_floor));
    mb_append_list(text, ", which is ", facts);
    append_energy(g_string_append_c(text, '.'), job);
    return g_string_free(text, FALSE);
}

/* How a sentence about the job goes on after its label. */
static char *other_choice(const mb_recorded_job *job, const mb_recorded_job *studied)
{
    if (!job->winner)
        return g_strdup(job->verdict ? "no variant passed" : "the run was interrupted");
    json_auto_t *changes = mb_changed_knobs(job->winner, studied->winner);
    g_autofree char *knobs = mb_assignments(changes, NULL);
    bool tied = false;
    for (size_t i = 0; i < job->ties->len; i++)
        tied |= json_equal(json_object_get(job->ties->pdata[i], "knobs"),
                           json_object_get(studied->winner, "knobs"));
    return *knobs ? g_strconcat("change to ", knobs, tied ? ", though that is a tie" : "", NULL)
                  : g_strdup("choose the same");
}

/* Jobs with the same choice share a sentence. `studied` is NULL if none has a winner. */
static void add_other_choices(GPtrArray *paragraphs, const mb_device_jobs *device_jobs,
                              const mb_recorded_job *studied)
{
    g_autoptr(GPtrArray) choices = new_phrases();
    for (size_t i = 0; i < device_jobs->jobs->len; i++)
        if (device_jobs->jobs->pdata[i] != studied)
            mb_add_distinct_phrase(choices, other_choice(device_jobs->jobs->pdata[i], studied));
    g_autoptr(GString) text = g_string_new("");
    for (size_t i = 0; i < MIN(choices->len, MOST_OTHER_CHOICES); i++) {
        g_autoptr(GPtrArray) labels = new_phrases();
        for (size_t j = 0; j < device_jobs->jobs->len; j++) {
            const mb_recorded_job *job = device_jobs->jobs->pdata[j];
            g_autofree char *choice = other_choice(job, studied);
            if (job != studied && g_str_equal(choice, choices->pdata[i]))
                g_ptr_array_add(labels, mb_device_jobs_list_label(device_jobs, job));
        }
        mb_append_list(text, " For ", labels);
        g_string_append_printf(text, ", %s.", (const char *)choices->pdata[i]);
    }
    if (choices->len > MOST_OTHER_CHOICES)
        g_string_append(text, " The other problems' winners are in best.csv.");
    add_paragraph(paragraphs, text->str);
}

GPtrArray *mb_verdict_paragraphs(const mb_device_jobs *device_jobs)
{
    GPtrArray *paragraphs = new_phrases();
    const mb_recorded_job *studied = best_studied(device_jobs);
    if (studied)
        g_ptr_array_add(paragraphs, choice_paragraph(device_jobs, studied));
    add_other_choices(paragraphs, device_jobs, studied);
    if (studied)
        add_effects(paragraphs, device_jobs, studied);
    return paragraphs;
}
