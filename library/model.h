/* A user's workload with a value for each parameter, and the mb_workload that stands for it. */
#ifndef MB_LIBRARY_MODEL_H
#define MB_LIBRARY_MODEL_H

#include "engine/simulate/simulation.h"
#include "library/muca-bench.h"

enum { MB_MAX_PARAMETERS = 16 };

/* What a walk on the host has found. Bin 0 is the lowest energy. */
typedef struct {
    int64_t lowest;
    size_t bins, reach;
    uint64_t steps;
    uint64_t *visits; /* per bin; 0 where no state was met. They grow as log₂ g, plus a constant */
    uint8_t **states; /* one of each bin that was met */
    GArray *strays;   /* the cells, as size_t, of proposals into energies that were not met */
} mb_survey;

/* A problem's `values`. */
typedef struct {
    const char *measure; /* the method sets it, and it is part of a checkpoint's identity */
    int32_t parameters[MB_MAX_PARAMETERS];
    uint32_t seed;
    unsigned rounds;
    uint64_t group_size;
} mb_user_values;

typedef struct {
    const muca_workload *given;
    size_t parameter_count;
    int32_t values[MB_MAX_PARAMETERS];
    muca_shape shape;
    muca_problem problem;
    mb_survey survey;
    char *fingerprint; /* of the chain. A problem names its model by it, as `model` */

    mb_setting *settings;
    json_t *space;
    char *source;
    mb_workload workload;
} mb_user_model;

/* model.c */

/* Check the definition, and read its files. */
mb_user_model *mb_user_model_new(const muca_workload *given, mb_error *error);
void mb_user_model_free(mb_user_model *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mb_user_model, mb_user_model_free)

/* The settings that a user may give. */
const mb_setting *mb_user_model_settings(const mb_user_model *model);

/* Take the parameters from a problem, make the survey, and add `model` to the problem. */
bool mb_user_model_resolve(mb_user_model *model, json_t *problem, mb_error *error);

/* energy_survey.c */
bool mb_survey_make(const mb_user_model *model, mb_survey *survey, mb_error *error);
void mb_survey_clear(mb_survey *survey);

static inline size_t mb_user_model_moves(const mb_user_model *model)
{
    return 2 * model->survey.reach + 1;
}

static inline size_t mb_user_model_cells(const mb_user_model *model)
{
    return model->survey.bins * mb_user_model_moves(model);
}

/* reference.c: the state, and the chain in plain C. */

/* Step s of a walker takes the whole block that physics/random/stream.h gives to step 4s. */
enum { MB_WORDS_PER_STEP = 4 };

enum { MB_CHAIN_LIMITS, MB_CHAIN_BIN, MB_CHAIN_STATE, MB_CHAIN_COUNTS };

mb_fields mb_chain_fields(const mb_problem *problem);
/* Put each walker into a state of one of the `open` bins, drawn at random. */
void mb_chain_spread(const mb_problem *problem, mb_state *state, const bool *open);
/* A bin at −INFINITY is never entered. */
void mb_chain_set_weights(const mb_problem *problem, mb_state *state, const double *ln_w);
void mb_chain_typical(const mb_problem *problem, mb_state *state);
void mb_chain_reference(const mb_problem *problem, mb_state *state, uint64_t steps);
bool mb_chain_audit(const mb_problem *problem, const mb_state *state, uint64_t steps,
                    mb_error *error);

static inline void *mb_chain_walker(const mb_user_model *model, const mb_state *state, size_t index)
{
    return (uint8_t *)mb_data(state, MB_CHAIN_STATE) + index * model->shape.state_bytes;
}

/* host.c: an mb_workload but for `name`, `model`, `settings` and the source. */
extern const mb_workload mb_user_model_workload;

/* multicanonical.c */
extern const mb_simulation mb_user_model_simulation;

/* macro_check.c: refuse a knob or a parameter that does not reach the kernel. */
bool mb_user_model_check_macros(const mb_user_model *model, mb_error *error);

#endif
