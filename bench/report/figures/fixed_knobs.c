#include "bench/report/figures/fixed_knobs.h"

#include "bench/report/figures/plots.h"
#include "bench/text/prose.h"

static json_t *all_fixed(const mb_timing_experiment *experiment, mb_varied varied)
{
    json_t *fixed = json_object();
    json_object_update(fixed, experiment->fixed);
    if (varied != MB_VARIES_WALKERS)
        json_object_set(fixed, "walkers", json_object_get(experiment->reference, "walkers"));
    return fixed;
}

char *mb_fixed_knobs_text(const mb_timing_experiment *experiment, mb_varied varied)
{
    json_auto_t *fixed = all_fixed(experiment, varied);
    return mb_assignments(fixed, NULL);
}

static json_t *fixed_in_all(mb_timing_experiment *const *experiments, size_t count,
                            mb_varied varied)
{
    json_t *shared = NULL;
    for (size_t i = 0; i < count; i++) {
        if (!experiments[i])
            continue;
        json_auto_t *fixed = all_fixed(experiments[i], varied);
        shared = shared ? shared : json_copy(fixed);
        const char *key = NULL;
        json_t *value = NULL;
        void *next = NULL;
        json_object_foreach_safe (shared, next, key, value)
            if (!json_equal(value, json_object_get(fixed, key)))
                json_object_del(shared, key);
    }
    return shared;
}

static bool has_winner(const mb_timing_experiment *experiment)
{
    return g_ptr_array_find(experiment->points, experiment->job->winner, NULL);
}

static char *time_phrase(const char *subject, const mb_recorded_job *job, const json_t *candidate)
{
    const double ns = mb_real(candidate, "ns");
    return g_strdup_printf("%s %s%.*f ns/%s", subject,
                           mb_candidate_screened(candidate) ? "about " : "", mb_decimals(ns, 3), ns,
                           job->unit);
}

/* What one series holds besides `shared`, and how it stands to the winner. */
static GPtrArray *own_phrases(const mb_timing_experiment *experiment, const json_t *shared,
                              mb_varied varied, bool ratios)
{
    const mb_recorded_job *job = experiment->job;
    GPtrArray *phrases = g_ptr_array_new_with_free_func(g_free);
    json_auto_t *all = all_fixed(experiment, varied);
    json_auto_t *fixed = mb_changed_members(all, shared);
    if (json_object_size(fixed))
        g_ptr_array_add(phrases, mb_assignments(fixed, NULL));
    if (ratios)
        g_ptr_array_add(phrases, time_phrase("1 stands for", job, experiment->reference));
    if (job->anchor != job->winner && experiment->reference == job->anchor) {
        json_auto_t *changes = mb_changed_knobs(job->winner, job->anchor);
        g_autofree char *knobs = mb_assignments(changes, NULL);
        g_autofree char *subject =
            g_strdup_printf("this lost the finals to %s, which takes", knobs);
        g_ptr_array_add(phrases, time_phrase(subject, job, job->winner));
    } else if (!has_winner(experiment)) {
        g_ptr_array_add(phrases,
                        time_phrase("the winner, with other knobs, takes", job, job->winner));
    }
    return phrases;
}

/* The knobs that no series changes. */
static void append_unmeasured(GString *note, mb_timing_experiment *const *experiments, size_t count)
{
    g_autoptr(GPtrArray) nowhere = NULL;
    for (size_t i = 0; i < count; i++) {
        if (!experiments[i])
            continue;
        g_autoptr(GPtrArray) own = mb_unmeasured_knobs(experiments[i]->job, experiments[i]);
        nowhere = nowhere ? nowhere : g_ptr_array_ref(own);
        for (guint j = nowhere->len; j-- > 0;)
            if (!g_ptr_array_find_with_equal_func(own, nowhere->pdata[j], g_str_equal, NULL))
                g_ptr_array_remove_index(nowhere, j);
    }
    if (nowhere)
        mb_append_sentence(note, "\nNot measured alone: ", nowhere);
}

char *mb_fixed_knobs_note(const mb_device_jobs *device_jobs,
                          mb_timing_experiment *const *experiments, mb_varied varied, bool ratios)
{
    const size_t count = device_jobs->jobs->len;
    json_auto_t *shared = fixed_in_all(experiments, count, varied);
    g_autofree char *knobs = mb_assignments(shared, NULL);
    g_autofree char *settings = mb_shared_settings(device_jobs->jobs);
    GString *note = g_string_new("");
    g_string_append_printf(note, "Held%s: %s%s%s.",
                           varied == MB_VARIES_ONE_KNOB ? ", but for a row's own knob" : "", knobs,
                           *knobs ? "; " : "", settings);
    g_autoptr(GPtrArray) missing = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < count; i++) {
        g_autofree char *label = mb_device_jobs_label(device_jobs, device_jobs->jobs->pdata[i]);
        if (!experiments[i]) {
            g_ptr_array_add(missing,
                            mb_device_jobs_list_label(device_jobs, device_jobs->jobs->pdata[i]));
            continue;
        }
        g_autoptr(GPtrArray) phrases = own_phrases(experiments[i], shared, varied, ratios);
        for (size_t j = 0; j < phrases->len; j++) {
            if (j == 0)
                g_string_append_printf(note, "\n%s%s", label, *label ? ": " : "");
            g_string_append_printf(note, "%s%s", (const char *)phrases->pdata[j],
                                   j + 1 < phrases->len ? "; " : ".");
        }
    }
    mb_append_sentence(note, "\nNot measured at ", missing);
    if (varied == MB_VARIES_ONE_KNOB)
        append_unmeasured(note, experiments, count);
    return g_string_free(note, FALSE);
}
