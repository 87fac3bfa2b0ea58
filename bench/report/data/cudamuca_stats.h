/* cudamuca's stats.dat, as the records of a run. */
#ifndef MB_DATA_CUDAMUCA_STATS_H
#define MB_DATA_CUDAMUCA_STATS_H

#include "bench/report/data/results.h"

#define MB_STATS_CAVEAT                                                                          \
  "A stats.dat of cudamuca names no device and has no interval. Its time is by the wall clock, " \
  "for a whole weight iteration, with the host's share, and with thermalisation steps, which "   \
  "fill no histogram."

/* The file that `path` stands for: itself if it is a regular file that is no journal, or the
 * stats.dat in a folder that has no journal or merged runs. Otherwise NULL. Release with g_free. */
char *mb_stats_file(const char *path);

/* The records of one job, whose workload is "cudamuca" and whose winner has no interval. */
json_t *mb_stats_records(const char *file, mb_error *error);

/* Those as results. Unlike mb_results_read, it takes a pipe for a stats.dat. */
mb_results *mb_stats_read(const char *file, mb_error *error);

/* The name of the folder that held the file, or "" if the records are a journal's. */
const char *mb_stats_folder(const json_t *records);

#endif
