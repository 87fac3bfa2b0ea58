/* Metropolis sweeps of many 2D Ising lattices, one per work-item. Site s of walker w is at
 * spins[s * walkers + w]. @NAME@.yaml sets the macros L, LATTICE and UNROLL. */

/* Its random numbers depend on seed, walker and step, and so never on a knob. */
#include "kernels/common/stream.cl"

#define SITES (L * L)

/* `cost` is the change of energy over 2. exp() is left to the host, as its last bit may differ from
 * one variant to the next. */
bool accepts(int cost, uint random, float weight)
{
    return cost <= 0 || mb_uniform(random) < (cost == 2 ? weight : weight * weight);
}

#if LATTICE == LATTICE_PRIVATE
#  define SPIN(site) own[site]
#else
#  define SPIN(site) spins[(size_t)(site)*walkers + walker]
#endif

kernel void sweep(global char *spins, global uint *flips, uint walkers, uint sweeps, float weight,
                  uint seed)
{
    uint walker = get_global_id(0);
    if (walker >= walkers)
        return;
#if LATTICE == LATTICE_PRIVATE
    char own[SITES];
    for (int site = 0; site < SITES; site++)
        own[site] = spins[(size_t)site * walkers + walker];
#endif
    uint flipped = 0;
    for (uint first = 0; first < sweeps * SITES; first += 4) {
        uint words[4];
        vstore4(mb_random4(seed, walker, first / 4), 0, words);
#pragma unroll UNROLL
        for (uint i = 0; i < 4; i++) {
            uint x = (first + i) % L, y = (first + i) / L % L;
            int spin = SPIN(y * L + x);
            int around = SPIN(y * L + (x + 1) % L) + SPIN(y * L + (x + L - 1) % L) +
                         SPIN((y + 1) % L * L + x) + SPIN((y + L - 1) % L * L + x);
            bool flip = first + i < sweeps * SITES && accepts(spin * around, words[i], weight);
            SPIN(y * L + x) = flip ? -spin : spin;
            flipped += flip;
        }
    }
#if LATTICE == LATTICE_PRIVATE
    for (int site = 0; site < SITES; site++)
        spins[(size_t)site * walkers + walker] = own[site];
#endif
    flips[walker] = flipped;
}

/* The reference: the same arguments, no knobs, and as plain as can be. */
kernel void sweep_plainly(global char *spins, global uint *flips, uint walkers, uint sweeps,
                          float weight, uint seed)
{
    uint walker = get_global_id(0);
    global char *own = spins + walker;
    for (uint step = 0; step < sweeps * SITES; step++) {
        size_t x = step % L, y = step / L % L;
        int around =
            own[(y * L + (x + 1) % L) * walkers] + own[(y * L + (x + L - 1) % L) * walkers] +
            own[((y + 1) % L * L + x) * walkers] + own[((y + L - 1) % L * L + x) * walkers];
        global char *spin = &own[(y * L + x) * walkers];
        if (accepts(*spin * around, mb_random(seed, walker, step), weight)) {
            *spin = -*spin;
            flips[walker]++;
        }
    }
}
