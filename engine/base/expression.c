#include "engine/base/expression.h"

#include "engine/base/text.h"

#include <string.h>

// clang-format off
typedef enum {
    NUMBER, WORD, VARIABLE,
    BARE, /* a name or a word: its operator decides */
    NOT, NEGATE, OR, AND, EQUAL, UNEQUAL, AT_MOST, AT_LEAST, LESS, GREATER,
    ADD, SUBTRACT, MULTIPLY, DIVIDE, REMAINDER,
} kind;

enum { COMPARISON = 3 }; /* the precedence of all six */

/* A symbol comes before those that it starts with. */
static const struct binary { const char *symbol; kind kind; int precedence; } binaries[] = {
    {"||", OR, 1},               {"&&", AND, 2},
    {"==", EQUAL, COMPARISON},   {"!=", UNEQUAL, COMPARISON},
    {"<=", AT_MOST, COMPARISON}, {">=", AT_LEAST, COMPARISON},
    {"<", LESS, COMPARISON},     {">", GREATER, COMPARISON},
    {"+", ADD, 4},               {"-", SUBTRACT, 4},
    {"*", MULTIPLY, 5},          {"/", DIVIDE, 5},             {"%", REMAINDER, 5},
};
// clang-format on

typedef struct term {
    kind kind;
    int64_t number; /* or the variable's index */
    char *text;
    const struct term *left, *right;
    bool chained; /* `left` is the comparison before it, whose right side is its left side */
} term;

struct mb_expression {
    const term *root;
    size_t count;
    term terms[MB_EXPRESSION_MAX_TERMS];
};

typedef struct {
    const char *at;
    const mb_variable *variables;
    size_t variable_count;
    int depth;
    mb_expression *expression;
    mb_error *error;
} parser;

static term *add_term(parser *p, kind what, const term *left, const term *right)
{
    if (p->expression->count == MB_EXPRESSION_MAX_TERMS) {
        mb_refuse(p->error, "more than the limit of %d terms" MB_REMEDY "Split it in two",
                  MB_EXPRESSION_MAX_TERMS);
        return NULL;
    }
    term *added = &p->expression->terms[p->expression->count++];
    *added = (term){.kind = what, .left = left, .right = right};
    return added;
}

static term *expected(parser *p, const char *what)
{
    if (*p->at)
        mb_refuse(p->error, "expected %s at '%.20s'", what, p->at);
    else
        mb_refuse(p->error, "expected %s at the end", what);
    return NULL;
}

static void skip_spaces(parser *p)
{
    while (g_ascii_isspace(*p->at))
        p->at++;
}

/* The variable that a term names, or NULL. */
static const mb_variable *variable_of(const parser *p, const term *t)
{
    for (size_t i = 0; (t->kind == BARE || t->kind == VARIABLE) && i < p->variable_count; i++)
        if (strcmp(p->variables[i].name, t->text) == 0)
            return &p->variables[i];
    return NULL;
}

static bool may_take(const mb_variable *variable, const char *word)
{
    for (size_t i = 0; i < json_array_size(variable->values); i++)
        if (g_strcmp0(json_string_value(json_array_get(variable->values, i)), word) == 0)
            return true;
    return !variable->values;
}

static bool resolve_name(parser *p, term *t)
{
    if (t->kind != BARE)
        return true;
    const mb_variable *variable = variable_of(p, t);
    if (variable) {
        t->kind = VARIABLE;
        t->number = variable - p->variables;
        return true;
    }
    g_autofree const char **names = g_new0(const char *, p->variable_count + 1);
    for (size_t i = 0; i < p->variable_count; i++)
        names[i] = p->variables[i].name;
    return mb_refuse_unknown(p->error, "name", t->text, names);
}

static bool is_word(const parser *p, const term *t)
{
    return t->kind == WORD || (t->kind == VARIABLE && p->variables[t->number].only_words);
}

static bool resolve_number(parser *p, term *t)
{
    if (!t || !resolve_name(p, t))
        return false;
    if (is_word(p, t))
        return mb_refuse(
            p->error,
            "'%.80s' is not a number" MB_REMEDY "Compare it with a word, by == or !=", t->text);
    return true;
}

/* Settles whether `other`, compared with `named`, is one of its words. */
static bool resolve_word(parser *p, const term *named, term *other)
{
    const mb_variable *variable = variable_of(p, named);
    if (!variable || (other->kind != BARE && other->kind != WORD))
        return true;
    if (may_take(variable, other->text))
        other->kind = WORD;
    else if (other->kind == WORD || (variable->only_words && !variable_of(p, other))) {
        g_autoptr(GPtrArray) words = g_ptr_array_new();
        for (size_t i = 0; i < json_array_size(variable->values); i++)
            if (json_is_string(json_array_get(variable->values, i)))
                g_ptr_array_add(words,
                                (char *)json_string_value(json_array_get(variable->values, i)));
        g_ptr_array_add(words, NULL);
        g_autofree char *what = g_strconcat("value of ", variable->name, NULL);
        return mb_refuse_unknown(p->error, what, other->text, (const char **)words->pdata);
    }
    return true;
}

static bool resolve_comparison(parser *p, term *left, term *right)
{
    if (!variable_of(p, left) && !variable_of(p, right) && !resolve_name(p, left))
        return false;
    if (!resolve_word(p, left, right) || !resolve_word(p, right, left) || !resolve_name(p, left) ||
        !resolve_name(p, right))
        return false;
    if (left->kind != WORD && left->kind != VARIABLE)
        return resolve_number(p, right);
    return right->kind == WORD || right->kind == VARIABLE || resolve_number(p, left);
}

static term *parse_leaf(parser *p)
{
    const char *start = p->at, *end = start;
    bool quoted = *start == '\'' || *start == '"';
    if (quoted)
        end = strchr(++start, *p->at);
    else
        while (g_ascii_isalnum(*end) || *end == '_')
            end++;
    if (!end)
        return expected(p, "a closing quote for the word");
    if (end == start)
        return expected(p, "a number, a name or a word");
    term *leaf = add_term(p, quoted ? WORD : g_ascii_isdigit(*start) ? NUMBER : BARE, NULL, NULL);
    if (!leaf)
        return NULL;
    leaf->text = g_strndup(start, (size_t)(end - start));
    p->at = end + quoted;
    return leaf->kind != NUMBER || mb_parse_integer(leaf->text, &leaf->number, p->error) ? leaf
                                                                                         : NULL;
}

static term *parse_binary(parser *p, int least_precedence);

static term *parse_unary(parser *p)
{
    skip_spaces(p);
    char symbol = *p->at;
    if (symbol != '(' && symbol != '!' && symbol != '-')
        return parse_leaf(p);
    if (++p->depth > MB_EXPRESSION_MAX_DEPTH) {
        mb_refuse(p->error, "nested deeper than the limit of %d" MB_REMEDY "Simplify it",
                  MB_EXPRESSION_MAX_DEPTH);
        return NULL;
    }
    p->at++;
    term *inner = symbol == '(' ? parse_binary(p, 1) : parse_unary(p);
    p->depth--;
    if (symbol != '(')
        return resolve_number(p, inner) ? add_term(p, symbol == '!' ? NOT : NEGATE, inner, NULL)
                                        : NULL;
    if (inner && *p->at != ')')
        return expected(p, "an operator or ')'");
    p->at += inner != NULL;
    return inner;
}

static const struct binary *next_operator(parser *p)
{
    skip_spaces(p);
    for (size_t i = 0; i < G_N_ELEMENTS(binaries); i++)
        if (strncmp(p->at, binaries[i].symbol, strlen(binaries[i].symbol)) == 0)
            return &binaries[i];
    return NULL;
}

static term *parse_binary(parser *p, int least_precedence)
{
    term *left = parse_unary(p);
    term *middle = NULL; /* the right side of `left`, if that is a comparison without brackets */
    const struct binary *op = NULL;
    while (left && (op = next_operator(p)) && op->precedence >= least_precedence) {
        p->at += strlen(op->symbol);
        term *right = parse_binary(p, op->precedence + 1);
        bool chained = middle && op->precedence == COMPARISON;
        term *side = chained ? middle : left;
        bool ok = right && (op->kind == EQUAL || op->kind == UNEQUAL
                                ? resolve_comparison(p, side, right)
                                : resolve_number(p, side) && resolve_number(p, right));
        left = ok ? add_term(p, op->kind, left, right) : NULL;
        if (left)
            left->chained = chained;
        middle = op->precedence == COMPARISON ? right : NULL;
    }
    return left;
}

mb_expression *mb_expression_new(const char *text, const mb_variable *variables, size_t count,
                                 mb_error *error)
{
    g_autoptr(mb_expression) expression = g_new0(mb_expression, 1);
    parser p = {text, variables, count, 0, expression, error};
    term *root = parse_binary(&p, 1);
    if (root && *p.at)
        root = expected(&p, "an operator, such as ==, && or ||,");
    expression->root = root;
    return resolve_number(&p, root) ? g_steal_pointer(&expression) : NULL;
}

void mb_expression_free(mb_expression *expression)
{
    for (size_t i = 0; expression && i < expression->count; i++)
        g_free(expression->terms[i].text);
    g_free(expression);
}

bool mb_expression_uses(const mb_expression *expression, size_t variable)
{
    for (size_t i = 0; i < expression->count; i++)
        if (expression->terms[i].kind == VARIABLE &&
            (size_t)expression->terms[i].number == variable)
            return true;
    return false;
}

static int64_t calculate(kind op, int64_t a, int64_t b, bool *undefined)
{
    int64_t result = 0;
    switch (op) {
    case AT_MOST:
        return a <= b;
    case AT_LEAST:
        return a >= b;
    case LESS:
        return a < b;
    case GREATER:
        return a > b;
    case ADD:
        *undefined |= __builtin_add_overflow(a, b, &result);
        return result;
    case SUBTRACT:
        *undefined |= __builtin_sub_overflow(a, b, &result);
        return result;
    case MULTIPLY:
        *undefined |= __builtin_mul_overflow(a, b, &result);
        return result;
    default:
        if (b != 0 && (b != -1 || a != INT64_MIN))
            return op == DIVIDE ? a / b : a % b;
        *undefined = true;
        return 0;
    }
}

static int64_t number_of(const term *t, const mb_operand *values, bool *undefined);

static mb_operand operand_of(const term *t, const mb_operand *values, bool *undefined)
{
    if (t->kind == VARIABLE)
        return values[t->number];
    if (t->kind == WORD)
        return (mb_operand){.word = t->text};
    return (mb_operand){.number = number_of(t, values, undefined)};
}

/* A chain evaluates each side once, and stops at the first comparison that fails. `right` is set
 * to the last side. */
static bool compare(const term *t, const mb_operand *values, mb_operand *right, bool *undefined)
{
    mb_operand a = {0};
    if (!t->chained)
        a = operand_of(t->left, values, undefined);
    else if (!compare(t->left, values, &a, undefined))
        return false;
    mb_operand b = *right = operand_of(t->right, values, undefined);
    if (t->kind != EQUAL && t->kind != UNEQUAL) {
        *undefined |= a.word || b.word;
        return calculate(t->kind, a.number, b.number, undefined);
    }
    bool equal = a.word || b.word ? g_strcmp0(a.word, b.word) == 0 : a.number == b.number;
    return equal == (t->kind == EQUAL);
}

static int64_t number_of(const term *t, const mb_operand *values, bool *undefined)
{
    switch (t->kind) {
    case NUMBER:
        return t->number;
    case VARIABLE:
        *undefined |= values[t->number].word != NULL;
        return values[t->number].number;
    case NOT:
        return !number_of(t->left, values, undefined);
    case NEGATE:
        return calculate(SUBTRACT, 0, number_of(t->left, values, undefined), undefined);
    case OR:
        return number_of(t->left, values, undefined) || number_of(t->right, values, undefined);
    case AND:
        return number_of(t->left, values, undefined) && number_of(t->right, values, undefined);
    case EQUAL:
    case UNEQUAL:
    case AT_MOST:
    case AT_LEAST:
    case LESS:
    case GREATER:
        return compare(t, values, &(mb_operand){0}, undefined);
    default:
        return calculate(t->kind, number_of(t->left, values, undefined),
                         number_of(t->right, values, undefined), undefined);
    }
}

bool mb_expression_value(const mb_expression *expression, const mb_operand *values, int64_t *value)
{
    bool undefined = false;
    *value = number_of(expression->root, values, &undefined);
    return !undefined;
}

bool mb_expression_holds(const mb_expression *expression, const mb_operand *values)
{
    int64_t value = 0;
    return mb_expression_value(expression, values, &value) && value;
}
