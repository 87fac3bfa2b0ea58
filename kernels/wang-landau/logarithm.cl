/* An integer −ln u for the acceptance test. physics/methods/wang-landau/logarithm.h explains it. */

#include "kernels/common/vector.cl"
#include "physics/methods/wang-landau/logarithm.h"

typedef VECTOR(short) shortv;
#define convert_shortv VECTOR(convert_short)

INLINE intv minus_log(uintv word)
{
    const short coefficients[MB_LOG_TERMS] = {MB_LOG_COEFFICIENTS};
    const intv bits = as_intv(convert_floatv(as_intv(word >> 1 | 1)));
    const intv y = (bits >> 7 & 0xFFFF) - 0x8000;
    const shortv narrow = convert_shortv(y);
    shortv sum = coefficients[0];
    UNROLLED_FOR (int i = 1; i < MB_LOG_TERMS; i++)
        sum = convert_shortv(convert_intv(sum) * convert_intv(narrow) >> 16) + coefficients[i];
    return ((MB_LOG_ONE - bits) << (MB_LOG_BITS - 23)) - MB_LOG_CONSTANT -
           (convert_intv(sum) * y >> (32 - MB_LOG_BITS));
}
