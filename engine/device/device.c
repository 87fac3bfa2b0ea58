#include "engine/device/device.h"

#include "engine/base/text.h"
#include "engine/device/cache_fallback.h"
#include "engine/device/names.h"
#include "engine/device/opencl.h"
#include "engine/device/topology.h"
#include "engine/device/unreachable_gpus.h"
#include "engine/device/visibility_masks.h"

#include <string.h>

/* Vendor queries that older headers lack. */
enum {
    NV_BUS = 0x4008,
    NV_SLOT = 0x4009,
    NV_DOMAIN = 0x400A,
    AMD_MAX_GROUP = 0x4031,
    AMD_TOPOLOGY = 0x4037,
    AMD_BOARD_NAME = 0x4038,
    KHR_UUID = 0x106A,
    KHR_PCI_BUS = 0x410F,
};

#define QUERY(id, what, place) (clGetDeviceInfo(id, what, sizeof(place), &(place), NULL) == 0)

/* The value of a query of either width, or 0. */
static uint64_t number(cl_device_id id, cl_device_info what)
{
    union {
        cl_uint narrow;
        cl_ulong wide;
    } value = {.wide = 0};
    size_t size = 0;
    if (clGetDeviceInfo(id, what, sizeof value, &value, &size) != CL_SUCCESS)
        return 0;
    return size == sizeof value.narrow ? value.narrow : value.wide;
}

/* Never NULL. */
static char *text(cl_device_id id, cl_device_info what)
{
    size_t size = 0;
    if (clGetDeviceInfo(id, what, 0, NULL, &size) != CL_SUCCESS)
        size = 0;
    char *bytes = g_malloc0(size + 1);
    clGetDeviceInfo(id, what, size, bytes, NULL);
    return bytes;
}

/* Copies as trimmed UTF-8 on one line. */
static void copy_clean(char *to, size_t size, const char *from)
{
    g_autofree char *valid = g_strstrip(g_utf8_make_valid(from, -1));
    const char *end = NULL;
    g_strlcpy(to, valid, size);
    g_utf8_validate(to, -1, &end);
    to[end - to] = '\0';
    for (; *to; to++)
        if (g_ascii_iscntrl(*to))
            *to = ' ';
}

static void copy_text(char *to, size_t size, cl_device_id id, cl_device_info what)
{
    g_autofree char *bytes = text(id, what);
    copy_clean(to, size, bytes);
}

static void read_identity(mb_device *device, cl_platform_id platform, const char *extensions)
{
    cl_device_id id = device->handle;
    char name[1024] = "";
    clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name - 1, name, NULL);
    copy_clean(device->platform, sizeof device->platform, name);
    copy_text(device->driver, sizeof device->driver, id, CL_DRIVER_VERSION);
    copy_text(device->chip, sizeof device->chip, id, CL_DEVICE_NAME);
    if (strstr(extensions, "cl_amd_device_attribute_query"))
        copy_text(device->name, sizeof device->name, id, AMD_BOARD_NAME);
    if (!*device->name)
        g_strlcpy(device->name, device->chip, sizeof device->name);
    mb_device_set_label(device);
}

/* An MI300A shares its memory with its cores too, but is a node's main GPU, and one of several. */
static bool is_instinct(const mb_device *device)
{
    return mb_mentions(device->name, "Instinct") || mb_mentions(device->chip, "gfx94");
}

static void read_kind(mb_device *device)
{
    cl_device_id id = device->handle;
    /* A simulator claims to be of every type. */
    cl_device_type type = number(id, CL_DEVICE_TYPE) & ~(cl_device_type)CL_DEVICE_TYPE_DEFAULT;
    device->type = MB_OTHER_DEVICE;
    if (type == CL_DEVICE_TYPE_CPU || type == CL_DEVICE_TYPE_GPU)
        device->type = type == CL_DEVICE_TYPE_CPU ? MB_CPU : MB_GPU;
    device->integrated =
        device->type == MB_GPU && number(id, CL_DEVICE_HOST_UNIFIED_MEMORY) && !is_instinct(device);

    g_autofree char *vendor = text(id, CL_DEVICE_VENDOR);
    g_strlcpy(device->vendor,
              device->type == MB_CPU
                  ? mb_cpu_vendor_name(device->chip, vendor)
                  : mb_vendor_name((unsigned)number(id, CL_DEVICE_VENDOR_ID), vendor),
              sizeof device->vendor);
}

static void set_pci(mb_device *device, unsigned domain, unsigned bus, unsigned slot,
                    unsigned function)
{
    g_snprintf(device->pci, sizeof device->pci, "%04x:%02x:%02x.%x", domain, bus, slot, function);
}

static void read_address(mb_device *device, const char *extensions)
{
    cl_device_id id = device->handle;
    cl_uint khr[4] = {0};
    struct {
        cl_uint type;
        unsigned char unused[17], bus, slot, function;
    } amd = {0};
    cl_uint bus = 0;
    if (strstr(extensions, "cl_khr_pci_bus_info") && QUERY(id, KHR_PCI_BUS, khr)) {
        set_pci(device, khr[0], khr[1], khr[2], khr[3]);
    } else if (strstr(extensions, "cl_amd_device_attribute_query") &&
               QUERY(id, AMD_TOPOLOGY, amd) && amd.type == 1) {
        /* The query has no domain. mb_apply_masks supplies it, or drops the address. */
        g_snprintf(device->pci, sizeof device->pci, ":%02x:%02x.%x", amd.bus, amd.slot,
                   amd.function);
    } else if (strstr(extensions, "cl_nv_device_attribute_query") && QUERY(id, NV_BUS, bus)) {
        unsigned slot = (unsigned)number(id, NV_SLOT);
        set_pci(device, (unsigned)number(id, NV_DOMAIN), bus & 0xffU, slot >> 3, slot & 7U);
    }

    unsigned char uuid[16] = {0};
    static const unsigned char unset[sizeof uuid] = {0};
    if (strstr(extensions, "cl_khr_device_uuid") && QUERY(id, KHR_UUID, uuid) &&
        memcmp(uuid, unset, sizeof uuid) != 0) {
        char *at = device->uuid;
        for (size_t i = 0; i < sizeof uuid; i++)
            at += g_snprintf(at, 4, "%s%02x", i >= 4 && i <= 10 && i % 2 == 0 ? "-" : "", uuid[i]);
    }
}

bool mb_device_probe_images(mb_device *device)
{
    if (!device->image_width)
        return true;
    cl_device_id id = device->handle;
    cl_context context = clCreateContext(NULL, 1, &id, NULL, NULL, NULL);
    if (!context)
        return false;
    cl_image_format formats[512];
    cl_uint count = 0;
    if (clGetSupportedImageFormats(context, CL_MEM_READ_ONLY, CL_MEM_OBJECT_IMAGE2D,
                                   G_N_ELEMENTS(formats), formats, &count) != CL_SUCCESS)
        count = 0;
    clReleaseContext(context);
    bool integers = false;
    bool reals = false;
    for (size_t i = 0; i < MIN(count, G_N_ELEMENTS(formats)); i++) {
        if (formats[i].image_channel_order != CL_R)
            continue;
        integers |= formats[i].image_channel_data_type == CL_UNSIGNED_INT32;
        reals |= formats[i].image_channel_data_type == CL_FLOAT;
    }
    device->image_r = integers && reals;
    return true;
}

static void read_limits(mb_device *device, const char *extensions)
{
    cl_device_id id = device->handle;
    device->units = MAX((unsigned)number(id, CL_DEVICE_MAX_COMPUTE_UNITS), 1);
    device->max_group = number(id, CL_DEVICE_MAX_WORK_GROUP_SIZE);
    size_t item_limits[8] = {0};
    if (QUERY(id, CL_DEVICE_MAX_WORK_ITEM_SIZES, item_limits) && item_limits[0])
        device->max_group = MIN(device->max_group, item_limits[0]);
    /* ROCm's standard answer is only the size for kernels without reqd_work_group_size. */
    if (strstr(extensions, "cl_amd_device_attribute_query")) {
        size_t with_required_size = number(id, AMD_MAX_GROUP);
        device->max_group = MAX(device->max_group, with_required_size);
    }
    device->local_bytes = number(id, CL_DEVICE_LOCAL_MEM_SIZE);
    device->constant_bytes = number(id, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE);
    device->global_bytes = number(id, CL_DEVICE_GLOBAL_MEM_SIZE);
    device->max_alloc_bytes = number(id, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    device->cache_bytes = number(id, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE);
    if (number(id, CL_DEVICE_IMAGE_SUPPORT)) {
        device->image_width = number(id, CL_DEVICE_IMAGE2D_MAX_WIDTH);
        device->image_height = number(id, CL_DEVICE_IMAGE2D_MAX_HEIGHT);
    }
    device->fp64 = strstr(extensions, "cl_khr_fp64") != NULL;
    device->atomics64 = strstr(extensions, "cl_khr_int64_base_atomics") != NULL;
}

static unsigned host_cpu_features(void)
{
#if defined(__x86_64__)
    bool avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
                  __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
    return (__builtin_cpu_supports("avx2") ? MB_AVX2 : 0) | (avx512 ? MB_AVX512 : 0) |
           (avx512 && __builtin_cpu_supports("avx512vbmi") ? MB_AVX512_VBMI : 0);
#elif defined(__aarch64__)
    return MB_NEON;
#else
    return 0;
#endif
}

static mb_device describe(cl_platform_id platform, cl_device_id id)
{
    mb_device device = {.numa_node = -1, .handle = id};
    g_autofree char *extensions = text(id, CL_DEVICE_EXTENSIONS);
    read_identity(&device, platform, extensions);
    read_kind(&device);
    read_address(&device, extensions);
    read_limits(&device, extensions);
    /* llvmpipe runs on the CPU, but through a shader compiler that knows none of its features. */
    if (device.type == MB_CPU && !mb_mentions(device.chip, "llvmpipe"))
        device.cpu_features = host_cpu_features();
    return device;
}

/* Kernels are built with -cl-std=CL1.2, which Mesa's Clover refuses. */
static bool is_outdated(cl_device_id id)
{
    g_autofree char *version = text(id, CL_DEVICE_OPENCL_C_VERSION);
    return g_str_has_prefix(version, "OpenCL C 1.0") || g_str_has_prefix(version, "OpenCL C 1.1");
}

/* A platform without devices answers with an error, and adds nothing. */
static void add_platform(GArray *found, GArray *outdated, cl_platform_id platform)
{
    cl_uint count = 0;
    if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, NULL, &count) != CL_SUCCESS || !count)
        return;
    g_autofree cl_device_id *ids = g_new0(cl_device_id, count);
    if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, count, ids, NULL) != CL_SUCCESS)
        return;
    for (cl_uint i = 0; i < count; i++) {
        mb_device device = describe(platform, ids[i]);
        g_array_append_val(is_outdated(ids[i]) ? outdated : found, device);
    }
}

/* Tables and figures tell devices apart by label. */
static void number_equal_labels(mb_devices *devices)
{
    for (size_t i = devices->count; i-- > 0;) {
        char *label = devices->items[i].label;
        size_t earlier = 0;
        for (size_t j = 0; j < i; j++)
            earlier += strcmp(devices->items[j].label, label) == 0;
        if (earlier)
            g_snprintf(label + strlen(label), sizeof devices->items[i].label - strlen(label),
                       " #%zu", earlier + 1);
    }
}

static bool explain_absence(const mb_devices *devices, bool any_driver, mb_error *error)
{
    g_autofree char *trouble = mb_unreachable_gpus(devices, NULL);
    if (any_driver && !devices->amd_masked && !mb_check_pocl_cache(error))
        return mb_error_prefix(error, "no OpenCL device: ");
    if (devices->amd_masked)
        return mb_fail(error, "no OpenCL device: %s", trouble);
    return mb_fail(error,
                   "%s" MB_REMEDY
                   "Install your GPU vendor's OpenCL runtime or, to run on the CPU, PoCL (Debian: "
                   "apt install pocl-opencl-icd). See docs/troubleshooting.md%s%s",
                   any_driver ? "no OpenCL device: the installed drivers offer none"
                              : "no OpenCL driver is installed",
                   trouble ? "\n" : "", trouble ? trouble : "");
}

bool mb_devices_find(mb_devices *devices, mb_error *error)
{
    *devices = (mb_devices){.outdated = g_array_new(FALSE, FALSE, sizeof(mb_device))};
    cl_platform_id platforms[64];
    cl_uint count = 0;
    if (clGetPlatformIDs(G_N_ELEMENTS(platforms), platforms, &count) != CL_SUCCESS)
        count = 0;
    GArray *found = g_array_new(FALSE, FALSE, sizeof(mb_device));
    for (size_t i = 0; i < MIN(count, G_N_ELEMENTS(platforms)); i++)
        add_platform(found, devices->outdated, platforms[i]);
    devices->count = found->len;
    devices->items = (mb_device *)(void *)g_array_free(found, FALSE);
    if (!mb_apply_masks(devices, error) ||
        (devices->count == 0 && !explain_absence(devices, count > 0, error))) {
        mb_devices_clear(devices);
        return false;
    }
    for (size_t i = 0; i < devices->count; i++) {
        devices->items[i].index = (int)i;
        mb_topology_describe(&devices->items[i]);
    }
    number_equal_labels(devices);
    return true;
}

void mb_devices_clear(mb_devices *devices)
{
    g_free(devices->items);
    if (devices->outdated)
        g_array_unref(devices->outdated);
    *devices = (mb_devices){0};
}

const char *mb_device_type_name(mb_device_type type)
{
    static const char *const names[] = {
        [MB_CPU] = "cpu", [MB_GPU] = "gpu", [MB_OTHER_DEVICE] = "other"};
    return names[type];
}

json_t *mb_device_json(const mb_device *device)
{
    json_t *object = json_object();
#define TEXT(member) json_object_set_new(object, #member, mb_json_string(device->member))
#define NUMBER(member) \
  json_object_set_new(object, #member, json_integer((json_int_t)device->member))
#define FLAG(member) json_object_set_new(object, #member, json_boolean(device->member))
    NUMBER(index);
    TEXT(name);
    TEXT(chip);
    TEXT(label);
    TEXT(vendor);
    TEXT(runtime);
    TEXT(platform);
    TEXT(driver);
    TEXT(pci);
    TEXT(uuid);
    json_object_set_new(object, "type", json_string(mb_device_type_name(device->type)));
    FLAG(integrated);
    NUMBER(units);
    NUMBER(max_group);
    NUMBER(local_bytes);
    NUMBER(constant_bytes);
    NUMBER(global_bytes);
    NUMBER(max_alloc_bytes);
    NUMBER(cache_bytes);
    NUMBER(l1_bytes);
    NUMBER(l2_bytes);
    NUMBER(image_width);
    NUMBER(image_height);
    FLAG(image_r);
    FLAG(fp64);
    FLAG(atomics64);
    NUMBER(cpu_features);
    NUMBER(numa_node);
    return object;
}
