/* The order of a row's integers is that in which best.h.in reads them. */
#include "bench/report/export/packed_launches.h"

#include "bench/report/export/option_checks.h"
#include "bench/report/export/program_description.h"
#include "engine/base/text.h"

#include <string.h>

typedef struct {
    mb_packed_launches *launches;
    GArray *row;
    int64_t *width; /* the first global size of the last launch, which the next mostly shares */
} packer;

static GArray *new_numbers(void)
{
    return g_array_new(FALSE, TRUE, sizeof(int64_t));
}

mb_packed_launches *mb_packed_launches_new(GPtrArray *texts)
{
    mb_packed_launches *launches = g_new(mb_packed_launches, 1);
    *launches =
        (mb_packed_launches){new_numbers(), 0,     new_numbers(),
                             new_numbers(), texts, g_hash_table_new(g_str_hash, g_str_equal)};
    return launches;
}

void mb_packed_launches_free(mb_packed_launches *launches)
{
    if (!launches)
        return;
    g_array_unref(launches->numbers);
    g_array_unref(launches->last);
    g_array_unref(launches->slope);
    g_hash_table_unref(launches->indices);
    g_free(launches);
}

static void put(const packer *self, uint64_t number)
{
    g_array_append_vals(self->row, &(int64_t){(int64_t)number}, 1);
}

static void put_text(const packer *self, const char *text)
{
    GPtrArray *texts = self->launches->texts;
    void *known = NULL;
    if (!g_hash_table_lookup_extended(self->launches->indices, text, NULL, &known)) {
        void *interned = (void *)g_intern_string(text);
        guint index = texts->len;
        if (!g_ptr_array_find(texts, interned, &index)) {
            index = texts->len;
            g_ptr_array_add(texts, interned);
        }
        known = GUINT_TO_POINTER(index);
        g_hash_table_insert(self->launches->indices, interned, known);
    }
    put(self, GPOINTER_TO_UINT(known));
}

/* Both lists end with NULL. */
static void put_members(const packer *self, const json_t *object, const char *const *texts,
                        const char *const *numbers)
{
    for (; *texts; texts++)
        put_text(self, mb_text(object, *texts));
    for (; *numbers; numbers++)
        put(self, (uint64_t)mb_int(object, *numbers) + mb_flag(object, *numbers));
}
#define KEYS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define NO_KEYS ((const char *const[]){NULL})

static void put_list(const packer *self, const json_t *object, const char *key,
                     void (*put_item)(const packer *self, const json_t *item))
{
    const json_t *list = json_object_get(object, key);
    put(self, json_array_size(list));
    for (size_t i = 0; i < json_array_size(list); i++)
        put_item(self, json_array_get(list, i));
}

static void put_integer(const packer *self, const json_t *item)
{
    put(self, (uint64_t)json_integer_value(item));
}

static void put_parameter(const packer *self, const json_t *parameter)
{
    put_members(self, parameter, KEYS("name", "type"), NO_KEYS);
}

static void put_kernel(const packer *self, const json_t *kernel)
{
    put_text(self, mb_text(kernel, "name"));
    put_list(self, kernel, "parameters", put_parameter);
}

static void put_buffer(const packer *self, const json_t *buffer)
{
    put_members(
        self, buffer, KEYS("name", "role", "layout"),
        KEYS("bytes", "data_bytes", "element_bytes", "width", "height", "channels", "fill"));
}

static void put_argument(const packer *self, const json_t *argument)
{
    put(self,
        (uint64_t)mb_word_index(mb_text(argument, "kind"), KEYS("buffer", "scalar", "local")));
    put_members(self, argument, KEYS("name", "type", "meaning"), KEYS("buffer", "bytes", "varies"));
    put_list(self, argument, "value", put_integer);
}

static void put_command(const packer *self, const json_t *command)
{
    put(self, (uint64_t)mb_word_index(mb_text(command, "action"),
                                      KEYS("launch", "write", "read", "zero", "swap")));
    put_members(self, command, KEYS("kernel"), KEYS("first", "last", "buffer", "other"));
    const guint first_size = self->row->len + 1;
    put_list(self, command, "global", put_integer);
    if (first_size < self->row->len) {
        int64_t *size = &g_array_index(self->row, int64_t, first_size);
        *size -= *self->width;
        *self->width += *size;
    }
    put_list(self, command, "local", put_integer);
    put_list(self, command, "arguments", put_argument);
}

/* A text with the byte 1 in place of each macro's integer, and then those integers. */
static void put_options(const packer *self, const char *options)
{
    g_autoptr(GString) pattern = g_string_new("");
    const guint place = self->row->len;
    put(self, 0);
    for (const char *at = options; *at;) {
        const size_t digits = at > options && at[-1] == '=' ? strspn(at, G_CSET_DIGITS) : 0;
        if (digits > 0 && digits < 18 && (digits == 1 || *at != '0')) {
            put(self, g_ascii_strtoull(at, NULL, 10));
            g_string_append_c(pattern, 1);
            at += digits;
        } else {
            g_string_append_c(pattern, *at == 1 ? ' ' : *at);
            at++;
        }
    }
    put_text(self, pattern->str);
    const guint last = self->row->len - 1;
    g_array_index(self->row, int64_t, place) = g_array_index(self->row, int64_t, last);
    g_array_set_size(self->row, last);
}

static void put_sizes(const packer *self, const mb_plan *plan, size_t product, const size_t *sizes)
{
    const unsigned dimensions = plan->shape.dimensions;
    put(self, product);
    put(self, MAX(dimensions, 1));
    for (unsigned i = 0; i < MAX(dimensions, 1); i++)
        put(self, dimensions ? sizes[i] : product);
}

static void put_launch(const packer *self, const mb_planned_launch *launch, const char *options)
{
    const mb_plan *plan = &launch->plan;
    const mb_device_needs *needs = &launch->needs;
    const uint64_t numbers[] = {(uint64_t)launch->L,   (uint64_t)launch->walkers,
                                needs->max_group,      needs->local_bytes,
                                needs->constant_bytes, needs->max_alloc_bytes,
                                needs->global_bytes,   needs->image_width,
                                needs->image_height,   needs->image_r,
                                needs->fp64,           needs->cpu_features,
                                needs->same_platform};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        put(self, numbers[i]);
    put_text(self, plan->kernel);
    put_sizes(self, plan, plan->global, plan->shape.global);
    put_sizes(self, plan, plan->local, plan->shape.local);
    put_options(self, options);
    put_members(self, launch->program, KEYS("settings"),
                KEYS("cycle", "launch_steps", "tally_steps", "alignment"));
    put_list(self, launch->program, "kernels", put_kernel);
    put_list(self, launch->program, "buffers", put_buffer);
    for (const char *const *stage = mb_program_stages; *stage; stage++)
        put_list(self, launch->program, *stage, put_command);
}

char *mb_launch_options_for(const mb_planned_launch *launch, const char *source_hash,
                            const mb_device *device)
{
    g_autofree char *sealed = mb_sealed_options(launch->plan.options, source_hash);
    return g_strconcat(sealed, launch->needs.image_width ? mb_driver_options(device) : "", NULL);
}

void mb_pack_launch(mb_packed_launches *launches, const mb_planned_launch *launch,
                    const char *source_hash, const mb_device *device)
{
    g_autoptr(GArray) row = new_numbers();
    g_autofree char *options = mb_launch_options_for(launch, source_hash, device);
    put_launch(&(packer){launches, row, &(int64_t){0}}, launch, options);
    const guint length = MAX(row->len, launches->last->len);
    g_array_set_size(row, length);
    g_array_set_size(launches->last, length);
    g_array_set_size(launches->slope, length);

    GArray *numbers = launches->numbers;
    const guint count = numbers->len;
    g_array_set_size(numbers, count + 1);
    for (guint i = 0, place = 0; i < length; i++) {
        int64_t *last = &g_array_index(launches->last, int64_t, i);
        int64_t *slope = &g_array_index(launches->slope, int64_t, i);
        const int64_t change = g_array_index(row, int64_t, i) - *last;
        if (change != *slope) {
            g_array_append_vals(numbers, (int64_t[]){i - place, change - *slope}, 2);
            g_array_index(numbers, int64_t, count)++;
            place = i;
        }
        *last += change;
        *slope = launches->rows ? change : 0;
    }
    launches->rows++;
}
