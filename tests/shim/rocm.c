/* What ROCm stands on: KFD's topology in sysfs, the render nodes, and the masks that it heeds.
 * KFD's node 0 is the CPU, and card N of SHIM_DEVICES is node N + 1. */
#include "tests/shim/shim.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define NODES "/sys/devices/virtual/kfd/kfd/topology/nodes/"
#define RENDER_NODE "/dev/dri/renderD"

enum { FIRST_MINOR = 128 };

bool shim_is_rocm(const shim_profile *profile)
{
    return g_str_has_prefix(profile->platform, "AMD");
}

static cl_uint all_cards(const shim_profile **found)
{
    cl_uint count = 0;
    for (cl_uint i = 0, listed = shim_profiles(found); i < listed; i++)
        if (shim_is_rocm(found[i]))
            found[count++] = found[i];
    return count;
}

/* Whether the card's number is in this variable, if that is set. */
static bool is_allowed(const char *variable, guint64 card)
{
    const char *allowed = g_getenv(variable);
    g_autofree char *number = g_strdup_printf("\\b%u\\b", (unsigned)card);
    return !allowed || g_regex_match_simple(number, allowed, 0, 0);
}

static guint64 unique_id(const shim_profile *card)
{
    return 0xfeed000000000000U | (guint64)card->domain << 40U | card->bus;
}

static bool is_meant(const char *word, const shim_profile *card, cl_uint index)
{
    g_autofree char *number = g_strdup_printf("%u", index);
    g_autofree char *uuid = g_strdup_printf("GPU-%016" G_GINT64_MODIFIER "x", unique_id(card));
    return g_str_equal(word, number) || g_str_equal(word, uuid);
}

/* The first word that means no card ends the list. */
static cl_uint apply_mask(const char *variable, const shim_profile **cards, cl_uint count)
{
    if (!g_getenv(variable))
        return count;
    const shim_profile *before[SHIM_MAX_DEVICES];
    memcpy(before, cards, count * sizeof *cards);
    g_auto(GStrv) words = g_strsplit(g_getenv(variable), ",", -1);
    cl_uint left = 0;
    for (; words[left] && left < count; left++) {
        cl_uint i = 0;
        while (i < count && !is_meant(words[left], before[i], i))
            i++;
        if (i == count)
            break;
        cards[left] = before[i];
    }
    return left;
}

cl_uint shim_rocm_devices(const shim_profile **found)
{
    cl_uint count = 0;
    for (cl_uint i = 0, all = all_cards(found); i < all; i++)
        if (is_allowed("SHIM_CGROUP", i) && is_allowed("SHIM_RENDER_NODES", i))
            found[count++] = found[i];
    count = apply_mask("ROCR_VISIBLE_DEVICES", found, count);
    return apply_mask("GPU_DEVICE_ORDINAL", found, count);
}

static FILE *open_node(guint64 node)
{
    const shim_profile *cards[SHIM_MAX_DEVICES];
    if (node > all_cards(cards) || shim_fault("no-kfd", NULL)) {
        errno = ENOENT;
        return NULL;
    }
    FILE *file = tmpfile();
    if (node == 0)
        fputs("cpu_cores_count 2\nsimd_count 0\nlocation_id 0\ndomain 0\ndrm_render_minor 0\n",
              file);
    else if (is_allowed("SHIM_CGROUP", node - 1))
        fprintf(file,
                "cpu_cores_count 0\nsimd_count 4\nlocation_id %u\ndomain %u\ndrm_render_minor %u\n"
                "unique_id %" G_GUINT64_FORMAT "\n",
                cards[node - 1]->bus << 8U, cards[node - 1]->domain,
                FIRST_MINOR + (unsigned)node - 1, unique_id(cards[node - 1]));
    (void)fseek(file, 0, SEEK_SET);
    return file;
}

FILE *fopen(const char *path, const char *mode)
{
    if (g_str_has_prefix(path, NODES))
        return open_node(g_ascii_strtoull(path + strlen(NODES), NULL, 10));
    return REAL(fopen)(path, mode);
}

int access(const char *path, int mode)
{
    if (!g_str_has_prefix(path, RENDER_NODE))
        return REAL(access)(path, mode);
    guint64 card = g_ascii_strtoull(path + strlen(RENDER_NODE), NULL, 10) - FIRST_MINOR;
    errno = ENOENT;
    return card < SHIM_MAX_DEVICES && is_allowed("SHIM_RENDER_NODES", card) ? 0 : -1;
}
