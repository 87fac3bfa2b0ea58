/* The reference for the XY model: its Markov chain in plain C, with double precision and the C
 * library's functions. */
#include "kernels/xy-hmc/model.h"

#include <math.h>
#include <string.h>

double mb_xy_radians(uint64_t angle)
{
    return (double)(int64_t)angle * (G_PI * 0x1p-63);
}

static uint64_t angle_of(double radians)
{
    return (uint64_t)llround(remainder(radians / (2 * G_PI), 1) * 0x1p63) << 1;
}

static int64_t fixed_point(double value)
{
    return llround(value * MB_XY_UNIT);
}

static size_t to_right(size_t L, size_t x, size_t y)
{
    return (x + 1 < L ? x + 1 : 0) + L * y;
}

static size_t below(size_t L, size_t x, size_t y)
{
    return x + L * (y + 1 < L ? y + 1 : 0);
}

void mb_xy_measure(const mb_xy *model, const uint64_t *angles, int64_t *sums)
{
    const size_t L = model->L;
    memset(sums, 0, MB_XY_SUMS * sizeof *sums);
    for (size_t y = 0; y < L; y++) {
        for (size_t x = 0; x < L; x++) {
            uint64_t here = angles[x + L * y];
            double across = mb_xy_radians(angles[to_right(L, x, y)] - here);
            double down = mb_xy_radians(angles[below(L, x, y)] - here);
            sums[MB_XY_ENERGY] -= fixed_point(cos(across) + cos(down));
            sums[MB_XY_M_X] += fixed_point(cos(mb_xy_radians(here)));
            sums[MB_XY_M_Y] += fixed_point(sin(mb_xy_radians(here)));
            sums[MB_XY_CURRENT_X] += fixed_point(sin(across));
            sums[MB_XY_CURRENT_Y] += fixed_point(sin(down));
        }
    }
}

/* A point of phase space. */
typedef struct {
    const mb_xy *model;
    double *angles;  /* in radians */
    double *momenta; /* with room for whole quads */
} phase_point;

static void draw_momenta(const phase_point *self, uint64_t walker, uint64_t step)
{
    const mb_xy *model = self->model;
    const mb_block counter = mb_sweep_counter(MB_SWEEP_TAG, model->seed, step, MB_XY_MOMENTA_BLOCK);
    for (size_t quad = 0; quad < model->quads; quad++) {
        mb_block random =
            mb_stream_block(model->rounds, (uint32_t)(walker * model->quads + quad), counter);
        for (size_t i = 0; i < 4; i += 2) {
            double radius = sqrt(-2 * log(mb_fraction(random.word[i])));
            double angle = mb_xy_radians((uint64_t)random.word[i + 1] << 32);
            self->momenta[4 * quad + i] = radius * cos(angle);
            self->momenta[4 * quad + i + 1] = radius * sin(angle);
        }
    }
}

static void kick(const phase_point *self, double strength)
{
    const size_t L = self->model->L;
    for (size_t y = 0; y < L; y++) {
        for (size_t x = 0; x < L; x++) {
            const size_t site = x + L * y;
            const size_t others[] = {to_right(L, x, y), below(L, x, y)};
            for (size_t i = 0; i < 2; i++) {
                double force = strength * sin(self->angles[others[i]] - self->angles[site]);
                self->momenta[site] += force;
                self->momenta[others[i]] -= force;
            }
        }
    }
}

static void drift(const phase_point *self, double time)
{
    for (size_t site = 0; site < self->model->sites; site++)
        self->angles[site] += time * self->momenta[site];
}

static void find_terms(const phase_point *self, int64_t *kinetic, int64_t *energy)
{
    const size_t L = self->model->L;
    *kinetic = *energy = 0;
    for (size_t y = 0; y < L; y++) {
        for (size_t x = 0; x < L; x++) {
            double here = self->angles[x + L * y];
            *kinetic += fixed_point(self->momenta[x + L * y] * self->momenta[x + L * y] / 2);
            *energy -= fixed_point(cos(self->angles[to_right(L, x, y)] - here) +
                                   cos(self->angles[below(L, x, y)] - here));
        }
    }
}

static uint64_t *angles_of(const mb_xy *model, const mb_state *state, size_t index)
{
    return (uint64_t *)mb_data(state, MB_XY_ANGLES_FIELD) + model->sites * index;
}

static void trajectory(const phase_point *self, mb_state *state, size_t index, uint64_t step)
{
    const mb_xy *model = self->model;
    const mb_xy_motion *motion = mb_xy_motion_of(state);
    const double size = mb_xy_jittered(model, motion, step);
    const uint64_t walker = state->first + index;
    uint64_t *angles = angles_of(model, state, index);
    int64_t *outcome = mb_xy_outcome(state, index);

    for (size_t site = 0; site < model->sites; site++)
        self->angles[site] = mb_xy_radians(angles[site]);
    draw_momenta(self, walker, step);
    find_terms(self, &outcome[MB_XY_KINETIC_BEFORE], &outcome[MB_XY_ENERGY_BEFORE]);
    kick(self, size * motion->beta / 2);
    for (unsigned leap = 1; leap <= model->leaps; leap++) {
        drift(self, size);
        kick(self, size * motion->beta / (leap == model->leaps ? 2 : 1));
    }
    find_terms(self, &outcome[MB_XY_KINETIC_AFTER], &outcome[MB_XY_ENERGY_AFTER]);

    mb_block random =
        mb_stream_block(model->rounds, (uint32_t)walker,
                        mb_sweep_counter(MB_SWEEP_TAG, model->seed, step, MB_XY_VERDICT_BLOCK));
    outcome[MB_XY_MARGIN] =
        fixed_point(-log(mb_fraction(random.word[0])) - mb_xy_delta_h(state, index));
    outcome[MB_XY_MOVED] =
        outcome[MB_XY_MARGIN] >= mb_xy_min_margin(motion, (walker + step) % 3 == 1);
    for (size_t site = 0; outcome[MB_XY_MOVED] && site < model->sites; site++)
        angles[site] = angle_of(self->angles[site]);
}

void mb_xy_reference(const mb_problem *problem, mb_state *state, uint64_t steps)
{
    const mb_xy *model = problem->values;
    g_autofree double *angles = g_new0(double, model->sites);
    g_autofree double *momenta = g_new0(double, 4 * model->quads);
    const phase_point self = {model, angles, momenta};
    for (size_t w = 0; w < state->walkers; w++) {
        for (uint64_t i = 0; i < steps; i++)
            trajectory(&self, state, w, state->step + i);
        mb_xy_measure(model, angles_of(model, state, w), mb_xy_sums(state, w));
    }
}

void mb_xy_start(const mb_xy *model, mb_state *state, bool ordered)
{
    const mb_block counter = mb_sweep_counter(MB_START_TAG, model->seed, state->step, 0);
    for (size_t w = 0; w < state->walkers; w++) {
        uint64_t *angles = angles_of(model, state, w);
        mb_block random = {{0}};
        for (size_t site = 0; site < model->sites; site++) {
            if (!ordered && site % 4 == 0)
                random = mb_stream_block(model->rounds,
                                         (uint32_t)((state->first + w) * model->quads + site / 4),
                                         counter);
            angles[site] = (uint64_t)random.word[site % 4] << 32;
        }
        mb_xy_measure(model, angles, mb_xy_sums(state, w));
    }
}

void mb_xy_first_state(const mb_problem *problem, mb_state *state)
{
    const mb_xy *model = problem->values;
    *mb_xy_motion_of(state) = mb_xy_first_motion(model, model->beta);
    mb_xy_start(model, state, false);
}
