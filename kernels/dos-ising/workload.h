/* The density of states of the Ising model, by demons on a ladder of temperatures. */
#ifndef MB_DOS_ISING_WORKLOAD_H
#define MB_DOS_ISING_WORKLOAD_H

#include "engine/workload/workload.h"

extern const mb_workload mb_dos_ising2d, mb_dos_ising3d;

#endif
