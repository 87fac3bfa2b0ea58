/* The constants that host and device share. */
#ifndef MB_MUCA_FORMAT_H
#define MB_MUCA_FORMAT_H

/* In checkerboard order, one step in so many takes a random site. Where nearly every move is
 * accepted, strict sweeps would only turn the lattice over. */
#define MB_WALK_STEPS_PER_RANDOM_SITE 32

#endif
