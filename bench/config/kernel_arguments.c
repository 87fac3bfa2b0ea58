/* Reads the arguments of a user's kernel from its config. */
#include "bench/config/decimal_commas.h"
#include "bench/config/kernel.h"
#include "bench/config/settings.h"
#include "bench/config/variants.h"
#include "engine/custom_kernel/custom.h"

const mb_setting mb_argument_keys[] = {
    {"type", MB_CHOICE, NULL, .words = MB_CUSTOM_TYPES,
     .help = "The type of the scalar, or of the buffer's elements"},
    {"value", MB_PATH, "", .help = "A formula. The argument is a scalar with this value"},
    {"count", MB_PATH, "", .help = "A formula. The argument is a buffer with this many elements"},
    {"local", MB_PATH, "",
     .help = "A formula. The argument is a `local` buffer with this many elements"},
    {"fill", MB_CHOICE, "zero", .words = "zero random",
     .help = "What the buffer begins with. If left out, [outputs](#outputs) must be written"},
    {"low", MB_PATH, "", .help = "The least random value; 0 if left out"},
    {"high", MB_PATH, "",
     .help =
         "The greatest random value. If left out, it is 1 for reals, and integers get random bits"},
    {"among", MB_PATH, "", .list = true, .help = "Draw from these values, such as `[-1, 1]`"},
    {"file", MB_PATH, "", .help = "Read the buffer from this [data file](#data-files)"},
    {"expect", MB_PATH, "", .help = "Compare it with this data file, and not with the reference"},
    {"tolerance", MB_REAL, "0", 0, 1e300, .help = "The difference allowed in each element"},
    {"relative_tolerance", MB_REAL, "0", 0, 1,
     .help = "A further difference allowed, as a fraction of the expected value"},
    {"compare", MB_BOOLEAN, "true",
     .help = "`false` marks scratch space, where variants may differ"},
    {0},
};

/* Refuse the first of these keys, separated by spaces, that the argument has. */
static bool refuse_keys(const mb_node *argument, const char *keys, const char *why, mb_error *error)
{
    g_auto(GStrv) names = g_strsplit(keys, " ", -1);
    for (char **name = names; *name; name++)
        if (mb_node_get(argument, *name))
            return mb_node_refuse(mb_node_find_key(argument, *name), error, "%s" MB_CAUSE "%s",
                                  *name, why);
    return true;
}

static bool check_buffer(const mb_node *argument, const json_t *keys, bool has_reference,
                         mb_error *error)
{
    bool real = mb_is(keys, "type", "float") || mb_is(keys, "type", "double");
    bool compared = mb_flag(keys, "compare");
    return (!mb_node_get(argument, "file") ||
            refuse_keys(argument, "fill", "the buffer is read from a file. Remove one of them",
                        error)) &&
           (mb_is(keys, "fill", "random") ||
            refuse_keys(argument, "low high among", "it is for random values. Add 'fill: random'",
                        error)) &&
           (!mb_node_get(argument, "among") ||
            refuse_keys(argument, "low high", "`among` lists the values. Remove one of them",
                        error)) &&
           (real || mb_node_get(argument, "high") ||
            refuse_keys(argument, "low", "integers need `high` with it. Add that", error)) &&
           (compared ||
            refuse_keys(argument, "expect tolerance relative_tolerance",
                        "the buffer has 'compare: false'. Remove one of them", error)) &&
           (has_reference || mb_node_get(argument, "expect") ||
            refuse_keys(argument, "tolerance relative_tolerance",
                        "nothing checks this buffer. Add `expect`, or a `reference` kernel",
                        error));
}

/* `among` holds formulas, so its plain numbers are not yet split like those of a list of reals. */
static bool split_among(const mb_node *argument, json_t *keys, mb_error *error)
{
    json_auto_t *values = json_array();
    size_t i = 0;
    json_t *item = NULL;
    json_array_foreach (json_object_get(keys, "among"), i, item) {
        const char *text = json_string_value(item);
        if (!g_regex_match_simple("^[-+0-9.,e]+$", text, G_REGEX_CASELESS, 0)) {
            json_array_append(values, item);
            continue;
        }
        g_auto(GStrv) numbers = mb_split_reals(text, error);
        if (!numbers)
            return mb_error_blame(error, "among") ||
                   mb_node_locate(mb_node_get(argument, "among"), error);
        for (char **number = numbers; *number; number++)
            json_array_append_new(values, json_string(*number));
    }
    return json_object_set(keys, "among", values) == 0;
}

static json_t *read_argument(const mb_node *name, const mb_node *argument, bool has_reference,
                             mb_error *error)
{
    g_autofree const char **names = mb_setting_names(mb_argument_keys);
    if (!mb_check_identifier(name, "an argument", error) ||
        !mb_section_check(argument, "argument key", names, error))
        return NULL;
    json_auto_t *keys = mb_section_read(mb_argument_keys, argument, false, name, error);
    if (!keys || !split_among(argument, keys, error))
        return NULL;
    if (!!*mb_text(keys, "value") + !!*mb_text(keys, "count") + !!*mb_text(keys, "local") != 1) {
        mb_node_refuse(name, error,
                       "%s" MB_CAUSE "give exactly one of `value` for a scalar, `count` for a "
                       "buffer, and `local`",
                       name->text);
        return NULL;
    }
    bool ok =
        *mb_text(keys, "count")
            ? check_buffer(argument, keys, has_reference, error)
            : refuse_keys(argument,
                          "fill low high among file expect tolerance relative_tolerance compare",
                          "it is only for buffers that have a `count`. Remove it", error);
    if (mb_node_get(argument, "fill") && mb_is(keys, "fill", "zero"))
        json_object_set_new(keys, "zeroed", json_true());
    return ok ? json_incref(keys) : NULL;
}

json_t *mb_kernel_arguments(const mb_node *kernel, mb_error *error)
{
    const mb_node *section = mb_node_get(kernel, "arguments");
    if (mb_node_size(section) == 0 || section->kind != MB_NODE_MAP) {
        mb_node_refuse(section ? section : kernel, error,
                       "arguments" MB_CAUSE "list them in the kernel's order, as lines like "
                       "'spins: {type: char, count: L * L}', with no dash in front");
        return NULL;
    }
    bool has_reference = mb_node_get(kernel, "reference") != NULL;
    bool checked = has_reference;
    json_auto_t *arguments = json_object();
    for (size_t i = 0; i < mb_node_size(section); i++) {
        const mb_node *name = mb_node_key(section, i);
        json_t *keys = read_argument(name, mb_node_item(section, i), has_reference, error);
        if (json_object_set_new(arguments, name->text, keys))
            return NULL;
        checked |= *mb_text(keys, "expect") != '\0';
    }
    if (checked)
        return json_incref(arguments);
    mb_node_refuse(mb_node_find_key(kernel, "arguments"), error,
                   "nothing would check the results, and only verified variants are timed. Name a "
                   "`reference` kernel, or give a buffer an `expect` file");
    return NULL;
}
