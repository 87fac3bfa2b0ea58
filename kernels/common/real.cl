/* Real numbers of the problem's precision; engine/workload/precision.h is the host's side.
 *
 * Every operation is spelt out and none may be contracted, so all variants give the same bits. The
 * models' tolerances are derived from these very formulas. */

#pragma OPENCL FP_CONTRACT OFF

#include "kernels/common/philox.cl"

#define PRECISION_SINGLE 0
#define PRECISION_DOUBLE 1
#define PRECISION_FAST 2

#if PRECISION == PRECISION_DOUBLE
#  pragma OPENCL EXTENSION cl_khr_fp64 : enable
#  define REAL double
#  define BITS ulong
#  define LITERAL(number) number
#  define MANTISSA 52
#  define CIRCLE_TERMS 11
#  define POWER_TERMS 14
#else
#  define REAL float
#  define BITS uint
#  define LITERAL(number) number##f
#  define MANTISSA 23
#  define CIRCLE_TERMS 7
#  define POWER_TERMS 8
#endif

typedef REAL real;
typedef VECTOR(REAL) realv;
#define convert_realv VECTOR(PASTE(convert_, REAL))
#define as_realv VECTOR(PASTE(as_, REAL))
#define as_bitsv VECTOR(PASTE(as_, BITS))

#define PI LITERAL(3.14159265358979323846)

/* The midpoint of one of 2³¹ equal parts of (0, 1). */
INLINE realv fraction(uintv word)
{
    return fma(convert_realv(as_intv(word >> 1)), (realv)0x1p-31f, (realv)0x1p-32f);
}

/* The built-in functions must serve any argument, and differ between scalars and vectors. Taylor's
 * series on the ranges needed here are several times faster. */

constant real inverse_factorial[] = {
    LITERAL(1.0),
    LITERAL(1.0),
    LITERAL(0.5),
    LITERAL(0.16666666666666666),
    LITERAL(0.041666666666666664),
    LITERAL(0.008333333333333333),
    LITERAL(0.001388888888888889),
    LITERAL(0.0001984126984126984),
    LITERAL(2.48015873015873e-05),
    LITERAL(2.7557319223985893e-06),
    LITERAL(2.755731922398589e-07),
    LITERAL(2.505210838544172e-08),
    LITERAL(2.08767569878681e-09),
    LITERAL(1.6059043836821613e-10),
    LITERAL(1.1470745597729725e-11),
    LITERAL(7.647163731819816e-13),
    LITERAL(4.779477332387385e-14),
    LITERAL(2.8114572543455206e-15),
    LITERAL(1.5619206968586225e-16),
    LITERAL(8.22063524662433e-18),
    LITERAL(4.110317623312165e-19),
    LITERAL(1.9572941063391263e-20),
};

/* The sum of xⁿ / (first + n × stride)! over n < terms. */
INLINE realv series(realv x, int first, int stride, int terms)
{
    realv sum = inverse_factorial[first + (terms - 1) * stride];
    UNROLLED_FOR (int n = POWER_TERMS - 2; n >= 0; n--)
        if (n < terms - 1)
            sum = fma(sum, x, (realv)inverse_factorial[first + n * stride]);
    return sum;
}

/* For angles within ±π/2. */
INLINE realv series_sine(realv angle)
{
    return angle * series(-(angle * angle), 1, 2, CIRCLE_TERMS);
}

#if PRECISION == PRECISION_FAST

#  define square_root native_sqrt
#  define sine native_sin
#  define cosine native_cos
#  define power_of_two native_exp2

#else

#  define square_root sqrt
#  define sine series_sine

INLINE realv cosine(realv angle)
{
    return series(-(angle * angle), 0, 2, CIRCLE_TERMS);
}

/* Adding `shifter` rounds to a whole number, and leaves that in the lowest bits. */
INLINE realv power_of_two(realv x)
{
    const real shifter = (real)(3UL << (MANTISSA - 1));
    realv shifted = x + shifter;
    realv rest = (x - (shifted - shifter)) * LITERAL(0.69314718055994530942);
    return as_realv(as_bitsv(series(rest, 0, 1, POWER_TERMS)) + (as_bitsv(shifted) << MANTISSA));
}

#endif

/* Sums are kept as whole numbers, so that the order of their terms does not matter. */
typedef VECTOR(long) longv;
#define convert_longv VECTOR(convert_long)

INLINE long lane_total(longv value)
{
    union {
        longv all;
        long lane[LANES];
    } parts = {value};
    long total = 0;
    EACH_LANE (l)
        total += parts.lane[l];
    return total;
}
