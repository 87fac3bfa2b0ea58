/* What a workload's host code sees of a variant on a device: its table of buffers, and the means to
 * launch its kernels. */
#ifndef MB_WORKLOAD_HOST_H
#define MB_WORKLOAD_HOST_H

#include "engine/base/integers.h"
#include "engine/workload/variant.h"

enum { MB_MAX_BUFFERS = 64 };

typedef struct {
    const mb_problem *problem;
    void *values; /* the variant's, in which host code may also keep what it needs to remember */
    const mb_plan *plan;
    mb_queue *queue;
    mb_program *program;

    /* By row of the table, ready to be passed to a kernel. Two of one size may be swapped. */
    mb_argument buffers[MB_MAX_BUFFERS];

    mb_state *shared; /* a copy of the MB_SHARED fields that no buffer holds */
    uint64_t first;   /* the first walker's number */
    uint64_t step;    /* `launch` may advance it as it goes. Afterwards the engine sets it */
    uint64_t tallied; /* the steps that the device's tallies hold */

    /* The units of work in this launch. `launch` changes it if it has done more or less than the
     * problem's `work` for each step and walker. */
    double work;

    bool measured; /* for mb_host_measure, with the step at which it was */
    uint64_t measured_at;
    bool unmeasured; /* mb_host_measure does nothing, as steps are being recorded */
} mb_host;

/* Enqueue a kernel, in work-groups of the plan's size, with its arguments listed in place. */
#define MB_LAUNCH(host, kernel, global, ...)                             \
  mb_launch((host)->program, kernel, (const mb_argument[]){__VA_ARGS__}, \
            G_N_ELEMENTS(((const mb_argument[]){__VA_ARGS__})), global, (host)->plan->local)

/* The arguments that most kernels have. */
#define MB_FIRST_WALKER(host) \
  mb_meaning(MB_UINT((host)->first), "the number of the first walker = first_walker")
#define MB_FIRST_CELL(host, shape)                   \
  mb_meaning(MB_UINT((host)->first *(shape)->cells), \
             "the number of the first cell = first_walker * cells / walkers")
#define MB_SEED(seed) mb_meaning(MB_UINT(seed), "the seed = seed")
#define MB_STEP(host) mb_meaning(MB_VALUE((host)->step), "the steps made so far = step")
#define MB_STEP_COUNT(steps) mb_meaning(MB_UINT(steps), "the steps to make = steps")
#define MB_SWEEP_COUNTER(counter) \
  mb_meaning(MB_VALUE(counter), "the Philox counter = value, seed, step, value")

/* Call the workload's `measure`, unless it has been called for the lattices as they are. The engine
 * does so before it saves MB_SUMMARY. `launch` does so at the steps at which a simulation would
 * save, so that what is timed is what runs. */
void mb_host_measure(mb_host *host);

/* A part of a step. */
typedef struct {
    const char *name; /* NULL ends a list */
    void (*launch)(mb_host *host);
} mb_phase;

/* Some consecutive units of a buffer, on their way between the state and the device. */
typedef struct {
    bool to_device;
    const mb_state *state;
    void *field;         /* all of the field's data */
    size_t first, count; /* of the units */
    void *packed;        /* these units as the device has them; zeroed on the way there */
    size_t bytes;        /* of `packed` */
} mb_transfer;

/* A buffer or an image on the device. By default it starts as zeros. If it holds a field of the
 * state, the engine moves it whenever that field's role is loaded or saved. Shared fields are never
 * saved. A tally is never loaded: the engine zeroes the buffer, adds it to the field, and zeroes it
 * again.
 */
typedef struct {
    size_t bytes; /* 0 means the field's size or, without a field, that there is no buffer */
    struct {
        size_t width, height; /* in place of `bytes`, for an image */
        unsigned channels;    /* of uint32_t; 0 for one of mb_writable_image_new */
    } image;
    const void *contents; /* that it starts with, if not NULL */
    uint32_t fill;        /* or else the word that it is full of, and that pads its field */
    const char *layout;   /* how `pack` lays out the field, for those who run exported kernels */

    bool holds_field;
    size_t field;
    bool output; /* it is only saved. Not for an operator, whose results are loaded too */

    /* Convert between the field's layout and the device's. For a tally, add to the field. Without
     * it, the field lies at the start of the buffer as it is, and a tally's ulongs are added. */
    void (*pack)(const mb_host *host, const mb_transfer *transfer);
    size_t unit; /* the bytes of the least that is converted at once; 0 is the whole buffer */

    /* For a staging buffer: launch the kernel that carries its units to their own buffer, after
     * they have been written, or fetches them, before they are read. Without `pack`, the buffer may
     * be smaller than the field, which then passes through it in parts. */
    void (*relay)(mb_host *host, const mb_transfer *transfer);
} mb_buffer_row;

/* In the order of the model's enum of buffers. */
typedef struct {
    mb_buffer_row rows[MB_MAX_BUFFERS];
} mb_buffers;

/* Begins the row of a buffer that holds a field. */
#define MB_HOLDS(index) .holds_field = true, .field = (index)

/* The row of `count` ulongs, each of which counts the iterations that some work-items have made.
 * The least of them, for each walker, goes into an MB_COUNTER. */
#define MB_LOOP_COUNTS(index, count)                                   \
  MB_HOLDS(index),                                                     \
      .bytes = (count) * sizeof(uint64_t), .pack = mb_add_loop_counts, \
      .layout = "ulongs that count loop iterations, to show a driver that ends loops early"
void mb_add_loop_counts(const mb_host *host, const mb_transfer *transfer);
uint64_t mb_least_count(const mb_transfer *transfer);

#endif
