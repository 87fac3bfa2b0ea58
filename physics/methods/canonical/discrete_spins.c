#include "physics/methods/canonical/discrete_spins.h"

#include "physics/exact/exact.h"
#include "physics/statistics/autocorrelation.h"

#include <math.h>
#include <string.h>

void mb_discrete_derive(mb_discrete_magnet *magnet, unsigned dimensions)
{
    magnet->dimensions = dimensions;
    magnet->sites = mb_lattice_of(dimensions, magnet->L).sites;
    magnet->states = MAX(magnet->q, 2);
    magnet->planes = g_bit_storage(magnet->states - 1);
    magnet->unlike_energy = magnet->q ? 0 : 1;
    if (isnan(magnet->beta))
        magnet->beta = log1p(sqrt(magnet->states)) / (1 + magnet->unlike_energy);
}

/* The sites whose bits name no state. */
static uint32_t too_large(unsigned states, unsigned count, const uint32_t *planes)
{
    uint32_t found = UINT32_MAX;
    for (unsigned p = 0; p < count; p++)
        found = states >> p & 1 ? found & planes[p] : found | planes[p];
    return states >> count ? 0 : found;
}

void mb_random_states(const mb_discrete_magnet *magnet, uint32_t key, mb_block counter,
                      uint32_t sites, uint32_t *planes)
{
    const unsigned count = magnet->planes;
    for (int tries = 0; sites && tries < 64; tries++, counter.word[0] += 2) {
        uint32_t drawn[MB_MAX_PLANES];
        for (unsigned p = 0; p < count; p += 4) {
            mb_block next = counter;
            next.word[0] += p / 4;
            next = mb_stream_block(magnet->rounds, key, next);
            memcpy(drawn + p, next.word, sizeof next.word);
        }
        uint32_t taken = sites & ~too_large(magnet->states, count, drawn);
        for (unsigned p = 0; p < count; p++)
            planes[p] |= drawn[p] & taken;
        sites &= ~taken;
    }
}

bool mb_discrete_fix(mb_problem *problem, const void *settings, mb_error *error)
{
    const mb_discrete_magnet *magnet = problem->values;
    mb_problem_set(problem, &magnet->beta, json_real(magnet->beta));
    return mb_canonical_fix(problem, settings, magnet->sites, error);
}

mb_transition_kind mb_discrete_transition(const mb_problem *problem)
{
    return mb_potts_transition_kind(((const mb_discrete_magnet *)problem->values)->states);
}

bool mb_discrete_compare(const mb_problem *problem, mb_findings *findings,
                         G_GNUC_UNUSED mb_error *error)
{
    const mb_discrete_magnet *magnet = problem->values;
    if (magnet->dimensions == 2 && !magnet->q)
        mb_exact_compare(magnet->L, NULL, findings);
    return true;
}

static const uint32_t *summary_of(const mb_problem *problem, const mb_state *state, size_t walker)
{
    const mb_discrete_magnet *magnet = problem->values;
    return (const uint32_t *)mb_data(state, MB_SPIN_SUMMARY) + walker * magnet->states;
}

static void measure(const mb_canonical_model *model, size_t chain, G_GNUC_UNUSED size_t rung,
                    double *moments)
{
    const mb_discrete_magnet *magnet = model->problem->values;
    const uint32_t *summary = summary_of(model->problem, model->state, chain);
    uint64_t rest = model->sites;
    uint64_t commonest = 0;
    for (size_t state = 1; state < magnet->states; state++) {
        rest -= summary[state];
        commonest = MAX(commonest, summary[state]);
    }
    double sites = (double)model->sites;
    double share = (double)MAX(commonest, rest) / sites;
    mb_magnet_moments((1 + magnet->unlike_energy) * summary[0] / sites - model->dimensions,
                      (magnet->states * share - 1) / (magnet->states - 1), moments);
}

void mb_discrete_excitation(const mb_canonical_model *model, double beta, const double *means,
                            mb_excitation *excitation)
{
    const mb_discrete_magnet *magnet = model->problem->values;
    const double sites = (double)model->sites;
    const double others = magnet->states - 1;
    const double cost = 2 * model->dimensions * (1 + magnet->unlike_energy);
    double before[MB_MAGNET_MOMENTS];
    mb_magnet_moments(means[0], means[1], before);
    mb_magnet_moments(means[0] + cost / sites, means[1] - (1 + 1 / others) / sites,
                      excitation->change);
    for (size_t i = 0; i < MB_MAGNET_MOMENTS; i++)
        excitation->change[i] -= before[i];
    excitation->lifetime = 1;
    excitation->weight = sites * others * exp(-beta * cost);
}

/* Deep in the ordered phase, a random start coarsens into stripes that outlive any run. Within the
 * critical window, of width L^(−1/ν), their walls cost too little to last. */
static double coldest_quench(double critical, double nu, double L)
{
    return critical * (1 + 2 * pow(L, -1 / nu));
}

mb_canonical_model mb_discrete_model(const mb_problem *problem, mb_state *state)
{
    const mb_discrete_magnet *magnet = problem->values;
    const double L = (double)magnet->L;
    const mb_potts_transition potts = mb_potts_transition_of(magnet->states);
    const double nu = magnet->states == 2 ? 1 : magnet->states == 3 ? 5. / 6 : 2. / 3;
    mb_canonical_model model = mb_magnet_model(problem, state, magnet->dimensions, magnet->sites);
    model.beta = magnet->beta;
    model.measure_every = magnet->measure_every;
    model.measure = measure;
    model.excitation = mb_discrete_excitation;
    model.coldest_quench = magnet->dimensions == 3
                               ? coldest_quench(0.221654626, 0.63, L)
                               : coldest_quench(potts.beta / (1 + magnet->unlike_energy), nu, L);
    if (2 * potts.interface_tension * L >= 1)
        model.transition = potts;
    return model;
}

static double unlike_bonds(const mb_problem *problem, const mb_state *state, size_t walker)
{
    return summary_of(problem, state, walker)[0];
}

mb_snapshot_shape mb_discrete_snapshot_shape(const mb_problem *problem)
{
    const mb_discrete_magnet *magnet = problem->values;
    return (mb_snapshot_shape){magnet->q ? MB_POTTS_STATES : MB_ISING_SPINS, magnet->dimensions,
                               magnet->L, magnet->sites};
}

double mb_discrete_energy(const mb_problem *problem, const mb_state *state, size_t walker)
{
    const mb_discrete_magnet *magnet = problem->values;
    return (1 + magnet->unlike_energy) * unlike_bonds(problem, state, walker) -
           (double)(magnet->dimensions * magnet->sites);
}

static mb_observed_chain energy_of(const mb_problem *problem)
{
    const mb_discrete_magnet *magnet = problem->values;
    return (mb_observed_chain){unlike_bonds, .sweeps = problem->work / magnet->sites};
}

bool mb_discrete_autocorrelation(const mb_task *task, mb_tradeoff_value *found, mb_error *error)
{
    return mb_autocorrelation(energy_of(task->problem), task, found, error);
}

static bool independent_sample(const mb_task *task, mb_solution *solution, mb_error *error)
{
    const mb_discrete_magnet *magnet = task->problem->values;
    return mb_independent_sample(energy_of(task->problem), magnet->measure_every, task, solution,
                                 error);
}

const mb_solution_timer mb_discrete_solution_timers[] = {
    {MB_INDEPENDENT_SAMPLE, independent_sample}, {0}};
