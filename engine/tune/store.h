/* The user's store of winners: one small file per entry under mb_data_folder("winners"), replaced
 * atomically, so that concurrent runs cannot corrupt it. An entry is a JSON object:
 *
 *   format, date (UTC, ISO 8601)
 *   workload, unit, source_hash
 *   device      mb_device_json
 *   problem     every setting; `walkers` is the count at which variants were ranked
 *   compiled    the names of the settings that are compiled in
 *   custom      for a user's kernel: mb_custom_provenance
 *   saturation  the smallest count that saturates the winner; 0 if unknown
 *   variant, knobs, options, kernel, global, local, shape, ns, ci_low, ci_high   as in the journal
 *
 * Its key is the workload, the device's name, runtime, driver and compute units, the source hash,
 * the compiled settings, and the power of two nearest to `walkers`. */
#ifndef MB_STORE_H
#define MB_STORE_H

#include "engine/workload.h"

enum { MB_STORE_FORMAT = 1 };

/* What an entry for this problem would be keyed by: workload, unit, source_hash, device, problem
 * and compiled. `walkers` must be a number. */
json_t *mb_store_key(const mb_workload *workload, const json_t *problem, const mb_device *device,
                     const char *source_hash);

/* Store the `candidate` record of a winner, in place of any entry with the same key. */
bool mb_store_put(const json_t *key, const json_t *candidate, uint64_t saturation, mb_error *error);

/* The entry with this key, or NULL. */
json_t *mb_store_get(const json_t *key);

/* The entry with this key or, failing that, one that differs only in its walker count and whose
 * `saturation` the key's count reaches; or NULL. */
json_t *mb_store_find(const json_t *key);

/* Every entry, newest first. Files that are damaged or of a newer format are passed over. Needs no
 * device. */
json_t *mb_store_list(void);

/* Whether two entries or keys are for the same workload, device and driver. */
bool mb_store_same_device(const json_t *a, const json_t *b);

#endif
