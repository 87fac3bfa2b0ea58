/* Writes results into a folder without losing a user's file.
 *
 * A file is replaced or deleted only if the folder's manifest shows that it was written for the
 * same run, and has not changed since. Any other that is in the way moves, under its own name, to a
 * new folder set-aside-1, set-aside-2, … Names start at the folder, as "figures/ln_g.gp" does.
 * Several threads may write at once. */
#ifndef MB_FOLDERS_OUTPUT_H
#define MB_FOLDERS_OUTPUT_H

#include "engine/base/error.h"
#include "engine/base/notice.h"

typedef struct mb_output mb_output;

/* The commands' sink. The library must not print, so it has its own. */
extern const mb_notice_sink mb_standard_error;

/* Begin to write files of one `kind`, such as "report", for the run that the text `run` identifies.
 * Those that another run has left are set aside. The manifest lies in `manifest_folder` or, if that
 * is NULL, beside the files. */
mb_output *mb_output_open(const char *folder, const char *manifest_folder, const char *kind,
                          const char *run, mb_notice_sink notice_sink, mb_error *error);

/* The same for a folder that the command has not claimed. It waits until no other process has the
 * folder open in this way. */
mb_output *mb_output_open_in_turn(const char *folder, const char *kind, const char *run,
                                  mb_notice_sink notice_sink, mb_error *error);

/* Sends any notice that is left. */
void mb_output_close(mb_output *output);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mb_output, mb_output_close)

/* Tell the notice sink what has been set aside since the last call, if anything. */
void mb_output_notify(mb_output *output);

const char *mb_output_folder(const mb_output *output);
const char *mb_output_kind(const mb_output *output);

/* Whether the manifest has the name, for whatever run. */
bool mb_output_lists(mb_output *output, const char *name);

/* Whether the file has just these bytes. */
bool mb_output_holds(const mb_output *output, const char *name, const GString *text);

/* Write a whole file, as mb_write_file does. */
bool mb_output_write(mb_output *output, const char *name, const GString *text, mb_error *error);

/* Write a file piece by piece, so that it can be watched; the first piece replaces it. An output
 * has one such file at most. */
bool mb_output_append(mb_output *output, const char *name, const GString *text, mb_error *error);

/* For a file that another program writes: free the name before, and record the file afterwards. */
bool mb_output_reserve(mb_output *output, const char *name, mb_error *error);
bool mb_output_record(mb_output *output, const char *name, mb_error *error);

/* Free a name, or those of all the listed files of a kind but `spared`, by deleting or setting
 * aside. `spared` may be NULL. */
bool mb_output_discard(mb_output *output, const char *name, mb_error *error);
bool mb_output_discard_kind(mb_output *output, const char *kind, const char *spared,
                            mb_error *error);

/* Discard another folder's files of a kind, as the runs that they were written for would. It takes
 * its turn as mb_output_open_in_turn does. */
bool mb_output_discard_elsewhere(const mb_output *own, const char *folder, const char *kind,
                                 mb_error *error);

#endif
