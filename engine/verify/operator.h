/* The verifier's checks for a workload of the kind MB_OPERATOR. */
#ifndef MB_VERIFY_OPERATOR_H
#define MB_VERIFY_OPERATOR_H

#include "engine/verify/status.h"
#include "engine/workload/instance.h"

typedef struct {
    /* The verifier sets these. Both states are borrowed. */
    const mb_problem *problem;
    mb_state *inputs, *got;
    void (*announce)(const char *stage, void *context);
    void *context;

    mb_expectation expected;
    bool baseline_tried;
    char *poison[MB_MAX_FIELDS]; /* zero where the reference needs its zero; NULL if everywhere */
    bool may_add[MB_MAX_FIELDS];
} mb_operator_case;

/* What a field must hold after a step. Results that equal the inputs are not kept twice. */
static inline const char *mb_operator_expected(const mb_operator_case *self, size_t field)
{
    const char *own = mb_data(self->expected.results, field);
    return own ? own : mb_data(self->inputs, field);
}

/* operator.c */

/* Find the expected results. The case is to be freed also after a failure. */
bool mb_operator_learn(mb_operator_case *self, mb_queue *queue, mb_error *error);
void mb_operator_case_free(mb_operator_case *self);

/* Check a new instance in full. If it is right, it is left with the inputs loaded. */
mb_status mb_operator_verify(mb_operator_case *self, mb_instance *instance, mb_error *reason);

/* Check what the last step of such an instance has left. */
mb_status mb_operator_verify_again(mb_operator_case *self, mb_instance *instance, mb_error *reason);

/* Apply an instance, or else the C reference, and leave the results in `got`. It starts from the
 * inputs, with `poison` in place of one field unless that is NULL. */
bool mb_operator_apply(mb_operator_case *self, mb_instance *instance, size_t field,
                       const char *poison, mb_error *error);

/* Whether the fields of `got` with these roles are as expected. */
bool mb_operator_agrees(const mb_operator_case *self, unsigned roles, const char *when,
                        mb_error *reason);

/* unwritten_outputs.c. A `reference` of NULL is the one in C. */

/* Find the elements that the reference overwrites. Until then every variant passes. */
bool mb_outputs_learn(mb_operator_case *self, mb_instance *reference, mb_error *error);

/* Let all variants add to the outputs that this one adds to. */
bool mb_outputs_allow_adding(mb_operator_case *self, mb_instance *baseline, mb_error *error);

/* Check a variant whose results are right when it begins with zeros. */
mb_status mb_outputs_check(mb_operator_case *self, mb_instance *variant, mb_error *reason);

#endif
