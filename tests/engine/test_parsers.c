/* Seeded properties of the constraint, YAML and CSV parsers. tests/fuzz/ digs deeper. */
#include "bench/config/config.h"
#include "bench/config/yaml.h"
#include "engine/base/expression.h"
#include "engine/base/table.h"
#include "engine/base/text.h"
#include "tests/support/testing.h"

#include <gmp.h>
#include <string.h>

static mb_error error;
static GRand *dice;

static int below(size_t bound)
{
    return g_rand_int_range(dice, 0, (int)bound);
}

#define ONE_OF(array) (array)[below(G_N_ELEMENTS(array))]

static mb_operand values[2]; /* of a and b */

/* An expression with what it must evaluate to. */
typedef struct {
    char *text;
    int precedence;
    long value;
    bool defined;
} sample;

/* In unbounded integers, so that the oracle shares no overflow test with the parser. */
static bool calculate(char symbol, long a, long b, long *result)
{
    if (b == 0 && (symbol == '/' || symbol == '%'))
        return false;
    mpz_t x, y;
    mpz_init_set_si(x, a);
    mpz_init_set_si(y, b);
    (symbol == '+'   ? mpz_add
     : symbol == '-' ? mpz_sub
     : symbol == '*' ? mpz_mul
                     : mpz_tdiv_q)(x, x, y);
    bool fits = mpz_fits_slong_p(x);
    *result = symbol == '%' && fits ? a % b : mpz_get_si(x);
    mpz_clears(x, y, NULL);
    return fits;
}

static char *bracketed_below(int precedence, sample part)
{
    g_autofree char *text = part.text;
    return g_strdup_printf(part.precedence < precedence ? "(%s)" : "%s", text);
}

static sample random_expression(int depth)
{
    static const char *const symbols[] = {"||", "&&", "==", "!=", "<", "<=", ">",
                                          ">=", "+",  "-",  "*",  "/", "%"};
    static const int precedences[] = {1, 2, 3, 3, 3, 3, 3, 3, 5, 5, 6, 6, 6};
    if (depth == 0) {
        int leaf = below(5);
        return leaf < 2 ? (sample){g_strdup(leaf ? "b" : "a"), 8, values[leaf].number, true}
                        : (sample){g_strdup_printf("%d", leaf - 2), 8, leaf - 2, true};
    }
    sample left = random_expression(below((size_t)depth));
    size_t op = (size_t)below(G_N_ELEMENTS(symbols) + 2);
    if (op >= G_N_ELEMENTS(symbols)) {
        g_autofree char *inner = bracketed_below(7, left);
        sample made = {g_strconcat(op % 2 ? "!" : "-", inner, NULL), 7, !left.value, left.defined};
        made.defined &= op % 2 || calculate('-', 0, left.value, &made.value);
        return made;
    }
    sample right = random_expression(depth - 1);
    /* Without brackets, comparisons would chain. */
    g_autofree char *before = bracketed_below(precedences[op] + (precedences[op] == 3), left);
    g_autofree char *after = bracketed_below(precedences[op] + 1, right);
    long a = left.value, b = right.value;
    long truths[] = {a || b, a && b, a == b, a != b, (a < b), a <= b, (a > b), a >= b};
    bool short_circuit = (op == 0 && a) || (op == 1 && !a);
    sample made = {g_strjoin(below(2) ? " " : "", before, symbols[op], after, NULL),
                   precedences[op], 0, left.defined && (short_circuit || right.defined)};
    if (op < G_N_ELEMENTS(truths))
        made.value = truths[op];
    else
        made.defined &= calculate(*symbols[op], a, b, &made.value);
    return made;
}

static void expressions_mean_what_they_do_in_c(G_GNUC_UNUSED void **state)
{
    static const int64_t numbers[] = {0, 1, -1, 7, -13, 1 << 30, INT64_MAX, INT64_MIN};
    json_auto_t *no_words = json_array();
    const mb_variable typed[] = {
        {"a", no_words, false}, {"b", no_words, false}, {"c", no_words, false}};
    for (int trial = 0; trial < 5000; trial++) {
        values[0].number = ONE_OF(numbers);
        values[1].number = ONE_OF(numbers);
        sample made = random_expression(5);
        g_autofree char *inner = made.text, *text = g_strdup_printf("(%s) == c", inner);
        g_autoptr(mb_expression) expression = mb_expression_new(text, typed, 3, &error);
        assert_ok(expression, error);
        const mb_operand all[] = {values[0], values[1], {.number = made.value}};
        if (mb_expression_holds(expression, all) != made.defined)
            fail_msg("%s with a = %ld, b = %ld", inner, (long)values[0].number,
                     (long)values[1].number);
    }
}

static void expressions_are_bounded(G_GNUC_UNUSED void **state)
{
    g_autofree char *deep = g_strnfill(100000, '(');
    assert_null(mb_expression_new(deep, NULL, 0, &error));
    assert_contains(error.text, "nested deeper");
    g_autoptr(GString) sum = g_string_new("1");
    while (sum->len < 100000)
        g_string_append(sum, "+1");
    assert_null(mb_expression_new(sum->str, NULL, 0, &error));
    assert_contains(error.text, "limit of 512 terms");

    /* If each middle were evaluated twice, this would take 2^32 steps every time. */
    g_autoptr(GString) chains = g_string_new("1");
    for (int i = 0; i < MB_EXPRESSION_MAX_DEPTH; i++)
        g_string_append(g_string_prepend(chains, "(0 < "), " < 2)");
    g_autoptr(mb_expression) nested = mb_expression_new(chains->str, NULL, 0, &error);
    assert_ok(nested, error);
    assert_true(mb_expression_holds(nested, NULL));
}

static char *random_text(void)
{
    static const char *const pieces[] = {"a", "é",  "1",  ",",  ";", "\"",
                                         "'", ": ", " #", "\n", "*", "["};
    GString *text = g_string_new("x");
    for (int i = below(5); i > 0; i--)
        g_string_append(text, ONE_OF(pieces));
    return g_string_free(g_string_append_c(text, 'z'), FALSE);
}

static json_t *random_tree(int depth)
{
    g_autofree char *text = random_text();
    if (depth == 0)
        return json_string(text);
    json_t *tree = below(2) ? json_array() : json_object();
    for (int i = below(4); i > 0; i--) {
        g_autofree char *key = random_text();
        json_auto_t *branch = random_tree(below((size_t)depth));
        if (json_is_array(tree))
            json_array_append(tree, branch);
        else
            json_object_set(tree, key, branch);
    }
    return tree;
}

static json_t *tree_of(const mb_node *node)
{
    if (node->kind == MB_NODE_TEXT)
        return json_string(node->text);
    json_t *tree = node->kind == MB_NODE_LIST ? json_array() : json_object();
    for (size_t i = 0; i < mb_node_size(node); i++) {
        if (node->kind == MB_NODE_LIST)
            json_array_append_new(tree, tree_of(mb_node_item(node, i)));
        else
            json_object_set_new(tree, mb_node_key(node, i)->text, tree_of(mb_node_item(node, i)));
    }
    return tree;
}

static void any_tree_is_loaded_unchanged(G_GNUC_UNUSED void **state)
{
    for (int trial = 0; trial < 1000; trial++) {
        json_auto_t *tree = random_tree(6);
        g_autofree char *text = json_dumps(tree, JSON_INDENT(trial % 3));
        g_autoptr(mb_yaml) document = mb_yaml_new();
        const mb_node *root = mb_yaml_load(document, "t", text, &error);
        assert_ok(root, error);
        json_auto_t *loaded = tree_of(root);
        assert_true(json_equal(tree, loaded));
    }
}

static void append_cell(GString *file, const char *cell, const char *end)
{
    g_auto(GStrv) parts = g_strsplit(cell, "\"", -1);
    g_autofree char *doubled = g_strjoinv("\"\"", parts);
    bool quoted = strpbrk(cell, ",; \"\n") || below(2);
    g_string_append_printf(file, quoted ? "\"%s\"%s" : "%s%s", doubled, end);
}

static void any_table_is_read_unchanged(G_GNUC_UNUSED void **state)
{
    static const char *const separators[] = {",", ";", "\t", "|", ", ", "  "};
    static const char *const ends[] = {"\n", "\r\n", "\r", "\n\n"};
    static const char *const preambles[] = {"", "\xEF\xBB\xBF", "sep=;\n", "A \"title, 2\n\n"};
    for (int trial = 0; trial < 1000; trial++) {
        const char *separator = ONE_OF(separators), *end = ONE_OF(ends);
        g_autoptr(GString) file = g_string_new(ONE_OF(preambles));
        g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
        append_cell(file, "name", separator);
        append_cell(file, "Time (ms)", end);
        for (int i = 2 * below(6); i > 0; i--) {
            g_ptr_array_add(cells, random_text());
            append_cell(file, cells->pdata[cells->len - 1], i % 2 ? end : separator);
        }
        g_autofree char *text = mb_decode_text(file->str, file->len, &error);
        g_autoptr(mb_csv) csv = mb_csv_parse("t", text, "time_ms", &error);
        assert_ok(csv, error);
        assert_int_equal(mb_csv_rows(csv), cells->len / 2);
        for (size_t i = 0; i < cells->len; i++)
            assert_string_equal(mb_csv_cell(csv, i / 2, i % 2), cells->pdata[i]);
    }
}

static GString *damaged(const char *text)
{
    static const char marks[] = "[]{}:,-&*!#'\"\n\t 019.e_<(|=\xFF";
    GString *copy = g_string_new(text);
    for (int i = 1 + below(3); i > 0; i--) {
        if (below(2))
            g_string_erase(copy, below(copy->len), 1);
        g_string_insert_c(copy, below(copy->len), ONE_OF(marks));
    }
    return copy;
}

static void damaged_input_is_read_or_refused_by_name(G_GNUC_UNUSED void **state)
{
    size_t refused = 0;
    for (int trial = 0; trial < 1500; trial++) {
        g_autoptr(GString) yaml =
            damaged("x-p: &p {L: [8, 16..32 x2]}\nworkload: muca-ising2d\nproblem:\n  <<: *p\n"
                    "  walkers: 1e3\nbudget: 1m30s\n");
        g_autoptr(GString) table = damaged("a,b,time_ms\n1,\"x\",0.5\n2,y,invalid\n");
        mb_error causes[2] = {0};
        g_autoptr(mb_config) config =
            mb_config_parse("name", yaml->str, yaml->len, NULL, NULL, causes);
        g_autofree char *text = g_utf8_make_valid(table->str, -1);
        g_autoptr(mb_csv) csv = mb_csv_parse("name", text, "time_ms", causes + 1);
        const void *results[] = {config, csv};
        for (int i = 0; i < 2; i++) {
            refused += !results[i];
            assert_true(results[i] || (causes[i].fault == MB_BAD_INPUT &&
                                       g_str_has_prefix(causes[i].text, "name")));
        }
    }
    assert_in_range(refused, 1000, 2900);
}

int main(void)
{
    dice = g_rand_new_with_seed(1);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(expressions_mean_what_they_do_in_c),
        cmocka_unit_test(expressions_are_bounded),
        cmocka_unit_test(any_tree_is_loaded_unchanged),
        cmocka_unit_test(any_table_is_read_unchanged),
        cmocka_unit_test(damaged_input_is_read_or_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
