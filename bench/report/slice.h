/* Like with like: the candidates of a job that differ only in one or two knobs. */
#ifndef MB_SLICE_H
#define MB_SLICE_H

#include "bench/report/results.h"

typedef struct {
    GPtrArray *alike;  /* one timed candidate for each setting of the knobs that has one */
    GPtrArray *unlike; /* the phase's candidates for the other settings: more knobs differ */
    char *held;        /* what those in `alike` share: "lattice=bits, walkers=1024" */
} mb_slice;

/* The slice that the job's `phase` was run on or, without that phase, the one with the most timed
 * candidates. `knobs` ends with NULL. Returns NULL unless there are two candidates to compare. */
mb_slice *mb_slice_new(const mb_job *job, const char *phase, const char *const *knobs);
void mb_slice_free(mb_slice *slice);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mb_slice, mb_slice_free)

#endif
