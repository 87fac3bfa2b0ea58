/* Reads and changes the Potts spins. Knob: lattice.
 *
 * propose() gives the move of each walker, in bins, if the stencil's site took the state `drawn`,
 * or the last state where that is its own. An idle step proposes the site's own state. flip()
 * changes the site for the walkers whose `accepted` is true. */

#include "kernels/families/muca/sites.cl"

#if LATTICE == LATTICE_BYTES

typedef struct {
    intv change[DEPTH]; /* the old state ^ the new */
} proposal;

INLINE proposal propose(lattice spins, const stencil *at, const uintv drawn[DEPTH],
                        intv move[DEPTH])
{
    proposal made;
    EACH_VECTOR (v) {
        intv own = convert_intv(get_cell(spins, at->address[0] + v * STRIDE));
        intv state = as_intv(drawn[v]) == own ? (intv)(STATES - 1) : as_intv(drawn[v]);
        state = at->ones ? state : own;
        made.change[v] = own ^ state;
        move[v] = 0;
        UNROLLED_FOR (int i = 1; i < 5; i++) {
            intv other = convert_intv(get_cell(spins, at->address[i] + v * STRIDE));
            /* Unlike states carry into bit 8. Oclgrind gets a vector of comparisons wrong here. */
            move[v] += (((other ^ state) + 255) >> 8) - (((other ^ own) + 255) >> 8);
        }
    }
    return made;
}

INLINE void flip(lattice spins, const stencil *at, const proposal *trial,
                 const intv accepted[DEPTH])
{
    EACH_VECTOR (v) {
        uint address = at->address[0] + v * STRIDE;
        cell change = convert_ucharv(accepted[v] ? trial->change[v] : (intv)0);
        set_cell(spins, address, get_cell(spins, address) ^ change);
    }
}

#else

#  define SITE_MASK ((1U << SITE_BITS) - 1)

typedef struct {
    uintv change; /* the old state ^ the new, at the bottom of each field */
} proposal;

/* A site of the stencil at the bottom of each field, with others above it. */
INLINE uintv site_in_fields(lattice spins, const stencil *at, int i)
{
    uintv fields = get_cell(spins, at->address[i]);
    return RUN == 1 ? fields : shift_right(fields, at->shift[i]);
}

/* 1 in each field whose bottom sites differ. The lower bits carry into the highest. */
INLINE uintv unlike(uintv some, uintv others)
{
    const uint lower = SITE_MASK / 2 * FIELD_ONES;
    uintv bits = some ^ others;
    return (((bits & lower) + lower) | bits) >> (SITE_BITS - 1) & FIELD_ONES;
}

/* A field has at least four bits, so one sum holds the moves of all DEPTH vectors. */
INLINE proposal propose(lattice spins, const stencil *at, const uintv drawn[DEPTH],
                        intv move[DEPTH])
{
    uintv states = 0;
    EACH_VECTOR (v)
        states |= drawn[v] << (v * FIELD_BITS);
    const uintv own = site_in_fields(spins, at, 0);
    const uintv fresh = unlike(own, states);
    states = bitselect((uintv)((STATES - 1) * FIELD_ONES), states, (fresh << SITE_BITS) - fresh);
    const proposal made = {(own ^ states) & at->ones * SITE_MASK};

    uintv moves = MAX_MOVE * FIELD_ONES;
    UNROLLED_FOR (int i = 1; i < 5; i++) {
        uintv other = site_in_fields(spins, at, i);
        moves += unlike(own ^ made.change, other) - unlike(own, other);
    }
    EACH_VECTOR (v)
        move[v] = as_intv(moves >> (v * FIELD_BITS) & 15) - MAX_MOVE;
    return made;
}

INLINE void flip(lattice spins, const stencil *at, const proposal *trial,
                 const intv accepted[DEPTH])
{
    uintv taken = 0;
    EACH_VECTOR (v)
        taken = accepted[v] ? taken | SITE_MASK << (v * FIELD_BITS) : taken;
    uintv change = trial->change & taken;
    set_cell(spins, at->address[0],
             get_cell(spins, at->address[0]) ^
                 (RUN == 1 ? change : shift_left(change, at->shift[0])));
}

#endif
