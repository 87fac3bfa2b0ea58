#include "bench/report/data/stored_curves.h"

#include "engine/base/npy.h"
#include "engine/base/table.h"
#include "physics/reweighting/multiple_histograms.h"

#include <math.h>

#define REWRITE MB_REMEDY "simulate --resume writes it anew, if the run has its checkpoint"

typedef struct {
    const char *folder;
    const json_t *results;
    double L, sites;
    mb_transition_kind transition;
    mb_error *error;
} stored_run;

static bool has_file(const stored_run *run, const char *name)
{
    g_autofree char *path = g_build_filename(run->folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

static mb_csv *read_table(const stored_run *run, const char *name, const char *key)
{
    g_autofree char *path = g_build_filename(run->folder, name, NULL);
    return mb_csv_read(path, key, run->error);
}

static mb_npy *read_array(const stored_run *run, const char *name, mb_npy_type type, unsigned rank)
{
    g_autofree char *path = g_build_filename(run->folder, name, NULL);
    return mb_npy_read(path, type, rank, run->error);
}

/* The numbers of the named columns, one array for each, or NULL. `names` ends with NULL. */
static GPtrArray *columns_of(const stored_run *run, const mb_csv *csv, const char *file,
                             const char *const *names)
{
    if (!csv)
        return NULL;
    g_autoptr(GPtrArray) columns = g_ptr_array_new_with_free_func(g_free);
    for (; *names; names++) {
        const int column = mb_csv_column(csv, *names);
        if (column < 0) {
            mb_refuse(run->error, "%s/%s has no column %s" REWRITE, run->folder, file, *names);
            return NULL;
        }
        double *numbers = mb_csv_numbers(csv, (size_t)column, run->error);
        if (!numbers && mb_csv_rows(csv))
            return NULL;
        g_ptr_array_add(columns, numbers);
    }
    return g_steal_pointer(&columns);
}

static double number(const GPtrArray *columns, size_t column, size_t row)
{
    return ((const double *)columns->pdata[column])[row];
}

static mb_curves *refuse_mismatch(const stored_run *run, const char *array, const char *table)
{
    mb_refuse(
        run->error,
        "%s/%s does not match the %s beside it, whose rows must not be sorted or edited" REWRITE,
        run->folder, array, table);
    return NULL;
}

static double real_or_nan(const json_t *object, const char *key)
{
    return json_is_number(json_object_get(object, key)) ? mb_real(object, key) : NAN;
}

static bool fits_dos(const mb_npy *samples, const mb_csv *dos, const GPtrArray *levels,
                     const json_t *factors)
{
    const double *cells = samples->data;
    bool fits = samples->shape[0] == 1 + json_array_size(factors) && samples->shape[0] > 1 &&
                samples->shape[0] <= 1 + MB_MAX_GROUPS && samples->shape[1] == mb_csv_rows(dos) &&
                samples->shape[1] > 1 &&
                (samples->shape[2] == 1 || samples->shape[2] == MB_LEVEL_COLUMNS);
    for (size_t i = 0; fits && i < mb_npy_count(samples); i += samples->shape[2])
        fits = isfinite(cells[i]);
    for (size_t row = 1; fits && row < mb_csv_rows(dos); row++)
        fits = number(levels, 0, row) > number(levels, 0, row - 1);
    return fits;
}

/* Its range of β is that in which the method has given thermo.csv values. */
static mb_curves *from_density_of_states(const stored_run *run)
{
    g_autoptr(mb_csv) dos = read_table(run, "dos.csv", "E");
    g_autoptr(GPtrArray) levels = columns_of(run, dos, "dos.csv", (const char *[]){"E", NULL});
    g_autoptr(mb_csv) thermo = levels ? read_table(run, "thermo.csv", "beta") : NULL;
    g_autoptr(GPtrArray) rows =
        columns_of(run, thermo, "thermo.csv", (const char *[]){"beta", "energy", NULL});
    g_autoptr(mb_npy) samples = rows ? read_array(run, "jackknife.npy", MB_NPY_FLOAT64, 3) : NULL;
    if (!samples)
        return NULL;
    const json_t *factors = json_object_get(run->results, "jackknife_factors");
    if (!fits_dos(samples, dos, levels, factors))
        return refuse_mismatch(run, "jackknife.npy", "dos.csv");
    mb_sampled_density *density = g_new(mb_sampled_density, 1);
    *density = (mb_sampled_density){.sites = run->sites,
                                    .levels = samples->shape[1],
                                    .groups = samples->shape[0] - 1,
                                    .columns = samples->shape[2],
                                    .energies = g_steal_pointer(&levels->pdata[0]),
                                    .cells = g_steal_pointer(&samples->data),
                                    .first_beta = INFINITY,
                                    .last_beta = -INFINITY};
    for (size_t k = 0; k < density->groups; k++)
        density->factors[k] = json_number_value(json_array_get(factors, k));
    for (size_t row = 0; row < mb_csv_rows(thermo); row++)
        if (!isnan(number(rows, 1, row))) {
            density->first_beta = fmin(density->first_beta, number(rows, 0, row));
            density->last_beta = fmax(density->last_beta, number(rows, 0, row));
        }
    GPtrArray *densities = g_ptr_array_new_with_free_func((GDestroyNotify)mb_sampled_density_free);
    g_ptr_array_add(densities, density);
    g_ptr_array_set_size(densities, density->first_beta <= density->last_beta);
    mb_curves *curves = mb_curves_new(run->L, run->sites, run->transition, densities);
    const json_t *phases = json_object_get(run->results, "coexistence");
    const json_t *equal = json_object_get(phases, "beta_equal_weight");
    curves->beta_equal_weight =
        (mb_with_error){real_or_nan(equal, "value"), real_or_nan(equal, "error")};
    curves->beta_equal_height = real_or_nan(json_object_get(phases, "beta_equal_height"), "value");
    return curves;
}

enum { BETA, TAU_ENERGY, TAU_ORDER, TAU_ORDER_ERROR, ENERGY, ENERGY_ERROR };

/* In steps; 0 if it was too brief to time. */
static double longest_time(const GPtrArray *times, size_t rows, double beta)
{
    double tau = 0;
    for (size_t row = 0; row < rows; row++)
        if (number(times, BETA, row) == beta)
            tau = fmax(tau, fmax(number(times, TAU_ENERGY, row), number(times, TAU_ORDER, row)));
    return tau;
}

/* Only the order of its rows ties series.csv to the array, and a spreadsheet may have changed that.
 */
static bool has_its_energy(const mb_series *series, double sites, const GPtrArray *thermo,
                           size_t rows)
{
    const double most_errors = 10, rounding = 1e-5;
    const double error = series->spread / sites / sqrt(series->weight * series->count);
    bool listed = false;
    for (size_t row = 0; row < rows; row++) {
        if (number(thermo, BETA, row) != series->beta)
            continue;
        listed = true;
        if (!(fabs(series->mean / sites - number(thermo, ENERGY, row)) >
              rounding + most_errors * hypot(error, number(thermo, ENERGY_ERROR, row))))
            return true;
    }
    return !listed;
}

static bool all_finite_or_padding(const mb_npy *array)
{
    const float *values = array->data;
    for (size_t i = 0; i < mb_npy_count(array); i += 2)
        if (!isnan(values[i]) && !(fabsf(values[i]) < 1e6F && isfinite(values[i + 1])))
            return false;
    return true;
}

/* Near a first-order transition, a temperature's series may know nothing of a phase that takes over
 * just beyond it. */
static mb_curves *from_series(const stored_run *run)
{
    g_autoptr(mb_csv) index = read_table(run, "series.csv", "beta");
    g_autoptr(GPtrArray) rows = columns_of(run, index, "series.csv",
                                           (const char *[]){"beta", "steps_apart", "status", NULL});
    if (!rows)
        return NULL;
    g_autoptr(mb_csv) thermo = read_table(run, "thermo.csv", "beta");
    g_autoptr(GPtrArray) times =
        columns_of(run, thermo, "thermo.csv",
                   (const char *[]){"beta", "tau_energy", "tau_order", "tau_order_error", "energy",
                                    "energy_error", NULL});
    g_autoptr(mb_npy) array = times ? read_array(run, "series.npy", MB_NPY_FLOAT32, 4) : NULL;
    if (!array)
        return NULL;
    if (array->shape[0] != mb_csv_rows(index) || array->shape[3] != 2 ||
        !all_finite_or_padding(array))
        return refuse_mismatch(run, "series.npy", "series.csv");
    const mb_series_shape shape = {array->shape[1], array->shape[2], run->sites};
    g_autoptr(GArray) usable = g_array_new(FALSE, FALSE, sizeof(mb_series));
    for (size_t row = 0; row < array->shape[0]; row++) {
        const double beta = number(rows, 0, row);
        const double tau = longest_time(times, mb_csv_rows(thermo), beta);
        mb_series series = {beta,
                            (const float *)array->data + 2 * row * shape.walkers * shape.length,
                            .weight = 1 / fmax(2 * tau / number(rows, 1, row), 1)};
        if (!(beta >= 0 && series.weight > 0) ||
            !g_str_equal(mb_csv_cell(index, row, (size_t)mb_csv_column(index, "status")), "ok"))
            continue;
        mb_summarise_series(&series, shape);
        if (!has_its_energy(&series, run->sites, times, mb_csv_rows(thermo)))
            return refuse_mismatch(run, "series.npy", "series.csv");
        g_array_append_val(usable, series);
    }
    mb_curves *curves =
        mb_curves_new(run->L, run->sites, run->transition,
                      mb_reweight_series(usable, shape, run->transition != MB_FIRST_ORDER));
    for (size_t row = 0; row < mb_csv_rows(thermo); row++) {
        const mb_timed_temperature timed = {
            number(times, BETA, row),
            {number(times, TAU_ORDER, row), number(times, TAU_ORDER_ERROR, row)}};
        if (timed.tau.error > 0)
            g_array_append_val(curves->times, timed);
    }
    return curves;
}

/* Each sample of the disorder would need its own histograms, so a spin glass is not reweighted. */
static mb_curves *from_samples_of_disorder(const stored_run *run)
{
    enum { SAMPLE = 1, FACTOR, BINDER };
    g_autoptr(mb_csv) table = read_table(run, "jackknife.csv", "beta");
    g_autoptr(GPtrArray) rows =
        columns_of(run, table, "jackknife.csv",
                   (const char *[]){"beta", "sample", "factor", "glass_binder", NULL});
    if (!rows)
        return NULL;
    for (size_t row = 0; row < mb_csv_rows(table); row++) {
        const double sample = number(rows, SAMPLE, row);
        if (sample != 0 && (row == 0 || sample != number(rows, SAMPLE, row - 1) + 1 ||
                            number(rows, BETA, row) != number(rows, BETA, row - 1)))
            return refuse_mismatch(run, "thermo.csv", "jackknife.csv");
    }
    mb_curves *curves = mb_curves_new(run->L, run->sites, run->transition, NULL);
    for (size_t first = 0, end = 1; first < mb_csv_rows(table); first = end++) {
        mb_propagated binder = {.value = number(rows, BINDER, first)};
        for (; end < mb_csv_rows(table) && number(rows, SAMPLE, end) > 0; end++)
            binder.shift[(end - first - 1) % MB_MAX_GROUPS] =
                sqrt(number(rows, FACTOR, end)) * (number(rows, BINDER, end) - binder.value);
        mb_curves_add_binder(curves, number(rows, BETA, first), &binder);
    }
    return curves;
}

static mb_transition_kind transition_of(const json_t *results)
{
    for (mb_transition_kind kind = 0; kind < MB_TRANSITION_KINDS; kind++)
        if (mb_is(results, "transition", mb_transition_names[kind]))
            return kind;
    return MB_UNKNOWN_TRANSITION;
}

static const char *why_no_data(const stored_run *run, const json_t *record)
{
    if (mb_is(record, "status", "unfinished"))
        return "it is unfinished. Continue it with simulate --resume";
    const bool canonical = json_object_get(run->results, "errors_from");
    if (!(run->sites > 0))
        return canonical ? "it was made before runs kept their series. Resume it with more "
                           "simulation.measurements, or repeat it"
                         : "it was made before runs kept their jackknife samples. simulate "
                           "--resume writes them, without sampling";
    return canonical ? "it has kept no series. Resume it with more simulation.measurements, and "
                       "without simulation.series_mib: 0"
                     : "it has no ln g";
}

bool mb_stored_curves(const char *folder, const json_t *record, mb_curves **curves, char **why_not,
                      mb_error *error)
{
    const json_t *results = json_object_get(record, "results");
    const stored_run run = {folder,
                            results,
                            mb_real(json_object_get(record, "problem"), "L"),
                            mb_real(results, "sites"),
                            transition_of(results),
                            error};
    mb_curves *(*read)(const stored_run *) = NULL;
    if (has_file(&run, "jackknife.npy"))
        read = from_density_of_states;
    else if (mb_flag(results, "disordered"))
        read = has_file(&run, "jackknife.csv") ? from_samples_of_disorder : NULL;
    else if (has_file(&run, "series.npy") && has_file(&run, "series.csv") &&
             has_file(&run, "thermo.csv"))
        read = from_series;
    *curves = NULL;
    *why_not = NULL;
    if (!read || !(run.sites > 0)) {
        *why_not = g_strdup(why_no_data(&run, record));
        return true;
    }
    *curves = read(&run);
    if (!*curves)
        return false;
    if (!(*curves)->points->len) {
        g_clear_pointer(curves, mb_curves_free);
        *why_not = g_strdup("none of its temperatures has enough measurements of an equilibrium "
                            "that fluctuates. Resume it with longer lengths");
    }
    return true;
}
