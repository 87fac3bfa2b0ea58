/* Each limit of a device is tested on both sides of what a variant really needs. */
#include "tests/support/ising.h"
#include "tests/support/testing.h"

static const mb_device roomy = {
    .type = MB_GPU,
    .max_group = 1024,
    .local_bytes = 1 << 20,
    .constant_bytes = 1 << 20,
    .global_bytes = 1ULL << 40,
    .max_alloc_bytes = 1ULL << 36,
    .image_width = 16384,
    .image_height = 16384,
};

/* "" if the device accepts the variant, and else the reason. */
static const char *verdict(const mb_device *device, const char *settings, const char *variant)
{
    static mb_error reason;
    json_auto_t *problem = mb_test_problem(settings);
    json_auto_t *knobs = mb_test_knobs(variant);
    mb_plan plan;
    bool fits = mb_workload_plan(&mb_muca_ising2d, problem, knobs, device, &plan, &reason);
    return fits ? "" : reason.text;
}

#define assert_needs(member, amount, settings, variant, cause)    \
  do {                                                            \
    mb_device device = roomy;                                     \
    device.member = (amount);                                     \
    assert_string_equal(verdict(&device, settings, variant), ""); \
    device.member--;                                              \
    assert_contains(verdict(&device, settings, variant), cause);  \
  } while (0)

static void tables_fit_to_the_byte(G_GNUC_UNUSED void **state)
{
    const char *L64 = "{'L': 64, 'walkers': 1}";
    assert_needs(local_bytes, 32772 + 16388, L64, "{'weights': 'local', 'histogram': 'local'}",
                 "local memory");
    assert_needs(local_bytes, 4096 + 2048 + 3072, L64,
                 "{'weights': 'local', 'histogram': 'local', 'window': 512, 'sites': 'shared'}",
                 "local memory");
    assert_needs(constant_bytes, 32772, L64, "{'weights': 'constant'}", "constant memory");
}

static void images_and_buffers_fit(G_GNUC_UNUSED void **state)
{
    assert_needs(image_height, 5, "{'L': 128, 'walkers': 1}", "{'weights': 'image2d'}", "image");
    assert_needs(max_alloc_bytes, 1ULL << 32, "{'L': 256, 'walkers': 65536}", "{'work_group': 64}",
                 "lattices too large");
    assert_needs(max_group, 512, "{'L': 8, 'walkers': 1}", "{'work_group': 512}", "work-group");
}

static void a_cpu_declines_instructions_that_it_lacks(G_GNUC_UNUSED void **state)
{
    const char *problem = "{'L': 8, 'walkers': 1}";
    mb_device cpu = roomy;
    cpu.type = MB_CPU;
    cpu.cpu_features = MB_AVX2;
    g_strlcpy(cpu.runtime, "PoCL", sizeof cpu.runtime);
    assert_string_equal(verdict(&cpu, problem, "{'lookup': 'permute', 'lanes': 8}"), "");
    assert_contains(verdict(&cpu, problem, "{'lookup': 'permute', 'lanes': 16}"), "AVX-512");
    cpu.cpu_features = MB_NEON;
    assert_contains(verdict(&cpu, problem, "{'lookup': 'gather', 'lanes': 8}"), "AVX2");
    assert_string_equal(verdict(&cpu, problem, "{'lanes': 16}"), "");
}

static void senseless_knob_values_are_declined(G_GNUC_UNUSED void **state)
{
    const char *problem = "{'L': 8, 'walkers': 1}";
    assert_contains(verdict(&roomy, problem, "{'lanes': 3}"), "no such vectors");
    assert_contains(verdict(&roomy, problem, "{'work_group': 0}"), "no such size");
    assert_contains(verdict(&roomy, problem, "{'window': -1}"), "no such window");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tables_fit_to_the_byte),
        cmocka_unit_test(images_and_buffers_fit),
        cmocka_unit_test(a_cpu_declines_instructions_that_it_lacks),
        cmocka_unit_test(senseless_knob_values_are_declined),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
