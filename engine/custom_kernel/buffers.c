#include "engine/custom_kernel/buffers.h"

#include <string.h>

/* After each buffer comes a guard, which shows writes past the end. */
enum { GUARD_BYTES = 4096, GUARD_PATTERN = 0xA5 };

typedef struct {
    const mb_parameter *parameter; /* NULL unless the argument is a global buffer */
    size_t size, guard;
    GBytes *initial;
    GBytes *expected; /* NULL if it is not compared */
    bool written;     /* by any kernel so far */
    mb_buffer *working, *pristine;
} slot;

struct mb_kernel_buffers {
    mb_queue *queue;
    unsigned holders;
    slot slots[MB_CUSTOM_MAX_ARGUMENTS];
    size_t count;
};

void *mb_kernel_buffers_allocate(size_t size, mb_error *error)
{
    void *bytes = g_try_malloc0(size);
    if (!bytes)
        mb_fail(error, "the host has no room for %.0f MiB" MB_REMEDY "Choose a smaller problem",
                (double)size / 0x1p20);
    return bytes;
}

/* A guard must not push a buffer past a limit, nor hide bad reads from Oclgrind. */
static size_t guard_for(size_t size, const mb_device *device)
{
    bool crosses_limit =
        (size <= device->constant_bytes && size + GUARD_BYTES > device->constant_bytes) ||
        size + GUARD_BYTES > device->max_alloc_bytes;
    return crosses_limit || strcmp(device->runtime, "Oclgrind") == 0 ? 0 : GUARD_BYTES;
}

static GBytes *generate(const mb_scope *scope, const slot *place, mb_error *error)
{
    const mb_parameter *buffer = place->parameter;
    g_autofree void *bytes = mb_kernel_buffers_allocate(place->size, error);
    if (!bytes || (mb_is(buffer->keys, "fill", "random") &&
                   !mb_data_draw(scope, buffer, bytes, place->size / buffer->type->size, error)))
        return NULL;
    return g_bytes_new_take(g_steal_pointer(&bytes), place->size);
}

static bool fill_slot(const mb_scope *scope, const mb_parameter *buffer, slot *place,
                      mb_error *error)
{
    json_auto_t *digests = json_copy(json_object_get(scope->custom->description, "digests"));
    place->parameter = buffer;
    place->size = mb_data_size(scope, buffer, NULL);
    place->guard = guard_for(place->size, scope->device);
    place->initial = mb_given(buffer->keys, "file")
                         ? mb_data_read(scope, buffer, "file", digests, error)
                         : generate(scope, place, error);
    if (!place->initial || !mb_given(buffer->keys, "expect"))
        return place->initial != NULL;
    place->expected = mb_data_read(scope, buffer, "expect", digests, error);
    return place->expected != NULL;
}

mb_kernel_buffers *mb_kernel_buffers_new(const mb_custom *custom, const json_t *problem,
                                         mb_queue *queue, mb_error *error)
{
    const mb_scope scope = {.custom = custom, .problem = problem, .device = mb_queue_device(queue)};
    g_autoptr(mb_kernel_buffers) buffers = g_new0(mb_kernel_buffers, 1);
    buffers->queue = queue;
    buffers->count = custom->parameter_count;
    for (size_t i = 0; i < buffers->count; i++)
        if (custom->parameters[i].kind == MB_GLOBAL_BUFFER &&
            !fill_slot(&scope, &custom->parameters[i], &buffers->slots[i], error))
            return NULL;
    return g_steal_pointer(&buffers);
}

static void free_device_buffers(mb_kernel_buffers *buffers)
{
    for (size_t i = 0; i < buffers->count; i++) {
        g_clear_pointer(&buffers->slots[i].working, mb_buffer_free);
        g_clear_pointer(&buffers->slots[i].pristine, mb_buffer_free);
    }
}

void mb_kernel_buffers_free(mb_kernel_buffers *buffers)
{
    if (!buffers)
        return;
    free_device_buffers(buffers);
    for (size_t i = 0; i < buffers->count; i++) {
        g_bytes_unref(buffers->slots[i].initial);
        g_bytes_unref(buffers->slots[i].expected);
    }
    g_free(buffers);
}

static void write_initial(mb_buffer *buffer, const slot *place)
{
    unsigned char guard[GUARD_BYTES];
    memset(guard, GUARD_PATTERN, sizeof guard);
    mb_buffer_write(buffer, 0, g_bytes_get_data(place->initial, NULL), place->size);
    mb_buffer_write(buffer, place->size, guard, place->guard);
}

static mb_buffer *upload(mb_queue *queue, const slot *place)
{
    mb_buffer *buffer = mb_buffer_new(queue, place->size + place->guard);
    write_initial(buffer, place);
    return buffer;
}

/* After a launch that may have written anywhere. */
static void reset(mb_kernel_buffers *buffers)
{
    for (slot *place = buffers->slots; place < buffers->slots + buffers->count; place++)
        if (place->parameter)
            write_initial(place->working, place);
}

void mb_kernel_buffers_hold(mb_kernel_buffers *buffers)
{
    if (buffers->holders++ > 0)
        return;
    for (slot *place = buffers->slots; place < buffers->slots + buffers->count; place++)
        if (place->parameter)
            place->working = upload(buffers->queue, place);
}

void mb_kernel_buffers_release(mb_kernel_buffers *buffers)
{
    if (--buffers->holders == 0)
        free_device_buffers(buffers);
}

bool mb_kernel_buffers_held(const mb_kernel_buffers *buffers)
{
    return buffers->holders > 0;
}

mb_buffer *mb_kernel_buffers_get(const mb_kernel_buffers *buffers, size_t argument)
{
    return buffers->slots[argument].working;
}

GBytes *mb_kernel_buffers_expected(const mb_kernel_buffers *buffers, size_t argument)
{
    return buffers->slots[argument].expected;
}

void mb_kernel_buffers_restore(mb_kernel_buffers *buffers)
{
    for (slot *place = buffers->slots; place < buffers->slots + buffers->count; place++) {
        if (place->written && !place->pristine)
            place->pristine = upload(buffers->queue, place);
        if (place->written)
            mb_buffer_copy(place->working, place->pristine);
    }
}

/* Read a buffer back, with its guard. */
static void *download(mb_queue *queue, const slot *place, mb_error *error)
{
    g_autofree void *got = mb_kernel_buffers_allocate(place->size + place->guard, error);
    if (!got)
        return NULL;
    mb_buffer_read(place->working, 0, got, place->size + place->guard);
    return mb_queue_ok(queue, error) ? g_steal_pointer(&got) : NULL;
}

static mb_status inspect(mb_queue *queue, slot *place, mb_inspection how, mb_error *reason)
{
    const mb_parameter *buffer = place->parameter;
    const void *initial = g_bytes_get_data(place->initial, NULL);
    g_autofree unsigned char *got = download(queue, place, reason);
    if (!got)
        return MB_STATUS_FAILED;
    for (size_t at = place->size; at < place->size + place->guard; at++)
        if (got[at] != GUARD_PATTERN) {
            mb_fail(reason,
                    "writes past the end" MB_CAUSE "of %s, at element %zu, and its count is "
                    "%zu" MB_REMEDY
                    "Global sizes are rounded up to whole work-groups, so test the work-item's id",
                    buffer->name, at / buffer->type->size, place->size / buffer->type->size);
            return MB_STATUS_WRONG;
        }
    if (!place->written)
        place->written = memcmp(got, initial, place->size) != 0;
    bool from_file = mb_given(buffer->keys, "expect");
    if (how == MB_TAKE_AS_EXPECTED && !from_file && mb_flag(buffer->keys, "compare"))
        place->expected = place->written ? g_bytes_new_take(g_steal_pointer(&got), place->size)
                                         : g_bytes_ref(place->initial);
    else if (how != MB_TAKE_AS_EXPECTED && place->expected &&
             !mb_values_agree(buffer, place->expected, got, initial, reason)) {
        mb_error_blame(reason, "differs from the %s%s", from_file ? "expected file" : "reference",
                       how == MB_CHECK_WRITTEN ? " in a later launch, as in a data race" : "");
        return MB_STATUS_WRONG;
    }
    return MB_STATUS_OK;
}

mb_status mb_kernel_buffers_inspect(mb_kernel_buffers *buffers, mb_inspection how, mb_error *reason)
{
    mb_status status = MB_STATUS_OK;
    for (size_t i = 0; i < buffers->count && status == MB_STATUS_OK; i++) {
        slot *place = &buffers->slots[i];
        if (place->parameter && (how != MB_CHECK_WRITTEN || (place->written && place->expected)))
            status = inspect(buffers->queue, place, how, reason);
    }
    if (status == MB_STATUS_WRONG)
        reset(buffers);
    return status;
}

void *mb_kernel_buffers_launch_with(mb_kernel_buffers *buffers, size_t argument, const void *start,
                                    const mb_kernel_launch *kernel, bool *all_right,
                                    mb_error *error)
{
    slot *tried = &buffers->slots[argument];
    mb_kernel_buffers_restore(buffers);
    mb_buffer_write(tried->working, 0, start, tried->size);
    kernel->enqueue(kernel->context);
    g_autofree void *got = mb_queue_finish(buffers->queue, NULL, error)
                               ? download(buffers->queue, tried, error)
                               : NULL;
    *all_right = got && mb_values_agree(tried->parameter, tried->expected, got, NULL, NULL);
    for (slot *place = buffers->slots; *all_right && place < buffers->slots + buffers->count;
         place++) {
        if (place == tried || !place->expected || !place->written)
            continue;
        g_autofree void *other = download(buffers->queue, place, error);
        *all_right = other && mb_values_agree(place->parameter, place->expected, other, NULL, NULL);
        if (!other)
            g_clear_pointer(&got, g_free);
    }
    reset(buffers);
    return g_steal_pointer(&got);
}

bool mb_kernel_buffers_check_expectations(const mb_kernel_buffers *buffers, mb_error *error)
{
    bool no_op_passes = true;
    for (const slot *place = buffers->slots; place < buffers->slots + buffers->count; place++) {
        if (!place->expected)
            continue;
        if (!mb_values_agree(place->parameter, place->expected,
                             g_bytes_get_data(place->expected, NULL), NULL, NULL))
            return mb_refuse(error,
                             "kernel.arguments.%s" MB_CAUSE "its expected values hold a NaN, "
                             "which equals nothing" MB_REMEDY
                             "Mend the input or the reference, or set `compare: false`",
                             place->parameter->name);
        no_op_passes &= mb_values_agree(place->parameter, place->expected,
                                        g_bytes_get_data(place->initial, NULL), NULL, NULL);
    }
    return !no_op_passes ||
           mb_refuse(error, "kernel.arguments" MB_CAUSE "a kernel that does nothing would pass the "
                            "check" MB_REMEDY
                            "Fill the inputs with `fill: random`, or lower the tolerance");
}
