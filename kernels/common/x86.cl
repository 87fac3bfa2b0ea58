/* The only processor-specific code. Each user has a portable path beside it. */

#include "kernels/common/vector.cl"

#if defined(__AVX512F__) && LANES == 16
#  define HAVE_GATHER 1
INLINE intv gather(ulong table, intv index)
{
    return __builtin_ia32_gathersiv16si((intv)0, (const void *)table, index, 0xFFFF, 4);
}
#elif defined(__AVX2__) && LANES == 8
#  define HAVE_GATHER 1
INLINE intv gather(ulong table, intv index)
{
    return __builtin_ia32_gatherd_d256((intv)0, (const int *)table, index, (intv)-1, 4);
}
#else
#  define HAVE_GATHER 0
#endif
