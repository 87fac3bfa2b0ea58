#include "bench/report/data/comparable.h"

#include "engine/base/expression.h"
#include "engine/base/text.h"

mb_time_basis mb_candidate_basis(const json_t *candidate)
{
    if (mb_is(candidate, "clock", "host"))
        return MB_WALL_CLOCK;
    return mb_real(candidate, "event_sum_ns") > 0 ? MB_EVENT_SPAN : MB_EVENT_SUM;
}

mb_estimate mb_time_against(const json_t *candidate, const json_t *other)
{
    mb_estimate ns = mb_candidate_time(candidate);
    if (!other || mb_candidate_basis(candidate) != MB_EVENT_SPAN ||
        mb_candidate_basis(other) != MB_EVENT_SUM)
        return ns;
    double scale = mb_real(candidate, "event_sum_ns") / ns.value;
    return (mb_estimate){scale * ns.value, scale * ns.low, scale * ns.high};
}

/* The `updates` of a user's kernel, or "". */
static const char *updates_formula(const mb_recorded_job *job)
{
    return mb_text(json_object_get(job->source, "custom"), "updates");
}

/* Its value for a problem, or 0 if it has none. */
static int64_t updates_in(const char *formula, const json_t *problem)
{
    int64_t updates = 0;
    if (mb_parse_integer(formula, &updates, NULL))
        return updates;
    g_autofree mb_variable *variables = g_new0(mb_variable, json_object_size(problem));
    g_autofree mb_operand *values = g_new0(mb_operand, json_object_size(problem));
    size_t count = 0;
    const char *name = NULL;
    const json_t *value = NULL;
    json_object_foreach ((json_t *)problem, name, value) {
        variables[count].name = name;
        values[count++].number = json_integer_value(value);
    }
    g_autoptr(mb_expression) expression = mb_expression_new(formula, variables, count, NULL);
    return expression && mb_expression_value(expression, values, &updates) ? updates : 0;
}

/* Whether both formulas count alike in the job's problem. */
static bool count_alike(const mb_recorded_job *job, const mb_recorded_job *other)
{
    json_auto_t *problem = json_copy((json_t *)job->problem);
    json_object_update_missing(problem, (json_t *)other->problem);
    int64_t updates = updates_in(updates_formula(job), problem);
    return updates > 0 && updates == updates_in(updates_formula(other), problem);
}

bool mb_same_unit(const mb_recorded_job *a, const mb_recorded_job *b)
{
    return g_str_equal(a->unit, b->unit) && (g_str_equal(updates_formula(a), updates_formula(b)) ||
                                             (count_alike(a, b) && count_alike(b, a)));
}

char *mb_unit_text(const mb_recorded_job *job)
{
    return *updates_formula(job)
               ? g_strdup_printf("ns/%s (updates: %s)", job->unit, updates_formula(job))
               : g_strconcat("ns/", job->unit, NULL);
}
