#include "engine/device/unreachable_gpus.h"

#include "engine/device/topology.h"
#include "engine/device/visibility_masks.h"

#include <string.h>

static const mb_gpu_vendor vendors[] = {
    {"amd", "AMD",
     "Install ROCm's OpenCL runtime (rocm-opencl-icd on Debian 13, or AMD's rocm-opencl-runtime), "
     "or Mesa's (mesa-opencl-icd, with RUSTICL_ENABLE=radeonsi). Join the groups that own /dev/kfd "
     "and /dev/dri (sudo usermod -aG render,video $USER) and log in again"},
    {"nvidia", "NVIDIA",
     "Install NVIDIA's driver with its OpenCL part (nvidia-opencl-icd), and check that nvidia-smi "
     "works and that /etc/OpenCL/vendors holds nvidia.icd"},
    {"intel", "Intel",
     "Install Intel's compute runtime (intel-opencl-icd, which Debian 13 lacks), or Mesa's "
     "(mesa-opencl-icd, with RUSTICL_ENABLE=iris). Join the group that owns /dev/dri (sudo usermod "
     "-aG render $USER) and log in again"},
    {"apple", "Apple", "Install Mesa's OpenCL runtime and set RUSTICL_ENABLE=asahi"},
};

const mb_gpu_vendor *mb_gpu_vendor_named(const char *name, size_t length)
{
    for (size_t i = 0; i < G_N_ELEMENTS(vendors); i++)
        if (strlen(vendors[i].name) == length &&
            !g_ascii_strncasecmp(name, vendors[i].name, length))
            return &vendors[i];
    return NULL;
}

static bool is_gpu_of(const mb_device *device, const mb_gpu_vendor *vendor)
{
    return device->type == MB_GPU && g_str_equal(device->vendor, vendor->name);
}

/* A batch system hides the cards of other jobs, so only a vendor with no GPU at all is missing. */
static bool has_gpu(const mb_devices *devices, const mb_gpu_vendor *vendor)
{
    for (size_t i = 0; i < devices->count; i++)
        if (is_gpu_of(&devices->items[i], vendor))
            return true;
    return false;
}

static char *outdated_gpu(const mb_devices *devices, const mb_gpu_vendor *vendor)
{
    for (guint i = 0; devices->outdated && i < devices->outdated->len; i++) {
        const mb_device *device = &g_array_index(devices->outdated, mb_device, i);
        if (is_gpu_of(device, vendor))
            return g_strdup_printf("%s is left out, because that runtime lacks OpenCL C 1.2. %s.",
                                   device->label, vendor->remedy);
    }
    return NULL;
}

/* `masks` may be NULL. */
static char *unlisted_gpu(const mb_gpu_vendor *vendor, const char *masks)
{
    g_autoptr(GArray) gpus = mb_pci_gpus();
    g_autofree char *suspicion =
        masks ? g_strdup_printf("It may be hidden by %s. If not: ", masks) : g_strdup("");
    for (guint i = 0; i < gpus->len; i++) {
        const mb_pci_gpu *gpu = &g_array_index(gpus, mb_pci_gpu, i);
        if (strcmp(gpu->vendor, vendor->name) == 0)
            return g_strdup_printf("PCI shows an %s GPU at %s (%s), but OpenCL does not. %s%s.",
                                   vendor->title, gpu->pci, gpu->name, suspicion, vendor->remedy);
    }
    return NULL;
}

/* Why the list has none of the vendor's GPUs, or NULL if the machine has none either. */
static char *unreachable_gpu(const mb_devices *devices, const mb_gpu_vendor *vendor)
{
    g_autofree char *masks = mb_masks_text(vendor->name);
    if (devices->amd_masked && g_str_equal(vendor->name, "amd"))
        return g_strdup_printf(
            "Every AMD GPU is hidden by %s. ROCR_VISIBLE_DEVICES numbers this job's cards from 0, "
            "and the other masks number those that it leaves, so set it alone.",
            masks);
    char *outdated = outdated_gpu(devices, vendor);
    return outdated ? outdated : unlisted_gpu(vendor, masks);
}

char *mb_unreachable_gpus(const mb_devices *devices, const mb_gpu_vendor *only)
{
    GString *text = g_string_new("");
    for (const mb_gpu_vendor *vendor = vendors; vendor < vendors + G_N_ELEMENTS(vendors);
         vendor++) {
        if ((only && vendor != only) || has_gpu(devices, vendor))
            continue;
        g_autofree char *cause = unreachable_gpu(devices, vendor);
        if (cause)
            g_string_append_printf(text, "%s%s", text->len ? "\n" : "", cause);
    }
    return g_string_free(text, text->len == 0);
}
