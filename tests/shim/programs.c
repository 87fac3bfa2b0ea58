/* The compiler. Its "binaries" are the source, because PoCL's own are slow to make. */
#include "tests/shim/shim.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static shim_program *_Atomic newest; /* none is ever freed, and PoCL may reuse a handle */

static shim_program *find(cl_program handle)
{
    shim_program *program = newest;
    while (program->handle != handle)
        program = program->older;
    return program;
}

shim_program *shim_program_of(cl_kernel kernel)
{
    cl_program handle = NULL;
    clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof handle, &handle, NULL);
    return find(handle);
}

static bool lacks(const char *extension)
{
    return shim_current()->name && !strstr(shim_current()->extensions, extension);
}

/* Takes `source`. What the device lacks is defined away, so that using it fails to compile. */
static cl_program create(cl_context context, char *source, bool from_binary, cl_int *status)
{
    const char *parts[] = {
        lacks("cl_khr_fp64") ? "#undef cl_khr_fp64\n#define double no_fp64\n" : "\n",
        lacks("cl_khr_int64_base_atomics")
            ? "#undef atom_add\n#define atom_add no_atomics\n#undef atom_inc\n"
              "#define atom_inc no_atomics\n"
            : "\n",
        source,
    };
    cl_program handle =
        REAL(clCreateProgramWithSource)(context, G_N_ELEMENTS(parts), parts, NULL, status);
    shim_program *program = g_new(shim_program, 1);
    *program = (shim_program){
        .handle = handle, .source = source, .from_binary = from_binary, .older = newest};
    while (!atomic_compare_exchange_weak(&newest, &program->older, program))
        continue;
    return handle;
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **strings,
                                     const size_t *lengths, cl_int *status)
{
    g_assert(count == 1 && !lengths);
    return create(context, g_strdup(strings[0]), false, status);
}

cl_program clCreateProgramWithBinary(cl_context context, cl_uint count G_GNUC_UNUSED,
                                     const cl_device_id *devices G_GNUC_UNUSED,
                                     const size_t *lengths, const unsigned char **binaries,
                                     cl_int *binary_status G_GNUC_UNUSED, cl_int *status)
{
    return create(context, g_strndup((const char *)binaries[0], lengths[0]), true, status);
}

cl_int clGetProgramInfo(cl_program handle, cl_program_info what, size_t room, void *out,
                        size_t *size)
{
    const shim_program *program = find(handle);
    size_t length = strlen(program->source);
    if (what == CL_PROGRAM_BINARY_SIZES)
        return shim_answer(&length, sizeof length, room, out, size);
    if (what == CL_PROGRAM_BINARIES)
        return shim_answer(program->source, length, length, *(void **)out, NULL);
    return REAL(clGetProgramInfo)(handle, what, room, out, size);
}

static bool local_memory_fits(cl_program handle)
{
    cl_kernel kernels[16];
    cl_uint count = 0;
    clCreateKernelsInProgram(handle, G_N_ELEMENTS(kernels), kernels, &count);
    bool fits = true;
    for (cl_uint i = 0; i < count; i++) {
        cl_ulong bytes = 0;
        clGetKernelWorkGroupInfo(kernels[i], NULL, CL_KERNEL_LOCAL_MEM_SIZE, sizeof bytes, &bytes,
                                 NULL);
        fits &= bytes <= shim_current()->local;
        clReleaseKernel(kernels[i]);
    }
    return fits;
}

cl_int clBuildProgram(cl_program handle, cl_uint count G_GNUC_UNUSED,
                      const cl_device_id *devices G_GNUC_UNUSED, const char *options,
                      void (*notify)(cl_program, void *), void *data)
{
    shim_program *program = find(handle);
    program->options = g_strdup(options);
    shim_log("%s: %s", program->from_binary ? "binary" : "source", options);
    if (program->from_binary && shim_fault("binary-refused", options))
        return CL_INVALID_BINARY;
    if (shim_fault("compiler-crash", options))
        shim_crash();
    if (shim_fault("compiler-hang", options))
        shim_hang();
    if (shim_fault("compiler-exit", options)) {
        (void)fflush(NULL); /* it waits for every stream, as exit itself does in newer glibc */
        exit(0);
    }
    if (shim_fault("compiler-error", options)) {
        program->log = "note: while selecting instructions\nerror: ran out of registers";
        return CL_BUILD_PROGRAM_FAILURE;
    }
    g_autofree char *extended = g_strconcat(options, " -cl-kernel-arg-info", NULL);
    cl_int status = REAL(clBuildProgram)(handle, 0, NULL, extended, notify, data);
    if (status == CL_SUCCESS && shim_current()->name && !local_memory_fits(handle)) {
        program->log = "error: local memory exceeds the limit";
        return shim_violation(CL_BUILD_PROGRAM_FAILURE, "local memory");
    }
    return status;
}

cl_int clGetProgramBuildInfo(cl_program handle, cl_device_id device G_GNUC_UNUSED,
                             cl_program_build_info what, size_t room, void *out, size_t *size)
{
    const shim_program *program = find(handle);
    if (what == CL_PROGRAM_BUILD_LOG && program->log)
        return shim_answer(program->log, strlen(program->log) + 1, room, out, size);
    return REAL(clGetProgramBuildInfo)(handle, shim_real_device(), what, room, out, size);
}

size_t shim_largest_group(cl_kernel kernel)
{
    const shim_profile *profile = shim_current();
    size_t sizes[3] = {0};
    cl_kernel_work_group_info what =
        profile->name ? CL_KERNEL_COMPILE_WORK_GROUP_SIZE : CL_KERNEL_WORK_GROUP_SIZE;
    REAL(clGetKernelWorkGroupInfo)(kernel, shim_real_device(), what, sizeof sizes, sizes, NULL);
    return profile->name ? MAX(profile->group, MIN(sizes[0], profile->required_group)) : sizes[0];
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device G_GNUC_UNUSED,
                                cl_kernel_work_group_info what, size_t room, void *out,
                                size_t *size)
{
    if (what != CL_KERNEL_WORK_GROUP_SIZE)
        return REAL(clGetKernelWorkGroupInfo)(kernel, shim_real_device(), what, room, out, size);
    size_t limit = shim_fault("groups-understated", NULL) ? 256 : shim_largest_group(kernel);
    return shim_answer(&limit, sizeof limit, room, out, size);
}
