/* A Gaussian process over a space's points. Only the search uses this; docs/search.md has the
 * method. */
#ifndef MB_SEARCH_GAUSSIAN_PROCESS_H
#define MB_SEARCH_GAUSSIAN_PROCESS_H

#include "engine/tune/search/features.h"

enum {
    MB_GP_CAPACITY = 256, /* points; it bounds the cost of a prediction */
    MB_GP_MAX_PRIORS = 16
};

typedef struct mb_gp mb_gp;

/* A point to predict, and the work already done for it, so that each further point in the model
 * costs it one dot product. Start with all but `point` zero. */
typedef struct {
    uint32_t point;
    uint32_t generation, known;
    float unexplained;                   /* the share of the variance that the points leave */
    float trend;                         /* the value expected before any result is known */
    float prior_means[MB_GP_MAX_PRIORS]; /* what each prior predicts */
    float projection[MB_GP_CAPACITY];
} mb_probe;

typedef struct {
    double mean, deviation;
} mb_prediction;

mb_gp *mb_gp_new(const mb_features *features);
void mb_gp_free(mb_gp *model);

/* Take over `prior`, the model of a related problem with its values set, if there is room. The
 * values of `model` then show how far to follow it. Call this before adding any point. */
void mb_gp_add_prior(mb_gp *model, mb_gp *prior);

/* Add a point, if there is room. Call mb_gp_set_values before predicting again. */
void mb_gp_add(mb_gp *model, uint32_t point);

/* Remove every point. What was learnt stays. */
void mb_gp_clear(mb_gp *model);

/* A value for each point of the model, in the order added. Their spread should be about 1. */
void mb_gp_set_values(mb_gp *model, const double *values);

/* As mb_gp_set_values, but also learn from the values how much each feature matters and how
 * noisy they are. Every probe then starts again, so this costs as much as many proposals. */
void mb_gp_learn(mb_gp *model, const double *values);

mb_prediction mb_gp_predict(const mb_gp *model, mb_probe *probe);

/* The deviation that `probe` will be left with once the value of `awaited` is known. Both must have
 * been predicted since the model last changed. */
double mb_gp_deviation_after(const mb_gp *model, const mb_probe *probe, const mb_probe *awaited);

#endif
