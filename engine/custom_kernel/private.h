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
    mb_workload reference; /* the same, with the reference kernel as its only variant */
    mb_parameter parameters[MB_CUSTOM_MAX_ARGUMENTS];
    size_t parameter_count;

    json_t *vocabulary;   /* {variable: the values that it may take} */
    GArray *variables;    /* mb_variable: the knobs, `device`, and the integer settings */
    GHashTable *formulas; /* by their text */
};

/* The values of a variant: its scalar and local arguments. */
typedef struct {
    uint64_t scalars[MB_CUSTOM_MAX_ARGUMENTS];
    mb_argument arguments[MB_CUSTOM_MAX_ARGUMENTS];
} mb_custom_variant;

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

static inline mb_scope mb_scope_of(const mb_problem *problem)
{
    return (mb_scope){problem->workload->model, .problem = problem->json};
}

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

/* buffer_data.c. `key` is "file" or "expect". */

/* The size in bytes of a global or local buffer, or 0. */
uint64_t mb_data_size(const mb_scope *scope, const mb_parameter *buffer, mb_error *error);

/* Read that file, if the buffer has one, as the buffer's type. `into` may be NULL. The file's
 * digest is added to the description or, if it is there already, must be the same. */
bool mb_data_read(const mb_scope *scope, const mb_parameter *buffer, const char *key, void *into,
                  mb_error *error);

/* Fill `count` elements of a buffer that has `fill: random`. With 0, only check the bounds. */
bool mb_data_draw(const mb_scope *scope, const mb_parameter *buffer, void *elements, size_t count,
                  mb_error *error);

/* Prefix an error with an argument's key. Returns false. */
bool mb_prefix_argument_error(const mb_parameter *parameter, const char *key, mb_error *error);

/* plan.c: the workload's members of these names. The reference's plan has the baseline's knobs, and
 * only the build options if there is no reference. */
void mb_custom_derive(mb_problem *problem);
bool mb_custom_check(const mb_problem *problem, const mb_device *device, mb_error *error);
bool mb_custom_plan(mb_variant *variant, mb_error *reason);
bool mb_custom_plan_reference(mb_variant *variant, mb_error *reason);

/* host.c: likewise. A field and a buffer have the index of their argument. */
mb_fields mb_custom_fields(const mb_problem *problem);
bool mb_custom_read_inputs(const mb_problem *problem, mb_state *state, mb_error *error);
mb_buffers mb_custom_buffers(const mb_variant *variant);
void mb_custom_launch(mb_host *host, uint64_t steps);

/* expectation.c: likewise. */
bool mb_custom_expect(const mb_problem *problem, const mb_state *inputs, mb_queue *queue,
                      mb_expectation *expected, mb_error *error);

/* unused_knobs.c: refuse a knob, a macro or a problem key that does not reach the kernel. */
bool mb_refuse_unused_knobs(const mb_custom *custom, const json_t *problems, const char *source,
                            mb_error *error);

/* signature.c: check the description's arguments against a kernel's, as far as the driver reports
 * them. */
bool mb_signature_check(const mb_workload *workload, mb_program *program, const char *kernel,
                        mb_error *error);

#endif
