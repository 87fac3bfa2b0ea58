/* Sources, programs, buffers and images on the default device. */
#include "engine/base/files.h"
#include "engine/device/source.h"
#include "tests/support/testing.h"

#include <string.h>

static mb_error error;
static char *folder;

static void write_source(const char *name, const char *text)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *parent = g_path_get_dirname(path);
    g_mkdir_with_parents(parent, 0777);
    assert_ok(mb_write_file(path, text, strlen(text), &error), error);
}

static mb_program *build(mb_queue *queue, const char *text, char **log)
{
    write_source("model/main.cl", text);
    g_autofree char *source = mb_source_flatten("model/main.cl", &error);
    assert_ok(source, error);
    return mb_program_build(queue, source, "-cl-std=CL1.2", log, &error);
}

static void includes_work_as_in_c(void **state G_GNUC_UNUSED)
{
    write_source("common/two.cl", "#include \"common/two.cl\"\nuint two(void) { return 2; }");
    write_source("model/three.cl", "#include \"../common/two.cl\"\n#define THREE (two() + 1)\n");
    write_source("poison.cl", "*/ #error pasted\n");
    g_autoptr(mb_queue) queue = mb_test_queue();
    g_autoptr(mb_program) program = build(queue,
                                          "/*\n#include \"poison.cl\"\n*/\n"
                                          "// a line comment with /* in it\n"
                                          "#if 0\n#include \"three.cl\"\n#include <absent.h>\n"
                                          "#else\n#  include \"common/two.cl\" /* a comment\n"
                                          "that goes on */\n#endif\n"
                                          "#include \"three.cl\"\n#include <common/two.cl>\n"
                                          "kernel void k(global uint *out)\n"
                                          "{ out[0] = THREE; out[1] = __LINE__; }\n",
                                          NULL);
    assert_ok(program, error);
    mb_buffer *out = mb_buffer_new(queue, 12);
    uint32_t got[3] = {9, 9, 9};
    mb_launch(program, "k", &MB_BUFFER(out), 1, 1, 0);
    mb_buffer_read(out, 0, got, sizeof got);
    assert_ok(mb_queue_finish(queue, NULL, &error), error);
    assert_memory_equal(got, ((uint32_t[]){3, 15, 0}), sizeof got);
    mb_buffer_free(out);
}

static void a_failed_build_names_its_line_and_does_not_stick(void **state G_GNUC_UNUSED)
{
    write_source("long.cl", "\n\n\n\n\n\n");
    g_autoptr(mb_queue) queue = mb_test_queue();
    g_autofree char *log = NULL;
    assert_null(build(queue, "#if 0\n#include \"long.cl\"\n#endif\nmisspelt x;\n", &log));
    assert_contains(log, "misspelt");
    assert_contains(error.text, "model/main.cl:4");
    assert_true(mb_queue_ok(queue, NULL));
    assert_null(mb_source_flatten("absent.cl", &error));
}

static void images_and_two_launches_then_a_sticky_error(void **state G_GNUC_UNUSED)
{
    if (!mb_test_device()->image_width)
        skip();
    g_autoptr(mb_queue) queue = mb_test_queue();
    g_autoptr(mb_program) program =
        build(queue,
              "constant sampler_t s = CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;\n"
              "kernel void k(global uint *sum, read_only image2d_t image, int row)\n"
              "{ *sum += read_imageui(image, s, (int2)(0, row)).w; }\n",
              NULL);
    assert_ok(program, error);
    mb_buffer *sum = mb_buffer_new(queue, 4);
    mb_buffer *image = mb_image_new(queue, 1, 2, 4, false);
    mb_buffer_write(image, 0, (uint32_t[]){1, 2, 3, 40, 5, 6, 7, 800}, 32);
    for (int row = 0; row < 2; row++)
        mb_launch(program, "k", (mb_argument[]){MB_BUFFER(sum), MB_BUFFER(image), MB_VALUE(row)}, 3,
                  1, 1);
    mb_timing timing;
    assert_ok(mb_queue_finish(queue, &timing, &error), error);
    assert_true(timing.seconds > 0 && timing.seconds < 1.1 * timing.host_seconds + 1e-4);
    uint32_t got = 0;
    assert_true(mb_buffer_read(sum, 0, &got, 4));
    assert_int_equal(got, 840);

    assert_false(mb_launch(program, "absent", NULL, 0, 1, 1));
    assert_null(mb_buffer_new(queue, 4));
    assert_false(mb_buffer_read(sum, 0, &got, 4));
    assert_false(mb_queue_finish(queue, NULL, &error));
    assert_contains(error.text, "absent: CL_INVALID_KERNEL_NAME");
    mb_buffer_free(sum);
    mb_buffer_free(image);
}

static void a_wait_between_launches_counts(void **state G_GNUC_UNUSED)
{
    g_autoptr(mb_queue) queue = mb_test_queue();
    g_autoptr(mb_program) program =
        build(queue, "kernel void k(global uint *count) { ++*count; }\n", NULL);
    assert_ok(program, error);
    mb_buffer *count = mb_buffer_new(queue, 4);
    mb_timing timing;
    for (int i = 0; i < 2; i++) {
        mb_launch(program, "k", &MB_BUFFER(count), 1, 1, 1);
        mb_buffer_read(count, 0, &(uint32_t){0}, 4);
        g_usleep(20000);
        mb_launch(program, "k", &MB_BUFFER(count), 1, 1, 1);
        assert_ok(mb_queue_finish(queue, &timing, &error), error);
    }
    assert_true(timing.seconds >= 0.019 + (timing.host_clock ? 0 : timing.event_seconds));
    mb_buffer_free(count);
}

int main(void)
{
    folder = g_dir_make_tmp("sources with spaces XXXXXX", NULL);
    g_setenv("MUCA_BENCH_SOURCES", folder, TRUE);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(includes_work_as_in_c),
        cmocka_unit_test(a_failed_build_names_its_line_and_does_not_stick),
        cmocka_unit_test(a_wait_between_launches_counts),
        cmocka_unit_test(images_and_two_launches_then_a_sticky_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
