/* The leading bits of the thresholds, in tables small enough to permute.
 *
 * Both directions of a move become one signed comparison. Let x be the complement of the random
 * word's top 30 bits, y = x for a move up and y = ~x for a move down. Let an entry's *signed
 * threshold* t be the number of words that it rejects, negative if it rejects moves down. Then a
 * move up is accepted if y ≥ t, and a move down if y < t. A byte holds the leading eight bits of
 * either, and a second byte the next eight, offset by 128 so that it too compares as signed. */

#include "kernels/families/muca/weights.cl"

/* Up to 256 sites, two tables have both bytes of the signed threshold above each bin, and are read
 * at every step. Beyond, they bound the thresholds within four steps of each bucket of bins, and
 * are read once a block. Where a permute costs a shuffle for every 16 entries, smaller tables
 * pay. */
#define EXACT (VOLUME <= (SHUFFLED_PERMUTE ? 64 : 256))
#define BUCKETS (VOLUME <= 64 ? 64 : SHUFFLED_PERMUTE ? 128 : 256)
#define BUCKET_BITS (EXACT ? 0 : __builtin_clz(BUCKETS - 1) - __builtin_clz(VOLUME - 1))

/* A byte for each bucket, for moves of one bin and then for moves of two. */
typedef union {
    charv vectors[2 * BUCKETS / BYTE_LANES];
    char bytes[2][BUCKETS];
} byte_table;

typedef struct {
    byte_table first;  /* the leading byte, or the lowest in the bucket */
    byte_table second; /* the next byte, or the highest leading byte in the bucket */
} threshold_tables;

/* The leading 16 bits. */
INLINE int leading_threshold(int entry)
{
    int rejected = 0x40000000 - (entry & INT_MAX);
    return min((entry < 0 ? -rejected : rejected) >> 15, SHRT_MAX);
}

INLINE bool reachable(int bin)
{
    return bin >= 0 && bin <= VOLUME && bin != 1 && bin != VOLUME - 1;
}

/* A bucket without a possible move gets the highest threshold, which is also that of the padding
 * lanes. */
INLINE void tabulate(TABLE table, threshold_tables *made)
{
    ROLLED_FOR (int i = 0; i < 2 * BUCKETS; i++) {
        int size = 1 + i / BUCKETS;
        int first = i % BUCKETS << BUCKET_BITS;
        int last = EXACT ? first : first + (1 << BUCKET_BITS) + 6;
        int low = SHRT_MAX, high = SHRT_MIN;
        ROLLED_FOR (int lower = EXACT ? first : first - 8; lower <= last; lower++) {
            if (reachable(lower) && reachable(lower + size)) {
                int here = leading_threshold(table[2 * lower + size]);
                low = min(low, here);
                high = max(high, here);
            }
        }
        made->first.bytes[size - 1][i % BUCKETS] = low >> 8;
        made->second.bytes[size - 1][i % BUCKETS] =
            EXACT ? (low & 0xFF) - 128 : max(low, high) >> 8;
    }
}

/* The entries for moves of `size` bins, from a table of 128 or 256 buckets. */
INLINE charv look_up(const byte_table *table, int size, charv bucket)
{
    const charv *row = table->vectors + (size - 1) * BUCKETS / BYTE_LANES;
    if (BUCKETS == 128)
        return permute(row, bucket);
    return bucket < (char)0 ? permute(row + 128 / BYTE_LANES, bucket) : permute(row, bucket);
}

/* The entries above the bins `lower`, for moves of one bin where `single` is true and else two. */
INLINE charv look_up_exact(const byte_table *table, charv lower, charv single)
{
    if (BUCKETS == 64)
        return permute(table->vectors, single ? lower : lower + (char)64);
    return single ? look_up(table, 1, lower) : look_up(table, 2, lower);
}
