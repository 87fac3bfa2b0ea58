/* The constants of an integer −ln u, which host and device compute alike for the acceptance test.
 * It is a stored format: a change alters every chain.
 *
 * The bits of the float 2^e (1 + x) are e + x in fixed point, which is log₂ but for the remainder
 * log₂(1 + x) − x. That is a polynomial in y = x − ½, by Horner's rule in 16-bit integers, whose
 * coefficients make up for the rounding of each product. */
#ifndef MB_WANG_LANDAU_LOGARITHM_H
#define MB_WANG_LANDAU_LOGARITHM_H

#define MB_LOG_BITS 26 /* the result is in units of ln 2 / 2²⁶ */

#define MB_LOG_ONE 0x4F000000   /* the float 2³¹, which stands for u = 1 */
#define MB_LOG_CONSTANT 5701738 /* the remainder at y = 0, in the result's units */

/* The coefficients of y⁷ … y, in units of 2⁻¹⁶. */
#define MB_LOG_TERMS 7
#define MB_LOG_COEFFICIENTS 922, -1626, 2499, -4631, 9331, -21012, -2503

#endif
