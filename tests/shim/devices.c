/* Platforms, devices and their memory. A platform's or device's handle points at its profile. */
#include "tests/shim/shim.h"

#include <CL/cl_ext.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { NV_BUS = 0x4008, NV_SLOT = 0x4009, NV_DOMAIN = 0x400A };

static _Thread_local const shim_profile *current; /* a device has a thread to itself */

const shim_profile *shim_current(void)
{
    return current;
}

cl_device_id shim_real_device(void)
{
    static cl_device_id device;
    if (device)
        return device;
    /* PoCL takes its limits from hwloc, so it must see the real machine and not a test's. */
    const char *variable = getenv("HWLOC_XMLFILE") ? "HWLOC_XMLFILE" : "HWLOC_SYNTHETIC";
    g_autofree char *machine = g_strdup(getenv(variable));
    unsetenv(variable);
    cl_platform_id platform = NULL;
    if (REAL(clGetPlatformIDs)(1, &platform, NULL) != CL_SUCCESS ||
        REAL(clGetDeviceIDs)(platform, CL_DEVICE_TYPE_CPU, 1, &device, NULL) != CL_SUCCESS)
        g_error("shim: PoCL has no CPU device");
    if (machine)
        setenv(variable, machine, 1);
    return device;
}

/* The devices of SHIM_DEVICES on this platform or, for NULL, the first of each platform. */
static cl_uint list(const shim_profile *platform, const shim_profile **found)
{
    if (platform && shim_is_rocm(platform))
        return shim_rocm_devices(found);
    const shim_profile *all[SHIM_MAX_DEVICES];
    cl_uint count = 0;
    for (cl_uint next = 0, listed = shim_profiles(all); next < listed; next++) {
        const shim_profile *profile = all[next];
        bool wanted =
            !platform || (profile->driver && !strcmp(profile->platform, platform->platform));
        for (cl_uint i = 0; !platform && i < count; i++)
            wanted &= strcmp(found[i]->platform, profile->platform) != 0;
        if (wanted)
            found[count++] = profile;
    }
    return count;
}

static bool hand_out(const shim_profile *platform, cl_uint room, void *out, cl_uint *count_out)
{
    const shim_profile *found[SHIM_MAX_DEVICES];
    g_autofree char *mark = shim_unplugged_mark();
    cl_uint count = platform && g_file_test(mark, G_FILE_TEST_EXISTS) ? 0 : list(platform, found);
    if (out)
        memcpy(out, found, MIN(room, count) * sizeof *found);
    if (count_out)
        *count_out = count;
    return count > 0;
}

cl_int clGetPlatformIDs(cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
    shim_real_device(); /* before there are threads */
    return hand_out(NULL, room, platforms, count) ? CL_SUCCESS : CL_PLATFORM_NOT_FOUND_KHR;
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type G_GNUC_UNUSED, cl_uint room,
                      cl_device_id *devices, cl_uint *count)
{
    return hand_out((const shim_profile *)platform, room, devices, count) ? CL_SUCCESS
                                                                          : CL_DEVICE_NOT_FOUND;
}

#define TEXT(text) shim_answer(text, strlen(text) + 1, room, out, size)
#define VALUE(type, ...) \
  shim_answer((type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__}), room, out, size)

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info what, size_t room, void *out,
                         size_t *size)
{
    return what == CL_PLATFORM_NAME ? TEXT(((const shim_profile *)platform)->platform)
                                    : CL_INVALID_VALUE;
}

static cl_int extension_info(const shim_profile *p, cl_device_info what, size_t room, void *out,
                             size_t *size)
{
    bool amd = strstr(p->extensions, "cl_amd_device_attribute_query");
    bool nvidia = strstr(p->extensions, "cl_nv_device_attribute_query");
    if (amd && what == CL_DEVICE_BOARD_NAME_AMD)
        return TEXT(p->board);
    if (amd && what == CL_DEVICE_MAX_WORK_GROUP_SIZE_AMD && p->required_group)
        return VALUE(size_t, p->required_group);
    if (amd && what == CL_DEVICE_TOPOLOGY_AMD)
        return VALUE(cl_uchar, 1, [21] = (cl_uchar)p->bus, 0, 0);
    if (nvidia && (what == NV_BUS || what == NV_SLOT || what == NV_DOMAIN))
        return VALUE(cl_uint, what == NV_BUS ? p->bus : 0);
    if (strstr(p->extensions, "cl_khr_pci_bus_info") && what == CL_DEVICE_PCI_BUS_INFO_KHR)
        return VALUE(cl_uint, 0, p->bus, p->bus ? 0 : 2, 0);
    if (strstr(p->extensions, "cl_khr_device_uuid") && what == CL_DEVICE_UUID_KHR)
        return VALUE(cl_uchar, 0xab, [15] = (cl_uchar)p->bus);
    return CL_INVALID_VALUE;
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info what, size_t room, void *out,
                       size_t *size)
{
    const shim_profile *p = (const shim_profile *)device;
    if (!p->name)
        return REAL(clGetDeviceInfo)(shim_real_device(), what, room, out, size);
    const char *language = p->language ? p->language : "OpenCL C 1.2 ";
    // clang-format off
    switch (what) {
    case CL_DEVICE_NAME:                     return TEXT(p->name);
    case CL_DEVICE_VENDOR:                   return TEXT(p->vendor);
    case CL_DRIVER_VERSION:                  return TEXT(p->driver);
    case CL_DEVICE_EXTENSIONS:               return TEXT(p->extensions);
    case CL_DEVICE_TYPE:                     return VALUE(cl_device_type, p->cpu ? CL_DEVICE_TYPE_CPU : CL_DEVICE_TYPE_GPU);
    case CL_DEVICE_OPENCL_C_VERSION:         return TEXT(language);
    case CL_DEVICE_PLATFORM:                 return VALUE(cl_platform_id, (cl_platform_id)device);
    case CL_DEVICE_VENDOR_ID:                return VALUE(cl_uint, p->vendor_id);
    case CL_DEVICE_HOST_UNIFIED_MEMORY:      return VALUE(cl_bool, p->unified);
    case CL_DEVICE_MAX_COMPUTE_UNITS:        return VALUE(cl_uint, p->units);
    case CL_DEVICE_MAX_WORK_GROUP_SIZE:      return VALUE(size_t, p->group);
    case CL_DEVICE_MAX_WORK_ITEM_SIZES:      return VALUE(size_t, p->group, p->group, 64);
    case CL_DEVICE_LOCAL_MEM_SIZE:           return VALUE(cl_ulong, p->local);
    case CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE: return VALUE(cl_ulong, p->constant);
    case CL_DEVICE_GLOBAL_MEM_SIZE:          return VALUE(cl_ulong, p->global);
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE:       return VALUE(cl_ulong, p->allocation);
    case CL_DEVICE_GLOBAL_MEM_CACHE_SIZE:    return VALUE(cl_ulong, p->cache);
    case CL_DEVICE_IMAGE_SUPPORT:            return VALUE(cl_bool, p->image > 0);
    case CL_DEVICE_IMAGE2D_MAX_WIDTH:
    case CL_DEVICE_IMAGE2D_MAX_HEIGHT:       return VALUE(size_t, p->image);
    default:                                 return extension_info(p, what, room, out, size);
    }
    // clang-format on
}

static void unlock(void *file)
{
    (void)fclose(file);
}

/* A file that stays locked while this process has the card, or NULL if another has it. */
static FILE *lock(const shim_profile *card)
{
    g_autofree char *path = g_strconcat(getenv("SHIM_LOG"), ".", card->key, NULL);
    FILE *file = fopen(path, "ae");
    if (file && lockf(fileno(file), F_TLOCK, 0) != 0)
        g_clear_pointer(&file, unlock);
    return file;
}

cl_context clCreateContext(const cl_context_properties *properties, cl_uint count,
                           const cl_device_id *devices,
                           void (*notify)(const char *, const void *, size_t, void *), void *data,
                           cl_int *status)
{
    current = (const shim_profile *)devices[0];
    shim_log("context: %s", current->key);
    bool exclusive = shim_fault("exclusive", NULL);
    FILE *held = exclusive ? lock(current) : NULL;
    if (exclusive && !held) {
        shim_log("refused: %s", current->key);
        if (status)
            *status = CL_INVALID_DEVICE;
        return NULL;
    }
    cl_device_id real = shim_real_device();
    cl_context context = REAL(clCreateContext)(properties, count, &real, notify, data, status);
    if (held)
        g_dataset_set_data_full(context, "lock", held, unlock);
    return context;
}

cl_int clReleaseContext(cl_context context)
{
    g_dataset_destroy(context);
    return REAL(clReleaseContext)(context);
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host,
                      cl_int *status)
{
    if (current->name && size > current->allocation) {
        *status = shim_violation(CL_INVALID_BUFFER_SIZE, "largest buffer");
        return NULL;
    }
    return REAL(clCreateBuffer)(context, flags, size, host, status);
}

cl_int clGetSupportedImageFormats(cl_context context G_GNUC_UNUSED,
                                  cl_mem_flags flags G_GNUC_UNUSED,
                                  cl_mem_object_type type G_GNUC_UNUSED, cl_uint room,
                                  cl_image_format *out, cl_uint *count)
{
    static const cl_image_format formats[] = {{CL_RGBA, CL_UNSIGNED_INT32},
                                              {CL_RGBA, CL_FLOAT},
                                              {CL_R, CL_UNSIGNED_INT32},
                                              {CL_R, CL_FLOAT}};
    *count = shim_fault("no-cl-r", NULL) ? 2 : 4;
    memcpy(out, formats, MIN(room, *count) * sizeof *formats);
    return CL_SUCCESS;
}

cl_mem clCreateImage(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                     const cl_image_desc *shape, void *host, cl_int *status)
{
    if (current->name && MAX(shape->image_width, shape->image_height) > current->image)
        *status = shim_violation(current->image ? CL_INVALID_IMAGE_SIZE : CL_INVALID_OPERATION,
                                 "image size");
    else if (format->image_channel_order == CL_R && shim_fault("no-cl-r", NULL))
        *status = shim_violation(CL_IMAGE_FORMAT_NOT_SUPPORTED, "image format");
    else
        return REAL(clCreateImage)(context, flags, format, shape, host, status);
    return NULL;
}
