/* The names of OpenCL's error codes, and what they usually mean. */
#include "engine/device/opencl.h"

#define STATUS(name) name, #name
#define RESET "the device ran out of resources, was lost, or was reset by its watchdog"

static const struct {
    cl_int status;
    const char *name, *meaning;
} statuses[] = {
    {STATUS(CL_DEVICE_NOT_FOUND), "the device was lost"},
    {STATUS(CL_DEVICE_NOT_AVAILABLE), "the device was lost, or another process has it to itself"},
    {STATUS(CL_COMPILER_NOT_AVAILABLE), "the driver has no compiler"},
    {STATUS(CL_MEM_OBJECT_ALLOCATION_FAILURE), "the device's memory is full"},
    {STATUS(CL_OUT_OF_RESOURCES), RESET},
    {STATUS(CL_OUT_OF_HOST_MEMORY), "the host's memory is full"},
    {STATUS(CL_IMAGE_FORMAT_NOT_SUPPORTED), NULL},
    {STATUS(CL_BUILD_PROGRAM_FAILURE), NULL},
    {STATUS(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST), RESET},
    {STATUS(CL_INVALID_VALUE), NULL},
    {STATUS(CL_INVALID_DEVICE), NULL},
    {STATUS(CL_INVALID_CONTEXT), NULL},
    {STATUS(CL_INVALID_QUEUE_PROPERTIES), NULL},
    {STATUS(CL_INVALID_COMMAND_QUEUE), "the device was lost, or was reset by its watchdog"},
    {STATUS(CL_INVALID_MEM_OBJECT), NULL},
    {STATUS(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR), NULL},
    {STATUS(CL_INVALID_IMAGE_SIZE), "the image is larger than the device allows"},
    {STATUS(CL_INVALID_BINARY), NULL},
    {STATUS(CL_INVALID_BUILD_OPTIONS), NULL},
    {STATUS(CL_INVALID_PROGRAM_EXECUTABLE), NULL},
    {STATUS(CL_INVALID_KERNEL_NAME), "the program has no such kernel"},
    {STATUS(CL_INVALID_ARG_INDEX), NULL},
    {STATUS(CL_INVALID_ARG_VALUE), NULL},
    {STATUS(CL_INVALID_ARG_SIZE), NULL},
    {STATUS(CL_INVALID_KERNEL_ARGS), NULL},
    {STATUS(CL_INVALID_WORK_GROUP_SIZE), "this kernel cannot run in groups of that size"},
    {STATUS(CL_INVALID_WORK_ITEM_SIZE), "this kernel cannot run in groups of that size"},
    {STATUS(CL_INVALID_OPERATION), NULL},
    {STATUS(CL_INVALID_BUFFER_SIZE), "the buffer is larger than the device allows"},
    {STATUS(CL_INVALID_GLOBAL_WORK_SIZE), NULL},
};

char *mb_opencl_error_text(cl_int status)
{
    for (size_t i = 0; i < G_N_ELEMENTS(statuses); i++) {
        if (statuses[i].status != status)
            continue;
        if (!statuses[i].meaning)
            return g_strdup_printf("%s (%d)", statuses[i].name, status);
        return g_strdup_printf("%s (%d); %s", statuses[i].name, status, statuses[i].meaning);
    }
    return g_strdup_printf("OpenCL error %d", status);
}
