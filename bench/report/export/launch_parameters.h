/* Launch parameters as a table, as JSON and as options. Each appends an array of mb_choice. */
#ifndef MB_EXPORT_LAUNCH_PARAMETERS_H
#define MB_EXPORT_LAUNCH_PARAMETERS_H

#include "bench/report/data/choice.h"

bool mb_launch_table(const GPtrArray *choices, GString *out, mb_error *error);
bool mb_launch_json(const GPtrArray *choices, GString *out, mb_error *error);

/* One line of compiler options, for the first choice. */
bool mb_launch_options(const GPtrArray *choices, GString *out, mb_error *error);

/* A journal may come from anyone, and its options go into command lines and source code. */
bool mb_check_options(const mb_choice *choice, mb_error *error);

/* As mb_launch_size. */
char *mb_choice_size(const mb_choice *choice, const char *which, const char *between);

#endif
