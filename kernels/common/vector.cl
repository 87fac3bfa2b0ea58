/* A work-item holds DEPTH vectors of LANES walkers each. With LANES = 1 the vectors are scalars, so
 * one kernel body serves both. A comparison gives 1 on scalars and −1 on vectors: use it only as
 * the condition of `?:`. */

#define PASTE_(a, b) a##b
#define PASTE(a, b) PASTE_(a, b)

#if LANES == 1
#  define VECTOR(type) type
#else
#  define VECTOR(type) PASTE(type, LANES)
#endif

typedef VECTOR(int) intv;
typedef VECTOR(uint) uintv;
typedef VECTOR(uchar) ucharv;
typedef VECTOR(float) floatv;
#define as_intv VECTOR(as_int)
#define as_uintv VECTOR(as_uint)
#define as_floatv VECTOR(as_float)
#define convert_intv VECTOR(convert_int)
#define convert_ucharv VECTOR(convert_uchar)
#define convert_floatv VECTOR(convert_float)

/* Lanes by a running index. */
typedef union {
    intv all;
    int lane[LANES];
} lanes;

#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("unroll")
#define EACH_LANE(l) UNROLLED for (int l = 0; l < LANES; l++)
#define EACH_VECTOR(v) UNROLLED for (int v = 0; v < DEPTH; v++)

#define ITEM_WALKERS (LANES * DEPTH)
#define GROUP_WALKERS (ITEM_WALKERS * WORK_GROUP)

/* Where this work-item's vector `v` lies in an array with one element per walker. */
INLINE size_t vector_index(int v)
{
    return get_global_id(0) * DEPTH + v;
}

/* The walkers of this work-item's vector `v`, counted from the launch's first. */
INLINE uintv vector_walkers(int v)
{
    lanes walkers;
    EACH_LANE (l)
        walkers.lane[l] = (int)(vector_index(v) * LANES + l);
    return as_uintv(walkers.all);
}
