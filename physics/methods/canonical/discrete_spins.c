#include "physics/methods/canonical/discrete_spins.h"

#include "physics/statistics/autocorrelation.h"

#include <math.h>
#include <string.h>

/* The sites whose bits name no state. */
static uint32_t too_large(unsigned states, unsigned count, const uint32_t *planes)
{
    uint32_t found = UINT32_MAX;
    for (unsigned p = 0; p < count; p++)
        found = states >> p & 1 ? found & planes[p] : found | planes[p];
    return states >> count ? 0 : found;
}

void mb_random_states(unsigned states, unsigned rounds, uint32_t key, mb_block counter,
                      uint32_t sites, uint32_t *planes)
{
    const unsigned count = g_bit_storage(states - 1);
    for (int tries = 0; sites && tries < 64; tries++, counter.word[0] += 2) {
        uint32_t drawn[MB_MAX_PLANES];
        for (unsigned p = 0; p < count; p += 4) {
            mb_block next = counter;
            next.word[0] += p / 4;
            next = mb_stream_block(rounds, key, next);
            memcpy(drawn + p, next.word, sizeof next.word);
        }
        uint32_t taken = sites & ~too_large(states, count, drawn);
        for (unsigned p = 0; p < count; p++)
            planes[p] |= drawn[p] & taken;
        sites &= ~taken;
    }
}

static unsigned states_of(const mb_state *state)
{
    return (unsigned)(mb_state_field(state, "summary")->count / state->walkers);
}

/* Deep in the ordered phase, a random start coarsens into stripes that outlive any run. Within the
 * critical window, of width L^(−1/ν), their walls cost too little to last. */
static double coldest_quench(double critical, double nu, double L)
{
    return critical * (1 + 2 * pow(L, -1 / nu));
}

mb_canonical_model mb_discrete_model(const json_t *problem, mb_state *state, unsigned dimensions,
                                     uint64_t sites, double unlike_energy)
{
    const double L = mb_real(problem, "L");
    const unsigned states = states_of(state);
    const mb_potts_transition potts = mb_potts_transition_of(states);
    const double nu = states == 2 ? 1 : states == 3 ? 5. / 6 : 2. / 3;
    mb_canonical_model model = mb_magnet_model(problem, state, dimensions, sites);
    model.coldest_quench = dimensions == 3
                               ? coldest_quench(0.221654626, 0.63, L)
                               : coldest_quench(potts.beta / (1 + unlike_energy), nu, L);
    if (2 * potts.interface_tension * L >= 1)
        model.transition = potts;
    return model;
}

void mb_discrete_excitation(const mb_canonical_model *model, double beta, const double *means,
                            double unlike_energy, mb_excitation *excitation)
{
    const double sites = (double)model->sites;
    const double others = states_of(model->state) - 1;
    const double cost = 2 * model->dimensions * (1 + unlike_energy);
    double before[MB_MAGNET_MOMENTS];
    mb_magnet_moments(means[0], means[1], before);
    mb_magnet_moments(means[0] + cost / sites, means[1] - (1 + 1 / others) / sites,
                      excitation->change);
    for (size_t i = 0; i < MB_MAGNET_MOMENTS; i++)
        excitation->change[i] -= before[i];
    excitation->lifetime = 1;
    excitation->weight = sites * others * exp(-beta * cost);
}

void mb_discrete_moments(const mb_canonical_model *model, size_t chain, double unlike_energy,
                         double *moments)
{
    const mb_field *field = mb_state_field(model->state, "summary");
    const size_t states = field->count / model->chains;
    const uint32_t *summary = (const uint32_t *)field->data + chain * states;
    uint64_t rest = model->sites;
    uint64_t commonest = 0;
    for (size_t state = 1; state < states; state++) {
        rest -= summary[state];
        commonest = MAX(commonest, summary[state]);
    }
    double sites = (double)model->sites;
    double share = (double)MAX(commonest, rest) / sites;
    mb_magnet_moments((1 + unlike_energy) * summary[0] / sites - model->dimensions,
                      ((double)states * share - 1) / (double)(states - 1), moments);
}

double mb_unlike_bonds(G_GNUC_UNUSED const json_t *problem, const mb_state *state, size_t walker)
{
    return ((const uint32_t *)mb_state_field(state, "summary")->data)[walker * states_of(state)];
}

static bool independent_sample(const mb_solution_task *task, mb_solution *solution, mb_error *error)
{
    return mb_independent_sample(mb_unlike_bonds, task, solution, error);
}

const mb_solution_timer mb_discrete_solution_timers[] = {
    {MB_INDEPENDENT_SAMPLE, independent_sample}, {0}};
