/* Words, numbers and durations as people type them, whatever the locale. Errors are MB_BAD_INPUT,
 * quote the text and give a remedy; the caller adds where the text came from. */
#ifndef MB_BASE_TEXT_H
#define MB_BASE_TEXT_H

#include "engine/base/error.h"

#include <stdint.h>

/* Lists of words end with NULL. */

/* Whether they are equal in any letter case, with '-' and '_' alike. */
bool mb_same_word(const char *a, const char *b);

/* Whether `text` holds `part`, in any letter case. */
bool mb_mentions(const char *text, const char *part);

/* The index of the same word, or −1. */
int mb_word_index(const char *word, const char *const *known);

/* The known word that `word` is most likely a typo for, or NULL if none is close. */
const char *mb_nearest_word(const char *word, const char *const *known);

/* Refuse with "unknown <what> '<word>'", the nearest known word and the choices. Returns false. */
bool mb_refuse_unknown(mb_error *error, const char *what, const char *word,
                       const char *const *known);

/* mb_word_index, or −1 and mb_refuse_unknown. */
int mb_choose_word(const char *what, const char *word, const char *const *known, mb_error *error);

/* A whole number, exactly: 16, +16, 16.0, 1e6, 2.5e3, 1_000_000, 0x10, 2^20. What could be read
 * in two ways (1,000 and 1.000 and 010) is refused. */
bool mb_parse_integer(const char *text, int64_t *value, mb_error *error);

/* A finite number: 0.5, .5, 5e-1, 1_000.5, and 0,5 unless the comma could group thousands. */
bool mb_parse_real(const char *text, double *value, mb_error *error);

/* Seconds, from 90, 90s, 1.5m, 3 min, 1h30m, 2d, 500ms or 1:30:00. */
bool mb_parse_duration(const char *text, double *seconds, mb_error *error);

/* true, yes, on or 1; false, no, off or 0; in any letter case. */
bool mb_parse_boolean(const char *text, bool *value, mb_error *error);

/* Whether `text` could be a whole number whose thousands `mark` groups, as in 26,624. */
bool mb_is_grouped_by(const char *text, char mark);

/* A text file's bytes as UTF-8 with "\n" line ends, and no byte-order mark. They may be UTF-8,
 * UTF-16 with a mark, or Windows-1252. Release with g_free. */
char *mb_decode_text(const char *bytes, size_t size, mb_error *error);

/* The decoded text of a file or pipe of at most `limit` bytes. Errors name it. */
char *mb_read_text(const char *path, size_t limit, mb_error *error);

/* The first hexadecimal digits of a text's SHA-256. Release with g_free. */
enum { MB_HASH_DIGITS = 16 };
char *mb_text_hash(const char *text);

#endif
