/* Opens and closes a queue, keeps its first error, and times its launches. */
#include "engine/base/clock.h"
#include "engine/device/opencl.h"

#include <math.h>

bool mb_queue_check(mb_queue *queue, cl_int status, const char *action)
{
    if (status != CL_SUCCESS && !queue->error.fault) {
        g_autofree char *cause = mb_opencl_error_text(status);
        mb_fail(&queue->error, "driver error" MB_CAUSE "cannot %s: %s", action, cause);
    }
    return !queue->error.fault;
}

bool mb_queue_check_wait(mb_queue *queue, cl_int status, const char *action)
{
    if (status == CL_SUCCESS && queue->heartbeat)
        queue->heartbeat(queue->heartbeat_context);
    return mb_queue_check(queue, status, action);
}

void mb_queue_set_heartbeat(mb_queue *queue, void (*heartbeat)(void *context), void *context)
{
    queue->heartbeat = heartbeat;
    queue->heartbeat_context = context;
}

bool mb_queue_ok(const mb_queue *queue, mb_error *error)
{
    if (queue->error.fault && error)
        *error = queue->error;
    return !queue->error.fault;
}

static void release_event(void *launch)
{
    clReleaseEvent(((mb_enqueued *)launch)->event);
}

void mb_queue_observe(mb_queue *queue, void (*observer)(void *context, const mb_operation *what),
                      void *context)
{
    queue->observer = observer;
    queue->observer_context = context;
}

bool mb_queue_announce(const mb_queue *queue, const mb_operation *operation)
{
    if (queue->observer)
        queue->observer(queue->observer_context, operation);
    return !queue->dry;
}

mb_queue *mb_queue_open_dry(const mb_device *device)
{
    mb_queue *queue = g_new0(mb_queue, 1);
    queue->device = *device;
    queue->dry = true;
    queue->launches = g_array_new(FALSE, FALSE, sizeof(mb_enqueued));
    g_array_set_clear_func(queue->launches, release_event);
    return queue;
}

bool mb_queue_is_dry(const mb_queue *queue)
{
    return queue->dry;
}

mb_queue *mb_queue_open(const mb_device *device, mb_error *error)
{
    g_autoptr(mb_queue) queue = mb_queue_open_dry(device);
    queue->dry = false;
    cl_device_id id = device->handle;
    cl_int status = CL_SUCCESS;
    queue->context = clCreateContext(NULL, 1, &id, NULL, NULL, &status);
    if (mb_queue_check(queue, status, "open the device")) {
        queue->commands =
            clCreateCommandQueue(queue->context, id, CL_QUEUE_PROFILING_ENABLE, &status);
        mb_queue_check(queue, status, "create a queue");
    }
    return mb_queue_ok(queue, error) ? g_steal_pointer(&queue) : NULL;
}

void mb_queue_close(mb_queue *queue)
{
    if (!queue)
        return;
    if (queue->commands && !queue->error.fault)
        clFinish(queue->commands);
    g_array_free(queue->launches, TRUE);
    if (queue->commands)
        clReleaseCommandQueue(queue->commands);
    if (queue->context)
        clReleaseContext(queue->context);
    g_free(queue);
}

const mb_device *mb_queue_device(const mb_queue *queue)
{
    return &queue->device;
}

/* Some drivers report a failed kernel only through its event. */
static void check_outcomes(mb_queue *queue)
{
    for (guint i = 0; i < queue->launches->len; i++) {
        cl_int outcome = CL_COMPLETE;
        cl_int status =
            clGetEventInfo(g_array_index(queue->launches, mb_enqueued, i).event,
                           CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof outcome, &outcome, NULL);
        mb_queue_check(queue, status == CL_SUCCESS ? MIN(outcome, 0) : status, "run a kernel");
    }
}

/* Seconds since `origin`, which are NaN if the driver will not say. */
static double stamp(cl_event event, cl_profiling_info moment, cl_ulong origin)
{
    cl_ulong time = 0;
    cl_int status = clGetEventProfilingInfo(event, moment, sizeof time, &time, NULL);
    return status == CL_SUCCESS ? 1e-9 * (double)(int64_t)(time - origin) : NAN;
}

static mb_timing time_launches(mb_queue *queue, double host_seconds)
{
    if (queue->launches->len == 0)
        return (mb_timing){0};
    const mb_enqueued *launches = &g_array_index(queue->launches, mb_enqueued, 0);
    cl_ulong origin = 0; /* a double cannot hold a device's clock to the nanosecond */
    (void)clGetEventProfilingInfo(launches->event, CL_PROFILING_COMMAND_START, sizeof origin,
                                  &origin, NULL);
    mb_event_times reading = {.host = host_seconds,
                              .queued =
                                  stamp(launches->event, CL_PROFILING_COMMAND_QUEUED, origin)};
    for (guint i = 0; i < queue->launches->len; i++)
        mb_event_times_add(&reading, stamp(launches[i].event, CL_PROFILING_COMMAND_START, origin),
                           stamp(launches[i].event, CL_PROFILING_COMMAND_END, origin),
                           launches[i].first_use);
    bool credible = mb_events_credible(&reading, &queue->trust);
    return (mb_timing){.seconds = credible ? reading.span : reading.host,
                       .event_seconds = reading.events,
                       .host_seconds = reading.host,
                       .host_clock = !credible};
}

bool mb_queue_finish(mb_queue *queue, mb_timing *timing, mb_error *error)
{
    mb_timing measured = {0};
    if (mb_queue_ok(queue, NULL) && !queue->dry) {
        const cl_int status = clFinish(queue->commands);
        const double host_seconds = mb_now() - queue->first_enqueue;
        if (mb_queue_check_wait(queue, status, "run a kernel")) {
            check_outcomes(queue);
            measured = time_launches(queue, host_seconds);
        }
    }
    if (timing)
        *timing = measured;
    g_array_set_size(queue->launches, 0);
    return mb_queue_ok(queue, error);
}
