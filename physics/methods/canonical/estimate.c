/* One temperature's averages and their errors. */
#include "engine/base/integers.h"
#include "physics/methods/canonical/private.h"
#include "physics/statistics/jackknife.h"

#include <math.h>
#include <string.h>

/* If this many excitations were expected, a run would see at least one 19 times in 20. */
enum { MISSED_EXCITATIONS = 3 };

/* The sums in the groups that the jackknife leaves out in turn, by mb_phases. Groups are made of
 * whole chains or, where those are few, of parts in time. */
typedef struct {
    const mb_canonical *method;
    const mb_row *row;
    mb_groups groups;
    double sums[MB_BOTH_PHASES][MB_MAX_GROUPS][MB_MAX_MOMENTS];
    double weights[MB_BOTH_PHASES][MB_MAX_GROUPS];
} grouped;

/* Release with g_free. */
static grouped *groups_of(const mb_canonical *self, size_t temperature)
{
    grouped *data = g_new0(grouped, 1);
    data->method = self;
    data->row = mb_row_at(self, temperature);
    size_t parts = mb_by_chain(self) ? 1 : MIN(self->parts, data->row->used);
    size_t units = self->model.chains * parts;
    size_t related = mb_by_chain(self) ? self->model.related : 1; /* these stay together */
    size_t runs = mb_divide_up(units, related);
    data->groups = (mb_groups){units, mb_divide_up(runs, MB_MAX_GROUPS) * related};
    for (size_t unit = 0; unit < units; unit++) {
        double means[MB_MAX_MOMENTS];
        double weight = mb_part_means(self, temperature, unit / parts, unit % parts, parts, means);
        size_t group = unit / data->groups.size;
        mb_phases phase = data->row->phases == MB_ALL_CHAINS
                              ? MB_ALL_CHAINS
                              : mb_phase_of(self, temperature, unit / parts);
        data->weights[phase][group] += weight;
        for (size_t i = 0; i < self->model.moments; i++)
            data->sums[phase][group][i] += weight * means[i];
    }
    return data;
}

static void phase_means(const grouped *data, mb_phases phase, size_t omitted, double *means)
{
    const size_t moments = data->method->model.moments;
    double weight = 0;
    memset(means, 0, MB_MAX_MOMENTS * sizeof *means);
    for (size_t group = 0; group < mb_group_count(data->groups); group++) {
        if (group == omitted)
            continue;
        weight += data->weights[phase][group];
        for (size_t i = 0; i < moments; i++)
            means[i] += data->sums[phase][group][i];
    }
    for (size_t i = 0; i < moments; i++)
        means[i] /= weight;
}

static void row_means(const grouped *data, size_t omitted, int perturbation, double *means)
{
    if (data->row->phases != MB_BOTH_PHASES) {
        phase_means(data, (mb_phases)data->row->phases, omitted, means);
        return;
    }
    double ordered[MB_MAX_MOMENTS];
    double disordered[MB_MAX_MOMENTS];
    phase_means(data, MB_ORDERED_PHASE, omitted, ordered);
    phase_means(data, MB_DISORDERED_PHASE, omitted, disordered);
    mb_mix_phases(data->method, data->row->beta, ordered, disordered, perturbation, means);
}

static void derive(const grouped *data, const double *means, double *values)
{
    const mb_canonical_model *model = &data->method->model;
    model->derive(model, data->row->beta, means, values);
    values[data->method->observables] =
        model->magnet ? data->row->beta * (double)model->sites * means[3] : 0;
}

static void estimator(const void *data, size_t omitted, double *values)
{
    double means[MB_MAX_MOMENTS];
    row_means(data, omitted, 0, means);
    derive(data, means, values);
}

/* Let the errors cover what other means would give. */
static void allow_for(const grouped *data, const double *means, mb_row_averages *estimate)
{
    double values[MB_MAX_OBSERVABLES];
    derive(data, means, values);
    for (size_t i = 0; i <= data->method->observables; i++)
        estimate->errors[i] = hypot(estimate->errors[i], values[i] - estimate->values[i]);
}

static void allow_for_shift(const grouped *data, const double *means, const double *shift,
                            double times, mb_row_averages *estimate)
{
    double shifted[MB_MAX_MOMENTS] = {0};
    for (size_t i = 0; i < data->method->model.moments; i++)
        shifted[i] = means[i] + times * shift[i];
    allow_for(data, shifted, estimate);
}

/* Where single flips are rare, they explain both the energy above the ground state and the lack of
 * order. The spins within a domain cost no energy. */
static bool is_in_domains(const mb_canonical_model *model, const mb_excitation *flip,
                          const double *means)
{
    const double rare = 0.01;
    const double thinnest_slab = 3; /* has at least 4 spins for the energy of each flip */
    const double by_energy = (means[0] + model->dimensions) / flip->change[0];
    const double by_order = (means[1] - 1) / flip->change[1];
    return flip->weight < rare * (double)model->sites && by_order > thinnest_slab * by_energy + 1;
}

/* The jackknife knows nothing of events that were not seen, and little of those seen seldom. This
 * allowance falls as 1 / measurements, so it vanishes beside the error where they are common. */
static void allow_for_excitations(const grouped *data, const double *means,
                                  mb_row_averages *estimate)
{
    const mb_canonical *self = data->method;
    const mb_canonical_model *model = &self->model;
    mb_excitation excitation = {0};
    model->excitation(model, data->row->beta, means, &excitation);
    double independent_samples = (double)data->row->taken *
                                 (double)mb_divide_up(model->chains, model->related) /
                                 fmax(2 * excitation.lifetime / (double)self->interval, 1);
    allow_for_shift(data, means, excitation.change, MISSED_EXCITATIONS / independent_samples,
                    estimate);
    for (size_t i = 0; i < MB_TIMED_MOMENTS; i++)
        estimate->slack[i] = fabs(excitation.change[i]) * MISSED_EXCITATIONS / independent_samples;
    estimate->expected = independent_samples * fmin(excitation.weight, 1);
    if (!model->magnet)
        return;
    estimate->seen =
        independent_samples * (means[2] - means[0] * means[0]) / pow(excitation.change[0], 2);
    estimate->in_domains = is_in_domains(model, &excitation, means);
}

mb_row_averages mb_row_estimate(const mb_canonical *self, size_t temperature)
{
    g_autofree grouped *data = groups_of(self, temperature);
    mb_row_averages estimate = {.expected = INFINITY, .seen = INFINITY};
    mb_jackknife(data->groups, estimator, data, self->observables + 1, estimate.values,
                 estimate.errors);

    double means[MB_MAX_MOMENTS];
    for (int perturbation = 1;
         data->row->phases == MB_BOTH_PHASES && perturbation <= MB_PERTURBATIONS; perturbation++) {
        row_means(data, MB_MAX_GROUPS, perturbation, means);
        allow_for(data, means, &estimate);
    }
    row_means(data, MB_MAX_GROUPS, 0, means);
    if (self->model.excitation)
        allow_for_excitations(data, means, &estimate);
    if (self->model.transition.ordered_phases && data->row->phases == MB_ALL_CHAINS) {
        double shift[MB_MAX_MOMENTS] = {0};
        mb_rare_phase(self, temperature, means, shift);
        allow_for_shift(data, means, shift, MISSED_EXCITATIONS, &estimate);
    }
    const mb_canonical_model *model = &self->model;
    estimate.error_factor =
        model->error_factor
            ? model->error_factor(model, data->row->beta, estimate.values, estimate.errors)
            : 1;
    for (size_t i = 0; i <= self->observables; i++)
        estimate.errors[i] *= estimate.error_factor;
    return estimate;
}

void mb_row_add_samples(const mb_canonical *self, size_t temperature, double error_factor,
                        mb_result_table *table)
{
    g_autofree grouped *data = groups_of(self, temperature);
    double cells[3 + MB_MAX_OBSERVABLES] = {data->row->beta};
    estimator(data, MB_MAX_GROUPS, cells + 3);
    mb_result_table_add(table, cells);
    for (size_t group = 0; group < mb_group_count(data->groups); group++) {
        cells[1] = (double)group + 1;
        cells[2] = mb_jackknife_factor(data->groups, group) * error_factor * error_factor;
        estimator(data, group, cells + 3);
        mb_result_table_add(table, cells);
    }
}
