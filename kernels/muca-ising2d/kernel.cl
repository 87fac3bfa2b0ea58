/* Multicanonical sampling of the 2D Ising model. README.md has the maths and the arguments. */

#include "kernels/families/muca/convert.cl"
#include "kernels/families/muca/tally.cl"
#include "kernels/families/muca/weights.cl"
#include "kernels/muca-ising2d/lattice.cl"

#if LOOKUP == LOOKUP_PERMUTE
#  include "kernels/muca-ising2d/x86/walk_bytes.cl"
#else
#  include "kernels/muca-ising2d/walk.cl"
#endif

#include "kernels/families/muca/launch.cl"
