/* Visibility masks, such as HIP_VISIBLE_DEVICES, and the PCI domains of AMD's cards, which can be
 * found only by following the masks. docs/devices.md has the rules. */
#ifndef MB_DEVICE_VISIBILITY_MASKS_H
#define MB_DEVICE_VISIBILITY_MASKS_H

#include "engine/device/device.h"

/* Takes the devices as the drivers list them. Completes or drops each address that lacks its
 * domain, as ":83:00.0" does, and takes out the AMD GPUs that a mask hides. Fails if it cannot tell
 * which those are. It only reads the environment, so a worker gets the same list as its parent. */
bool mb_apply_masks(mb_devices *devices, mb_error *error);

/* Those masks of a vendor's GPUs that are set, as "NAME=VALUE NAME=VALUE", or NULL. Release with
 * g_free. */
char *mb_masks_text(const char *vendor);

/* Slurm may name a job's cards in both ROCR_VISIBLE_DEVICES and GPU_DEVICE_ORDINAL. ROCm applies
 * one after the other, and loses cards. This unsets the second, before OpenCL starts. */
void mb_drop_repeated_mask(void);

#endif
