/* A user's kernel with every include that docs/own-kernel.md shows. Its paths must never change. */
#include "kernels/common/stream.cl"

#include <Random123/philox.h>
#include <Random123/threefry.h>
#include <Random123/u01fixedpt.h>

#include "kernels/common/vector.cl"

#include "kernels/common/philox.cl"

kernel void draw(global uint *out)
{
    uint word = mb_random(1, 2, 4);
    out[0] = mb_random4(1, 2, 1).x == word;
    out[1] = mb_below(word, 1000) + (mb_uniform(word) < 1);
    out[2] = philox_scalar((uint4)(1, 2, 3, 4), 5, 6).x;
}
