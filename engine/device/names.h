/* Plain names of vendors, chips and runtimes, from the strings that drivers report. */
#ifndef MB_DEVICE_NAMES_H
#define MB_DEVICE_NAMES_H

#include "engine/device/device.h"

/* "amd", "nvidia", "intel", "apple" or "other", from a PCI vendor id or else from free text. */
const char *mb_vendor_name(unsigned id, const char *text);

/* The same for a CPU, by its name or else the vendor's text. The id is of no use there: PoCL gives
 * that of the PCI root, and Intel's runtime gives Intel's for every CPU. */
const char *mb_cpu_vendor_name(const char *name, const char *text);

/* A chip's name without the modes that ROCm appends: "gfx942" of "gfx942:sramecc+:xnack-". Release
 * with g_free. */
char *mb_bare_chip(const char *chip);

/* Whether two results of mb_device_json have the same chip, in whatever mode. */
bool mb_same_chip(const json_t *a, const json_t *b);

/* Fill in `runtime` and `label` from `platform`, `driver`, `name` and `chip`. */
void mb_device_set_label(mb_device *device);

#endif
