/* Spins, and the Metropolis update. README.md derives the tolerance from these very formulas. */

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

/* `gain` is β / ln 2. No fraction is as small as 2⁻⁴⁰. */
INLINE spin metropolis(spin old, spin field, proposal offered, real gain)
{
    spin change;
    EACH_AXIS (a)
        change.axis[a] = offered.direction.axis[a] - old.axis[a];
    realv exponent = gain * scalar_product(change, field);
    exponent = exponent > (realv)-40 ? exponent : (realv)-40;
    exponent = exponent < (realv)1 ? exponent : (realv)1;
    realv weight = power_of_two(exponent);
    EACH_AXIS (a)
        old.axis[a] = offered.chance <= weight ? offered.direction.axis[a] : old.axis[a];
    return old;
}
