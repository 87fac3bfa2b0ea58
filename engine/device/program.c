/* Builds OpenCL programs, queries their kernels, and launches them. queue.h declares the
 * functions. */
#include "engine/base/clock.h"
#include "engine/device/binary_cache.h"
#include "engine/device/opencl.h"

#include <string.h>

struct mb_program {
    mb_queue *queue;
    cl_program handle;
    GHashTable *kernels; /* name → kernel */
};

typedef struct {
    cl_kernel handle;
    bool launched;
} kernel;

static void free_kernel(void *pointer)
{
    kernel *entry = pointer;
    clReleaseKernel(entry->handle);
    g_free(entry);
}

static char *build_log(const mb_program *program)
{
    cl_device_id device = program->queue->device.handle;
    size_t size = 0;
    if (!program->handle || clGetProgramBuildInfo(program->handle, device, CL_PROGRAM_BUILD_LOG, 0,
                                                  NULL, &size) != CL_SUCCESS)
        size = 0;
    g_autofree char *log = g_malloc0(size + 1);
    if (size > 0)
        clGetProgramBuildInfo(program->handle, device, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    return g_strstrip(g_utf8_make_valid(log, -1));
}

/* The line of a log that best says what went wrong. */
static char *first_error(const char *log)
{
    const char *line = strstr(log, "error");
    while (line && line > log && line[-1] != '\n')
        line--;
    line = line ? line : log;
    return g_strndup(line, strcspn(line, "\r\n"));
}

/* For OpenCL C 1.2, PoCL 7 declares the image functions only if given this macro of version 3.0. */
const char *mb_driver_options(const mb_device *device)
{
    return strcmp(device->runtime, "PoCL") == 0 && device->image_width ? " -D__opencl_c_images=1"
                                                                       : "";
}

static cl_int build_source(mb_program *program, const char *source, const char *options)
{
    cl_device_id device = program->queue->device.handle;
    g_autofree char *all = g_strconcat(options, mb_driver_options(&program->queue->device), NULL);
    cl_int status = CL_SUCCESS;
    program->handle = clCreateProgramWithSource(program->queue->context, 1, &source, NULL, &status);
    return status == CL_SUCCESS ? clBuildProgram(program->handle, 1, &device, all, NULL, NULL)
                                : status;
}

static bool build_cached(mb_program *program, const char *key, const char *options)
{
    g_autoptr(GBytes) binary = mb_binary_load(key);
    if (!binary)
        return false;
    size_t size = 0;
    const unsigned char *bytes = g_bytes_get_data(binary, &size);
    cl_device_id device = program->queue->device.handle;
    cl_program handle =
        clCreateProgramWithBinary(program->queue->context, 1, &device, &size, &bytes, NULL, NULL);
    if (handle && clBuildProgram(handle, 1, &device, options, NULL, NULL) == CL_SUCCESS)
        program->handle = handle;
    else if (handle)
        clReleaseProgram(handle);
    return program->handle != NULL;
}

static void cache(const mb_program *program, const char *key)
{
    size_t size = 0;
    if (clGetProgramInfo(program->handle, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL) !=
        CL_SUCCESS)
        return;
    g_autofree unsigned char *bytes = g_try_malloc0(size);
    if (bytes && clGetProgramInfo(program->handle, CL_PROGRAM_BINARIES, sizeof bytes, &bytes,
                                  NULL) == CL_SUCCESS)
        mb_binary_store(key, bytes, size);
}

static cl_int build(mb_program *program, const char *source, const char *options)
{
    g_autofree char *key = mb_binary_key(&program->queue->device, source, options);
    if (key && build_cached(program, key, options))
        return CL_SUCCESS;
    cl_int status = build_source(program, source, options);
    if (key && status == CL_SUCCESS)
        cache(program, key);
    return status;
}

mb_program *mb_program_build(mb_queue *queue, const char *source, const char *options, char **log,
                             mb_error *error)
{
    if (log)
        *log = NULL;
    if (!mb_queue_ok(queue, error))
        return NULL;
    g_autoptr(mb_program) program = g_new0(mb_program, 1);
    program->queue = queue;
    program->kernels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_kernel);
    if (queue->dry)
        return g_steal_pointer(&program);

    cl_int status = build(program, source, options);
    g_autofree char *text = build_log(program);
    if (log)
        *log = g_strdup(text);
    if (status != CL_SUCCESS) {
        g_autofree char *cause = *text ? first_error(text) : mb_opencl_error_text(status);
        mb_fail(error, "build failed" MB_CAUSE "%s", cause);
        return NULL;
    }
    return g_steal_pointer(&program);
}

void mb_program_free(mb_program *program)
{
    if (!program)
        return;
    g_hash_table_destroy(program->kernels);
    if (program->handle)
        clReleaseProgram(program->handle);
    g_free(program);
}

static bool check(mb_program *program, cl_int status, const char *verb, const char *name)
{
    if (status == CL_SUCCESS)
        return true;
    g_autofree char *action = g_strdup_printf("%s kernel %s", verb, name);
    return mb_queue_check(program->queue, status, action);
}

static kernel *kernel_named(mb_program *program, const char *name)
{
    if (!program || !mb_queue_ok(program->queue, NULL))
        return NULL;
    kernel *entry = g_hash_table_lookup(program->kernels, name);
    if (entry)
        return entry;
    cl_int status = CL_SUCCESS;
    cl_kernel handle = clCreateKernel(program->handle, name, &status);
    if (!check(program, status, "create", name))
        return NULL;
    entry = g_new0(kernel, 1);
    entry->handle = handle;
    g_hash_table_insert(program->kernels, g_strdup(name), entry);
    return entry;
}

/* NVIDIA's driver says 256 of every kernel, yet fits the registers to a required size. */
static cl_int largest_group(cl_kernel handle, const mb_device *device, size_t *size)
{
    cl_int status = clGetKernelWorkGroupInfo(handle, device->handle, CL_KERNEL_WORK_GROUP_SIZE,
                                             sizeof *size, size, NULL);
    size_t required[3] = {0};
    if (strcmp(device->runtime, "NVIDIA") == 0)
        clGetKernelWorkGroupInfo(handle, device->handle, CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
                                 sizeof required, required, NULL);
    *size = MAX(*size, MIN(required[0], device->max_group));
    return status;
}

bool mb_program_kernel_info(mb_program *program, const char *name, mb_kernel_info *info,
                            mb_error *error)
{
    *info = (mb_kernel_info){0};
    const kernel *entry = kernel_named(program, name);
    if (entry) {
        cl_device_id device = program->queue->device.handle;
        cl_int status = largest_group(entry->handle, &program->queue->device, &info->max_group);
        check(program, status, "query", name);
        /* These two are only recorded, so a driver that does not report them leaves them at
         * zero. */
        clGetKernelWorkGroupInfo(entry->handle, device, CL_KERNEL_LOCAL_MEM_SIZE,
                                 sizeof info->local_bytes, &info->local_bytes, NULL);
        clGetKernelWorkGroupInfo(entry->handle, device, CL_KERNEL_PRIVATE_MEM_SIZE,
                                 sizeof info->private_bytes, &info->private_bytes, NULL);
    }
    return mb_queue_ok(program->queue, error);
}

bool mb_program_has_kernel(const mb_program *program, const char *name)
{
    cl_int status = CL_SUCCESS;
    cl_kernel handle = clCreateKernel(program->handle, name, &status);
    if (handle)
        clReleaseKernel(handle);
    return status != CL_INVALID_KERNEL_NAME;
}

static mb_parameter_info parameter_info(cl_kernel handle, cl_uint index)
{
    mb_parameter_info info = {0};
    cl_kernel_arg_address_qualifier space = 0;
    if (clGetKernelArgInfo(handle, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space, &space,
                           NULL) != CL_SUCCESS ||
        clGetKernelArgInfo(handle, index, CL_KERNEL_ARG_NAME, sizeof info.name - 1, info.name,
                           NULL) != CL_SUCCESS ||
        clGetKernelArgInfo(handle, index, CL_KERNEL_ARG_TYPE_NAME, sizeof info.type - 1, info.type,
                           NULL) != CL_SUCCESS)
        return (mb_parameter_info){0};
    info.known = true;
    info.pointer = space != CL_KERNEL_ARG_ADDRESS_PRIVATE;
    info.local = space == CL_KERNEL_ARG_ADDRESS_LOCAL;
    return info;
}

GArray *mb_program_parameters(mb_program *program, const char *name, mb_error *error)
{
    const kernel *entry = kernel_named(program, name);
    cl_uint count = 0;
    if (entry)
        check(program,
              clGetKernelInfo(entry->handle, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL),
              "query", name);
    if (!mb_queue_ok(program->queue, error))
        return NULL;
    GArray *parameters = g_array_new(FALSE, FALSE, sizeof(mb_parameter_info));
    for (cl_uint i = 0; i < count; i++) {
        mb_parameter_info info = parameter_info(entry->handle, i);
        g_array_append_val(parameters, info);
    }
    return parameters;
}

static cl_int set_argument(cl_kernel handle, cl_uint index, const mb_argument *argument)
{
    if (argument->size)
        return clSetKernelArg(handle, index, argument->size, argument->value);
    cl_mem memory = mb_buffer_handle(argument->buffer);
    return clSetKernelArg(handle, index, sizeof(cl_mem), &memory);
}

bool mb_launch(mb_program *program, const char *name, const mb_argument *arguments, size_t count,
               size_t global, size_t local)
{
    return mb_launch_shaped(program, name, arguments, count, &(mb_shape){1, {global}, {local}});
}

bool mb_launch_shaped(mb_program *program, const char *name, const mb_argument *arguments,
                      size_t count, const mb_shape *shape)
{
    if (!program || !mb_queue_ok(program->queue, NULL))
        return false;
    if (!mb_queue_announce(program->queue,
                           &(mb_operation){MB_LAUNCH_KERNEL, NULL, name, arguments, count, shape}))
        return true;
    kernel *entry = kernel_named(program, name);
    if (!entry)
        return false;
    for (cl_uint i = 0; i < count; i++)
        if (!check(program, set_argument(entry->handle, i, &arguments[i]), "pass arguments to",
                   name))
            return false;

    mb_queue *queue = program->queue;
    if (queue->launches->len == 0)
        queue->first_enqueue = mb_now();
    cl_event event = NULL;
    cl_int status = clEnqueueNDRangeKernel(queue->commands, entry->handle, shape->dimensions, NULL,
                                           shape->global, shape->local[0] ? shape->local : NULL, 0,
                                           NULL, &event);
    if (!check(program, status, "launch", name))
        return false;
    g_array_append_vals(queue->launches, &(mb_enqueued){event, !entry->launched}, 1);
    entry->launched = true;
    return true;
}
