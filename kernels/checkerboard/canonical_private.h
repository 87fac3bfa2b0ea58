/* What the canonical method's files share. */
#ifndef MB_CANONICAL_PRIVATE_H
#define MB_CANONICAL_PRIVATE_H

#include "kernels/checkerboard/binning.h"
#include "kernels/checkerboard/canonical.h"

enum {
    MB_TIMED_MOMENTS = 2,
    MB_MANY_CHAINS = 16, /* from here on, their spread alone gives the errors */
};

/* A stage is one temperature, or the whole ladder. */
typedef struct {
    uint64_t stage;
    uint64_t begun; /* the stage's stretches: its thermalisation, then one for each measurement */
} mb_canonical_progress;

typedef struct {
    mb_canonical_model model;
    const json_t *settings;
    double *betas;
    size_t temperatures, stages, at_once;
    uint64_t interval, thermalisation, measurements;
    size_t blocks; /* in time, per chain; even */
    size_t levels;

    mb_canonical_progress *progress;
    uint64_t *unplanned; /* steps of the thermalisation; only if the model adapts */
    double *sums;        /* by temperature, chain, block and moment */
    double *pending;     /* by rung, chain, timed moment and level */
    double *squares;     /* by temperature, timed moment and level */
} mb_canonical;

static inline double *mb_block_sums(const mb_canonical *self, size_t temperature, size_t chain,
                                    size_t block)
{
    size_t cell = (temperature * self->model.chains + chain) * self->blocks + block;
    return self->sums + cell * self->model.moments;
}

static inline double *mb_level_squares(const mb_canonical *self, size_t temperature, size_t moment)
{
    return self->squares + (temperature * MB_TIMED_MOMENTS + moment) * self->levels;
}

#endif
