/* A Gaussian process over a space's points. For the search alone; docs/search.md has the method. */
#ifndef MB_SEARCH_MODEL_H
#define MB_SEARCH_MODEL_H

#include "engine/tune/space.h"

enum { MB_MODEL_CAPACITY = 256 }; /* points; it bounds the cost of a prediction */

typedef struct mb_model mb_model;

/* A point to predict, and the work already done for it, so that each further point in the model
 * costs it one dot product. Start with all but `point` zero. */
typedef struct {
    uint32_t point;
    uint32_t generation, known;
    float explained;
    float projection[MB_MODEL_CAPACITY];
} mb_probe;

typedef struct {
    double mean, deviation;
} mb_prediction;

mb_model *mb_model_new(const mb_space *space);
void mb_model_free(mb_model *model);

/* Add a point, if there is room. Call mb_model_set_values before predicting again. */
void mb_model_add(mb_model *model, uint32_t point);

/* Remove every point. */
void mb_model_clear(mb_model *model);

/* A value for each point of the model, in the order added. */
void mb_model_set_values(mb_model *model, const double *values);

mb_prediction mb_model_predict(const mb_model *model, mb_probe *probe);

#endif
