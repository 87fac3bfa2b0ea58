/* The tables that describe config keys and knobs. One table of settings drives parsing, defaults,
 * help, hints for misspelt keys, and the filling of a typed struct. */
#ifndef MB_WORKLOAD_SETTING_H
#define MB_WORKLOAD_SETTING_H

#include "engine/base/error.h"
#include "engine/base/json.h"

#include <stddef.h>

/* A setting that is a list of reals. */
typedef struct {
    size_t count;
    const json_t *array;
} mb_reals;

static inline double mb_reals_at(mb_reals list, size_t index)
{
    return json_number_value(json_array_get(list.array, index));
}

/* Where in a struct a value is put. */
typedef struct {
    enum { MB_NOWHERE, MB_IN_BOOL, MB_IN_INTEGER, MB_IN_DOUBLE, MB_IN_TEXT, MB_IN_REALS } storage;
    size_t offset, size;
} mb_member;

/* A member of a type that is not listed here does not compile. An enum counts as an integer. */
/* clang-format off */
#define MB_MEMBER_OF(type, name)                                                                   \
  {_Generic(((type *)0)->name, bool: MB_IN_BOOL, double: MB_IN_DOUBLE, const char *: MB_IN_TEXT,   \
            mb_reals: MB_IN_REALS, int: MB_IN_INTEGER, unsigned: MB_IN_INTEGER,                    \
            long: MB_IN_INTEGER, unsigned long: MB_IN_INTEGER, long long: MB_IN_INTEGER,           \
            unsigned long long: MB_IN_INTEGER),                                                    \
   offsetof(type, name), sizeof(((type *)0)->name)}
/* clang-format on */

typedef enum {
    MB_INTEGER, /* a JSON integer in [low, high] */
    MB_REAL,    /* a JSON real in [low, high] */
    MB_CHOICE,  /* one of `words`. Its member is an enum in their order */
    MB_BOOLEAN,
    MB_SECONDS, /* typed as a duration ("90s", "3m", "1h30m"), held as a JSON real */
    MB_PATH,    /* a JSON string */
} mb_setting_type;

typedef struct {
    const char *name; /* NULL ends a table */
    mb_setting_type type;
    const char *fallback; /* the default as a user would type it; NULL if the key is required */
    double low, high;
    const char *words; /* separated by spaces. Other types accept them too, as strings: "auto" */
    const char *help;

    int64_t as_word;      /* what a word gives an integer member. It gives a double NaN */
    bool list;            /* the value is a JSON array of such values */
    bool compiled;        /* it is compiled into the kernel, so winners are stored by it */
    bool changeable;      /* a resumed simulation may change it */
    const char *formerly; /* what a stored run that lacks it ran with, if not the default */
    mb_member member;
} mb_setting;

/* These begin the row of a setting that fills a member of the struct `type`. */
#define MB_SETTING(type, member_name) MB_SETTING_IN(#member_name, type, member_name)
#define MB_SETTING_IN(key, type, member_name) .member = MB_MEMBER_OF(type, member_name), .name = key

/* The row of a table, which may be NULL, that has this name; or NULL. */
const mb_setting *mb_setting_named(const mb_setting *settings, const char *name);

/* For code that edits stored settings: the key of such a member. */
#define MB_KEY(type, member_name) ((void)offsetof(type, member_name), #member_name)

/* Fill a struct from checked values. Members whose keys are absent stay as they are. Texts and
 * lists are borrowed. */
void mb_settings_fill(const mb_setting *settings, const json_t *values, void *into);

/* A knob that host code reads. variants/<name>.yaml gives its values, and the knobs that only the
 * kernel reads. */
typedef struct {
    const char *name; /* NULL ends a table */
    const char *word; /* if not NULL, the member says whether the knob has this word */
    mb_member member;
} mb_knob;

/* The rows for an integer knob, and for one word of a knob whose member is a struct of bools. */
/* clang-format off */
#define MB_KNOB(type, name) {#name, NULL, MB_MEMBER_OF(type, name)}
/* NOLINTNEXTLINE(bugprone-macro-parentheses): a member's name cannot be in parentheses. */
#define MB_KNOB_WORD(type, name, word) {#name, #word, MB_MEMBER_OF(type, name.word)}
/* clang-format on */

void mb_knobs_fill(const mb_knob *knobs, const json_t *values, void *into);

/* Fail unless each row has its knob and its word among `declared`, which is {knob: [value, …]}. */
bool mb_knobs_check(const mb_knob *knobs, const json_t *declared, mb_error *error);

#endif
