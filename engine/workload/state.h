/* The state of a range of walkers, on the host, in a form that no variant affects. It is made of
 * named arrays, so the engine can copy, slice, compare and store it without knowing the model. */
#ifndef MB_WORKLOAD_STATE_H
#define MB_WORKLOAD_STATE_H

#include "engine/base/error.h"
#include "engine/base/json.h"

#include <stdint.h>

/* The roles of a field. They are bits, so that a transfer can name several. */
enum {
    MB_SHARED = 1,  /* input for all walkers: random stream, thresholds. `step` travels with it */
    MB_LATTICE = 2, /* per walker, large */
    MB_SUMMARY = 4, /* per walker, small: the energy */
    MB_TALLY = 8,   /* uint64_t sums over walkers and steps */
    MB_INPUT = 16,  /* of an operator, which leaves it as it is */
    MB_RESULT =
        32, /* of an operator, which changes it. The verifier moves inputs here if need be */
    MB_EVERYTHING = 63,
};

typedef struct {
    const char *name; /* a string literal */
    unsigned role;
    size_t size;  /* bytes per element: 1, 2, 4 or 8 */
    size_t count; /* elements in all. Per-walker fields hold one walker after another */
    void *data;
    uint64_t group; /* of a tally with a row for each group of walkers: their size. Else 0 */
    bool optional;  /* a checkpoint may lack it */
} mb_field;

enum { MB_MAX_FIELDS = 64 };

typedef struct {
    uint64_t first, walkers; /* walker numbers first … first + walkers − 1 */
    uint64_t step;           /* position in the random stream */
    size_t field_count;
    mb_field fields[MB_MAX_FIELDS];
    bool view; /* it owns only its tallies */
} mb_state;

mb_state *mb_state_new(uint64_t first, uint64_t walkers);
void mb_state_free(mb_state *state);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mb_state, mb_state_free)

/* Add a zeroed field. For per-walker roles, `count` is per walker. Fails if memory is short. */
bool mb_state_add(mb_state *state, const char *name, unsigned role, size_t size, size_t count,
                  mb_error *error);

/* Add a tally with a row of `count` sums for each group of `group` consecutive walker numbers that
 * overlaps the state's walkers. With a `group` of 0 there is one row. No other tally may grow with
 * the walkers. */
bool mb_state_add_groups(mb_state *state, const char *name, uint64_t group, size_t count,
                         mb_error *error);

/* The elements of the field with this index. */
static inline void *mb_data(const mb_state *state, size_t field)
{
    return state->fields[field].data;
}

/* A copy that holds `count` walkers from index `offset`, and all other fields whole. */
mb_state *mb_state_slice(const mb_state *state, uint64_t offset, uint64_t count, mb_error *error);

/* Like a slice, but the view shares the state's memory. Only its tallies, zeroed, are its own. */
mb_state *mb_state_view(const mb_state *state, uint64_t offset, uint64_t count, mb_error *error);

/* Move a view's tallies into the state's. */
void mb_state_collect(mb_state *state, mb_state *view);

/* A description of the fields, and a zeroed state of any walkers made from one. */
json_t *mb_state_layout(const mb_state *state);
mb_state *mb_state_from_layout(const json_t *layout, uint64_t first, uint64_t walkers,
                               mb_error *error);

void mb_state_clear_tallies(mb_state *state);

/* Whether one workload's fields with these roles are equal. `error` names the first difference. */
bool mb_state_equal(const mb_state *expected, const mb_state *got, unsigned roles, mb_error *error);

#endif
