#include "bench/report/pages/methodology.h"

#include "bench/report/data/cuda_runs.h"
#include "bench/report/data/machine_state.h"
#include "bench/text/prose.h"

#include <string.h>

static GPtrArray *phrases_of(const GPtrArray *jobs, char *(*phrase)(const mb_recorded_job *job))
{
    GPtrArray *phrases = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < jobs->len; i++)
        mb_add_distinct_phrase(phrases, phrase(jobs->pdata[i]));
    return phrases;
}

static char *device_phrase(const mb_recorded_job *job)
{
    g_autofree char *units = mb_recorded_job_units(job);
    return g_strdup_printf("%s%s%s with driver %s", units, *units ? " of " : "",
                           mb_text(job->device, "label"), mb_text(job->device, "driver"));
}

static char *kernel_phrase(const mb_recorded_job *job)
{
    return g_strdup_printf("%s%s (source %s)",
                           mb_recorded_job_is_cuda(job) ? "the CUDA kernel " : "", job->workload,
                           mb_text(job->record, "source_hash"));
}

static char *check_phrase(const mb_recorded_job *job)
{
    const json_t *custom = json_object_get(job->record, "custom");
    return g_strdup(custom ? mb_text(custom, "check") : "a plain C reference");
}

static void append_settings(GString *text, const char *before, const GPtrArray *jobs)
{
    g_autoptr(GPtrArray) names = mb_problem_setting_names(jobs);
    for (size_t i = 0; i < names->len; i++) {
        g_autoptr(GPtrArray) values = g_ptr_array_new_with_free_func(g_free);
        for (size_t j = 0; j < jobs->len; j++) {
            const mb_recorded_job *job = jobs->pdata[j];
            const json_t *value = json_object_get(job->problem, names->pdata[i]);
            if (job->winner && strcmp(names->pdata[i], "walkers") == 0)
                value = json_object_get(job->winner, "walkers");
            if (value)
                mb_add_distinct_phrase(values, mb_json_text(value));
        }
        g_string_append_printf(text, "%s%s", i ? "; " : before, (const char *)names->pdata[i]);
        mb_append_list(text, " = ", values);
    }
}

static char *problem_phrase(const mb_recorded_job *job)
{
    return g_strdup(*job->method ? job->method : job->workload);
}

/* In one list, nobody could tell which of several methods or workloads had which value. */
static void append_problems(GString *text, const GPtrArray *jobs)
{
    g_autoptr(GPtrArray) names = phrases_of(jobs, problem_phrase);
    for (size_t i = 0; i < names->len; i++) {
        g_autoptr(GPtrArray) own = g_ptr_array_new();
        for (size_t j = 0; j < jobs->len; j++) {
            g_autofree char *name = problem_phrase(jobs->pdata[j]);
            if (strcmp(name, names->pdata[i]) == 0)
                g_ptr_array_add(own, jobs->pdata[j]);
        }
        g_autofree char *before = g_strconcat(". For ", names->pdata[i], ", ", NULL);
        append_settings(text, names->len > 1 ? before : ", with ", own);
    }
}

typedef struct {
    size_t variants, timed, floors, winners, summed, on_host_clock;
    size_t fewest_samples, most_samples;
} totals;

static totals count(const GPtrArray *jobs)
{
    totals sum = {.fewest_samples = SIZE_MAX};
    for (size_t i = 0; i < jobs->len; i++) {
        const mb_recorded_job *job = jobs->pdata[i];
        const GPtrArray *variants = job->variants;
        for (size_t j = 0; j < variants->len; j++) {
            sum.variants += !mb_is(variants->pdata[j], "status", "declined");
            sum.timed += mb_candidate_ok(variants->pdata[j]);
        }
        sum.floors += job->floors->len;
        if (!job->winner)
            continue;
        size_t samples = json_array_size(json_object_get(job->winner, "samples"));
        sum.winners++;
        sum.summed += job->format_1;
        sum.on_host_clock += mb_recorded_job_wall_clock(job);
        sum.fewest_samples = MIN(sum.fewest_samples, samples);
        sum.most_samples = MAX(sum.most_samples, samples);
    }
    return sum;
}

static void append_timing(GString *text, const totals *sum, const char *unit)
{
    g_string_append_printf(
        text, " %s We report the %s time per %s over %zu",
        sum->summed ? "The fastest were timed afresh, side by side, in shuffled rounds."
                    : "Those that we report were timed afresh, in turn with each other "
                      "and with a common anchor, to which ratios refer.",
        sum->summed ? "median" : "typical (Hodges-Lehmann)", unit, sum->fewest_samples);
    if (sum->most_samples > sum->fewest_samples)
        g_string_append_printf(text, " to %zu", sum->most_samples);
    g_string_append_printf(
        text,
        " %s, measured with %s, and its 95%% confidence interval, which does not "
        "include the variation between runs.",
        sum->summed ? "kernel launches" : "launches, each after its own warm-up",
        sum->on_host_clock == sum->winners ? "the host's wall clock"
        : sum->on_host_clock ? "profiling events or, where those were not credible, the "
                               "host's wall clock"
                             : "profiling events checked against the host's clock");
    if (sum->on_host_clock < sum->winners)
        g_string_append(text,
                        sum->summed
                            ? " A time is the sum of its kernels' events."
                            : " A time runs from the first kernel's start to the last one's end.");
}

static void append_machine(GString *text, const GPtrArray *jobs)
{
    g_autoptr(GPtrArray) devices = g_ptr_array_new();
    for (size_t i = 0; i < jobs->len; i++) {
        const mb_recorded_job *job = jobs->pdata[i];
        if (!g_ptr_array_find(devices, job->device, NULL))
            g_ptr_array_add(devices, (void *)job->device);
    }
    for (size_t i = 0; i < devices->len; i++) {
        g_autoptr(GPtrArray) own = g_ptr_array_new();
        for (size_t j = 0; j < jobs->len; j++)
            if (((const mb_recorded_job *)jobs->pdata[j])->device == devices->pdata[i])
                g_ptr_array_add(own, jobs->pdata[j]);
        g_autoptr(GPtrArray) ranges = g_ptr_array_new_with_free_func(g_free);
        mb_machine_ranges(own, ranges);
        g_autofree char *opening =
            g_strconcat(" While the winners were timed", devices->len > 1 ? " on " : "",
                        devices->len > 1 ? mb_text(devices->pdata[i], "label") : "", ", ", NULL);
        mb_append_sentence(text, opening, ranges);
    }
}

static void append_energy(GString *text, const GPtrArray *jobs)
{
    g_autoptr(GPtrArray) sources = g_ptr_array_new_with_free_func(g_free);
    bool minimised = false;
    for (size_t i = 0; i < jobs->len; i++) {
        const mb_recorded_job *job = jobs->pdata[i];
        minimised |= mb_recorded_job_minimises_energy(job);
        if (mb_candidate_energy(job->winner).value > 0)
            mb_add_distinct_phrase(sources, g_strdup(mb_text(job->winner, "energy_source")));
    }
    mb_append_sentence(text,
                       " Energies were measured apart from the times, in windows of unbroken "
                       "launches. They include idle power, and are those of ",
                       sources);
    if (minimised)
        g_string_append(text, " Each winner is the variant with the least energy among the fastest "
                              "finalists.");
}

char *mb_methodology_paragraph(const mb_results *results, const mb_result_source *origin)
{
    g_autoptr(GPtrArray) jobs = g_ptr_array_new();
    for (size_t i = 0; i < results->jobs->len; i++)
        if (((const mb_recorded_job *)results->jobs->pdata[i])->origin == origin)
            g_ptr_array_add(jobs, results->jobs->pdata[i]);
    g_autoptr(GPtrArray) kernels = phrases_of(jobs, kernel_phrase);
    g_autoptr(GPtrArray) devices = phrases_of(jobs, device_phrase);
    totals sum = count(jobs);

    GString *text = g_string_new("");
    g_string_append_printf(text, "We used muca-bench %s", mb_text(origin->header, "version"));
    mb_append_list(
        text,
        mb_is_retiming(origin)
            ? " to time the earlier winners again, without a search, of the OpenCL kernel "
        : mb_is_cuda_run(origin) ? " to time given variants of the OpenCL kernel "
                                 : " to tune the OpenCL kernel ",
        kernels);
    mb_append_list(text, " on ", devices);
    append_problems(text, jobs);
    g_string_append_printf(text,
                           ". Of %zu kernel variants tried, counting each device and problem "
                           "apart, %zu were verified",
                           sum.variants, sum.timed);
    g_autoptr(GPtrArray) checks = phrases_of(jobs, check_phrase);
    mb_append_list(text, " against ", checks);
    g_string_append(text, " and then timed.");
    if (sum.winners)
        append_timing(text, &sum, results->unit);
    if (sum.floors)
        g_string_append(text, " Floors are the times of kernels, tuned on the same device, that do "
                              "only a part of the work.");
    append_machine(text, jobs);
    append_energy(text, jobs);
    return g_string_free(text, FALSE);
}
