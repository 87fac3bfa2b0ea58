#include "engine/device/names.h"

#include "engine/base/text.h"

#include <string.h>

const char *mb_vendor_name(unsigned id, const char *text)
{
    static const struct {
        unsigned id;
        const char *sign, *name;
    } vendors[] = {
        {0x1002, "Advanced Micro", "amd"}, {0x1022, "AMD", "amd"},     {0x10de, "NVIDIA", "nvidia"},
        {0x8086, "Intel", "intel"},        {0x106b, "Apple", "apple"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(vendors); i++)
        if (id == vendors[i].id)
            return vendors[i].name;
    for (size_t i = 0; i < G_N_ELEMENTS(vendors); i++)
        if (mb_mentions(text, vendors[i].sign))
            return vendors[i].name;
    return "other";
}

const char *mb_cpu_vendor_name(const char *name, const char *text)
{
    const char *vendor = mb_vendor_name(0, name);
    return strcmp(vendor, "other") != 0 ? vendor : mb_vendor_name(0, text);
}

char *mb_bare_chip(const char *chip)
{
    return g_strndup(chip, g_str_has_prefix(chip, "gfx") ? strcspn(chip, ":") : strlen(chip));
}

static char *chip_of(const json_t *device)
{
    return mb_bare_chip(mb_text(device, *mb_text(device, "chip") ? "chip" : "name"));
}

bool mb_same_chip(const json_t *a, const json_t *b)
{
    g_autofree char *first = chip_of(a);
    g_autofree char *second = chip_of(b);
    return g_str_equal(first, second);
}

static const char *runtime_of(const mb_device *device)
{
    static const char *const runtimes[][2] = {
        {"Portable Computing Language", "PoCL"},
        {"FPGA Emulation", "Intel FPGA emulator"},
        {"Intel", "Intel"},
        {"NVIDIA", "NVIDIA"},
        {"Apple", "Apple"},
    };
    if (mb_mentions(device->platform, "AMD Accelerated"))
        return mb_mentions(device->driver, "HSA") ? "ROCm" : "AMD";
    for (size_t i = 0; i < G_N_ELEMENTS(runtimes); i++)
        if (mb_mentions(device->platform, runtimes[i][0]))
            return runtimes[i][1];
    return device->platform;
}

static char *short_name(const char *name)
{
    g_autoptr(GRegex) clutter =
        g_regex_new("^(pthread|basic|cpu)-([a-z0-9_.+]+-)*" /* PoCL's driver and LLVM target */
                    "|\\((R|TM|tm)\\)"
                    "| +(\\d+-Core )?(Processor|CPU)\\b"
                    "| +\\(.*(LLVM|DRM).*\\)$" /* Mesa's versions */
                    "| +(?= )",
                    0, 0, NULL);
    char *brief = g_regex_replace_literal(clutter, name, -1, 0, "", 0, NULL);
    return brief ? g_strstrip(brief) : g_strdup(name);
}

/* ROCm calls every card that libdrm's list lacks "AMD Radeon Graphics". A model has a number. */
static char *model_of(const mb_device *device)
{
    g_autofree char *brief = short_name(device->name);
    if (strpbrk(brief, "0123456789") || g_str_equal(device->name, device->chip))
        return g_steal_pointer(&brief);
    g_autofree char *chip = mb_bare_chip(device->chip);
    return g_strdup_printf("%s %.12s", brief, chip);
}

void mb_device_set_label(mb_device *device)
{
    g_autofree char *runtime = g_strndup(runtime_of(device), sizeof device->runtime - 1);
    const char *end = NULL;
    g_utf8_validate(runtime, -1, &end); /* the limit may have cut a character */
    g_strlcpy(device->runtime, runtime, (size_t)(end - runtime) + 1);
    g_autofree char *model = model_of(device);
    g_snprintf(device->label, sizeof device->label, "%s (%s)", model, device->runtime);
}
