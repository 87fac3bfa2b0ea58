/* A user's program: it knows the best.h and best.cl of `best --format ship` for muca-ising2d, and
 * nothing else of muca-bench.
 *
 * Usage: shipped L WALKERS STEPS SEED [OPTIONS], in a folder with best.cl and the raw arrays spins,
 * bin and table. It advances the walkers on the first device, and leaves the arrays spins, bin and
 * tally. OPTIONS are added to the header's. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include "best.h"

enum { MOST_BUFFERS = 64, LARGEST_FILE = 1 << 22 };

static cl_context context;
static cl_command_queue queue;
static cl_program kernels;
static cl_mem memory[MOST_BUFFERS];
static char bytes[LARGEST_FILE];
static cl_uint step, steps, seed;

static void require(int holds, const char *what)
{
    if (!holds) {
        fprintf(stderr, "shipped: %s failed\n", what);
        exit(1);
    }
}

static size_t read_bytes(const char *path)
{
    FILE *file = fopen(path, "rb");
    require(file != NULL, path);
    size_t size = fread(bytes, 1, sizeof bytes, file);
    require(fclose(file) == 0 && size < sizeof bytes, path);
    return size;
}

static void build(cl_device_id device, const char *options, const char *more)
{
    char all[4096];
    snprintf(all, sizeof all, "%s %s", options, more);
    bytes[read_bytes("best.cl")] = '\0';
    kernels = clCreateProgramWithSource(context, 1, &(const char *){bytes}, NULL, NULL);
    if (clBuildProgram(kernels, 1, &device, all, NULL, NULL) == CL_SUCCESS)
        return;
    clGetProgramBuildInfo(kernels, device, CL_PROGRAM_BUILD_LOG, sizeof bytes, bytes, NULL);
    fprintf(stderr, "%.2000s\n", bytes);
    require(0, "building best.cl");
}

static void fill(cl_mem buffer, size_t size, cl_uint word)
{
    require(!clEnqueueFillBuffer(queue, buffer, &word, sizeof word, 0, size, 0, NULL, NULL),
            "filling a buffer");
}

static cl_mem allocate(const muca_bench_buffer *buffer)
{
    if (buffer->width) {
        cl_image_format format = {buffer->channels == 1 ? CL_R : CL_RGBA, CL_UNSIGNED_INT32};
        cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D,
                               .image_width = buffer->width,
                               .image_height = buffer->height};
        return clCreateImage(context, CL_MEM_READ_ONLY, &format, &shape, NULL, NULL);
    }
    cl_mem created = clCreateBuffer(context, CL_MEM_READ_WRITE, buffer->bytes, NULL, NULL);
    fill(created, buffer->bytes, buffer->fill);
    return created;
}

static void write_buffer(const muca_bench_buffer *buffer, cl_mem to)
{
    const size_t origin[3] = {0}, region[3] = {buffer->width, buffer->height, 1};
    memset(bytes, 0, sizeof bytes);
    const size_t size = read_bytes(buffer->name);
    require(
        buffer->width
            ? !clEnqueueWriteImage(queue, to, CL_TRUE, origin, region, 0, 0, bytes, 0, NULL, NULL)
            : size == buffer->data_bytes &&
                  !clEnqueueWriteBuffer(queue, to, CL_TRUE, 0, size, bytes, 0, NULL, NULL),
        buffer->name);
}

static void read_buffer(const muca_bench_buffer *buffer, cl_mem from)
{
    const size_t size = buffer->data_bytes;
    require(size <= sizeof bytes &&
                !clEnqueueReadBuffer(queue, from, CL_TRUE, 0, size, bytes, 0, NULL, NULL),
            buffer->name);
    FILE *file = fopen(buffer->name, "wb");
    require(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0, buffer->name);
}

/* As each argument's `meaning` says. The first walker and `float_sites` stay 0. */
static void work_out(muca_bench_argument *scalar)
{
    if (strcmp(scalar->name, "counter") == 0) {
        scalar->value[0] = step / 4;
        scalar->value[1] = seed;
    } else if (strcmp(scalar->name, "begin") == 0) {
        scalar->value[0] = step % 4;
    } else if (strcmp(scalar->name, "end") == 0) {
        scalar->value[0] = step % 4 + steps;
    }
}

static void launch(const muca_bench_command *command)
{
    cl_kernel kernel = clCreateKernel(kernels, command->kernel, NULL);
    for (cl_uint i = 0; i < command->argument_count; i++) {
        muca_bench_argument argument = command->arguments[i];
        if (argument.varies)
            work_out(&argument);
        require(argument.kind == MUCA_BENCH_BUFFER
                    ? !clSetKernelArg(kernel, i, sizeof(cl_mem), &memory[argument.buffer])
                    : !clSetKernelArg(kernel, i, argument.bytes, argument.value),
                argument.name);
    }
    cl_event done = NULL;
    require(!clEnqueueNDRangeKernel(queue, kernel, command->dimensions, NULL, command->global_sizes,
                                    command->local_sizes, 0, NULL, &done) &&
                !clFinish(queue),
            command->kernel);
    clReleaseEvent(done);
    clReleaseKernel(kernel);
}

static void run(const muca_bench_program *program, muca_bench_stage stage)
{
    for (size_t i = 0; i < stage.count; i++) {
        const muca_bench_command *command = &stage.commands[i];
        const muca_bench_buffer *buffer = &program->buffers[command->buffer];
        cl_mem own = memory[command->buffer];
        if (step % program->cycle < command->first || step % program->cycle > command->last)
            continue;
        switch (command->action) {
        case MUCA_BENCH_LAUNCH:
            launch(command);
            break;
        case MUCA_BENCH_WRITE:
            write_buffer(buffer, own);
            break;
        case MUCA_BENCH_READ:
            read_buffer(buffer, own);
            break;
        case MUCA_BENCH_ZERO:
            fill(own, buffer->bytes, 0);
            break;
        case MUCA_BENCH_SWAP:
            memory[command->buffer] = memory[command->other];
            memory[command->other] = own;
            break;
        }
    }
}

int main(int argc, char **argv)
{
    static const char *const matches[] = {"device", "architecture", "vendor", "default"};
    require(argc == 5 || argc == 6, "reading the arguments");
    cl_platform_id platform = NULL;
    cl_device_id id = NULL;
    require(!clGetPlatformIDs(1, &platform, NULL) &&
                !clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &id, NULL),
            "finding a device");
    context = clCreateContext(NULL, 1, &id, NULL, NULL, NULL);
    queue = clCreateCommandQueue(context, id, 0, NULL);

    const muca_bench_device device = muca_bench_query(context, id);
    const muca_bench_entry *entry =
        muca_bench_find(&device, strtol(argv[1], NULL, 10), strtoul(argv[2], NULL, 10));
    const muca_bench_program *program = muca_bench_describe(entry);
    require(program != NULL, "finding a launch");
    printf("match: %s, tuned at L=%ld, verified: %d, timed: %d\n", matches[entry->match],
           entry->tuned_L, entry->verified, entry->timed);
    build(id, entry->options, argc == 6 ? argv[5] : "");
    for (size_t i = 0; i < program->buffer_count; i++)
        memory[i] = allocate(&program->buffers[i]);

    /* Short launches keep clear of a display's watchdog. */
    const cl_uint total = (cl_uint)strtoul(argv[3], NULL, 10);
    const cl_uint most = program->launch_steps < 101 ? (cl_uint)program->launch_steps : 101;
    require(!program->tally_steps || total <= program->tally_steps, "counting so many steps");
    seed = (cl_uint)strtoul(argv[4], NULL, 10);
    run(program, program->set_up);
    for (; step < total; step += steps) {
        steps = total - step < most ? total - step : most;
        run(program, program->step);
    }
    run(program, program->read_out);
    return 0;
}
