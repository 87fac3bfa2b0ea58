/* The OpenCL headers, and the internals of a queue. Nothing outside engine/device includes this. */
#ifndef MB_DEVICE_OPENCL_H
#define MB_DEVICE_OPENCL_H

#include "engine/device/event_timing.h"
#include "engine/device/queue.h"

#ifdef __APPLE__
#  include <OpenCL/opencl.h>
#else
#  include <CL/cl.h>
#  include <CL/cl_ext.h>
#endif

typedef struct {
    cl_event event;
    bool first_use; /* of its kernel */
} mb_enqueued;

struct mb_queue {
    mb_device device;
    cl_context context;
    cl_command_queue commands;
    mb_error error; /* the first one */
    uint64_t bytes; /* in its buffers and images */

    /* The launches since the last mb_queue_finish. */
    GArray *launches; /* mb_enqueued */
    double first_enqueue;

    mb_clock_trust trust;

    void (*heartbeat)(void *context);
    void *heartbeat_context;

    bool dry;
    void (*observer)(void *context, const mb_operation *what);
    void *observer_context;
};

/* Show an operation to the queue's observer. Returns whether the driver is to carry it out. */
bool mb_queue_announce(const mb_queue *queue, const mb_operation *operation);

/* "CL_OUT_OF_RESOURCES (-5)", and what that usually means. Release with g_free. */
char *mb_opencl_error_text(cl_int status);

/* Whether `status` is success. If not, it becomes the queue's sticky error: "cannot <action>". */
bool mb_queue_check(mb_queue *queue, cl_int status, const char *action);

/* The same for a call that has waited for the device. It gives the heartbeat. */
bool mb_queue_check_wait(mb_queue *queue, cl_int status, const char *action);

cl_mem mb_buffer_handle(const mb_buffer *buffer);

#endif
