#include "engine/verify/operator.h"

#include "engine/verify/elements.h"
#include "engine/verify/verify.h"

#include <string.h>

bool mb_operator_apply(mb_operator_case *self, mb_instance *instance, size_t field,
                       const char *poison, mb_error *error)
{
    mb_state *got = self->got;
    for (size_t i = 0; i < got->field_count; i++)
        memcpy(mb_data(got, i), poison && i == field ? poison : mb_data(self->inputs, i),
               got->fields[i].count * got->fields[i].size);
    if (instance)
        return mb_instance_apply(instance, got, error);
    self->announce("reference", self->context);
    mb_reference(self->problem, got, 1);
    self->announce("verify", self->context);
    return true;
}

/* What any kernel has changed is restored for all, so that all are timed alike. */
static void note_changes(mb_operator_case *self, const mb_state *results)
{
    for (size_t i = 0; i < results->field_count; i++) {
        mb_field *field = &self->inputs->fields[i];
        if (field->role == MB_INPUT &&
            memcmp(field->data, mb_data(results, i), field->count * field->size) != 0)
            field->role = self->got->fields[i].role = MB_RESULT;
    }
}

bool mb_operator_agrees(const mb_operator_case *self, unsigned roles, const char *when,
                        mb_error *reason)
{
    for (size_t i = 0; i < self->got->field_count; i++) {
        const mb_field_row *row = &self->expected.fields.rows[i];
        if ((self->got->fields[i].role & roles) && !row->scratch &&
            !mb_elements_agree(row, mb_operator_expected(self, i), mb_data(self->got, i),
                               mb_data(self->inputs, i), reason))
            return mb_error_blame(reason, "differs from the %s%s",
                                  row->from_file ? "expected file" : "reference", when);
    }
    return true;
}

static mb_status judge(const mb_operator_case *self, mb_instance *instance, unsigned roles,
                       const char *when, mb_error *reason)
{
    if (mb_instance_in_bounds(instance, self->got, reason) &&
        mb_operator_agrees(self, roles, when, reason))
        return MB_STATUS_OK;
    return mb_queue_ok(mb_instance_host(instance)->queue, NULL) ? MB_STATUS_WRONG
                                                                : MB_STATUS_FAILED;
}

static mb_status check_results(mb_operator_case *self, mb_instance *instance, mb_error *reason)
{
    if (!mb_operator_apply(self, instance, 0, NULL, reason))
        return MB_STATUS_FAILED;
    note_changes(self, self->got);
    return judge(self, instance, MB_INPUT | MB_RESULT, "", reason);
}

/* NULL if there is none, if it has been tried, or if it cannot run here or is wrong. */
static mb_instance *verified_baseline(mb_operator_case *self, mb_queue *queue)
{
    const mb_expectation *expected = &self->expected;
    const mb_workload *workload = self->problem->workload;
    if (!expected->baseline || self->baseline_tried)
        return NULL;
    self->baseline_tried = true;
    g_autoptr(mb_instance) baseline = mb_instance_new(
        queue, expected->program, workload, self->problem->json, expected->baseline, NULL);
    return baseline &&
                   mb_verify_built(workload, expected->program, mb_instance_host(baseline)->plan,
                                   mb_queue_device(queue), NULL) == MB_STATUS_OK &&
                   check_results(self, baseline, NULL) == MB_STATUS_OK
               ? g_steal_pointer(&baseline)
               : NULL;
}

/* Files do not show which of their zeros must be written, so without a reference the baseline
 * decides that. */
bool mb_operator_learn(mb_operator_case *self, mb_queue *queue, mb_error *error)
{
    const mb_workload *workload = self->problem->workload;
    mb_expectation *expected = &self->expected;
    if (workload->reference)
        mb_operator_apply(self, NULL, 0, NULL, error);
    const mb_state *known = workload->reference ? self->got : self->inputs;
    *expected = (mb_expectation){mb_state_slice(known, 0, known->walkers, error),
                                 .fields = workload->fields(self->problem)};
    const bool found = expected->results &&
                       (workload->reference ||
                        workload->expect(self->problem, self->inputs, queue, expected, error));
    g_autoptr(mb_instance) reference = g_steal_pointer(&expected->reference);
    if (!found)
        return false;
    note_changes(self, expected->results);
    for (size_t i = 0; i < self->inputs->field_count; i++)
        if (self->inputs->fields[i].role == MB_INPUT || expected->fields.rows[i].scratch)
            g_clear_pointer(&expected->results->fields[i].data, g_free);
    if (!reference)
        reference = verified_baseline(self, queue);
    return (!reference && !workload->reference) || mb_outputs_learn(self, reference, error);
}

void mb_operator_case_free(mb_operator_case *self)
{
    if (!self)
        return;
    mb_state_free(self->expected.results);
    mb_program_free(self->expected.program);
    for (size_t i = 0; i < MB_MAX_FIELDS; i++)
        g_free(self->poison[i]);
    g_free(self);
}

/* A kernel may be meant to add to zeros, though its reference overwrites. Then so does its
 * baseline. */
static mb_status check_outputs(mb_operator_case *self, mb_instance *instance, mb_error *reason)
{
    const mb_status status = mb_outputs_check(self, instance, reason);
    g_autoptr(mb_instance) baseline =
        status == MB_STATUS_WRONG ? verified_baseline(self, mb_instance_host(instance)->queue)
                                  : NULL;
    if (!baseline)
        return status;
    return mb_outputs_allow_adding(self, baseline, reason)
               ? mb_outputs_check(self, instance, reason)
               : MB_STATUS_FAILED;
}

mb_status mb_operator_verify(mb_operator_case *self, mb_instance *instance, mb_error *reason)
{
    mb_status status = check_results(self, instance, reason);
    if (status == MB_STATUS_OK)
        status = check_outputs(self, instance, reason);
    return status != MB_STATUS_OK || mb_instance_load(instance, self->inputs, MB_EVERYTHING, reason)
               ? status
               : MB_STATUS_FAILED;
}

mb_status mb_operator_verify_again(mb_operator_case *self, mb_instance *instance, mb_error *reason)
{
    return mb_instance_save(instance, self->got, MB_RESULT, reason)
               ? judge(self, instance, MB_RESULT, " in a later launch, as in a data race", reason)
               : MB_STATUS_FAILED;
}
