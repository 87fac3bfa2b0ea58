/* Exact densities of states, kept in the user's cache. */
#ifndef MB_EXACT_ISING_CACHE_H
#define MB_EXACT_ISING_CACHE_H

#include "engine/base/error.h"
#include "physics/exact/exact.h"

/* From the cache or, if the file there is absent, damaged or of another version, computed. */
mb_exact_dos *mb_exact_cached(size_t L, mb_notice_sink notices, mb_error *error);

/* Rows "E g" for the energies that occur. Release with g_free. */
char *mb_exact_rows(const mb_exact_dos *dos);

/* Add the exact results to those of an Ising simulation. Above L=64, ln g takes too long to compute
 * unasked, and is compared only if it is in the cache. */
bool mb_exact_check(size_t L, mb_findings *findings, mb_error *error);

#endif
