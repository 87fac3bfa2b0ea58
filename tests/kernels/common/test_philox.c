/* Random123's known answers for Philox4x32, on the host and in every form that kernels use. */
#include "engine/device/source.h"
#include "physics/random/random.h"
#include "tests/support/testing.h"

#include <Random123/philox.h>

typedef struct {
    unsigned rounds;
    uint32_t counter[4], key[2], words[4];
} known_answer;

/* From Random123's kat_vectors (Salmon, Moraes, Dror and Shaw; D. E. Shaw Research). */
#define ONES 0xffffffff
#define PI_COUNTER 0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344
#define PI_KEY 0xa4093822, 0x299f31d0
static const known_answer answers[] = {
    {7, {0}, {0}, {0x5f6fb709, 0x0d893f64, 0x4f121f81, 0x4f730a48}},
    {7, {ONES, ONES, ONES, ONES}, {ONES, ONES}, {0x5207ddc2, 0x45165e59, 0x4d8ee751, 0x8c52f662}},
    {7, {PI_COUNTER}, {PI_KEY}, {0x4dfccaba, 0x190a87f0, 0xc47362ba, 0xb6b5242a}},
    {10, {0}, {0}, {0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}},
    {10, {ONES, ONES, ONES, ONES}, {ONES, ONES}, {0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd}},
    {10, {PI_COUNTER}, {PI_KEY}, {0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}},
};

static philox4x32_ctr_t on_host(unsigned rounds, const uint32_t *counter, const uint32_t *key)
{
    return philox4x32_R(rounds,
                        (philox4x32_ctr_t){{counter[0], counter[1], counter[2], counter[3]}},
                        (philox4x32_key_t){{key[0], key[1]}});
}

static void the_host_knows_the_answers(G_GNUC_UNUSED void **state)
{
    for (size_t i = 0; i < G_N_ELEMENTS(answers); i++) {
        const known_answer *known = &answers[i];
        philox4x32_ctr_t got = on_host(known->rounds, known->counter, known->key);
        assert_memory_equal(got.v, known->words, sizeof known->words);
    }
}

static void streams_have_their_documented_layout(G_GNUC_UNUSED void **state)
{
    const uint64_t step = (UINT64_C(3) << 34) + 4 * UINT64_C(17) + 2;
    mb_block got = mb_stream_block(10, 99, mb_stream_counter(1000, 5, step));
    philox4x32_ctr_t expected =
        on_host(10, (uint32_t[]){17, 1000, 5, 0xBADC0DED + 3}, (uint32_t[]){99, 0xdecafbad});
    assert_memory_equal(got.word, expected.v, sizeof got.word);
}

static const char test_kernel[] =
    "kernel void answer(global uintv *out, uint4 counter, uint key0, uint key1) {\n"
    "    random_stream stream = open_stream(counter, (uintv)key0);\n"
    "    random_block keyed, run = philox_run(counter, (uintv)0, key0, key1);\n"
    "    philox(counter, &stream, key1, 1, &keyed);\n"
    "    for (int i = 0; i < 4; i++) { out[i] = keyed.word[i]; out[4 + i] = run.word[i]; }\n"
    "}\n";

static void check_device(mb_queue *queue, const char *source, unsigned rounds, size_t lanes)
{
    mb_error error = {0};
    g_autofree char *options =
        g_strdup_printf("-cl-std=CL1.2 -DROUNDS=%u -DLANES=%zu -DDEPTH=1", rounds, lanes);
    g_autoptr(mb_program) program = mb_program_build(queue, source, options, NULL, &error);
    assert_ok(program, error);
    uint32_t words[8 * 16];
    mb_buffer *out = mb_buffer_new(queue, sizeof words);
    for (size_t i = 0; i < G_N_ELEMENTS(answers); i++) {
        const known_answer *known = &answers[i];
        if (known->rounds != rounds)
            continue;
        const mb_argument arguments[] = {MB_BUFFER(out), MB_VALUE(known->counter),
                                         MB_VALUE(known->key[0]), MB_VALUE(known->key[1])};
        mb_launch(program, "answer", arguments, G_N_ELEMENTS(arguments), 1, 1);
        mb_buffer_read(out, 0, words, sizeof words);
        assert_ok(mb_queue_finish(queue, NULL, &error), error);
        for (size_t word = 0; word < 8 * lanes; word++)
            assert_int_equal(words[word], known->words[word / lanes % 4]);
    }
    mb_buffer_free(out);
}

static void the_device_knows_the_answers(G_GNUC_UNUSED void **state)
{
    mb_error error = {0};
    g_autofree char *library = mb_source_flatten("kernels/common/philox.cl", &error);
    assert_ok(library, error);
    g_autofree char *source = g_strconcat(library, test_kernel, NULL);
    g_autoptr(mb_queue) queue = mb_test_queue();
    for (size_t lanes = 1; lanes <= 16; lanes *= 4) {
        check_device(queue, source, 10, lanes);
        check_device(queue, source, 7, lanes);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_host_knows_the_answers),
        cmocka_unit_test(streams_have_their_documented_layout),
        cmocka_unit_test(the_device_knows_the_answers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
