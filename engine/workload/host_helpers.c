#include "engine/workload/host_helpers.h"

#include <inttypes.h>

void mb_send_field(mb_buffer *buffer, const mb_state *state, const char *name, unsigned roles)
{
    const mb_field *field = mb_state_field(state, name);
    if (field->role & roles)
        mb_buffer_write(buffer, 0, field->data, field->count * field->size);
}

void mb_fetch_field(mb_buffer *buffer, mb_state *state, const char *name, unsigned roles)
{
    const mb_field *field = mb_state_field(state, name);
    if (field->role & roles)
        mb_buffer_read(buffer, 0, field->data, field->count * field->size);
}

uint64_t mb_min_loop_count(mb_buffer *loop_counts, size_t count)
{
    g_autofree uint64_t *made = g_new0(uint64_t, count);
    mb_buffer_read(loop_counts, 0, made, count * sizeof *made);
    mb_buffer_zero(loop_counts);
    uint64_t fewest = UINT64_MAX;
    for (size_t i = 0; i < count; i++)
        fewest = MIN(fewest, made[i]);
    return fewest;
}

bool mb_audit_count(const mb_state *state, const char *name, uint64_t expected, mb_error *error)
{
    uint64_t counted = *(const uint64_t *)mb_state_field(state, name)->data;
    return counted == expected ||
           mb_fail(error, "%" PRIu64 " %s were counted, not %" PRIu64, counted, name, expected);
}
