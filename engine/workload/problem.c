#include "engine/workload/workload.h"

#include <inttypes.h>
#include <string.h>

static void fill(mb_problem *problem)
{
    const mb_workload *workload = problem->workload;
    if (problem->values)
        memset(problem->values, 0, workload->problem_size);
    problem->walkers = (uint64_t)mb_int(problem->json, "walkers");
    problem->work = 1;
    mb_settings_fill(workload->settings, problem->json, problem->values);
    if (workload->derive)
        workload->derive(problem);
}

mb_problem *mb_problem_new(const mb_workload *workload, const json_t *json)
{
    mb_problem *problem = g_new(mb_problem, 1);
    *problem = (mb_problem){workload, g_malloc(workload->problem_size),
                            .json = json_incref((json_t *)json)};
    fill(problem);
    return problem;
}

mb_problem *mb_problem_with_walkers(const mb_problem *problem, uint64_t walkers)
{
    json_auto_t *json = mb_json_with(problem->json, "walkers", json_integer((json_int_t)walkers));
    return mb_problem_new(problem->workload, json);
}

void mb_problem_free(mb_problem *problem)
{
    if (!problem)
        return;
    json_decref(problem->json);
    g_free(problem->values);
    g_free(problem);
}

static const char *key_of(const mb_problem *problem, const void *member)
{
    for (const mb_setting *setting = problem->workload->settings; setting->name; setting++)
        if (setting->member.storage != MB_NOWHERE &&
            member == (char *)problem->values + setting->member.offset)
            return setting->name;
    g_assert(member == &problem->walkers);
    return "walkers";
}

void mb_problem_set(mb_problem *problem, const void *member, json_t *value)
{
    json_t *before = problem->json;
    problem->json = mb_json_with(before, key_of(problem, member), value);
    json_decref(before);
    fill(problem);
}

bool mb_problem_supported(const mb_problem *problem, const mb_device *device, mb_error *reason)
{
    return device->fp64 || !problem->needs_fp64 ||
           mb_refuse(reason, "precision" MB_CAUSE
                             "double needs cl_khr_fp64, which the device lacks" MB_REMEDY
                             "Use single or fast");
}

size_t mb_field_row_bytes(const mb_field_row *row, uint64_t walkers)
{
    const uint64_t groups = row->group ? mb_divide_up(walkers, row->group) : 1;
    return (row->role & (MB_LATTICE | MB_SUMMARY) ? walkers : groups) * row->count * row->size;
}

static mb_state *zeroed_state(const mb_problem *problem, unsigned roles, bool for_verifying,
                              mb_error *error)
{
    const mb_fields fields = problem->workload->fields(problem);
    g_autoptr(mb_state) state = mb_state_new(0, problem->walkers);
    for (size_t i = 0; i < MB_MAX_FIELDS && fields.rows[i].name; i++) {
        const mb_field_row *row = &fields.rows[i];
        const size_t count = row->role & roles ? row->count : 0;
        if (row->for_verifying && !for_verifying)
            break;
        if (row->group ? !mb_state_add_groups(state, row->name, row->group, count, error)
                       : !mb_state_add(state, row->name, row->role, row->size, count, error))
            return NULL;
        state->fields[i].optional = row->optional;
    }
    return g_steal_pointer(&state);
}

mb_state *mb_blank_state(const mb_problem *problem, unsigned roles, mb_error *error)
{
    return zeroed_state(problem, roles, false, error);
}

mb_state *mb_typical_state(const mb_problem *problem, mb_error *error)
{
    const mb_workload *workload = problem->workload;
    g_autoptr(mb_state) state = zeroed_state(problem, MB_EVERYTHING, true, error);
    if (!state || (workload->read_inputs && !workload->read_inputs(problem, state, error)))
        return NULL;
    if (workload->typical)
        workload->typical(problem, state);
    return g_steal_pointer(&state);
}

static uint64_t bytes_in(const mb_problem *problem, unsigned roles, uint64_t walkers)
{
    const mb_fields fields = problem->workload->fields(problem);
    uint64_t bytes = 0;
    for (size_t i = 0; i < MB_MAX_FIELDS; i++)
        if (fields.rows[i].role & roles)
            bytes += mb_field_row_bytes(&fields.rows[i], walkers);
    return bytes;
}

uint64_t mb_walker_bytes(const mb_problem *problem)
{
    return bytes_in(problem, MB_LATTICE | MB_SUMMARY, 1);
}

uint64_t mb_state_bytes(const mb_problem *problem)
{
    return bytes_in(problem, MB_EVERYTHING, problem->walkers);
}

void mb_reference(const mb_problem *problem, mb_state *state, uint64_t steps)
{
    const mb_fields fields = problem->workload->fields(problem);
    problem->workload->reference(problem, state, steps);
    for (size_t i = 0; i < state->field_count; i++)
        if (fields.rows[i].per_step)
            *(uint64_t *)mb_data(state, i) += fields.rows[i].per_step * steps * state->walkers;
    state->step += steps;
}

bool mb_audit(const mb_problem *problem, const mb_state *state, uint64_t steps, mb_error *error)
{
    const mb_fields fields = problem->workload->fields(problem);
    for (size_t i = 0; i < state->field_count; i++) {
        const uint64_t expected = fields.rows[i].per_step * steps * state->walkers;
        const uint64_t *counted = mb_data(state, i);
        if (fields.rows[i].per_step && *counted != expected)
            return mb_fail(error, "%" PRIu64 " %s were counted, not %" PRIu64, *counted,
                           fields.rows[i].name, expected);
    }
    return !problem->workload->audit || problem->workload->audit(problem, state, steps, error);
}

bool mb_agree(const mb_problem *problem, const mb_state *expected, const mb_state *got,
              unsigned roles, mb_error *error)
{
    return problem->workload->agree ? problem->workload->agree(problem, expected, got, roles, error)
                                    : mb_state_equal(expected, got, roles, error);
}
