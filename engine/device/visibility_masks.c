/* ROCm narrows the GPUs that KFD, AMD's kernel driver, lets a process open by ROCR_VISIBLE_DEVICES.
 * Its OpenCL narrows that list by GPU_DEVICE_ORDINAL, and HIP narrows the same list by
 * HIP_VISIBLE_DEVICES. */
#include "engine/device/visibility_masks.h"

#include "engine/base/os.h"
#include "engine/device/topology.h"

#include <inttypes.h>
#include <string.h>

#define ROCR "ROCR_VISIBLE_DEVICES"
#define ORDINAL "GPU_DEVICE_ORDINAL"
#define HIP "HIP_VISIBLE_DEVICES"
#define CUDA "CUDA_VISIBLE_DEVICES"
#define UUID_PREFIX "GPU-"

typedef struct {
    char pci[32];
    char uuid[24];     /* as rocminfo prints it, or "" */
    mb_device *device; /* ROCm's, or NULL if its OpenCL does not list the card */
} card;

typedef enum { AS_ROCR, AS_HIP } dialect;

char *mb_masks_text(const char *vendor)
{
    static const char *const masks[][2] = {{"amd", ROCR},    {"amd", ORDINAL},
                                           {"amd", HIP},     {"amd", CUDA},
                                           {"nvidia", CUDA}, {"intel", "ZE_AFFINITY_MASK"}};
    GString *text = g_string_new("");
    for (size_t i = 0; i < G_N_ELEMENTS(masks); i++) {
        const char *value = g_getenv(masks[i][1]);
        if (value && g_str_equal(vendor, masks[i][0]))
            g_string_append_printf(text, "%s%s=%.80s", text->len ? " " : "", masks[i][1], value);
    }
    return g_string_free(text, text->len == 0);
}

static bool repeats(const char *variable, const char *other)
{
    return g_getenv(variable) && g_strcmp0(g_getenv(variable), g_getenv(other)) == 0;
}

void mb_drop_repeated_mask(void)
{
    if (repeats(ORDINAL, ROCR))
        g_unsetenv(ORDINAL);
}

/* The one card whose UUID starts with the word, or NULL. */
static card *card_with_uuid(const GPtrArray *cards, const char *word)
{
    card *found = NULL;
    guint count = 0;
    for (guint i = 0; i < cards->len; i++) {
        card *each = cards->pdata[i];
        if (g_ascii_strncasecmp(each->uuid, word, strlen(word)) == 0) {
            found = each;
            count++;
        }
    }
    return count == 1 ? found : NULL;
}

/* ROCr reads a number as C does, and allows spaces. HIP takes plain decimals only. */
static card *card_named(const GPtrArray *cards, char *word, dialect rules)
{
    if (rules == AS_ROCR)
        g_strstrip(word);
    if (g_ascii_strncasecmp(word, UUID_PREFIX, strlen(UUID_PREFIX)) == 0)
        return card_with_uuid(cards, word);
    char *end = NULL;
    guint64 index = g_ascii_strtoull(word, &end, 0);
    g_autofree char *plain = g_strdup_printf("%" G_GUINT64_FORMAT, index);
    bool valid = rules == AS_ROCR ? *word && !*end : g_str_equal(word, plain);
    return valid && index < cards->len ? cards->pdata[index] : NULL;
}

/* The cards that a mask leaves, in its order; all for NULL. A word that names no card ends the
 * list. For ROCr, so does a card's second mention. */
static GPtrArray *narrow(GPtrArray *cards, const char *mask, dialect rules)
{
    if (!mask)
        return g_ptr_array_ref(cards);
    GPtrArray *left = g_ptr_array_new();
    g_auto(GStrv) words = g_strsplit(mask, ",", -1);
    for (char **word = words; *word; word++) {
        card *named = card_named(cards, *word, rules);
        bool again = g_ptr_array_find(left, named, NULL);
        if (!named || (again && rules == AS_ROCR))
            break;
        if (!again)
            g_ptr_array_add(left, named);
    }
    return left;
}

/* Older releases of ROCm ignore an empty value, and newer ones then list nothing. */
static const char *ordinals(void)
{
    const char *mask = g_getenv(ORDINAL);
    return mask && *mask ? mask : NULL;
}

static GPtrArray *kfd_cards(void)
{
    g_autoptr(GArray) gpus = mb_kfd_gpus();
    GPtrArray *cards = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < gpus->len; i++) {
        const mb_kfd_gpu *gpu = &g_array_index(gpus, mb_kfd_gpu, i);
        card *made = g_new0(card, 1);
        g_snprintf(made->pci, sizeof made->pci, "%04x:%02x:%02x.%x", gpu->domain,
                   gpu->location >> 8U & 0xffU, gpu->location >> 3U & 0x1fU, gpu->location & 7U);
        if (gpu->unique_id)
            g_snprintf(made->uuid, sizeof made->uuid, UUID_PREFIX "%016" PRIx64, gpu->unique_id);
        g_ptr_array_add(cards, made);
    }
    return cards;
}

static bool is_amd_gpu(const mb_device *device)
{
    return device->type == MB_GPU && g_str_equal(device->vendor, "amd");
}

/* The platform whose GPUs the masks count. That is ROCm or, on a machine with neither ROCm nor KFD,
 * the first that has AMD GPUs. */
static char *counted_platform(const mb_devices *devices, bool has_kfd)
{
    const char *found = "";
    for (const mb_device *each = devices->items; each < devices->items + devices->count; each++)
        if (is_amd_gpu(each) &&
            (g_str_has_prefix(each->platform, "AMD Accelerated") || (!has_kfd && !*found)))
            found = each->platform;
    return g_strdup(found);
}

static bool is_counted(const mb_device *device, const char *platform)
{
    return is_amd_gpu(device) && g_str_equal(device->platform, platform);
}

/* That platform's devices as cards, for where KFD's list is of no use. */
static GPtrArray *listed_cards(const mb_devices *devices, const char *platform)
{
    GPtrArray *cards = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < devices->count; i++) {
        if (!is_counted(&devices->items[i], platform))
            continue;
        card *made = g_new0(card, 1);
        made->device = &devices->items[i];
        g_ptr_array_add(cards, made);
    }
    return cards;
}

static bool may_be_at(const mb_device *device, const char *pci)
{
    return *device->pci && g_str_has_suffix(pci, device->pci);
}

/* The one card that may be the device, or NULL. */
static card *only_match(const GPtrArray *cards, const mb_device *device)
{
    card *found = NULL;
    guint count = 0;
    for (guint i = 0; i < cards->len; i++) {
        if (may_be_at(device, ((card *)cards->pdata[i])->pci)) {
            found = cards->pdata[i];
            count++;
        }
    }
    return count == 1 ? found : NULL;
}

/* Gives each of ROCm's devices to its card in `expected`, or fails. ROCm keeps KFD's order, but
 * leaves out chips that it does not support. */
static bool pair_up(const GPtrArray *listed, const GPtrArray *expected)
{
    for (guint i = 0; i < listed->len; i++) {
        mb_device *device = ((card *)listed->pdata[i])->device;
        card *own =
            listed->len == expected->len ? expected->pdata[i] : only_match(expected, device);
        if (!own || own->device || !may_be_at(device, own->pci))
            return false;
        own->device = device;
    }
    return true;
}

static bool lacks_domain(const mb_device *device)
{
    return *device->pci == ':';
}

static void take_addresses(mb_devices *devices, const GPtrArray *cards)
{
    for (size_t i = 0; i < devices->count; i++)
        if (lacks_domain(&devices->items[i]))
            *devices->items[i].pci = '\0';
    for (guint i = 0; i < cards->len; i++) {
        const card *each = cards->pdata[i];
        if (each->device)
            g_strlcpy(each->device->pci, each->pci, sizeof each->device->pci);
    }
}

/* Gives a card the address of the one AMD GPU on the bus that may be its device, or none. */
static void look_up_address(card *self)
{
    g_autoptr(GArray) gpus = mb_pci_gpus();
    guint count = 0;
    for (guint i = 0; i < gpus->len; i++) {
        const mb_pci_gpu *gpu = &g_array_index(gpus, mb_pci_gpu, i);
        if (g_str_equal(gpu->vendor, "amd") && may_be_at(self->device, gpu->pci))
            g_strlcpy(self->pci, count++ ? "" : gpu->pci, sizeof self->pci);
    }
    if (!lacks_domain(self->device))
        g_strlcpy(self->pci, self->device->pci, sizeof self->pci);
}

static bool has_nvidia_gpu(const mb_devices *devices)
{
    g_autoptr(GArray) gpus = mb_pci_gpus();
    bool found = false;
    for (guint i = 0; i < gpus->len; i++)
        found |= g_str_equal(g_array_index(gpus, mb_pci_gpu, i).vendor, "nvidia");
    for (size_t i = 0; i < devices->count; i++)
        found |= devices->items[i].type == MB_GPU && !strcmp(devices->items[i].vendor, "nvidia");
    return found;
}

/* The name of the mask that we apply as HIP would, or NULL. HIP falls back on CUDA's, but that is
 * not meant for it if it is a scheduler's copy of ROCr's, or if there are NVIDIA cards. */
static const char *hip_variable(const mb_devices *devices)
{
    if (g_getenv(HIP))
        return HIP;
    return g_getenv(CUDA) && !repeats(CUDA, ROCR) && !has_nvidia_gpu(devices) ? CUDA : NULL;
}

/* What HIP's mask leaves of ROCm's devices where their UUIDs, and their places before
 * GPU_DEVICE_ORDINAL, are unknown. */
static GPtrArray *narrow_without_kfd(GPtrArray *listed, const char *variable, mb_error *error)
{
    const char *mask = variable && !repeats(variable, ORDINAL) ? g_getenv(variable) : NULL;
    if (mask && (ordinals() || strstr(mask, UUID_PREFIX))) {
        mb_refuse(error,
                  "%s=%.80s cannot be honoured, because KFD's topology does not tell which of "
                  "OpenCL's devices it means" MB_REMEDY "Unset it, and name the cards in " ROCR,
                  variable, mask);
        return NULL;
    }
    for (guint i = 0; i < listed->len; i++)
        look_up_address(listed->pdata[i]);
    return narrow(listed, mask, AS_HIP);
}

/* The same by KFD's list. `offered` is what ROCr leaves of it, and `expected` what OpenCL does. */
static GPtrArray *narrow_by_kfd(GPtrArray *offered, GPtrArray *expected, const char *variable)
{
    g_autoptr(GPtrArray) named = narrow(offered, variable ? g_getenv(variable) : NULL, AS_HIP);
    GPtrArray *order = variable ? named : expected;
    GPtrArray *visible = g_ptr_array_new();
    for (guint i = 0; i < order->len; i++)
        if (g_ptr_array_find(expected, order->pdata[i], NULL))
            g_ptr_array_add(visible, order->pdata[i]);
    return visible;
}

/* The platform's devices take the order of `visible`. Mesa ignores the masks, and would bring
 * hidden cards back, so its devices must be known to be visible, unless `all_visible`. Returns
 * whether any device was taken out. */
static bool keep_visible(mb_devices *devices, const char *platform, const GPtrArray *visible,
                         bool all_visible)
{
    GArray *kept = g_array_new(FALSE, FALSE, sizeof(mb_device));
    bool placed = false;
    for (const mb_device *each = devices->items; each < devices->items + devices->count; each++) {
        if (!is_counted(each, platform) &&
            (all_visible || !is_amd_gpu(each) || only_match(visible, each)))
            g_array_append_vals(kept, each, 1);
        for (guint i = 0; is_counted(each, platform) && !placed && i < visible->len; i++) {
            const mb_device *device = ((const card *)visible->pdata[i])->device;
            if (device)
                g_array_append_vals(kept, device, 1);
        }
        placed |= is_counted(each, platform);
    }
    bool fewer = kept->len < devices->count;
    g_free(devices->items);
    devices->count = kept->len;
    devices->items = (mb_device *)(void *)g_array_free(kept, FALSE);
    return fewer;
}

static bool has_amd_gpu(const mb_devices *devices)
{
    bool found = false;
    for (size_t i = 0; i < devices->count; i++)
        found |= is_amd_gpu(&devices->items[i]);
    return found;
}

bool mb_apply_masks(mb_devices *devices, mb_error *error)
{
    g_autoptr(GPtrArray) all = kfd_cards();
    g_autoptr(GPtrArray) offered = narrow(all, g_getenv(ROCR), AS_ROCR);
    g_autoptr(GPtrArray) expected = narrow(offered, ordinals(), AS_HIP);
    g_autofree char *platform = counted_platform(devices, all->len > 0);
    g_autoptr(GPtrArray) listed = listed_cards(devices, platform);
    const char *variable = hip_variable(devices);
    g_autoptr(GPtrArray) visible = pair_up(listed, expected)
                                       ? narrow_by_kfd(offered, expected, variable)
                                       : narrow_without_kfd(listed, variable, error);
    if (!visible)
        return false;
    take_addresses(devices, visible);
    if (variable || ordinals() || g_getenv(ROCR)) {
        bool fewer = keep_visible(devices, platform, visible, all->len && visible->len == all->len);
        devices->amd_masked = !has_amd_gpu(devices) && (fewer || (all->len && !visible->len));
    }
    return true;
}
