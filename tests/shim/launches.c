/* Running kernels: limits, faults, and the clock. */
#include "engine/base/clock.h"
#include "tests/shim/shim.h"

#include <math.h>
#include <string.h>

static const double APPLE_TICK = 125.0 / 3; /* nanoseconds */

static _Thread_local const shim_program *latest; /* that was launched */
static _Thread_local cl_event pending;           /* its event, until it is waited for */
static _Thread_local double slowdown = 1;        /* of the latest launches */
static _Thread_local bool lost;                  /* every call fails */
static _Thread_local bool reset;                 /* only events show it */

/* A fault of a running kernel waits for a launch of more than SHIM_STEPS steps, if that is set. */
static bool strikes(const char *fault)
{
    return latest && shim_fault(fault, latest->options) &&
           (double)latest->most_steps > shim_number("SHIM_STEPS", -1);
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device G_GNUC_UNUSED,
                                      cl_command_queue_properties properties, cl_int *status)
{
    latest = NULL;
    pending = NULL;
    lost = reset = false;
    return REAL(clCreateCommandQueue)(context, shim_real_device(), properties, status);
}

static bool overflows_constant_memory(cl_kernel kernel, cl_uint index, const void *value)
{
    cl_kernel_arg_address_qualifier space = 0;
    clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space, &space, NULL);
    size_t bytes = 0;
    if (space == CL_KERNEL_ARG_ADDRESS_CONSTANT)
        clGetMemObjectInfo(*(const cl_mem *)value, CL_MEM_SIZE, sizeof bytes, &bytes, NULL);
    return shim_current()->name && bytes > shim_current()->constant;
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    if (overflows_constant_memory(kernel, index, value))
        return shim_violation(CL_OUT_OF_RESOURCES, "constant memory");
    char name[64] = "";
    clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_NAME, sizeof name, name, NULL);
    shim_program *program = shim_program_of(kernel);
    if (strcmp(name, "launch") == 0) /* the library's muca_launch, whose second word is the steps */
        program->most_steps = MAX(program->most_steps, ((const cl_uint *)value)[1]);
    if (strcmp(name, "steps") != 0 && strcmp(name, "end") != 0)
        return REAL(clSetKernelArg)(kernel, index, size, value);

    /* This argument bounds the kernel's loop. */
    cl_ulong steps = 0;
    memcpy(&steps, value, size);
    program->most_steps = MAX(program->most_steps, steps);
    if (shim_fault("short-loops", program->options))
        steps = MIN(steps, (cl_ulong)shim_number("SHIM_STEPS", 65535));
    return REAL(clSetKernelArg)(kernel, index, size, &steps);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t *offset, const size_t *global, const size_t *local,
                              cl_uint wait_count, const cl_event *wait_for, cl_event *event)
{
    if (lost)
        return CL_OUT_OF_RESOURCES;
    if (local && *local > shim_largest_group(kernel))
        return shim_violation(CL_INVALID_WORK_GROUP_SIZE, "work-group size");
    latest = shim_program_of(kernel);
    cl_int status = REAL(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offset, global, local,
                                                 wait_count, wait_for, event);
    pending = status == CL_SUCCESS && event ? *event : NULL;
    return status;
}

static cl_ulong true_time(cl_event event, cl_profiling_info what)
{
    cl_ulong time = 0;
    REAL(clGetEventProfilingInfo)(event, what, sizeof time, &time, NULL);
    return time;
}

static void slow_down(double seconds, double factor)
{
    slowdown = factor;
    g_usleep((gulong)(1e6 * seconds * (slowdown - 1)));
}

/* The device loses speed steadily, from its first launch on. */
static void throttle(double seconds)
{
    static double began;
    if (began == 0)
        began = mb_now();
    slow_down(seconds, MIN(exp(shim_number("SHIM_DRIFT", 0.2) * (mb_now() - began)), 1000));
}

static void suffer(double seconds)
{
    if (strikes("kernel-hang"))
        shim_hang();
    if (strikes("kernel-crash"))
        shim_crash();
    slowdown = 1;
    if (strikes("throttle"))
        throttle(seconds);
    if (strikes("slow"))
        slow_down(seconds, shim_number("SHIM_SLOWDOWN", 1.3));
    shim_nvml_note_launch(slowdown, strikes("hungry"));
    if (strikes("unplugged")) {
        g_autofree char *mark = shim_unplugged_mark();
        g_file_set_contents(mark, "", 0, NULL);
    }
    lost = strikes("lost-device") || strikes("unplugged");
    reset = strikes("watchdog") && seconds > shim_number("SHIM_WATCHDOG", 0.64);
}

cl_int clFinish(cl_command_queue queue)
{
    cl_int status = REAL(clFinish)(queue);
    if (pending)
        suffer(1e-9 * (double)(true_time(pending, CL_PROFILING_COMMAND_END) -
                               true_time(pending, CL_PROFILING_COMMAND_START)));
    pending = NULL;
    return lost ? CL_OUT_OF_RESOURCES : status;
}

cl_int clGetEventInfo(cl_event event, cl_event_info what, size_t room, void *out, size_t *size)
{
    if (reset && what == CL_EVENT_COMMAND_EXECUTION_STATUS)
        return shim_answer(&(cl_int){CL_OUT_OF_RESOURCES}, sizeof(cl_int), room, out, size);
    return REAL(clGetEventInfo)(event, what, room, out, size);
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                           size_t size, void *out, cl_uint wait_count, const cl_event *wait_for,
                           cl_event *event)
{
    if (lost)
        return CL_OUT_OF_RESOURCES;
    cl_int status = REAL(clEnqueueReadBuffer)(queue, buffer, blocking, offset, size, out,
                                              wait_count, wait_for, event);
    if (status == CL_SUCCESS && strikes("wrong-results"))
        *(unsigned char *)out ^= 1;
    return status;
}

cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info what, size_t room, void *out,
                               size_t *size)
{
    if (strikes("events-missing"))
        return CL_PROFILING_INFO_NOT_AVAILABLE;
    cl_ulong start = true_time(event, CL_PROFILING_COMMAND_START);
    cl_ulong time = true_time(event, what);
    if (what == CL_PROFILING_COMMAND_END && strikes("events-reversed"))
        time = start - (time - start);
    else if (what == CL_PROFILING_COMMAND_END)
        time = start + (cl_ulong)(slowdown * (double)(time - start));
    if (strikes("events-zero"))
        time = 0;
    if (strikes("events-invented"))
        time = what - CL_PROFILING_COMMAND_QUEUED;
    if (strikes("events-short"))
        time = (cl_ulong)((double)time / APPLE_TICK);
    if (strikes("events-long"))
        time *= (cl_ulong)APPLE_TICK;
    return shim_answer(&time, sizeof time, room, out, size);
}
