/* The C header and the kernel sources that `best` writes; docs/shipping.md is their manual. */
#ifndef MB_EXPORT_SHIPPED_FILES_H
#define MB_EXPORT_SHIPPED_FILES_H

#include "bench/report/export/launch_database.h"

/* Append a header with the look-ups for an array of mb_choice, and the source that takes its
 * options. Either may be NULL. */
bool mb_ship(const GPtrArray *choices, const mb_database_request *request, GString *header,
             GString *source, mb_error *error);

/* Append the source of one choice, with its options defined in it. */
bool mb_ship_one(const mb_choice *choice, GString *source, mb_error *error);

#endif
