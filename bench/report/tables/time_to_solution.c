#include "bench/report/tables/time_to_solution.h"

#include "bench/report/tables/tables.h"
#include "bench/text/prose.h"
#include "engine/workload/measurements.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static const double Z_95 = 1.96;

static const json_t *method_of(const mb_recorded_job *job)
{
    return json_object_get(job->record, "method");
}

char *mb_recorded_job_goal(const mb_recorded_job *job)
{
    if (mb_is(method_of(job), "goal", MB_LN_G_ERROR))
        return g_strdup_printf("ln g within %g", mb_real(method_of(job), "target"));
    return g_strdelimit(g_strdup(mb_text(method_of(job), "goal")), "_", ' ');
}

bool mb_same_goal(const mb_recorded_job *a, const mb_recorded_job *b)
{
    g_autofree char *left = mb_recorded_job_goal(a);
    g_autofree char *right = mb_recorded_job_goal(b);
    return strcmp(left, right) == 0;
}

GPtrArray *mb_goals(const mb_results *results)
{
    GPtrArray *goals = g_ptr_array_new();
    for (guint i = 0; i < results->jobs->len; i++) {
        mb_recorded_job *job = results->jobs->pdata[i];
        bool wanted = *mb_text(method_of(job), "goal") != '\0';
        for (guint j = 0; wanted && j < goals->len; j++)
            wanted = !mb_same_goal(goals->pdata[j], job);
        if (wanted)
            g_ptr_array_add(goals, job);
    }
    return goals;
}

/* NaN unless it is positive. */
static double member(const mb_recorded_job *job, const char *key)
{
    return job->winner && mb_real(job->solution, key) > 0 ? mb_real(job->solution, key) : NAN;
}

static mb_estimate within(double value, double relative_error)
{
    double factor = exp(Z_95 * relative_error);
    return (mb_estimate){value, value / factor, value * factor};
}

bool mb_recorded_job_solution_is_wall_clock(const mb_recorded_job *job)
{
    return isfinite(member(job, "seconds"));
}

mb_estimate mb_recorded_job_solution(const mb_recorded_job *job)
{
    double error = member(job, "relative_error");
    if (mb_recorded_job_solution_is_wall_clock(job))
        return within(member(job, "seconds"), error);
    return mb_ratio(mb_candidate_time(job->winner), within(1e9 / member(job, "work"), error), 0);
}

typedef struct {
    const mb_recorded_job *job;
    guint device; /* the place of the first job on its device */
    mb_estimate seconds;
} entry;

static int by_device_and_size(const entry *a, const entry *b)
{
    if (a->device != b->device)
        return a->device < b->device ? -1 : 1;
    return (a->job->L > b->job->L) - (a->job->L < b->job->L);
}

/* Those without a time come last. */
static int fastest_first(const void *left, const void *right)
{
    const entry *a = left, *b = right;
    double x = fmin(a->seconds.value, INFINITY), y = fmin(b->seconds.value, INFINITY);
    return by_device_and_size(a, b) ? by_device_and_size(a, b) : (x > y) - (x < y);
}

static GArray *entries_of(const GPtrArray *jobs, const mb_recorded_job *goal)
{
    GArray *entries = g_array_new(FALSE, FALSE, sizeof(entry));
    for (guint i = 0; i < jobs->len; i++) {
        entry next = {jobs->pdata[i], 0, mb_recorded_job_solution(jobs->pdata[i])};
        if (!*next.job->method || !mb_same_goal(next.job, goal))
            continue;
        while (strcmp(((mb_recorded_job *)jobs->pdata[next.device])->device_name,
                      next.job->device_name) != 0)
            next.device++;
        g_array_append_val(entries, next);
    }
    g_array_sort(entries, fastest_first);
    return entries;
}

/* One more than the methods that are surely faster. Without intervals, the order decides. */
static double rank_of(const entry *best, const entry *own)
{
    double rank = isfinite(own->seconds.value) ? 1 : NAN;
    for (const entry *other = best; other < own; other++) {
        mb_estimate ratio = mb_ratio(own->seconds, other->seconds, 0);
        rank += mb_differs(ratio) || isnan(ratio.low);
    }
    return rank;
}

static void add_row(mb_table *table, const mb_results *results, const entry *best, const entry *own)
{
    const mb_recorded_job *job = own->job;
    g_autofree char *goal = mb_recorded_job_goal(job);
    mb_table_text(table, job->device_name);
    mb_table_text(table, goal);
    mb_table_json(table, json_object_get(job->problem, "L"));
    mb_table_real(table, rank_of(best, own), 6);
    mb_table_text(table, mb_recorded_job_method(job));
    mb_table_real(table, own->seconds.value, 3);
    mb_table_real(table, own->seconds.low, 3);
    mb_table_real(table, own->seconds.high, 3);
    mb_table_rounded(table, own->seconds.value / best->seconds.value, 3);
    mb_table_real(table, member(job, "work"), 3);
    mb_cells_unit(table, results, job);
    mb_table_rounded(table, mb_candidate_time(job->winner).value, 3);
    mb_table_text(table, mb_recorded_job_solution_is_wall_clock(job) ? "wall clock" : "");
}

mb_table *mb_solutions_table(const mb_results *results)
{
    mb_table *table = mb_table_new("device", "goal", "L", "rank", "method", "seconds", "95% from",
                                   "to", "× best", NULL);
    mb_table_column(table, "%ss", results->unit);
    mb_columns_time(table, results);
    mb_table_column(table, "timed by");
    g_autoptr(GPtrArray) goals = mb_goals(results);
    for (guint i = 0; i < goals->len; i++) {
        g_autoptr(GArray) entries = entries_of(results->jobs, goals->pdata[i]);
        const entry *best = &g_array_index(entries, entry, 0);
        for (guint j = 0; j < entries->len; j++) {
            const entry *own = &g_array_index(entries, entry, j);
            best = by_device_and_size(best, own) ? own : best;
            add_row(table, results, best, own);
        }
    }
    return table;
}

/* `best` is the first of `count` entries of one goal, device and size. */
static char *fastest_method_sentence(const entry *best, guint count)
{
    g_autofree char *goal = mb_recorded_job_goal(best->job);
    GString *text = g_string_new("");
    g_string_append_printf(
        text, "On %s at L=%" PRId64 ", the fastest method to %s%s is %s: %.3g s%s.",
        best->job->device_name, best->job->L,
        mb_is(method_of(best->job), "goal", MB_LN_G_ERROR) ? "" : "an ", goal,
        mb_recorded_job_method(best->job), best->seconds.value,
        mb_recorded_job_solution_is_wall_clock(best->job) ? " by the wall clock" : "");
    const entry *next = best + 1;
    if (count < 2 || !isfinite(next->seconds.value))
        return g_string_free(g_string_append(text, " No other has a time there."), FALSE);
    g_autofree char *ratio = mb_ratio_text(next->seconds.value / best->seconds.value);
    g_string_append_printf(text, " Next is %s (%s)%s.", mb_recorded_job_method(next->job), ratio,
                           rank_of(best, next) > 1 ? "" : ", which cannot be told from it");
    return g_string_free(text, FALSE);
}

void mb_solutions_verdict(const mb_results *results, GPtrArray *paragraphs)
{
    g_autoptr(GPtrArray) goals = mb_goals(results);
    for (guint i = 0; i < goals->len; i++) {
        g_autoptr(GArray) entries = entries_of(results->jobs, goals->pdata[i]);
        for (guint start = 0, end = 0; start < entries->len; start = end) {
            const entry *best = &g_array_index(entries, entry, start);
            while (end < entries->len &&
                   !by_device_and_size(best, &g_array_index(entries, entry, end)))
                end++;
            if (isfinite(best->seconds.value))
                g_ptr_array_add(paragraphs, fastest_method_sentence(best, end - start));
        }
    }
}
