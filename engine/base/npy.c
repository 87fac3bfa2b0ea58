#include "engine/base/npy.h"

#include "engine/base/files.h"

#include <string.h>

G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);

static const char magic[] = "\x93NUMPY\1"; /* its NUL is the minor version */
enum { PREAMBLE = sizeof magic + 2, ALIGNMENT = 64 };

static const struct {
    const char *code;
    size_t size;
} types[] = {[MB_NPY_INT8] = {"|i1", 1},
             [MB_NPY_UINT8] = {"|u1", 1},
             [MB_NPY_FLOAT32] = {"<f4", 4},
             [MB_NPY_FLOAT64] = {"<f8", 8}};

size_t mb_npy_count(const mb_npy *array)
{
    size_t count = 1;
    for (unsigned i = 0; i < array->rank; i++)
        count *= array->shape[i];
    return count;
}

mb_npy *mb_npy_new(mb_npy_type type, unsigned rank, const size_t *shape)
{
    mb_npy *array = g_new(mb_npy, 1);
    *array = (mb_npy){.type = type, .rank = rank};
    memcpy(array->shape, shape, rank * sizeof *shape);
    array->data = g_malloc0_n(MAX(mb_npy_count(array), 1), types[type].size);
    return array;
}

void mb_npy_free(mb_npy *array)
{
    if (array)
        g_free(array->data);
    g_free(array);
}

static char *header_start(mb_npy_type type)
{
    return g_strdup_printf("{'descr': '%s', 'fortran_order': False, 'shape': (", types[type].code);
}

GString *mb_npy_encode(const mb_npy *array)
{
    GString *bytes = g_string_new_len(magic, sizeof magic);
    g_autofree char *start = header_start(array->type);
    g_string_append_printf(bytes, "  %s", start);
    for (unsigned i = 0; i < array->rank; i++)
        g_string_append_printf(bytes, "%zu, ", array->shape[i]);
    g_string_append(bytes, "), }");
    while ((bytes->len + 1) % ALIGNMENT)
        g_string_append_c(bytes, ' ');
    g_string_append_c(bytes, '\n');
    memcpy(bytes->str + sizeof magic, &(guint16){(guint16)(bytes->len - PREAMBLE)}, 2);
    return g_string_append_len(bytes, array->data,
                               (gssize)(mb_npy_count(array) * types[array->type].size));
}

/* The offset of the data, or 0 if the header is not that of such an array. */
static size_t read_header(const char *bytes, size_t size, mb_npy *array)
{
    g_autofree char *start = header_start(array->type);
    if (size < PREAMBLE || memcmp(bytes, magic, sizeof magic) != 0 ||
        !g_str_has_prefix(bytes + PREAMBLE, start))
        return 0;
    const char *at = bytes + PREAMBLE + strlen(start);
    size_t data_size = types[array->type].size;
    for (unsigned i = 0; i < array->rank; i++) {
        char *end = NULL;
        array->shape[i] = g_ascii_strtoull(at, &end, 10);
        if (end == at || !g_size_checked_mul(&data_size, data_size, array->shape[i]))
            return 0;
        at = end + strspn(end, ", ");
    }
    guint16 length = 0;
    memcpy(&length, bytes + sizeof magic, 2);
    const size_t offset = PREAMBLE + (size_t)length;
    return *at == ')' && offset <= size && size - offset == data_size ? offset : 0;
}

mb_npy *mb_npy_read(const char *path, mb_npy_type type, unsigned rank, mb_error *error)
{
    size_t size = 0;
    g_autofree char *bytes = mb_read_regular_file(path, G_MAXUINT32, &size, error);
    if (!bytes)
        return NULL;
    mb_npy array = {.type = type, .rank = rank};
    const size_t offset = read_header(bytes, size, &array);
    if (!offset) {
        mb_refuse(error,
                  "%s is not a whole NumPy array of '%s' in %u dimensions" MB_REMEDY
                  "simulate --resume writes it anew, if the run has its checkpoint",
                  path, types[type].code, rank);
        return NULL;
    }
    memmove(bytes, bytes + offset, size - offset);
    array.data = g_steal_pointer(&bytes);
    return memcpy(g_new(mb_npy, 1), &array, sizeof array);
}
