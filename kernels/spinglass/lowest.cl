/* Each sample's lowest energy, which `decide` records, and its spins, which the kernel
 * `keep_lowest` copies before any swap is made. */

#include "kernels/spinglass/count.cl"

/* A pack's lattices are numbered 2 × temperature + replica. */
#define NO_LATTICE 0xFFFF

INLINE void update_record(global const uint *counts, global ulong *record, uint pack, uint in_pack,
                          uint temperatures, ulong step)
{
    uint fewest = UINT_MAX;
    ROLLED_FOR (uint t = 0; t < temperatures; t++)
        EACH_REPLICA (r)
            fewest = min(fewest, sum_of_tiles(counts, (size_t)pack * temperatures + t, r, in_pack));
    if (record[MB_GLASS_LOOKS]++ == 0 || fewest < record[MB_GLASS_FEWEST]) {
        record[MB_GLASS_FEWEST] = fewest;
        record[MB_GLASS_FOUND_AT] = step;
        record[MB_GLASS_SIGHTINGS] = 0;
    }
    record[MB_GLASS_SIGHTINGS] += fewest == record[MB_GLASS_FEWEST];
}

/* The first of a sample's lattices that has set its record in this round, if any. The step alone
 * cannot tell, as a ladder that gains temperatures counts from 0 again. */
INLINE uint record_holder(global const mb_glass_reading *readings, global const ulong *record,
                          uint temperatures, ulong step)
{
    if (record[MB_GLASS_FOUND_AT] != step || record[MB_GLASS_SIGHTINGS] != 1)
        return NO_LATTICE;
    ROLLED_FOR (uint lattice = 0; lattice < 2 * temperatures; lattice++)
        if (readings[lattice / 2].broken[lattice % 2] == record[MB_GLASS_FEWEST])
            return lattice;
    return NO_LATTICE;
}

/* The samples of one word that copy the same lattice do so together. The first of them gets the
 * bits of all, and the others get none. */
INLINE word bits_to_copy(local const ushort *sources, uint in_pack)
{
    const uint own = in_pack % WORD;
    word bits = 0;
    ROLLED_FOR (uint bit = 0; bit < WORD && sources[in_pack] != NO_LATTICE; bit++)
        bits |= (word)(sources[in_pack - own + bit] == sources[in_pack]) << bit;
    return bits & (((word)1 << own) - 1) ? 0 : bits;
}

/* A work-group takes one tile of one pack. `kept` has one lattice for each pack. */
GROUP_KERNEL keep_lowest(global const mb_glass_reading *readings, global const ulong *records,
                         global const word *spins, global word *kept, uint temperatures,
                         uint samples, ulong step)
{
    local word masks[PACK];
    local ushort sources[PACK];
    const assignment mine = assigned(1);
    EACH_ITEM (in_pack, PACK) {
        const size_t sample = (size_t)mine.pack * PACK + in_pack;
        sources[in_pack] = NO_LATTICE;
        if (sample < samples)
            sources[in_pack] =
                record_holder(readings + sample * temperatures, records + sample * MB_GLASS_RECORD,
                              temperatures, step);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    EACH_ITEM (in_pack, PACK)
        masks[in_pack] = bits_to_copy(sources, in_pack);
    barrier(CLK_LOCAL_MEM_FENCE);

    ROLLED_FOR (uint in_pack = 0; in_pack < PACK; in_pack++) {
        const word mask = masks[in_pack];
        if (!mask)
            continue;
        const size_t lattice = (size_t)mine.pack * temperatures * 2 + sources[in_pack];
        global const word *from = spins + lattice * REPLICA_WORDS * LANES + in_pack / WORD;
        global word *to = kept + (size_t)mine.pack * REPLICA_WORDS * LANES + in_pack / WORD;
        EACH_IN_TILE (i, mine.tile, REPLICA_WORDS)
            to[i * LANES] ^= (to[i * LANES] ^ from[i * LANES]) & mask;
    }
}
