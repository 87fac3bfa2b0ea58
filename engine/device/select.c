#include "engine/device/select.h"

#include "engine/base/text.h"
#include "engine/device/names.h"
#include "engine/device/unreachable_gpus.h"

#include <string.h>

enum { ANY_TYPE = -1 };

/* One term of a selector: a class of devices, or else `text` that names particular ones. */
typedef struct {
    const mb_gpu_vendor *vendor;
    int type;
    bool best_only;
    const char *text;
} term;

static term parse(const char *text)
{
    size_t length = strcspn(text, "-_ ");
    term parsed = {.vendor = mb_gpu_vendor_named(text, length), .type = ANY_TYPE};
    const char *rest = parsed.vendor ? text + length + (text[length] != '\0') : text;
    if (!g_ascii_strcasecmp(rest, "gpu"))
        parsed.type = MB_GPU;
    else if (!g_ascii_strcasecmp(rest, "cpu"))
        parsed.type = MB_CPU;
    else if (!g_ascii_strcasecmp(rest, "any"))
        parsed.best_only = true;
    else if (!(parsed.vendor && !*rest) && g_ascii_strcasecmp(rest, "all") != 0)
        parsed = (term){.type = ANY_TYPE, .text = text};
    return parsed;
}

static bool only_digits(const char *text)
{
    return *text && !text[strspn(text, "0123456789")];
}

static bool is_named(const mb_device *device, const char *text)
{
    /* Longer numbers are models, such as 3090. */
    if (only_digits(text) && strlen(text) <= 2)
        return g_ascii_strtoll(text, NULL, 10) == device->index;
    if (strchr(text, ':') && mb_mentions(device->pci, text))
        return true;
    return *text && (mb_mentions(device->name, text) || mb_mentions(device->chip, text) ||
                     mb_mentions(device->label, text) || mb_mentions(device->platform, text) ||
                     !g_ascii_strcasecmp(device->uuid, text));
}

static bool matches(const term *wanted, const mb_device *device)
{
    if (wanted->text)
        return is_named(device, wanted->text);
    return (!wanted->vendor || strcmp(wanted->vendor->name, device->vendor) == 0) &&
           (wanted->type == ANY_TYPE || wanted->type == (int)device->type);
}

bool mb_device_matches(const mb_device *device, const char *selector)
{
    bool found = is_named(device, selector);
    g_auto(GStrv) parts = g_strsplit(selector, ",", -1);
    for (char **part = parts; *part; part++) {
        term wanted = parse(g_strstrip(*part));
        found |= matches(&wanted, device);
    }
    return found;
}

static bool is_mesa(const mb_device *device)
{
    return !strcmp(device->runtime, "rusticl") || !strcmp(device->runtime, "Clover");
}

/* Lower is better: discrete GPUs, integrated GPUs, CPUs, the rest; in each, vendors' runtimes,
 * then PoCL, then Mesa. */
static int preference(const mb_device *device)
{
    int kind = device->type == MB_CPU ? 2 : 3;
    if (device->type == MB_GPU)
        kind = device->integrated;
    int runtime =
        !strcmp(device->runtime, "PoCL") + 2 * is_mesa(device) + !strcmp(device->runtime, "Clover");
    return 4 * kind + runtime;
}

static int best_first(const void *left, const void *right)
{
    const mb_device *a = *(const mb_device *const *)left;
    const mb_device *b = *(const mb_device *const *)right;
    if (preference(a) != preference(b))
        return preference(a) - preference(b);
    if (a->type == MB_GPU && !strcmp(a->platform, b->platform) && a->units != b->units)
        return a->units > b->units ? -1 : 1;
    return a->index - b->index;
}

/* Whether `device` is hardware that the better `kept` already stands for. */
static bool is_duplicate(const mb_device *device, const mb_device *kept)
{
    if (!strcmp(device->platform, kept->platform) || device->type != kept->type)
        return false;
    if (device->type == MB_CPU)
        return true;
    if (*device->pci && *kept->pci)
        return !strcmp(device->pci, kept->pci);
    if (*device->uuid && !strcmp(device->uuid, kept->uuid))
        return true;
    /* Older Mesa gives neither address nor UUID. */
    return !*device->pci && is_mesa(device) && !strcmp(device->vendor, kept->vendor) &&
           device->integrated == kept->integrated;
}

static void drop_duplicates(GPtrArray *found)
{
    for (guint i = found->len; i-- > 0;) {
        bool duplicate = false;
        for (guint j = 0; j < i; j++)
            duplicate |= is_duplicate(found->pdata[i], found->pdata[j]);
        if (duplicate)
            g_ptr_array_remove_index(found, i);
    }
}

static GPtrArray *find(const mb_devices *devices, const term *wanted)
{
    GPtrArray *found = g_ptr_array_new();
    for (size_t i = 0; i < devices->count; i++)
        if (matches(wanted, &devices->items[i]))
            g_ptr_array_add(found, &devices->items[i]);
    g_ptr_array_sort(found, best_first);
    if (!wanted->text)
        drop_duplicates(found);
    if (wanted->best_only && found->len > 1)
        g_ptr_array_set_size(found, 1);
    return found;
}

/* Beside a card, a processor's own small GPU would take an equal part of the budget. `found` is
 * sorted, so those come last. */
static void drop_integrated(GPtrArray *found, GPtrArray *dropped)
{
    if (((const mb_device *)found->pdata[0])->integrated)
        return;
    while (((const mb_device *)found->pdata[found->len - 1])->integrated)
        g_ptr_array_add(dropped, g_ptr_array_remove_index(found, found->len - 1));
}

/* The devices of a selector, such as "gpu" or "0,2"; none unless each of its terms matches.
 * `dropped` gets the integrated GPUs that a term such as "amd-gpu" has passed over. */
static GPtrArray *find_all(const mb_devices *devices, const char *selector, GPtrArray *dropped)
{
    /* Names hold commas too, so the whole text is tried first. */
    g_autoptr(GPtrArray) whole = find(devices, &(term){.text = selector});
    g_auto(GStrv) parts = g_strsplit(selector, ",", whole->len ? 1 : -1);
    GPtrArray *chosen = g_ptr_array_new();
    for (char **part = parts; *part; part++) {
        term wanted = parse(g_strstrip(*part));
        g_autoptr(GPtrArray) found = find(devices, &wanted);
        if (found->len == 0) {
            g_ptr_array_set_size(chosen, 0);
            break;
        }
        if (wanted.type == MB_GPU)
            drop_integrated(found, dropped);
        for (guint i = 0; i < found->len; i++)
            if (!g_ptr_array_find(chosen, found->pdata[i], NULL))
                g_ptr_array_add(chosen, found->pdata[i]);
    }
    return chosen;
}

/* Why a selector that asks for GPUs matches nothing, if they are there and out of reach. */
static char *why_unreachable(const mb_devices *devices, const char *selector)
{
    term wanted = parse(selector);
    return wanted.text || wanted.type == MB_CPU ? NULL
                                                : mb_unreachable_gpus(devices, wanted.vendor);
}

static char *not_found_text(const char *selector)
{
    term wanted = parse(selector);
    if (wanted.text)
        return g_strdup_printf("no OpenCL device matches '%s'", selector);
    const char *kind = wanted.type == MB_GPU ? "GPU" : "CPU device";
    return g_strdup_printf("no %s%s%s was found", wanted.vendor ? wanted.vendor->title : "",
                           wanted.vendor ? " " : "", wanted.type == ANY_TYPE ? "device" : kind);
}

static void note_fallback(GString *text, const mb_devices *devices, const char *selector,
                          const GPtrArray *chosen)
{
    g_autofree char *cause = not_found_text(selector);
    g_string_assign(text, cause);
    text->str[0] = g_ascii_toupper(text->str[0]);
    for (guint i = 0; i < chosen->len; i++)
        g_string_append_printf(text, "%s%s", i ? " and " : "; running on ",
                               ((const mb_device *)chosen->pdata[i])->label);
    g_string_append(text, " instead.");
    g_autofree char *trouble = why_unreachable(devices, selector);
    if (trouble)
        g_string_append_printf(text, " %s", g_strdelimit(trouble, "\n", ' '));
}

static void note_dropped(GString *text, const char *selector, GPtrArray *chosen,
                         const GPtrArray *dropped)
{
    for (guint i = 0; i < dropped->len; i++) {
        const mb_device *device = dropped->pdata[i];
        if (!g_ptr_array_find(chosen, device, NULL))
            g_string_append_printf(text,
                                   "%s%s is integrated, and left out. '%s,%d' selects it too.",
                                   text->len ? " " : "", device->label, selector, device->index);
    }
}

static bool refuse(const mb_devices *devices, const char *const *selectors, mb_error *error)
{
    g_autoptr(GString) text = g_string_new("");
    for (const char *const *selector = selectors; *selector; selector++) {
        g_autofree char *cause = not_found_text(*selector);
        g_string_append_printf(text, "%s%s", text->len ? ", and " : "", cause);
    }
    g_autoptr(GString) list = g_string_new("");
    for (size_t i = 0; i < devices->count; i++)
        g_string_append_printf(list, "\n  %d  %s", devices->items[i].index,
                               devices->items[i].label);
    return mb_refuse(error,
                     "%s" MB_REMEDY
                     "Give %sNAME, with a number or part of a name from this list, or any:%s",
                     text->str, mb_phrase->device_option, list->str);
}

bool mb_select(const mb_devices *devices, const char *const *selectors, mb_selection *selection,
               mb_error *error)
{
    *selection = (mb_selection){0};
    for (size_t i = 0; selectors[i]; i++) {
        g_autoptr(GPtrArray) dropped = g_ptr_array_new();
        g_autoptr(GPtrArray) chosen = find_all(devices, selectors[i], dropped);
        if (chosen->len > 0) {
            GString *notice = g_string_new("");
            if (i > 0)
                note_fallback(notice, devices, selectors[0], chosen);
            note_dropped(notice, selectors[i], chosen, dropped);
            selection->notice = g_string_free(notice, notice->len == 0);
            selection->selector = selectors[i];
            selection->devices = g_steal_pointer(&chosen);
            return true;
        }
        /* Most laptops have some GPU without a runtime, so a plain `gpu` may still fall back. */
        g_autofree char *trouble = why_unreachable(devices, selectors[i]);
        if (trouble && (parse(selectors[i]).vendor || !selectors[i + 1]))
            return mb_fail(error,
                           "%s" MB_REMEDY "A container or batch job must also be given the "
                           "card. To run on another device meanwhile, add %sany",
                           trouble, mb_phrase->device_option);
    }
    return refuse(devices, selectors, error);
}

bool mb_select_configured(const mb_devices *devices, const json_t *values, mb_selection *selection,
                          mb_error *error)
{
    const json_t *listed = json_object_get(values, "devices");
    g_autofree const char **selectors = g_new0(const char *, json_array_size(listed) + 1);
    for (size_t i = 0; i < json_array_size(listed); i++)
        selectors[i] = json_string_value(json_array_get(listed, i));
    return mb_select(devices, selectors, selection, error);
}

void mb_selection_clear(mb_selection *selection)
{
    if (selection->devices)
        g_ptr_array_unref(selection->devices);
    g_free(selection->notice);
    *selection = (mb_selection){0};
}
