/* Heisenberg spins, and their Metropolis and over-relaxation updates. README.md derives the
 * tolerance from these very formulas. */

#include "kernels/common/real.cl"

typedef struct {
    realv axis[3];
} spin;

#define EACH_AXIS(a) UNROLLED_FOR (int a = 0; a < 3; a++)

INLINE realv scalar_product(spin a, spin b)
{
    return fma(a.axis[0], b.axis[0], fma(a.axis[1], b.axis[1], a.axis[2] * b.axis[2]));
}

/* A uniform direction. Its distance from the axis comes from a product, as 1 − z² would lose all
 * its digits near the poles. */
INLINE spin direction(uintv height, uintv turn)
{
    realv below = fraction(height);
    realv above = fraction(~height);
    realv radius = 2 * square_root(below * above);
    realv angle = fma(fraction(turn), (realv)PI, (realv)(-PI / 2));
    realv side = convert_realv(1 - 2 * as_intv(turn & 1));
    spin made = {{side * radius * cosine(angle), radius * sine(angle), below - above}};
    return made;
}

typedef struct {
    spin direction;
    realv chance;
} proposal;

INLINE proposal proposal_from(random_block random)
{
    proposal made = {direction(random.word[0], random.word[1]), fraction(random.word[2])};
    return made;
}

typedef struct {
    real gain;       /* β / ln 2 */
    real narrowness; /* the old spin's weight in a proposal */
} metropolis_parameters;

/* No fraction is as small as 2⁻⁴⁰, so that exponent rejects. It also takes the place of the NaN
 * that a sum of length 0 gives. */
INLINE spin metropolis(spin old, spin field, proposal offered, metropolis_parameters parameters)
{
    spin tried, change;
    EACH_AXIS (a)
        tried.axis[a] = fma((realv)parameters.narrowness, old.axis[a], offered.direction.axis[a]);
    const realv scale = 1 / sqrt(scalar_product(tried, tried));
    EACH_AXIS (a) {
        tried.axis[a] *= scale;
        change.axis[a] = tried.axis[a] - old.axis[a];
    }
    realv exponent = parameters.gain * scalar_product(change, field);
    exponent = exponent > (realv)-40 ? exponent : (realv)-40;
    exponent = exponent < (realv)1 ? exponent : (realv)1;
    realv weight = power_of_two(exponent);
    EACH_AXIS (a)
        old.axis[a] = offered.chance <= weight ? tried.axis[a] : old.axis[a];
    return old;
}

/* Over-relaxation: half a turn about the field, which keeps the energy. Without a field, the spin
 * is inverted. */
INLINE spin reflected(spin old, spin field)
{
    const realv square = scalar_product(field, field);
    const realv along =
        2 * scalar_product(old, field) / (square > (realv)0x1p-100f ? square : (realv)1);
    EACH_AXIS (a)
        old.axis[a] = fma(along, field.axis[a], -old.axis[a]);
    return old;
}
