/* The chain in plain C: double precision, and the C library's functions. */
#include "kernels/heisenberg2d/model.h"

#include <math.h>
#include <string.h>

mb_heisenberg mb_heisenberg_of(const json_t *problem)
{
    size_t L = (size_t)mb_int(problem, "L");
    unsigned hits = (unsigned)mb_int(problem, "hits");
    const mb_precision precision = mb_precision_of(problem);
    double rounding = 64 * precision.roundoff;
    return (mb_heisenberg){
        .L = L,
        .sites = L * L,
        .rounds = (unsigned)mb_int(problem, "rounds"),
        .hits = hits,
        .seed = (uint32_t)mb_int(problem, "seed"),
        .tile_width = hits > 1 ? (size_t)mb_int(problem, "tile_width") : L,
        .tile_height = hits > 1 ? (size_t)mb_int(problem, "tile_height") : L,
        .passes = hits > 1 ? 4 * hits : 2,
        .real_bytes = precision.bytes,
        .rounding = rounding,
        .tolerance = precision.native ? 3 * MB_NATIVE_ERROR : rounding,
    };
}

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

static void find_neighbours(size_t L, size_t x, size_t y, size_t *neighbours)
{
    neighbours[0] = (x + 1 < L ? x + 1 : 0) + L * y;
    neighbours[1] = x + L * (y + 1 < L ? y + 1 : 0);
    neighbours[2] = (x > 0 ? x - 1 : L - 1) + L * y;
    neighbours[3] = x + L * (y > 0 ? y - 1 : L - 1);
}

typedef struct {
    const mb_heisenberg *model;
    double beta;
    uint32_t first_cell;
    double *spins;
    uint8_t *doubt; /* may be NULL */
} walker;

/* How far a device's ln(weight/chance) may lie from ours; README.md derives it. */
static double slack(const walker *self, size_t site, const size_t *neighbours, double change,
                    double field)
{
    double unknown = 0;
    for (size_t i = 0; i < 4; i++)
        unknown += 2 * self->doubt[neighbours[i]];
    double largest_field = fmin(field + unknown, 4);
    double largest_change = self->doubt[site] ? 2 : change;
    double from_doubt = unknown * change + 2 * self->doubt[site] * largest_field;
    double from_rounding = 2 * largest_field + 4 * largest_change + 1;
    return self->beta * from_doubt + self->model->tolerance * (self->beta * from_rounding + 1);
}

static void update(const walker *self, size_t x, size_t y, mb_block counter)
{
    size_t site = x + self->model->L * y;
    size_t neighbours[4];
    find_neighbours(self->model->L, x, y, neighbours);
    mb_block random =
        mb_stream_block(self->model->rounds, self->first_cell + (uint32_t)(site / 2), counter);
    double proposed[3];
    double change[3];
    double field[3] = {0};
    direction(random.word[0], random.word[1], proposed);
    for (size_t a = 0; a < 3; a++) {
        change[a] = proposed[a] - self->spins[3 * site + a];
        for (size_t i = 0; i < 4; i++)
            field[a] += self->spins[3 * neighbours[i] + a];
    }
    double margin = self->beta * dot(change, field) - log(mb_fraction(random.word[2]));
    if (margin >= 0)
        memcpy(&self->spins[3 * site], proposed, sizeof proposed);
    if (!self->doubt)
        return;
    double reach =
        slack(self, site, neighbours, sqrt(dot(change, change)), sqrt(dot(field, field)));
    if (margin >= -reach)
        self->doubt[site] = margin <= reach;
}

/* One colour of all tiles of one shade. These touch only at corners, so their order is free. */
static void pass(const walker *self, unsigned shade, unsigned colour, mb_block counter)
{
    const mb_heisenberg *model = self->model;
    const size_t width = model->tile_width;
    for (size_t y = 0; y < model->L; y++)
        for (size_t left = (y / model->tile_height + shade) % 2 * width; left < model->L;
             left += 2 * width)
            for (size_t x = left + (y + colour) % 2; x < left + width; x += 2)
                update(self, x, y, counter);
}

static void step(const walker *self, uint64_t number)
{
    const mb_heisenberg *model = self->model;
    for (unsigned shade = 0; shade < 2; shade++)
        for (unsigned hit = 0; hit < model->hits; hit++)
            for (unsigned colour = 0; colour < 2; colour++)
                pass(self, shade, colour,
                     mb_sweep_counter(MB_SWEEP_TAG, model->seed, number,
                                      MB_SWEEP_BLOCK(0, colour, hit)));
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

void mb_heisenberg_means(const json_t *problem, const mb_state *state, size_t index, double *means)
{
    const int64_t *sums = mb_state_field(state, "sums")->data;
    double L = mb_real(problem, "L");
    for (size_t k = 0; k < MB_SUMS; k++)
        means[k] = (double)sums[MB_SUMS * index + k] / MB_SUM_UNIT / (L * L);
}

static uint8_t *doubt_of(const mb_state *state)
{
    for (size_t i = 0; i < state->field_count; i++)
        if (strcmp(state->fields[i].name, "doubt") == 0)
            return state->fields[i].data;
    return NULL;
}

static walker walker_at(const mb_heisenberg *model, const mb_state *state, size_t index)
{
    uint8_t *doubt = doubt_of(state);
    return (walker){
        .model = model,
        .beta = *(const double *)mb_state_field(state, "beta")->data,
        .first_cell = (uint32_t)((state->first + index) * (model->sites / 2)),
        .spins = (double *)mb_state_field(state, "spins")->data + 3 * model->sites * index,
        .doubt = doubt ? doubt + model->sites * index : NULL,
    };
}

static void summarise(const walker *self, mb_state *state, size_t index)
{
    int64_t *sums = mb_state_field(state, "sums")->data;
    double totals[MB_SUMS];
    mb_heisenberg_totals(self->model, self->spins, totals);
    for (size_t k = 0; k < MB_SUMS; k++)
        sums[MB_SUMS * index + k] = llround(totals[k] * MB_SUM_UNIT);
}

void mb_heisenberg_reference(const json_t *problem, mb_state *state, uint64_t steps)
{
    const mb_heisenberg model = mb_heisenberg_of(problem);
    for (size_t w = 0; w < state->walkers; w++) {
        const walker self = walker_at(&model, state, w);
        for (uint64_t i = 0; i < steps; i++)
            step(&self, state->step + i);
        summarise(&self, state, w);
    }
    *(uint64_t *)mb_state_field(state, "passes")->data += steps * model.passes * state->walkers;
    state->step += steps;
}

/* A cell's block gives both of its sites a direction. */
void mb_heisenberg_start(const json_t *problem, mb_state *state, bool ordered)
{
    static const double up[] = {0, 0, 1, 0, 0, 1};
    const mb_heisenberg model = mb_heisenberg_of(problem);
    const mb_block counter = mb_sweep_counter(MB_START_TAG, model.seed, state->step, 0);
    for (size_t w = 0; w < state->walkers; w++) {
        const walker self = walker_at(&model, state, w);
        for (size_t cell = 0; cell < model.sites / 2; cell++) {
            double *pair = &self.spins[6 * cell];
            if (ordered) {
                memcpy(pair, up, sizeof up);
                continue;
            }
            mb_block random =
                mb_stream_block(model.rounds, self.first_cell + (uint32_t)cell, counter);
            direction(random.word[0], random.word[1], pair);
            direction(random.word[2], random.word[3], pair + 3);
        }
        summarise(&self, state, w);
    }
}

mb_state *mb_heisenberg_state(const json_t *problem, mb_error *error)
{
    g_autoptr(mb_state) state = mb_state_new(0, (uint64_t)mb_int(problem, "walkers"));
    size_t sites = mb_heisenberg_of(problem).sites;
    if (!mb_state_add(state, "beta", MB_SHARED, sizeof(double), 1, error) ||
        !mb_state_add(state, "spins", MB_LATTICE, sizeof(double), 3 * sites, error) ||
        !mb_state_add(state, "sums", MB_SUMMARY, sizeof(int64_t), MB_SUMS, error) ||
        !mb_state_add(state, "passes", MB_TALLY, sizeof(uint64_t), 1, error))
        return NULL;
    *(double *)mb_state_field(state, "beta")->data = mb_real(problem, "beta");
    mb_heisenberg_start(problem, state, false);
    return g_steal_pointer(&state);
}
