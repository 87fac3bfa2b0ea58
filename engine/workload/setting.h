/* The description of a config key. One table of these drives parsing, defaults, help, and hints for
 * misspelt keys. */
#ifndef MB_WORKLOAD_SETTING_H
#define MB_WORKLOAD_SETTING_H

#include <stdbool.h>

typedef enum {
    MB_INTEGER, /* a JSON integer in [low, high] */
    MB_REAL,    /* a JSON real in [low, high] */
    MB_CHOICE,  /* one of `words` */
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
    bool list;         /* the value is a JSON array of such values */
    bool compiled;     /* it is compiled into the kernel, so winners are stored by it */
    const char *help;
    const char *formerly; /* what a checkpoint that lacks it ran with, if not the default */
} mb_setting;

#endif
