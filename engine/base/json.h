/* Small conveniences over Jansson. Problems, knobs and journal records are all JSON objects. */
#ifndef MB_BASE_JSON_H
#define MB_BASE_JSON_H

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

/* Members of an object. One that is absent or of another type reads as 0, false or "". */
int64_t mb_int(const json_t *object, const char *key);
double mb_real(const json_t *object, const char *key);
bool mb_flag(const json_t *object, const char *key);
const char *mb_text(const json_t *object, const char *key);

/* Whether the member is this string. */
bool mb_is(const json_t *object, const char *key, const char *value);

/* A JSON string from bytes of any origin: what is not UTF-8 is replaced. NULL gives "". */
json_t *mb_json_string(const char *bytes);

/* A JSON number, or null for NaN and infinities. */
json_t *mb_json_real(double value);
json_t *mb_json_reals(const double *values, size_t count); /* an array of such */

/* A string's own text, "" for null, or compact JSON for anything else. Release with g_free. */
char *mb_json_text(const json_t *value);

/* Append "key=value". */
void mb_append_assignment(GString *text, const char *key, const json_t *value);

/* "a=1, b=x" for an object of knobs or settings, leaving out the keys in `except`, which is NULL or
 * ends with NULL. Release with g_free. */
char *mb_assignments(const json_t *object, const char *const *except);

/* A shallow copy of an object, with one member set to `value`, whose reference it takes. */
json_t *mb_json_with(const json_t *object, const char *key, json_t *value);

/* Give `to` the member of `from`, if there is one. */
void mb_json_copy_member(json_t *to, const json_t *from, const char *key);

#endif
