/* Fixed-point arithmetic for the XY model. Angles and momenta are words, in which additions are
 * exact and an angle wraps by itself. Only what is added to them is rounded, so a trajectory can be
 * run back to the bit. */

#define DEPTH 1 /* of philox.cl */

#include "kernels/common/real.cl"
#include "kernels/xy-hmc/format.h"

#if PRECISION == PRECISION_DOUBLE
#  define SIGNED long
#  define WORD_BITS 64
#  define LAST_BIT 0x1p-64
#  define LOG_TERMS 10
#else
#  define SIGNED int
#  define WORD_BITS 32
#  define LAST_BIT 0x1p-32f
#  define LOG_TERMS 5
#endif

typedef VECTOR(BITS) wordv;
typedef VECTOR(SIGNED) signedv;
#define as_signedv VECTOR(PASTE(as_, SIGNED))
#define convert_wordv VECTOR(PASTE(convert_, BITS))
#define convert_signedv VECTOR(PASTE(convert_, SIGNED))

#define QUARTER ((BITS)1 << (WORD_BITS - 2))

INLINE realv real_of(wordv word)
{
    return convert_realv(as_signedv(word));
}

/* Rounding is towards zero, so opposite values give opposite words. */
INLINE wordv word_of(realv value)
{
    return as_bitsv(convert_signedv(value));
}

INLINE realv radians_of(wordv angle)
{
    return real_of(angle) * (2 * PI * LAST_BIT);
}

INLINE realv cosine_of(wordv angle)
{
    return series_sine(radians_of(QUARTER - abs(as_signedv(angle))));
}

INLINE realv sine_of(wordv angle)
{
    return cosine_of(angle - QUARTER);
}

/* The force of a bond. Its errors cost acceptance but bias nothing, so only it may be native. */
INLINE realv bond_force(wordv from, wordv to)
{
#if PRECISION == PRECISION_FAST
    return native_sin(radians_of(to - from));
#else
    return sine_of(to - from);
#endif
}

INLINE wordv drifted(wordv angle, wordv momentum, real drift)
{
    return angle + (word_of(drift * real_of(momentum)) << MB_XY_DRIFT_BITS);
}

/* −ln fraction(word). With that fraction as 2ᵉ(1 + t), ln(1 + t) is 2 artanh(t/(2 + t)). Near 1, t
 * comes from the word, as the fraction has lost its digits. */
INLINE realv exponential_variate(uintv word)
{
    const wordv bits = as_bitsv(fraction(word));
    const signedv e = as_signedv(bits - as_bitsv((realv)LITERAL(0.70710678118654752))) >> MANTISSA;
    const realv t =
        e == (signedv)0 ? -fraction(~word) : as_realv(bits - (as_bitsv(e) << MANTISSA)) - 1;
    const realv s = t / (2 + t);
    realv sum = (real)2 / (2 * LOG_TERMS - 1);
    UNROLLED_FOR (int n = LOG_TERMS - 2; n >= 0; n--)
        sum = fma(sum, s * s, (realv)((real)2 / (2 * n + 1)));
    return -fma(convert_realv(e), (realv)LITERAL(0.69314718055994530942), s * sum);
}

/* Two normal momenta, after Box and Muller. */
INLINE void normal_pair(uintv size, uintv turn, wordv pair[2])
{
    const real unit = (real)((BITS)1 << (WORD_BITS - MB_XY_MOMENTUM_BITS));
    const realv radius = unit * sqrt(2 * exponential_variate(size));
    const wordv angle = convert_wordv(turn) << (WORD_BITS - 32);
    pair[0] = word_of(radius * cosine_of(angle));
    pair[1] = word_of(radius * sine_of(angle));
}

/* A site's term of a sum. */
INLINE longv fixed_point(realv value)
{
    return convert_longv(convert_intv(value * (real)MB_XY_UNIT));
}

/* p²/2 as such a term. */
INLINE longv kinetic_term(wordv momentum)
{
#if PRECISION == PRECISION_DOUBLE
    const realv p = real_of(momentum) * (LAST_BIT * (1 << MB_XY_MOMENTUM_BITS));
    return convert_longv(p * p * (MB_XY_UNIT / 2));
#else
    const longv p = convert_longv(as_signedv(momentum));
    return p * p >> (2 * (WORD_BITS - MB_XY_MOMENTUM_BITS) + 1 - MB_XY_UNIT_BITS);
#endif
}
