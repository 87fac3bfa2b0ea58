/* Multicanonical sampling of the 2D Ising model. README.md has the maths and the arguments. */

#include "kernels/muca-ising2d/lattice.cl"
#include "kernels/muca/convert.cl"
#include "kernels/muca/tally.cl"
#include "kernels/muca/weights.cl"

#if LOOKUP == LOOKUP_PERMUTE
#  include "kernels/muca-ising2d/walk_bytes.cl"
#else
#  include "kernels/muca-ising2d/walk.cl"
#endif

#include "kernels/muca/launch.cl"
