#include "engine/workload/state.h"

#include <inttypes.h>
#include <string.h>

static bool per_walker(unsigned role)
{
    return role & (MB_LATTICE | MB_SUMMARY);
}

mb_state *mb_state_new(uint64_t first, uint64_t walkers)
{
    mb_state *state = g_new0(mb_state, 1);
    state->first = first;
    state->walkers = walkers;
    return state;
}

void mb_state_free(mb_state *state)
{
    for (size_t i = 0; state && i < state->field_count; i++)
        if (!state->view || state->fields[i].role == MB_TALLY)
            g_free(state->fields[i].data);
    g_free(state);
}

bool mb_state_add(mb_state *state, const char *name, unsigned role, size_t size, size_t count,
                  mb_error *error)
{
    g_assert(state->field_count < MB_MAX_FIELDS);
    if (per_walker(role))
        count *= state->walkers;
    void *data = g_try_malloc0_n(MAX(count, 1), size);
    if (!data) {
        mb_fail(error,
                "the host has no room for %.0f MiB of %s" MB_REMEDY
                "Use fewer walkers or a smaller L",
                (double)count * (double)size / 0x1p20, name);
        return false;
    }
    state->fields[state->field_count++] = (mb_field){name, role, size, count, data, .group = 0};
    return true;
}

static uint64_t group_of(uint64_t walker, uint64_t group)
{
    return group ? walker / group : 0;
}

static size_t groups_spanned(const mb_state *state, uint64_t group)
{
    return group_of(state->first + state->walkers - 1, group) - group_of(state->first, group) + 1;
}

bool mb_state_add_groups(mb_state *state, const char *name, uint64_t group, size_t count,
                         mb_error *error)
{
    if (!mb_state_add(state, name, MB_TALLY, sizeof(uint64_t), groups_spanned(state, group) * count,
                      error))
        return false;
    state->fields[state->field_count - 1].group = group;
    return true;
}

/* The elements of one walker, of one group, or else of the whole field. */
static size_t row_length(const mb_state *state, const mb_field *field)
{
    return field->count /
           (per_walker(field->role) ? state->walkers : groups_spanned(state, field->group));
}

mb_state *mb_state_slice(const mb_state *state, uint64_t offset, uint64_t count, mb_error *error)
{
    g_assert(offset + count <= state->walkers);
    g_autoptr(mb_state) slice = mb_state_new(state->first + offset, count);
    slice->step = state->step;
    for (size_t i = 0; i < state->field_count; i++) {
        const mb_field *from = &state->fields[i];
        size_t each = per_walker(from->role) ? from->count / state->walkers : from->count;
        size_t skip = per_walker(from->role) ? offset * each * from->size : 0;
        if (!mb_state_add(slice, from->name, from->role, from->size, each, error))
            return NULL;
        memcpy(slice->fields[i].data, (const char *)from->data + skip,
               slice->fields[i].count * from->size);
    }
    return g_steal_pointer(&slice);
}

mb_state *mb_state_view(const mb_state *state, uint64_t offset, uint64_t count, mb_error *error)
{
    g_assert(count > 0 && offset + count <= state->walkers);
    g_autoptr(mb_state) view = mb_state_new(state->first + offset, count);
    view->step = state->step;
    view->view = true;
    for (size_t i = 0; i < state->field_count; i++) {
        mb_field field = state->fields[i];
        size_t each = row_length(state, &field);
        if (per_walker(field.role)) {
            field.data = (char *)field.data + offset * each * field.size;
            field.count = count * each;
        }
        if (field.role != MB_TALLY)
            view->fields[view->field_count++] = field;
        else if (!mb_state_add_groups(view, field.name, field.group, each, error))
            return NULL;
    }
    return g_steal_pointer(&view);
}

void mb_state_collect(mb_state *state, mb_state *view)
{
    for (size_t i = 0; i < view->field_count; i++) {
        const mb_field *from = &view->fields[i];
        if (from->role != MB_TALLY)
            continue;
        size_t row = group_of(view->first, from->group) - group_of(state->first, from->group);
        uint64_t *sums = (uint64_t *)state->fields[i].data + row * row_length(view, from);
        const uint64_t *counts = from->data;
        for (size_t k = 0, end = from->count; k < end; k++)
            sums[k] += counts[k];
    }
    mb_state_clear_tallies(view);
}

json_t *mb_state_layout(const mb_state *state)
{
    json_t *layout = json_array();
    for (const mb_field *field = state->fields; field < state->fields + state->field_count; field++)
        json_array_append_new(layout, json_pack("{ss si si sI sI}", "name", field->name, "role",
                                                (int)field->role, "size", (int)field->size, "row",
                                                (json_int_t)row_length(state, field), "group",
                                                (json_int_t)field->group));
    return layout;
}

mb_state *mb_state_from_layout(const json_t *layout, uint64_t first, uint64_t walkers,
                               mb_error *error)
{
    g_autoptr(mb_state) state = mb_state_new(first, walkers);
    for (size_t i = 0; i < json_array_size(layout); i++) {
        const json_t *field = json_array_get(layout, i);
        const char *name = g_intern_string(mb_text(field, "name"));
        unsigned role = (unsigned)mb_int(field, "role");
        size_t row = (size_t)mb_int(field, "row");
        if (role == MB_TALLY
                ? !mb_state_add_groups(state, name, (uint64_t)mb_int(field, "group"), row, error)
                : !mb_state_add(state, name, role, (size_t)mb_int(field, "size"), row, error))
            return NULL;
    }
    return g_steal_pointer(&state);
}

void mb_state_clear_tallies(mb_state *state)
{
    for (size_t i = 0; i < state->field_count; i++)
        if (state->fields[i].role == MB_TALLY)
            memset(state->fields[i].data, 0, state->fields[i].count * state->fields[i].size);
}

static uint64_t element(const mb_field *field, size_t index)
{
    uint64_t value = 0;
    memcpy(&value, (const char *)field->data + index * field->size, field->size);
    return value;
}

bool mb_state_equal(const mb_state *expected, const mb_state *got, unsigned roles, mb_error *error)
{
    for (size_t i = 0; i < expected->field_count; i++) {
        const mb_field *want = &expected->fields[i];
        const mb_field *have = &got->fields[i];
        if (!(want->role & roles))
            continue;
        if (want->count != have->count)
            return mb_fail(error, "%s has %zu elements, the reference has %zu", want->name,
                           have->count, want->count);
        if (memcmp(want->data, have->data, want->count * want->size) == 0)
            continue;
        size_t at = 0;
        while (element(want, at) == element(have, at))
            at++;
        size_t each = per_walker(want->role) ? want->count / expected->walkers : want->count;
        mb_fail(error, "%s[%zu] is %" PRIu64 ", the reference has %" PRIu64, want->name, at % each,
                element(have, at), element(want, at));
        if (per_walker(want->role))
            mb_error_prefix(error, "walker %" PRIu64 ": ", expected->first + at / each);
        return false;
    }
    return true;
}
