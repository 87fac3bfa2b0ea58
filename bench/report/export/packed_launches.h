/* A variant's launches at many L, as the few numbers from which best.h.in unpacks them.
 *
 * A launch is a row of integers, in which a text is an index into a list. Most of them are constant
 * or linear in L. So each row is stored as its corrections to the straight line through the two
 * before: their number, and for each the distance from the last one's place, and its amount. */
#ifndef MB_EXPORT_PACKED_LAUNCHES_H
#define MB_EXPORT_PACKED_LAUNCHES_H

#include "bench/report/export/planned_launch.h"

typedef struct {
    GArray *numbers; /* int64_t */
    size_t rows;
    GArray *last, *slope; /* int64_t, as long as the longest row */
    GPtrArray *texts;
    GHashTable *indices; /* of the texts that it has used */
} mb_packed_launches;

/* `texts` is borrowed, and gets interned strings. */
mb_packed_launches *mb_packed_launches_new(GPtrArray *texts);
void mb_packed_launches_free(mb_packed_launches *launches);

/* A launch's options as a header gives them, but for the export's name. Release with g_free. */
char *mb_launch_options_for(const mb_planned_launch *launch, const char *source_hash,
                            const mb_device *device);

/* Add a launch whose L is larger than the last one's. */
void mb_pack_launch(mb_packed_launches *launches, const mb_planned_launch *launch,
                    const char *source_hash, const mb_device *device);

#endif
