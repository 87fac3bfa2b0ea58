/* A round of parallel tempering, from the counts of count.cl.
 *
 * A round of parity p couples each temperature t ≡ p (mod 2) with the colder t + 1. *Rung* i has
 * the temperatures 2i − p and 2i − p + 1, of which either may lie off the ladder. */

#include "kernels/spinglass/lowest.cl"

#define EACH_PRESENT(i)                \
  UNROLLED_FOR (int i = 0; i < 2; i++) \
    if (present[i])

/* Readings between two rounds. A work-group takes one temperature of one pack. */
GROUP_KERNEL take_readings(global const uint *counts, global mb_glass_reading *readings,
                           uint temperatures)
{
    const size_t pair = get_group_id(0);
    EACH_ITEM (in_pack, PACK) {
        const size_t sample = pair / temperatures * PACK + in_pack;
        global mb_glass_reading *reading = readings + sample * temperatures + pair % temperatures;
        EACH_REPLICA (r)
            reading->broken[r] = sum_of_tiles(counts, pair, r, in_pack);
        reading->different = sum_of_tiles(counts, pair, DIFFERENT, in_pack);
    }
}

INLINE bool swap_accepted(global const uint *table, uint hot, uint cold, uint number)
{
    uint gained = sub_sat(hot, cold);
    ulong chance = (ulong)table[MB_GLASS_SWAP_FINE + gained % MB_GLASS_DIGIT] *
                   table[MB_GLASS_SWAP_COARSE + gained / MB_GLASS_DIGIT];
    return number >> 1 < chance >> 31;
}

INLINE void trade_headings(mb_glass_reading found[2], int replica, bool swapped)
{
    ushort change = swapped ? found[0].heading[replica] ^ found[1].heading[replica] : 0;
    found[0].heading[replica] ^= change;
    found[1].heading[replica] ^= change;
}

/* Turns the configurations at either end of the ladder, and counts the round trips that are
 * complete. */
INLINE void turn(mb_glass_reading *found, global uint *trips, int temperature, int hot_end,
                 int coldest)
{
    EACH_REPLICA (r) {
        if (temperature == hot_end) {
            *trips += found->heading[r] == MB_GLASS_WARMING;
            found->heading[r] = MB_GLASS_COOLING;
        } else if (temperature == coldest && found->heading[r] == MB_GLASS_COOLING) {
            found->heading[r] = MB_GLASS_WARMING;
        }
    }
}

/* A work-group takes one rung of one pack. It fills readings[sample][temperature], marks the swaps
 * in marks[pack][hotter temperature][replica][LANES], and counts them likewise in `swaps`. The
 * first rung's also keeps the `records`. */
GROUP_KERNEL decide(global const uint *counts, global const uint *table,
                    global mb_glass_reading *readings, global uint *trips, global word *marks,
                    global ulong *swaps, global ulong *records, uint temperatures,
                    uint first_sample, uint samples, uint seed, ulong step, uint parity)
{
    local uchar swapped[2 * PACK];
    const uint rungs = temperatures / 2 + 1, pack = get_group_id(0) / rungs;
    const int hot = get_group_id(0) % rungs * 2 - parity, coldest = temperatures - 1;
    const bool present[2] = {hot >= 0 && hot <= coldest, hot < coldest};
    const bool coupled = present[0] && present[1];
    const long pair = (long)pack * temperatures + hot;

    EACH_ITEM (in_pack, PACK) {
        const uint sample = pack * PACK + in_pack;
        const long index = (long)sample * temperatures + hot;
        mb_glass_reading found[2];
        EACH_PRESENT (i) {
            EACH_REPLICA (r) {
                found[i].broken[r] = sum_of_tiles(counts, pair + i, r, in_pack);
                found[i].heading[r] = readings[index + i].heading[r];
            }
            found[i].different = sum_of_tiles(counts, pair + i, DIFFERENT, in_pack);
        }
        if (coupled) {
            uint4 counter = counter_of(MB_SWAPS_TAG, seed, step, MB_GLASS_BLOCK(hot, 0));
            uint4 numbers = philox_scalar(counter, first_sample + sample, MB_STREAM_KEY);
            EACH_REPLICA (r) {
                bool accepted = swap_accepted(table + hot * MB_GLASS_TABLE, found[0].broken[r],
                                              found[1].broken[r], r ? numbers.y : numbers.x);
                swapped[r * PACK + in_pack] = accepted && sample < samples;
                trade_headings(found, r, accepted);
            }
        }
        EACH_PRESENT (i) {
            turn(&found[i], trips + sample, hot + i, table[MB_GLASS_HOT_END], coldest);
            readings[index + i] = found[i];
        }
        if (hot <= 0 && sample < samples)
            update_record(counts, records + (size_t)sample * MB_GLASS_RECORD, pack, in_pack,
                          temperatures, step);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    EACH_ITEM (i, coupled ? 2 * LANES : 0) {
        word marked = 0;
        for (uint bit = 0; bit < WORD; bit++)
            marked |= (word)swapped[i * WORD + bit] << bit;
        marks[pair * 2 * LANES + i] = marked;
        swaps[pair * 2 * LANES + i] += popcount(marked);
    }
}

/* A work-group takes one tile of one of a pack's `couples` of temperatures. */
GROUP_KERNEL exchange(global wordv *spins, global const wordv *marks, uint temperatures,
                      uint couples, uint parity)
{
    const assignment mine = assigned(couples);
    const size_t pair = (size_t)mine.pack * temperatures + 2 * mine.temperature + parity;
    EACH_REPLICA (r) {
        const wordv marked = marks[pair * 2 + r];
        global wordv *hot = spins + pair * PAIR_WORDS + r * REPLICA_WORDS;
        global wordv *cold = hot + PAIR_WORDS;
        EACH_IN_TILE (i, mine.tile, REPLICA_WORDS) {
            wordv change = (hot[i] ^ cold[i]) & marked;
            hot[i] ^= change;
            cold[i] ^= change;
        }
    }
}
