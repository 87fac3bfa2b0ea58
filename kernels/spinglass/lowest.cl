/* The kernel `keep_lowest`, which keeps each sample's lowest energy and its spins. It follows
 * `count` in a round of tempering, before any swap. */

#include "kernels/spinglass/temper.cl"

/* A pack's lattices are numbered 2 × temperature + replica. */
#define NO_LATTICE 0xFFFF

/* Brings a sample's record up to date. Returns the first lattice that has beaten it, if any. */
INLINE uint new_lowest(global const uint *counts, global ulong *record, uint pack, uint in_pack,
                       uint temperatures, ulong step)
{
    uint fewest = UINT_MAX, lattice = 0;
    ROLLED_FOR (uint t = 0; t < temperatures; t++) {
        EACH_REPLICA (r) {
            const uint broken = sum_of_tiles(counts, (size_t)pack * temperatures + t, r, in_pack);
            lattice = broken < fewest ? 2 * t + r : lattice;
            fewest = min(broken, fewest);
        }
    }
    const bool lower = record[MB_GLASS_LOOKS]++ == 0 || fewest < record[MB_GLASS_FEWEST];
    if (lower) {
        record[MB_GLASS_FEWEST] = fewest;
        record[MB_GLASS_FOUND_AT] = step;
        record[MB_GLASS_SIGHTINGS] = 0;
    }
    record[MB_GLASS_SIGHTINGS] += fewest == record[MB_GLASS_FEWEST];
    return lower ? lattice : NO_LATTICE;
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

/* A work-group takes one pack. `kept` has one lattice for each pack. */
GROUP_KERNEL keep_lowest(global const uint *counts, global const word *spins, global ulong *records,
                         global word *kept, uint temperatures, uint samples, ulong step)
{
    local word masks[PACK];
    local ushort sources[PACK];
    const uint pack = get_group_id(0);
    EACH_ITEM (in_pack, PACK) {
        const size_t sample = (size_t)pack * PACK + in_pack;
        sources[in_pack] = sample < samples ? new_lowest(counts, records + sample * MB_GLASS_RECORD,
                                                         pack, in_pack, temperatures, step)
                                            : NO_LATTICE;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    EACH_ITEM (in_pack, PACK)
        masks[in_pack] = bits_to_copy(sources, in_pack);
    barrier(CLK_LOCAL_MEM_FENCE);

    ROLLED_FOR (uint in_pack = 0; in_pack < PACK; in_pack++) {
        const word mask = masks[in_pack];
        if (!mask)
            continue;
        const size_t lattice = (size_t)pack * temperatures * 2 + sources[in_pack];
        global const word *from = spins + lattice * REPLICA_WORDS * LANES + in_pack / WORD;
        global word *to = kept + (size_t)pack * REPLICA_WORDS * LANES + in_pack / WORD;
        EACH_ITEM (i, REPLICA_WORDS)
            to[i * LANES] ^= (to[i * LANES] ^ from[i * LANES]) & mask;
    }
}
