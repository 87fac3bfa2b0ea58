/* Finds damage that leaves a journal's lines readable, by checking that the records they refer to
 * exist. Only journal_read.c uses this. */
#ifndef MB_RECORDS_JOURNAL_CONSISTENCY_H
#define MB_RECORDS_JOURNAL_CONSISTENCY_H

#include "engine/base/error.h"
#include "engine/base/json.h"

typedef void mb_inconsistency_listener(void *context, size_t line, const char *cause);

/* Call `broken` for each record that needs another which is missing. `lines` has the number of each
 * record's line. */
void mb_journal_check_consistency(const json_t *records, const size_t *lines,
                                  mb_inconsistency_listener *broken, void *context);

#endif
