#include "engine/tune/records/winner_store.h"

#include "engine/base/clock.h"
#include "engine/base/files.h"
#include "engine/custom_kernel/custom.h"
#include "engine/device/names.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_ENTRY_BYTES = 1 << 22 };

/* The ways in which files have been named: by the compiled settings alone, as in format 1; by all
 * settings; and by the device's chip as well. */
typedef enum { BY_COMPILED, BY_SETTINGS, BY_CHIP, CURRENT = BY_CHIP } naming;

/* What a difference adds to the distance of an entry, where a compiled setting's adds 1. */
static const double RUN_TIME_SETTING = 0.25, OTHER_BUILD = 0.125, WALKER_COUNT = 0.0625;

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
                     mb_custom_of(workload) ? mb_custom_provenance(mb_custom_of(workload)) : NULL);
}

static const json_t *problem_of(const json_t *entry)
{
    return json_object_get(entry, "problem");
}

static bool is_compiled(const json_t *entry, const char *setting)
{
    size_t i = 0;
    const json_t *name = NULL;
    json_array_foreach (json_object_get(entry, "compiled"), i, name)
        if (g_strcmp0(json_string_value(name), setting) == 0)
            return true;
    return false;
}

json_t *mb_store_settings(const json_t *entry)
{
    json_t *settings = json_object();
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach ((json_t *)problem_of(entry), name, value) {
        bool seed = g_str_equal(name, "seed") || g_str_has_suffix(name, "_seed");
        if (is_compiled(entry, name) || (!seed && !g_str_equal(name, "walkers")))
            json_object_set(settings, name, value);
    }
    return settings;
}

static char *device_identity(const json_t *entry)
{
    const json_t *device = json_object_get(entry, "device");
    return g_strdup_printf("%s\n%s\n%s\n%s\n%lld", mb_text(entry, "workload"),
                           mb_text(device, "name"), mb_text(device, "runtime"),
                           mb_text(device, "driver"), (long long)mb_int(device, "units"));
}

/* A hash of all of the key but the walker count. */
static char *key_hash(const json_t *entry, naming scheme)
{
    g_autofree char *device = device_identity(entry);
    g_autoptr(GString) text = g_string_new(device);
    g_string_append_printf(text, "\n%s", mb_text(entry, "source_hash"));
    g_autofree char *chip = mb_bare_chip(mb_text(json_object_get(entry, "device"), "chip"));
    if (scheme == BY_CHIP)
        g_string_append_printf(text, "\n%s", chip);
    if (scheme == BY_COMPILED) {
        size_t i = 0;
        const json_t *name = NULL;
        json_array_foreach (json_object_get(entry, "compiled"), i, name) {
            g_autofree char *setting = mb_json_text(name);
            g_autofree char *value = mb_json_text(json_object_get(problem_of(entry), setting));
            g_string_append_printf(text, "\n%s=%s", setting, value);
        }
    } else {
        json_auto_t *settings = mb_store_settings(entry);
        char *sorted =
            json_dumps(settings, JSON_COMPACT | JSON_SORT_KEYS | JSON_REAL_PRECISION(15));
        g_string_append_printf(text, "\n%s", sorted);
        free(sorted);
    }
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, text->str, -1);
}

uint64_t mb_store_walkers(const json_t *entry)
{
    return (uint64_t)MAX(mb_int(problem_of(entry), "walkers"), 1);
}

static char *file_name(const json_t *key, naming scheme)
{
    g_autofree char *hash = key_hash(key, scheme);
    return g_strdup_printf("%.24s-%ld.json", hash, lround(log2((double)mb_store_walkers(key))));
}

static char *path_of(const json_t *key, naming scheme)
{
    g_autofree char *folder = mb_data_folder("winners");
    g_autofree char *name = file_name(key, scheme);
    return g_build_filename(folder, name, NULL);
}

/* The first well-formed items of an entry's or a winner's `tried`, or NULL if it has none. */
static json_t *tried_variants(const json_t *holder)
{
    json_auto_t *kept = json_array();
    size_t i = 0;
    json_t *item = NULL;
    json_array_foreach (json_object_get(holder, "tried"), i, item)
        if (json_is_object(json_object_get(item, "knobs")) && mb_real(item, "ns") > 0 &&
            json_array_size(kept) < MB_STORE_MAX_TRIED)
            json_array_append(kept, item);
    return json_array_size(kept) > 0 ? json_incref(kept) : NULL;
}

static json_t *read_entry(const char *path)
{
    size_t size = 0;
    g_autofree char *text = mb_read_regular_file(path, MAX_ENTRY_BYTES, &size, NULL);
    json_auto_t *entry = text ? json_loadb(text, size, 0, NULL) : NULL;
    int64_t format = mb_int(entry, "format");
    if (format < 1 || format > MB_STORE_FORMAT || !json_is_object(problem_of(entry)) ||
        !json_is_object(json_object_get(entry, "knobs")) || mb_real(entry, "ns") <= 0)
        return NULL;
    if (json_object_set_new(entry, "tried", tried_variants(entry)) != 0)
        json_object_del(entry, "tried");
    return json_incref(entry);
}

/* The entry with this key under one of its names. Other keys may share an older name. */
static json_t *read_keyed(const json_t *key, naming scheme)
{
    g_autofree char *path = path_of(key, scheme);
    json_auto_t *entry = read_entry(path);
    g_autofree char *wanted = file_name(key, CURRENT);
    g_autofree char *found = file_name(entry, CURRENT);
    return entry && g_str_equal(wanted, found) ? json_incref(entry) : NULL;
}

bool mb_store_put(const json_t *key, const json_t *winner, uint64_t saturation, mb_error *error)
{
    static const char *const members[] = {"variant", "knobs", "options", "kernel",
                                          "global",  "local", "ns",      "ci_low",
                                          "ci_high", "shape", "clock",   "event_sum_ns"};
    g_autofree char *date = mb_date();
    json_auto_t *entry = json_pack("{si ss sI}", "format", MB_STORE_FORMAT, "date", date,
                                   "saturation", (json_int_t)saturation);
    json_object_update(entry, (json_t *)key);
    for (size_t i = 0; i < G_N_ELEMENTS(members); i++)
        mb_json_copy_member(entry, winner, members[i]);
    json_object_set_new(entry, "tried", tried_variants(winner));
    g_autofree char *path = path_of(key, CURRENT);
    g_autofree char *folder = g_path_get_dirname(path);
    if (access(folder, W_OK) != 0)
        return mb_fail(error,
                       "%s cannot be written" MB_REMEDY "Set XDG_DATA_HOME to a folder that can",
                       folder);
    g_autofree char *text = mb_json_text(entry);
    if (!mb_write_file(path, text, strlen(text), error))
        return false;
    for (naming older = BY_COMPILED; older < CURRENT; older++) {
        json_auto_t *duplicate = read_keyed(key, older);
        g_autofree char *duplicate_path = path_of(key, older);
        if (duplicate)
            (void)remove(duplicate_path); /* one that stays is hidden by the newer entry */
    }
    return true;
}

static int newer_first(const json_t *a, const json_t *b)
{
    int order = strcmp(mb_text(b, "date"), mb_text(a, "date"));
    return order ? order : (int)(mb_int(b, "format") - mb_int(a, "format"));
}

json_t *mb_store_get(const json_t *key)
{
    json_t *newest = read_keyed(key, CURRENT);
    for (naming older = BY_COMPILED; older < CURRENT; older++) {
        json_auto_t *duplicate = read_keyed(key, older);
        if (duplicate && (!newest || newer_first(duplicate, newest) < 0)) {
            json_decref(newest);
            newest = json_incref(duplicate);
        }
    }
    return newest;
}

static int compare_dates(const void *left, const void *right)
{
    return newer_first(*(json_t *const *)left, *(json_t *const *)right);
}

json_t *mb_store_entries(void)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    g_autofree char *folder = mb_data_folder("winners");
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name = NULL; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        json_t *entry = g_str_has_suffix(name, ".json") ? read_entry(path) : NULL;
        if (entry)
            g_ptr_array_add(all, entry);
    }
    g_ptr_array_sort(all, compare_dates);
    json_t *entries = json_array();
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < all->len; i++) {
        json_auto_t *entry = all->pdata[i];
        if (g_hash_table_add(seen, file_name(entry, CURRENT)))
            json_array_append(entries, entry);
    }
    return entries;
}

json_t *mb_store_find(const json_t *key)
{
    json_t *found = mb_store_get(key);
    if (found)
        return found;
    g_autofree char *hash = key_hash(key, CURRENT);
    json_auto_t *entries = mb_store_entries();
    size_t i = 0;
    json_t *entry = NULL;
    json_array_foreach (entries, i, entry) {
        g_autofree char *other = key_hash(entry, CURRENT);
        int64_t saturation = mb_int(entry, "saturation");
        if (strcmp(hash, other) == 0 && saturation > 0 &&
            mb_store_walkers(key) >= (uint64_t)saturation)
            return json_incref(entry);
    }
    return NULL;
}

json_t *mb_store_list(void)
{
    json_t *entries = mb_store_entries();
    size_t i = 0;
    json_t *entry = NULL;
    json_array_foreach (entries, i, entry)
        json_object_del(entry, "tried");
    return entries;
}

/* An entry rounds the last digits of a real. */
static bool same_value(const json_t *ours, const json_t *theirs)
{
    if (!json_is_real(ours))
        return json_equal(ours, theirs);
    return json_is_number(theirs) && fabs(json_real_value(ours) - json_number_value(theirs)) <=
                                         1e-14 * fabs(json_real_value(ours));
}

/* How far an entry is from a key, whose settings these are: mostly by what is compiled in, and
 * least by the walker count. */
static double distance_to(const json_t *key, json_t *settings, const json_t *entry)
{
    double distance = 0;
    if (mb_int(problem_of(key), "walkers") > 0)
        distance = WALKER_COUNT *
                   fabs(log((double)mb_store_walkers(key) / (double)mb_store_walkers(entry)));
    if (!mb_is(entry, "source_hash", mb_text(key, "source_hash")))
        distance += OTHER_BUILD;
    const json_t *device = json_object_get(key, "device");
    if (!mb_is(json_object_get(entry, "device"), "driver", mb_text(device, "driver")) ||
        !mb_is(json_object_get(entry, "device"), "name", mb_text(device, "name")))
        distance += OTHER_BUILD;
    const char *name = NULL;
    const json_t *ours = NULL;
    json_object_foreach (settings, name, ours) {
        const json_t *theirs = json_object_get(problem_of(entry), name);
        if (same_value(ours, theirs))
            continue;
        double apart =
            fabs(log1p(fabs(json_number_value(ours))) - log1p(fabs(json_number_value(theirs))));
        distance += (is_compiled(key, name) ? 1 : RUN_TIME_SETTING) * (1 + apart);
    }
    return distance;
}

typedef struct {
    json_t *entry;
    double distance;
} neighbour;

static int nearer_first(const void *left, const void *right)
{
    double a = ((const neighbour *)left)->distance;
    double b = ((const neighbour *)right)->distance;
    return (a > b) - (a < b);
}

/* A card's name may change with libdrm's list of names. */
static bool same_device(const json_t *key, const json_t *entry)
{
    const json_t *ours = json_object_get(key, "device");
    const json_t *theirs = json_object_get(entry, "device");
    return mb_is(entry, "workload", mb_text(key, "workload")) && mb_same_chip(ours, theirs) &&
           mb_is(theirs, "runtime", mb_text(ours, "runtime")) &&
           mb_int(theirs, "units") == mb_int(ours, "units");
}

json_t *mb_store_nearest(const json_t *entries, const json_t *key, size_t most)
{
    json_auto_t *settings = mb_store_settings(key);
    g_autoptr(GArray) neighbours = g_array_new(FALSE, FALSE, sizeof(neighbour));
    size_t i = 0;
    json_t *entry = NULL;
    json_array_foreach (entries, i, entry)
        if (same_device(key, entry))
            g_array_append_val(neighbours, ((neighbour){entry, distance_to(key, settings, entry)}));
    g_array_sort(neighbours, nearer_first); /* stable, so the newer of equals comes first */
    json_t *nearest = json_array();
    for (i = 0; i < MIN(neighbours->len, most); i++)
        json_array_append(nearest, g_array_index(neighbours, neighbour, i).entry);
    return nearest;
}
