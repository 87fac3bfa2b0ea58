/* The exported description of every workload, against its host code. long_described_programs.c does
 * the same on a device. */
#include "bench/registry/workloads.h"
#include "bench/report/export/kernel_signatures.h"
#include "tests/support/described_program.h"
#include "tests/support/testing.h"

static void every_workload_does_as_described(void **unused)
{
    (void)unused;
    const mb_device device = {.type = MB_GPU,
                              .units = 4,
                              .max_group = 1024,
                              .local_bytes = 1 << 16,
                              .constant_bytes = 1 << 16,
                              .global_bytes = 1 << 30,
                              .max_alloc_bytes = 1 << 30,
                              .image_width = 8192,
                              .image_height = 8192};
    g_autoptr(mb_queue) queue = mb_queue_open_dry(&device);
    for (const mb_workload *const *workload = mb_workloads; *workload; workload++) {
        json_auto_t *problem = mb_small_problem(*workload, 8, "{\"q\": 3}");
        json_auto_t *variants = mb_known_variants(*workload, "gpu");
        size_t i = 0, checked = 0;
        const json_t *knobs = NULL;
        print_message("%s\n", (*workload)->name);
        json_array_foreach (variants, i, knobs)
            checked += mb_check_description(queue, *workload, problem, knobs);
        assert_true(checked >= 2);
    }
}

static void signatures_follow_the_preprocessor(void **unused)
{
    (void)unused;
    static const char source[] =
        "#define JOIN_(a, b) a##b\n#define JOIN(a, b) JOIN_(a, b)\n"
        "#define BOTH(space) space float *restrict x, \\\n int n\n#define SELF SELF\n"
        "typedef JOIN(uint, LANES) uintv; // kernel void commented(int a) {}\n"
        "kernel void declared(int a);\n"
        "#if LANES > 4U && defined(WIDE)\nkernel void wide(void) { if (1) {} }\n"
        "#elif !defined WIDE\n#if 1\n"
        "__kernel __attribute__((vec_type_hint(uintv))) void narrow(uintv v, BOTH(global)) {}\n"
        "#endif\n#else\nkernel void other(SELF s) {}\n#endif\n";
    const char *const cases[][2] = {
        {"-DLANES=8 -D WIDE", "[{\"name\":\"wide\",\"parameters\":[]}]"},
        {"-DLANES=2 -DWIDE",
         "[{\"name\":\"other\",\"parameters\":[{\"name\":\"s\",\"type\":\"SELF\"}]}]"},
        {"-DLANES=8", "[{\"name\":\"narrow\",\"parameters\":[{\"name\":\"v\",\"type\":\"uint8\"},"
                      "{\"name\":\"x\",\"type\":\"global float *\"},"
                      "{\"name\":\"n\",\"type\":\"int\"}]}]"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        json_auto_t *kernels = mb_kernel_signatures(source, cases[i][0]);
        g_autofree char *text = mb_json_text(kernels);
        assert_string_equal(text, cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_workload_does_as_described),
        cmocka_unit_test(signatures_follow_the_preprocessor),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
