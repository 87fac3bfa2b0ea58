/* What a word on the command line stands for: a tuning run, a stats.dat of cudamuca, or the folder
 * of a report that merged some, each perhaps after "LABEL=". */
#ifndef MB_DATA_INPUTS_H
#define MB_DATA_INPUTS_H

#include "engine/base/error.h"
#include "engine/base/json.h"

/* The path in a word, which is all of it unless it has a label. It points into the word. */
const char *mb_input_path(const char *word);

/* An array with an object for each run that the words stand for, without those that another of the
 * same label includes. It has the members of a run in merged.json, which docs/formats.md lists, and
 * `file`, from which it was read. `words` ends with NULL. */
json_t *mb_inputs_read(const char *const *words, mb_error *error);

/* Whether such a run was read from a merged.json. */
bool mb_input_merged(const json_t *run);

#endif
