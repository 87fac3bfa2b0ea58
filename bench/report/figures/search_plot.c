/* The figure of the search: the best screening time so far, and the winner's published one. */
#include "bench/report/figures/plots.h"

#include "bench/text/prose.h"

#include <inttypes.h>

static bool is_screened_variant(const json_t *candidate)
{
    return mb_candidate_screened(candidate) && !mb_is(candidate, "phase", "semifinal") &&
           !mb_candidate_tries_walker_count(candidate) && !mb_is(candidate, "status", "declined");
}

static void add_progress(mb_chart *chart, const mb_recorded_job *job)
{
    const json_t *best = NULL;
    int tried = 0;
    int drawn = 0;
    for (size_t i = 0; i < job->candidates->len; i++) {
        const json_t *candidate = job->candidates->pdata[i];
        if (!is_screened_variant(candidate))
            continue;
        tried++;
        if (!mb_candidate_ok(candidate) || mb_int(candidate, "walkers") != job->walkers ||
            (best && mb_real(candidate, "ns") >= mb_real(best, "ns")))
            continue;
        best = candidate;
        drawn = tried;
        mb_chart_point(chart, (mb_point){tried, mb_candidate_time(best), job, best});
    }
    if (drawn < tried) /* this carries the staircase on to the end */
        mb_chart_point(chart, (mb_point){tried, mb_candidate_time(best), job, best});
    mb_chart_point(chart, (mb_point){tried, mb_candidate_time(job->winner), job, job->winner});
}

static char *search_note(const mb_device_jobs *device_jobs)
{
    g_autofree char *settings = mb_shared_settings(device_jobs->jobs);
    g_autoptr(GPtrArray) counts = g_ptr_array_new_with_free_func(g_free);
    bool alike = true;
    for (size_t i = 0; i < device_jobs->jobs->len; i++) {
        const mb_recorded_job *job = device_jobs->jobs->pdata[i];
        g_autofree char *label = mb_device_jobs_list_label(device_jobs, job);
        g_ptr_array_add(counts, g_strdup_printf("%" PRId64 " at %s", job->walkers, label));
        alike &= job->walkers == device_jobs->first->walkers;
    }
    GString *note = g_string_append(g_string_new("Held: "), settings);
    if (alike)
        g_string_append_printf(note, ", walkers=%" PRId64 ".", device_jobs->first->walkers);
    else
        mb_append_sentence(note, ".\nWalkers: ", counts);
    return g_string_free(note, FALSE);
}

bool mb_plot_search(const mb_plot_batch *batch, mb_error *error)
{
    g_autoptr(mb_chart) chart =
        mb_time_chart(MB_STAIRCASES, batch->first->unit, "candidates", "candidates tried");
    mb_chart_ring_winners(chart);
    for (size_t i = 0; i < batch->by_device->len; i++) {
        const mb_device_jobs *device_jobs = batch->by_device->pdata[i];
        g_autofree char *heading = mb_device_jobs_title(device_jobs);
        g_autofree char *note = search_note(device_jobs);
        mb_chart_panel(chart, heading, note);
        for (size_t j = 0; j < device_jobs->jobs->len; j++) {
            mb_chart_job_series(chart, device_jobs, j);
            add_progress(chart, device_jobs->jobs->pdata[j]);
        }
    }
    return mb_plots_add(batch->plots, chart, (mb_plot_name){"search", batch->number, 1},
                        "The least screening time so far, as the search went on, and at its end "
                        "the winner's time from the finals. The least of many rough times is "
                        "often too low. A curve that still falls at its end calls for a larger "
                        "budget.",
                        batch->jobs, error);
}
