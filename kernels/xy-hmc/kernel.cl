/* Hybrid Monte Carlo for the 2D XY model. A step is one launch of `trajectory` if the variant is
 * resident, and otherwise: `begin`; `leap` (the kick), once more than there are leapfrog steps,
 * with `coast` (the drift) between unless fused; `finish`; `decide`; and `settle`, which keeps the
 * accepted angles. */

#include "kernels/xy-hmc/sums.cl"

#define KERNEL kernel __attribute__((reqd_work_group_size(WORK_GROUP, 1, 1))) void

/* Each work-group writes its own sums. */
INLINE void write_sums(ANGLES angles, local longv *scratch, global longv *sums)
{
    longv own[MB_XY_SUMS] = {0};
    add_sums(angles, true, own);
    UNROLLED_FOR (int k = 0; k < MB_XY_SUMS; k++) {
        const longv total = walker_total(scratch, own[k]);
        if (get_local_id(0) == 0)
            sums[get_group_id(0) * MB_XY_SUMS + k] = total;
    }
}

#if FUSION == FUSION_RESIDENT

INLINE void fetch(global const wordv *lattices, local wordv *angles)
{
    EACH_SHARED (cell, CELLS)
        angles[cell] = lattices[stored(cell)];
    barrier(CLK_LOCAL_MEM_FENCE);
}

KERNEL trajectory(global wordv *lattices, uint leaps, real kick, real drift, VERDICT_PARAMETERS)
{
    local wordv angles[CELLS], momenta[CELLS];
    local longv scratch[WORK_GROUP];
    longv ends[MB_XY_ENDS];
    fetch(lattices, angles);
    ends[MB_XY_KINETIC_BEFORE] = walker_total(scratch, draw_momenta(momenta, first, counter));
    ends[MB_XY_ENERGY_BEFORE] = walker_total(scratch, energy(angles));
    ROLLED_FOR (uint leap = 0; leap <= leaps; leap++) {
        kick_all(angles, angles, momenta, leap == 0 || leap == leaps ? kick / 2 : kick, 0);
        barrier(CLK_LOCAL_MEM_FENCE);
        if (leap < leaps)
            drift_all(angles, angles, momenta, drift);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    ends[MB_XY_KINETIC_AFTER] = walker_total(scratch, kinetic_energy(momenta));
    ends[MB_XY_ENERGY_AFTER] = walker_total(scratch, energy(angles));
    const longv moved = verdict(ends, own_pack(), VERDICT_ARGUMENTS);
    EACH_SHARED (cell, CELLS)
        lattices[stored(cell)] = kept_angle(lattices[stored(cell)], angles[cell], moved);
}

KERNEL measure(global const wordv *lattices, global longv *sums)
{
    local wordv angles[CELLS];
    local longv scratch[WORK_GROUP];
    fetch(lattices, angles);
    write_sums(angles, scratch, sums);
}

#else

/* `ends` has each work-group's share of the terms of H. */
INLINE void write_end(global longv *ends, int which, local longv *scratch, longv own)
{
    const longv total = walker_total(scratch, own);
    if (get_local_id(0) == 0)
        ends[get_group_id(0) * MB_XY_ENDS + which] = total;
}

KERNEL begin(ANGLES angles, MOMENTA momenta, global longv *ends, uint first, uint4 counter)
{
    local longv scratch[WORK_GROUP];
    write_end(ends, MB_XY_KINETIC_BEFORE, scratch, draw_momenta(momenta, first, counter));
    write_end(ends, MB_XY_ENERGY_BEFORE, scratch, energy(angles));
}

KERNEL leap(ANGLES UNSHARED angles, NEW_ANGLES UNSHARED moved, MOMENTA restrict momenta, real kick,
            real drift)
{
    kick_all(angles, moved, momenta, kick, drift);
}

#  if FUSION == FUSION_SEPARATE
KERNEL coast(ANGLES angles, NEW_ANGLES moved, MOMENTA momenta, real drift)
{
    drift_all(angles, moved, momenta, drift);
}
#  endif

KERNEL finish(ANGLES angles, MOMENTA momenta, global longv *ends)
{
    local longv scratch[WORK_GROUP];
    write_end(ends, MB_XY_KINETIC_AFTER, scratch, kinetic_energy(momenta));
    write_end(ends, MB_XY_ENERGY_AFTER, scratch, energy(angles));
}

/* A work-group for each pack. */
KERNEL decide(global const longv *shares, VERDICT_PARAMETERS)
{
    local longv scratch[WORK_GROUP];
    longv ends[MB_XY_ENDS];
    UNROLLED_FOR (int k = 0; k < MB_XY_ENDS; k++) {
        longv own = 0;
        ROLLED_FOR (uint part = get_local_id(0); part < PARTS; part += WORK_GROUP)
            own += shares[(get_group_id(0) * PARTS + part) * MB_XY_ENDS + k];
        ends[k] = group_total(scratch, own);
    }
    if (get_local_id(0) == 0)
        verdict(ends, get_group_id(0), VERDICT_ARGUMENTS);
}

KERNEL settle(ANGLES start, ANGLES end, NEW_ANGLES chosen, global const longv *outcomes)
{
    const longv moved = outcomes[(size_t)own_pack() * MB_XY_OUTCOMES + MB_XY_MOVED];
    EACH_SHARED (cell, CELLS) {
        const uint x = cell % L, y = cell / L;
        write_angle(chosen, x, y,
                    kept_angle(read_angle(start, x, y), read_angle(end, x, y), moved));
    }
}

KERNEL measure(ANGLES angles, global longv *sums)
{
    local longv scratch[WORK_GROUP];
    write_sums(angles, scratch, sums);
}

#endif

#if STORAGE == STORAGE_IMAGE

KERNEL to_image(global const wordv *lattices, NEW_ANGLES angles)
{
    EACH_SHARED (cell, CELLS)
        write_angle(angles, cell % L, cell / L, lattices[stored(cell)]);
}

KERNEL from_image(ANGLES angles, global wordv *lattices)
{
    EACH_SHARED (cell, CELLS)
        lattices[stored(cell)] = read_angle(angles, cell % L, cell / L);
}

#endif
