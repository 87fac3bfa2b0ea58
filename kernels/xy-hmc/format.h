/* The random blocks, fixed-point units and sums of the XY model, on which host and device must
 * agree. It is a stored format: a change alters every chain. */
#ifndef MB_XY_HMC_FORMAT_H
#define MB_XY_HMC_FORMAT_H

/* The blocks of sweep_stream.h. Four successive sites share a cell for their momenta, and the
 * Metropolis test, or *verdict*, takes the walker's number as its cell. */
#define MB_XY_MOMENTA_BLOCK 0U
#define MB_XY_VERDICT_BLOCK 1U

/* A word holds an angle as a fraction of a turn, or a momentum as a signed fraction of 2⁷. A drift
 * may be up to 2⁵ turns, so it leaves as many low bits of an angle alone. */
#define MB_XY_MOMENTUM_BITS 7
#define MB_XY_DRIFT_BITS 5

/* Sums and outcomes are whole numbers of 2⁻²⁸. */
#define MB_XY_UNIT_BITS 28
#define MB_XY_UNIT (1 << MB_XY_UNIT_BITS)

/* A lattice's sums. A current is the sum of sin(θⱼ − θᵢ) over the bonds along one axis. */
enum { MB_XY_ENERGY, MB_XY_M_X, MB_XY_M_Y, MB_XY_CURRENT_X, MB_XY_CURRENT_Y, MB_XY_SUMS };

/* A trajectory's outcome. */
enum {
    MB_XY_KINETIC_BEFORE,
    MB_XY_ENERGY_BEFORE,
    MB_XY_KINETIC_AFTER,
    MB_XY_ENERGY_AFTER,
    MB_XY_MARGIN, /* −ln u − ΔH */
    MB_XY_MOVED,  /* 0 or 1; on the device a mask, 0 or −1 */
    MB_XY_OUTCOMES,
    MB_XY_ENDS = MB_XY_MARGIN, /* the terms of H at both ends */
};

#endif
