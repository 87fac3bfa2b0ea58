#include "engine/base/clock.h"
#include "engine/device/opencl.h"

#include <math.h>

bool mb_queue_check(mb_queue *queue, cl_int status, const char *action)
{
    if (status != CL_SUCCESS && !queue->error.fault) {
        g_autofree char *cause = mb_status_text(status);
        mb_fail(&queue->error, "driver error: cannot %s: %s", action, cause);
    }
    return !queue->error.fault;
}

bool mb_queue_ok(const mb_queue *queue, mb_error *error)
{
    if (queue->error.fault && error)
        *error = queue->error;
    return !queue->error.fault;
}

static void release_event(void *event)
{
    clReleaseEvent(*(cl_event *)event);
}

mb_queue *mb_queue_open(const mb_device *device, mb_error *error)
{
    g_autoptr(mb_queue) queue = g_new0(mb_queue, 1);
    queue->device = *device;
    queue->events = g_array_new(FALSE, FALSE, sizeof(cl_event));
    g_array_set_clear_func(queue->events, release_event);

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
    g_array_free(queue->events, TRUE);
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
    for (guint i = 0; i < queue->events->len; i++) {
        cl_int outcome = CL_COMPLETE;
        cl_int status =
            clGetEventInfo(g_array_index(queue->events, cl_event, i),
                           CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof outcome, &outcome, NULL);
        mb_queue_check(queue, status == CL_SUCCESS ? MIN(outcome, 0) : status, "run a kernel");
    }
}

/* Signed, and 0 if the driver will not say. */
static double seconds_between(cl_event first, cl_profiling_info from, cl_event last,
                              cl_profiling_info to)
{
    cl_ulong start = 0;
    cl_ulong end = 0;
    if (clGetEventProfilingInfo(first, from, sizeof start, &start, NULL) != CL_SUCCESS ||
        clGetEventProfilingInfo(last, to, sizeof end, &end, NULL) != CL_SUCCESS)
        return 0;
    return 1e-9 * (double)(int64_t)(end - start);
}

static mb_timing time_launches(mb_queue *queue, double host_seconds)
{
    guint count = queue->events->len;
    if (count == 0)
        return (mb_timing){0};
    const cl_event *events = &g_array_index(queue->events, cl_event, 0);
    mb_reading reading = {
        .host = host_seconds,
        .shortest = INFINITY,
        .span = seconds_between(events[0], CL_PROFILING_COMMAND_QUEUED, events[count - 1],
                                CL_PROFILING_COMMAND_END),
        .first_use = queue->first_use,
    };
    for (guint i = 0; i < count; i++) {
        double seconds = seconds_between(events[i], CL_PROFILING_COMMAND_START, events[i],
                                         CL_PROFILING_COMMAND_END);
        reading.events += seconds;
        reading.shortest = MIN(reading.shortest, seconds);
    }
    bool credible = mb_events_credible(&reading, &queue->trust);
    return (mb_timing){.seconds = credible ? reading.events : reading.host,
                       .event_seconds = reading.events,
                       .host_seconds = reading.host,
                       .host_clock = !credible};
}

bool mb_queue_finish(mb_queue *queue, mb_timing *timing, mb_error *error)
{
    mb_timing measured = {0};
    if (mb_queue_ok(queue, NULL) &&
        mb_queue_check(queue, clFinish(queue->commands), "run a kernel")) {
        double host_seconds = mb_now() - queue->first_enqueue;
        check_outcomes(queue);
        measured = time_launches(queue, host_seconds);
    }
    if (timing)
        *timing = measured;
    g_array_set_size(queue->events, 0);
    queue->first_use = false;
    return mb_queue_ok(queue, error);
}
