/* The multicanonical Ising model on the host: its moves, bins and state. */
#include "kernels/muca-ising2d/model.h"

int mb_ising_move(const uint32_t *spins, size_t L, size_t site)
{
    size_t sites = L * L;
    size_t x = site % L;
    uint32_t own = mb_ising_spin(spins, site);
    uint32_t unlike = (own ^ mb_ising_spin(spins, x == 0 ? site + L - 1 : site - 1)) +
                      (own ^ mb_ising_spin(spins, x == L - 1 ? site + 1 - L : site + 1)) +
                      (own ^ mb_ising_spin(spins, site < L ? site + sites - L : site - L)) +
                      (own ^ mb_ising_spin(spins, site + L >= sites ? x : site + L));
    return 2 - (int)unlike;
}

uint32_t mb_ising_bin_of(const uint32_t *spins, size_t L)
{
    uint32_t broken = 0;
    for (size_t y = 0; y < L; y++) {
        size_t above = y + 1 == L ? 0 : y + 1;
        for (size_t x = 0; x < L; x++) {
            uint32_t own = mb_ising_spin(spins, y * L + x);
            broken += own ^ mb_ising_spin(spins, y * L + (x + 1 == L ? 0 : x + 1));
            broken += own ^ mb_ising_spin(spins, above * L + x);
        }
    }
    return broken / 2;
}

static bool reachable(const mb_walk_view *shape, size_t bin)
{
    return bin != 1 && bin != shape->sites - 1;
}

static uint32_t bin_of(const mb_walk_view *shape, const uint32_t *spins)
{
    return mb_ising_bin_of(spins, shape->L);
}

static mb_proposal propose(const mb_walk_view *shape, const uint32_t *spins, size_t site,
                           uint32_t word)
{
    return (mb_proposal){mb_ising_spin(spins, site) ^ 1, mb_ising_move(spins, shape->L, site),
                         word};
}

const mb_walk_model mb_ising_model = {
    .bins_per_site = 1,
    .reach = MB_ISING_MOVES / 2,
    .parked = -2,
    .reachable = reachable,
    .bin_of = bin_of,
    .propose = propose,
};

mb_ising_view mb_ising_shape(const json_t *problem, uint64_t walkers)
{
    return mb_walk_shape(&mb_ising_model, problem, walkers);
}

mb_ising_view mb_ising_view_of(const json_t *problem, const mb_state *state)
{
    return mb_walk_view_of(&mb_ising_model, problem, state);
}

mb_state *mb_ising_state_new(const json_t *problem, mb_error *error)
{
    return mb_walk_state_new(&mb_ising_model, problem, error);
}

void mb_ising_set_weights(const json_t *problem, mb_state *state, const double *ln_weight)
{
    const mb_ising_view view = mb_ising_view_of(problem, state);
    mb_walk_set_weights(&view, ln_weight, false);
}
