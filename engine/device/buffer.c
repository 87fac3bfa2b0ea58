/* OpenCL buffers and images, and the transfers to and from them. queue.h declares the functions. */
#include "engine/device/opencl.h"

struct mb_buffer {
    mb_queue *queue;
    cl_mem memory;
    size_t bytes;
    size_t region[3]; /* of an image; zeros for a buffer */
};

static const size_t origin[3] = {0, 0, 0};

static bool usable(const mb_buffer *buffer)
{
    return buffer && mb_queue_ok(buffer->queue, NULL);
}

static mb_buffer *wrap_memory(mb_queue *queue, cl_mem memory, size_t bytes, cl_int status)
{
    g_autofree char *action = g_strdup_printf("allocate %zu bytes", bytes);
    if (!mb_queue_check(queue, status, action))
        return NULL;
    mb_buffer *buffer = g_new(mb_buffer, 1);
    *buffer = (mb_buffer){.queue = queue, .memory = memory, .bytes = bytes};
    queue->bytes += bytes;
    return buffer;
}

uint64_t mb_buffers_bytes(const mb_queue *queue)
{
    return queue->bytes;
}

mb_buffer *mb_buffer_new(mb_queue *queue, size_t bytes)
{
    if (!mb_queue_ok(queue, NULL))
        return NULL;
    bytes = MAX(bytes, 1); /* OpenCL has no empty buffers */
    cl_int status = CL_SUCCESS;
    cl_mem memory =
        queue->dry ? NULL : clCreateBuffer(queue->context, CL_MEM_READ_WRITE, bytes, NULL, &status);
    mb_buffer *buffer = wrap_memory(queue, memory, bytes, status);
    if (mb_buffer_zero(buffer))
        return buffer;
    mb_buffer_free(buffer);
    return NULL;
}

static mb_buffer *new_image(mb_queue *queue, cl_mem_flags access, size_t width, size_t height,
                            unsigned channels, bool real)
{
    g_assert(channels == 1 || channels == 4);
    if (!mb_queue_ok(queue, NULL))
        return NULL;
    cl_image_format format = {channels == 1 ? CL_R : CL_RGBA, real ? CL_FLOAT : CL_UNSIGNED_INT32};
    cl_image_desc shape = {
        .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = width, .image_height = height};
    cl_int status = CL_SUCCESS;
    cl_mem memory =
        queue->dry ? NULL : clCreateImage(queue->context, access, &format, &shape, NULL, &status);
    mb_buffer *image =
        wrap_memory(queue, memory, width * height * channels * sizeof(cl_uint), status);
    if (image) {
        image->region[0] = width;
        image->region[1] = height;
        image->region[2] = 1;
    }
    return image;
}

mb_buffer *mb_image_new(mb_queue *queue, size_t width, size_t height, unsigned channels, bool real)
{
    return new_image(queue, CL_MEM_READ_ONLY, width, height, channels, real);
}

mb_buffer *mb_writable_image_new(mb_queue *queue, size_t width, size_t height)
{
    return new_image(queue, CL_MEM_READ_WRITE, width, height, 4, false);
}

void mb_buffer_free(mb_buffer *buffer)
{
    if (!buffer)
        return;
    buffer->queue->bytes -= buffer->bytes;
    if (buffer->memory)
        clReleaseMemObject(buffer->memory);
    g_free(buffer);
}

cl_mem mb_buffer_handle(const mb_buffer *buffer)
{
    return buffer ? buffer->memory : NULL;
}

bool mb_buffer_write(mb_buffer *buffer, size_t offset, const void *bytes, size_t size)
{
    if (!usable(buffer))
        return false;
    if (!mb_queue_announce(buffer->queue, &(mb_operation){MB_WRITE_BUFFER, .buffer = buffer}))
        return true;
    cl_command_queue commands = buffer->queue->commands;
    cl_int status = CL_SUCCESS;
    if (buffer->region[0]) {
        g_assert(offset == 0 && size == buffer->bytes);
        status = clEnqueueWriteImage(commands, buffer->memory, CL_TRUE, origin, buffer->region, 0,
                                     0, bytes, 0, NULL, NULL);
    } else if (size > 0) {
        status = clEnqueueWriteBuffer(commands, buffer->memory, CL_TRUE, offset, size, bytes, 0,
                                      NULL, NULL);
    }
    return mb_queue_check_wait(buffer->queue, status, "copy to the device");
}

bool mb_buffer_read(mb_buffer *buffer, size_t offset, void *bytes, size_t size)
{
    if (!usable(buffer))
        return false;
    if (!mb_queue_announce(buffer->queue, &(mb_operation){MB_READ_BUFFER, .buffer = buffer}))
        return !bytes || mb_fail(&buffer->queue->error, "its launches depend on their results");
    cl_int status = size == 0 ? CL_SUCCESS
                              : clEnqueueReadBuffer(buffer->queue->commands, buffer->memory,
                                                    CL_TRUE, offset, size, bytes, 0, NULL, NULL);
    return mb_queue_check_wait(buffer->queue, status, "copy from the device");
}

bool mb_buffer_zero(mb_buffer *buffer)
{
    return mb_buffer_fill(buffer, 0);
}

bool mb_buffer_fill(mb_buffer *buffer, uint32_t word)
{
    if (!usable(buffer))
        return false;
    mb_queue *queue = buffer->queue;
    if (!mb_queue_announce(queue, &(mb_operation){MB_FILL_BUFFER, .buffer = buffer}))
        return true;
    size_t pattern = buffer->bytes % sizeof word ? 1 : sizeof word;
    cl_int status = clEnqueueFillBuffer(queue->commands, buffer->memory, &word, pattern, 0,
                                        buffer->bytes, 0, NULL, NULL);
    /* Left in the queue, it would count towards the host's time for the next launch. */
    if (status == CL_SUCCESS)
        status = clFinish(queue->commands);
    return mb_queue_check_wait(queue, status, "clear a buffer");
}

bool mb_buffer_copy(mb_buffer *to, const mb_buffer *from)
{
    if (!usable(to) || !usable(from))
        return false;
    if (to->queue->dry)
        return true;
    cl_int status = clEnqueueCopyBuffer(to->queue->commands, from->memory, to->memory, 0, 0,
                                        to->bytes, 0, NULL, NULL);
    return mb_queue_check(to->queue, status, "copy a buffer");
}
