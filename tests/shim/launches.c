/* Running kernels: limits, faults, and the clock. */
#include "engine/base/clock.h"
#include "tests/shim/shim.h"

#include <string.h>

static const double APPLE_TICK = 125.0 / 3; /* nanoseconds */

static const shim_program *latest; /* that was launched */
static double pending_since;       /* 0 if nothing is in flight */
static double slowdown = 1;        /* of the latest launches */
static bool lost;

/* A fault of a running kernel spares a program's first SHIM_FAULT_AFTER launches. */
static bool strikes(const char *fault)
{
    return latest && shim_fault(fault, latest->options) &&
           latest->launches > shim_number("SHIM_FAULT_AFTER", 0);
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device G_GNUC_UNUSED,
                                      cl_command_queue_properties properties, cl_int *status)
{
    latest = NULL;
    lost = false;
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
    /* Loops are cut short by lowering the argument that bounds them. */
    char name[64] = "";
    clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_NAME, sizeof name, name, NULL);
    bool bounds_loop = strcmp(name, "steps") == 0 || strcmp(name, "end") == 0;
    if (bounds_loop && shim_fault("short-loops", shim_program_of(kernel)->options)) {
        cl_ulong steps = 0;
        memcpy(&steps, value, size);
        steps = MIN(steps, (cl_ulong)shim_number("SHIM_TRIPS", 65535));
        return REAL(clSetKernelArg)(kernel, index, size, &steps);
    }
    return REAL(clSetKernelArg)(kernel, index, size, value);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t *offset, const size_t *global, const size_t *local,
                              cl_uint wait_count, const cl_event *wait_for, cl_event *event)
{
    if (lost)
        return CL_OUT_OF_RESOURCES;
    size_t limit = 0;
    clGetKernelWorkGroupInfo(kernel, NULL, CL_KERNEL_WORK_GROUP_SIZE, sizeof limit, &limit, NULL);
    if (local && *local > limit)
        return shim_violation(CL_INVALID_WORK_GROUP_SIZE, "work-group size");
    shim_program *program = shim_program_of(kernel);
    program->launches++;
    latest = program;
    if (pending_since == 0)
        pending_since = mb_now();
    return REAL(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offset, global, local,
                                        wait_count, wait_for, event);
}

/* The device loses speed steadily, from its first launch on. */
static void throttle(double seconds)
{
    static double began;
    if (began == 0)
        began = mb_now();
    slowdown = MIN(1 + shim_number("SHIM_DRIFT", 0.2) * (mb_now() - began), 8);
    g_usleep((gulong)(1e6 * seconds * (slowdown - 1)));
}

cl_int clFinish(cl_command_queue queue)
{
    cl_int status = REAL(clFinish)(queue);
    if (pending_since > 0) {
        double seconds = mb_now() - pending_since;
        pending_since = 0;
        if (strikes("kernel-hang"))
            shim_hang();
        if (strikes("kernel-crash"))
            shim_crash();
        if (strikes("throttle"))
            throttle(seconds);
        /* A program's first launch includes PoCL's compiler. */
        lost = strikes("lost-device") || (strikes("watchdog") && latest->launches > 1 &&
                                          seconds > shim_number("SHIM_WATCHDOG", 0.64));
    }
    /* After a watchdog's reset, only the event tells. */
    return lost && shim_fault("lost-device", NULL) ? CL_OUT_OF_RESOURCES : status;
}

cl_int clGetEventInfo(cl_event event, cl_event_info what, size_t room, void *out, size_t *size)
{
    if (lost && what == CL_EVENT_COMMAND_EXECUTION_STATUS)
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

static cl_ulong true_time(cl_event event, cl_profiling_info what)
{
    cl_ulong time = 0;
    REAL(clGetEventProfilingInfo)(event, what, sizeof time, &time, NULL);
    return time;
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
