#include "engine/tune/space/space.h"

#include "engine/base/text.h"
#include "engine/tune/space/constraints.h"

#include <stdlib.h>
#include <string.h>

struct mb_space {
    int owners;    /* counted atomically */
    json_t *knobs; /* {name: [value, …]} */
    size_t knob_count;
    const char *names[MB_SPACE_MAX_KNOBS + 1];
    const json_t *values[MB_SPACE_MAX_KNOBS];
    GArray *points;      /* an element is a point's indices */
    GArray *sorted;      /* uint32_t: the points in lexicographic order; NULL if they already are */
    GArray *pair_slices; /* mb_pair_slice; NULL until they are asked for */
};

static void release_space(void *pointer)
{
    mb_space *space = pointer;
    if (!g_atomic_int_dec_and_test(&space->owners))
        return;
    json_decref(space->knobs);
    g_array_unref(space->points);
    g_clear_pointer(&space->sorted, g_array_unref);
    g_clear_pointer(&space->pair_slices, g_array_unref);
    g_free(space);
}

void mb_space_free(mb_space *space)
{
    if (space)
        release_space(space);
}

static int64_t index_of(const json_t *values, const json_t *value)
{
    for (size_t i = 0; i < json_array_size(values); i++)
        if (json_equal(json_array_get(values, i), value))
            return (int64_t)i;
    return -1;
}

/* A space with the keys of `named` as its knobs, and no values or points yet. */
static mb_space *space_with_knobs(const json_t *named, mb_error *error)
{
    size_t count = json_object_size(named);
    if (count < 1 || count > MB_SPACE_MAX_KNOBS) {
        mb_refuse(error, "there are %zu knobs" MB_REMEDY "Give from 1 to %d", count,
                  MB_SPACE_MAX_KNOBS);
        return NULL;
    }
    mb_space *space = g_new0(mb_space, 1);
    space->owners = 1;
    space->knobs = json_object();
    space->points = g_array_new(FALSE, FALSE, (guint)(count * sizeof(uint16_t)));
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach ((json_t *)named, name, value)
        json_object_set_new(space->knobs, name, json_array());
    json_object_foreach (space->knobs, name, value) {
        space->names[space->knob_count] = name;
        space->values[space->knob_count++] = value;
    }
    return space;
}

/* Adds a value that the knob lacks, in its place. */
static bool add_value(mb_space *space, size_t knob, json_t *value, mb_error *error)
{
    json_t *values = json_object_get(space->knobs, space->names[knob]);
    if (index_of(values, value) >= 0)
        return true;
    if (!json_is_integer(value) && !json_is_string(value))
        return mb_refuse(error, "knob '%s' needs an integer or a word for each value",
                         space->names[knob]);
    size_t place = json_array_size(values);
    if (place == MB_SPACE_MAX_VALUES)
        return mb_refuse(error,
                         "knob '%s' has more values than the limit of %d" MB_REMEDY "Give it fewer",
                         space->names[knob], MB_SPACE_MAX_VALUES);
    for (; place > 0 && json_is_integer(value); place--) {
        const json_t *before = json_array_get(values, place - 1);
        if (json_is_integer(before) && json_integer_value(before) < json_integer_value(value))
            break;
    }
    json_array_insert(values, place, value);
    return true;
}

static bool add_narrowed_values(mb_space *space, size_t knob, const json_t *description,
                                mb_error *error)
{
    const char *name = space->names[knob];
    const json_t *declared = json_object_get(json_object_get(description, "knobs"), name);
    const json_t *only = json_object_get(json_object_get(description, "only"), name);
    const json_t *values = only ? only : declared;
    if (json_array_size(values) == 0)
        return mb_refuse(error, "knob '%s' has no values" MB_REMEDY "List at least one", name);
    for (size_t i = 0; i < json_array_size(values); i++) {
        json_t *value = json_array_get(values, i);
        if (json_is_string(value) && index_of(declared, value) < 0)
            return mb_refuse(error,
                             "knob '%s' has no value '%s'" MB_REMEDY "Use one that it declares",
                             name, json_string_value(value));
        if (!add_value(space, knob, value, error))
            return false;
    }
    return true;
}

/* A space with the description's values, and no points yet. */
static mb_space *space_with_values(const json_t *description, mb_error *error)
{
    g_autoptr(mb_space) space = space_with_knobs(json_object_get(description, "knobs"), error);
    if (!space)
        return NULL;
    const char *name = NULL;
    json_t *values = NULL;
    json_object_foreach (json_object_get(description, "only"), name, values) {
        if (!json_object_get(space->knobs, name)) {
            mb_refuse_unknown(error, "knob", name, space->names);
            return NULL;
        }
    }
    for (size_t knob = 0; knob < space->knob_count; knob++)
        if (!add_narrowed_values(space, knob, description, error))
            return NULL;
    return g_steal_pointer(&space);
}

mb_space *mb_space_new(const json_t *description, const json_t *facts, mb_error *error)
{
    g_autoptr(mb_space) space = space_with_values(description, error);
    return space && mb_space_enumerate(description, space->knobs, facts, space->points, error)
               ? g_steal_pointer(&space)
               : NULL;
}

GHashTable *mb_space_cache_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, release_space);
}

mb_space *mb_space_cached(GHashTable *cache, const json_t *description, const json_t *facts,
                          mb_error *error)
{
    g_autoptr(mb_space) empty = space_with_values(description, error);
    g_autofree char *signature =
        empty ? mb_space_signature(description, empty->knobs, facts, error) : NULL;
    if (!signature)
        return NULL;
    mb_space *space = g_hash_table_lookup(cache, signature);
    if (!space) {
        space = mb_space_new(description, facts, error);
        if (!space)
            return NULL;
        g_hash_table_insert(cache, g_steal_pointer(&signature), space);
    }
    g_atomic_int_inc(&space->owners);
    return space;
}

static bool indices_of(const mb_space *space, const json_t *knobs, uint16_t *indices)
{
    for (size_t knob = 0; knob < space->knob_count; knob++) {
        int64_t index = index_of(space->values[knob], json_object_get(knobs, space->names[knob]));
        if (index < 0)
            return false;
        indices[knob] = (uint16_t)index;
    }
    return true;
}

static int compare_indices(const mb_space *space, const uint16_t *a, const uint16_t *b)
{
    for (size_t knob = 0; knob < space->knob_count; knob++)
        if (a[knob] != b[knob])
            return a[knob] - b[knob];
    return 0;
}

static int compare_points(const void *a, const void *b, void *space)
{
    return compare_indices(space, mb_space_indices(space, *(const uint32_t *)a),
                           mb_space_indices(space, *(const uint32_t *)b));
}

static bool add_rows(mb_space *space, const json_t *rows, mb_error *error)
{
    for (size_t row = 0; row < json_array_size(rows); row++)
        for (size_t knob = 0; knob < space->knob_count; knob++)
            if (!add_value(space, knob,
                           json_object_get(json_array_get(rows, row), space->names[knob]), error))
                return false;
    space->sorted = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (uint32_t row = 0; row < json_array_size(rows); row++) {
        uint16_t indices[MB_SPACE_MAX_KNOBS];
        indices_of(space, json_array_get(rows, row), indices);
        g_array_append_vals(space->points, indices, 1);
        g_array_append_val(space->sorted, row);
    }
    g_array_sort_with_data(space->sorted, compare_points, space);
    const uint32_t *sorted = &g_array_index(space->sorted, uint32_t, 0);
    for (size_t i = 1; i < space->sorted->len; i++)
        if (compare_points(&sorted[i - 1], &sorted[i], space) == 0)
            return mb_refuse(error, "rows %u and %u have the same knobs" MB_REMEDY "Remove one",
                             sorted[i - 1] + 1, sorted[i] + 1);
    return true;
}

mb_space *mb_space_from_rows(const json_t *rows, mb_error *error)
{
    if (json_array_size(rows) < 1 || json_array_size(rows) > MB_SPACE_MAX_POINTS) {
        mb_refuse(error, "there are %zu variants" MB_REMEDY "Give from 1 to %d",
                  json_array_size(rows), MB_SPACE_MAX_POINTS);
        return NULL;
    }
    g_autoptr(mb_space) space = space_with_knobs(json_array_get(rows, 0), error);
    return space && add_rows(space, rows, error) ? g_steal_pointer(&space) : NULL;
}

size_t mb_space_size(const mb_space *space)
{
    return space->points->len;
}

size_t mb_space_knob_count(const mb_space *space)
{
    return space->knob_count;
}

const char *mb_space_knob_name(const mb_space *space, size_t knob)
{
    return space->names[knob];
}

const json_t *mb_space_knob_values(const mb_space *space, size_t knob)
{
    return space->values[knob];
}

const uint16_t *mb_space_indices(const mb_space *space, size_t point)
{
    return &g_array_index(space->points, uint16_t, point * space->knob_count);
}

json_t *mb_space_knobs(const mb_space *space, size_t point)
{
    json_t *knobs = json_object();
    for (size_t knob = 0; knob < space->knob_count; knob++)
        json_object_set(knobs, space->names[knob],
                        json_array_get(space->values[knob], mb_space_indices(space, point)[knob]));
    return knobs;
}

int64_t mb_space_find_indices(const mb_space *space, const uint16_t *indices)
{
    size_t low = 0, high = mb_space_size(space);
    while (low < high) {
        size_t middle = (low + high) / 2;
        size_t point = space->sorted ? g_array_index(space->sorted, uint32_t, middle) : middle;
        int order = compare_indices(space, mb_space_indices(space, point), indices);
        if (order == 0)
            return (int64_t)point;
        if (order < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return -1;
}

size_t mb_space_skip(const mb_space *space, size_t point, size_t knobs)
{
    const uint16_t *prefix = mb_space_indices(space, point);
    size_t inside = point, outside = mb_space_size(space);
    for (size_t stride = 1; outside - inside > 1; stride *= 2) {
        stride = MIN(stride, (outside - inside) / 2);
        if (memcmp(prefix, mb_space_indices(space, inside + stride), knobs * sizeof *prefix) == 0)
            inside += stride;
        else
            outside = inside + stride;
    }
    return outside;
}

static int larger_first(const void *left, const void *right)
{
    size_t a = ((const mb_pair_slice *)left)->count, b = ((const mb_pair_slice *)right)->count;
    return (a < b) - (a > b);
}

static void free_key(void *key)
{
    g_bytes_unref(key);
}

static GArray *find_pair_slices(const mb_space *space, const size_t paired[2])
{
    GArray *pair_slices = g_array_new(FALSE, FALSE, sizeof(mb_pair_slice));
    g_autoptr(GHashTable) places =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, free_key, NULL);
    for (size_t point = 0; point < mb_space_size(space); point++) {
        uint16_t fixed[MB_SPACE_MAX_KNOBS];
        memcpy(fixed, mb_space_indices(space, point), space->knob_count * sizeof *fixed);
        fixed[paired[0]] = fixed[paired[1]] = 0;
        g_autoptr(GBytes) key = g_bytes_new(fixed, space->knob_count * sizeof *fixed);
        guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, key));
        if (place == 0) {
            g_array_append_val(pair_slices, ((mb_pair_slice){point, 0}));
            place = pair_slices->len;
            // NOLINTNEXTLINE(performance-no-int-to-ptr)
            g_hash_table_insert(places, g_steal_pointer(&key), GUINT_TO_POINTER(place));
        }
        g_array_index(pair_slices, mb_pair_slice, place - 1).count++;
    }
    g_array_sort(pair_slices, larger_first);
    return pair_slices;
}

const GArray *mb_space_pair_slices(mb_space *space, const size_t paired[2])
{
    G_LOCK_DEFINE_STATIC(finding);
    G_LOCK(finding);
    if (!space->pair_slices)
        space->pair_slices = find_pair_slices(space, paired);
    G_UNLOCK(finding);
    return space->pair_slices;
}

int64_t mb_space_find(const mb_space *space, const json_t *knobs)
{
    uint16_t indices[MB_SPACE_MAX_KNOBS];
    return indices_of(space, knobs, indices) ? mb_space_find_indices(space, indices) : -1;
}

json_t *mb_space_complete(const json_t *description, const json_t *partial)
{
    json_t *knobs = json_object();
    const char *name = NULL;
    json_t *values = NULL;
    json_object_foreach (json_object_get(description, "knobs"), name, values) {
        json_t *given = json_object_get(partial, name);
        json_object_set(knobs, name, given ? given : json_array_get(values, 0));
    }
    return knobs;
}
