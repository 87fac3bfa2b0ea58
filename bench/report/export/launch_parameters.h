/* Launch parameters in the forms that `best` offers. Each appends an array of mb_choice. */
#ifndef MB_EXPORT_LAUNCH_PARAMETERS_H
#define MB_EXPORT_LAUNCH_PARAMETERS_H

#include "bench/report/data/choice.h"

bool mb_launch_table(const GPtrArray *choices, GString *out, mb_error *error);
bool mb_launch_json(const GPtrArray *choices, GString *out, mb_error *error);

/* A C header with a look-up by device and L. */
bool mb_launch_header(const GPtrArray *choices, GString *out, mb_error *error);

/* These two take the first choice: one line of compiler options, and OpenCL C that needs none. */
bool mb_launch_options(const GPtrArray *choices, GString *out, mb_error *error);
bool mb_launch_kernel(const GPtrArray *choices, GString *out, mb_error *error);

#endif
