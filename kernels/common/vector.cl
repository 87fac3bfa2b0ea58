/* Vector types and loops for all kernels. A work-item holds DEPTH vectors of LANES walkers each.
 * With LANES = 1 the vectors are scalars, so one kernel body serves both. A comparison gives 1 on
 * scalars and −1 on vectors: use it only as the condition of `?:`. */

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
#define convert_uintv VECTOR(convert_uint)
#define convert_intv VECTOR(convert_int)
#define convert_ucharv VECTOR(convert_uchar)
#define convert_floatv VECTOR(convert_float)

/* The same bits, as half as many 64-bit lanes. */
#if LANES == 2
typedef ulong widev;
#  define as_widev as_ulong
#elif LANES == 4
typedef ulong2 widev;
#  define as_widev as_ulong2
#elif LANES == 8
typedef ulong4 widev;
#  define as_widev as_ulong4
#elif LANES == 16
typedef ulong8 widev;
#  define as_widev as_ulong8
#endif

/* Lanes by a running index. */
typedef union {
    intv all;
    int lane[LANES];
} lanes;

#define INLINE static inline __attribute__((always_inline))
#define UNROLLED_FOR(header) _Pragma("unroll") for (header)
#define ROLLED_FOR(header) _Pragma("nounroll") for (header)
#define EACH_LANE(l) UNROLLED_FOR (int l = 0; l < LANES; l++)
#define EACH_VECTOR(v) UNROLLED_FOR (int v = 0; v < DEPTH; v++)

/* For the function that holds the bulk of a kernel. On a CPU, PoCL turns a kernel into loops over
 * work-items: version 3 then compiles three copies of it, and version 7 cuts it up at every inner
 * loop, which can take half a minute. Both leave alone a function that the kernel calls, provided
 * that it has no barrier and calls nothing like get_global_id().
 *
 * Version 7 inlines it all the same if it has vectors wider than the processor's. So call it
 * `if (EVERY_ITEM)`: that always holds, but PoCL does not cut up what a work-item might skip.
 * Its pointers are UNALIASED, since Oclgrind fails on `restrict` in inlined functions.
 *
 * The compiler must not know the address of a local array that is passed to it. It would build that
 * into the function, where PoCL does not give each thread its own. So pass GROUP_ARRAY(array). */
#if defined(POCL_DEVICE_ADDRESS_BITS) && !defined(__NVPTX__) && !defined(__SPIR__)
#  define POCL_CPU
#  define OUT_OF_LINE static __attribute__((noinline))
#  define EVERY_ITEM (get_global_id(0) < get_global_size(0))
#  define UNALIASED restrict
#  define GROUP_ARRAY(array) ((array) + get_local_id(1))
#else
#  define OUT_OF_LINE INLINE
#  define EVERY_ITEM true
#  define UNALIASED
#  define GROUP_ARRAY(array) (array)
#endif

/* A loop that seldom runs. A GPU needs it unrolled, to keep its arrays in registers. Vectors on a
 * CPU are in memory anyway, and there the copies only slow the build. */
#if defined(POCL_CPU) && LANES > 1
#  define SELDOM_FOR ROLLED_FOR
#else
#  define SELDOM_FOR UNROLLED_FOR
#endif

/* On a CPU, loading a lane costs less than extracting it, and leaves the vector units free. Some
 * forward only the first half of a 64-byte store to a load, so the halves are stored apart. */
INLINE void spill(volatile lanes *memory, intv value)
{
#if LANES == 16
    ((volatile int8 *)memory)[0] = value.lo;
    ((volatile int8 *)memory)[1] = value.hi;
#else
    memory->all = value;
#endif
}

/* mul_hi, which PoCL spells out in 16-bit pieces. */
INLINE uintv high_product(uintv words, uint factor)
{
    return convert_uintv(VECTOR(convert_ulong)(words) * (ulong)factor >> 32);
}

#define ITEM_WALKERS (LANES * DEPTH)
#define GROUP_WALKERS (ITEM_WALKERS * WORK_GROUP)

/* Where this work-item's vector `v` lies in an array with one element per walker. */
INLINE size_t vector_index(int v)
{
    return get_global_id(0) * DEPTH + v;
}

INLINE uintv lane_numbers(void)
{
    lanes numbers;
    EACH_LANE (l)
        numbers.lane[l] = l;
    return as_uintv(numbers.all);
}

/* The walkers of a work-item's vector `v`, counted from the launch's first. */
INLINE uintv item_walkers(size_t item, int v)
{
    return (uint)((item * DEPTH + v) * LANES) + lane_numbers();
}

INLINE uintv vector_walkers(int v)
{
    return item_walkers(get_global_id(0), v);
}
