/* The types and functions that the files of engine/custom_kernel share. */
#ifndef MB_CUSTOM_KERNEL_PRIVATE_H
#define MB_CUSTOM_KERNEL_PRIVATE_H

#include "engine/base/expression.h"
#include "engine/custom_kernel/custom.h"

enum { MB_CUSTOM_MAX_ARGUMENTS = 64 };

typedef struct {
    const char *name;
    const char *numpy; /* its dtype, without the byte order */
    size_t size;
    bool real, is_signed;
} mb_type;

typedef enum { MB_SCALAR, MB_GLOBAL_BUFFER, MB_LOCAL_BUFFER } mb_parameter_kind;

typedef struct {
    const char *name;
    const json_t *keys; /* from the description */
    const mb_type *type;
    mb_parameter_kind kind;
} mb_parameter;

struct mb_custom {
    json_t *description;
    char *name;
    mb_setting *settings;
    mb_workload workload;
    mb_parameter parameters[MB_CUSTOM_MAX_ARGUMENTS];
    size_t parameter_count;

    json_t *vocabulary;   /* {variable: the values that it may take} */
    GArray *variables;    /* mb_variable: the knobs, `device`, and the integer settings */
    GHashTable *formulas; /* by their text */
};

/* Whether the member is there, and neither "" nor []. */
static inline bool mb_given(const json_t *keys, const char *key)
{
    return *mb_text(keys, key) || json_array_size(json_object_get(keys, key)) > 0;
}

/* formula.c. A formula is a number, a setting, or an integer expression. */

enum {
    MB_MAY_BE_REAL = 1,
    MB_MAY_VARY = 2, /* with the knobs and the device */
    MB_NO_DIVISION = 4,
    MB_FOR_MACRO = 8, /* it has an effect only through the source */
};

typedef struct {
    const mb_custom *custom;
    const json_t *problem;
    const json_t *knobs;     /* NULL will do for formulas that do not vary */
    const mb_device *device; /* likewise */
} mb_scope;

void mb_formulas_init(mb_custom *custom);
bool mb_formula_add(mb_custom *custom, const char *text, unsigned flags, mb_error *error);

/* The value of a formula that was added: a new reference, or NULL if it has none. */
json_t *mb_formula_value(const mb_scope *scope, const char *text, mb_error *error);

/* The same for one that must give an integer from 1 to `most`; 0 if it does not. */
uint64_t mb_formula_count(const mb_scope *scope, const char *text, uint64_t most, mb_error *error);

bool mb_formula_varies(const mb_custom *custom, const char *text);

/* Whether a formula that was added depends on this knob or setting. */
bool mb_formula_uses(const mb_custom *custom, const char *text, const char *name);

/* Whether any does, apart from those that are only for macros. */
bool mb_formulas_use(const mb_custom *custom, const char *name);

/* scalar_values.c */

const mb_type *mb_type_named(const char *name);

/* Put a JSON number at `place`, unless the type cannot hold it. */
bool mb_value_store(const mb_type *type, const json_t *number, void *place, mb_error *error);

/* A formula's value, likewise. */
bool mb_value_of(const mb_scope *scope, const char *text, const mb_type *type, void *place,
                 mb_error *error);

typedef struct {
    const mb_type *type;
    double absolute, relative;
} mb_tolerance;

mb_tolerance mb_tolerance_of(const mb_parameter *buffer);

/* Whether one element is as expected. Never true of a NaN. */
bool mb_value_agrees(const mb_tolerance *tolerance, const char *want, const char *have);

/* Put a value at `place` that does not agree with `want`, nor does their sum. An integer is as
 * small as can be, since it may serve as an index, unless it is to lie `beyond` the one that is
 * wanted. */
void mb_value_unlike(const mb_tolerance *tolerance, const char *want, bool beyond, char *place);

/* Whether a buffer's contents are as expected. `initial`, which may be NULL, lets the error say
 * that elements were not written. */
bool mb_values_agree(const mb_parameter *buffer, GBytes *expected, const void *got,
                     const void *initial, mb_error *error);

/* buffer_data.c. `key` is "file" or "expect". */

/* The size in bytes of a global or local buffer, or 0. */
uint64_t mb_data_size(const mb_scope *scope, const mb_parameter *buffer, mb_error *error);

/* A file's contents as the buffer's type. Its digest is added to `digests` or, if it is there
 * already, must be the same. */
GBytes *mb_data_read(const mb_scope *scope, const mb_parameter *buffer, const char *key,
                     json_t *digests, mb_error *error);

/* Fill `count` elements of a buffer that has `fill: random`. With 0, only check the bounds. */
bool mb_data_draw(const mb_scope *scope, const mb_parameter *buffer, void *elements, size_t count,
                  mb_error *error);

/* Prefix an error with an argument's key. Returns false. */
bool mb_prefix_argument_error(const mb_parameter *parameter, const char *key, mb_error *error);

/* plan.c */

/* The reference's launch, with the baseline's knobs. Without one, only the build options. */
bool mb_custom_plan_reference(const mb_custom *custom, const json_t *problem,
                              const mb_device *device, mb_plan *plan, mb_error *error);

/* unused_knobs.c: refuse a knob, a macro or a problem key that does not reach the kernel. */
bool mb_refuse_unused_knobs(const mb_custom *custom, const json_t *problems, const char *source,
                            mb_error *error);

/* signature.c: check the description's arguments against a kernel's, as far as the driver reports
 * them. */
bool mb_signature_check(const mb_custom *custom, mb_program *program, const char *kernel,
                        mb_error *error);

#endif
