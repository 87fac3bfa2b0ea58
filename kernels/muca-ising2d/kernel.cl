/* Multicanonical sampling of the 2D Ising model. README.md has the maths and the arguments. */

#include "kernels/muca-ising2d/convert.cl"
#include "kernels/muca-ising2d/lattice.cl"
#include "kernels/muca-ising2d/tally.cl"
#include "kernels/muca-ising2d/weights.cl"

#if LOOKUP == LOOKUP_PERMUTE
#  include "kernels/muca-ising2d/walk_bytes.cl"
#else
#  include "kernels/muca-ising2d/walk.cl"
#endif

#include "kernels/muca-ising2d/launch.cl"
