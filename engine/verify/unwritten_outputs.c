/* Checks that an operator's variant writes its outputs in full. They begin as zeros, so a zero that
 * is never written looks right. The variant is therefore applied once more for each output, with
 * other values, the poison, in the elements that the reference overwrites whatever they hold.
 * Elements that the reference adds to, reads or leaves alone keep their zeros. */
#include "engine/verify/elements.h"
#include "engine/verify/operator.h"

#include <string.h>

/* What became of a poisoned element. One that is ADDED depends on the poison in any way. */
typedef enum { OVERWRITTEN, UNWRITTEN, ADDED } fate;

/* One application with a poisoned output. */
typedef struct {
    const mb_field_row *row;
    const char *expected, *poison, *got;
    bool all_right; /* every result is as expected */
    size_t added;
    size_t unwritten, first_unwritten;
} trial;

static bool is_zero(const mb_field_row *row, const char *element)
{
    return memcmp(element, MB_ZERO_ELEMENT, row->size) == 0;
}

/* Poison for the elements that have some already or, at first, for all. */
static char *make_poison(const mb_operator_case *self, size_t field, bool beyond, mb_error *error)
{
    const mb_field_row *row = &self->expected.fields.rows[field];
    const char *expected = mb_operator_expected(self, field), *before = self->poison[field];
    char *poison = g_try_malloc0_n(row->count, row->size);
    if (!poison)
        mb_fail(error, "the host has no room to check %s" MB_REMEDY "Choose a smaller problem",
                row->name);
    for (size_t at = 0; poison && at < row->count * row->size; at += row->size)
        if (!before || !is_zero(row, before + at))
            mb_element_unlike(row, expected + at, beyond, poison + at);
    return poison;
}

static fate fate_of(const trial *found, size_t element)
{
    const mb_field_row *row = found->row;
    const size_t at = element * row->size;
    if (mb_element_agrees(row, found->expected + at, found->got + at))
        return OVERWRITTEN;
    return memcmp(found->got + at, found->poison + at, row->size) == 0 &&
                   mb_element_agrees(row, found->expected + at, MB_ZERO_ELEMENT)
               ? UNWRITTEN
               : ADDED;
}

/* Unwritten elements beside one that is added to are a histogram's empty bins, and do not count. */
static void count_fates(trial *found)
{
    const mb_field_row *row = found->row;
    size_t run = 0, run_start = 0;
    fate before_run = OVERWRITTEN;
    for (size_t i = 0; i <= row->count; i++) {
        if (i < row->count && is_zero(row, found->poison + i * row->size))
            continue;
        fate now = i < row->count ? fate_of(found, i) : OVERWRITTEN;
        if (now == UNWRITTEN) {
            run_start = run++ == 0 ? i : run_start;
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

/* It fails without a new error if `poison` is NULL. */
static bool try_poison(mb_operator_case *self, mb_instance *instance, size_t field,
                       const char *poison, trial *found, mb_error *error)
{
    if (!poison || !mb_operator_apply(self, instance, field, poison, error))
        return false;
    *found = (trial){&self->expected.fields.rows[field], mb_operator_expected(self, field), poison,
                     .got = mb_data(self->got, field)};
    found->all_right = mb_elements_agree(found->row, found->expected, found->got, NULL, NULL) &&
                       mb_operator_agrees(self, MB_RESULT, "", NULL);
    if (!found->all_right)
        count_fates(found);
    return true;
}

/* Poison everything, and keep the poison where it was overwritten. If even that changes the
 * reference's results, then the output is an input too. */
static bool learn(mb_operator_case *self, mb_instance *reference, size_t field, mb_error *error)
{
    g_autofree char *poison = make_poison(self, field, false, error);
    trial found;
    if (!try_poison(self, reference, field, poison, &found, error))
        return false;
    const mb_field_row *row = found.row;
    self->may_add[field] = row->atomic || found.added > 0;
    bool some_left = false;
    for (size_t i = 0; !found.all_right && i < row->count; i++)
        if (fate_of(&found, i) == OVERWRITTEN)
            some_left = true;
        else
            memset(poison + i * row->size, 0, row->size);
    if (some_left && !try_poison(self, reference, field, poison, &found, error))
        return false;
    if (found.all_right)
        self->poison[field] = g_steal_pointer(&poison);
    return true;
}

bool mb_outputs_learn(mb_operator_case *self, mb_instance *reference, mb_error *error)
{
    for (size_t i = 0; i < MB_MAX_FIELDS; i++)
        if (self->expected.fields.rows[i].output && !learn(self, reference, i, error))
            return false;
    return true;
}

bool mb_outputs_allow_adding(mb_operator_case *self, mb_instance *baseline, mb_error *error)
{
    for (size_t i = 0; i < MB_MAX_FIELDS; i++) {
        if (!self->poison[i] || self->may_add[i])
            continue;
        trial found;
        if (!try_poison(self, baseline, i, self->poison[i], &found, error))
            return false;
        self->may_add[i] = found.added > 0 || (!found.all_right && found.unwritten == 0);
    }
    return true;
}

static mb_status judge(const trial *found, bool may_add, mb_error *reason)
{
    const char *name = found->row->name;
    if (found->unwritten > 0)
        mb_fail(reason,
                "leaves output unwritten" MB_CAUSE "%s[%zu] keeps what the buffer held, as %zu of "
                "%zu elements do" MB_REMEDY
                "Write the zeros too, or give %s `fill: zero` if your program clears it",
                name, found->first_unwritten, found->unwritten, found->row->count, name);
    else if (!found->all_right && !may_add)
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
static mb_status check(mb_operator_case *self, mb_instance *variant, size_t field, mb_error *reason)
{
    trial found;
    if (!try_poison(self, variant, field, self->poison[field], &found, reason))
        return MB_STATUS_FAILED;
    if (found.unwritten > 0 && found.row->atomic) {
        g_autofree char *poison = make_poison(self, field, true, reason);
        if (!try_poison(self, variant, field, poison, &found, reason))
            return MB_STATUS_FAILED;
    }
    return judge(&found, self->may_add[field], reason);
}

mb_status mb_outputs_check(mb_operator_case *self, mb_instance *variant, mb_error *reason)
{
    mb_status status = MB_STATUS_OK;
    for (size_t i = 0; i < MB_MAX_FIELDS && status == MB_STATUS_OK; i++)
        if (self->poison[i])
            status = check(self, variant, i, reason);
    return status;
}
