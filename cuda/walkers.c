#include "cuda/walkers.h"

#include "cuda/card.h"
#include "engine/base/clock.h"
#include "engine/device/event_timing.h"
#include "kernels/muca-ising2d/model.h"

#include <string.h>

struct mb_cuda_walkers {
    const mb_cuda_kernel *kernel;
    const mb_cuda_start *start;
    uint64_t step;
    void *lattices, *bins, *table, *totals;
    cudaTextureObject_t texture;
    cudaEvent_t began, ended;
};

static mb_clock_trust trust; /* of the card's events */

static size_t block_bytes(const mb_walk *walk)
{
    return MB_CUDA_BLOCK * walk->sites;
}

static size_t totals_bytes(const mb_walk *walk)
{
    return 2 * walk->bins * sizeof(uint32_t);
}

static bool allocate(void **buffer, size_t bytes, mb_error *error)
{
    return mb_cuda_ok(cudaMalloc(buffer, bytes), "allocating a buffer", error);
}

static bool copy(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind,
                 mb_error *error)
{
    return mb_cuda_ok(cudaMemcpy(to, from, bytes, kind), "copying a buffer", error);
}

static bool new_copy(void **buffer, const void *from, size_t bytes, enum cudaMemcpyKind kind,
                     mb_error *error)
{
    return allocate(buffer, bytes, error) && copy(*buffer, from, bytes, kind, error);
}

/* Threads without a walker have all spins down, and are parked where nothing moves them. */
static bool upload_start(mb_cuda_start *start, mb_error *error)
{
    const mb_walk *walk = mb_walk_of(start->problem);
    const size_t walkers = start->state->walkers;
    g_autofree uint32_t *bins = g_new(uint32_t, start->threads);
    memcpy(bins, mb_data(start->state, MB_WALK_BIN), walkers * sizeof *bins);
    for (size_t w = walkers; w < start->threads; w++)
        bins[w] = (uint32_t)mb_walk_parked(walk);
    bool ok = new_copy(&start->bins, bins, start->threads * sizeof *bins, cudaMemcpyHostToDevice,
                       error) &&
              allocate(&start->lattices, start->threads * walk->sites, error);
    for (size_t first = 0; ok && first < walkers; first += MB_CUDA_BLOCK) {
        g_autofree uint8_t *block = g_malloc0(block_bytes(walk));
        for (size_t thread = 0; thread < MIN(MB_CUDA_BLOCK, walkers - first); thread++) {
            const uint32_t *spins = mb_walk_spins(walk, start->state, first + thread);
            for (size_t site = 0; site < walk->sites; site++)
                block[site * MB_CUDA_BLOCK + thread] = (uint8_t)mb_ising_spin(spins, site);
        }
        ok = copy((uint8_t *)start->lattices + first * walk->sites, block, block_bytes(walk),
                  cudaMemcpyHostToDevice, error);
    }
    return ok;
}

mb_cuda_start *mb_cuda_start_new(const json_t *problem, mb_error *error)
{
    g_autoptr(mb_cuda_start) start = g_new0(mb_cuda_start, 1);
    json_auto_t *own = json_deep_copy(problem);
    start->problem = mb_problem_new(&mb_muca_ising2d, own);
    start->threads = mb_round_up(start->problem->walkers, MB_CUDA_BLOCK);
    start->state = mb_typical_state(start->problem, error);
    return start->state && upload_start(start, error) ? g_steal_pointer(&start) : NULL;
}

void mb_cuda_start_free(mb_cuda_start *start)
{
    if (!start)
        return;
    mb_problem_free(start->problem);
    mb_state_free(start->state);
    (void)cudaFree(start->lattices);
    (void)cudaFree(start->bins);
    g_free(start);
}

/* A texture over the table's own buffer, whose words it returns as they are. */
static bool new_texture(mb_cuda_walkers *self, size_t bytes, mb_error *error)
{
    struct cudaResourceDesc resource;
    struct cudaTextureDesc reading;
    memset(&resource, 0, sizeof resource);
    memset(&reading, 0, sizeof reading);
    resource.resType = cudaResourceTypeLinear;
    resource.res.linear.devPtr = self->table;
    resource.res.linear.desc.x = 32;
    resource.res.linear.desc.f = cudaChannelFormatKindSigned;
    resource.res.linear.sizeInBytes = bytes;
    reading.readMode = cudaReadModeElementType;
    return mb_cuda_ok(cudaCreateTextureObject(&self->texture, &resource, &reading, NULL),
                      "making the texture", error);
}

mb_cuda_walkers *mb_cuda_walkers_new(const mb_cuda_kernel *kernel, const mb_cuda_start *start,
                                     mb_error *error)
{
    const mb_walk *walk = mb_walk_of(start->problem);
    const size_t table_bytes = walk->entries * sizeof(uint32_t);
    g_autoptr(mb_cuda_walkers) self = g_new(mb_cuda_walkers, 1);
    *self = (mb_cuda_walkers){.kernel = kernel, .start = start, .step = start->state->step};
    const bool ok = new_copy(&self->lattices, start->lattices, start->threads * walk->sites,
                             cudaMemcpyDeviceToDevice, error) &&
                    new_copy(&self->bins, start->bins, start->threads * sizeof(uint32_t),
                             cudaMemcpyDeviceToDevice, error) &&
                    new_copy(&self->table, mb_data(start->state, MB_WALK_TABLE), table_bytes,
                             cudaMemcpyHostToDevice, error) &&
                    allocate(&self->totals, totals_bytes(walk), error) &&
                    (!kernel->texture || new_texture(self, table_bytes, error)) &&
                    mb_cuda_ok(cudaEventCreate(&self->began), "making an event", error) &&
                    mb_cuda_ok(cudaEventCreate(&self->ended), "making an event", error);
    return ok ? g_steal_pointer(&self) : NULL;
}

/* An error here is one that a launch has reported already. */
void mb_cuda_walkers_free(mb_cuda_walkers *walkers)
{
    if (!walkers)
        return;
    if (walkers->began)
        (void)cudaEventDestroy(walkers->began);
    if (walkers->ended)
        (void)cudaEventDestroy(walkers->ended);
    if (walkers->texture)
        (void)cudaDestroyTextureObject(walkers->texture);
    (void)cudaFree(walkers->lattices);
    (void)cudaFree(walkers->bins);
    (void)cudaFree(walkers->table);
    (void)cudaFree(walkers->totals);
    g_free(walkers);
}

/* As in kernels/families/muca/plan.c. A launch runs up to six idle steps too. */
uint64_t mb_cuda_max_steps(const mb_cuda_kernel *kernel, const mb_cuda_start *start)
{
    return INT32_MAX / (kernel->shared_histogram ? MB_CUDA_BLOCK : start->threads) - 8;
}

static bool run_kernel(mb_cuda_walkers *self, uint64_t steps, mb_timing *timing, mb_error *error)
{
    const mb_state *first = self->start->state;
    const mb_walk_stream *stream = mb_data(first, MB_WALK_STREAM);
    const mb_block counter = mb_stream_counter(stream->seed, stream->epoch, self->step);
    mb_cuda_steps run = {.first_walker = (uint32_t)first->first,
                         .begin = (uint32_t)(self->step % 4),
                         .end = (uint32_t)(self->step % 4 + steps),
                         .float_sites = stream->float_sites};
    memcpy(run.counter, counter.word, sizeof run.counter);
    void *arguments[] = {&self->lattices, &self->bins,   &self->table,
                         &self->texture,  &self->totals, &run};
    const dim3 grid = {(unsigned)(self->start->threads / MB_CUDA_BLOCK), 1, 1};
    const dim3 block = {MB_CUDA_BLOCK, 1, 1};

    float milliseconds = 0;
    const double began = mb_now();
    if (!mb_cuda_ok(cudaEventRecord(self->began, NULL), "timing the kernel", error) ||
        !mb_cuda_ok(cudaLaunchKernel(self->kernel->function, grid, block, arguments, 0, NULL),
                    "launching the kernel", error) ||
        !mb_cuda_ok(cudaEventRecord(self->ended, NULL), "running the kernel", error) ||
        !mb_cuda_ok(cudaEventSynchronize(self->ended), "running the kernel", error))
        return false;
    mb_event_times reading = {.host = mb_now() - began};
    if (!mb_cuda_ok(cudaEventElapsedTime(&milliseconds, self->began, self->ended),
                    "timing the kernel", error))
        return false;
    mb_event_times_add(&reading, 0, 1e-3 * milliseconds, false);
    const bool credible = mb_events_credible(&reading, &trust);
    *timing = (mb_timing){.seconds = credible ? reading.span : reading.host,
                          .event_seconds = reading.events,
                          .host_seconds = reading.host,
                          .host_clock = !credible,
                          .work = (double)steps * (double)first->walkers};
    self->step += steps;
    return true;
}

bool mb_cuda_launch(mb_cuda_walkers *walkers, uint64_t steps, mb_state *into, mb_timing *timing,
                    mb_error *error)
{
    const mb_cuda_start *start = walkers->start;
    const mb_walk *walk = mb_walk_of(start->problem);
    g_assert(steps <=
             MIN(mb_cuda_max_steps(walkers->kernel, start), mb_stream_room(walkers->step)));
    g_autofree uint32_t *words = g_malloc(totals_bytes(walk));
    /* Copies and cudaMemset may return early, and must not be timed. */
    if (!mb_cuda_ok(cudaMemset(walkers->totals, 0, totals_bytes(walk)), "clearing the histogram",
                    error) ||
        !mb_cuda_ok(cudaDeviceSynchronize(), "copying a buffer", error) ||
        !run_kernel(walkers, steps, timing, error) ||
        !copy(words, walkers->totals, totals_bytes(walk), cudaMemcpyDeviceToHost, error))
        return false;
    uint64_t *tally = mb_data(into, MB_WALK_TALLY);
    for (size_t bin = 0; bin < walk->bins; bin++)
        tally[bin] += words[2 * bin] | (uint64_t)words[2 * bin + 1] << 32;
    tally[mb_walk_parked(walk)] -= (start->threads - into->walkers) * steps;
    into->step = walkers->step;
    return true;
}

bool mb_cuda_save(const mb_cuda_walkers *walkers, mb_state *into, mb_error *error)
{
    const mb_walk *walk = mb_walk_of(walkers->start->problem);
    g_autofree uint8_t *block = g_malloc(block_bytes(walk));
    for (size_t first = 0; first < into->walkers; first += MB_CUDA_BLOCK) {
        if (!copy(block, (const uint8_t *)walkers->lattices + first * walk->sites,
                  block_bytes(walk), cudaMemcpyDeviceToHost, error))
            return false;
        for (size_t thread = 0; thread < MIN(MB_CUDA_BLOCK, into->walkers - first); thread++) {
            uint32_t *spins = mb_walk_spins(walk, into, first + thread);
            memset(spins, 0, walk->words * sizeof *spins);
            for (size_t site = 0; site < walk->sites; site++)
                spins[site / 32] |= (uint32_t)block[site * MB_CUDA_BLOCK + thread] << site % 32;
        }
    }
    return copy(mb_data(into, MB_WALK_BIN), walkers->bins, into->walkers * sizeof(uint32_t),
                cudaMemcpyDeviceToHost, error);
}
