/* The build options that kernels/common/x86.cl reads. */
#ifndef MB_DEVICE_X86_OPTIONS_H
#define MB_DEVICE_X86_OPTIONS_H

#include "engine/device/device.h"

#include <string.h>

/* Ask for the operations on the bytes of so many lanes, with what the device can safely run. */
static inline void mb_append_x86_options(GString *options, const mb_device *device, size_t lanes)
{
    g_string_append_printf(options, " -DBYTE_LANES=%zu", 4 * lanes);
    if (device->cpu_features & MB_AVX512_VBMI)
        g_string_append(options, " -DX86_VBMI");
    if (device->type == MB_CPU && strcmp(device->runtime, "Intel") == 0)
        g_string_append(options, " -DX86_INTRINSICS");
}

#endif
