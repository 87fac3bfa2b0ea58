/* The OpenCL devices of this machine: what they are, what they can hold, and where they sit. */
#ifndef MB_DEVICE_DEVICE_H
#define MB_DEVICE_DEVICE_H

#include "engine/base/error.h"
#include "engine/base/json.h"

typedef enum { MB_CPU, MB_GPU, MB_OTHER_DEVICE } mb_device_type;

/* Instruction sets that the device's CPU can execute. Zero for other devices. */
enum { MB_AVX2 = 1, MB_AVX512 = 2, MB_AVX512_VBMI = 4, MB_NEON = 8 };

typedef struct {
    int index;        /* in the order of `muca-bench devices` */
    char name[256];   /* trimmed; the board name, where the driver gives one */
    char chip[256];   /* what the driver calls the device, such as "gfx1030" */
    char label[336];  /* for tables and figures: a short name and the runtime, "Xeon … (PoCL)";
                       * the second of two equal cards ends in " #2" */
    char vendor[32];  /* amd, nvidia, intel, apple or other */
    char runtime[64]; /* PoCL, Intel, NVIDIA, ROCm, rusticl, Oclgrind, …, or the platform's name */
    char platform[256], driver[256];
    char pci[32], uuid[40]; /* "" if unknown */
    mb_device_type type;
    bool integrated; /* the small GPU of a laptop's or desktop's processor */

    unsigned units;
    size_t max_group;
    uint64_t local_bytes, constant_bytes, global_bytes, max_alloc_bytes;
    uint64_t cache_bytes;             /* the last level */
    uint64_t l1_bytes, l2_bytes;      /* per core, from hwloc; 0 if unknown */
    size_t image_width, image_height; /* 0 without images */
    bool image_r; /* mb_device_probe_images has found CL_R; RGBA always exists */
    bool fp64, atomics64;
    unsigned cpu_features;
    int numa_node; /* −1 if unknown */

    void *handle; /* the cl_device_id */
} mb_device;

typedef struct {
    mb_device *items;
    size_t count;
    GArray *outdated; /* mb_device: those left out because they lack OpenCL C 1.2 */
    bool amd_masked;  /* there are AMD GPUs, and visibility masks hide them all */
} mb_devices;

/* Every device of every platform that can build our kernels and that no visibility mask hides. It
 * opens none of them. Fails, with the remedy, if there is none or a mask cannot be honoured. */
bool mb_devices_find(mb_devices *devices, mb_error *error);
void mb_devices_clear(mb_devices *devices);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(mb_devices, mb_devices_clear)

/* Set `image_r`, for a device that is going to be used. That takes a context, which a card in
 * exclusive mode gives to one process at a time. Returns false if the device refuses one. */
bool mb_device_probe_images(mb_device *device);

/* "cpu", "gpu" or "other". */
const char *mb_device_type_name(mb_device_type type);

/* Every member but `handle`, under its own name; `type` is its name. */
json_t *mb_device_json(const mb_device *device);

#endif
