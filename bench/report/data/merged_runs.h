/* merged.json, in which a report keeps the runs that it was made from; see docs/formats.md. */
#ifndef MB_DATA_MERGED_RUNS_H
#define MB_DATA_MERGED_RUNS_H

#include "bench/report/data/results.h"

enum { MB_MERGED_FORMAT = 1 };

/* The merged.json that `path` is, or holds in place of a journal; or NULL. Release with g_free. */
char *mb_merged_file(const char *path);

/* Its runs, as mb_inputs_read gives them. */
json_t *mb_merged_read(const char *file, mb_error *error);

bool mb_merged_write(const mb_results *results, mb_output *output, mb_error *error);

#endif
