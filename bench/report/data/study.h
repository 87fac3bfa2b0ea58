/* Several simulations, sorted for analysis.
 *
 * A *family* has runs of one model by one workload, and at most one of each size. Each family is
 * fitted alone. An *overlay* has those runs of one model and size that have results, if there are
 * several. */
#ifndef MB_DATA_STUDY_H
#define MB_DATA_STUDY_H

#include "bench/report/data/stored_run.h"

typedef struct {
    char *name;      /* what tells it from the study's other families */
    GPtrArray *runs; /* by rising L */
    mb_fss *fss;
} mb_family;

typedef struct {
    GPtrArray *runs; /* of mb_stored_run, in the order in which they were named */
    GPtrArray *families;
    GPtrArray *overlays; /* each an array of runs, in that order too */
} mb_study;

/* Read and analyse the runs. `words` ends with NULL, and each is DIR or LABEL=DIR. A folder that is
 * named twice counts once. */
mb_study *mb_study_read(const char *const *words, mb_error *error);

/* The study of one loaded run, which it takes. */
mb_study *mb_study_of_run(mb_stored_run *run);

void mb_study_free(mb_study *study);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mb_study, mb_study_free)

const mb_family *mb_study_family_of(const mb_study *study, const mb_stored_run *run);

/* The overlay that has the run, or NULL. */
const GPtrArray *mb_study_overlay_of(const mb_study *study, const mb_stored_run *run);

#endif
