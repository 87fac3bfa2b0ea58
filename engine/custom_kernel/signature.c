/* Checks the described arguments against the kernel's signature. A float passed as a uint, or two
 * arguments in the wrong order, would mislead the reference and the variants alike, so no
 * comparison of results could find it. */
#include "engine/custom_kernel/private.h"

#include <string.h>

/* Buffers of integers may be read in any width, and any buffer as vectors. A type that is not
 * built in cannot be judged. */
static bool types_match(const mb_parameter *ours, const char *declared)
{
    g_autofree char *element = g_strndup(declared, strcspn(declared, "0123456789*"));
    const mb_type *theirs = mb_type_named(element);
    if (!theirs)
        return true;
    if (theirs->real || ours->type->real)
        return theirs == ours->type;
    return ours->kind != MB_SCALAR || theirs->size == ours->type->size;
}

static bool check_parameter(const mb_custom *custom, size_t index, const char *kernel,
                            const mb_parameter_info *info, mb_error *error)
{
    static const char *const keys[] = {
        [MB_SCALAR] = "value", [MB_GLOBAL_BUFFER] = "count", [MB_LOCAL_BUFFER] = "local"};
    const mb_parameter *ours = &custom->parameters[index];
    const json_t *arguments = json_object_get(custom->description, "arguments");
    mb_parameter_kind kind = info->local     ? MB_LOCAL_BUFFER
                             : info->pointer ? MB_GLOBAL_BUFFER
                                             : MB_SCALAR;
    if (strcmp(info->name, ours->name) != 0 && json_object_get(arguments, info->name))
        return mb_refuse(error,
                         "kernel.arguments.%s" MB_CAUSE "it is argument %zu, where %s has "
                         "%s" MB_REMEDY "List the arguments in the kernel's order",
                         ours->name, index + 1, kernel, info->name);
    if (kind != ours->kind)
        return mb_refuse(error,
                         "kernel.arguments.%s" MB_CAUSE "%s has '%s%s %s' here" MB_REMEDY
                         "Give it `%s`, not `%s`",
                         ours->name, kernel, info->local ? "local " : "", info->type, info->name,
                         keys[kind], keys[ours->kind]);
    if (types_match(ours, info->type))
        return true;
    mb_refuse(error, "it is %s, and %s has '%s %s'" MB_REMEDY "Change one of them",
              ours->type->name, kernel, info->type, info->name);
    return mb_prefix_argument_error(ours, "type", error);
}

bool mb_signature_check(const mb_workload *workload, mb_program *program, const char *kernel,
                        mb_error *error)
{
    const mb_custom *custom = workload->model;
    if (!mb_program_has_kernel(program, kernel))
        return mb_refuse(error,
                         "kernel.%sname" MB_CAUSE "%s has no kernel '%s'" MB_REMEDY
                         "Give the name of a __kernel",
                         mb_is(custom->description, "name", kernel) ? "" : "reference.",
                         mb_text(custom->description, "file"), kernel);
    g_autoptr(GArray) declared = mb_program_parameters(program, kernel, error);
    if (!declared)
        return false;
    if (declared->len != custom->parameter_count)
        return mb_refuse(error,
                         "kernel.arguments" MB_CAUSE "there are %zu, and %s takes %u" MB_REMEDY
                         "List them all",
                         custom->parameter_count, kernel, declared->len);
    for (size_t i = 0; i < declared->len; i++) {
        const mb_parameter_info *info = &g_array_index(declared, mb_parameter_info, i);
        if (info->known && !check_parameter(custom, i, kernel, info, error))
            return false;
    }
    return true;
}
