/* The layout of a Heisenberg walker's summary, shared by host and device: the three components of
 * the magnetisation and then the energy, as whole numbers of 1/MB_SUM_UNIT. */
#ifndef MB_HEISENBERG2D_FORMAT_H
#define MB_HEISENBERG2D_FORMAT_H

#define MB_SUM_ENERGY 3
#define MB_SUMS 4
#define MB_SUM_UNIT 0x1p28F

#endif
