/* A recorded search space: a table with a column per knob, then time_ms. */
#ifndef MB_RECORDING_H
#define MB_RECORDING_H

#include "engine/base/csv.h"
#include "engine/tune/search.h"

typedef struct {
    mb_csv *table;
    mb_space *space; /* point i is row i */
    double *times;   /* NAN where the variant failed */
    size_t optimum;  /* the fastest point */
} mb_recording;

mb_recording *mb_recording_read(const char *path, mb_error *error);
void mb_recording_free(mb_recording *recording);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mb_recording, mb_recording_free)

/* The fastest point that a search finds within so many evaluations; −1 if they all failed. */
int64_t mb_recording_search(const mb_recording *recording, mb_search *search, size_t evaluations);

#endif
