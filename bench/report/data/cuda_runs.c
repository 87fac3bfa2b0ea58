#include "bench/report/data/cuda_runs.h"

#include "bench/session/cuda_program.h"

#include <string.h>

bool mb_recorded_job_is_cuda(const mb_recorded_job *job)
{
    return mb_is(job->device, "runtime", MB_CUDA_RUNTIME);
}

static const mb_recorded_job *under_cuda(const mb_results *results, const mb_recorded_job *job)
{
    for (guint i = 0; i < results->jobs->len; i++) {
        const mb_recorded_job *other = results->jobs->pdata[i];
        if (other->origin == job->origin && mb_recorded_job_is_cuda(other) &&
            json_equal(other->problem, job->problem))
            return other;
    }
    return NULL;
}

static const json_t *same_variant(const mb_recorded_job *job, const json_t *knobs)
{
    for (guint i = 0; job && i < job->variants->len; i++)
        if (json_equal(json_object_get(job->variants->pdata[i], "knobs"), knobs))
            return job->variants->pdata[i];
    return NULL;
}

static int by_size_and_knobs(const void *left, const void *right)
{
    const mb_cuda_pair *a = left, *b = right;
    if (a->job->L != b->job->L)
        return a->job->L < b->job->L ? -1 : 1;
    const int order = strcmp(a->weights, b->weights);
    return order ? order : strcmp(a->histogram, b->histogram);
}

static GArray *pairs_of(const mb_results *results, const mb_result_source *origin, bool measured)
{
    GArray *pairs = g_array_new(FALSE, FALSE, sizeof(mb_cuda_pair));
    for (guint i = 0; i < results->jobs->len; i++) {
        const mb_recorded_job *job = results->jobs->pdata[i];
        if (job->origin != origin || mb_recorded_job_is_cuda(job))
            continue;
        const mb_recorded_job *twin = under_cuda(results, job);
        for (guint j = 0; j < job->variants->len && (twin || !measured); j++) {
            const json_t *candidate = job->variants->pdata[j];
            const json_t *knobs = json_object_get(candidate, "knobs");
            const mb_cuda_pair pair = {job,
                                       mb_text(knobs, "weights"),
                                       mb_text(knobs, "histogram"),
                                       {candidate, same_variant(twin, knobs)}};
            g_array_append_val(pairs, pair);
        }
    }
    g_array_sort(pairs, by_size_and_knobs);
    return pairs;
}

/* A resumed run has several. */
static const json_t *cuda_record(const mb_result_source *origin)
{
    for (size_t i = json_array_size(origin->records); i-- > 0;)
        if (mb_is(json_array_get(origin->records, i), "type", "cuda"))
            return json_array_get(origin->records, i);
    return NULL;
}

bool mb_is_cuda_run(const mb_result_source *origin)
{
    return cuda_record(origin) != NULL;
}

static void free_run(void *run)
{
    g_array_unref(((mb_cuda_run *)run)->pairs);
    g_free(run);
}

GPtrArray *mb_cuda_runs(const mb_results *results)
{
    GPtrArray *runs = g_ptr_array_new_with_free_func(free_run);
    for (guint i = 0; i < results->origins->len; i++) {
        const mb_result_source *origin = results->origins->pdata[i];
        const json_t *record = cuda_record(origin);
        if (!record)
            continue;
        mb_cuda_run *run = g_new(mb_cuda_run, 1);
        *run = (mb_cuda_run){record, pairs_of(results, origin, !*mb_text(record, "reason"))};
        if (run->pairs->len > 0)
            g_ptr_array_add(runs, run);
        else
            free_run(run);
    }
    return runs;
}

mb_estimate mb_cuda_pair_ratio(const mb_cuda_pair *pair)
{
    return mb_ratio(mb_candidate_time(pair->candidates[MB_OPENCL]),
                    mb_candidate_time(pair->candidates[MB_CUDA]), 0);
}

static bool is_change(const mb_memory_change *change)
{
    const mb_cuda_pair *a = change->changed, *b = change->plain;
    return a != b && a->job == b->job &&
           (change->of_weights
                ? g_str_equal(b->weights, "global") && g_str_equal(a->histogram, b->histogram)
                : g_str_equal(b->histogram, "global") && g_str_equal(a->weights, b->weights));
}

GArray *mb_memory_changes(const mb_cuda_run *run)
{
    GArray *changes = g_array_new(FALSE, FALSE, sizeof(mb_memory_change));
    for (int of_weights = 1; of_weights >= 0; of_weights--)
        for (guint i = 0; i < run->pairs->len; i++)
            for (guint j = 0; j < run->pairs->len; j++) {
                const mb_memory_change change = {&g_array_index(run->pairs, mb_cuda_pair, i),
                                                 &g_array_index(run->pairs, mb_cuda_pair, j),
                                                 of_weights};
                if (is_change(&change))
                    g_array_append_val(changes, change);
            }
    return changes;
}

mb_estimate mb_memory_change_ratio(const mb_memory_change *change, int runtime)
{
    return mb_candidate_ratio(change->changed->candidates[runtime],
                              change->plain->candidates[runtime]);
}
