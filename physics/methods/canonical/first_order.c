/* How chains start, and what to make of them at a first-order transition.
 *
 * Where the barrier between the phases is too high to cross, each is sampled apart. On a torus the
 * partition function is then exp(−βN f_d) + q exp(−βN f_o), up to terms that fall exponentially
 * with L (Borgs, Kotecký and Miracle-Solé, J. Stat. Phys. 62, 529 (1991)). The free energies meet
 * at the exact transition, and their slopes are the phases' energies. That gives the weights. */
#include "physics/methods/canonical/private.h"

#include <math.h>

enum {
    ENERGY = 0,
    ORDER = 1,
    SQUARE_ENERGY = 2,
    NEGLIGIBLE_LOG = 12, /* of a phase's share of the specific heat, which is N times its weight */
    PHASE_WIDTHS = 3,    /* between the energy of a chain in one phase and the middle of the gap */
    CROSSING_SHARE = 8,  /* one chain in so many may pass between separate phases */
    ENOUGH_CHAINS = 16,
    LIFETIMES =
        10, /* of the rarer phase, at least, in a thermalisation that unlike starts passed */
};

static const double MOST_MIXED = 0.05;

/* A chain counts as staying in its phase until it has spent about 3% of its time in the other. */
static const double MOST_MISSED = 0.1;

static double latent_heat(const mb_potts_transition *exact)
{
    return exact->disordered_energy - exact->ordered_energy;
}

static double middle_energy(const mb_potts_transition *exact)
{
    return (exact->disordered_energy + exact->ordered_energy) / 2;
}

/* ln(ordered weight / disordered weight), if their energies differ by `gap` on average between the
 * transition and β. */
static double log_odds(const mb_canonical_model *model, double beta, double gap)
{
    return log(model->transition.ordered_phases) +
           (double)model->sites * gap * (beta - model->transition.beta);
}

static double rough_log_odds(const mb_canonical_model *model, double beta)
{
    return log_odds(model, beta, latent_heat(&model->transition));
}

/* The weight of lattices that hold both phases, with two interfaces of length L between them, over
 * the geometric mean of the phases' weights. The factor before the barrier is fitted to
 * multicanonical densities of states, for q from 20 to 255. It only sets errors. */
static double mixed_weight(const mb_canonical_model *model)
{
    const mb_potts_transition *exact = &model->transition;
    const double barrier = 2 * exact->interface_tension * sqrt((double)model->sites);
    return 0.4 * sqrt(exact->ordered_phases) * barrier * latent_heat(exact) * exp(-barrier);
}

static bool one_phase_suffices(const mb_canonical_model *model, double beta)
{
    return fabs(rough_log_odds(model, beta)) > NEGLIGIBLE_LOG + log((double)model->sites);
}

mb_start_kind mb_start_at(const mb_canonical *self, double beta)
{
    const mb_canonical_model *model = &self->model;
    if (model->ladder)
        return self->settings->ordered_ladder ? MB_START_ORDERED : MB_START_RANDOM;
    if (self->settings->start != MB_BOTH_STARTS)
        return self->settings->start == MB_ORDERED_START ? MB_START_ORDERED : MB_START_RANDOM;
    const bool several = model->chains > 1 && self->settings->restart;
    if (!model->transition.ordered_phases)
        return several && !(model->coldest_quench > 0 && beta > model->coldest_quench)
                   ? MB_START_UNLIKE
                   : MB_START_ORDERED;
    if (several && !one_phase_suffices(model, beta))
        return MB_START_UNLIKE;
    return rough_log_odds(model, beta) > 0 ? MB_START_ORDERED : MB_START_RANDOM;
}

bool mb_follows_branch(const mb_canonical *self)
{
    return self->model.transition.ordered_phases &&
           (self->settings->start != MB_BOTH_STARTS || !self->settings->restart);
}

static double variance_of(const double *means)
{
    return means[SQUARE_ENERGY] - means[ENERGY] * means[ENERGY];
}

mb_phases mb_phase_of(const mb_canonical *self, size_t temperature, size_t chain)
{
    double means[MB_MAX_MOMENTS];
    mb_part_means(self, temperature, chain, 0, 1, means);
    double distance = means[ENERGY] - middle_energy(&self->model.transition);
    if (pow(distance / PHASE_WIDTHS, 2) <= variance_of(means))
        return MB_ALL_CHAINS;
    return distance < 0 ? MB_ORDERED_PHASE : MB_DISORDERED_PHASE;
}

bool mb_chain_counts(const mb_canonical *self, size_t temperature, size_t chain, mb_phases phases)
{
    return phases == MB_ALL_CHAINS || (mb_phase_of(self, temperature, chain) & phases);
}

mb_phases mb_separate_phases(const mb_canonical *self, size_t temperature)
{
    if (!self->model.transition.ordered_phases)
        return MB_ALL_CHAINS;
    const size_t chains = self->model.chains;
    size_t counts[MB_BOTH_PHASES] = {0};
    for (size_t chain = 0; chain < chains; chain++)
        counts[mb_phase_of(self, temperature, chain)]++;
    if (counts[MB_ALL_CHAINS] > chains / CROSSING_SHARE)
        return MB_ALL_CHAINS;
    if (mb_follows_branch(self))
        return counts[MB_ORDERED_PHASE] > counts[MB_DISORDERED_PHASE] ? MB_ORDERED_PHASE
                                                                      : MB_DISORDERED_PHASE;
    size_t fewer = MIN(counts[MB_ORDERED_PHASE], counts[MB_DISORDERED_PHASE]);
    bool enough = fewer >= CLAMP(3 * chains / 8, 1, ENOUGH_CHAINS);
    return enough && mixed_weight(&self->model) <= MOST_MIXED ? MB_BOTH_PHASES : MB_ALL_CHAINS;
}

bool mb_misses_phase(const mb_canonical *self, size_t temperature)
{
    const mb_canonical_model *model = &self->model;
    if (!model->transition.ordered_phases || mb_follows_branch(self))
        return false;
    const mb_phases phase = mb_phase_of(self, temperature, 0);
    for (size_t chain = 0; chain < model->chains; chain++)
        if (phase == MB_ALL_CHAINS || mb_phase_of(self, temperature, chain) != phase)
            return false;
    const double beta = mb_row_at(self, temperature)->beta;
    const double odds = rough_log_odds(model, beta);
    const double other_weight = 1 / (1 + exp(phase == MB_ORDERED_PHASE ? odds : -odds));
    return other_weight > MOST_MISSED || (model->chains == 1 && !one_phase_suffices(model, beta));
}

void mb_mix_phases(const mb_canonical *self, double beta, const double *ordered,
                   const double *disordered, int perturbation, double *means)
{
    const mb_canonical_model *model = &self->model;
    /* The gap is known at both ends, and its slope at this one: a parabola, and a line to check. */
    const double there = latent_heat(&model->transition);
    const double here = disordered[ENERGY] - ordered[ENERGY];
    const double slope = (double)model->sites * (variance_of(ordered) - variance_of(disordered));
    const double parabola = (there + 2 * here) / 3 - slope * (beta - model->transition.beta) / 6;
    double odds = log_odds(model, beta, parabola);
    if (perturbation == 1)
        odds += hypot(odds - log_odds(model, beta, (there + here) / 2), mixed_weight(model));
    const double share = 1 / (1 + exp(-odds));
    const double mixed = perturbation == 2 ? mixed_weight(model) * sqrt(share * (1 - share)) : 0;
    double between[MB_MAGNET_MOMENTS];
    mb_magnet_moments((ordered[ENERGY] + disordered[ENERGY]) / 2,
                      (ordered[ORDER] + disordered[ORDER]) / 2, between);
    for (size_t i = 0; i < MB_MAGNET_MOMENTS; i++)
        means[i] =
            (1 - mixed) * (share * ordered[i] + (1 - share) * disordered[i]) + mixed * between[i];
}

void mb_rare_phase(const mb_canonical *self, size_t temperature, const double *means, double *shift)
{
    const mb_canonical_model *model = &self->model;
    const mb_row *row = mb_row_at(self, temperature);
    const double odds = rough_log_odds(model, row->beta);
    const double visit = (double)row->thermalised / LIFETIMES /
                         ((double)(row->taken * self->interval) * (double)model->chains);
    const double weight = fmin(exp(-fabs(odds)), visit);
    double rare[MB_MAGNET_MOMENTS];
    mb_magnet_moments(odds > 0 ? model->transition.disordered_energy
                               : model->transition.ordered_energy,
                      odds > 0 ? 0 : 1, rare);
    for (size_t i = 0; i < MB_MAGNET_MOMENTS; i++)
        shift[i] = weight * (rare[i] - means[i]);
}
