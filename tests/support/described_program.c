#include "tests/support/described_program.h"

#include "bench/config/config.h"
#include "bench/report/export/kernel_signatures.h"
#include "bench/report/export/program_description.h"
#include "engine/base/expression.h"
#include "engine/tune/space/space.h"
#include "engine/workload/instance.h"
#include "tests/support/testing.h"

enum { FIRST_STEP = 1003, FIRST_WALKER = 2048, WALKERS = 48, MOST_NAMES = 32 };

typedef struct {
    const json_t *program, *commands;
    const mb_problem *problem;
    size_t next;
    uint64_t step, steps;
    const mb_buffer *memory[MB_MAX_BUFFERS];
} follower;

static uint64_t number_at(const json_t *object, const char *key, size_t index)
{
    return (uint64_t)json_integer_value(json_array_get(json_object_get(object, key), index));
}

/* The next command that applies and is no swap, or NULL. Swaps are carried out. */
static const json_t *next_command(follower *self)
{
    const int64_t place = (int64_t)self->step % mb_int(self->program, "cycle");
    const json_t *command = NULL;
    while ((command = json_array_get(self->commands, self->next++))) {
        if (place < mb_int(command, "first") || place > mb_int(command, "last"))
            continue;
        if (!mb_is(command, "action", "swap"))
            break;
        const mb_buffer *own = self->memory[mb_int(command, "buffer")];
        self->memory[mb_int(command, "buffer")] = self->memory[mb_int(command, "other")];
        self->memory[mb_int(command, "other")] = own;
    }
    return command;
}

static uint64_t evaluate(const follower *self, const json_t *command, char *formula, uint64_t value)
{
    mb_variable names[MOST_NAMES] = {{.name = "step"},         {.name = "steps"},
                                     {.name = "first_walker"}, {.name = "seed"},
                                     {.name = "walkers"},      {.name = "value"}};
    mb_operand values[MOST_NAMES] = {{NULL, (int64_t)self->step},
                                     {NULL, (int64_t)self->steps},
                                     {NULL, FIRST_WALKER},
                                     {NULL, mb_int(self->problem->json, "seed")},
                                     {NULL, WALKERS},
                                     {NULL, (int64_t)value}};
    size_t count = 6, i = 0;
    const json_t *argument = NULL;
    json_array_foreach (json_object_get(command, "arguments"), i, argument)
        if (mb_is(argument, "kind", "scalar") && !mb_flag(argument, "varies")) {
            names[count].name = mb_text(argument, "name");
            values[count++].number = (int64_t)number_at(argument, "value", 0);
        }
    mb_error error = {0};
    g_autoptr(mb_expression) parsed =
        mb_expression_new(g_strdelimit(formula, "U", ' '), names, count, &error);
    int64_t result = 0;
    assert_ok(parsed && mb_expression_value(parsed, values, &result), error);
    return (uint64_t)result;
}

static void check_scalar(const follower *self, const json_t *command, const json_t *described,
                         const mb_argument *given)
{
    uint32_t words[8] = {0};
    const size_t count = json_array_size(json_object_get(described, "value"));
    for (size_t i = 0; i < count; i++)
        words[i] = (uint32_t)number_at(described, "value", i);
    const char *formulas = strstr(mb_text(described, "meaning"), " = ");
    g_auto(GStrv) parts = g_strsplit(formulas ? formulas + 3 : "", ",", -1);
    for (size_t i = 0; parts[i]; i++) {
        const uint64_t result = evaluate(self, command, parts[i], words[i]);
        memcpy(&words[i], &result, parts[1] ? sizeof *words : given->size);
    }
    assert_int_equal(mb_int(described, "bytes"), given->size);
    if ((formulas || !mb_flag(described, "varies")) &&
        memcmp(words, given->value, given->size) != 0)
        fail_msg("%s of %s is not %s", mb_text(described, "name"), mb_text(command, "kernel"),
                 mb_text(described, "meaning"));
    if (mb_flag(described, "varies") && !given->meaning)
        fail_msg("%s varies, and needs mb_meaning", mb_text(described, "name"));
}

static void follow(void *context, const mb_operation *what)
{
    static const char *const actions[] = {[MB_LAUNCH_KERNEL] = "launch",
                                          [MB_WRITE_BUFFER] = "write",
                                          [MB_READ_BUFFER] = "read",
                                          [MB_FILL_BUFFER] = "zero"};
    follower *self = context;
    const json_t *command = next_command(self);
    assert_string_equal(mb_text(command, "action"), actions[what->kind]);
    if (what->kind != MB_LAUNCH_KERNEL) {
        assert_ptr_equal(self->memory[mb_int(command, "buffer")], what->buffer);
        return;
    }
    assert_string_equal(mb_text(command, "kernel"), what->kernel);
    for (unsigned i = 0; i < what->shape->dimensions; i++) {
        assert_int_equal(number_at(command, "global", i), what->shape->global[i]);
        assert_int_equal(number_at(command, "local", i), what->shape->local[i]);
    }
    const json_t *arguments = json_object_get(command, "arguments");
    assert_int_equal(json_array_size(arguments), what->argument_count);
    for (size_t i = 0; i < what->argument_count; i++) {
        const json_t *described = json_array_get(arguments, i);
        const char *type = mb_text(described, "type");
        assert_true(*mb_text(described, "name") && *type);
        assert_int_equal(strchr(type, '*') || strstr(type, "image2d_t"), !what->arguments[i].size);
        if (what->arguments[i].size)
            check_scalar(self, command, described, &what->arguments[i]);
        else
            assert_ptr_equal(self->memory[mb_int(described, "buffer")], what->arguments[i].buffer);
    }
}

static void begin(follower *self, const char *stage)
{
    assert_null(next_command(self));
    self->commands = json_object_get(self->program, stage);
    self->next = 0;
}

/* Drivers give a type without its qualifiers, and by the name of its typedef. */
static void check_kernels(mb_program *built, const json_t *kernels)
{
    size_t i = 0;
    const json_t *kernel = NULL;
    json_array_foreach (kernels, i, kernel) {
        mb_error error = {0};
        g_autoptr(GArray) reported = mb_program_parameters(built, mb_text(kernel, "name"), &error);
        const json_t *parameters = json_object_get(kernel, "parameters");
        assert_ok(reported, error);
        assert_int_equal(json_array_size(parameters), reported->len);
        for (guint j = 0; j < reported->len; j++) {
            const mb_parameter_info *info = &g_array_index(reported, mb_parameter_info, j);
            const json_t *parameter = json_array_get(parameters, j);
            /* PoCL renames what is called like a built-in function. */
            assert_string_equal(mb_text(parameter, "name"),
                                info->name + (g_str_has_prefix(info->name, "_cl_") ? 4 : 0));
            if (!info->pointer && !g_str_equal(info->type, "real"))
                assert_string_equal(mb_text(parameter, "type"), info->type);
        }
    }
}

static void check_run(follower *self, mb_instance *instance, mb_state *state)
{
    mb_host *host = mb_instance_host(instance);
    mb_error error = {0};
    mb_queue_observe(host->queue, follow, self);
    begin(self, "set_up");
    assert_ok(mb_instance_load(instance, state, MB_EVERYTHING, &error), error);
    for (int64_t i = 0; i < mb_int(self->program, "cycle") + 3; i++) {
        begin(self, "step");
        self->step = host->step;
        self->steps = (uint64_t)MIN(1 + i % 2, mb_int(self->program, "launch_steps"));
        host->unmeasured = true;
        assert_ok(mb_instance_launch(instance, self->steps, NULL, &error), error);
        begin(self, "read_out");
        self->step = host->step;
        host->unmeasured = false;
        assert_ok(mb_instance_save(instance, state, MB_EVERYTHING, &error), error);
    }
    begin(self, "");
    mb_queue_observe(host->queue, NULL, NULL);
}

bool mb_check_description(mb_queue *queue, const mb_workload *workload, const json_t *problem,
                          const json_t *knobs)
{
    mb_error error = {0};
    g_autoptr(mb_problem) typed = mb_problem_new(workload, problem);
    g_auto(mb_variant) variant = {0};
    if (!mb_variant_plan(&variant, typed, knobs, mb_queue_device(queue), NULL))
        return false;
    g_autofree char *source = mb_workload_source(workload, NULL);
    json_auto_t *kernels = mb_kernel_signatures(source, variant.plan.options);
    json_auto_t *program = mb_describe_program(&variant, kernels, &error);
    assert_ok(program, error);

    g_autofree char *options = g_strconcat(variant.plan.options, " " MB_ARGUMENT_INFO, NULL);
    g_autoptr(mb_program) built = mb_program_build(queue, source, options, NULL, &error);
    g_autoptr(mb_instance) instance =
        built ? mb_instance_new(queue, built, workload, problem, knobs, &error) : NULL;
    assert_ok(instance, error);
    follower self = {program, .problem = typed};
    uint64_t bytes = 0;
    for (size_t i = 0, count = 0; i < MB_MAX_BUFFERS; i++) {
        const json_t *buffer = json_array_get(json_object_get(program, "buffers"), i);
        bytes += (uint64_t)mb_int(buffer, "bytes");
        if (mb_instance_host(instance)->buffers[i].buffer)
            self.memory[count++] = mb_instance_host(instance)->buffers[i].buffer;
    }
    g_autoptr(mb_state) state = mb_typical_state(typed, NULL);
    state->step = FIRST_STEP;
    state->first = FIRST_WALKER;
    g_autoptr(mb_state) expected = mb_state_slice(state, 0, state->walkers, NULL);
    check_run(&self, instance, state);
    assert_int_equal(bytes, mb_buffers_bytes(queue));
    if (mb_queue_is_dry(queue))
        return true;
    check_kernels(built, kernels);
    mb_reference(typed, expected, state->step - FIRST_STEP);
    assert_ok(workload->agree == NULL ? mb_agree(typed, expected, state, MB_EVERYTHING, &error)
                                      : mb_audit(typed, state, state->step - FIRST_STEP, &error),
              error);
    return true;
}

json_t *mb_small_problem(const mb_workload *workload, int L, const char *settings)
{
    json_auto_t *wanted = json_loads(settings, 0, NULL);
    json_object_set_new(wanted, "L", json_integer(L));
    json_object_set_new(wanted, "walkers", json_integer(WALKERS));
    json_auto_t *given = json_object();
    for (const mb_setting *setting = workload->settings; setting->name; setting++)
        mb_json_copy_member(given, wanted, setting->name);
    mb_error error = {0};
    json_t *problem = mb_settings_complete(workload->settings, given, &error);
    assert_ok(problem && mb_workload_check(workload, problem, NULL, &error), error);
    return problem;
}

json_t *mb_known_variants(const mb_workload *workload, const char *type)
{
    json_auto_t *space = mb_variants_read(workload, NULL);
    json_t *variants = json_array();
    size_t i = 0;
    const json_t *start = NULL;
    json_array_foreach (json_object_get(json_object_get(space, "start"), type), i, start)
        json_array_append_new(variants, mb_space_complete(space, start));
    json_array_append_new(variants, mb_space_complete(space, json_object_get(space, "baseline")));
    return variants;
}
