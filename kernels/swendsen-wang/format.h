/* The random blocks and label bits of Swendsen-Wang, on which host and device must agree. The
 * blocks are a stored format: a change alters every chain.
 *
 * A *cell* is 32 consecutive sites of a row, or fewer at its end. It draws these blocks of
 * physics/random/sweep_stream.h in each step. */
#ifndef MB_SWENDSEN_WANG_FORMAT_H
#define MB_SWENDSEN_WANG_FORMAT_H

#define MB_LEFT_BLOCKS 0U   /* 8, for the bond of each site (x, y) to (x − 1, y) */
#define MB_UP_BLOCKS 8U     /* 8, for that to (x, y − 1) */
#define MB_STATE_BLOCKS 16U /* 128, for the state that each site offers its cluster */

/* In a label on the device: another site stands for this one in its tile. */
#define MB_MEMBER 0x80000000U

#endif
