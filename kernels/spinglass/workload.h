/* The ±J Edwards-Anderson spin glass with parallel tempering. A walker is one sample of the bonds,
 * with two replicas at every temperature, and a step sweeps them all. */
#ifndef MB_SPINGLASS_WORKLOAD_H
#define MB_SPINGLASS_WORKLOAD_H

#include "engine/workload/workload.h"

extern const mb_workload mb_spinglass;

#endif
