#include "engine/tune/space/constraints.h"

#include "engine/base/expression.h"

#include <string.h>

enum { TRIALS_PER_SUSPECT = 300000, MOST_OUTCOMES = 1 << 16, MOST_SIGNATURE_OUTCOMES = 1 << 13 };
enum { UNKNOWN, HOLDS, FAILS };

typedef struct {
    const char *text;
    mb_expression *expression;
    bool ignored;
    size_t knob_count;
    uint8_t knobs[MB_SPACE_MAX_KNOBS]; /* those that it uses */
    size_t combinations;               /* of their values, counted up to just above MOST_OUTCOMES */
    uint8_t *outcomes;                 /* for each combination; NULL if there are too many */
} constraint;

/* A depth-first walk over the knobs, which leaves a branch as soon as a constraint fails. */
typedef struct {
    size_t knob_count, variable_count; /* the knobs are the first variables */
    mb_variable *variables;
    mb_operand *values;
    json_t *vocabulary;                     /* owns what `variables` points to */
    GArray *choices[MB_SPACE_MAX_KNOBS];    /* mb_operand */
    GPtrArray *due[MB_SPACE_MAX_KNOBS + 1]; /* constraints, by how many knobs must be bound */
    constraint *constraints;
    size_t constraint_count;
    uint16_t indices[MB_SPACE_MAX_KNOBS];
    GArray *points; /* NULL to only count */
    size_t found, most_points, trials_left;
} walk;

static void walk_clear(walk *w)
{
    for (size_t i = 0; i < w->constraint_count; i++) {
        mb_expression_free(w->constraints[i].expression);
        g_free(w->constraints[i].outcomes);
    }
    for (size_t i = 0; i < w->knob_count; i++)
        g_array_unref(w->choices[i]);
    for (size_t i = 0; i <= w->knob_count; i++)
        g_ptr_array_unref(w->due[i]);
    g_free(w->constraints);
    g_free(w->variables);
    g_free(w->values);
    json_decref(w->vocabulary);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(walk, walk_clear)

static mb_operand operand_of(const json_t *value)
{
    return (mb_operand){json_string_value(value),
                        json_is_true(value) ? 1 : json_integer_value(value)};
}

/* `declared` has the values before narrowing, which constraints may still name. */
static void add_knob(walk *w, const char *name, const json_t *values, const json_t *declared)
{
    GArray *choices = g_array_new(FALSE, FALSE, sizeof(mb_operand));
    for (size_t i = 0; i < json_array_size(values); i++) {
        mb_operand choice = operand_of(json_array_get(values, i));
        g_array_append_val(choices, choice);
    }
    bool only_words = true;
    for (size_t i = 0; i < json_array_size(declared); i++)
        only_words &= json_is_string(json_array_get(declared, i));
    w->choices[w->knob_count++] = choices;
    w->variables[w->variable_count++] = (mb_variable){name, declared, only_words};
}

static void add_fact(walk *w, const char *name, const json_t *value)
{
    if (!json_is_string(value) && !json_is_integer(value) && !json_is_boolean(value))
        return;
    if (!json_is_string(value) && !json_object_get(w->vocabulary, name))
        json_object_set_new(w->vocabulary, name, json_array());
    w->values[w->variable_count] = operand_of(value);
    w->variables[w->variable_count++] = (mb_variable){name, json_object_get(w->vocabulary, name),
                                                      .only_words = strcmp(name, "device") == 0};
}

static void add_variables(walk *w, const json_t *description, const json_t *knobs,
                          const json_t *facts)
{
    size_t most = json_object_size(knobs) + json_object_size(facts);
    w->variables = g_new0(mb_variable, most);
    w->values = g_new0(mb_operand, most);
    w->vocabulary = json_pack("{s[sss]}", "device", "cpu", "gpu", "other");
    json_object_update(w->vocabulary, json_object_get(description, "words"));
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach ((json_t *)knobs, name, value)
        add_knob(w, name, value, json_object_get(json_object_get(description, "knobs"), name));
    json_object_foreach ((json_t *)facts, name, value)
        add_fact(w, name, value);
    for (size_t i = 0; i <= w->knob_count; i++)
        w->due[i] = g_ptr_array_new();
}

static void schedule(walk *w, constraint *c)
{
    c->combinations = 1;
    for (size_t knob = 0; knob < w->knob_count; knob++) {
        if (!mb_expression_uses(c->expression, knob))
            continue;
        c->knobs[c->knob_count++] = (uint8_t)knob;
        c->combinations = MIN(c->combinations * w->choices[knob]->len, MOST_OUTCOMES + 1);
    }
    if (c->combinations <= MOST_OUTCOMES)
        c->outcomes = g_new0(uint8_t, c->combinations);
    g_ptr_array_add(w->due[c->knob_count ? c->knobs[c->knob_count - 1] + 1 : 0], c);
}

static bool add_constraints(walk *w, const json_t *texts, mb_error *error)
{
    w->constraint_count = json_array_size(texts);
    w->constraints = g_new0(constraint, w->constraint_count);
    for (size_t i = 0; i < w->constraint_count; i++) {
        constraint *c = &w->constraints[i];
        c->text = json_string_value(json_array_get(texts, i));
        if (!c->text)
            return mb_refuse(error, "constraint %zu is not text" MB_REMEDY "Put it in quotes",
                             i + 1);
        c->expression = mb_expression_new(c->text, w->variables, w->variable_count, error);
        if (!c->expression)
            return mb_error_prefix(error, "constraint '%.200s': ", c->text);
        schedule(w, c);
    }
    return true;
}

static bool holds(const walk *w, const constraint *c)
{
    if (!c->outcomes)
        return mb_expression_holds(c->expression, w->values);
    size_t slot = 0;
    for (size_t i = 0; i < c->knob_count; i++)
        slot = slot * w->choices[c->knobs[i]]->len + w->indices[c->knobs[i]];
    if (c->outcomes[slot] == UNKNOWN)
        c->outcomes[slot] = mb_expression_holds(c->expression, w->values) ? HOLDS : FAILS;
    return c->outcomes[slot] == HOLDS;
}

/* Visits every completion of the first `bound` knobs. False if a limit stopped it. */
static bool descend(walk *w, size_t bound)
{
    for (size_t i = 0; i < w->due[bound]->len; i++) {
        const constraint *c = w->due[bound]->pdata[i];
        if (!c->ignored && !holds(w, c))
            return true;
    }
    if (bound == w->knob_count) {
        if (w->points)
            g_array_append_vals(w->points, w->indices, 1);
        return ++w->found <= w->most_points;
    }
    for (size_t i = 0; i < w->choices[bound]->len; i++) {
        w->indices[bound] = (uint16_t)i;
        w->values[bound] = g_array_index(w->choices[bound], mb_operand, i);
        if (w->trials_left-- == 0 || !descend(w, bound + 1))
            return false;
    }
    return true;
}

static bool explore(walk *w, GArray *points, size_t most_points, size_t trials)
{
    w->points = points;
    w->found = 0;
    w->most_points = most_points;
    w->trials_left = trials;
    return descend(w, 0);
}

/* Drops every constraint without which the space is still empty, and names the rest. */
static bool refuse_empty(walk *w, mb_error *error)
{
    g_autoptr(GString) culprits = g_string_new("");
    size_t count = 0;
    for (size_t i = 0; i < w->constraint_count; i++) {
        w->constraints[i].ignored = true;
        if (explore(w, NULL, 0, TRIALS_PER_SUSPECT))
            continue;
        w->constraints[i].ignored = false;
        g_string_append_printf(culprits, "%s'%s'", count++ ? " and " : "", w->constraints[i].text);
    }
    return mb_refuse(error,
                     "no variant meets the constraint%s %.1500s" MB_REMEDY "Allow more knob values",
                     count > 1 ? "s" : "", culprits->str);
}

/* The constraint's outcome for each combination of the values of its knobs, from the `bound`th on.
 */
static void append_outcomes(walk *w, const constraint *c, size_t bound, GString *out)
{
    if (bound == c->knob_count) {
        g_string_append_c(out, mb_expression_holds(c->expression, w->values) ? '1' : '0');
        return;
    }
    const GArray *choices = w->choices[c->knobs[bound]];
    for (size_t i = 0; i < choices->len; i++) {
        w->values[c->knobs[bound]] = g_array_index(choices, mb_operand, i);
        append_outcomes(w, c, bound + 1, out);
    }
}

char *mb_space_signature(const json_t *description, const json_t *knobs, const json_t *facts,
                         mb_error *error)
{
    g_auto(walk) w = {0};
    add_variables(&w, description, knobs, facts);
    if (!add_constraints(&w, json_object_get(description, "constraints"), error))
        return NULL;
    GString *signature = g_string_new("");
    for (const constraint *c = w.constraints; c < w.constraints + w.constraint_count; c++) {
        json_auto_t *used = json_array();
        for (size_t i = w.knob_count; i < w.variable_count; i++)
            if (mb_expression_uses(c->expression, i))
                json_array_append(used, json_object_get(facts, w.variables[i].name));
        if (json_array_size(used) > 0 && c->combinations <= MOST_SIGNATURE_OUTCOMES) {
            append_outcomes(&w, c, 0, signature);
        } else {
            g_autofree char *text = mb_json_text(used);
            g_string_append(signature, text);
        }
    }
    return g_string_free(signature, FALSE);
}

bool mb_space_enumerate(const json_t *description, const json_t *knobs, const json_t *facts,
                        GArray *points, mb_error *error)
{
    g_auto(walk) w = {0};
    add_variables(&w, description, knobs, facts);
    if (!add_constraints(&w, json_object_get(description, "constraints"), error))
        return false;
    if (explore(&w, points, MB_SPACE_MAX_POINTS, MB_SPACE_MAX_TRIALS))
        return w.found > 0 || refuse_empty(&w, error);
    if (w.found > MB_SPACE_MAX_POINTS)
        return mb_refuse(
            error, "more variants than the limit of %d" MB_REMEDY "Give the knobs fewer values",
            MB_SPACE_MAX_POINTS);
    return mb_refuse(error,
                     "more combinations to check against the constraints than the limit of "
                     "%d" MB_REMEDY "Give the knobs fewer values",
                     MB_SPACE_MAX_TRIALS);
}
