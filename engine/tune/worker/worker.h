/* The process in which candidates are built and run, so that a crash costs only one of them.
 *
 * Its standard input is a socket, on which it is sent requests and answers them, as lines of JSON.
 * Drivers may print what they like to its standard output and error.
 *
 *   open     device (index), name, image_r, pin    once, first
 *   build    workload, problem, knobs, launch      only fill the caches; `launch` also runs one
 *                                                  step, for drivers that compile then
 *   prepare  workload, problem, knobs,             build, verify, and keep loaded. With `pace`,
 *            pace, rival                           also find the steps per launch; fewer do if it
 *                                                  is far slower than `rival` ns
 *   sample                                         one timed and checked launch of that variant
 *   visit    workload, problem, knobs              load a variant, warm it up, and time one launch.
 *                                                  It is built and verified first, if it is new
 *   energy   workload, problem, knobs, windows     the same, but launch it for so many windows of
 *                                                  the energy counter
 *   sensors                                        whether there is such a counter
 *   cost     workload, problem, knobs, name,       measure one of the workload's trade-offs
 *            seconds
 *   phases   workload, problem, knobs, seconds     time the parts of a step
 *   solve    workload, problem, knobs, goal,       measure the time to a solution
 *            target, simulation, seconds
 *   release  all                                   unload the prepared variant, or all
 *   quit
 *
 * For a user's kernel, `workload` comes with its description, `custom`.
 *
 * An answer has `status` and, unless that is "ok", the members of mb_failure_answer. Its error is
 * bad input if the fault is the user's and not the variant's. Before it may come any number of
 * {"stage": "reference" | "verify" | "run"}, as the work moves on, and of {"stage": "heartbeat"},
 * which says that the device has answered and the stage goes on. */
#ifndef MB_WORKER_WORKER_H
#define MB_WORKER_WORKER_H

#include "engine/workload/workload.h"

/* worker.c: the answers, in whatever process. */

typedef struct {
    const mb_workload *(*workload_named)(const char *name);
    const mb_workload *only;                            /* if not NULL, every name means this one */
    void (*announce)(const char *stage, void *context); /* may be NULL */
    void *context;
} mb_worker_hooks;

typedef struct mb_worker mb_worker;

mb_worker *mb_worker_new(const mb_worker_hooks *host);
json_t *mb_worker_answer(mb_worker *self, const json_t *request);
void mb_worker_free(mb_worker *self);

/* process.c */

/* Serve until told to quit. If the other end goes away, the process and its children are killed at
 * once, whatever they are doing. */
bool mb_worker_serve(const mb_workload *(*workload_named)(const char *name), mb_error *error);

/* Send one message. False if the other end has gone. */
bool mb_worker_send(int socket, const json_t *message);

#endif
