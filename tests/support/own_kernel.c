#include "tests/support/own_kernel.h"

static const char SOURCE[] =
    "#define ARGUMENTS global int *in, global float *out, local uint *room, uint n, float factor\n"
    "kernel void scale(ARGUMENTS, uint slip)\n"
    "{\n"
    "    size_t i = get_global_id(0);\n"
    "    room[get_local_id(0)] = i;\n"
    "    if (i >= n + (slip == 1) - (slip == 2))\n"
    "        return;\n"
    "    out[i] += factor * in[min(room[get_local_id(0)], n - 1)] * (slip == 3 ? 1.001f : 1);\n"
    "    if (slip == 4 && i == 7)\n"
    "        in[i]++;\n"
    "    if (slip == 5 && i == 7)\n"
    "        out[i] = NAN;\n"
    "}\n"
    "kernel void plain(ARGUMENTS, uint slip)\n"
    "{\n"
    "    out[get_global_id(0)] = factor * in[get_global_id(0)] / (slip != 6);\n"
    "}\n";

static const char CONFIG[] = "problem: {n: 10, factor: 0.5}\n"
                             "kernel:\n"
                             "  file: own.cl\n"
                             "  name: scale\n"
                             "  knobs: {group: [4, 8]}\n"
                             "  global: n\n"
                             "  local: group\n"
                             "  updates: n\n"
                             "  arguments:\n"
                             "    in: {type: int, count: n, fill: random, low: 1, high: 9}\n"
                             "    out: {type: float, count: n}\n"
                             "    room: {type: uint, local: group}\n"
                             "    n: {type: uint, value: n}\n"
                             "    factor: {type: float, value: factor}\n"
                             "    slip: {type: uint, value: 0}\n"
                             "  reference: {name: plain, global: n}\n";

void mb_test_write(const char *path, const char *text)
{
    if (!g_file_set_contents(path, text, -1, NULL))
        g_error("cannot write %s", path);
}

void mb_test_own_kernel(void)
{
    mb_test_write("own.cl", SOURCE);
    mb_test_write("own.yaml", CONFIG);
}

mb_config *mb_test_own_config(const char *sets, mb_error *error)
{
    g_auto(GStrv) each = g_strsplit(sets, ";", -1);
    return mb_config_read("own.yaml", &(mb_arguments){.sets = each}, NULL, error);
}
