/* A user's program: it knows the exported best.h and best.cl, and nothing else of muca-bench.
 *
 * Usage: walk L STEPS SEED, in a folder with best.cl and the raw arrays spins, bin and table.
 * It advances the walkers on the device that the header has an entry for, and leaves the arrays
 * spins, bin and tally. The walkers must fill whole work-groups. */
#define CL_TARGET_OPENCL_VERSION 120
#include "best.h"

#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST = 16, LARGEST_FILE = 1 << 22 };

static cl_context context;
static cl_command_queue queue;
static char bytes[LARGEST_FILE];

static void require(int holds, const char *what)
{
    if (!holds) {
        fprintf(stderr, "walk: %s failed\n", what);
        exit(1);
    }
}

static const muca_bench_entry *find_device(long L, cl_device_id *found)
{
    cl_platform_id platforms[MOST];
    cl_uint platform_count = 0;
    clGetPlatformIDs(MOST, platforms, &platform_count);
    for (cl_uint i = 0; i < platform_count && i < MOST; i++) {
        cl_device_id devices[MOST];
        cl_uint count = 0;
        clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, MOST, devices, &count);
        for (cl_uint j = 0; j < count && j < MOST; j++) {
            char name[1024] = "";
            clGetDeviceInfo(devices[j], CL_DEVICE_NAME, sizeof name, name, NULL);
            *found = devices[j];
            if (muca_bench_best(name, L))
                return muca_bench_best(name, L);
        }
    }
    return NULL;
}

static size_t read_bytes(const char *path)
{
    FILE *file = fopen(path, "rb");
    require(file != NULL, path);
    size_t size = fread(bytes, 1, sizeof bytes, file);
    require(fclose(file) == 0 && size < sizeof bytes, path);
    return size;
}

static cl_mem buffer_of(size_t size)
{
    require(size <= sizeof bytes, "allocating");
    return clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, size, bytes, NULL);
}

static void save(cl_mem buffer, const char *path)
{
    size_t size = 0;
    clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof size, &size, NULL);
    require(!clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, size, bytes, 0, NULL, NULL), path);
    FILE *file = fopen(path, "wb");
    require(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0, path);
}

typedef struct {
    size_t size;
    const void *value;
} argument;

#define BUFFER(buffer)        \
  {                           \
    sizeof(cl_mem), &(buffer) \
  }
#define VALUE(value)        \
  {                         \
    sizeof(value), &(value) \
  }

/* `arguments` ends with one of size 0. */
static void launch(cl_program program, const char *name, const argument *arguments, size_t global,
                   size_t local)
{
    cl_kernel kernel = clCreateKernel(program, name, NULL);
    for (cl_uint i = 0; arguments[i].size; i++)
        require(!clSetKernelArg(kernel, i, arguments[i].size, arguments[i].value), name);
    require(!clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, &local, 0, NULL, NULL), name);
    clReleaseKernel(kernel);
}

int main(int argc, char **argv)
{
    require(argc == 4, "reading the arguments");
    cl_device_id device = NULL;
    const muca_bench_entry *best = find_device(strtol(argv[1], NULL, 10), &device);
    require(best != NULL, "finding the device in best.h");
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = clCreateCommandQueue(context, device, 0, NULL);

    size_t sites = (size_t)(best->L * best->L);
    cl_mem lattices = buffer_of(best->walkers * sites); /* enough for any layout */
    cl_mem totals = buffer_of((sites + 1) * sizeof(cl_ulong));
    cl_mem plain = buffer_of(read_bytes("spins"));
    cl_mem bins = buffer_of(read_bytes("bin"));
    cl_mem table = buffer_of(read_bytes("table"));

    size_t length = read_bytes("best.cl");
    cl_program program =
        clCreateProgramWithSource(context, 1, &(const char *){bytes}, &length, NULL);
    require(!clBuildProgram(program, 1, &device, "", NULL, NULL), "building best.cl");

    const cl_uint zero = 0;
    const cl_uint items = (cl_uint)best->global_size;
    const cl_uint steps = (cl_uint)strtoul(argv[2], NULL, 10);
    const cl_uint4 counter = {{0, (cl_uint)strtoul(argv[3], NULL, 10), 0, 0xBADC0DED}};
    cl_uint to_plain = 0;
    const argument convert[] = {BUFFER(lattices), BUFFER(plain),   VALUE(zero),
                                VALUE(items),     VALUE(to_plain), {0}};
    const argument walk[] = {
        BUFFER(lattices), BUFFER(bins), BUFFER(table), BUFFER(totals), VALUE(zero),
        VALUE(counter),   VALUE(zero),  VALUE(steps),  VALUE(zero),    {0}};
    launch(program, "convert", convert, 64, 1);
    launch(program, best->kernel, walk, best->global_size, best->local_size);
    to_plain = 1;
    launch(program, "convert", convert, 64, 1);
    save(plain, "spins");
    save(bins, "bin");
    save(totals, "tally");
    return 0;
}
