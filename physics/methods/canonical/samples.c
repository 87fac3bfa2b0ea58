/* The canonical method's sums, and the series from which it finds autocorrelation times. */
#include "physics/methods/canonical/private.h"

#include <math.h>
#include <string.h>

/* Autocorrelation times, in measurements. Below the first, the series at single steps gives a
 * better estimate. Below the second, it gives the only one. */
static const double COARSE_TIME = 4, VISIBLE_TIME = 1;

static size_t level_bins(const mb_canonical *self)
{
    return self->at_once * self->model.chains * MB_SERIES;
}

static mb_bin *bins_of(const mb_canonical *self, size_t rung, size_t chain)
{
    return &g_array_index(self->bins, mb_bin, (rung * self->model.chains + chain) * MB_SERIES);
}

void mb_samples_discard(const mb_canonical *self)
{
    for (size_t t = self->progress->stage; t < self->progress->stage + self->at_once; t++) {
        mb_row *row = mb_row_at(self, t);
        const mb_row empty = {.beta = row->beta,
                              .thermalised = row->thermalised,
                              .times = {row->times[0], row->times[1]}};
        *row = empty;
        memset(mb_block_sums(self, t, 0, 0), 0, mb_row_sums(self) * sizeof(double));
        mb_series_discard(self, t);
    }
}

void mb_samples_begin_series(const mb_canonical *self)
{
    self->progress->coarse = self->progress->fine = 0;
    g_array_set_size(self->bins, 0);
}

static void merge_blocks(const mb_canonical *self, size_t temperature)
{
    const size_t moments = self->model.moments;
    for (size_t chain = 0; chain < self->model.chains; chain++) {
        double *sums = mb_block_sums(self, temperature, chain, 0);
        for (size_t block = 0; block < self->parts; block++)
            for (size_t i = 0; i < moments; i++)
                sums[block * moments + i] =
                    sums[2 * block * moments + i] + sums[(2 * block + 1) * moments + i];
        memset(sums + self->parts * moments, 0, self->parts * moments * sizeof *sums);
    }
    mb_row *row = mb_row_at(self, temperature);
    for (size_t block = 0; block < 2 * self->parts; block++)
        row->lengths[block] =
            block < self->parts ? row->lengths[2 * block] + row->lengths[2 * block + 1] : 0;
    row->used = self->parts;
    row->block_length *= 2;
}

/* Count a measurement, and return its block. */
static size_t next_block(const mb_canonical *self, size_t temperature)
{
    mb_row *row = mb_row_at(self, temperature);
    row->block_length = MAX(row->block_length, 1);
    if (row->used == 0 || row->lengths[row->used - 1] >= row->block_length) {
        if (row->used == 2 * self->parts)
            merge_blocks(self, temperature);
        row->used++;
    }
    row->taken++;
    row->lengths[row->used - 1]++;
    return row->used - 1;
}

static void add_to_series(const mb_canonical *self, mb_bin *bins, uint64_t index,
                          const double *moments)
{
    for (size_t i = 0; i < MB_TIMED_MOMENTS; i++)
        mb_binning_add(&bins[i].pending, &bins[i].squares, 2 * level_bins(self), index, moments[i]);
}

void mb_samples_take(const mb_canonical *self, bool coarse, bool fine)
{
    const mb_canonical_model *model = &self->model;
    mb_canonical_progress *at = self->progress;
    const size_t levels = mb_binning_levels(MAX(at->coarse + coarse, at->fine + fine));
    g_array_set_size(self->bins, (guint)(levels * level_bins(self)));
    for (size_t rung = 0; rung < self->at_once; rung++) {
        const size_t block = coarse ? next_block(self, at->stage + rung) : 0;
        mb_series_point *kept =
            coarse && at->activity == MB_PRODUCTION ? mb_series_next(self, at->stage + rung) : NULL;
        for (size_t chain = 0; !self->helpers[at->stage + rung] && chain < model->chains; chain++) {
            double moments[MB_MAX_MOMENTS];
            model->measure(model, chain, rung, moments);
            if (fine)
                add_to_series(self, bins_of(self, rung, chain) + MB_TIMED_MOMENTS, at->fine,
                              moments);
            if (!coarse)
                continue;
            if (kept)
                kept[chain] = (mb_series_point){(float)moments[0], (float)moments[1]};
            add_to_series(self, bins_of(self, rung, chain), at->coarse, moments);
            double *sums = mb_block_sums(self, at->stage + rung, chain, block);
            for (size_t i = 0; i < model->moments; i++)
                sums[i] += moments[i];
        }
        if (coarse && model->measured && !self->helpers[at->stage + rung])
            model->measured(model, rung, mb_row_at(self, at->stage + rung)->taken - 1);
    }
    at->coarse += coarse;
    at->fine += fine;
}

void mb_row_note_time(mb_row *row, size_t moment, mb_tau coarse, uint64_t spacing, mb_tau fine)
{
    mb_time *time = &row->times[moment];
    const double steps = (double)spacing;
    const double seen = fmax(coarse.value, coarse.at_least);
    row->fluctuated |= moment == 0 && seen > 0;
    /* Independent measurements give ½, which says only that the time is below their spacing. */
    const double assumed_tau = fmax((seen - 0.5) * steps + 0.5, 0.5);
    if (fine.value > 0 && seen < COARSE_TIME)
        *time = (mb_time){fine.value, fine.error, fine.value, true};
    else if (coarse.value >= VISIBLE_TIME || (spacing == 1 && coarse.value > 0))
        *time = (mb_time){coarse.value * steps, coarse.error * steps, coarse.value * steps, true};
    else if (!time->resolved || (coarse.value > 0 && isnan(time->value)) ||
             assumed_tau > 2 * time->assumed_tau + steps)
        *time = (mb_time){NAN, NAN, seen > 0 ? assumed_tau : 0, coarse.at_least == 0};
}

/* Of the chains that give the row. */
static mb_tau tau_of(const mb_canonical *self, size_t rung, size_t series, uint64_t length)
{
    const size_t temperature = self->progress->stage + rung;
    const mb_phases phases = (mb_phases)mb_row_at(self, temperature)->phases;
    const size_t levels = mb_binning_levels(length);
    double squares[MB_MAX_LEVELS] = {0};
    size_t chains = 0;
    for (size_t chain = 0; chain < self->model.chains; chain++) {
        if (!mb_chain_counts(self, temperature, chain, phases))
            continue;
        chains++;
        for (size_t level = 0; level < levels; level++)
            squares[level] += bins_of(self, rung, chain)[level * level_bins(self) + series].squares;
    }
    return mb_binning_tau(squares, length, chains);
}

void mb_samples_read_times(const mb_canonical *self, size_t rung)
{
    const mb_canonical_progress *at = self->progress;
    for (size_t i = 0; i < MB_TIMED_MOMENTS; i++)
        mb_row_note_time(mb_row_at(self, at->stage + rung), i, tau_of(self, rung, i, at->coarse),
                         at->spacing, tau_of(self, rung, MB_TIMED_MOMENTS + i, at->fine));
}

double mb_row_assumed_tau(const mb_row *row)
{
    return fmax(row->times[0].assumed_tau, row->times[1].assumed_tau);
}

double mb_part_means(const mb_canonical *self, size_t temperature, size_t chain, size_t part,
                     size_t parts, double *means)
{
    const mb_row *row = mb_row_at(self, temperature);
    const size_t moments = self->model.moments;
    double length = 0;
    memset(means, 0, moments * sizeof *means);
    for (size_t block = part * row->used / parts; block < (part + 1) * row->used / parts; block++) {
        length += (double)row->lengths[block];
        for (size_t i = 0; i < moments; i++)
            means[i] += mb_block_sums(self, temperature, chain, block)[i];
    }
    for (size_t i = 0; i < moments; i++)
        means[i] /= length;
    return length;
}
