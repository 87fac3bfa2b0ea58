/* Why a GPU that the machine has is missing from the list of OpenCL devices, and what to do. */
#ifndef MB_DEVICE_UNREACHABLE_GPUS_H
#define MB_DEVICE_UNREACHABLE_GPUS_H

#include "engine/device/device.h"

typedef struct {
    const char *name;   /* as in mb_device */
    const char *title;  /* for messages */
    const char *remedy; /* how to install its OpenCL runtime */
} mb_gpu_vendor;

/* The vendor whose name is the first `length` characters of `name`, in any letter case; or NULL. */
const mb_gpu_vendor *mb_gpu_vendor_named(const char *name, size_t length);

/* The cause and the remedy for each vendor whose GPUs are missing, one a line; NULL if none are.
 * `only` is a vendor, or NULL for all. Release with g_free. */
char *mb_unreachable_gpus(const mb_devices *devices, const mb_gpu_vendor *only);

#endif
