/* cudamuca's stats.dat, as results to compare with. */
#ifndef MB_DATA_CUDAMUCA_STATS_H
#define MB_DATA_CUDAMUCA_STATS_H

#include "bench/report/data/results.h"

/* The file that `path` stands for, if it is not a journal: itself, or the stats.dat in a folder
 * that has no journal. Otherwise NULL. Release with g_free. */
char *mb_stats_file(const char *path);

/* One job, whose workload is "cudamuca" and whose winner has no interval. */
mb_results *mb_stats_read(const char *file, mb_error *error);

#endif
