/* Plain names, from the strings that drivers report. */
#ifndef MB_NAMES_H
#define MB_NAMES_H

#include "engine/device/device.h"

/* "amd", "nvidia", "intel", "apple" or "other", from a PCI vendor id or else from free text. */
const char *mb_vendor_name(unsigned id, const char *text);

/* Fill in `runtime` and `label` from `platform`, `driver` and `name`. */
void mb_device_name(mb_device *device);

/* Whether `text` holds `part`, in any letter case. */
bool mb_mentions(const char *text, const char *part);

#endif
