/* The data in a user's buffers: random numbers, and the contents of files. */
#include "engine/base/files.h"
#include "engine/base/table_reader.h"
#include "engine/base/text.h"
#include "engine/custom_kernel/private.h"

#include <Random123/philox.h>
#include <string.h>

enum { MAX_FILE_BYTES = 1 << 30 };
static const uint64_t MAX_ELEMENTS = UINT64_C(1) << 40;

bool mb_prefix_argument_error(const mb_parameter *parameter, const char *key, mb_error *error)
{
    return mb_error_blame(error, "kernel.arguments.%s.%s", parameter->name, key);
}

uint64_t mb_data_size(const mb_scope *scope, const mb_parameter *buffer, mb_error *error)
{
    const char *key = buffer->kind == MB_LOCAL_BUFFER ? "local" : "count";
    uint64_t count = mb_formula_count(scope, mb_text(buffer->keys, key), MAX_ELEMENTS, error);
    if (count == 0)
        mb_prefix_argument_error(buffer, key, error);
    return count * buffer->type->size;
}

/* The values from which elements are drawn. With none of these, any bits will do. */
typedef struct {
    GArray *among; /* uint64_t, as stored */
    json_t *low, *high;
} choices;

static void choices_clear(choices *from)
{
    g_array_unref(from->among);
    json_decref(from->low);
    json_decref(from->high);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(choices, choices_clear)

static json_t *read_bound(const mb_scope *scope, const mb_parameter *buffer, const char *key,
                          int otherwise, mb_error *error)
{
    json_auto_t *bound = mb_given(buffer->keys, key)
                             ? mb_formula_value(scope, mb_text(buffer->keys, key), error)
                             : json_integer(otherwise);
    if (bound && mb_value_store(buffer->type, bound, &(uint64_t){0}, error))
        return json_incref(bound);
    mb_prefix_argument_error(buffer, key, error);
    return NULL;
}

static bool read_choices(const mb_scope *scope, const mb_parameter *buffer, choices *from,
                         mb_error *error)
{
    size_t i = 0;
    const json_t *text = NULL;
    json_array_foreach (json_object_get(buffer->keys, "among"), i, text) {
        uint64_t bits = 0;
        if (!mb_value_of(scope, json_string_value(text), buffer->type, &bits, error))
            return mb_prefix_argument_error(buffer, "among", error);
        g_array_append_val(from->among, bits);
    }
    if (!buffer->type->real && !mb_given(buffer->keys, "high"))
        return true;
    if (!(from->low = read_bound(scope, buffer, "low", 0, error)) ||
        !(from->high = read_bound(scope, buffer, "high", 1, error)))
        return false;
    if (json_number_value(from->low) <= json_number_value(from->high))
        return true;
    mb_refuse(error, "it is above `high`" MB_REMEDY "Swap them");
    return mb_prefix_argument_error(buffer, "low", error);
}

static void draw(const mb_type *type, const choices *from, uint64_t bits, void *place)
{
    if (from->among->len > 0) {
        bits = g_array_index(from->among, uint64_t, bits % from->among->len);
    } else if (type->real) {
        bool single = type->size == sizeof(float);
        double part = single ? (double)(bits >> 40) * 0x1p-24 : (double)(bits >> 11) * 0x1p-53;
        double value =
            (1 - part) * json_number_value(from->low) + part * json_number_value(from->high);
        memcpy(&bits, single ? (const void *)&(float){(float)value} : &value, type->size);
    } else if (from->high) {
        uint64_t low = (uint64_t)json_integer_value(from->low);
        uint64_t span = (uint64_t)json_integer_value(from->high) - low + 1;
        bits = low + (span ? bits % span : bits);
    }
    memcpy(place, &bits, type->size);
}

/* Element i is made of 64 bits of the Philox4x32-10 block with the counter {⌊i/2⌋}, and with the
 * problem's seed and a hash of the buffer's name as its key. A change outdates expected files. */
bool mb_data_draw(const mb_scope *scope, const mb_parameter *buffer, void *elements, size_t count,
                  mb_error *error)
{
    g_auto(choices) from = {.among = g_array_new(FALSE, FALSE, sizeof(uint64_t))};
    if (!read_choices(scope, buffer, &from, error))
        return false;
    philox4x32_key_t key = {{(uint32_t)mb_int(scope->problem, "seed"), 5381}};
    for (const char *letter = buffer->name; *letter; letter++)
        key.v[1] = 33 * key.v[1] + (uint32_t)*letter;
    philox4x32_ctr_t block = {{0}};
    for (uint64_t i = 0; i < count; i++) {
        philox4x32_ctr_t counter = {{(uint32_t)(i / 2), (uint32_t)(i >> 33)}};
        if (i % 2 == 0)
            block = philox4x32_R(10, counter, key);
        draw(buffer->type, &from, (uint64_t)block.v[i % 2 * 2 + 1] << 32 | block.v[i % 2 * 2],
             (char *)elements + i * buffer->type->size);
    }
    return true;
}

static bool parse_element(const mb_type *type, mb_table_reader *rows, size_t column, void *place,
                          mb_error *error)
{
    const char *cell = mb_table_row_cell(&rows->row, column);
    guint64 large = 0;
    if (!type->is_signed && type->size == sizeof large &&
        g_ascii_string_to_unsigned(cell, 10, 0, UINT64_MAX, &large, NULL)) {
        memcpy(place, &large, sizeof large);
        return true;
    }
    int64_t integer = 0;
    double real = 0;
    if (!(type->real ? mb_table_reader_real(rows, column, &real, error)
                     : mb_parse_integer(cell, &integer, error)))
        return false;
    json_auto_t *number = type->real ? json_real(real) : json_integer(integer);
    return mb_value_store(type, number, place, error);
}

static bool fills_buffer(const mb_type *type, const char *name, size_t size, size_t wanted,
                         mb_error *error)
{
    return size == wanted ||
           mb_refuse(error,
                     "%s holds %.15g values of the type %s, and `count` is %zu" MB_REMEDY "Check "
                     "the type and the count, that no cell is empty, and that decimals have points",
                     name, (double)size / (double)type->size, type->name, wanted / type->size);
}

static bool append_rows(const mb_type *type, mb_table_reader *rows, GString *elements,
                        mb_error *error)
{
    while (mb_table_reader_next(rows, error)) {
        for (size_t column = 0; column < rows->row.filled; column++) {
            uint64_t bits = 0;
            if (!*mb_table_row_cell(&rows->row, column))
                continue;
            if (!parse_element(type, rows, column, &bits, error))
                return mb_table_reader_locate(rows, error);
            g_string_append_len(elements, (const char *)&bits, (gssize)type->size);
        }
    }
    return !rows->failed;
}

static GBytes *from_table(const mb_type *type, const char *name, const char *text,
                          bool decimal_points, size_t wanted, mb_error *error)
{
    g_autoptr(mb_table_reader) rows = mb_table_reader_open(
        text, (mb_table_form){.numeric = true, .decimal_points = decimal_points});
    g_autoptr(GString) elements = g_string_new("");
    if (!append_rows(type, rows, elements, error))
        mb_error_prefix(error, "%s:", name);
    else if (fills_buffer(type, name, elements->len, wanted, error))
        return g_string_free_to_bytes(g_steal_pointer(&elements));
    else if (elements->len < wanted)
        mb_table_reader_note_skipped_title(rows, error);
    return NULL;
}

/* "1,5;2" may be three numbers or two, and only one of these can fill the buffer. */
static GBytes *from_text(const mb_type *type, const char *name, const char *bytes, size_t size,
                         size_t wanted, mb_error *error)
{
    g_autofree char *text = mb_decode_text(bytes, size, NULL);
    if (!text) {
        mb_refuse(error, "%s is not text" MB_REMEDY "If it is binary, end its name in .bin or .npy",
                  name);
        return NULL;
    }
    mb_error with_points = {0};
    GBytes *elements = from_table(type, name, text, true, wanted, &with_points);
    if (!elements && strchr(text, ','))
        elements = from_table(type, name, text, false, wanted, NULL);
    if (!elements)
        mb_error_copy(error, &with_points);
    return elements;
}

/* The header is a magic string, two bytes of version, its length, and a Python dictionary. */
static GBytes *from_numpy(const mb_type *type, const char *name, const char *bytes, size_t size,
                          mb_error *error)
{
    size_t start = size >= 12 && bytes[6] == 1 ? 10 : 12;
    size_t length = 0;
    if (size >= 12)
        memcpy(&length, bytes + 8, start - 8);
    if (size < start + length || memcmp(bytes, "\x93NUMPY", 6) != 0) {
        mb_refuse(error, "%s is not a NumPy file" MB_REMEDY "Write it with numpy.save", name);
        return NULL;
    }
    g_autofree char *header = g_utf8_make_valid(bytes + start, (gssize)length);
    g_autofree char *wanted =
        g_strdup_printf("'descr': '[<|]%s'.*'fortran_order': False", type->numpy);
    if (g_regex_match_simple(wanted, header, 0, 0))
        return g_bytes_new(bytes + start + length, size - start - length);
    mb_refuse(error,
              "%s holds %.100s, and the buffer is %s" MB_REMEDY
              "Save it with .astype('<%s', order='C')",
              name, g_strstrip(header), type->name, type->numpy);
    return NULL;
}

static gboolean put_setting(const GMatchInfo *match, GString *out, void *problem)
{
    g_autofree char *name = g_match_info_fetch(match, 0);
    const json_t *value = json_object_get(problem, name + 1);
    g_autofree char *text = value ? mb_json_text(value) : g_strdup(name);
    g_string_append(out, text);
    return FALSE;
}

static bool is_unchanged(json_t *digests, const char *name, const char *bytes, size_t size,
                         mb_error *error)
{
    g_autofree char *digest =
        g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const guchar *)bytes, size);
    if (!json_object_get(digests, name))
        json_object_set_new(digests, name, json_string(digest));
    return mb_is(digests, name, digest) ||
           mb_refuse(error, "%s was changed during the run" MB_REMEDY "Begin a new run", name);
}

static GBytes *read_elements(const mb_scope *scope, const mb_type *type, const char *name,
                             size_t wanted, mb_error *error)
{
    json_t *digests = json_object_get(scope->custom->description, "digests");
    g_autofree char *path = mb_absolute_path(name, mb_text(scope->custom->description, "folder"));
    size_t size = 0;
    g_autofree char *bytes = mb_read_regular_file(path, MAX_FILE_BYTES, &size, error);
    if (!bytes || !is_unchanged(digests, name, bytes, size, error))
        return NULL;
    g_autofree char *lower = g_ascii_strdown(name, -1);
    if (g_str_has_suffix(lower, ".bin") || g_str_has_suffix(lower, ".raw"))
        return g_bytes_new_take(g_steal_pointer(&bytes), size);
    return g_str_has_suffix(lower, ".npy") ? from_numpy(type, name, bytes, size, error)
                                           : from_text(type, name, bytes, size, wanted, error);
}

bool mb_data_read(const mb_scope *scope, const mb_parameter *buffer, const char *key, void *into,
                  mb_error *error)
{
    if (!mb_given(buffer->keys, key))
        return true;
    g_autoptr(GRegex) setting = g_regex_new("\\$[A-Za-z0-9_]+", 0, 0, NULL);
    g_autofree char *name = g_regex_replace_eval(setting, mb_text(buffer->keys, key), -1, 0, 0,
                                                 put_setting, (void *)scope->problem, NULL);
    const mb_type *type = buffer->type;
    size_t wanted = mb_data_size(scope, buffer, NULL);
    g_autoptr(GBytes) elements = read_elements(scope, type, name, wanted, error);
    if (!elements || !fills_buffer(type, name, g_bytes_get_size(elements), wanted, error))
        return mb_prefix_argument_error(buffer, key, error);
    if (into)
        memcpy(into, g_bytes_get_data(elements, NULL), wanted);
    return true;
}
