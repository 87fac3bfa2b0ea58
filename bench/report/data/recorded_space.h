/* A recorded search space: a table with a column per knob, then time_ms. */
#ifndef MB_DATA_RECORDED_SPACE_H
#define MB_DATA_RECORDED_SPACE_H

#include "engine/base/table.h"
#include "engine/tune/search/search.h"

typedef struct {
    mb_csv *table;
    mb_space *space; /* point i is row i */
    double *times;   /* NAN where the variant failed */
    size_t optimum;  /* the fastest point */
} mb_recorded_space;

mb_recorded_space *mb_recorded_space_read(const char *path, mb_error *error);
void mb_recorded_space_free(mb_recorded_space *recording);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mb_recorded_space, mb_recorded_space_free)

/* The fastest point that a search finds within so many evaluations; −1 if they all failed. */
int64_t mb_recorded_space_search(const mb_recorded_space *recording, mb_search *search,
                                 size_t evaluations);

#endif
