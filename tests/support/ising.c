#include "tests/support/ising.h"

#include "bench/config/config.h"
#include "engine/tune/space/space.h"
#include "tests/support/testing.h"

static json_t *parse(const char *text)
{
    g_autofree char *quoted = g_strdelimit(g_strdup(text), "'", '"');
    json_t *parsed = json_loads(quoted, 0, NULL);
    assert_non_null(parsed);
    return parsed;
}

json_t *mb_test_problem(const char *settings)
{
    mb_error error = {0};
    json_auto_t *given = parse(settings);
    json_t *problem = mb_settings_complete(mb_muca_ising2d.settings, given, &error);
    assert_ok(problem, error);
    return problem;
}

json_t *mb_test_knobs(const char *knobs)
{
    json_auto_t *given = parse(knobs);
    json_auto_t *description = mb_variants_read(&mb_muca_ising2d, NULL);
    return mb_space_complete(description, given);
}

mb_problem *mb_test_ising(const char *settings)
{
    json_auto_t *problem = mb_test_problem(settings);
    return mb_problem_new(&mb_muca_ising2d, problem);
}

mb_state *mb_test_ground_state(const mb_problem *problem, const double *ln_weight)
{
    mb_error error = {0};
    const mb_walk *walk = mb_walk_of(problem);
    mb_state *state = mb_blank_state(problem, MB_EVERYTHING, &error);
    assert_ok(state, error);
    g_autofree uint32_t *ordered = g_new0(uint32_t, walk->words);
    mb_walk_make_typical(walk, state, ln_weight, ordered, (uint32_t[]){0}, 1);
    return state;
}

json_t *mb_test_start(const json_t *problem, const mb_device *device)
{
    mb_error error = {0};
    const char *class = device->type == MB_GPU ? "gpu" : "cpu";
    json_auto_t *description = mb_variants_read(&mb_muca_ising2d, &error);
    json_auto_t *facts = json_copy((json_t *)problem);
    json_object_set_new(facts, "device", json_string(class));
    g_autoptr(mb_space) space = mb_space_new(description, facts, &error);
    assert_ok(space, error);
    size_t i = 0;
    const json_t *start = NULL;
    json_array_foreach (json_object_get(json_object_get(description, "start"), class), i, start) {
        json_auto_t *knobs = mb_space_complete(description, start);
        mb_plan plan;
        if (mb_space_find(space, knobs) >= 0 &&
            mb_workload_plan(&mb_muca_ising2d, problem, knobs, device, &plan, &error))
            return json_incref(knobs);
    }
    fail_msg("no starting variant fits: %s", error.text);
    return NULL;
}

mb_instance *mb_test_walkers(mb_queue *queue, const json_t *problem, const json_t *knobs,
                             const mb_state *state)
{
    mb_error error = {0};
    mb_instance *instance = mb_instance_new(queue, NULL, &mb_muca_ising2d, problem, knobs, &error);
    assert_ok(instance && mb_instance_load(instance, state, MB_EVERYTHING, &error), error);
    return instance;
}
