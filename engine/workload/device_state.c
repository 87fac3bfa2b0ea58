#include "engine/workload/device_state.h"

#include <inttypes.h>
#include <string.h>

/* Each transfer waits for the device, so small units travel together. */
enum { BATCH_BYTES = 16 << 20 };

/* After each buffer of an operator comes a guard, which shows writes past the end. */
enum { GUARD_BYTES = 4096, GUARD_PATTERN = 0xA5 };

static size_t bytes_of(const mb_field *field)
{
    return field->count * field->size;
}

/* A guard must not push a buffer past a limit, nor hide bad reads from Oclgrind. */
static size_t guard_of(const mb_host *host, const mb_buffer_row *row)
{
    if (host->problem->workload->kind != MB_OPERATOR || row->image.width || !row->bytes ||
        mb_queue_is_dry(host->queue))
        return 0;
    const mb_device *device = mb_queue_device(host->queue);
    const size_t guarded = row->bytes + GUARD_BYTES;
    const bool crosses_limit =
        (row->bytes <= device->constant_bytes && guarded > device->constant_bytes) ||
        guarded > device->max_alloc_bytes;
    return crosses_limit || strcmp(device->runtime, "Oclgrind") == 0 ? 0 : GUARD_BYTES;
}

static mb_buffer *allocate(const mb_host *host, const mb_buffer_row *row)
{
    mb_queue *queue = host->queue;
    const size_t width = row->image.width, height = row->image.height;
    const unsigned channels = row->image.channels;
    if (!width)
        return row->bytes ? mb_buffer_new(queue, row->bytes + guard_of(host, row)) : NULL;
    return channels ? mb_image_new(queue, width, height, channels, false)
                    : mb_writable_image_new(queue, width, height);
}

static bool is_held(const mb_device_state *self, size_t field)
{
    for (size_t i = 0; i < MB_MAX_BUFFERS; i++)
        if (self->table.rows[i].holds_field && self->table.rows[i].field == field)
            return true;
    return false;
}

/* All fields get their places, but only the shared ones that no buffer holds have elements. */
static bool add_shared_fields(mb_device_state *self, mb_error *error)
{
    const mb_fields fields = self->host.problem->workload->fields(self->host.problem);
    for (size_t i = 0; i < MB_MAX_FIELDS && fields.rows[i].name; i++) {
        const mb_field_row *row = &fields.rows[i];
        const size_t count = row->role == MB_SHARED && !is_held(self, i) ? row->count : 0;
        if (!row->for_verifying &&
            !mb_state_add(self->host.shared, row->name, row->role, row->size, count, error))
            return false;
    }
    return true;
}

mb_buffers mb_variant_buffers(const mb_variant *variant, bool whole)
{
    const mb_problem *problem = variant->problem;
    const mb_fields fields = problem->workload->fields(problem);
    mb_buffers table = problem->workload->buffers(variant);
    for (mb_buffer_row *row = table.rows; row < table.rows + MB_MAX_BUFFERS; row++) {
        const size_t field_bytes =
            row->holds_field ? mb_field_row_bytes(&fields.rows[row->field], problem->walkers) : 0;
        if (row->image.width)
            row->bytes = row->image.width * row->image.height * sizeof(uint32_t) *
                         (row->image.channels ? row->image.channels : 4);
        else if (!row->bytes)
            row->bytes = field_bytes;
        else if (whole && row->relay && !row->pack)
            row->bytes = MAX(row->bytes, mb_round_up(field_bytes, MAX(row->unit, 1)));
    }
    return table;
}

bool mb_device_state_init(mb_device_state *self, const mb_variant *variant, mb_queue *queue,
                          mb_program *program, mb_error *error)
{
    const mb_problem *problem = variant->problem;
    *self = (mb_device_state){{problem, variant->values, &variant->plan, queue, program,
                               .shared = mb_state_new(0, problem->walkers)},
                              .table = mb_variant_buffers(variant, mb_queue_is_dry(queue))};
    if (!add_shared_fields(self, error))
        return false;
    for (size_t i = 0; i < MB_MAX_BUFFERS; i++) {
        const mb_buffer_row *row = &self->table.rows[i];
        self->host.buffers[i].buffer = allocate(&self->host, row);
        if (row->contents)
            mb_buffer_write(self->host.buffers[i].buffer, 0, row->contents, row->bytes);
        else if (row->fill)
            mb_buffer_fill(self->host.buffers[i].buffer, row->fill);
    }
    return mb_queue_ok(queue, error);
}

void mb_device_state_clear(mb_device_state *self)
{
    for (size_t i = 0; i < MB_MAX_BUFFERS; i++) {
        mb_buffer_free(self->host.buffers[i].buffer);
        mb_buffer_free(self->pristine[i]);
    }
    mb_state_free(self->host.shared);
    mb_state_free(self->drained);
}

static void add_counts(G_GNUC_UNUSED const mb_host *host, const mb_transfer *transfer)
{
    const uint64_t *counts = transfer->packed;
    uint64_t *sums = transfer->field;
    for (size_t i = 0; i < transfer->bytes / sizeof *counts; i++)
        sums[i] += counts[i];
}

uint64_t mb_least_count(const mb_transfer *transfer)
{
    const uint64_t *counts = transfer->packed;
    uint64_t least = UINT64_MAX;
    for (size_t i = 0; i < transfer->bytes / sizeof *counts; i++)
        least = MIN(least, counts[i]);
    return least;
}

void mb_add_loop_counts(const mb_host *host, const mb_transfer *transfer)
{
    *(uint64_t *)transfer->field += mb_least_count(transfer) * host->problem->walkers;
}

static void copy(mb_buffer *buffer, size_t offset, const mb_transfer *part)
{
    if (part->to_device)
        mb_buffer_write(buffer, offset, part->packed, part->bytes);
    else
        mb_buffer_read(buffer, offset, part->packed, part->bytes);
}

/* A field that has the device's layout, in as many parts as a staging buffer needs. */
static void move_plain(mb_host *host, const mb_buffer_row *row, mb_buffer *buffer, mb_transfer part)
{
    const size_t total = bytes_of(&part.state->fields[row->field]);
    const size_t unit = row->unit ? row->unit : 1;
    g_assert(total <= row->bytes || row->relay);
    for (size_t done = 0; done < total; done += part.bytes) {
        part.packed = (char *)part.field + done;
        part.bytes = MIN(total - done, row->bytes);
        part.first = done / unit;
        part.count = mb_divide_up(part.bytes, unit);
        if (row->relay && !part.to_device)
            row->relay(host, &part);
        if (row->relay && part.to_device && part.bytes % unit)
            mb_buffer_zero(buffer);
        copy(buffer, 0, &part);
        if (row->relay && part.to_device)
            row->relay(host, &part);
    }
}

static bool move_packed(mb_host *host, const mb_buffer_row *row, mb_buffer *buffer,
                        mb_transfer part, mb_error *error)
{
    const size_t unit = row->unit ? row->unit : row->bytes;
    const size_t units = row->bytes / unit;
    const size_t batch = CLAMP(BATCH_BYTES / unit, 1, units);
    g_autofree void *packed = part.packed = g_try_malloc0_n(batch, unit);
    if (!packed)
        return mb_fail(error, "the host has no room to pack %s" MB_REMEDY "Use a smaller L",
                       part.state->fields[row->field].name);
    const mb_transfer whole = {part.to_device, part.state, part.field, .count = units};
    if (row->relay && !part.to_device)
        row->relay(host, &whole);
    for (; part.first < units; part.first += batch) {
        part.count = MIN(batch, units - part.first);
        part.bytes = part.count * unit;
        if (part.to_device && part.first > 0)
            memset(packed, 0, part.bytes);
        if (part.to_device)
            row->pack(host, &part);
        copy(buffer, part.first * unit, &part);
        if (!part.to_device && mb_queue_ok(host->queue, NULL))
            row->pack(host, &part);
    }
    if (row->relay && part.to_device)
        row->relay(host, &whole);
    return true;
}

/* On a dry queue, whose states have no data. */
static void move_nothing(mb_host *host, const mb_buffer_row *row, mb_buffer *buffer,
                         mb_transfer whole)
{
    const mb_fields fields = host->problem->workload->fields(host->problem);
    const size_t unit = row->unit ? row->unit : row->pack ? row->bytes : 1;
    whole.bytes = row->pack ? row->bytes
                            : mb_field_row_bytes(&fields.rows[row->field], host->problem->walkers);
    whole.count = mb_divide_up(whole.bytes, unit);
    if (row->relay && !whole.to_device)
        row->relay(host, &whole);
    copy(buffer, 0, &whole);
    if (row->relay && whole.to_device)
        row->relay(host, &whole);
}

static bool move_row(mb_host *host, const mb_buffer_row *row, mb_buffer *buffer,
                     mb_transfer transfer, mb_error *error)
{
    if (mb_queue_is_dry(host->queue))
        move_nothing(host, row, buffer, transfer);
    else if (row->pack)
        return move_packed(host, row, buffer, transfer, error);
    else
        move_plain(host, row, buffer, transfer);
    return true;
}

/* Every buffer that holds a field with one of these roles. */
static bool move(mb_device_state *self, const mb_state *state, unsigned roles, bool to_device,
                 mb_error *error)
{
    mb_host *host = &self->host;
    if (!host->tallied) /* then they are zero */
        roles &= ~(unsigned)MB_TALLY;
    for (size_t i = 0; i < MB_MAX_BUFFERS; i++) {
        mb_buffer_row row = self->table.rows[i];
        const mb_field *field = &state->fields[row.field];
        if (!row.holds_field || !(field->role & roles) || (to_device && row.output))
            continue;
        mb_buffer *buffer = host->buffers[i].buffer;
        const mb_transfer transfer = {to_device, state, .field = field->data};
        const bool tally = field->role == MB_TALLY;
        if (tally && !row.pack)
            row.pack = add_counts;
        if (!(tally && to_device) && !move_row(host, &row, buffer, transfer, error))
            return false;
        if (tally)
            mb_buffer_zero(buffer);
    }
    if (roles & MB_TALLY)
        host->tallied = 0;
    return true;
}

/* Set an operator's guards, and note the buffers that it may change. */
static void begin_applications(mb_device_state *self, const mb_state *state)
{
    unsigned char guard[GUARD_BYTES];
    memset(guard, GUARD_PATTERN, sizeof guard);
    for (size_t i = 0; i < MB_MAX_BUFFERS; i++) {
        const mb_buffer_row *row = &self->table.rows[i];
        if (guard_of(&self->host, row))
            mb_buffer_write(self->host.buffers[i].buffer, row->bytes, guard, sizeof guard);
        self->changed[i] = row->holds_field ? state->fields[row->field].role == MB_RESULT
                                            : row->bytes && !row->image.width && !row->contents;
    }
    self->untouched = true;
}

bool mb_device_state_load(mb_device_state *self, const mb_state *state, unsigned roles,
                          mb_error *error)
{
    mb_host *host = &self->host;
    const uint64_t alignment = host->plan->alignment;
    if (alignment && state->first % alignment)
        return mb_fail(error,
                       "the first walker must begin a pack" MB_REMEDY "Use a multiple of %" PRIu64,
                       alignment);
    if (roles & MB_SHARED) {
        host->first = state->first;
        host->step = state->step;
        for (size_t i = 0; i < host->shared->field_count; i++)
            if (!is_held(self, i))
                memcpy(mb_data(host->shared, i), mb_data(state, i),
                       bytes_of(&host->shared->fields[i]));
    }
    if (roles & (MB_SHARED | MB_LATTICE))
        host->measured = false;
    if (roles & MB_TALLY)
        g_clear_pointer(&self->drained, mb_state_free);
    if (!move(self, state, roles, true, error))
        return false;
    if (host->problem->workload->kind == MB_OPERATOR && (roles & MB_RESULT))
        begin_applications(self, state);
    if (host->problem->workload->loaded)
        host->problem->workload->loaded(host, roles);
    return true;
}

void mb_host_measure(mb_host *host)
{
    const mb_workload *workload = host->problem->workload;
    if (host->unmeasured)
        return;
    if (workload->measure && !(host->measured && host->measured_at == host->step))
        workload->measure(host);
    host->measured = true;
    host->measured_at = host->step;
}

bool mb_device_state_save(mb_device_state *self, mb_state *state, unsigned roles, mb_error *error)
{
    state->step = self->host.step;
    if (roles & MB_SUMMARY)
        mb_host_measure(&self->host);
    if ((roles & MB_TALLY) && self->drained) {
        self->drained->first = state->first;
        mb_state_collect(state, self->drained);
        g_clear_pointer(&self->drained, mb_state_free);
    }
    return move(self, state, roles & ~(unsigned)MB_SHARED, false, error);
}

bool mb_device_state_make_room(mb_device_state *self, uint64_t steps, mb_error *error)
{
    const mb_host *host = &self->host;
    if (!host->plan->narrow_tallies || host->tallied + steps <= host->plan->max_steps)
        return true;
    if (!self->drained)
        self->drained = mb_blank_state(host->problem, MB_TALLY, error);
    return self->drained && move(self, self->drained, MB_TALLY, false, error);
}

void mb_device_state_restore(mb_device_state *self)
{
    const mb_host *host = &self->host;
    for (size_t i = 0; i < MB_MAX_BUFFERS; i++) {
        const mb_buffer_row *row = &self->table.rows[i];
        if (!self->changed[i])
            continue;
        if (!self->pristine[i])
            self->pristine[i] = mb_buffer_new(host->queue, row->bytes + guard_of(host, row));
        if (self->untouched)
            mb_buffer_copy(self->pristine[i], host->buffers[i].buffer);
        mb_buffer_copy(host->buffers[i].buffer, self->pristine[i]);
    }
    self->untouched = false;
}

bool mb_device_state_in_bounds(const mb_device_state *self, const mb_state *state, mb_error *error)
{
    for (size_t i = 0; i < MB_MAX_BUFFERS; i++) {
        const mb_buffer_row *row = &self->table.rows[i];
        const mb_field *field = &state->fields[row->field];
        unsigned char guard[GUARD_BYTES];
        if (!row->holds_field || !guard_of(&self->host, row))
            continue;
        if (!mb_buffer_read(self->host.buffers[i].buffer, row->bytes, guard, sizeof guard))
            return mb_queue_ok(self->host.queue, error);
        for (size_t at = 0; at < sizeof guard; at++)
            if (guard[at] != GUARD_PATTERN)
                return mb_fail(
                    error,
                    "writes past the end" MB_CAUSE "of %s, at element %zu, and its count "
                    "is %zu" MB_REMEDY "Global sizes are rounded up to whole "
                    "work-groups, so test the work-item's id",
                    field->name, (row->bytes + at) / field->size, row->bytes / field->size);
    }
    return true;
}
