/* Group, local, constant and image limits are from public clinfo output. Where that is silent, and
 * for memory sizes and addresses, the values are merely plausible. */
#include "tests/shim/shim.h"

#include <string.h>

#define KIB(n) ((cl_ulong)(n) << 10)
#define MIB(n) ((cl_ulong)(n) << 20)
#define GIB(n) ((cl_ulong)(n) << 30)
#define WIDE "cl_khr_fp64 cl_khr_int64_base_atomics "
#define ROCM                                                                         \
  .platform = "AMD Accelerated Parallel Processing", .driver = "3602.0 (HSA1.1,LC)", \
  .vendor = "Advanced Micro Devices, Inc.", .vendor_id = 0x1002, .local = KIB(64),   \
  .extensions = WIDE "cl_amd_device_attribute_query", .group = 256, .cache = KIB(16)
#define GFX1030                                                                                   \
  ROCM, .name = "gfx1030", .board = "AMD Radeon RX 6800 XT", .units = 36, .required_group = 1024, \
        .constant = MIB(13926), .global = GIB(16), .allocation = MIB(13926), .image = 16384
#define MI300                                                                     \
  ROCM, .name = "gfx942:sramecc+:xnack-", .constant = GIB(81), .global = GIB(96), \
        .allocation = GIB(81)
#define MI300A MI300, .board = "AMD Instinct MI300A", .units = 228, .bus = 0x02, .unified = CL_TRUE

// clang-format off
static const shim_profile profiles[] = {
    {.key = "gfx1030", GFX1030, .bus = 0x83},
    {.key = "gfx1030-twin", GFX1030, .bus = 0x84},
    {.key = "gfx1030-mesa", .platform = "rusticl", .driver = "24.0.5", .vendor = "AMD",
     .name = "  AMD Radeon RX 6800 XT (radeonsi, navi21, LLVM 17.0.6, DRM 3.57)   ",
     .extensions = "cl_khr_pci_bus_info", .vendor_id = 0x1002, .units = 72, .bus = 0x83,
     .group = 1024, .local = KIB(64), .constant = MIB(64), .global = GIB(16), .allocation = GIB(2),
     .image = 16384},
    {.key = "amd-igpu", ROCM, .name = "gfx1036", .board = "AMD Radeon Graphics", .units = 1,
     .bus = 0x10, .unified = CL_TRUE, .required_group = 1024, .constant = MIB(384),
     .global = MIB(512), .allocation = MIB(384), .image = 16384},
    {.key = "mi300x", ROCM, .name = "gfx942:sramecc+:xnack-", .board = "AMD Instinct MI300X",
     .units = 304, .bus = 0x85, .constant = GIB(163), .global = GIB(192), .allocation = GIB(163)},
    {.key = "mi300a-0", MI300A, .domain = 0},
    {.key = "mi300a-1", MI300A, .domain = 1},
    {.key = "mi300a-2", MI300A, .domain = 2},
    {.key = "mi300a-3", MI300A, .domain = 3},
    {.key = "mi300a-unnamed", MI300, .board = "AMD Radeon Graphics", .units = 228, .bus = 0x02,
     .unified = CL_TRUE},
    {.key = "clover", .platform = "Clover", .driver = "22.3.6", .vendor = "AMD",
     .name = "AMD Radeon RX 580 Series (polaris10, LLVM 15.0.6, DRM 3.49)", .extensions = "",
     .language = "OpenCL C 1.1 ", .vendor_id = 0x1002, .units = 36, .group = 256, .local = KIB(32),
     .constant = MIB(64), .global = GIB(8), .allocation = GIB(2), .habit = "compiler-error"},
    {.key = "epyc", .platform = "Intel(R) OpenCL", .driver = "2024.18", .cpu = CL_TRUE,
     .vendor = "Intel(R) Corporation", .name = "AMD EPYC 9654 96-Core Processor", .extensions = "",
     .vendor_id = 0x8086, .units = 2, .group = 4096, .local = KIB(32), .constant = KIB(128),
     .global = GIB(8), .allocation = GIB(2)},
    {.key = "rtx3090", .platform = "NVIDIA CUDA", .driver = "550.54.14",
     .vendor = "NVIDIA Corporation", .name = "NVIDIA GeForce RTX 3090",
     .extensions = WIDE "cl_nv_device_attribute_query cl_khr_device_uuid", .vendor_id = 0x10de,
     .units = 82, .bus = 0x01, .group = 1024, .local = KIB(48), .constant = KIB(64),
     .global = GIB(24), .allocation = GIB(6), .cache = KIB(2296), .image = 32768,
     .habit = "groups-understated"},
    {.key = "intel-igpu", .platform = "Intel(R) OpenCL Graphics", .driver = "23.43.27642",
     .vendor = "Intel(R) Corporation", .name = "Intel(R) UHD Graphics 730",
     .extensions = "cl_khr_int64_base_atomics cl_khr_pci_bus_info", .vendor_id = 0x8086,
     .units = 24, .unified = CL_TRUE, .group = 512, .local = KIB(64), .constant = GIB(1),
     .global = GIB(6), .allocation = GIB(1), .cache = MIB(1), .image = 16384},
    {.key = "m1-max", .platform = "Apple", .driver = "1.2 1.0", .vendor = "Apple",
     .name = "Apple M1 Max", .extensions = "", .vendor_id = 0x1027f00, .units = 32,
     .unified = CL_TRUE, .group = 256, .local = KIB(32), .constant = GIB(1), .global = GIB(21),
     .allocation = GIB(4), .image = 16384, .habit = "events-short"},
    {.key = "odd-name", .platform = " Odd, \"Inc\" ", .driver = "1.0\n", .vendor = "Odd",
     .name = "   Card_1, \"rev\" <b>`2`\xff   ", .extensions = "", .units = 4, .group = 256,
     .local = KIB(32), .constant = KIB(64), .global = MIB(256), .allocation = MIB(64),
     .image = 8192},
    {.key = "cpu", .platform = "Portable Computing Language", .driver = "PoCL's own"},
    {.key = "empty", .platform = "Clover"},
};
// clang-format on

static const shim_profile *profile_named(const char *key)
{
    for (size_t i = 0; i < G_N_ELEMENTS(profiles); i++)
        if (strcmp(profiles[i].key, key) == 0)
            return &profiles[i];
    g_error("shim: no profile is called '%s'", key);
}

cl_uint shim_profiles(const shim_profile **found)
{
    const char *listed = g_getenv("SHIM_DEVICES");
    g_auto(GStrv) keys = g_strsplit(listed ? listed : "", ",", -1);
    cl_uint count = 0;
    for (; keys[count] && count < SHIM_MAX_DEVICES; count++)
        found[count] = profile_named(keys[count]);
    return count;
}
