/* Reads the tables and arrays of a simulation's folder back. */
#ifndef MB_MERGING_STORED_FINDINGS_H
#define MB_MERGING_STORED_FINDINGS_H

#include "engine/simulate/findings.h"

bool mb_folder_has(const char *folder, const char *file);

/* Add the table `name`.csv, whose name must outlive the findings. Its header must be `columns`, or
 * begin with beta if that is NULL. A last column `status` gives the statuses. */
bool mb_stored_table(const char *folder, const char *name, const char *columns,
                     mb_findings *findings, mb_error *error);

/* The same, but the file may be missing. */
bool mb_stored_table_if_any(const char *folder, const char *name, const char *columns,
                            mb_findings *findings, mb_error *error);

/* The array `name`.npy. */
mb_npy *mb_stored_array(const char *folder, const char *name, mb_npy_type type, unsigned rank,
                        mb_error *error);

#endif
