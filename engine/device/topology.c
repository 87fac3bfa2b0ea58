#include "engine/device/topology.h"

#include "engine/device/names.h"

#include <hwloc.h>
#include <string.h>
#include <sys/utsname.h>

/* Until the process ends. NULL if hwloc fails. */
static hwloc_topology_t topology;
static hwloc_bitmap_t usable; /* the processors that we were started on, before any pinning */

void mb_disable_hwloc_plugins(void)
{
    g_setenv("HWLOC_PLUGINS_BLACKLIST",
             "hwloc_xml_libxml,hwloc_opencl,hwloc_cuda,hwloc_nvml,hwloc_rsmi,hwloc_levelzero,"
             "hwloc_gl",
             FALSE);
}

static void load_topology(void)
{
    if (hwloc_topology_init(&topology) != 0) {
        topology = NULL;
        return;
    }
    /* These would load vendor libraries, or open a display, only to list what PCI shows anyway. */
    static const char *const unwanted[] = {"opencl", "cuda", "nvml", "rsmi", "levelzero", "gl"};
    for (size_t i = 0; i < G_N_ELEMENTS(unwanted); i++)
        hwloc_topology_set_components(topology, HWLOC_TOPOLOGY_COMPONENTS_FLAG_BLACKLIST,
                                      unwanted[i]);
    hwloc_topology_set_io_types_filter(topology, HWLOC_TYPE_FILTER_KEEP_IMPORTANT);
    if (hwloc_topology_load(topology) != 0) {
        hwloc_topology_destroy(topology);
        topology = NULL;
        return;
    }
    usable = hwloc_bitmap_alloc();
    if (hwloc_get_cpubind(topology, usable, HWLOC_CPUBIND_THREAD) != 0)
        hwloc_bitmap_fill(usable);
    hwloc_bitmap_and(usable, usable, hwloc_topology_get_allowed_cpuset(topology));
}

static bool has_topology(void)
{
    static gsize done;
    if (g_once_init_enter(&done)) {
        load_topology();
        g_once_init_leave(&done, 1);
    }
    return topology != NULL;
}

static hwloc_obj_t first(hwloc_obj_type_t type)
{
    return has_topology() ? hwloc_get_obj_by_type(topology, type, 0) : NULL;
}

static int count(hwloc_obj_type_t type)
{
    return has_topology() ? hwloc_get_nbobjs_by_type(topology, type) : 0;
}

static uint64_t cache_bytes(hwloc_obj_type_t level)
{
    hwloc_obj_t cache = first(level);
    return cache ? cache->attr->cache.size : 0;
}

json_t *mb_host_json(void)
{
    struct utsname system = {0};
    uname(&system);
    g_autofree char *os = g_strjoin(" ", system.sysname, system.release, system.machine, NULL);
    hwloc_obj_t machine = first(HWLOC_OBJ_MACHINE);
    hwloc_obj_t package = first(HWLOC_OBJ_PACKAGE);
    const char *model = package ? hwloc_obj_get_info_by_name(package, "CPUModel") : NULL;
    g_autofree char *cpu = g_strstrip(g_strdup(model ? model : system.machine));

    json_t *host = json_object();
    json_object_set_new(host, "name", mb_json_string(system.nodename));
    json_object_set_new(host, "os", mb_json_string(os));
    json_object_set_new(host, "cpu", mb_json_string(cpu));
    const struct {
        const char *key;
        json_int_t value;
    } numbers[] = {
        {"packages", count(HWLOC_OBJ_PACKAGE)},
        {"numa_nodes", count(HWLOC_OBJ_NUMANODE)},
        {"cores", count(HWLOC_OBJ_CORE)},
        {"threads", machine ? hwloc_bitmap_weight(usable) : (int)g_get_num_processors()},
        {"l1_bytes", (json_int_t)cache_bytes(HWLOC_OBJ_L1CACHE)},
        {"l2_bytes", (json_int_t)cache_bytes(HWLOC_OBJ_L2CACHE)},
        {"l3_bytes", (json_int_t)cache_bytes(HWLOC_OBJ_L3CACHE)},
        {"memory_bytes", machine ? (json_int_t)machine->total_memory : 0},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        json_object_set_new(host, numbers[i].key, json_integer(numbers[i].value));
    return host;
}

/* The part of the machine that a device's PCI slot is attached to, or NULL. */
static hwloc_obj_t neighbourhood(const mb_device *device)
{
    hwloc_obj_t card = *device->pci && has_topology()
                           ? hwloc_get_pcidev_by_busidstring(topology, device->pci)
                           : NULL;
    return card ? hwloc_get_non_io_ancestor_obj(topology, card) : NULL;
}

void mb_topology_describe(mb_device *device)
{
    hwloc_obj_t near = neighbourhood(device);
    if (device->type == MB_CPU) {
        near = first(HWLOC_OBJ_MACHINE);
        device->l1_bytes = cache_bytes(HWLOC_OBJ_L1CACHE);
        device->l2_bytes = cache_bytes(HWLOC_OBJ_L2CACHE);
        /* Some runtimes report a core's L2 as the cache of global memory. */
        uint64_t last_level = MAX(cache_bytes(HWLOC_OBJ_L3CACHE), device->l2_bytes);
        device->cache_bytes = MAX(device->cache_bytes, last_level);
    }
    if (near && hwloc_bitmap_weight(near->nodeset) == 1)
        device->numa_node = hwloc_bitmap_first(near->nodeset);
}

bool mb_pin_near(const mb_device *device)
{
    hwloc_obj_t near = device->type == MB_GPU ? neighbourhood(device) : NULL;
    if (!near)
        return false;
    /* A batch system's binding is only ever narrowed. */
    hwloc_bitmap_t cores = hwloc_bitmap_alloc();
    hwloc_bitmap_and(cores, near->cpuset, usable);
    bool pinned = !hwloc_bitmap_iszero(cores) &&
                  hwloc_set_cpubind(topology, cores, HWLOC_CPUBIND_THREAD) == 0;
    hwloc_bitmap_free(cores);
    return pinned;
}

int mb_numa_distance(const mb_device *device)
{
    int levels = 0;
    for (hwloc_obj_t near = neighbourhood(device);
         near && !hwloc_bitmap_intersects(near->cpuset, usable); near = near->parent)
        levels++;
    return levels;
}

char *mb_binding(void)
{
    size_t size = has_topology() ? (size_t)hwloc_bitmap_list_snprintf(NULL, 0, usable) + 1 : 1;
    char *text = g_malloc0(size);
    if (has_topology())
        hwloc_bitmap_list_snprintf(text, size, usable);
    return text;
}

void mb_limit_cpu_threads(unsigned sharers)
{
    static const char *const names[] = {"POCL_MAX_PTHREAD_COUNT", "POCL_CPU_MAX_CU_COUNT"};
    static bool ours;
    ours = ours || !(g_getenv(names[0]) || g_getenv(names[1]));
    if (!ours || !has_topology())
        return;
    g_autofree char *count =
        g_strdup_printf("%u", MAX((unsigned)hwloc_bitmap_weight(usable) / sharers, 1));
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        g_setenv(names[i], count, TRUE);
}

/* Accelerators count too, since AMD's Instinct cards are of that class; Intel's are not GPUs. */
static bool is_gpu(const struct hwloc_pcidev_attr_s *card, const char *vendor)
{
    enum { DISPLAY = 0x03, ACCELERATOR = 0x12, AMD_GRAPHICS = 0x1002 };
    unsigned kind = card->class_id >> 8U;
    return (kind == DISPLAY && strcmp(vendor, "other") != 0) ||
           (kind == ACCELERATOR && card->vendor_id == AMD_GRAPHICS);
}

GArray *mb_pci_gpus(void)
{
    GArray *gpus = g_array_new(FALSE, FALSE, sizeof(mb_pci_gpu));
    for (hwloc_obj_t object = first(HWLOC_OBJ_PCI_DEVICE); object; object = object->next_cousin) {
        const struct hwloc_pcidev_attr_s *card = &object->attr->pcidev;
        mb_pci_gpu gpu = {.vendor = mb_vendor_name(card->vendor_id, "")};
        if (!is_gpu(card, gpu.vendor))
            continue;
        g_snprintf(gpu.pci, sizeof gpu.pci, "%04x:%02x:%02x.%x", card->domain, card->bus, card->dev,
                   card->func);
        const char *name = hwloc_obj_get_info_by_name(object, "PCIDevice");
        if (name && *name)
            g_strlcpy(gpu.name, name, sizeof gpu.name);
        else
            g_snprintf(gpu.name, sizeof gpu.name, "PCI device %04x:%04x", card->vendor_id,
                       card->device_id);
        g_array_append_val(gpus, gpu);
    }
    return gpus;
}

bool mb_share_hardware(const mb_device *a, const mb_device *b)
{
    if (a->type != MB_GPU || b->type != MB_GPU || a->integrated || b->integrated)
        return true;
    if (*a->pci && *b->pci)
        return !strcmp(a->pci, b->pci);
    if (!strcmp(a->platform, b->platform))
        return a->index == b->index;
    /* Two runtimes may give one card two UUIDs. */
    return !strcmp(a->vendor, b->vendor);
}
