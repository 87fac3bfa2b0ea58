/* The canonical method's averages, errors and warnings. */
#include "engine/base/integers.h"
#include "kernels/checkerboard/canonical_private.h"
#include "kernels/common/jackknife.h"

#include <math.h>

enum {
    THERMALISED_TAUS = 20, /* the shortest thermalisation that goes without a warning */
    BLOCK_TAUS = 10,       /* and the shortest block */
    DRIFT_SIGMAS = 5,
    FEWEST_DIFFERENCES = 16,
};

/* One temperature's sums, in the groups that the jackknife leaves out in turn. They are made of
 * whole chains or, where those are few, of blocks. */
typedef struct {
    const mb_canonical *method;
    double beta;
    mb_groups groups;
    double sums[MB_MAX_GROUPS][MB_MAX_MOMENTS], weights[MB_MAX_GROUPS];
} grouped;

static bool by_chain(const mb_canonical *self)
{
    return self->model.chains >= (self->model.disordered ? 2 : MB_MANY_CHAINS);
}

static uint64_t block_start(const mb_canonical *self, size_t block)
{
    return (block * self->measurements + self->blocks - 1) / self->blocks;
}

/* The means over `count` blocks of a chain. Returns the number of their measurements. */
static double means_of(const mb_canonical *self, size_t temperature, size_t chain, size_t first,
                       size_t count, double *means)
{
    double length = (double)(block_start(self, first + count) - block_start(self, first));
    for (size_t i = 0; i < self->model.moments; i++) {
        means[i] = 0;
        for (size_t block = first; block < first + count; block++)
            means[i] += mb_block_sums(self, temperature, chain, block)[i] / length;
    }
    return length;
}

static void fill_groups(grouped *data, size_t temperature)
{
    const mb_canonical *self = data->method;
    size_t parts = by_chain(self) ? 1 : self->blocks;
    size_t units = self->model.chains * parts;
    size_t related = by_chain(self) ? self->model.related : 1; /* these stay together */
    size_t runs = mb_divide_up(units, related);
    data->groups = (mb_groups){units, mb_divide_up(runs, MB_MAX_GROUPS) * related};
    for (size_t unit = 0; unit < units; unit++) {
        double means[MB_MAX_MOMENTS] = {0};
        double weight =
            means_of(self, temperature, unit / parts, unit % parts, self->blocks / parts, means);
        size_t group = unit / data->groups.size;
        data->weights[group] += weight;
        for (size_t i = 0; i < self->model.moments; i++)
            data->sums[group][i] += weight * means[i];
    }
}

static void estimate(const void *pointer, size_t omitted, double *values)
{
    const grouped *data = pointer;
    const mb_canonical_model *model = &data->method->model;
    double means[MB_MAX_MOMENTS] = {0};
    double weight = 0;
    for (size_t group = 0; group < mb_group_count(data->groups); group++) {
        if (group == omitted)
            continue;
        weight += data->weights[group];
        for (size_t i = 0; i < model->moments; i++)
            means[i] += data->sums[group][i];
    }
    for (size_t i = 0; i < model->moments; i++)
        means[i] /= weight;
    model->derive(model, data->beta, means, values);
}

/* A moment's mean rise from a block of the first half to its like in the second, over the related
 * chains from `first`. */
static double rise(const mb_canonical *self, size_t temperature, size_t moment, size_t first,
                   size_t block)
{
    size_t count = MIN(self->model.related, self->model.chains - first);
    double sum = 0;
    for (size_t chain = first; chain < first + count; chain++) {
        double early[MB_MAX_MOMENTS] = {0};
        double late[MB_MAX_MOMENTS] = {0};
        means_of(self, temperature, chain, block, 1, early);
        means_of(self, temperature, chain, block + self->blocks / 2, 1, late);
        sum += late[moment] - early[moment];
    }
    return sum / (double)count;
}

/* Whether a moment differs between the run's halves, block against block. */
static bool drifts(const mb_canonical *self, size_t temperature, size_t moment)
{
    size_t half = self->blocks / 2;
    size_t related = self->model.related;
    size_t pairs = mb_divide_up(self->model.chains, related) * half;
    double sum = 0;
    double squares = 0;
    for (size_t pair = 0; pair < pairs; pair++) {
        double difference = rise(self, temperature, moment, pair / half * related, pair % half);
        sum += difference;
        squares += difference * difference;
    }
    double n = (double)pairs;
    double error = sqrt(fmax(squares / n - pow(sum / n, 2), 0) / (n - 1));
    return pairs >= FEWEST_DIFFERENCES && fabs(sum / n) > fmax(DRIFT_SIGMAS * error, 1e-12);
}

typedef enum { DRIFTING, UNRESOLVED, COLD_START, SHORT_BLOCKS, DOUBTS } doubt;

static const char *const doubt_texts[DOUBTS] = {
    [DRIFTING] = "the run's two halves disagree, so it was not in equilibrium. Raise "
                 "simulation.thermalisation",
    [UNRESOLVED] = "the run is too short to tell the autocorrelation time, so neither equilibrium "
                   "nor the errors are certain. Raise simulation.measurements",
    [COLD_START] = "the thermalisation was shorter than 20 autocorrelation times. Raise "
                   "simulation.thermalisation",
    [SHORT_BLOCKS] = "blocks are shorter than 10 autocorrelation times, so the errors are too "
                     "small. Raise simulation.measurements, or use 16 walkers or more",
};

/* Returns a bit for each doubt. */
static unsigned doubts_of(const mb_canonical *self, size_t temperature, size_t moment, mb_tau tau)
{
    bool doubted[DOUBTS] = {
        [DRIFTING] = drifts(self, temperature, moment),
        [UNRESOLVED] = tau.at_least > 0,
        /* What ½ stands for is only that the time is below the interval. */
        [COLD_START] = (double)self->thermalisation <
                       THERMALISED_TAUS * fmax((tau.value - 0.5) * (double)self->interval, 0.5),
        [SHORT_BLOCKS] = !by_chain(self) && (double)block_start(self, 1) < BLOCK_TAUS * tau.value,
    };
    unsigned bits = 0;
    for (unsigned i = 0; i < DOUBTS; i++)
        bits |= (unsigned)doubted[i] << i;
    return bits;
}

static void warn(const mb_canonical *self, const unsigned *doubts, mb_findings *findings)
{
    enum { MOST_NAMED = 8 };
    for (unsigned i = 0; i < DOUBTS; i++) {
        g_autoptr(GString) where = g_string_new(NULL);
        size_t count = 0;
        for (size_t t = 0; t < self->temperatures; t++)
            if (doubts[t] >> i & 1 && count++ < MOST_NAMED)
                g_string_append_printf(where, "%g, ", self->betas[t]);
        if (count > MOST_NAMED)
            g_string_append_printf(where, "and %zu more, ", count - MOST_NAMED);
        if (count)
            mb_findings_warn(findings, "at beta = %s%s", where->str, doubt_texts[i]);
    }
}

static mb_series *new_table(char **observables, mb_findings *findings)
{
    g_autoptr(GString) columns = g_string_new("beta,temperature");
    for (char **name = observables; *name; name++)
        g_string_append_printf(columns, ",%s,%s_error", *name, *name);
    g_string_append(columns, ",tau_energy,tau_energy_error,tau_order,tau_order_error");
    return mb_findings_series(findings, "thermo", columns->str);
}

/* Returns the temperature's doubts. */
static unsigned add_row(const mb_canonical *self, size_t temperature, size_t count,
                        mb_series *table)
{
    grouped data = {.method = self, .beta = self->betas[temperature]};
    fill_groups(&data, temperature);
    double values[MB_MAX_MOMENTS];
    double errors[MB_MAX_MOMENTS];
    mb_jackknife(data.groups, estimate, &data, count, values, errors);

    double row[2 * (1 + MB_MAX_MOMENTS + MB_TIMED_MOMENTS)] = {data.beta,
                                                               data.beta > 0 ? 1 / data.beta : NAN};
    double *cell = row + 2;
    for (size_t i = 0; i < count; i++) {
        *cell++ = values[i];
        *cell++ = errors[i];
    }
    unsigned doubts = 0;
    for (size_t i = 0; i < MB_TIMED_MOMENTS; i++) {
        mb_tau tau = mb_binning_tau(mb_level_squares(self, temperature, i), self->measurements,
                                    self->model.chains);
        *cell++ = tau.value * (double)self->interval;
        *cell++ = tau.error * (double)self->interval;
        doubts |= doubts_of(self, temperature, i, tau);
    }
    mb_series_add(table, row);
    return doubts;
}

void mb_canonical_analyse(const void *method, mb_findings *findings)
{
    const mb_canonical *self = method;
    g_auto(GStrv) observables = g_strsplit(self->model.observables, ",", MB_MAX_MOMENTS);
    mb_series *table = new_table(observables, findings);
    g_autofree unsigned *doubts = g_new0(unsigned, self->temperatures);
    for (size_t t = 0; t < self->temperatures; t++)
        if (!self->model.helper_rungs || !self->model.helper_rungs[t])
            doubts[t] = add_row(self, t, g_strv_length(observables), table);
    warn(self, doubts, findings);

    mb_findings_note(findings, "temperatures", (double)self->temperatures);
    mb_findings_note(findings, "thermalisation_steps", (double)self->thermalisation);
    mb_findings_note(findings, "production_steps", (double)(self->measurements * self->interval));
    const char *units = !by_chain(self)          ? "blocks in time"
                        : self->model.disordered ? "samples of the disorder"
                                                 : "independent walkers";
    json_object_set_new(findings->summary, "errors_from", json_string(units));
    if (self->model.algorithm)
        json_object_set_new(findings->summary, "algorithm", json_string(self->model.algorithm));
    if (self->model.conclude)
        self->model.conclude(&self->model, findings);
}
