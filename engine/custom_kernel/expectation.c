/* What a user's kernel must leave in its buffers: the results of its reference kernel, and its
 * `expect` files. An error that is bad input holds for every variant. */
#include "engine/custom_kernel/macro_check.h"
#include "engine/custom_kernel/private.h"
#include "engine/verify/elements.h"
#include "engine/verify/verify.h"

#include <string.h>

/* The reference has a program of its own, so that no variant's knobs can reach it. The same build
 * reports the arguments' names and types, which cached binaries do not. */
static bool build_reference(const mb_custom *custom, const mb_plan *plan, mb_queue *queue,
                            mb_expectation *expected, mb_error *error)
{
    g_autofree char *options = g_strconcat(plan->options, " " MB_ARGUMENT_INFO, NULL);
    expected->program = mb_program_build(queue, custom->workload.source_text, options, NULL, error);
    if (!expected->program) {
        error->fault = MB_BAD_INPUT;
        return mb_error_blame(error, "kernel.baseline");
    }
    const char *tuned = mb_text(custom->description, "name");
    return mb_signature_check(&custom->workload, expected->program, tuned, error) &&
           (!plan->kernel ||
            mb_signature_check(&custom->workload, expected->program, plan->kernel, error));
}

static bool run_reference(const mb_scope *scope, const mb_plan *plan, mb_queue *queue,
                          mb_expectation *expected, mb_error *error)
{
    const mb_workload *reference = &scope->custom->reference;
    if (mb_verify_built(reference, expected->program, plan, mb_queue_device(queue), error) ==
        MB_STATUS_OK)
        expected->reference = mb_instance_new(queue, expected->program, reference, scope->problem,
                                              expected->baseline, error);
    if (expected->reference && mb_instance_apply(expected->reference, expected->results, error) &&
        mb_instance_in_bounds(expected->reference, expected->results, error))
        return true;
    error->fault = mb_queue_ok(queue, NULL) ? MB_BAD_INPUT : MB_FAILED;
    return mb_error_blame(error, "kernel.reference");
}

/* Refuse expectations that no kernel can meet, or that one which does nothing would meet. */
static bool makes_sense(const mb_expectation *expected, const mb_state *inputs, mb_error *error)
{
    bool no_op_passes = true;
    for (size_t i = 0; i < inputs->field_count; i++) {
        const mb_field_row *row = &expected->fields.rows[i];
        const void *results = mb_data(expected->results, i);
        if (row->scratch)
            continue;
        if (!mb_elements_agree(row, results, results, NULL, NULL))
            return mb_refuse(error,
                             "kernel.arguments.%s" MB_CAUSE "its expected values hold a NaN, "
                             "which equals nothing" MB_REMEDY
                             "Mend the input or the reference, or set `compare: false`",
                             row->name);
        no_op_passes &= mb_elements_agree(row, results, mb_data(inputs, i), NULL, NULL);
    }
    return !no_op_passes ||
           mb_refuse(error, "kernel.arguments" MB_CAUSE "a kernel that does nothing would pass the "
                            "check" MB_REMEDY
                            "Fill the inputs with `fill: random`, or lower the tolerance");
}

static bool has_atomics(const mb_tokens *tokens)
{
    for (const mb_token *token = tokens->begin; token < tokens->end; token++)
        if (g_str_has_prefix(token->text, "atomic_") || g_str_has_prefix(token->text, "atom_"))
            return true;
    return false;
}

static bool is_declared_const(const mb_tokens *tokens, const char *name)
{
    bool constant = false, pointer = false;
    for (const mb_token *token = tokens->begin; token < tokens->end; token++) {
        if (constant && pointer && strcmp(token->text, name) == 0)
            return true;
        constant |= !pointer && mb_token_is(token, "const constant __constant");
        pointer |= mb_token_is(token, "*");
        if (mb_token_is(token, "( ) , ; = \n"))
            constant = pointer = false;
    }
    return false;
}

/* Poison must not break the reference. In a kernel with atomics, a buffer that ends as zeros may
 * hold locks, and one that ends without any may count tickets. */
static bool is_safe_to_poison(const mb_field_row *row, const char *results, const mb_tokens *tokens)
{
    bool zeros = false, others = false;
    for (size_t at = 0; at < row->count * row->size && !(zeros && others); at += row->size) {
        others |= memcmp(results + at, MB_ZERO_ELEMENT, row->size) != 0;
        zeros |= mb_element_agrees(row, results + at, MB_ZERO_ELEMENT);
    }
    return row->atomic ? zeros && others : others || !is_declared_const(tokens, row->name);
}

static void mark_outputs(const mb_custom *custom, mb_expectation *expected)
{
    g_autoptr(mb_tokens) tokens = mb_tokens_with_knobs(
        custom->workload.source_text, json_object_get(custom->description, "knobs"),
        json_object_get(custom->description, "defines"));
    const bool atomics = has_atomics(tokens);
    for (size_t i = 0; i < custom->parameter_count; i++) {
        const json_t *keys = custom->parameters[i].keys;
        mb_field_row *row = &expected->fields.rows[i];
        row->atomic = atomics;
        row->output = !row->scratch && !mb_flag(keys, "zeroed") && !mb_is(keys, "fill", "random") &&
                      !mb_given(keys, "file") &&
                      is_safe_to_poison(row, mb_data(expected->results, i), tokens);
    }
}

bool mb_custom_expect(const mb_problem *problem, const mb_state *inputs, mb_queue *queue,
                      mb_expectation *expected, mb_error *error)
{
    const mb_scope scope = mb_scope_of(problem);
    const mb_custom *custom = scope.custom;
    expected->baseline = json_object_get(custom->description, "baseline");
    mb_plan plan;
    if (!mb_workload_plan(&custom->reference, problem->json, expected->baseline,
                          mb_queue_device(queue), &plan, error) ||
        !build_reference(custom, &plan, queue, expected, error) ||
        (plan.kernel && !run_reference(&scope, &plan, queue, expected, error)))
        return false;
    for (size_t i = 0; i < custom->parameter_count; i++)
        if (!mb_data_read(&scope, &custom->parameters[i], "expect", mb_data(expected->results, i),
                          error))
            return false;
    mark_outputs(custom, expected);
    return makes_sense(expected, inputs, error);
}
