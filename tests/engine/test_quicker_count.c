/* Which number of walkers would have given the same errors sooner. The expected values are worked
 * out by hand. */
#include "engine/simulate/quicker_count.h"
#include "tests/support/testing.h"

static void a_long_production_fills_the_device(G_GNUC_UNUSED void **state)
{
    const mb_step_split split = {.fixed = 10, .shared = 64 * 16000};
    const mb_quicker_count quicker = mb_quicker_count_of(&split, 64, 1024);
    assert_int_equal(quicker.walkers, 1024);
    assert_near(quicker.gain, 16010.0 / 1010, 1e-12);
    assert_int_equal(mb_quicker_count_of(&split, 1024, 1024).walkers, 0);
}

/* The steps fall from 5000 towards 1000. With 2048 walkers, they are within a tenth of that. */
static void fixed_steps_limit_the_gain(G_GNUC_UNUSED void **state)
{
    mb_step_split split = {.fixed = 1000, .shared = 32 * 4000};
    const mb_quicker_count quicker = mb_quicker_count_of(&split, 32, 1 << 20);
    assert_int_equal(quicker.walkers, 2048);
    assert_near(quicker.gain, 5000 / 1062.5, 1e-12);
    split.shared = 32 * 400;
    assert_int_equal(mb_quicker_count_of(&split, 32, 1 << 20).walkers, 0);
}

static void a_production_is_never_below_its_least(G_GNUC_UNUSED void **state)
{
    const mb_step_split split = {.shared = 16 * 8000, .least = 1500, .length = 801};
    const mb_quicker_count quicker = mb_quicker_count_of(&split, 16, 1 << 20);
    assert_int_equal(quicker.walkers, 128);
    assert_near(quicker.gain, 8000.0 / 1500, 1e-12);
    assert_int_equal(quicker.length, 151);
}

static void fewer_walkers_thermalise_sooner(G_GNUC_UNUSED void **state)
{
    const mb_step_split split = {.fixed = 9900, .shared = 4096 * 100, .length = 10};
    const mb_quicker_count quicker = mb_quicker_count_of(&split, 4096, 256);
    assert_int_equal(quicker.walkers, 256);
    assert_near(quicker.gain, 16 * 10000.0 / 11500, 1e-12);
    assert_int_equal(quicker.length, 160);
}

static void the_limits_hold(G_GNUC_UNUSED void **state)
{
    mb_step_split split = {.fixed = 1, .shared = 1e9, .most_walkers = 511};
    assert_int_equal(mb_quicker_count_of(&split, 64, 1e6).walkers, 256);
    split.most_walkers = 64;
    assert_int_equal(mb_quicker_count_of(&split, 64, 1e6).walkers, 0);
    split = (mb_step_split){.fixed = 1e9, .shared = 1, .fewest_walkers = 17};
    assert_int_equal(mb_quicker_count_of(&split, 256, 2).walkers, 32);
    split.fewest_walkers = 0;
    assert_int_equal(mb_quicker_count_of(&split, 256, 0.01).walkers, 1);
}

static void a_run_without_steps_gets_no_advice(G_GNUC_UNUSED void **state)
{
    assert_int_equal(mb_quicker_count_of(&(mb_step_split){0}, 64, 1024).walkers, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_long_production_fills_the_device),
        cmocka_unit_test(fixed_steps_limit_the_gain),
        cmocka_unit_test(a_production_is_never_below_its_least),
        cmocka_unit_test(fewer_walkers_thermalise_sooner),
        cmocka_unit_test(the_limits_hold),
        cmocka_unit_test(a_run_without_steps_gets_no_advice),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
