/* The variant that a simulation runs on. */
#ifndef MB_WINNER_H
#define MB_WINNER_H

#include "bench/command.h"
#include "bench/config/config.h"

/* The knobs of the best known variant for a problem with a fixed number of walkers, within `space`
 * (a config's `space`, or mb_variants_read): the stored winner of this problem, or else of the
 * nearest. If none passes, it tunes for about 12 s in a worker and stores the winner; a space of
 * one point is only verified. Either way the variant has been verified for this problem. `values`
 * are a config's. Says on stderr what it does. A new reference. */
json_t *mb_winner_knobs(const mb_workload *workload, const json_t *space, const json_t *problem,
                        const mb_device *device, const json_t *values, mb_error *error);

/* Note in the config's values the command that tunes its simulation's problem, which is the config
 * at `path` with these arguments. mb_winner_knobs shows it when it borrows a winner. */
void mb_note_tuning_command(mb_config *config, const char *path, const mb_arguments *arguments);

#endif
