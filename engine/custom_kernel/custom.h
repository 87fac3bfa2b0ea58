/* A workload that is described rather than programmed: a user's kernel. docs/own-kernel.md is its
 * manual. It is an MB_OPERATOR, whose step is one launch of that kernel.
 *
 * The description is a JSON object, the checked form of a config's `kernel` section:
 *
 *   file, name, unit, options, updates, global, local, constraints   as in the manual
 *   folder      where `file` and the data files are looked up
 *   settings    {name: a value, …}: the problem's keys. A value shows its type
 *   knobs       {name: [value, …]}, and `baseline`, with a value for each
 *   defines     {macro: formula}
 *   arguments   {name: {the manual's keys}}, in order. Keys that were left out are "" or [].
 *               `zeroed` is true where `fill: zero` was written out
 *   reference   {name, global, local}; optional
 *   origin      anything that lets the caller find the description again
 *
 * Errors start with the key at fault and a colon: "kernel.arguments.spins.count: …". */
#ifndef MB_CUSTOM_KERNEL_CUSTOM_H
#define MB_CUSTOM_KERNEL_CUSTOM_H

#include "engine/workload/workload.h"

/* The types of arguments, separated by spaces. */
#define MB_CUSTOM_TYPES "char uchar short ushort int uint long ulong float double"

typedef struct mb_custom mb_custom;

mb_custom *mb_custom_new(const json_t *description, mb_error *error);
void mb_custom_free(mb_custom *custom);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mb_custom, mb_custom_free)

/* It has a source only once it is sealed. */
const mb_workload *mb_custom_workload(const mb_custom *custom);

/* NULL unless the workload is a user's kernel. */
const mb_custom *mb_custom_of(const mb_workload *workload);

/* Read the source and the data files of these problems, which have passed its `check`. From
 * then on the description holds the source and the files' digests, and the source ends with a
 * digest of all else that decides a result. So one hash shows whether anything was edited. */
bool mb_custom_seal(mb_custom *custom, const json_t *problems, mb_error *error);

/* mb_custom_new makes the same workload of it in another process. */
const json_t *mb_custom_description(const mb_custom *custom);

/* The description without the source: a new reference. */
json_t *mb_custom_summary(const mb_custom *custom);

/* What a job and a stored winner keep: `origin`, and `check`, a phrase for what results are checked
 * against. A new reference. */
json_t *mb_custom_provenance(const mb_custom *custom);

#endif
