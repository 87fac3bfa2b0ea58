/* Which physical model a simulation's record is of, whatever the method that sampled it. */
#ifndef MB_DATA_SIMULATED_MODEL_H
#define MB_DATA_SIMULATED_MODEL_H

#include "engine/base/json.h"

/* The one model for which there are exact curves, by mb_kaufman. */
#define MB_ISING_2D "2D Ising model"

/* Its name, such as "2D Potts model, q=10". Two runs of one size have the same expected results
 * just if their names are equal. Release with g_free. */
char *mb_simulated_model(const json_t *record);

/* Whether a step means the same in two runs of one workload, so that their τ can be compared. */
bool mb_same_dynamics(const json_t *record, const json_t *other);

#endif
