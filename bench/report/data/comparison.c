#include "bench/report/data/comparison.h"

#include "bench/registry/workloads.h"
#include "bench/report/data/comparable.h"
#include "bench/report/data/machine_state.h"
#include "engine/device/names.h"
#include "kernels/muca-ising2d/workload.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* The least noise between runs that is assumed. A CPU shares caches and clocks with other work. */
#define LEAST_NOISE_ON_GPU 0.02
#define LEAST_NOISE_ELSEWHERE 0.05

enum { FEWEST_REPEATS = 3 };

bool mb_is_cudamuca(const mb_recorded_job *job)
{
    return strcmp(job->workload, "cudamuca") == 0;
}

static bool same_member(const json_t *a, const json_t *b, const char *key)
{
    return json_object_get(a, key) == json_object_get(b, key) ||
           json_equal(json_object_get(a, key), json_object_get(b, key));
}

/* Other workloads count flips too, but of another kind. A user's own kernel may be anything. */
static bool may_be_muca(const mb_recorded_job *job)
{
    const mb_workload *workload = mb_workload_named(job->workload);
    return strcmp(job->unit, mb_muca_ising2d.unit) == 0 &&
           (!workload || workload == &mb_muca_ising2d);
}

/* A setting that only one side has came with another version; it is named as a difference. */
bool mb_same_problem(const mb_recorded_job *a, const mb_recorded_job *b)
{
    if (mb_is_cudamuca(a) || mb_is_cudamuca(b))
        return a->L == b->L && may_be_muca(a) && may_be_muca(b);
    if (a->L && b->L && a->L != b->L)
        return false;
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach ((json_t *)a->problem, key, value)
        if (strcmp(key, "walkers") != 0 && strcmp(key, "seed") != 0 &&
            json_object_get(b->problem, key) &&
            !json_equal(value, json_object_get(b->problem, key)))
            return false;
    return strcmp(a->workload, b->workload) == 0;
}

/* PoCL's releases spell a CPU's name differently, but its label stays. */
static bool same_model(const json_t *a, const json_t *b)
{
    return (same_member(a, b, "name") && mb_same_chip(a, b)) ||
           (mb_is(a, "type", "cpu") && same_member(a, b, "label"));
}

static bool same_text(const json_t *a, const json_t *b, const char *key)
{
    return *mb_text(a, key) && mb_is(b, key, mb_text(a, key));
}

/* Every node of a cluster has the same PCI addresses, so those count only without UUIDs. */
mb_likeness mb_device_likeness(const json_t *a, const json_t *b)
{
    if (!same_model(a, b))
        return MB_OTHER_MODEL;
    if (!same_member(a, b, "runtime"))
        return MB_SAME_MODEL;
    if (same_text(a, b, *mb_text(a, "uuid") && *mb_text(b, "uuid") ? "uuid" : "pci"))
        return same_member(a, b, "label") ? MB_SAME_CARD_AND_LABEL : MB_SAME_CARD;
    return same_member(a, b, "label") ? MB_SAME_LABEL : MB_SAME_RUNTIME;
}

/* Jobs are paired if neither has a closer counterpart by either measure. So a device stays with its
 * own kind even for a problem that it did not run on the other side. */
typedef struct {
    int device_match;  /* an mb_likeness; −1 if the other side has one of the two cards itself */
    int problem_match; /* −1 for different problems */
} closeness;

static void raise_to(closeness *greatest, closeness next)
{
    greatest->device_match = MAX(greatest->device_match, next.device_match);
    greatest->problem_match = MAX(greatest->problem_match, next.problem_match);
}

static bool reaches(closeness found, closeness greatest)
{
    return found.device_match == greatest.device_match &&
           found.problem_match == greatest.problem_match;
}

static const double NEAR_THE_WINNER = 1.4;

/* Add the squared log-ratios of the finalists' times to their earlier times. A baseline that
 * lost often contends for memory, and then varies far more than any winner. So do the slow variants
 * of an experiment, which count for neither. */
static size_t add_repeats(const mb_recorded_job *job, bool baselines, double *squares)
{
    size_t count = 0;
    for (size_t i = 0; i < job->candidates->len; i++) {
        const json_t *final = job->candidates->pdata[i];
        if (!mb_is(final, "phase", "final") || !mb_candidate_ok(final) ||
            (final == job->baseline && final != job->winner) != baselines ||
            (!baselines && mb_real(final, "relative") > NEAR_THE_WINNER))
            continue;
        for (size_t j = i; j-- > 0;) {
            const json_t *earlier = job->candidates->pdata[j];
            if (same_member(earlier, final, "knobs") && same_member(earlier, final, "walkers") &&
                mb_candidate_ok(earlier) && !mb_is(earlier, "phase", "final") &&
                mb_candidate_basis(earlier) == mb_candidate_basis(final)) {
                *squares += pow(log(mb_real(final, "ns") / mb_real(earlier, "ns")), 2);
                count++;
                break;
            }
        }
    }
    return count;
}

/* The variance of the logarithm of a ratio between two runs on a device. */
typedef struct {
    double variance;
    double repeats; /* that it rests on; 0 if it is only assumed */
} noise_estimate;

static double least_noise(const mb_recorded_job *job)
{
    return mb_is(job->device, "type", "gpu") ? LEAST_NOISE_ON_GPU : LEAST_NOISE_ELSEWHERE;
}

/* Launches that follow each other share the machine's state, so their spread understates the noise.
 * But a finalist is timed twice, some way apart, and the two differ as two runs would. */
static noise_estimate noise_on_device(const mb_recorded_job *job, const GPtrArray *jobs,
                                      bool baselines)
{
    double squares = 0;
    double repeats = 0;
    for (size_t i = 0; i < jobs->len; i++) {
        const mb_recorded_job *other = jobs->pdata[i];
        if (strcmp(other->device_name, job->device_name) == 0)
            repeats += (double)add_repeats(other, baselines, &squares);
    }
    return (noise_estimate){repeats > 0 ? squares / repeats : pow(least_noise(job) / 1.96, 2),
                            repeats};
}

/* What is known of a job before it is paired. */
typedef struct {
    const mb_recorded_job *job;
    bool card_on_both_sides;
    closeness greatest;
    noise_estimate winners, baselines;
} partner;

static closeness closeness_of(const partner *left, const partner *right)
{
    const mb_recorded_job *a = left->job, *b = right->job;
    const int match = (int)mb_device_likeness(a->device, b->device);
    if (match < MB_SAME_CARD && (left->card_on_both_sides || right->card_on_both_sides))
        return (closeness){-1, -1};
    return (closeness){match, !mb_same_problem(a, b)
                                  ? -1
                                  : 8 * match + 4 * g_str_equal(a->method, b->method) +
                                        2 * same_member(a->problem, b->problem, "walkers") +
                                        same_member(a->problem, b->problem, "seed")};
}

static partner *partners_of(const GPtrArray *jobs, const GPtrArray *others)
{
    partner *partners = g_new0(partner, jobs->len);
    g_autoptr(GHashTable) devices = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < jobs->len; i++) {
        const mb_recorded_job *job = jobs->pdata[i];
        const partner *known = g_hash_table_lookup(devices, job->device_name);
        partners[i].job = job;
        for (size_t j = 0; j < others->len; j++) {
            const mb_recorded_job *other = others->pdata[j];
            partners[i].card_on_both_sides |=
                mb_device_likeness(job->device, other->device) >= MB_SAME_CARD;
        }
        partners[i].winners = known ? known->winners : noise_on_device(job, jobs, false);
        partners[i].baselines = known ? known->baselines : noise_on_device(job, jobs, true);
        g_hash_table_insert(devices, job->device_name, &partners[i]);
    }
    return partners;
}

static double noise_between(const mb_pairing *pair, noise_estimate left, noise_estimate right)
{
    const double least = pair->least_noise;
    double count = left.repeats + right.repeats;
    if (count < FEWEST_REPEATS)
        return least;
    double student = 1.96 + 2.37 / count + 3.9 / (count * count); /* its 97.5% quantile, to 1% */
    return fmax(least, expm1(student * sqrt((left.variance + right.variance) / 2)));
}

GArray *mb_pair_jobs(const GPtrArray *a, const GPtrArray *b, double noise)
{
    g_autofree partner *in_a = partners_of(a, b);
    g_autofree partner *in_b = partners_of(b, a);
    for (size_t i = 0; i < a->len; i++) {
        for (size_t j = 0; j < b->len; j++) {
            closeness found = closeness_of(&in_a[i], &in_b[j]);
            raise_to(&in_a[i].greatest, found);
            raise_to(&in_b[j].greatest, found);
        }
    }
    GArray *pairings = g_array_new(FALSE, FALSE, sizeof(mb_pairing));
    for (size_t i = 0; i < a->len; i++) {
        for (size_t j = 0; j < b->len; j++) {
            mb_pairing pair = {in_a[i].job, in_b[j].job, noise, noise, noise};
            if (!mb_same_problem(pair.a, pair.b) ||
                !reaches(closeness_of(&in_a[i], &in_b[j]), in_a[i].greatest) ||
                !reaches(in_a[i].greatest, in_b[j].greatest))
                continue;
            if (isnan(noise)) {
                pair.least_noise = hypot(least_noise(pair.a), least_noise(pair.b)) / G_SQRT2;
                pair.noise = noise_between(&pair, in_a[i].winners, in_b[j].winners);
                pair.baseline_noise =
                    fmax(pair.noise, noise_between(&pair, in_a[i].baselines, in_b[j].baselines));
            }
            g_array_append_val(pairings, pair);
        }
    }
    return pairings;
}

/* Without an interval of its own, a time has only the noise between runs. */
static mb_estimate bounded_time(const json_t *candidate, const json_t *other)
{
    mb_estimate ns = mb_time_against(candidate, other);
    return (mb_estimate){ns.value, fmin(ns.low, ns.value), fmax(ns.high, ns.value)};
}

mb_estimate mb_ratio_between_runs(const json_t *a, const json_t *b, double noise)
{
    return mb_ratio(bounded_time(b, a), bounded_time(a, b), noise);
}

static void note_difference(GPtrArray *lines, const char *what, const json_t *a, const json_t *b,
                            const char *key)
{
    if (same_member(a, b, key))
        return;
    g_autofree char *left = mb_json_text(json_object_get(a, key));
    g_autofree char *right = mb_json_text(json_object_get(b, key));
    g_ptr_array_add(lines, g_strdup_printf("%s: %s → %s", what, *left ? left : "unknown",
                                           *right ? right : "unknown"));
}

void mb_pairing_differences(const mb_pairing *pairing, GPtrArray *lines)
{
    const mb_recorded_job *a = pairing->a;
    const mb_recorded_job *b = pairing->b;
    bool ours = !mb_is_cudamuca(a) && !mb_is_cudamuca(b);
    note_difference(lines, "device", a->device, b->device, "label");
    if (ours) {
        note_difference(lines, "compute units", a->device, b->device, "units");
        note_difference(lines, "driver", a->device, b->device, "driver");
        note_difference(lines, "platform", a->device, b->device, "platform");
        note_difference(lines, "kernel source", a->record, b->record, "source_hash");
        note_difference(lines, "muca-bench", a->origin->header, b->origin->header, "version");
    }
    g_autoptr(GPtrArray) both = g_ptr_array_new();
    g_ptr_array_add(both, (void *)a);
    g_ptr_array_add(both, (void *)b);
    g_autoptr(GPtrArray) settings = mb_problem_setting_names(both);
    for (size_t i = 0; i < settings->len; i++) {
        const char *key = settings->pdata[i];
        if (strcmp(key, "walkers") != 0 &&
            (ours || (json_object_get(a->problem, key) && json_object_get(b->problem, key))))
            note_difference(lines, key, a->problem, b->problem, key);
    }
    if (!a->winner || !b->winner)
        return;
    g_autofree char *where = a->L ? g_strdup_printf(" at L=%" PRId64, a->L)
                                  : g_strconcat(*a->settings ? " at " : "", a->settings, NULL);
    g_autofree char *walkers = g_strconcat("walkers", where, NULL);
    g_autofree char *winner = g_strconcat("winner", where, NULL);
    note_difference(lines, walkers, a->winner, b->winner, "walkers");
    if (ours)
        note_difference(lines, winner, a->winner, b->winner, "variant");
    if (mb_recorded_job_minimises_energy(a) != mb_recorded_job_minimises_energy(b) &&
        !mb_is_retiming(b->origin))
        g_ptr_array_add(lines,
                        g_strdup(mb_recorded_job_minimises_energy(a) ? "objective: energy → time"
                                                                     : "objective: time → energy"));
    g_autoptr(GPtrArray) state = g_ptr_array_new_with_free_func(g_free);
    mb_machine_differences(a->winner, b->winner, state);
    for (guint i = 0; i < state->len; i++)
        g_ptr_array_add(lines, g_strconcat(state->pdata[i], *where ? "," : "", where, NULL));
}
