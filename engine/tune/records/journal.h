/* The journal of a tuning run; docs/journal.md has the format. */
#ifndef MB_RECORDS_JOURNAL_H
#define MB_RECORDS_JOURNAL_H

#include "engine/base/error.h"
#include "engine/base/json.h"

#define MB_JOURNAL_FILE "journal.jsonl"
enum { MB_JOURNAL_FORMAT = 2 };

typedef struct mb_journal mb_journal;

/* Whether the folder's journal was cut short within its first record. */
bool mb_journal_lacks_first_record(const char *folder);

/* Open the folder's journal for appending, and drop a last line that was cut short. The caller
 * sees to it that there is one writer. */
mb_journal *mb_journal_open(const char *folder, mb_error *error);
void mb_journal_close(mb_journal *journal);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mb_journal, mb_journal_close)

/* Append one record, which has its `type`. Once this returns, killing the process cannot lose it.
 */
bool mb_journal_write(mb_journal *journal, const json_t *record, mb_error *error);

/* Append the `run` record, with which each start or resumption begins, and the `end` record. */
bool mb_journal_begin(mb_journal *journal, const char *command, const char *config_name,
                      const char *config_text, json_t *config, mb_error *error);
bool mb_journal_end(mb_journal *journal, double seconds, bool complete, mb_error *error);

/* The records of a journal, as an array; `path` is the file or its folder. Each is an object with a
 * `type`, and the first is a `run`; no member is sure to exist. A last line that is cut short is
 * passed over. Other damage is named in `warning` records at the end, which the caller must show.
 * docs/journal.md has the limits. */
json_t *mb_journal_read(const char *path, mb_error *error);

/* The same for bytes in memory. `name` is for messages. */
json_t *mb_journal_parse(const char *bytes, size_t size, const char *name, mb_error *error);

/* The text of such a warning; NULL for any other record. */
const char *mb_journal_damage(const json_t *record);

#endif
