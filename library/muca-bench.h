/* libmuca-bench: tune and run a multicanonical model of your own on any OpenCL device.
 * docs/library.md is the guide, and examples/blume-capel a whole program.
 *
 * You give the model twice: as a few plain C functions, which define it, and as a kernel with
 * knobs, which makes it fast. No variant of the kernel is timed or used until it has given the
 * bits of the C functions.
 *
 * The library prints nothing, catches no signal and never exits. Use it from one thread at a time.
 */
#ifndef MUCA_BENCH_H
#define MUCA_BENCH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* Defining a workload */

/* An integer of the model, set as "problem.NAME=VALUE". The kernel has it as a macro in capitals.
 */
typedef struct {
    const char *name; /* NULL ends a table */
    int32_t fallback, low, high;
} muca_parameter;

typedef struct {
    const char *name; /* a path */
    const char *text; /* if not NULL, it stands in for the file, and `name` is only for messages */
} muca_file;

typedef struct {
    size_t state_bytes;     /* of one walker */
    size_t sites;           /* thermodynamic quantities are given per site */
    double ln_states;       /* ln of the number of all states */
    int64_t spacing;        /* any two energies differ by a multiple of this */
    int64_t largest_change; /* of the energy, that a proposal can bring */

    /* These may stay 0. */
    size_t table_bytes;    /* of data that all walkers read, such as bonds */
    double ground_states;  /* their number; it normalises a window that holds the lowest energy */
    double relaxation;     /* steps in which a walker forgets its start; else sites^2.25 / 2 */
    uint64_t survey_steps; /* the least length of the search for the energies that occur */
} muca_shape;

typedef struct {
    const int32_t *values; /* of the parameters, in the order of their table */
    const void *table;
} muca_problem;

/* The functions must depend on their arguments alone. Proposals must be symmetric (a move and its
 * reverse are equally likely), and must link all states. */
typedef struct {
    const char *name;                 /* letters, digits, '-' and '_' */
    const muca_parameter *parameters; /* at most 16; may be NULL */
    muca_file kernel;                 /* OpenCL C, with the kernel `walk`; see muca-bench.cl */
    muca_file variants;               /* YAML: the knobs, of which `work_group` is required */

    /* Fill in the zeroed shape and return NULL, or say why these values make no sense. */
    const char *(*shape)(const int32_t *values, muca_shape *shape);
    int64_t (*energy)(const muca_problem *problem, const void *state);
    /* The change of energy of the move that three random words stand for. */
    int64_t (*propose)(const muca_problem *problem, const void *state, const uint32_t random[3]);
    /* Make that move. */
    void (*apply)(const muca_problem *problem, void *state, const uint32_t random[3]);

    /* These may be NULL. Tables and states are zeroed beforehand. */
    void (*fill_table)(const int32_t *values, void *table);
    void (*start)(const muca_problem *problem, void *state);         /* any one valid state */
    double (*order)(const muca_problem *problem, const void *state); /* |m|, per site */
} muca_workload;

/* Using it. A function that fails returns false or NULL, and fills `error` unless that is NULL. */

typedef enum { MUCA_FAILED = 1, MUCA_BAD_INPUT = 2, MUCA_STOPPED = 3 } muca_fault;

typedef struct {
    muca_fault fault;
    char text[2048]; /* the cause, then the remedy */
} muca_error;

/* Call this first in main, and return from main at once if it gives true. The tuner then tries the
 * variants of these workloads in copies of your program, where a crash or a hang costs one variant.
 * Without it they run in your process. `workloads` ends with NULL, and must stay valid until the
 * process ends. */
bool muca_serve(int argc, char **argv, const muca_workload *const *workloads);

/* One problem of a workload, on one device. */
typedef struct muca_job muca_job;

/* `settings` are like "problem.L=8" or "devices=gpu", and end with NULL. The list may be NULL.
 * The workload is borrowed until muca_close. */
muca_job *muca_open(const muca_workload *workload, const char *const *settings, muca_error *error);
void muca_close(muca_job *job);

/* Gets progress between launches, and warnings. Returning false stops the call under way. */
typedef bool muca_listener(const char *text, bool is_warning, void *data);
void muca_listen(muca_job *job, muca_listener *listener, void *data);

/* A verified variant. It belongs to the job, and lasts until the job's next muca_tune. */
typedef struct {
    const char *device, *name;
    const char *source, *options; /* for clBuildProgram */
    size_t global, local;         /* launch sizes */
    double ns, ci_low, ci_high;   /* per update, with the 95% interval; NaN if it was not timed */
} muca_variant;

/* Find the fastest correct variant, and store it. Unless `folder` is NULL, it gets the journal. */
const muca_variant *muca_tune(muca_job *job, const char *folder, muca_error *error);

/* The stored winner for this device and problem, or else for the nearest problem, verified for this
 * one. A borrowed winner has no time. Tunes if nothing that is stored passes. */
const muca_variant *muca_best(muca_job *job, muca_error *error);

/* A knob of that variant, as text. NULL if there is no such knob, or no variant yet. */
const char *muca_knob(const muca_job *job, const char *name);

/* Find the weights, produce and analyse, with muca_best's variant. The folder gets checkpoints,
 * dos.csv and the other results; a run that it holds is resumed. The listener and
 * "simulation.walltime" end the call with MUCA_STOPPED, after a checkpoint. A walltime that is too
 * short for tuning takes a verified starting variant. */
bool muca_simulate(muca_job *job, const char *folder, muca_error *error);

/* Copy up to `room` values of a column of the last simulation's results, such as "dos", "ln_g".
 * Returns the number of rows; 0 if there is no such column. */
size_t muca_column(const muca_job *job, const char *table, const char *column, double *values,
                   size_t room);

const char *muca_version(void);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#endif
