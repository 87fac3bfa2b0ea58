/* Spins in global memory. A place is a colour, a row, and a column among that colour's HALF sites
 * of the row; a vector holds LANES columns. The host gives the layout's strides, and sees to it
 * that vectors are aligned. */

#include "kernels/heisenberg2d/maths.cl"

#define LAYOUT_TRIPLES 0
#define LAYOUT_QUADS 1
#define LAYOUT_PLANES 2
#define LAYOUT_ROWS 3

#define HALF (L / 2)

typedef struct {
    real axis[3];
} lone_spin;

/* Whether a colour's sites in this row have odd x. */
INLINE uint is_odd(uint colour, uint row)
{
    return (colour + row) & 1;
}

INLINE uint offset_of(uint colour, uint row, uint column)
{
    uint shift = LAYOUT == LAYOUT_TRIPLES ? is_odd(colour, row) : colour;
    return shift * COLOUR_STRIDE + row * ROW_STRIDE + column * COLUMN_STRIDE;
}

#if LAYOUT == LAYOUT_QUADS

typedef PASTE(REAL, 4) padded_spin;

INLINE spin read_spins(global const real *lattice, uint colour, uint row, uint column)
{
    padded_spin found = *(global const padded_spin *)(lattice + offset_of(colour, row, column));
    spin made = {{found.x, found.y, found.z}};
    return made;
}

INLINE void write_spins(global real *lattice, uint colour, uint row, uint column, spin value)
{
    *(global padded_spin *)(lattice + offset_of(colour, row, column)) =
        (padded_spin)(value.axis[0], value.axis[1], value.axis[2], 0);
}

#else

INLINE spin read_spins(global const real *lattice, uint colour, uint row, uint column)
{
    spin made;
    EACH_AXIS (a)
        made.axis[a] =
            *(global const realv *)(lattice + offset_of(colour, row, column) + a * AXIS_STRIDE);
    return made;
}

INLINE void write_spins(global real *lattice, uint colour, uint row, uint column, spin value)
{
    EACH_AXIS (a)
        *(global realv *)(lattice + offset_of(colour, row, column) + a * AXIS_STRIDE) =
            value.axis[a];
}

#endif

INLINE lone_spin read_one(global const real *lattice, uint colour, uint row, uint column)
{
    lone_spin made;
#if LANES == 1
    spin found = read_spins(lattice, colour, row, column);
    EACH_AXIS (a)
        made.axis[a] = found.axis[a];
#else
    EACH_AXIS (a)
        made.axis[a] = lattice[offset_of(colour, row, column) + a * AXIS_STRIDE];
#endif
    return made;
}

/* The lanes moved down by one with `entering` last, or else up with it first. */
INLINE realv slide(realv v, real entering, bool down)
{
#if LANES == 1
    return entering;
#elif LANES == 2
    return down ? (realv)(v.s1, entering) : (realv)(entering, v.s0);
#elif LANES == 4
    return down ? (realv)(v.s123, entering) : (realv)(entering, v.s012);
#elif LANES == 8
    return down ? (realv)(v.s123, v.hi, entering) : (realv)(entering, v.lo, v.s456);
#else
    return down ? (realv)(v.s123, v.s4567, v.hi, entering)
                : (realv)(entering, v.lo, v.s89ab, v.scde);
#endif
}

/* The sum of the four neighbours. Those in the row are the other colour's same column, and the next
 * if x is odd or else the one before. `beyond` is the one of these that lies outside the vector. */
INLINE spin sum_neighbours(spin above, spin below, spin level, lone_spin beyond, bool odd)
{
    spin sum;
    EACH_AXIS (a)
        sum.axis[a] = (above.axis[a] + below.axis[a]) +
                      (level.axis[a] + slide(level.axis[a], beyond.axis[a], odd));
    return sum;
}

INLINE spin field_at(global const real *lattice, uint colour, uint row, uint column)
{
    uint other = 1 - colour;
    bool odd = is_odd(colour, row);
    uint beyond = (column + (odd ? LANES : HALF - 1)) % HALF;
    return sum_neighbours(read_spins(lattice, other, (row + L - 1) % L, column),
                          read_spins(lattice, other, (row + 1) % L, column),
                          read_spins(lattice, other, row, column),
                          read_one(lattice, other, row, beyond), odd);
}
