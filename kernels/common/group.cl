/* What the kernels that sweep a whole lattice share: their random streams, and how a work-group
 * divides its work. */

#include "kernels/common/philox.cl"
#include "physics/random/sweep_stream.h"

/* The hint tells a compiler whether the code is in vectors already. */
#define GROUP_KERNEL \
  kernel __attribute__((reqd_work_group_size(WORK_GROUP, 1, 1), vec_type_hint(uintv))) void

/* The work-items share out `count` things. */
#define EACH_ITEM(i, count) ROLLED_FOR (uint i = get_local_id(0); i < (count); i += WORK_GROUP)

INLINE bool any_bit(uintv words)
{
    lanes each = {as_intv(words)};
    int found = 0;
    EACH_LANE (l)
        found |= each.lane[l];
    return found != 0;
}
