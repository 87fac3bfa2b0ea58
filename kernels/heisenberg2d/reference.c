/* The reference for the Heisenberg model: its Markov chain in plain C, with double precision and
 * the C library's functions. */
#include "kernels/heisenberg2d/model.h"

#include <math.h>
#include <string.h>

static const double FARTHEST = 2.001; /* that two nearly unit vectors can lie apart */

static void direction(uint32_t height, uint32_t turn, double *spin)
{
    double below = mb_fraction(height);
    double radius = 2 * sqrt(below * (1 - below));
    double angle = G_PI * (mb_fraction(turn) - 0.5);
    spin[0] = (turn % 2 ? -radius : radius) * cos(angle);
    spin[1] = radius * sin(angle);
    spin[2] = 2 * below - 1;
}

static double dot(const double *a, const double *b)
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static double length(const double *a)
{
    return sqrt(dot(a, a));
}

static void find_neighbours(size_t L, size_t x, size_t y, size_t *neighbours)
{
    neighbours[0] = (x + 1 < L ? x + 1 : 0) + L * y;
    neighbours[1] = x + L * (y + 1 < L ? y + 1 : 0);
    neighbours[2] = (x > 0 ? x - 1 : L - 1) + L * y;
    neighbours[3] = x + L * (y > 0 ? y - 1 : L - 1);
}

typedef struct {
    const mb_heisenberg *model;
    double beta, narrowness;
    uint32_t first_cell;
    double *spins;
    float *bounds; /* may be NULL */
} walker;

/* README.md derives the bounds on a device's errors. A loaded spin has been rounded once. */
static double error_at(const walker *self, size_t site)
{
    return self->bounds[site] * self->model->tolerance + self->model->precision.roundoff;
}

static void set_error(const walker *self, size_t site, double error)
{
    self->bounds[site] = (float)(fmin(error, FARTHEST) / self->model->tolerance);
}

/* The error of a vector's direction, from that of the vector. */
static double direction_error(const double *vector, double error)
{
    return error < length(vector) ? error / (length(vector) - error / 2) : FARTHEST;
}

/* The sum of the four neighbours. Returns its error, if there are bounds. */
static double find_field(const walker *self, size_t x, size_t y, double *field)
{
    size_t neighbours[4];
    find_neighbours(self->model->L, x, y, neighbours);
    double error = 8 * self->model->precision.roundoff;
    memset(field, 0, 3 * sizeof *field);
    for (size_t i = 0; i < 4; i++) {
        for (size_t a = 0; a < 3; a++)
            field[a] += self->spins[3 * neighbours[i] + a];
        error += self->bounds ? error_at(self, neighbours[i]) : 0;
    }
    return error;
}

typedef struct {
    double sum[3], change[3], field[3]; /* the proposal is the sum's direction */
    double field_error, margin;
} move;

/* Near a tie, a device may have decided either way. */
static double error_after(const walker *self, size_t site, const move *made)
{
    const mb_heisenberg *model = self->model;
    const double staying = error_at(self, site);
    const double of_sum =
        self->narrowness * (staying + model->precision.roundoff) + model->tolerance;
    const double moving = direction_error(made->sum, of_sum) + 20 * model->precision.roundoff;
    const double change = length(made->change);
    const double of_energy = (staying + moving) * (length(made->field) + made->field_error) +
                             change * made->field_error + model->rounding;
    const bool tie = fabs(made->margin) <= self->beta * of_energy + model->tolerance;
    const double same = made->margin >= 0 ? moving : staying;
    const double other = made->margin >= 0 ? staying : moving;
    return tie ? fmax(same, change + other) : same;
}

static void update(const walker *self, size_t x, size_t y, mb_block counter)
{
    const size_t site = x + self->model->L * y;
    double *spin = &self->spins[3 * site];
    mb_block random =
        mb_stream_block(self->model->rounds, self->first_cell + (uint32_t)(site / 2), counter);
    move made;
    made.field_error = find_field(self, x, y, made.field);
    direction(random.word[0], random.word[1], made.sum);
    for (size_t a = 0; a < 3; a++)
        made.sum[a] += self->narrowness * spin[a];
    const double scale = 1 / length(made.sum);
    for (size_t a = 0; a < 3; a++)
        made.change[a] = scale * made.sum[a] - spin[a];
    made.margin = self->beta * dot(made.change, made.field) - log(mb_fraction(random.word[2]));
    for (size_t a = 0; made.margin >= 0 && a < 3; a++)
        spin[a] = scale * made.sum[a];
    if (self->bounds)
        set_error(self, site, error_after(self, site, &made));
}

static void reflect(const walker *self, size_t x, size_t y)
{
    const size_t site = x + self->model->L * y;
    double *spin = &self->spins[3 * site];
    double field[3];
    const double field_error = find_field(self, x, y, field);
    const double square = dot(field, field);
    const double along = 2 * dot(spin, field) / (square > 0x1p-100 ? square : 1);
    for (size_t a = 0; a < 3; a++)
        spin[a] = along * field[a] - spin[a];
    if (self->bounds)
        set_error(self, site,
                  error_at(self, site) + 2 * direction_error(field, field_error) +
                      40 * self->model->precision.roundoff);
}

static void relax(const walker *self, unsigned colour)
{
    for (size_t y = 0; y < self->model->L; y++)
        for (size_t x = (y + colour) % 2; x < self->model->L; x += 2)
            reflect(self, x, y);
}

/* The sites of one colour in all tiles of one tile colour. These touch only at corners, so their
 * order is free. */
static void pass(const walker *self, unsigned tile_colour, unsigned colour, mb_block counter)
{
    const mb_heisenberg *model = self->model;
    const size_t width = model->tile_width;
    for (size_t y = 0; y < model->L; y++)
        for (size_t left = (y / model->tile_height + tile_colour) % 2 * width; left < model->L;
             left += 2 * width)
            for (size_t x = left + (y + colour) % 2; x < left + width; x += 2)
                update(self, x, y, counter);
}

static void sweep(const walker *self, uint64_t number)
{
    const mb_heisenberg *model = self->model;
    for (unsigned tile_colour = 0; tile_colour < 2; tile_colour++)
        for (unsigned hit = 0; hit < model->hits; hit++)
            for (unsigned colour = 0; colour < 2; colour++)
                pass(self, tile_colour, colour,
                     mb_sweep_counter(MB_SWEEP_TAG, model->seed, number,
                                      MB_SWEEP_BLOCK(0, colour, hit)));
}

static void step(const walker *self, const mb_heisenberg_schedule *schedule, uint64_t number)
{
    const mb_heisenberg_step kind = mb_heisenberg_step_at(self->model, schedule, number);
    if (kind == MB_OVER_RELAXATION_STEP) {
        for (unsigned half = 0; half < 2 * self->model->hits; half++)
            relax(self, half % 2);
    } else {
        sweep(self, number);
    }
    if (kind == MB_METROPOLIS_AND_REFLECTION)
        relax(self, 1);
}

/* Rows are summed apart, which keeps the rounding error per site near that of one row. */
void mb_heisenberg_totals(const mb_heisenberg *model, const double *spins, double *totals)
{
    memset(totals, 0, MB_SUMS * sizeof *totals);
    for (size_t y = 0; y < model->L; y++) {
        double row[MB_SUMS] = {0};
        for (size_t x = 0; x < model->L; x++) {
            const double *spin = &spins[3 * (x + model->L * y)];
            size_t neighbours[4];
            find_neighbours(model->L, x, y, neighbours);
            for (size_t a = 0; a < 3; a++)
                row[a] += spin[a];
            row[MB_SUM_ENERGY] -=
                dot(spin, &spins[3 * neighbours[0]]) + dot(spin, &spins[3 * neighbours[1]]);
        }
        for (size_t k = 0; k < MB_SUMS; k++)
            totals[k] += row[k];
    }
}

void mb_heisenberg_means(const mb_heisenberg *model, const mb_state *state, size_t index,
                         double *means)
{
    const int64_t *sums = mb_data(state, MB_HEISENBERG_SUMS);
    for (size_t k = 0; k < MB_SUMS; k++)
        means[k] = (double)sums[MB_SUMS * index + k] / MB_SUM_UNIT / (double)model->sites;
}

static walker walker_at(const mb_heisenberg *model, const mb_state *state, size_t index)
{
    float *bounds =
        state->field_count > MB_HEISENBERG_BOUNDS ? mb_data(state, MB_HEISENBERG_BOUNDS) : NULL;
    const double beta = *mb_heisenberg_beta(state);
    return (walker){
        .model = model,
        .beta = beta,
        .narrowness = mb_heisenberg_narrowness(beta),
        .first_cell = (uint32_t)((state->first + index) * (model->sites / 2)),
        .spins = (double *)mb_data(state, MB_HEISENBERG_SPINS) + 3 * model->sites * index,
        .bounds = bounds ? bounds + model->sites * index : NULL,
    };
}

static void summarise(const walker *self, mb_state *state, size_t index)
{
    int64_t *sums = mb_data(state, MB_HEISENBERG_SUMS);
    double totals[MB_SUMS];
    mb_heisenberg_totals(self->model, self->spins, totals);
    for (size_t k = 0; k < MB_SUMS; k++)
        sums[MB_SUMS * index + k] = llround(totals[k] * MB_SUM_UNIT);
}

void mb_heisenberg_reference(const mb_problem *problem, mb_state *state, uint64_t steps)
{
    const mb_heisenberg *model = problem->values;
    for (size_t w = 0; w < state->walkers; w++) {
        const walker self = walker_at(model, state, w);
        for (uint64_t i = 0; i < steps; i++)
            step(&self, mb_heisenberg_schedule_of(state), state->step + i);
        summarise(&self, state, w);
    }
}

/* A cell's block gives both of its sites a direction. */
void mb_heisenberg_start(const mb_heisenberg *model, mb_state *state, bool ordered)
{
    static const double up[] = {0, 0, 1, 0, 0, 1};
    const mb_block counter = mb_sweep_counter(MB_START_TAG, model->seed, state->step, 0);
    for (size_t w = 0; w < state->walkers; w++) {
        const walker self = walker_at(model, state, w);
        for (size_t cell = 0; cell < model->sites / 2; cell++) {
            double *pair = &self.spins[6 * cell];
            if (ordered) {
                memcpy(pair, up, sizeof up);
                continue;
            }
            mb_block random =
                mb_stream_block(model->rounds, self.first_cell + (uint32_t)cell, counter);
            direction(random.word[0], random.word[1], pair);
            direction(random.word[2], random.word[3], pair + 3);
        }
        summarise(&self, state, w);
    }
}

void mb_heisenberg_first_state(const mb_problem *problem, mb_state *state)
{
    const mb_heisenberg *model = problem->values;
    *mb_heisenberg_beta(state) = model->beta;
    mb_heisenberg_start(model, state, false);
}
