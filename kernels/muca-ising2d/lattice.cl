/* Reads and flips the Ising spins. Knob: lattice.
 *
 * propose() gives the move of each walker, in bins, if it flipped the stencil's site. flip() flips
 * it for the walkers whose `accepted` is true. */

#include "kernels/families/muca/sites.cl"

#if LATTICE == LATTICE_BYTES

INLINE void propose(lattice spins, const stencil *at, intv move[DEPTH])
{
    EACH_VECTOR (v) {
        cell own = get_cell(spins, at->address[0] + v * STRIDE);
        cell unlike = 0;
        UNROLLED_FOR (int i = 1; i < 5; i++)
            unlike += own ^ get_cell(spins, at->address[i] + v * STRIDE);
        move[v] = at->ones ? 2 - convert_intv(unlike) : (intv)0;
    }
}

INLINE void flip(lattice spins, const stencil *at, const intv accepted[DEPTH])
{
    EACH_VECTOR (v) {
        uint address = at->address[0] + v * STRIDE;
        cell change = convert_ucharv(accepted[v] & (int)at->ones);
        set_cell(spins, address, get_cell(spins, address) ^ change);
    }
}

#else

/* A field has at least four bits, so one sum counts the neighbours of all DEPTH vectors. */
INLINE uintv count_unlike(lattice spins, const stencil *at)
{
    uintv own = shift_right(get_cell(spins, at->address[0]), at->shift[0]);
    uintv unlike = at->bias;
    UNROLLED_FOR (int i = 1; i < 5; i++)
        unlike += (own ^ shift_right(get_cell(spins, at->address[i]), at->shift[i])) & at->ones;
    return unlike;
}

/* Flips the site in the fields whose lowest bit is set in `change`. */
INLINE void flip_fields(lattice spins, const stencil *at, uintv change)
{
    uintv bits = shift_left(change & at->ones, at->shift[0]);
    set_cell(spins, at->address[0], get_cell(spins, at->address[0]) ^ bits);
}

INLINE void propose(lattice spins, const stencil *at, intv move[DEPTH])
{
    uintv unlike = count_unlike(spins, at);
    EACH_VECTOR (v)
        move[v] = 2 - as_intv(unlike >> (v * RUN) & (RUN < 8 ? 7 : 0xFF));
}

INLINE void flip(lattice spins, const stencil *at, const intv accepted[DEPTH])
{
    uintv change = 0;
    EACH_VECTOR (v)
        change = accepted[v] ? change | 1U << (v * RUN) : change;
    flip_fields(spins, at, change);
}

#endif
