#include "physics/merging/merged_rows.h"

#include "physics/merging/matched_rows.h"
#include "physics/merging/pool.h"
#include "physics/merging/scatter.h"

#include <math.h>
#include <string.h>

enum { MOST_NAMED = 8 };

typedef enum {
    MERGED,
    ALL_WITHHELD,
    MOST_WITHHELD,
    PHASES_DIFFER,
    DISAGREE,
    ROUNDED,
    VERDICTS
} verdict;

static const struct {
    const char *status, *remedy;
} reasons[VERDICTS] = {
    [ALL_WITHHELD] = {"every run withheld it",
                      "Follow the runs' own warnings, and merge them again"},
    [MOST_WITHHELD] = {"most of the production was withheld",
                       "The rest may have passed its checks by chance. Follow the runs' own "
                       "warnings, and merge them again"},
    [PHASES_DIFFER] = {"the runs are on different branches",
                       "Merge only runs with the same simulation.start and restart"},
    [DISAGREE] = {MB_RUNS_DISAGREE, "Raise simulation.thermalisation, resume each run, and merge "
                                    "them again"},
    [ROUNDED] = {"too few bits for this precision", "Merge fewer runs, or repeat them with "
                                                    "problem.bits=32"},
};

typedef struct {
    mb_finished_runs runs;
    mb_merged_model model;
    mb_run_samples *plan; /* each run's groups go to the same pooled ones at every temperature */
    mb_groups groups;
    mb_result_table *thermo, *jackknife, *agreement;
    size_t observables;
    size_t *columns; /* of each observable, in `thermo` */
} merger;

/* The runs' rows at one temperature. */
typedef struct {
    const mb_run_row *begin, *end;
} rivals;

static rivals rivals_in(const GArray *rows)
{
    const mb_run_row *first = &g_array_index(rows, mb_run_row, 0);
    return (rivals){first, first + rows->len};
}

/* A run that withheld every row has no groups. */
static void plan_groups(merger *self, const GPtrArray *matched)
{
    for (guint i = 0; i < matched->len; i++) {
        const rivals rows = rivals_in(matched->pdata[i]);
        for (const mb_run_row *row = rows.begin; row < rows.end; row++)
            if (row->groups > self->plan[row->run].groups)
                self->plan[row->run] = (mb_run_samples){.weight = 1, .groups = row->groups};
    }
    self->groups = mb_pool_plan(self->plan, self->runs.count);
}

/* 0 for a row that describes the equilibrium. */
static int branch_of(const mb_run_row *row)
{
    return strstr(row->status, "disordered branch") ? 2
                                                    : strstr(row->status, "ordered branch") != NULL;
}

/* The merged row takes the note that matters most, and lacks only what all runs lack. */
static int precedence_of(const mb_run_row *row)
{
    return 4 * (strstr(row->status, "both phases") != NULL) +
           2 * (strstr(row->status, "no excitation") == NULL) +
           (strstr(row->status, "autocorrelation") == NULL);
}

/* `passed` receives the rows that have values. */
static verdict screen(rivals rows, GArray *passed)
{
    double balance = 0;
    bool same_branch = true;
    for (const mb_run_row *row = rows.begin; row < rows.end; row++) {
        balance += row->groups ? row->steps : -row->steps;
        if (!row->groups)
            continue;
        g_array_append_vals(passed, row, 1);
        same_branch &= branch_of(row) == branch_of(rivals_in(passed).begin);
    }
    return !passed->len  ? ALL_WITHHELD
           : balance < 0 ? MOST_WITHHELD
           : same_branch ? MERGED
                         : PHASES_DIFFER;
}

/* Runs share one τ, so that its noise cannot bias their weights. */
static double mean_tau(const merger *self, rivals rows)
{
    const int column = mb_result_column(self->thermo, "tau_energy");
    double sum = 0;
    double steps = 0;
    for (const mb_run_row *row = rows.begin; column >= 0 && row < rows.end; row++) {
        sum += row->steps * fmax(row->cells[column], 0);
        steps += row->steps;
    }
    return steps > 0 ? sum / steps : 0;
}

static double weight_of(const merger *self, const mb_run_row *row, double tau)
{
    return mb_flag(self->runs.at[0]->results, "disordered")
               ? row->walkers
               : row->steps / fmax(row->steps / row->measurements, 2 * tau);
}

/* These describe the step size of hybrid Monte Carlo, which each run adapts for itself. */
static bool may_differ(const char *observable)
{
    return g_strv_contains((const char *[]){"acceptance", "rms_dh", "step_size", NULL}, observable);
}

/* What the runs' errors allow for beyond the jackknife, times their weights. */
typedef struct {
    double sum, quadrature;
    mb_scatter scatter;
} tally;

static void add_run(const merger *self, const mb_run_row *row, double weight, mb_pool *pool,
                    tally *tallies)
{
    const size_t count = self->observables;
    double factors[MB_MAX_GROUPS];
    g_autofree double *samples = g_new(double, (3 + row->groups) * count);
    for (size_t k = 0; k <= row->groups; k++) {
        const double *cells = row->samples + k * (MB_FIRST_OBSERVABLE + count);
        memcpy(samples + k * count, cells + MB_FIRST_OBSERVABLE, count * sizeof *cells);
        if (k > 0)
            factors[k - 1] = cells[MB_FACTOR_COLUMN];
    }
    double *values = samples + (1 + row->groups) * count;
    double *errors = values + count;
    const mb_run_samples run = {weight, row->groups, self->plan[row->run].first_group, factors,
                                samples};
    mb_pool_add(pool, &run, values, errors);
    for (size_t i = 0; i < count; i++) {
        const double stated = row->cells[self->columns[i] + 1];
        const double own = fmin(errors[i] * mb_error_widening(row->groups), stated);
        const double allowance = weight * sqrt(stated - own) * sqrt(stated + own);
        tallies[i].sum += allowance;
        tallies[i].quadrature = hypot(tallies[i].quadrature, allowance);
        mb_scatter_add(&tallies[i].scatter, weight, values[i], stated, row->groups);
    }
}

/* The allowance for unseen excitations falls with more data. Those for the weights of the phases at
 * a first-order transition are the same in every run. */
static bool allowances_shrink(const merger *self)
{
    const json_t *results = self->runs.at[0]->results;
    return !mb_is(results, "transition", mb_transition_names[MB_FIRST_ORDER]) &&
           !mb_is(results, "transition", mb_transition_names[MB_UNKNOWN_TRANSITION]);
}

static double error_factor(const merger *self, double beta, const double *values,
                           const double *errors)
{
    const mb_problem *problem = self->model.problem;
    return problem && problem->workload->simulation->rounding_factor
               ? problem->workload->simulation->rounding_factor(problem, beta, values, errors)
               : 1;
}

static void add_samples(const merger *self, const mb_pool *pool, double beta, double widening)
{
    const size_t groups = mb_group_count(self->groups);
    g_autofree double *cells = g_new(double, MB_FIRST_OBSERVABLE + self->observables);
    for (size_t k = 0; k <= groups; k++) {
        cells[0] = beta;
        cells[MB_SAMPLE_COLUMN] = (double)k;
        cells[MB_FACTOR_COLUMN] =
            k ? mb_jackknife_factor(self->groups, k - 1) * widening * widening : 0;
        mb_pooled(pool, k ? k - 1 : groups, cells + MB_FIRST_OBSERVABLE);
        mb_result_table_add(self->jackknife, cells);
    }
}

/* Fills their `cells` unless the row is to be withheld, and the largest χ² per degree of freedom.
 */
static verdict merge_observables(const merger *self, rivals rows, double tau, double *cells,
                                 double *chi2)
{
    const size_t count = self->observables;
    g_auto(mb_pool) pool = mb_pool_of(self->groups, count);
    g_autofree tally *tallies = g_new0(tally, count);
    for (const mb_run_row *row = rows.begin; row < rows.end; row++)
        add_run(self, row, weight_of(self, row, tau), &pool, tallies);
    mb_pool_close(&pool);
    g_autofree double *values = g_new(double, count);
    g_autofree double *errors = g_new(double, count);
    mb_jackknife(self->groups, mb_pooled, &pool, count, values, errors);
    bool disagree = false;
    for (size_t i = 0; i < count; i++) {
        const double allowance = allowances_shrink(self) ? tallies[i].quadrature : tallies[i].sum;
        errors[i] = hypot(errors[i], allowance / pool.weight);
        if (may_differ(self->thermo->columns[self->columns[i]]))
            continue;
        const mb_agreement agreement = mb_agreement_of(&tallies[i].scatter, 1);
        *chi2 = fmax(*chi2, agreement.chi2_per_dof);
        disagree |= agreement.disagree;
    }
    const double factor = error_factor(self, cells[0], values, errors);
    if (disagree || isnan(factor))
        return disagree ? DISAGREE : ROUNDED;
    for (size_t i = 0; i < count; i++) {
        cells[self->columns[i]] = values[i];
        cells[self->columns[i] + 1] = factor * errors[i];
    }
    add_samples(self, &pool, cells[0], factor);
    return MERGED;
}

static void average_time(rivals rows, int column, double *cells)
{
    double steps = 0;
    double sum = 0;
    double error = 0;
    for (const mb_run_row *row = rows.begin; row < rows.end; row++) {
        if (isnan(row->cells[column]))
            continue;
        steps += row->steps;
        sum += row->steps * row->cells[column];
        error = hypot(error, row->steps * row->cells[column + 1]);
    }
    cells[column] = sum / steps;
    cells[column + 1] = error / steps;
}

static void add_lengths(const merger *self, rivals rows, double chi2, double *cells)
{
    double *shortest = cells + mb_result_column(self->thermo, "thermalisation_steps");
    double amounts[] = {cells[0], 0, 0, 0, 0, chi2};
    for (const mb_run_row *row = rows.begin; row < rows.end; row++) {
        *shortest = fmin(*shortest, row->cells[shortest - cells]);
        amounts[MB_RUNS_COLUMN] += row->runs;
        amounts[MB_WALKERS_COLUMN] += row->walkers;
        amounts[MB_STEPS_COLUMN] += row->steps;
        amounts[MB_MEASUREMENTS_COLUMN] += row->measurements;
    }
    cells[mb_result_column(self->thermo, "production_steps")] =
        round(amounts[MB_STEPS_COLUMN] / amounts[MB_WALKERS_COLUMN]);
    mb_result_table_add(self->agreement, amounts);
}

static verdict merge_row(const merger *self, rivals all, mb_merged_row *merged)
{
    char **names = self->thermo->columns;
    g_autofree double *cells = g_new0(double, g_strv_length(names));
    for (size_t i = 0; names[i]; i++)
        cells[i] = i == 0 || g_str_equal(names[i], "temperature") ? all.begin->cells[i] : NAN;
    g_autoptr(GArray) passed = g_array_new(FALSE, FALSE, sizeof(mb_run_row));
    double chi2 = NAN;
    verdict found = screen(all, passed);
    const rivals rows = found == MERGED ? rivals_in(passed) : all;
    const double tau = mean_tau(self, rows);
    if (found == MERGED)
        found = merge_observables(self, rows, tau, cells, &chi2);
    for (int i = 0; found == MERGED && self->model.same_dynamics && names[i + 1]; i++)
        if (g_str_has_prefix(names[i], "tau_") && g_str_has_suffix(names[i + 1], "_error"))
            average_time(rows, i, cells);
    add_lengths(self, rows, chi2, cells);

    const mb_run_row *noted = rows.begin;
    for (const mb_run_row *row = rows.begin; found == MERGED && row < rows.end; row++) {
        noted = precedence_of(row) > precedence_of(noted) ? row : noted;
        merged->sources[row->run] = row->row;
        merged->weights[row->run] = weight_of(self, row, tau);
    }
    mb_result_table_add_status(self->thermo, cells,
                               found <= ALL_WITHHELD ? noted->status : reasons[found].status);
    return found;
}

/* The temperatures that a warning names. */
typedef struct {
    GString *text;
    size_t count;
} beta_list;

static void list_beta(beta_list *list, double beta)
{
    if (!list->text)
        list->text = g_string_new(NULL);
    if (list->count++ < MOST_NAMED)
        g_string_append_printf(list->text, "%s%g", list->count > 1 ? ", " : "", beta);
}

/* Release with g_free. */
static char *close_list(beta_list *list)
{
    if (list->count > MOST_NAMED)
        g_string_append_printf(list->text, " and %zu more", list->count - MOST_NAMED);
    return list->text ? g_string_free(g_steal_pointer(&list->text), FALSE) : NULL;
}

/* The list of MERGED has the rows that leave out a run. */
static void explain(beta_list *lists, size_t rows, mb_findings *findings)
{
    size_t withheld = 0;
    for (verdict found = MERGED; found < VERDICTS; found++) {
        g_autofree char *betas = close_list(&lists[found]);
        if (betas && found == MERGED)
            mb_findings_warn(findings,
                             "at beta = %s, runs that withheld their result are left out. "
                             "agreement.csv counts the others",
                             betas);
        else if (betas)
            mb_findings_warn(findings, "there is no result at beta = %s: %s. %s", betas,
                             reasons[found].status, reasons[found].remedy);
        withheld += found == MERGED ? 0 : lists[found].count;
    }
    if (withheld)
        mb_fail(&findings->failure,
                "there is no result at %zu of %zu temperatures" MB_REMEDY
                "The column status of thermo.csv gives each cause",
                withheld, rows);
}

static double largest_in(const mb_result_table *table, const char *name)
{
    const int column = mb_result_column(table, name);
    double largest = NAN;
    for (size_t row = 0; row < mb_result_table_rows(table); row++)
        largest = fmax(largest, mb_result_table_row(table, row)[column]);
    return largest;
}

static mb_result_table *add_table_like(const merger *self, const char *name, mb_findings *findings)
{
    g_autofree char *columns =
        g_strjoinv(",", mb_findings_find(self->runs.at[0]->tables, name)->columns);
    return mb_findings_add_table(findings, name, columns);
}

static void clear_row(void *row)
{
    g_free(((mb_merged_row *)row)->sources);
    g_free(((mb_merged_row *)row)->weights);
}

GArray *mb_merge_rows(mb_finished_runs runs, mb_merged_model model, mb_findings *findings,
                      mb_error *error)
{
    g_autoptr(GPtrArray) matched = mb_match_rows(runs, error);
    if (!matched)
        return NULL;
    g_autofree mb_run_samples *plan = g_new0(mb_run_samples, runs.count);
    merger self = {runs, model, .plan = plan};
    plan_groups(&self, matched);
    self.thermo = add_table_like(&self, "thermo", findings);
    self.jackknife = add_table_like(&self, "jackknife", findings);
    self.agreement = mb_findings_add_table(findings, "agreement", MB_AGREEMENT_COLUMNS);
    char **names = self.jackknife->columns + MB_FIRST_OBSERVABLE;
    self.observables = g_strv_length(names);
    g_autofree size_t *columns = self.columns = g_new(size_t, self.observables);
    for (size_t i = 0; i < self.observables; i++)
        columns[i] = (size_t)mb_result_column(self.thermo, names[i]);

    GArray *rows = g_array_new(FALSE, FALSE, sizeof(mb_merged_row));
    g_array_set_clear_func(rows, clear_row);
    beta_list lists[VERDICTS] = {0};
    for (guint i = 0; i < matched->len; i++) {
        const rivals all = rivals_in(matched->pdata[i]);
        mb_merged_row row = {all.begin->cells[0], g_new(size_t, runs.count),
                             g_new0(double, runs.count)};
        for (size_t run = 0; run < runs.count; run++)
            row.sources[run] = MB_NO_ROW;
        const verdict found = merge_row(&self, all, &row);
        bool whole = true;
        for (const mb_run_row *own = all.begin; own < all.end; own++)
            whole &= row.sources[own->run] != MB_NO_ROW;
        if (!whole)
            list_beta(&lists[found], row.beta);
        g_array_append_val(rows, row);
    }
    explain(lists, rows->len, findings);
    mb_findings_note(findings, "temperatures", rows->len);
    for (const char *const *key =
             (const char *[]){"thermalisation_steps", "production_steps", NULL};
         *key; key++)
        mb_findings_note(findings, *key, largest_in(self.thermo, *key));
    mb_findings_note(findings, "chi2_per_dof", largest_in(self.agreement, "chi2_per_dof"));
    return rows;
}
