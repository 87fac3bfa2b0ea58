#include "engine/custom_kernel/unwritten_outputs.h"

#include "engine/custom_kernel/macro_check.h"

#include <string.h>

typedef struct {
    const mb_parameter *parameter; /* NULL unless the argument may be an output */
    mb_tolerance tolerance;
    const char *expected;
    size_t size;
    char *poison; /* zero where the reference needs its zero; NULL if that is everywhere */
    bool may_add;
} output;

struct mb_outputs {
    mb_kernel_buffers *buffers;
    bool atomics; /* the source has some */
    size_t count;
    output each[MB_CUSTOM_MAX_ARGUMENTS];
};

/* What became of a poisoned element. One that is ADDED depends on the poison in any way. */
typedef enum { OVERWRITTEN, UNWRITTEN, ADDED } fate;

typedef struct {
    bool all_right; /* every buffer is as expected */
    size_t added;
    size_t unwritten, first_unwritten;
} poison_result;

static const char ZERO[sizeof(uint64_t)];

static bool is_zero(const output *out, const char *element)
{
    return memcmp(element, ZERO, out->tolerance.type->size) == 0;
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
static bool is_safe_to_poison(const mb_outputs *self, const output *out, const mb_tokens *tokens)
{
    bool zeros = false, others = false;
    for (size_t at = 0; at < out->size && !(zeros && others); at += out->tolerance.type->size) {
        others |= !is_zero(out, out->expected + at);
        zeros |= mb_value_agrees(&out->tolerance, out->expected + at, ZERO);
    }
    if (self->atomics)
        return zeros && others;
    return others || !is_declared_const(tokens, out->parameter->name);
}

mb_outputs *mb_outputs_new(const mb_custom *custom, mb_kernel_buffers *buffers)
{
    g_autoptr(mb_tokens) tokens = mb_tokens_with_knobs(
        mb_text(custom->description, "source"), json_object_get(custom->description, "knobs"),
        json_object_get(custom->description, "defines"));
    mb_outputs *self = g_new(mb_outputs, 1);
    *self = (mb_outputs){buffers, has_atomics(tokens), .count = custom->parameter_count};
    for (size_t i = 0; i < self->count; i++) {
        const mb_parameter *buffer = &custom->parameters[i];
        GBytes *expected = mb_kernel_buffers_expected(buffers, i);
        if (!expected || mb_flag(buffer->keys, "zeroed") || mb_is(buffer->keys, "fill", "random") ||
            mb_given(buffer->keys, "file"))
            continue;
        output out = {buffer, mb_tolerance_of(buffer), g_bytes_get_data(expected, NULL),
                      g_bytes_get_size(expected), .may_add = self->atomics};
        if (is_safe_to_poison(self, &out, tokens))
            self->each[i] = out;
    }
    return self;
}

void mb_outputs_free(mb_outputs *outputs)
{
    for (size_t i = 0; outputs && i < outputs->count; i++)
        g_free(outputs->each[i].poison);
    g_free(outputs);
}

/* Poison for the elements that have some already or, at first, for all. */
static char *make_poison(const output *out, bool beyond, mb_error *error)
{
    char *poison = mb_kernel_buffers_allocate(out->size, error);
    for (size_t at = 0; poison && at < out->size; at += out->tolerance.type->size)
        if (!out->poison || !is_zero(out, out->poison + at))
            mb_value_unlike(&out->tolerance, out->expected + at, beyond, poison + at);
    return poison;
}

static fate fate_of(const output *out, const char *poison, const char *got, size_t at)
{
    if (mb_value_agrees(&out->tolerance, out->expected + at, got + at))
        return OVERWRITTEN;
    return memcmp(got + at, poison + at, out->tolerance.type->size) == 0 &&
                   mb_value_agrees(&out->tolerance, out->expected + at, ZERO)
               ? UNWRITTEN
               : ADDED;
}

/* Unwritten elements beside one that is added to are a histogram's empty bins, and do not count. */
static void count_fates(const output *out, const char *poison, const char *got,
                        poison_result *found)
{
    size_t step = out->tolerance.type->size;
    size_t run = 0, run_start = 0;
    fate before_run = OVERWRITTEN;
    for (size_t at = 0; at <= out->size; at += step) {
        if (at < out->size && is_zero(out, poison + at))
            continue;
        fate now = at < out->size ? fate_of(out, poison, got, at) : OVERWRITTEN;
        if (now == UNWRITTEN) {
            run_start = run++ == 0 ? at / step : run_start;
            continue;
        }
        found->added += now == ADDED;
        if (now != ADDED && before_run != ADDED) {
            found->first_unwritten = found->unwritten ? found->first_unwritten : run_start;
            found->unwritten += run;
        }
        before_run = now;
        run = 0;
    }
}

static bool try_poison(const mb_outputs *self, size_t argument, const char *poison,
                       const mb_kernel_launch *kernel, poison_result *found, mb_error *error)
{
    *found = (poison_result){0};
    g_autofree char *got = mb_kernel_buffers_launch_with(self->buffers, argument, poison, kernel,
                                                         &found->all_right, error);
    if (got && !found->all_right)
        count_fates(&self->each[argument], poison, got, found);
    return got != NULL;
}

/* Poison everything, and keep the poison where it was overwritten. If even that changes the
 * reference's results, then the buffer is an input too. */
static bool learn(mb_outputs *self, size_t argument, const mb_kernel_launch *reference,
                  mb_error *error)
{
    output *out = &self->each[argument];
    g_autofree char *poison = make_poison(out, false, error);
    poison_result found = {0};
    g_autofree char *got = poison
                               ? mb_kernel_buffers_launch_with(self->buffers, argument, poison,
                                                               reference, &found.all_right, error)
                               : NULL;
    if (!got)
        return false;
    bool some_left = false;
    for (size_t at = 0; !found.all_right && at < out->size; at += out->tolerance.type->size) {
        fate now = fate_of(out, poison, got, at);
        out->may_add |= now == ADDED;
        some_left |= now == OVERWRITTEN;
        if (now != OVERWRITTEN)
            memset(poison + at, 0, out->tolerance.type->size);
    }
    if (some_left && !try_poison(self, argument, poison, reference, &found, error))
        return false;
    if (found.all_right)
        out->poison = g_steal_pointer(&poison);
    return true;
}

bool mb_outputs_learn(mb_outputs *outputs, const mb_kernel_launch *reference, mb_error *error)
{
    for (size_t i = 0; i < outputs->count; i++)
        if (outputs->each[i].parameter && !learn(outputs, i, reference, error))
            return false;
    return true;
}

bool mb_outputs_allow_adding(mb_outputs *outputs, const mb_kernel_launch *baseline, mb_error *error)
{
    for (size_t i = 0; i < outputs->count; i++) {
        output *out = &outputs->each[i];
        if (!out->poison || out->may_add)
            continue;
        poison_result found;
        if (!try_poison(outputs, i, out->poison, baseline, &found, error))
            return false;
        out->may_add = found.added > 0 || (!found.all_right && found.unwritten == 0);
    }
    return true;
}

static mb_status judge(const output *out, const poison_result *found, mb_error *reason)
{
    const char *name = out->parameter->name;
    if (found->unwritten > 0)
        mb_fail(reason,
                "leaves output unwritten" MB_CAUSE "%s[%zu] keeps what the buffer held, as %zu of "
                "%zu elements do" MB_REMEDY
                "Write the zeros too, or give %s `fill: zero` if your program clears it",
                name, found->first_unwritten, found->unwritten,
                out->size / out->tolerance.type->size, name);
    else if (!found->all_right && !out->may_add)
        mb_fail(reason,
                "reads output before writing it" MB_CAUSE "the results depend on what %s held, "
                "unlike the baseline's" MB_REMEDY
                "Overwrite it, or give %s `fill: zero` if your program clears it",
                name, name);
    else
        return MB_STATUS_OK;
    return MB_STATUS_WRONG;
}

/* A small poison is safe in a counter, but atomic_max and atomic_or swallow it, and so seem to
 * overwrite. One beyond the result shows them. */
static mb_status check(const mb_outputs *self, size_t argument, const mb_kernel_launch *variant,
                       mb_error *reason)
{
    const output *out = &self->each[argument];
    poison_result found;
    if (!try_poison(self, argument, out->poison, variant, &found, reason))
        return MB_STATUS_FAILED;
    if (found.unwritten > 0 && self->atomics) {
        g_autofree char *poison = make_poison(out, true, reason);
        if (!poison || !try_poison(self, argument, poison, variant, &found, reason))
            return MB_STATUS_FAILED;
    }
    return judge(out, &found, reason);
}

mb_status mb_outputs_check(const mb_outputs *outputs, const mb_kernel_launch *variant,
                           mb_error *reason)
{
    mb_status status = MB_STATUS_OK;
    for (size_t i = 0; i < outputs->count && status == MB_STATUS_OK; i++)
        if (outputs->each[i].poison)
            status = check(outputs, i, variant, reason);
    return status;
}
