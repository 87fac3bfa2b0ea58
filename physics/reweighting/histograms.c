#include "physics/reweighting/histograms.h"

#include "engine/base/integers.h"

#include <float.h>
#include <math.h>

enum {
    BINS_PER_SPREAD = 32, /* which takes less than 10⁻⁴ from a variance */
    MANY_WALKERS = 16,    /* from here on, groups are made of whole walkers */
    MOST_GROUPS = 64,
    FEWEST_BLOCKS = 32,
    FEWEST_SHARED = 50, /* independent measurements of each series beyond the midpoint */
};

static const float *walker_of(const mb_series *series, mb_series_shape shape, size_t walker,
                              size_t *length)
{
    const float *values = series->values + 2 * walker * shape.length;
    for (*length = 0; *length < shape.length && !isnan(values[2 * *length]);)
        ++*length;
    return values;
}

void mb_summarise_series(mb_series *series, mb_series_shape shape)
{
    double count = 0, sum = 0, squares = 0, first = NAN;
    for (size_t i = 0; i < shape.walkers * shape.length; i++) {
        const double energy = shape.sites * series->values[2 * i];
        if (isnan(energy))
            continue;
        first = count++ ? first : energy;
        sum += energy - first;
        squares += (energy - first) * (energy - first);
    }
    series->count = count;
    series->mean = first + sum / count;
    series->spread = sqrt(fmax(squares / count - pow(sum / count, 2), 0));
}

static double count_beyond(const mb_series *series, mb_series_shape shape, double energy)
{
    size_t count = 0;
    for (size_t i = 0; i < shape.walkers * shape.length; i++)
        count += (shape.sites * series->values[2 * i] - energy) * (energy - series->mean) >= 0;
    return series->weight * (double)count;
}

bool mb_series_overlap(const mb_series *hotter, const mb_series *colder, mb_series_shape shape)
{
    const double midpoint = (hotter->mean * colder->spread + colder->mean * hotter->spread) /
                            (hotter->spread + colder->spread);
    return count_beyond(hotter, shape, midpoint) >= FEWEST_SHARED &&
           count_beyond(colder, shape, midpoint) >= FEWEST_SHARED;
}

/* `spacing` is that of the energies if all are whole numbers, or else 0. */
typedef struct {
    double lowest, highest, spacing;
} energy_range;

static energy_range range_of(const mb_series *series, size_t count, mb_series_shape shape)
{
    energy_range range = {INFINITY, -INFINITY, 0};
    bool whole = true;
    int64_t divisor = 0;
    for (const mb_series *one = series; one < series + count; one++)
        for (size_t i = 0; i < shape.walkers * shape.length; i++) {
            const double energy = shape.sites * one->values[2 * i];
            const double rounding = fabs(energy) * FLT_EPSILON;
            if (isnan(energy))
                continue;
            whole &= rounding < 0.25 && fabs(energy - nearbyint(energy)) <= rounding;
            int64_t step =
                whole && isfinite(range.lowest) ? llabs(llrint(energy - range.lowest)) : 0;
            while (divisor && step % divisor) {
                const int64_t rest = step % divisor;
                step = divisor;
                divisor = rest;
            }
            divisor = divisor ? divisor : step;
            range.lowest = MIN(range.lowest, energy);
            range.highest = MAX(range.highest, energy);
        }
    range.spacing = whole ? (double)divisor : 0;
    return range;
}

/* Each bin suits the series whose mean is nearest. Discrete levels lie inside the bins. */
static GArray *bin_edges(const mb_series *series, size_t count, mb_series_shape shape)
{
    const energy_range range = range_of(series, count, shape);
    GArray *edges = g_array_new(FALSE, FALSE, sizeof(double));
    size_t nearest = count - 1;
    for (double edge = range.lowest - range.spacing / 2;;) {
        g_array_append_val(edges, edge);
        if (edge > range.highest)
            return edges;
        while (nearest > 0 && 2 * edge > series[nearest].mean + series[nearest - 1].mean)
            nearest--;
        const double width = series[nearest].spread / BINS_PER_SPREAD;
        edge += range.spacing > 0 ? range.spacing * fmax(floor(width / range.spacing), 1) : width;
    }
}

static size_t bin_of(const GArray *edges, double energy)
{
    size_t bin = 0;
    for (size_t left = edges->len - 1; left > 1; left -= left / 2)
        bin += g_array_index(edges, double, bin + left / 2) <= energy ? left / 2 : 0;
    return bin;
}

/* Walker w is in group w mod 64 at every temperature and size, as it has the same random numbers
 * there. Few walkers are cut into blocks in time. */
typedef struct {
    size_t blocks, groups;
} grouping;

static grouping grouping_of(size_t walkers)
{
    const size_t blocks = walkers >= MANY_WALKERS ? 1 : mb_divide_up(FEWEST_BLOCKS, walkers);
    return (grouping){blocks, MIN(walkers * blocks, MOST_GROUPS)};
}

/* `sums` is laid out as a density's cells are, but sample k holds group k alone. */
typedef struct {
    const GArray *edges;
    grouping groups;
    size_t bins, series;
    double *sums, *energies, *totals;
} tally;

static double *sums_at(const tally *self, size_t sample, size_t bin)
{
    return self->sums + (sample * self->bins + bin) * MB_LEVEL_COLUMNS;
}

static void add_series(const tally *self, const mb_series *series, size_t index,
                       mb_series_shape shape)
{
    const double weight = series->weight;
    for (size_t walker = 0; walker < shape.walkers; walker++) {
        size_t length = 0;
        const float *values = walker_of(series, shape, walker, &length);
        for (size_t i = 0; i < length; i++) {
            const size_t blocks = self->groups.blocks;
            const size_t sample = 1 + (walker * blocks + i * blocks / length) % self->groups.groups;
            const double energy = shape.sites * values[2 * i], m = values[2 * i + 1];
            const size_t bin = bin_of(self->edges, energy);
            double *sums = sums_at(self, sample, bin);
            sums[MB_LEVEL_LN_G] += weight;
            sums[MB_LEVEL_SAMPLES]++;
            sums[MB_LEVEL_ABS_M] += weight * m;
            sums[MB_LEVEL_M2] += weight * m * m;
            sums[MB_LEVEL_M4] += weight * m * m * m * m;
            self->energies[bin] += weight * energy;
            self->totals[sample * self->series + index] += weight;
        }
    }
}

/* From each group's own `width` numbers to those of all groups, and of all but each. */
static void leave_out_each(double *rows, size_t groups, size_t width)
{
    for (size_t k = 1; k <= groups; k++)
        for (size_t i = 0; i < width; i++)
            rows[i] += rows[k * width + i];
    for (size_t k = 1; k <= groups; k++)
        for (size_t i = 0; i < width; i++)
            rows[k * width + i] = fmax(rows[i] - rows[k * width + i], 0);
}

static void set_factors(mb_sampled_density *density, const tally *self)
{
    double own[1 + MB_MAX_GROUPS] = {0};
    for (size_t i = self->series; i < (1 + density->groups) * self->series; i++) {
        own[i / self->series] += self->totals[i];
        own[0] += self->totals[i];
    }
    /* In a merged run, groups may hold different temperatures, so a light one is not noisier. */
    for (size_t k = 1; k <= density->groups; k++)
        density->factors[k - 1] = own[k] > 0 ? 1 - own[k] / own[0] : 0;
}

/* Bins that hold measurements become its levels. */
static void set_levels(mb_sampled_density *density, const tally *self)
{
    for (size_t bin = 0; bin < self->bins; bin++)
        density->levels += sums_at(self, 0, bin)[MB_LEVEL_SAMPLES] > 0;
    density->energies = g_new(double, density->levels);
    density->widths = g_new(double, density->levels);
    density->independent = g_new(double, density->levels);
    density->cells = g_new0(double, (1 + density->groups) * density->levels * MB_LEVEL_COLUMNS);
    for (size_t bin = 0, level = 0; bin < self->bins; bin++) {
        if (sums_at(self, 0, bin)[MB_LEVEL_SAMPLES] == 0)
            continue;
        const double *edge = &g_array_index(self->edges, double, bin);
        density->independent[level] = sums_at(self, 0, bin)[MB_LEVEL_LN_G];
        density->energies[level] = self->energies[bin] / density->independent[level];
        density->widths[level] = edge[1] - edge[0];
        for (size_t sample = 0; sample <= density->groups; sample++) {
            const double *sums = sums_at(self, sample, bin);
            double *cell = density->cells + (sample * density->levels + level) * MB_LEVEL_COLUMNS;
            for (size_t i = 0; sums[MB_LEVEL_SAMPLES] > 0 && i < MB_LEVEL_COLUMNS; i++)
                cell[i] = i < MB_LEVEL_ABS_M ? sums[i] : sums[i] / sums[MB_LEVEL_LN_G];
        }
        level++;
    }
}

mb_histograms mb_histograms_of(const mb_series *series, size_t count, mb_series_shape shape)
{
    g_autoptr(GArray) edges = bin_edges(series, count, shape);
    const grouping groups = grouping_of(shape.walkers);
    const size_t bins = edges->len - 1, samples = 1 + groups.groups;
    g_autofree double *sums = g_new0(double, (samples * bins * MB_LEVEL_COLUMNS));
    g_autofree double *energies = g_new0(double, bins);
    const tally self = {
        edges, groups, bins, count, sums, energies, g_new0(double, (samples * count))};
    for (size_t t = 0; t < count; t++)
        add_series(&self, &series[t], t, shape);
    mb_sampled_density *density = g_new(mb_sampled_density, 1);
    *density = (mb_sampled_density){
        .sites = shape.sites, .groups = groups.groups, .columns = MB_LEVEL_COLUMNS};
    set_factors(density, &self);
    leave_out_each(sums, groups.groups, bins * MB_LEVEL_COLUMNS);
    leave_out_each(self.totals, groups.groups, count);
    set_levels(density, &self);
    return (mb_histograms){density, self.totals};
}
