/* Chooses one variant that is near the best for several sizes or devices. */
#include "bench/report/data/choice.h"

#include "bench/text/escape.h"

#include <inttypes.h>
#include <math.h>

/* What the choices that must share a variant have in common. */
static char *group_of(const mb_recorded_job *job, mb_across across)
{
    g_autofree char *settings = mb_tuned_settings(job);
    return g_strdup_printf("%s\n%s\n%s\n%" PRId64, job->workload, settings,
                           across == MB_ACROSS_SIZES ? job->device_name : "",
                           across == MB_ACROSS_DEVICES ? job->L : 0);
}

/* The job's timed variants, by their knobs. */
static GHashTable *timed_variants(const mb_recorded_job *job)
{
    GHashTable *timed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const GPtrArray *variants = job->variants;
    for (size_t i = 0; i < variants->len; i++)
        if (mb_candidate_ok(variants->pdata[i]))
            g_hash_table_insert(timed, mb_candidate_knobs(variants->pdata[i], NULL),
                                variants->pdata[i]);
    return timed;
}

/* A time from the search that is below the winner's was luck. */
static double slowdown(const mb_choice *choice, const json_t *candidate)
{
    return candidate ? fmax(mb_real(candidate, "ns") / mb_real(choice->job->winner, "ns"), 1)
                     : INFINITY;
}

static const char *least_worst(const GPtrArray *group, const GPtrArray *tables)
{
    const char *best = NULL;
    double least = INFINITY;
    GHashTableIter each;
    void *knobs = NULL;
    g_hash_table_iter_init(&each, tables->pdata[0]);
    while (g_hash_table_iter_next(&each, &knobs, NULL)) {
        double worst = 0;
        bool winner = false;
        for (size_t i = 0; i < group->len; i++) {
            const mb_choice *choice = group->pdata[i];
            const json_t *candidate = g_hash_table_lookup(tables->pdata[i], knobs);
            worst = fmax(worst, slowdown(choice, candidate));
            winner |= candidate == choice->job->winner;
        }
        if (worst < least || (best && worst == least && winner)) {
            least = worst;
            best = knobs;
        }
    }
    return best;
}

static bool share(const GPtrArray *group, mb_error *error)
{
    g_autoptr(GPtrArray) tables =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref);
    for (size_t i = 0; i < group->len; i++)
        g_ptr_array_add(tables, timed_variants(((const mb_choice *)group->pdata[i])->job));
    const char *knobs = least_worst(group, tables);
    mb_choice *worst = group->pdata[0];
    if (!knobs)
        return mb_fail(error,
                       "no variant was timed in all %u of these results" MB_REMEDY
                       "Name result folders, which hold more than winners, or tune again with "
                       "`knobs` narrowed to the winners",
                       group->len);
    for (size_t i = 0; i < group->len; i++) {
        mb_choice *choice = group->pdata[i];
        choice->candidate = g_hash_table_lookup(tables->pdata[i], knobs);
        choice->slowdown = slowdown(choice, choice->candidate);
        worst = choice->slowdown > worst->slowdown ? choice : worst;
    }
    g_autofree char *title = mb_recorded_job_title(worst->job);
    mb_notice(
        "of the variants timed in all %u results, %s has the least worst slow-down: %.2f× on %s",
        group->len, mb_text(worst->candidate, "variant"), worst->slowdown, title);
    return true;
}

bool mb_share_variants(GPtrArray *choices, mb_across across, mb_error *error)
{
    g_autoptr(GHashTable) groups =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GPtrArray) in_order = g_ptr_array_new();
    for (size_t i = 0; i < choices->len; i++) {
        g_autofree char *key = group_of(((const mb_choice *)choices->pdata[i])->job, across);
        GPtrArray *group = g_hash_table_lookup(groups, key);
        if (!group) {
            group = g_ptr_array_new();
            g_hash_table_insert(groups, g_steal_pointer(&key), group);
            g_ptr_array_add(in_order, group);
        }
        g_ptr_array_add(group, choices->pdata[i]);
    }
    for (size_t i = 0; i < in_order->len; i++)
        if (!share(in_order->pdata[i], error))
            return false;
    return true;
}
