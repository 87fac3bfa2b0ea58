/* The lines at the head of an exported source that stop a build with the wrong options.
 *
 * A header adds two options to those of a plan. MUCA_BENCH_SEAL is a checksum of the others and of
 * the kernel source, and MUCA_BENCH_EXPORT names the export. */
#ifndef MB_EXPORT_OPTION_CHECKS_H
#define MB_EXPORT_OPTION_CHECKS_H

#include "engine/base/json.h"

/* {macro: its text} for the -D options: a new reference. The others go to `rest`, if it is given.
 */
json_t *mb_defines_in(const char *options, GString *rest);

/* The options with their seal. Release with g_free. */
char *mb_sealed_options(const char *options, const char *source_hash);

/* Define these options. The source then refuses other values, and another seal. */
void mb_append_fixed_options(GString *out, const char *options, const char *source);

/* Make the source refuse all but these lines of options, which have no seals yet, as the header of
 * this export gives them. */
void mb_append_option_checks(GString *out, const GPtrArray *options, const char *source,
                             const char *export_id);

#endif
