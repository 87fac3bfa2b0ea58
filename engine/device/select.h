/* Choosing devices by vendor, type, index or name; docs/devices.md lists the selectors. */
#ifndef MB_DEVICE_SELECT_H
#define MB_DEVICE_SELECT_H

#include "engine/device/device.h"

typedef struct {
    GPtrArray *devices;   /* const mb_device *, pointing into the list; best first; never empty */
    const char *selector; /* the one that matched */
    char *notice;         /* why a selector or a device was passed over, for the user; or NULL */
} mb_selection;

/* The devices of the first selector that matches any. `selectors` ends with NULL.
 * Fails if none matches, or if a selector asks for a vendor's GPU that the machine has and the list
 * lacks. */
bool mb_select(const mb_devices *devices, const char *const *selectors, mb_selection *selection,
               mb_error *error);

/* mb_select, with the selectors of a config's `values`. */
bool mb_select_configured(const mb_devices *devices, const json_t *values, mb_selection *selection,
                          mb_error *error);

void mb_selection_clear(mb_selection *selection);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(mb_selection, mb_selection_clear)

/* Whether a device, which need not be on this machine, fits a selector or any of its terms. */
bool mb_device_matches(const mb_device *device, const char *selector);

#endif
