/* An imitation of the CUDA runtime, which runs cuda/kernel.cu on the CPU. Its times mean nothing.
 *
 * It has two cards, of which the second is the shim's `rtx3090`. As on a real one, new buffers hold
 * rubbish, and a failed launch shows only when it is waited for. SHIM_CUDA names a fault; see
 * docs/testing.md. */
#include "cuda/kernel.h"
#include "engine/base/clock.h"
#include "tests/shim/cuda/language.h"

#include <fcntl.h>
#include <glib.h>
#include <stdlib.h>
#include <ucontext.h>
#include <unistd.h>

enum { STACK_BYTES = 64 << 10, RUBBISH = 0xA5, LAUNCHES_BEFORE_LOSS = 32 };

struct imitated_event {
    double moment;
    bool awaited;
};

dim3 threadIdx, blockIdx;
static GHashTable *buffers, *textures; /* their sizes, by address */
static cudaError_t sticky;

static bool has_fault(const char *name)
{
    return g_strcmp0(getenv("SHIM_CUDA"), name) == 0;
}

const char *cudaGetErrorName(cudaError_t status)
{
    return status == cudaErrorIllegalAddress ? "cudaErrorIllegalAddress" : "cudaErrorOther";
}

const char *cudaGetErrorString(G_GNUC_UNUSED cudaError_t status)
{
    return "an imitated error";
}

cudaError_t cudaDriverGetVersion(int *version)
{
    *version = has_fault("no-driver") ? 0 : has_fault("old-driver") ? 11040 : 12040;
    return cudaSuccess;
}

cudaError_t cudaRuntimeGetVersion(int *version)
{
    *version = 12020;
    return cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int *count)
{
    *count = has_fault("other-card") ? 1 : 2;
    return has_fault("old-driver") ? cudaErrorInsufficientDriver : cudaSuccess;
}

cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *card, int index)
{
    const int bus = 2 - index;
    *card = (struct cudaDeviceProp){.name = "An imitated card",
                                    .uuid.bytes = {(char)0xab, [15] = (char)bus},
                                    .major = 8,
                                    .minor = 6,
                                    .multiProcessorCount = has_fault("partitioned") ? 14 : 82,
                                    .pciBusID = bus};
    return cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int *value, G_GNUC_UNUSED enum cudaDeviceAttr attribute,
                                   G_GNUC_UNUSED int index)
{
    *value = has_fault("exclusive") ? cudaComputeModeExclusiveProcess : cudaComputeModeDefault;
    return cudaSuccess;
}

/* An exclusive card takes the same lock as under the OpenCL shim, until the process ends. */
cudaError_t cudaSetDevice(int index)
{
    buffers = g_hash_table_new(NULL, NULL);
    textures = g_hash_table_new(NULL, NULL);
    if (getenv("SHIM_DEVICES") && index != 1)
        g_error("OpenCL does not run on card %d", index);
    g_autofree char *lock = g_strconcat(getenv("SHIM_LOG"), ".rtx3090", NULL);
    return has_fault("exclusive") && lockf(open(lock, O_WRONLY | O_CREAT, 0600), F_TLOCK, 0) != 0
               ? cudaErrorDevicesUnavailable
               : cudaSuccess;
}

cudaError_t cudaDeviceSynchronize(void)
{
    return sticky;
}

cudaError_t cudaFuncGetAttributes(struct cudaFuncAttributes *attributes,
                                  G_GNUC_UNUSED const void *function)
{
    *attributes = (struct cudaFuncAttributes){0};
    return has_fault("no-code") ? cudaErrorNoKernelImageForDevice : sticky;
}

cudaError_t cudaMalloc(void **buffer, size_t bytes)
{
    if (has_fault("out-of-memory"))
        return cudaErrorMemoryAllocation;
    *buffer = memset(g_malloc(bytes), RUBBISH, bytes);
    g_hash_table_insert(buffers, *buffer, GSIZE_TO_POINTER(bytes));
    return sticky;
}

static gboolean contains(void *buffer, void *bytes, void *range)
{
    const uintptr_t *ends = range;
    return ends[0] >= (uintptr_t)buffer && ends[1] <= (uintptr_t)buffer + GPOINTER_TO_SIZE(bytes);
}

static bool holds(const void *address, size_t bytes)
{
    uintptr_t range[] = {(uintptr_t)address, (uintptr_t)address + bytes};
    return g_hash_table_find(buffers, contains, range) != NULL;
}

cudaError_t cudaFree(void *buffer)
{
    if (buffer &&
        (g_hash_table_contains(textures, buffer) || !g_hash_table_remove(buffers, buffer)))
        g_error("cudaFree of something that is no buffer, or still has a texture");
    g_free(buffer);
    return sticky;
}

cudaError_t cudaMemcpy(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind)
{
    if (holds(to, bytes) != (kind != cudaMemcpyDeviceToHost) ||
        holds(from, bytes) != (kind != cudaMemcpyHostToDevice))
        return cudaErrorInvalidValue;
    memcpy(to, from, bytes);
    return sticky;
}

cudaError_t cudaMemset(void *buffer, int value, size_t bytes)
{
    if (!holds(buffer, bytes))
        return cudaErrorInvalidValue;
    memset(buffer, value, bytes);
    return sticky;
}

/* A texture object is the address of its words. */
cudaError_t cudaCreateTextureObject(cudaTextureObject_t *texture,
                                    const struct cudaResourceDesc *resource,
                                    G_GNUC_UNUSED const struct cudaTextureDesc *reading,
                                    G_GNUC_UNUSED const void *view)
{
    const struct cudaChannelFormatDesc word = {32, 0, 0, 0, cudaChannelFormatKindSigned};
    void *words = resource->res.linear.devPtr;
    if (resource->resType != cudaResourceTypeLinear ||
        memcmp(&resource->res.linear.desc, &word, sizeof word) != 0 ||
        !holds(words, resource->res.linear.sizeInBytes))
        return cudaErrorInvalidValue;
    g_hash_table_insert(textures, words, GSIZE_TO_POINTER(resource->res.linear.sizeInBytes));
    *texture = GPOINTER_TO_SIZE(words);
    return sticky;
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texture)
{
    return g_hash_table_remove(textures, GSIZE_TO_POINTER(texture)) ? sticky
                                                                    : cudaErrorInvalidValue;
}

int imitated_fetch(cudaTextureObject_t texture, int index)
{
    const int *words = GSIZE_TO_POINTER(texture);
    if ((size_t)index < GPOINTER_TO_SIZE(g_hash_table_lookup(textures, words)) / sizeof *words)
        return words[index];
    sticky = cudaErrorIllegalAddress;
    return 0;
}

cudaError_t cudaEventCreate(cudaEvent_t *event)
{
    *event = g_new0(struct imitated_event, 1);
    return sticky;
}

cudaError_t cudaEventDestroy(cudaEvent_t event)
{
    g_free(event);
    return sticky;
}

cudaError_t cudaEventRecord(cudaEvent_t event, G_GNUC_UNUSED cudaStream_t stream)
{
    *event = (struct imitated_event){has_fault("events-zero") ? 0 : mb_now(), false};
    return cudaSuccess;
}

cudaError_t cudaEventSynchronize(cudaEvent_t event)
{
    event->awaited = true;
    return sticky;
}

cudaError_t cudaEventElapsedTime(float *milliseconds, cudaEvent_t start, cudaEvent_t end)
{
    *milliseconds = (float)(1e3 * (end->moment - start->moment));
    return end->awaited ? sticky : cudaErrorNotReady;
}

static struct {
    void (*kernel)(uint8_t *, int *, const int *, cudaTextureObject_t, uint32_t *, mb_cuda_steps);
    void **arguments;
    ucontext_t scheduler, threads[MB_CUDA_BLOCK];
    char stacks[MB_CUDA_BLOCK][STACK_BYTES];
    unsigned waiting;
} launch;

static void run_thread(void)
{
    void **given = launch.arguments;
    launch.kernel(*(void **)given[0], *(void **)given[1], *(void **)given[2],
                  *(cudaTextureObject_t *)given[3], *(void **)given[4], *(mb_cuda_steps *)given[5]);
}

void imitated_barrier(void)
{
    launch.waiting++;
    swapcontext(&launch.threads[threadIdx.x], &launch.scheduler);
}

static void prepare_thread(unsigned index)
{
    ucontext_t *thread = &launch.threads[index];
    getcontext(thread);
    thread->uc_stack.ss_sp = launch.stacks[index];
    thread->uc_stack.ss_size = STACK_BYTES;
    thread->uc_link = &launch.scheduler;
    makecontext(thread, run_thread, 0);
}

static void run_block(void)
{
    for (unsigned i = 0; i < MB_CUDA_BLOCK; i++)
        prepare_thread(i);
    do {
        launch.waiting = 0;
        for (threadIdx.x = 0; threadIdx.x < MB_CUDA_BLOCK; threadIdx.x++)
            swapcontext(&launch.scheduler, &launch.threads[threadIdx.x]);
    } while (launch.waiting == MB_CUDA_BLOCK);
    if (launch.waiting)
        g_error("only %u threads of a block reach a barrier", launch.waiting);
}

/* The faults of a launch strike only the first variant. */
cudaError_t cudaLaunchKernel(const void *function, dim3 grid, dim3 block, void **arguments,
                             G_GNUC_UNUSED size_t shared_bytes, G_GNUC_UNUSED cudaStream_t stream)
{
    static unsigned launches;
    if (block.x != MB_CUDA_BLOCK || block.y * block.z * grid.y * grid.z != 1 || grid.x == 0)
        return cudaErrorInvalidValue;
    const bool struck = function == mb_cuda_kernels[0].function;
    if (struck && has_fault("crash"))
        abort();
    while (struck && has_fault("hang"))
        pause();
    if (struck && ++launches > LAUNCHES_BEFORE_LOSS && has_fault("lost-card"))
        sticky = cudaErrorIllegalAddress;
    memcpy((void *)&launch.kernel, (const void *)&function, sizeof function);
    launch.arguments = arguments;
    for (blockIdx.x = 0; blockIdx.x < grid.x; blockIdx.x++)
        run_block();
    return cudaSuccess;
}
