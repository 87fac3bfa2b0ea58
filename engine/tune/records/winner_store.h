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
 *   variant, knobs, options, kernel, global, local, shape   as in the journal
 *   ns, ci_low, ci_high, event_sum_ns, clock                likewise
 *   tried       if present, what the search timed: an array of {"knobs": {…}, "ns": time}
 *
 * Its key is the workload, the device's name, chip, runtime, driver and compute units, the source
 * hash, mb_store_settings, and the power of two nearest to `walkers`.
 *
 * An entry of format 1 has no `event_sum_ns`, `clock` or `tried`, and its `ns` is a sum of events
 * or the host's time. Its file is named by the compiled settings alone. One of format 2 may be
 * named without the chip. Both are found by the whole key. */
#ifndef MB_RECORDS_WINNER_STORE_H
#define MB_RECORDS_WINNER_STORE_H

#include "engine/workload/workload.h"

enum { MB_STORE_FORMAT = 2, MB_STORE_MAX_TRIED = 200 };

/* What an entry for this problem would be keyed by: workload, unit, source_hash, device, problem
 * and compiled. `walkers` must be a number. */
json_t *mb_store_key(const mb_workload *workload, const json_t *problem, const mb_device *device,
                     const char *source_hash);

/* The settings that tell winners apart, of a key, an entry or a journal's job: all of its problem
 * but `walkers` and the seeds, which are named `seed` or end in `_seed`. A new reference. */
json_t *mb_store_settings(const json_t *entry);

/* The walker count of a key or an entry; at least 1. */
uint64_t mb_store_walkers(const json_t *entry);

/* Store the candidate record of a winner, in place of any entry with the same key. If the record
 * has a member `tried`, the first MB_STORE_MAX_TRIED items of it are kept. */
bool mb_store_put(const json_t *key, const json_t *winner, uint64_t saturation, mb_error *error);

/* The entry with this key, or NULL. */
json_t *mb_store_get(const json_t *key);

/* The entry with this key or, failing that, one that differs only in its walker count and whose
 * `saturation` the key's count reaches; or NULL. */
json_t *mb_store_find(const json_t *key);

/* An array of up to `most` of these entries: those for the key's workload and chip, from any
 * kernel source, board name and driver version, nearest problem first. Compiled settings count
 * most, then the other settings, then the source and the driver, and the walker count least. The
 * key's `walkers` may be "auto". */
json_t *mb_store_nearest(const json_t *entries, const json_t *key, size_t most);

/* The newest entry of each key, newest first. Files that are damaged or of a newer format are
 * passed over. Needs no device. */
json_t *mb_store_entries(void);

/* The same without their `tried`. */
json_t *mb_store_list(void);

#endif
