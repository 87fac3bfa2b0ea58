#include "engine/tune/store.h"

#include "engine/base/clock.h"
#include "engine/base/files.h"
#include "engine/custom/custom.h"

#include <math.h>
#include <string.h>

enum { MAX_ENTRY_BYTES = 1 << 20 };

json_t *mb_store_key(const mb_workload *workload, const json_t *problem, const mb_device *device,
                     const char *source_hash)
{
    json_t *compiled = json_array();
    for (const mb_setting *setting = workload->settings; setting->name; setting++)
        if (setting->compiled)
            json_array_append_new(compiled, json_string(setting->name));
    return json_pack("{ss ss ss so so so so*}", "workload", workload->name, "unit", workload->unit,
                     "source_hash", source_hash, "device", mb_device_json(device), "problem",
                     json_deep_copy(problem), "compiled", compiled, "custom",
                     workload->custom ? mb_custom_provenance(workload->custom) : NULL);
}

static char *device_identity(const json_t *entry)
{
    const json_t *device = json_object_get(entry, "device");
    return g_strdup_printf("%s\n%s\n%s\n%s\n%lld", mb_text(entry, "workload"),
                           mb_text(device, "name"), mb_text(device, "runtime"),
                           mb_text(device, "driver"), (long long)mb_int(device, "units"));
}

bool mb_store_same_device(const json_t *a, const json_t *b)
{
    g_autofree char *first = device_identity(a);
    g_autofree char *second = device_identity(b);
    return strcmp(first, second) == 0;
}

/* All of the key but the walker count. */
static char *family_of(const json_t *entry)
{
    g_autofree char *device = device_identity(entry);
    g_autoptr(GString) text = g_string_new(device);
    g_string_append_printf(text, "\n%s", mb_text(entry, "source_hash"));
    size_t i = 0;
    const json_t *name = NULL;
    json_array_foreach (json_object_get(entry, "compiled"), i, name) {
        g_autofree char *setting = mb_json_text(name);
        g_autofree char *value =
            mb_json_text(json_object_get(json_object_get(entry, "problem"), setting));
        g_string_append_printf(text, "\n%s=%s", setting, value);
    }
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, text->str, -1);
}

static int64_t walkers_of(const json_t *entry)
{
    return MAX(mb_int(json_object_get(entry, "problem"), "walkers"), 1);
}

static char *path_of(const json_t *key)
{
    g_autofree char *folder = mb_data_folder("winners");
    g_autofree char *family = family_of(key);
    return g_strdup_printf("%s/%.24s-%ld.json", folder, family,
                           lround(log2((double)walkers_of(key))));
}

bool mb_store_put(const json_t *key, const json_t *candidate, uint64_t saturation, mb_error *error)
{
    static const char *const members[] = {"variant", "knobs", "options", "kernel",  "global",
                                          "local",   "ns",    "ci_low",  "ci_high", "shape"};
    g_autofree char *date = mb_date();
    json_auto_t *entry = json_pack("{si ss sI}", "format", MB_STORE_FORMAT, "date", date,
                                   "saturation", (json_int_t)saturation);
    json_object_update(entry, (json_t *)key);
    for (size_t i = 0; i < G_N_ELEMENTS(members); i++)
        json_object_set(entry, members[i], json_object_get(candidate, members[i]));
    g_autofree char *path = path_of(key);
    g_autofree char *text = mb_json_text(entry);
    return mb_write_file(path, text, strlen(text), error);
}

static json_t *read_entry(const char *path)
{
    size_t size = 0;
    g_autofree char *text = mb_read_file(path, MAX_ENTRY_BYTES, &size, NULL);
    json_auto_t *entry = text ? json_loadb(text, size, 0, NULL) : NULL;
    bool whole = json_is_object(json_object_get(entry, "knobs")) &&
                 json_is_object(json_object_get(entry, "problem")) && mb_real(entry, "ns") > 0;
    return whole && mb_int(entry, "format") == MB_STORE_FORMAT ? json_incref(entry) : NULL;
}

json_t *mb_store_get(const json_t *key)
{
    g_autofree char *path = path_of(key);
    return read_entry(path);
}

json_t *mb_store_find(const json_t *key)
{
    json_t *found = mb_store_get(key);
    if (found)
        return found;
    g_autofree char *family = family_of(key);
    json_auto_t *entries = mb_store_list();
    size_t i = 0;
    json_t *entry = NULL;
    json_array_foreach (entries, i, entry) {
        g_autofree char *other = family_of(entry);
        int64_t saturation = mb_int(entry, "saturation");
        if (strcmp(family, other) == 0 && saturation > 0 && walkers_of(key) >= saturation)
            return json_incref(entry);
    }
    return NULL;
}

json_t *mb_store_list(void)
{
    json_t *entries = json_array();
    g_autofree char *folder = mb_data_folder("winners");
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name = NULL; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        json_t *entry = g_str_has_suffix(name, ".json") ? read_entry(path) : NULL;
        if (!entry)
            continue;
        size_t at = 0;
        while (at < json_array_size(entries) &&
               strcmp(mb_text(json_array_get(entries, at), "date"), mb_text(entry, "date")) > 0)
            at++;
        json_array_insert_new(entries, at, entry);
    }
    return entries;
}
