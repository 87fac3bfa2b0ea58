/* What later analyses need of a run: its jackknife samples, and the moments of m at each energy. */
#include "physics/density_of_states/density.h"

#include <math.h>

/* The samples of one row of the array, for mb_jackknife. */
typedef struct {
    const mb_npy *array;
    size_t row;
} energy_row;

static double *cells_at(const mb_npy *array, size_t sample, size_t row)
{
    return (double *)array->data + (sample * array->shape[1] + row) * array->shape[2];
}

static void estimate_moments(const void *data, size_t omitted, double *moments)
{
    const energy_row *at = data;
    const double *cells = cells_at(at->array, (omitted + 1) % at->array->shape[0], at->row);
    for (size_t i = 0; i < MB_MOMENTS; i++)
        moments[i] = cells[1 + i];
}

static void fill_ln_g(const mb_density *density, mb_npy *array)
{
    const mb_spectrum *spectrum = density->spectrum;
    g_autofree double *ln_g = g_new(double, spectrum->bins);
    for (size_t sample = 0; sample < array->shape[0]; sample++) {
        density->ln_g(density->data, sample ? sample - 1 : mb_group_count(density->groups), ln_g);
        for (size_t bin = 0, row = 0; bin < spectrum->bins; bin++)
            if (spectrum->open[bin])
                *cells_at(array, sample, row++) = ln_g[bin];
    }
}

static void fill_moments(const mb_density *density, size_t bin, size_t row, mb_npy *array)
{
    const size_t groups = mb_group_count(density->groups);
    const size_t stride = density->spectrum->bins * MB_MOMENTS;
    for (size_t i = 0; i < MB_MOMENTS; i++) {
        const double *sums = density->moments + bin * MB_MOMENTS + i;
        double total = 0;
        for (size_t group = 0; group < groups; group++)
            total += sums[group * stride];
        for (size_t sample = 0; sample <= groups; sample++) {
            double *cells = cells_at(array, sample, row) + 1;
            const double rest = total - (sample ? sums[(sample - 1) * stride] : 0);
            cells[i] = i == 0 ? rest : cells[0] > 0 ? rest / cells[0] : NAN;
        }
    }
}

static void add_moments(const mb_density *density, mb_npy *array, mb_findings *findings)
{
    const mb_spectrum *spectrum = density->spectrum;
    mb_result_table *table = mb_findings_add_table(
        findings, "moments", "E,samples,abs_m,abs_m_error,m2,m2_error,m4,m4_error");
    for (size_t bin = 0, row = 0; bin < spectrum->bins; bin++) {
        if (!spectrum->open[bin])
            continue;
        fill_moments(density, bin, row, array);
        double means[MB_MOMENTS];
        double errors[MB_MOMENTS];
        mb_jackknife(density->groups, estimate_moments, &(energy_row){array, row++}, MB_MOMENTS,
                     means, errors);
        mb_result_table_add(table, (double[]){mb_energy(spectrum, bin), means[0], means[1],
                                              errors[1], means[2], errors[2], means[3], errors[3]});
    }
}

void mb_density_add_samples(const mb_density *density, mb_findings *findings)
{
    const size_t groups = mb_group_count(density->groups);
    size_t shape[] = {1 + groups, 0, density->moments ? 1 + MB_MOMENTS : 1};
    for (size_t bin = 0; bin < density->spectrum->bins; bin++)
        shape[1] += density->spectrum->open[bin];
    mb_npy *array = mb_findings_add_array(findings, "jackknife", MB_NPY_FLOAT64, 3, shape);
    fill_ln_g(density, array);
    if (density->moments)
        add_moments(density, array, findings);
    json_t *factors = json_array();
    for (size_t group = 0; group < groups; group++)
        json_array_append_new(factors, mb_json_real(mb_jackknife_factor(density->groups, group)));
    json_object_set_new(findings->summary, "jackknife_factors", factors);
}

void mb_density_drop_samples(mb_findings *findings)
{
    const mb_npy *samples = mb_findings_find_array(findings, "jackknife");
    for (guint i = findings->arrays->len; i-- > 0;)
        if (g_array_index(findings->arrays, mb_result_array, i).values == samples)
            g_array_remove_index(findings->arrays, i);
    json_object_del(findings->summary, "jackknife_factors");
}

void mb_density_note_model(const mb_density *density, mb_findings *findings)
{
    const mb_spectrum *spectrum = density->spectrum;
    const mb_transition *transition = &density->transition;
    json_auto_t *notes = json_pack(
        "{sI sb sb si s{sI sI sf sf sf}}", "sites", (json_int_t)spectrum->sites, "cut_below",
        density->cut_below, "cut_above", density->cut_above, "ordered_phases",
        (int)transition->ordered_phases, "model", "energy_spacing", (json_int_t)spectrum->spacing,
        "reach", (json_int_t)spectrum->reach, "last_beta", transition->last_beta, "transition_beta",
        transition->beta, "barrier", transition->barrier);
    json_object_update(findings->summary, notes);
}
