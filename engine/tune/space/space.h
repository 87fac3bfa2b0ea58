/* A search space: knobs, their values, and the points that the constraints allow. */
#ifndef MB_SPACE_SPACE_H
#define MB_SPACE_SPACE_H

#include "engine/base/error.h"
#include "engine/base/json.h"

/* A space is described by a JSON object, the checked form of a variants file:
 *
 *   knobs        {name: [value, …]}, in order; values are integers or words. The first value is
 *                the default: a named variant takes it for each knob that it leaves out
 *   only         {name: [value, …]}: the user's narrowing; optional. It may add integers
 *   constraints  [expression, …] over knobs, the problem's settings, and `device`, which is "cpu",
 *                "gpu" or "other"
 *   words        {setting: [word, …]}: what the settings may be compared with; optional
 *   baseline     {name: value}: the plain variant, to be tried at every value of `sweep`
 *   start        {cpu: [{name: value}, …], gpu: […]}: tried first
 *   pairs        [name, name]: every pair of their values is covered, for a figure; optional
 *   sweep        name: every value is covered, for a figure; optional */
typedef struct mb_space mb_space;

enum {
    MB_SPACE_MAX_KNOBS = 64,
    MB_SPACE_MAX_VALUES = 4096,    /* of one knob */
    MB_SPACE_MAX_POINTS = 2000000, /* that the constraints allow */
    MB_SPACE_MAX_TRIALS = 20000000 /* of a knob's value, in finding those points */
};

/* `facts` gives the values of the names in constraints that are not knobs. A space with no points
 * is refused, naming the constraints at fault. */
mb_space *mb_space_new(const json_t *description, const json_t *facts, mb_error *error);

/* The same, but where the facts make no difference to the constraints, the space is made once and
 * shared. A cache serves one description. Each space and the cache are released on their own. */
GHashTable *mb_space_cache_new(void);
mb_space *mb_space_cached(GHashTable *cache, const json_t *description, const json_t *facts,
                          mb_error *error);

/* A space of listed points: `rows` is an array of objects with the same keys. Point i is row i.
 * Rows must differ. */
mb_space *mb_space_from_rows(const json_t *rows, mb_error *error);

void mb_space_free(mb_space *space);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mb_space, mb_space_free)

/* Points are numbered 0 … size − 1. */
size_t mb_space_size(const mb_space *space);
size_t mb_space_knob_count(const mb_space *space);
const char *mb_space_knob_name(const mb_space *space, size_t knob);

/* After narrowing: integers in rising order, then words as they were listed. */
const json_t *mb_space_knob_values(const mb_space *space, size_t knob);

/* For each knob, the index of the point's value. */
const uint16_t *mb_space_indices(const mb_space *space, size_t point);

/* The point's knobs, in order: a new reference. */
json_t *mb_space_knobs(const mb_space *space, size_t point);

/* The point with these knobs, or −1. */
int64_t mb_space_find(const mb_space *space, const json_t *knobs);

/* The point with these indices, or −1. */
int64_t mb_space_find_indices(const mb_space *space, const uint16_t *indices);

/* In a described space, whose points are in lexicographic order: the next point that differs from
 * this one in any of the first `knobs` knobs, or the size of the space. */
size_t mb_space_skip(const mb_space *space, size_t point, size_t knobs);

/* The points that agree in all but two knobs: the first of them, and their number. */
typedef struct {
    size_t point, count;
} mb_pair_slice;

/* Every pair slice, the largest first. They are found once, so `paired` must be the same each time.
 */
const GArray *mb_space_pair_slices(mb_space *space, const size_t paired[2]);

/* `partial` completed by the description's defaults, in order: a new reference. It need not be in
 * the narrowed space, as `baseline` often is not. */
json_t *mb_space_complete(const json_t *description, const json_t *partial);

#endif
