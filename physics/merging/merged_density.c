#include "physics/merging/merged_density.h"

#include "physics/density_of_states/density.h"
#include "physics/density_of_states/drift.h"
#include "physics/density_of_states/reweight.h"
#include "physics/merging/pool.h"
#include "physics/merging/scatter.h"

#include <math.h>

enum {
    MOST_BINS = 1 << 24,
    MOST_BETAS = 10000,
    FEWEST_SAMPLES = 25, /* of m at one energy, for a run's error there to mean something */
};

enum { LN_G, SAMPLES, ABS_M };

struct mb_merged_density {
    mb_finished_runs runs;
    mb_run_samples *plan; /* for each run */
    mb_spectrum spectrum;
    size_t rows, *bins; /* the bin of each row of `dos` */
    mb_pool ln_g;       /* a value for each bin */
    double ln_states;   /* of the window */
    double *moments;    /* as for mb_density */
    double *drift;      /* [row][the weighted sum of the biases, and the error of that] */
    mb_scatter *ln_g_scatter, *order_scatter; /* by bin */
};

void mb_merged_density_free(mb_merged_density *merged)
{
    if (!merged)
        return;
    g_free(merged->plan);
    g_free(merged->spectrum.open);
    g_free(merged->bins);
    mb_pool_clear(&merged->ln_g);
    g_free(merged->moments);
    g_free(merged->drift);
    g_free(merged->ln_g_scatter);
    g_free(merged->order_scatter);
    g_free(merged);
}

static bool refuse_files(const mb_finished_run *run, const char *files, mb_error *error)
{
    return mb_refuse(error, "in %s, %s do not belong together" MB_REWRITE_REMEDY, run->folder,
                     files);
}

static bool make_spectrum(mb_merged_density *self, const mb_result_table *dos)
{
    const json_t *results = self->runs.at[0]->results;
    const json_t *model = json_object_get(results, "model");
    const int64_t spacing = mb_int(model, "energy_spacing");
    const int64_t reach = mb_int(model, "reach");
    self->rows = mb_result_table_rows(dos);
    if (self->rows < 2 || spacing < 1 || spacing > INT32_MAX || reach < 1 || reach > MOST_BINS ||
        mb_int(results, "sites") < 1)
        return false;
    const double lowest = mb_result_table_row(dos, 0)[0];
    self->bins = g_new(size_t, self->rows);
    for (size_t row = 0; row < self->rows; row++) {
        const double bin = (mb_result_table_row(dos, row)[0] - lowest) / (double)spacing;
        if (!(bin >= 0 && bin < MOST_BINS && bin == floor(bin) && fabs(lowest) < 1e15) ||
            (row > 0 && (size_t)bin <= self->bins[row - 1]))
            return false;
        self->bins[row] = (size_t)bin;
    }
    const size_t bins = self->bins[self->rows - 1] + 1;
    self->spectrum = (mb_spectrum){bins,
                                   (size_t)reach,
                                   (int64_t)lowest,
                                   spacing,
                                   (size_t)mb_int(results, "sites"),
                                   g_new0(bool, bins)};
    for (size_t row = 0; row < self->rows; row++)
        self->spectrum.open[self->bins[row]] = true;
    return true;
}

/* The steps of all walkers. Wang-Landau runs have no separate production. */
static double production_of(const mb_finished_run *run)
{
    if (json_object_get(run->results, "merged_production"))
        return mb_real(run->results, "merged_production");
    const double steps = mb_real(run->results, "production_steps");
    return steps > 0 ? steps * (double)run->walkers : mb_real(run->record, "updates");
}

mb_merged_density *mb_merged_density_new(mb_finished_runs runs, const mb_result_table *dos,
                                         mb_error *error)
{
    g_autoptr(mb_merged_density) self = g_new0(mb_merged_density, 1);
    self->runs = runs;
    if (!make_spectrum(self, dos)) {
        refuse_files(runs.at[0], "dos.csv and simulation.json", error);
        return NULL;
    }
    self->plan = g_new0(mb_run_samples, runs.count);
    for (size_t i = 0; i < runs.count; i++) {
        mb_run_samples *run = &self->plan[i];
        run->weight = production_of(runs.at[i]);
        run->groups = json_array_size(json_object_get(runs.at[i]->results, "jackknife_factors"));
        if (!(run->weight >= 1 && run->weight < 1e100) || run->groups < 2 ||
            run->groups > MB_MAX_GROUPS) {
            refuse_files(runs.at[i], "jackknife.npy and simulation.json", error);
            return NULL;
        }
    }
    self->ln_g = mb_pool_of(mb_pool_plan(self->plan, runs.count), self->spectrum.bins);
    self->ln_g_scatter = g_new0(mb_scatter, self->spectrum.bins);
    self->order_scatter = g_new0(mb_scatter, self->spectrum.bins);
    return g_steal_pointer(&self);
}

static const double *cells_at(const mb_npy *samples, size_t sample, size_t row)
{
    return (const double *)samples->data + (sample * samples->shape[1] + row) * samples->shape[2];
}

static bool has_same_energies(const mb_merged_density *self, const mb_result_table *table)
{
    if (mb_result_table_rows(table) != self->rows)
        return false;
    for (size_t row = 0; row < self->rows; row++)
        if (mb_result_table_row(table, row)[0] != mb_energy(&self->spectrum, self->bins[row]))
            return false;
    return true;
}

static bool is_usable(const double *cells, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!isfinite(cells[i]) && (i <= SAMPLES || cells[SAMPLES] != 0))
            return false;
    return true;
}

static bool samples_match(const mb_npy *samples, size_t groups, const mb_result_table *dos)
{
    const size_t *shape = samples->shape;
    if (shape[0] != 1 + groups || shape[1] != mb_result_table_rows(dos) ||
        (shape[2] != 1 && shape[2] != 1 + MB_MOMENTS))
        return false;
    for (size_t row = 0; row < shape[1]; row++) {
        const double ln_g = mb_result_table_row(dos, row)[1];
        if (!(fabs(cells_at(samples, 0, row)[LN_G] - ln_g) <= 1e-12 * fabs(ln_g)))
            return false;
        for (size_t sample = 0; sample <= groups; sample++)
            if (!is_usable(cells_at(samples, sample, row), shape[2]))
                return false;
    }
    return true;
}

static void add_ln_g(mb_merged_density *self, mb_run_samples run, const mb_npy *samples)
{
    const size_t bins = self->spectrum.bins;
    g_autofree double *ln_g = g_new0(double, (1 + run.groups) * bins);
    for (size_t sample = 0; sample <= run.groups; sample++)
        for (size_t row = 0; row < self->rows; row++)
            ln_g[sample * bins + self->bins[row]] = cells_at(samples, sample, row)[LN_G];
    self->ln_states = mb_ln_z(&self->spectrum, ln_g, 0, NULL);
    g_autofree double *values = g_new(double, bins);
    g_autofree double *errors = g_new(double, bins);
    run.samples = ln_g;
    mb_pool_add(&self->ln_g, &run, values, errors);
    for (size_t bin = 0; bin < bins; bin++)
        mb_scatter_add(&self->ln_g_scatter[bin], run.weight, values[bin],
                       errors[bin] * mb_error_widening(run.groups), run.groups);
}

static double sum_of(const double *cells, size_t moment)
{
    const double count = cells[SAMPLES];
    return moment == 0 || count == 0 ? count : count * cells[SAMPLES + moment];
}

/* What a sample lacks is the sums of its group, and those simply add up. */
static void add_moments(mb_merged_density *self, const mb_run_samples *run, const mb_npy *samples)
{
    const size_t bins = self->spectrum.bins;
    const size_t pooled = mb_group_count(self->ln_g.groups);
    if (!self->moments)
        self->moments = g_new0(double, pooled *bins *MB_MOMENTS);
    for (size_t row = 0; row < self->rows; row++) {
        const size_t bin = self->bins[row];
        const double *all = cells_at(samples, 0, row);
        double variance = 0;
        for (size_t group = 0; group < run->groups; group++) {
            const double *rest = cells_at(samples, 1 + group, row);
            double *sums =
                self->moments + ((run->first_group + group) % pooled * bins + bin) * MB_MOMENTS;
            for (size_t i = 0; rest[SAMPLES] < all[SAMPLES] && i < MB_MOMENTS; i++)
                sums[i] += sum_of(all, i) - sum_of(rest, i);
            variance += run->factors[group] * pow(rest[ABS_M] - all[ABS_M], 2);
        }
        if (all[SAMPLES] >= FEWEST_SAMPLES)
            mb_scatter_add(&self->order_scatter[bin], all[SAMPLES], all[ABS_M], sqrt(variance),
                           run->groups);
    }
}

static void add_drift(mb_merged_density *self, double weight, const mb_result_table *drift)
{
    if (!self->drift)
        self->drift = g_new0(double, 2 * self->rows);
    for (size_t row = 0; row < self->rows; row++) {
        const double *cells = mb_result_table_row(drift, row);
        self->drift[2 * row] += weight * cells[1];
        self->drift[2 * row + 1] = hypot(self->drift[2 * row + 1], weight * cells[2]);
    }
}

bool mb_merged_density_add(mb_merged_density *merged, size_t index, const mb_npy *samples,
                           const mb_findings *tables, mb_error *error)
{
    const mb_finished_run *finished = merged->runs.at[index];
    const mb_result_table *dos = mb_findings_find(tables, "dos");
    const mb_result_table *drift = mb_findings_find(tables, "drift");
    if (!has_same_energies(merged, dos))
        return mb_refuse(error,
                         "%s and %s have different energies in dos.csv" MB_REMEDY
                         "Merge only runs with the same energy window",
                         merged->runs.at[0]->folder, finished->folder);
    mb_run_samples run = merged->plan[index];
    double factors[MB_MAX_GROUPS];
    for (size_t group = 0; group < run.groups; group++) {
        factors[group] = json_number_value(
            json_array_get(json_object_get(finished->results, "jackknife_factors"), group));
        if (!(factors[group] > 0))
            return refuse_files(finished, "jackknife.npy and simulation.json", error);
    }
    run.factors = factors;
    if (!samples_match(samples, run.groups, dos))
        return refuse_files(finished, "jackknife.npy, dos.csv and simulation.json", error);
    if (drift && !has_same_energies(merged, drift))
        return refuse_files(finished, "drift.csv and dos.csv", error);
    add_ln_g(merged, run, samples);
    if (samples->shape[2] > 1)
        add_moments(merged, &run, samples);
    if (drift)
        add_drift(merged, run.weight, drift);
    return true;
}

/* A mean of logarithms is not normalised, except at the ground state. */
static void normalise(mb_merged_density *self)
{
    const size_t bins = self->spectrum.bins;
    for (size_t sample = 0; sample <= mb_group_count(self->ln_g.groups); sample++) {
        double *ln_g = self->ln_g.samples + sample * bins;
        const double excess = mb_ln_z(&self->spectrum, ln_g, 0, NULL) - self->ln_states;
        for (size_t bin = 0; bin < bins; bin++)
            ln_g[bin] -= excess;
    }
}

static double beta_setting(const json_t *settings, const char *key)
{
    return json_is_number(json_object_get(settings, key)) ? mb_real(settings, key) : NAN;
}

static mb_density density_of(const mb_merged_density *self)
{
    const json_t *results = self->runs.at[0]->results;
    const json_t *model = json_object_get(results, "model");
    const json_t *settings = mb_first_settings(self->runs.at[0], "simulation");
    const int64_t points = mb_int(settings, "beta_points");
    return (mb_density){
        .spectrum = &self->spectrum,
        .cut_below = mb_flag(results, "cut_below"),
        .cut_above = mb_flag(results, "cut_above"),
        .transition = {mb_real(model, "last_beta"), (unsigned)mb_int(results, "ordered_phases"),
                       mb_real(model, "transition_beta"), mb_real(model, "barrier")},
        .betas = {beta_setting(settings, "beta_min"), beta_setting(settings, "beta_max"),
                  (size_t)CLAMP(points, 1, MOST_BETAS)},
        .groups = self->ln_g.groups,
        .ln_g = mb_pooled,
        .data = &self->ln_g,
        .moments = self->moments};
}

/* A bias that each run hid within its own error may show in their mean. */
static void judge_drift(const mb_merged_density *self, mb_findings *findings)
{
    mb_result_table *table = mb_findings_add_table(findings, "drift", MB_DRIFT_COLUMNS);
    for (size_t row = 0; row < self->rows; row++)
        mb_result_table_add(table, (double[]){mb_energy(&self->spectrum, self->bins[row]),
                                              self->drift[2 * row] / self->ln_g.weight,
                                              self->drift[2 * row + 1] / self->ln_g.weight});
    const mb_drift drift = mb_drift_of(table, mb_real(findings->summary, "rms_error"));
    mb_findings_note(findings, "drift_sigma", drift.drift_sigma);
    if (!mb_drifts(drift, MB_DRIFT_LIMIT))
        return;
    mb_density_withhold(findings, "ln g still drifts");
    mb_fail(
        &findings->failure,
        "the runs' ln g still drifts, by %.1f times the error of the change, so it has a bias of "
        "about %.2g and there are no results" MB_REMEDY "Lower simulation.final_ln_f, and %s",
        drift.drift_sigma, drift.bias, mb_phrase->resume);
}

static void judge_agreement(const mb_merged_density *self, mb_findings *findings)
{
    const mb_agreement ln_g = mb_agreement_of(self->ln_g_scatter, self->spectrum.bins);
    const mb_agreement order = mb_agreement_of(self->order_scatter, self->spectrum.bins);
    const bool by_order = order.disagree && !ln_g.disagree;
    const double chi2 = by_order ? order.chi2_per_dof : ln_g.chi2_per_dof;
    mb_findings_note(findings, "chi2_per_dof", chi2);
    if (!ln_g.disagree && !order.disagree)
        return;
    mb_density_withhold(findings, MB_RUNS_DISAGREE);
    mb_fail(&findings->failure,
            "the runs disagree on %s, with a χ² of %.3g per degree of freedom, so there are no "
            "results" MB_REMEDY "%s",
            by_order ? "|m|" : "ln g", chi2, findings->bias_remedy);
}

void mb_merged_density_conclude(mb_merged_density *merged, mb_findings *findings)
{
    const mb_density density = density_of(merged);
    mb_pool_close(&merged->ln_g);
    if (density.cut_below || !density.cut_above)
        normalise(merged);
    const size_t groups = mb_group_count(density.groups);
    mb_findings_note(findings, "groups", (double)groups);
    const mb_finished_run *last = merged->runs.at[merged->runs.count - 1];
    const bool produced = mb_real(last->results, "production_steps") > 0;
    if (produced)
        mb_findings_note(findings, "production_steps",
                         round(merged->ln_g.weight / (double)(last->first_walker + last->walkers)));
    mb_findings_note(findings, "merged_production", merged->ln_g.weight);
    findings->bias_remedy = g_strdup_printf(
        "%s, and %s", produced ? "Raise simulation.thermalisation" : "Lower simulation.final_ln_f",
        mb_phrase->resume);
    if (!mb_density_add_ln_g(&density, NAN, findings))
        return;
    mb_density_add_thermodynamics(&density, findings);
    mb_density_note_widening(groups, "groups of walkers", "merge more runs", findings);
    if (merged->drift)
        judge_drift(merged, findings);
    judge_agreement(merged, findings);
}
