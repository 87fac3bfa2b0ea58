#include "bench/report/pages/cuda_section.h"

#include "bench/report/tables/cuda_tables.h"
#include "bench/text/prose.h"

#include <inttypes.h>
#include <math.h>

/* Less than this separates two copies of one program at different addresses. */
static const double LEAST_DIFFERENCE = 0.02;

static const char *const RUNTIMES[] = {[MB_OPENCL] = "OpenCL", [MB_CUDA] = "CUDA"};

static const mb_cuda_pair *pair_at(const mb_cuda_run *run, guint index)
{
    return &g_array_index(run->pairs, mb_cuda_pair, index);
}

static char *kernel_paragraph(const mb_cuda_run *run)
{
    const mb_recorded_job *job = pair_at(run, 0)->job;
    const json_t *knobs = json_object_get(pair_at(run, 0)->candidates[MB_OPENCL], "knobs");
    const bool plain = mb_is(knobs, "lattice", "bytes") && mb_int(knobs, "lanes") == 1 &&
                       mb_int(knobs, "depth") == 1;
    g_autofree char *layout = mb_assignments(knobs, (const char *[]){"weights", "histogram", NULL});
    return g_strdup_printf(
        "We timed the kernel of the parallel multicanonical simulation of the 2D Ising model "
        "(Gross, Zierenberg, Weigel and Janke, Comput. Phys. Commun. 224, 387 (2018)) on %s, with "
        "driver %s. Its %" PRId64 " walkers all try to flip the same site, draw their random "
        "numbers from Philox4x32-%" PRId64 ", and accept a flip by %s. %s%s, in work-groups of "
        "%" PRId64 ". The weights are read from a buffer or a texture, which is a 2D image in "
        "OpenCL and a 1D texture object in CUDA. The histogram is counted in global memory or in a "
        "work-group's local memory, which CUDA calls shared.",
        job->device_name, mb_text(job->device, "driver"), job->walkers,
        mb_int(job->problem, "rounds"),
        mb_is(job->problem, "acceptance", "threshold") ? "integer thresholds"
                                                       : "a single-precision exponential",
        plain ? "Each work-item has one walker, with a byte for each spin" : "The layout is ",
        plain ? "" : layout, mb_int(knobs, "work_group"));
}

static char *timing_paragraph(const mb_cuda_run *run)
{
    size_t rounds = SIZE_MAX;
    bool host_clock = false, timed_in_cuda = false;
    for (guint i = 0; i < run->pairs->len; i++)
        for (int runtime = 0; runtime < MB_RUNTIMES; runtime++) {
            const json_t *candidate = pair_at(run, i)->candidates[runtime];
            if (mb_candidate_ok(candidate))
                rounds = MIN(rounds, json_array_size(json_object_get(candidate, "samples")));
            timed_in_cuda |= runtime == MB_CUDA && mb_candidate_ok(candidate);
            host_clock |= mb_is(candidate, "clock", "host");
        }
    GString *text = g_string_new("");
    if (rounds < SIZE_MAX)
        g_string_printf(
            text,
            "Each variant was checked against a plain C reference, and then timed in "
            "%zu rounds by the device's events%s. Every timing started from the same "
            "state, which is like that of a converged run.",
            rounds, host_clock ? " or, where those were not credible, by the host's clock" : "");
    if (timed_in_cuda)
        g_string_append_printf(
            text,
            " The CUDA kernels do the same work on the same card, and were built with CUDA %s. %s",
            mb_text(run->record, "toolkit"),
            mb_flag(run->record, "interleaved")
                ? "The two runtimes took turns in every round."
                : "The card admits one process at a time, so CUDA was timed after OpenCL, and the "
                  "intervals of their ratios do not include any drift between the two.");
    return g_string_free(text, FALSE);
}

/* Why times are missing. */
static char *gaps_paragraph(const mb_cuda_run *run)
{
    GString *text = g_string_new("");
    if (*mb_text(run->record, "reason"))
        g_string_printf(text, "CUDA was not measured: %s.", mb_text(run->record, "reason"));
    for (int runtime = 0; runtime < MB_RUNTIMES; runtime++) {
        const json_t *first = NULL;
        unsigned count = 0;
        for (guint i = 0; i < run->pairs->len; i++) {
            const json_t *candidate = pair_at(run, i)->candidates[runtime];
            if (candidate && !mb_candidate_ok(candidate) && count++ == 0)
                first = candidate;
        }
        if (first)
            g_string_append_printf(text, "%sIn %s, %u of %u variants ha%s no time (%s%s).",
                                   text->len ? " " : "", RUNTIMES[runtime], count, run->pairs->len,
                                   count > 1 ? "ve" : "s", count > 1 ? "the first: " : "",
                                   mb_text(first, "reason"));
    }
    return g_string_free(text, FALSE);
}

/* Ratios of times, of which 1 means no difference. */
typedef struct {
    double least, most;
    unsigned count, faster, slower;
} ratio_summary;

static void add_ratio(ratio_summary *all, mb_estimate ratio)
{
    if (!isfinite(ratio.value))
        return;
    all->least = all->count ? MIN(all->least, ratio.value) : ratio.value;
    all->most = MAX(all->most, ratio.value);
    all->count++;
    all->faster += mb_differs(ratio) && 1 / ratio.value > 1 + LEAST_DIFFERENCE;
    all->slower += mb_differs(ratio) && ratio.value > 1 + LEAST_DIFFERENCE;
}

static void append_summary(GString *text, const char *subject, const char *other,
                           const ratio_summary *all)
{
    if (!all->count)
        return;
    g_autofree char *least = g_strdup_printf("%.*f", mb_decimals(all->least, 3), all->least);
    g_autofree char *most = g_strdup_printf("%.*f", mb_decimals(all->most, 3), all->most);
    g_string_append_printf(text, "%s%s took %s", text->len ? " " : "", subject, least);
    if (!g_str_equal(least, most))
        g_string_append_printf(text, " to %s", most);
    g_string_append_printf(text, " times as long as %s.", other);
    const unsigned counts[] = {all->faster, all->slower, all->count - all->faster - all->slower};
    const char *const outcomes[] = {"faster", "slower", "indistinguishable"};
    g_autoptr(GPtrArray) phrases = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++)
        if (counts[i] == all->count)
            g_string_append_printf(text, " It was %s%s.", outcomes[i],
                                   all->count > 1 ? " in every case" : "");
        else if (counts[i])
            g_ptr_array_add(phrases, g_strdup_printf("%s in %u", outcomes[i], counts[i]));
    g_autofree char *opening = g_strdup_printf(" Of %u cases, it was ", all->count);
    mb_append_sentence(text, opening, phrases);
}

/* Sets each runtime's fastest variant against the other's, for each L. */
static void append_fastest(GString *text, const mb_cuda_run *run)
{
    g_autoptr(GPtrArray) phrases = g_ptr_array_new_with_free_func(g_free);
    mb_cuda_pair fastest = {0};
    for (guint i = 0; i < run->pairs->len; i++) {
        const mb_cuda_pair *pair = pair_at(run, i);
        for (int runtime = 0; runtime < MB_RUNTIMES && isfinite(mb_cuda_pair_ratio(pair).value);
             runtime++)
            if (!fastest.candidates[runtime] || mb_real(pair->candidates[runtime], "ns") <
                                                    mb_real(fastest.candidates[runtime], "ns"))
                fastest.candidates[runtime] = pair->candidates[runtime];
        if (i + 1 < run->pairs->len && pair_at(run, i + 1)->job == pair->job)
            continue;
        const double ratio = mb_cuda_pair_ratio(&fastest).value;
        if (isfinite(ratio))
            g_ptr_array_add(phrases, g_strdup_printf("%.*f at L=%" PRId64, mb_decimals(ratio, 3),
                                                     ratio, pair->job->L));
        fastest = (mb_cuda_pair){0};
    }
    mb_append_sentence(text, " With the fastest of these variants under each, the ratio was ",
                       phrases);
}

static char *runtimes_paragraph(const mb_cuda_run *run)
{
    GString *text = g_string_new("");
    ratio_summary all = {0};
    for (guint i = 0; i < run->pairs->len; i++)
        add_ratio(&all, mb_cuda_pair_ratio(pair_at(run, i)));
    append_summary(text, "For the same variant, OpenCL", "CUDA", &all);
    append_fastest(text, run);
    return g_string_free(text, FALSE);
}

static char *memory_paragraph(const mb_cuda_run *run, bool of_weights)
{
    GString *text = g_string_new("");
    g_autoptr(GArray) changes = mb_memory_changes(run);
    for (int runtime = 0; runtime < MB_RUNTIMES; runtime++) {
        ratio_summary all = {0};
        for (guint i = 0; i < changes->len; i++) {
            const mb_memory_change *change = &g_array_index(changes, mb_memory_change, i);
            if (change->of_weights == of_weights &&
                (of_weights ? g_str_equal(change->changed->weights, "image2d")
                            : g_str_equal(change->changed->histogram, "local")))
                add_ratio(&all, mb_memory_change_ratio(change, runtime));
        }
        g_autofree char *subject = g_strdup_printf("In %s, the kernel with %s", RUNTIMES[runtime],
                                                   of_weights ? "a texture" : "a local histogram");
        append_summary(text, subject, of_weights ? "with a buffer" : "with a global one", &all);
    }
    return g_string_free(text, FALSE);
}

static GPtrArray *findings(const mb_cuda_run *run)
{
    char *const all[] = {gaps_paragraph(run), runtimes_paragraph(run), memory_paragraph(run, true),
                         memory_paragraph(run, false)};
    GPtrArray *paragraphs = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < G_N_ELEMENTS(all); i++)
        if (*all[i])
            g_ptr_array_add(paragraphs, all[i]);
        else
            g_free(all[i]);
    return paragraphs;
}

bool mb_add_cuda_section(mb_page *page, const mb_results *results, mb_output *output,
                         mb_error *error)
{
    g_autoptr(GPtrArray) runs = mb_cuda_runs(results);
    if (runs->len == 0)
        return true;
    mb_page_section(page, "OpenCL against CUDA");
    for (guint i = 0; i < runs->len; i++) {
        const mb_cuda_run *run = runs->pdata[i];
        if (runs->len > 1)
            mb_page_subheading(page, pair_at(run, 0)->job->series);
        g_autoptr(GPtrArray) paragraphs = findings(run);
        g_ptr_array_insert(paragraphs, 0, kernel_paragraph(run));
        g_ptr_array_insert(paragraphs, 1, timing_paragraph(run));
        for (guint j = 0; j < paragraphs->len; j++)
            if (*(const char *)paragraphs->pdata[j])
                mb_page_paragraph(page, "%s", (const char *)paragraphs->pdata[j]);
    }
    g_autoptr(mb_table) times = mb_cuda_times_table(runs);
    g_autoptr(mb_table) memory = mb_cuda_memory_table(runs);
    mb_page_table(page, times,
                  "The time of one attempted flip in OpenCL and in CUDA, with 95% confidence "
                  "intervals. The ratio is OpenCL's time over CUDA's.");
    if (mb_table_rows(memory))
        mb_page_table(page, memory,
                      "The effect of moving the weights or the histogram into another memory: the "
                      "time after the change over that before, with 95% confidence intervals. "
                      "Below 1, the change helps.");
    return mb_table_publish(times, output, "opencl-cuda", error) &&
           (!mb_table_rows(memory) ||
            mb_table_publish(memory, output, "opencl-cuda-memory", error));
}

void mb_append_cuda_section(GString *text, const mb_results *results)
{
    g_autoptr(GPtrArray) runs = mb_cuda_runs(results);
    if (runs->len == 0)
        return;
    g_autoptr(mb_table) times = mb_cuda_times_table(runs);
    g_string_append(text, "OpenCL against CUDA, with 95% intervals:\n\n");
    mb_table_append_fitted(times, text);
    g_string_append_c(text, '\n');
    for (guint i = 0; i < runs->len; i++) {
        g_autoptr(GPtrArray) paragraphs = findings(runs->pdata[i]);
        for (guint j = 0; j < paragraphs->len; j++) {
            mb_append_wrapped(text, paragraphs->pdata[j]);
            g_string_append_c(text, '\n');
        }
    }
}
