/* A context and an in-order profiling queue on one device, with its programs and buffers.
 *
 * Errors are sticky: after the first one, every call does nothing and returns NULL or false, and
 * mb_queue_ok reports that first error. Callers can thus issue a run of calls and check once. */
#ifndef MB_DEVICE_QUEUE_H
#define MB_DEVICE_QUEUE_H

#include "engine/device/device.h"

typedef struct mb_queue mb_queue;
typedef struct mb_program mb_program;
typedef struct mb_buffer mb_buffer; /* a buffer or an image */

mb_queue *mb_queue_open(const mb_device *device, mb_error *error);

/* A dry queue calls no driver and moves no data, so the device need not be present. Its programs
 * have every kernel, and cannot be queried. To read into memory from its buffers is an error. */
mb_queue *mb_queue_open_dry(const mb_device *device);
bool mb_queue_is_dry(const mb_queue *queue);

void mb_queue_close(mb_queue *queue);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mb_queue, mb_queue_close)
const mb_device *mb_queue_device(const mb_queue *queue);
bool mb_queue_ok(const mb_queue *queue, mb_error *error);

/* From now on, call `heartbeat` whenever a wait for the device has ended well. */
void mb_queue_set_heartbeat(mb_queue *queue, void (*heartbeat)(void *context), void *context);

/* Build a flattened source, through the binary cache. A failed build is no sticky error.
 * If `log` is not NULL it receives the build log, also on failure; release it with g_free. */
mb_program *mb_program_build(mb_queue *queue, const char *source, const char *options, char **log,
                             mb_error *error);
void mb_program_free(mb_program *program);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mb_program, mb_program_free)

/* What mb_program_build adds to the options, so that images work. It is "" or starts with a space.
 */
const char *mb_driver_options(const mb_device *device);

typedef struct {
    size_t max_group;
    uint64_t local_bytes, private_bytes;
} mb_kernel_info;

bool mb_program_kernel_info(mb_program *program, const char *name, mb_kernel_info *info,
                            mb_error *error);

bool mb_program_has_kernel(const mb_program *program, const char *name);

/* With this build option, drivers report the names and types of a kernel's parameters. */
#define MB_ARGUMENT_INFO "-cl-kernel-arg-info"

typedef struct {
    bool known; /* if not, the rest is empty */
    char name[128], type[128];
    bool pointer, local;
} mb_parameter_info;

/* An mb_parameter_info for each of a kernel's parameters. */
GArray *mb_program_parameters(mb_program *program, const char *name, mb_error *error);

/* A zeroed buffer. */
mb_buffer *mb_buffer_new(mb_queue *queue, size_t bytes);
/* A read-only 2D image with 1 or 4 channels of uint32_t, or of float if `real`. */
mb_buffer *mb_image_new(mb_queue *queue, size_t width, size_t height, unsigned channels, bool real);
/* A 2D image with 4 channels of uint32_t, which some kernels write and others read. */
mb_buffer *mb_writable_image_new(mb_queue *queue, size_t width, size_t height);
void mb_buffer_free(mb_buffer *buffer);

/* Blocking transfers. An image is written whole. */
bool mb_buffer_write(mb_buffer *buffer, size_t offset, const void *bytes, size_t size);
bool mb_buffer_read(mb_buffer *buffer, size_t offset, void *bytes, size_t size);
bool mb_buffer_zero(mb_buffer *buffer);
bool mb_buffer_fill(mb_buffer *buffer, uint32_t word);

/* What the queue's buffers and images hold between them. */
uint64_t mb_buffers_bytes(const mb_queue *queue);

/* Only enqueues. The buffers have the same size. */
bool mb_buffer_copy(mb_buffer *to, const mb_buffer *from);

/* A kernel argument: a buffer, or else `size` bytes at `value`, or else of local memory. */
typedef struct {
    mb_buffer *buffer;
    const void *value;
    size_t size;
    const char *meaning; /* of a value that changes between launches or runs; see mb_meaning */
} mb_argument;

#define MB_VALUE(v) ((mb_argument){.value = &(v), .size = sizeof(v)})
#define MB_UINT(number) MB_VALUE((uint32_t){(uint32_t)(number)})

/* Tell those who run an exported kernel how to work out a value. The text may end with " = " and an
 * integer formula for each component, separated by commas; docs/shipping.md has their names. */
static inline mb_argument mb_meaning(mb_argument argument, const char *meaning)
{
    argument.meaning = meaning;
    return argument;
}

/* Enqueue a one-dimensional launch. `local` may be 0, for the driver's choice. */
bool mb_launch(mb_program *program, const char *name, const mb_argument *arguments, size_t count,
               size_t global, size_t local);

typedef struct {
    unsigned dimensions;
    size_t global[3], local[3];
} mb_shape;

/* The same in up to three dimensions. */
bool mb_launch_shaped(mb_program *program, const char *name, const mb_argument *arguments,
                      size_t count, const mb_shape *shape);

/* What host code has asked of a queue. */
typedef struct {
    enum { MB_LAUNCH_KERNEL, MB_WRITE_BUFFER, MB_READ_BUFFER, MB_FILL_BUFFER } kind;
    const mb_buffer *buffer; /* unless it is a launch, which has the rest */
    const char *kernel;
    const mb_argument *arguments;
    size_t argument_count;
    const mb_shape *shape;
} mb_operation;

/* From now on, show each such operation to `observer`, unless that is NULL. */
void mb_queue_observe(mb_queue *queue, void (*observer)(void *context, const mb_operation *what),
                      void *context);

/* `seconds` is the figure to use: what a simulation waits for. By the events, it runs from the
 * first launch's start to the last one's end, with the gaps, copies and waits between them. Only
 * the gap before a kernel's very first launch is left out, since drivers compile there. */
typedef struct {
    double seconds;       /* that span if the events are credible, else `host_seconds` */
    double event_seconds; /* the sum of the launches' end − start; meaningless if not credible */
    double host_seconds;  /* from the first enqueue to the end of the last launch */
    bool host_clock;      /* the events were not credible */

    /* These two are for those who know them. */
    double work;            /* the units that the launches did */
    double untimed_seconds; /* spent on restoring an operator's inputs */
} mb_timing;

/* Wait for the launches since the last call, and time them. `timing` may be NULL. */
bool mb_queue_finish(mb_queue *queue, mb_timing *timing, mb_error *error);

#endif
