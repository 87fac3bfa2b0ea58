/* A *problem* fixes the answer: it is a workload with a value for each of its settings. A *step* is
 * one update of every walker. These are a problem's typed form, and its chain on the host. */
#ifndef MB_WORKLOAD_PROBLEM_H
#define MB_WORKLOAD_PROBLEM_H

#include "engine/device/device.h"
#include "engine/workload/setting.h"
#include "engine/workload/state.h"

typedef struct mb_workload mb_workload;

typedef struct {
    const mb_workload *workload;
    void *values;     /* the workload's own struct */
    uint64_t walkers; /* 0 for `auto`, which only `derive`, `check` and `floors` meet */
    uint64_t work;    /* the units of work in one step of one walker; 1 unless `derive` sets it */
    bool needs_fp64;  /* for `precision: double` */
    json_t *json;     /* the settings as they are stored */
} mb_problem;

/* The row that fills `walkers`. */
#define MB_WALKERS_SETTING(most, text)                             \
  {                                                                \
    "walkers", MB_INTEGER, "auto", 1, most, "auto", .help = (text) \
  }

/* `json` has checked values. It is shared with the problem, which never changes it. */
mb_problem *mb_problem_new(const mb_workload *workload, const json_t *json);
mb_problem *mb_problem_with_walkers(const mb_problem *problem, uint64_t walkers);
void mb_problem_free(mb_problem *problem);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mb_problem, mb_problem_free)

/* Change the setting that fills `member`, which is the problem's `walkers` or lies in its `values`.
 * It takes the reference to `value`. */
void mb_problem_set(mb_problem *problem, const void *member, json_t *value);

bool mb_problem_supported(const mb_problem *problem, const mb_device *device, mb_error *reason);

/* One field of a workload's state. Checkpoints fix the names, order and sizes of its fields. */
typedef struct {
    const char *name; /* NULL ends the table */
    unsigned role;
    size_t size, count; /* as for mb_state_add */
    uint64_t group;     /* as for mb_state_add_groups */
    uint64_t per_step;  /* of an MB_COUNTER */
    bool for_verifying; /* only the typical state has it. Such fields come last */
    bool optional;      /* it came later than the others: if a checkpoint lacks it, it stays zero */

    /* How an operator's array is compared with what is expected, element by element. */
    bool real, is_signed;
    double tolerance, relative_tolerance; /* the difference allowed is their sum */
    bool scratch;                         /* it is not compared */
    bool output;    /* it begins as zeros, yet variants must write what the reference overwrites */
    bool atomic;    /* kernels may change it with atomics, and so add to those zeros */
    bool from_file; /* for messages: what is expected comes from a file */
} mb_field_row;

/* In the order of the model's enum of fields. */
typedef struct {
    mb_field_row rows[MB_MAX_FIELDS];
} mb_fields;

/* These begin a row. A counter is a tally of loop iterations, which shows a driver that ends long
 * loops early. Each step of each walker must add `each` to it. An array is an operator's MB_INPUT
 * or MB_RESULT. */
#define MB_FIELD(key, its_role, type, elements) \
  .name = (key), .role = (its_role), .size = sizeof(type), .count = (elements)
#define MB_COUNTER(key, each) MB_FIELD(key, MB_TALLY, uint64_t, 1), .per_step = (each)
#define MB_ARRAY(key, its_role, type, elements) \
  MB_FIELD(key, its_role, type, elements), .real = (type)0.5 > 0, .is_signed = (type)-1 < 1

/* The size of such a field in a state of walkers 0 … walkers − 1. */
size_t mb_field_row_bytes(const mb_field_row *row, uint64_t walkers);

/* Walkers 0 … walkers − 1, with zeros in the fields that a simulation has. Those whose roles are
 * not among `roles` are empty. */
mb_state *mb_blank_state(const mb_problem *problem, unsigned roles, mb_error *error);

/* The state from which variants are verified and timed. */
mb_state *mb_typical_state(const mb_problem *problem, mb_error *error);

/* What one walker takes of that state, and what all of it takes. */
uint64_t mb_walker_bytes(const mb_problem *problem);
uint64_t mb_state_bytes(const mb_problem *problem);

/* The workload's members of these names, with the engine's part of each. */
void mb_reference(const mb_problem *problem, mb_state *state, uint64_t steps);
bool mb_audit(const mb_problem *problem, const mb_state *state, uint64_t steps, mb_error *error);
bool mb_agree(const mb_problem *problem, const mb_state *expected, const mb_state *got,
              unsigned roles, mb_error *error);

#endif
