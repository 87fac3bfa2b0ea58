/* Gives each walker its temperature. This decides only how soon the error falls: every mixture of
 * temperatures is uniform within an energy, and so gives the same ln g. */
#include "physics/density_of_states/reweight.h"
#include "physics/density_of_states/transition_matrix.h"
#include "physics/methods/ladder/private.h"

#include <math.h>

enum { WALKERS_PER_WIDTH = 3 }; /* at least, in each standard deviation of the energy */
static const double pilot_stiffness = 1;

double mb_ladder_beta(const mb_ladder *self, uint32_t rung)
{
    return log((double)(self->model.levels - rung) / rung) / (double)self->model.spectrum.spacing;
}

/* The cold rung on which a lattice has so many lone flipped spins, on average. */
static uint32_t rung_with(const mb_ladder *self, double lone_spins)
{
    const mb_spectrum *spectrum = &self->model.spectrum;
    const double factor = pow(lone_spins / (double)spectrum->sites, 1 / (double)spectrum->reach);
    return (uint32_t)fmax(round(self->model.levels * factor / (1 + factor)), 1);
}

/* There, the ground state outweighs the next level. The last rung is its mirror image. */
static uint32_t first_rung(const mb_ladder *self)
{
    return rung_with(self, 0.5);
}

/* Walkers take the quantiles of `shares`, which has a number for each rung. Every group spans the
 * ladder, also a smaller last one, and each is shifted a little against the one before. */
static void deal(const mb_ladder *self, const double *shares)
{
    const uint32_t first = first_rung(self);
    const uint32_t last = self->model.levels - first;
    const size_t groups = mb_group_count(self->groups);
    double total = 0;
    for (uint32_t rung = first; rung <= last; rung++)
        total += shares[rung];
    uint32_t *rungs = self->model.rungs;
    for (size_t group = 0; group < groups; group++) {
        const uint64_t count = mb_group_walkers(self->groups, group);
        uint32_t rung = first;
        double passed = shares[first];
        for (uint64_t place = 0; place < count; place++) {
            const double quantile = (double)(place * groups + group) / (double)(count * groups - 1);
            while (rung < last && passed < quantile * total)
                passed += shares[++rung];
            *rungs++ = rung;
        }
    }
}

void mb_ladder_space_evenly(const mb_ladder *self)
{
    g_autofree double *shares = g_new(double, self->model.levels);
    for (uint32_t rung = 0; rung < self->model.levels; rung++)
        shares[rung] = 1;
    deal(self, shares);
}

static double *pilot_ln_g(const mb_ladder *self)
{
    const mb_spectrum *spectrum = &self->model.spectrum;
    const size_t cells = spectrum->bins * mb_moves(spectrum);
    g_autofree double *counts = g_new0(double, cells);
    const uint64_t *count = self->model.tally;
    for (size_t group = 0; group < mb_group_count(self->groups); group++)
        for (size_t cell = 0; cell < cells; cell++)
            counts[cell] += (double)*count++;
    double *ln_g = g_new0(double, spectrum->bins);
    mb_ln_g_from_transitions(spectrum, counts, pilot_stiffness, ln_g);
    return ln_g;
}

/* The standard deviation of the energy at one β, and how many walkers so wide a stretch of the
 * ladder deserves, in any unit. */
typedef struct {
    double width, urgency;
} stretch;

/* A high specific heat marks the slow rungs, and an error near E = 0 is inherited by all the
 * energies beyond. The exponents matter little. A flaw in the pilot cannot make a width vanish. */
static stretch stretch_at(const mb_spectrum *spectrum, const double *ln_g, double beta)
{
    g_autofree double *probability = g_new(double, spectrum->bins);
    const mb_thermo thermo = mb_reweight(spectrum, ln_g, beta, probability);
    const double sites = (double)spectrum->sites;
    const double order = fabs(thermo.energy * sites / (double)spectrum->lowest);
    return (stretch){fmax(sqrt(thermo.specific_heat * sites) / fabs(beta), 1),
                     (0.15 + pow(thermo.specific_heat, 1.5)) * sqrt(1.1 - order)};
}

/* The part of β's axis that is nearest to a rung. */
static double span_of(const mb_ladder *self, uint32_t rung)
{
    const double levels = self->model.levels;
    return levels / rung / (levels - rung) / (double)self->model.spectrum.spacing;
}

void mb_ladder_space_by_pilot(const mb_ladder *self)
{
    const uint32_t levels = self->model.levels;
    g_autofree double *ln_g = pilot_ln_g(self);
    g_autofree double *lengths = g_new0(double, levels); /* of the rungs' spans, in widths */
    g_autofree double *shares = g_new0(double, levels);
    double length = 0;
    double total = 0;
    double next_look = 0;
    stretch here = {0};
    for (uint32_t rung = first_rung(self); rung <= levels - first_rung(self); rung++) {
        if (length >= next_look && 2 * rung != levels) {
            here = stretch_at(&self->model.spectrum, ln_g, mb_ladder_beta(self, rung));
            next_look = length + 0.5;
        }
        lengths[rung] = here.width * span_of(self, rung);
        shares[rung] = here.urgency * lengths[rung];
        length += lengths[rung];
        total += shares[rung];
    }
    const double evenly = fmin(WALKERS_PER_WIDTH * length / (double)self->groups.walkers, 1);
    const double rare = fmin(self->model.rare_share, 1 - evenly);
    for (uint32_t rung = 0; rung < levels; rung++)
        shares[rung] = evenly * lengths[rung] / length + (1 - evenly - rare) * shares[rung] / total;
    const uint32_t cold =
        rung_with(self, self->model.rare_bin / (double)self->model.spectrum.reach);
    shares[cold] += rare / 2;
    shares[levels - cold] += rare / 2;
    deal(self, shares);
}
