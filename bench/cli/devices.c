/* The `devices` command, which lists the host and its OpenCL devices. */
#include "bench/cli/command.h"
#include "engine/device/select.h"
#include "engine/device/topology.h"
#include "engine/device/unreachable_gpus.h"

#include <stdio.h>
#include <string.h>

enum { LISTING_FORMAT = 1 };

static gboolean as_json;

static void print_bytes(const char *before, uint64_t bytes)
{
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB"};
    double amount = (double)bytes;
    size_t unit = 0;
    for (; amount >= 1024 && unit + 1 < G_N_ELEMENTS(units); unit++)
        amount /= 1024;
    printf("%s%.*g %s", before, amount < 1000 ? 3 : 4, amount, units[unit]);
}

static void print_caches(uint64_t l1, uint64_t l2, uint64_t last)
{
    if (l1)
        print_bytes("L1 ", l1);
    if (l2)
        print_bytes(l1 ? ", L2 " : "L2 ", l2);
    if (last)
        print_bytes(l1 || l2 ? ", last level " : "last level ", last);
    puts(l1 || l2 || last ? "" : "unknown");
}

static void print_host(const json_t *host)
{
    printf("Host %s: %s\n", mb_text(host, "name"), mb_text(host, "cpu"));
    printf("  system     %s\n", mb_text(host, "os"));
    printf("  topology   packages %d, NUMA nodes %d, cores %d, usable threads %d",
           (int)mb_int(host, "packages"), (int)mb_int(host, "numa_nodes"),
           (int)mb_int(host, "cores"), (int)mb_int(host, "threads"));
    print_bytes(", memory ", mb_int(host, "memory_bytes"));
    printf("\n  caches     ");
    print_caches(mb_int(host, "l1_bytes"), mb_int(host, "l2_bytes"), mb_int(host, "l3_bytes"));
}

static void print_place(const mb_device *device)
{
    printf("  place      ");
    if (*device->pci)
        printf("PCI %s, ", device->pci);
    if (device->numa_node >= 0)
        printf("NUMA node %d", device->numa_node);
    else
        printf(device->type == MB_CPU ? "all NUMA nodes" : "NUMA node unknown");
    if (*device->uuid)
        printf(", UUID %s", device->uuid);
    putchar('\n');
}

static const char *yes_no(bool yes)
{
    return yes ? "yes" : "no";
}

static void print_features(const mb_device *device)
{
    if (device->image_width)
        printf("  images     %zu x %zu, %s\n", device->image_width, device->image_height,
               device->image_r ? "R and RGBA" : "RGBA only");
    else
        puts("  images     none");
    unsigned sets = device->cpu_features;
    printf("  features   fp64 %s, 64-bit atomics %s%s%s%s%s\n", yes_no(device->fp64),
           yes_no(device->atomics64), sets & MB_AVX2 ? ", AVX2" : "",
           sets & MB_AVX512 ? ", AVX-512" : "", sets & MB_AVX512_VBMI ? " with VBMI" : "",
           sets & MB_NEON ? ", NEON" : "");
}

static void print_device(const mb_device *device)
{
    printf("\nDevice %d: %s\n", device->index, device->label);
    printf("  name       %s", device->name);
    if (strcmp(device->chip, device->name) != 0)
        printf(" (%s)", device->chip);
    printf("\n  kind       %s-%s%s\n", device->vendor, mb_device_type_name(device->type),
           device->integrated ? ", integrated" : "");
    printf("  platform   %s, driver %s\n", device->platform, device->driver);
    printf("  compute    %u units, work-groups of up to %zu\n", device->units, device->max_group);
    print_bytes("  memory     global ", device->global_bytes);
    print_bytes(", largest buffer ", device->max_alloc_bytes);
    print_bytes(", constant ", device->constant_bytes);
    print_bytes(", local ", device->local_bytes);
    printf("\n  caches     ");
    print_caches(device->l1_bytes, device->l2_bytes, device->cache_bytes);
    print_features(device);
    print_place(device);
}

static void print_listing(const GPtrArray *devices)
{
    for (guint i = 0; i < devices->len; i++)
        if (!mb_device_probe_images(devices->pdata[i]))
            fprintf(stderr, "%s cannot be opened now, so it may have more image formats\n",
                    ((const mb_device *)devices->pdata[i])->label);
    json_auto_t *host = mb_host_json();
    if (!as_json) {
        print_host(host);
        for (guint i = 0; i < devices->len; i++)
            print_device(devices->pdata[i]);
        return;
    }
    json_auto_t *list = json_array();
    for (guint i = 0; i < devices->len; i++)
        json_array_append_new(list, mb_device_json(devices->pdata[i]));
    json_auto_t *listing =
        json_pack("{si sO sO}", "format", LISTING_FORMAT, "host", host, "devices", list);
    json_dumpf(listing, stdout, JSON_INDENT(2));
    putchar('\n');
}

static bool list_devices(const mb_arguments *arguments, mb_error *error)
{
    g_auto(mb_devices) devices = {0};
    if (!mb_devices_find(&devices, error))
        return false;
    if (arguments->device) {
        g_auto(mb_selection) selection = {0};
        if (!mb_select(&devices, (const char *const[]){arguments->device, NULL}, &selection, error))
            return false;
        print_listing(selection.devices);
        if (selection.notice)
            fprintf(stderr, "%s\n", selection.notice);
        return true;
    }
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    for (size_t i = 0; i < devices.count; i++)
        g_ptr_array_add(all, &devices.items[i]);
    print_listing(all);
    g_autofree char *trouble = mb_unreachable_gpus(&devices, NULL);
    if (trouble)
        fprintf(stderr, "%s\n", trouble);
    return true;
}

const mb_command mb_command_devices = {
    .name = "devices",
    .usage = "",
    .summary = "List the OpenCL devices, their limits and their place in the machine",
    .options =
        (const GOptionEntry[]){
            {"json", 0, 0, G_OPTION_ARG_NONE, &as_json, "Print JSON, for scripts", NULL}, {0}},
    .unused_options = MB_OUT | MB_SET,
    .run = list_devices,
};
