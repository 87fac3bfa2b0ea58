/* The assertions of tests/support/testing.h fail when they should. */
#include "tests/support/testing.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    double value, expected, tolerance;
    const char *text, *part; /* if there is a part, it is looked for instead */
    bool holds;
} claim;

static void make_claim(void **state)
{
    const claim *made = *state;
    if (made->part)
        assert_contains(made->text, made->part);
    else
        assert_near(made->value, made->expected, made->tolerance);
}

/* cmocka's runs do not nest, so each has a process. */
static bool passes(claim made)
{
    (void)fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        const struct CMUnitTest tests[] = {cmocka_unit_test_prestate(make_claim, &made)};
        if (!freopen("/dev/null", "w", stdout) || !freopen("/dev/null", "w", stderr))
            abort();
        _exit(cmocka_run_group_tests(tests, NULL, NULL));
    }
    int status = 0;
    assert_true(child > 0 && waitpid(child, &status, 0) == child && WIFEXITED(status));
    return WEXITSTATUS(status) == 0;
}

static void only_true_claims_pass(G_GNUC_UNUSED void **unused)
{
    const claim claims[] = {
        {.value = 1, .expected = 1.5, .tolerance = 0.5, .holds = true},
        {.value = 1, .expected = 1.5, .tolerance = 0.4},
        {.value = 1 + 1e-9, .expected = 1, .tolerance = 1e-10}, /* equal as floats */
        {.value = NAN, .expected = 1, .tolerance = 1},
        {.value = 1, .expected = NAN, .tolerance = 1},
        {.value = 1, .expected = 1, .tolerance = NAN},
        {.value = 1, .expected = 2, .tolerance = INFINITY},
        {.value = INFINITY, .expected = INFINITY, .tolerance = 1},
        {.text = "abc", .part = "b", .holds = true},
        {.text = "abc", .part = "d"},
        {.text = NULL, .part = "a"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(claims); i++)
        if (passes(claims[i]) != claims[i].holds)
            fail_msg("claim %zu %s", i, claims[i].holds ? "failed" : "passed");
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(only_true_claims_pass)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
