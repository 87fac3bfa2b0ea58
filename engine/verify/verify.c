#include "engine/verify/verify.h"

#include "engine/verify/operator.h"

#include <inttypes.h>
#include <string.h>

enum {
    STEPS = 331,        /* past any unrolled loop and 8-bit counter, and no multiple of anything */
    ODD_WALKERS = 37,   /* these leave a work-group, a vector and a word partly filled */
    MAX_WHOLE = 32768,  /* walkers that the reference advances in a fraction of a second */
    PATCH = 32,         /* walkers per sample */
    RANDOM_PATCHES = 4, /* besides those at the edges */
    MAX_REPLAY_WORK = 1 << 21,
};

/* For large walkers, whose every step holds many updates. */
enum {
    FEWEST_SWEEPS = 3,
    MOST_SWEEPS = 11,
    SWEEPS_WORK = 1 << 22,    /* what the reference is given, if the fewest sweeps allow */
    MAX_WHOLE_WORK = 1 << 23, /* in a step of all walkers, for the reference to advance them all */
    HUGE_WORK = 1 << 24,      /* per step of one walker, from which only a digest is kept */
    LARGE_ODD_WALKERS = 2,
    LARGE_PATCHES = 3,
};

/* A problem with its typical state, and room for what a variant makes of that. */
typedef struct {
    mb_problem *problem;
    uint64_t steps;
    mb_state *typical, *got;
    mb_state *expected; /* every walker advanced by the reference; made on first use */

    /* Huge walkers are held only once, in `got`. Then `typical` has no fields, and this stands in
     * for `expected`. */
    char *digest;
} test_case;

struct mb_verifier {
    const mb_workload *workload;
    test_case *full;
    GPtrArray *others; /* test_case: the same problem at other sizes */
    bool exact;        /* the variant checked last gave exactly the reference's bits */
    uint64_t bytes;
    mb_operator_case *operator_case; /* made on first use */
    void (*announce)(const char *stage, void *context);
    void *context;
};

static void keep_quiet(G_GNUC_UNUSED const char *stage, G_GNUC_UNUSED void *context)
{
}

static mb_state *make_typical(const mb_verifier *verifier, const mb_problem *problem,
                              mb_error *error)
{
    verifier->announce("reference", verifier->context);
    mb_state *state = mb_typical_state(problem, error);
    verifier->announce("verify", verifier->context);
    return state;
}

static void run_reference(const mb_verifier *verifier, const mb_problem *problem, mb_state *state,
                          uint64_t steps)
{
    verifier->announce("reference", verifier->context);
    mb_reference(problem, state, steps);
    verifier->announce("verify", verifier->context);
}

static void free_case(void *pointer)
{
    test_case *test = pointer;
    if (!test)
        return;
    mb_problem_free(test->problem);
    mb_state_free(test->typical);
    mb_state_free(test->got);
    mb_state_free(test->expected);
    g_free(test->digest);
    g_free(test);
}

static char *digest_of(const mb_state *state)
{
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_MD5);
    for (const mb_field *field = state->fields; field < state->fields + state->field_count; field++)
        if (field->role != MB_SHARED)
            g_checksum_update(sum, field->data, (gssize)(field->count * field->size));
    return g_strdup(g_checksum_get_string(sum));
}

/* Whether to keep only a digest. So few walkers are never sampled, and a digest works only where
 * results are exact. */
static bool is_huge(const mb_problem *problem)
{
    return problem->workload->kind != MB_OPERATOR && !problem->workload->agree &&
           problem->work >= HUGE_WORK && problem->walkers <= 1 + LARGE_ODD_WALKERS;
}

static void keep_digest_only(const mb_verifier *verifier, test_case *test)
{
    test->got = test->typical;
    test->typical = mb_state_new(test->got->first, test->got->walkers);
    test->typical->step = test->got->step;
    run_reference(verifier, test->problem, test->got, test->steps);
    test->digest = digest_of(test->got);
}

static test_case *new_case(const mb_verifier *verifier, const json_t *problem, uint64_t steps,
                           mb_error *error)
{
    test_case *test = g_new0(test_case, 1);
    json_auto_t *own = json_deep_copy(problem);
    test->problem = mb_problem_new(verifier->workload, own);
    test->steps = steps;
    test->typical = make_typical(verifier, test->problem, error);
    if (test->typical) {
        mb_state_clear_tallies(test->typical);
        if (is_huge(test->problem))
            keep_digest_only(verifier, test);
        else if (verifier->workload->kind == MB_OPERATOR) /* zeros take no memory until used */
            test->got = mb_blank_state(test->problem, MB_EVERYTHING, error);
        else
            test->got = mb_state_slice(test->typical, 0, test->typical->walkers, error);
    }
    if (!test->got)
        g_clear_pointer(&test, free_case);
    return test;
}

static uint64_t steps_to_check(const mb_workload *workload, const json_t *problem)
{
    uint64_t steps = STEPS;
    if (workload->kind == MB_LARGE_WALKERS) {
        uint64_t work = mb_workload_work(workload, problem) * (uint64_t)mb_int(problem, "walkers");
        steps = CLAMP(SWEEPS_WORK / work, FEWEST_SWEEPS, MOST_SWEEPS);
    }
    return workload->verified_steps ? MIN(steps, workload->verified_steps) : steps;
}

mb_verifier *mb_verifier_new(const mb_workload *workload, const json_t *problem, mb_error *error)
{
    return mb_verifier_new_with_progress(workload, problem, NULL, NULL, error);
}

mb_verifier *mb_verifier_new_with_progress(const mb_workload *workload, const json_t *problem,
                                           void (*announce)(const char *stage, void *context),
                                           void *context, mb_error *error)
{
    g_autoptr(mb_verifier) verifier = g_new(mb_verifier, 1);
    *verifier =
        (mb_verifier){workload, .announce = announce ? announce : keep_quiet, .context = context};
    verifier->others = g_ptr_array_new_with_free_func(free_case);
    verifier->full = new_case(verifier, problem, steps_to_check(workload, problem), error);
    if (!verifier->full)
        return NULL;
    verifier->bytes = mb_state_bytes(verifier->full->problem);
    return g_steal_pointer(&verifier);
}

void mb_verifier_free(mb_verifier *verifier)
{
    if (!verifier)
        return;
    mb_operator_case_free(verifier->operator_case);
    free_case(verifier->full);
    g_ptr_array_unref(verifier->others);
    g_free(verifier);
}

static mb_status wrong(mb_error *reason, const char *cause)
{
    mb_error_blame(reason, "%s", cause);
    return MB_STATUS_WRONG;
}

/* So that what one variant left behind cannot pass for the next one's result. */
static void clear_results(mb_state *state)
{
    for (size_t i = 0; i < state->field_count; i++)
        if (state->fields[i].role != MB_SHARED)
            memset(state->fields[i].data, 0, state->fields[i].count * state->fields[i].size);
}

static bool load_typical(const mb_verifier *verifier, test_case *test, mb_instance *instance,
                         mb_error *reason)
{
    if (!test->digest)
        return mb_instance_load(instance, test->typical, MB_EVERYTHING, reason);
    mb_state_free(test->got);
    test->got = make_typical(verifier, test->problem, reason);
    return test->got && mb_instance_load(instance, test->got, MB_EVERYTHING, reason);
}

/* Take the typical state through uneven launches into `got`, and audit it. */
static mb_status advance(const mb_verifier *verifier, test_case *test, mb_instance *instance,
                         mb_error *reason)
{
    const uint64_t first = 1;
    const uint64_t second = MIN(6, test->steps - first);
    if (!load_typical(verifier, test, instance, reason))
        return MB_STATUS_FAILED;
    clear_results(test->got);
    if (!mb_instance_advance(instance, first, NULL, reason) ||
        !mb_instance_advance(instance, second, NULL, reason) ||
        !mb_instance_advance(instance, test->steps - first - second, NULL, reason) ||
        !mb_instance_save(instance, test->got, MB_LATTICE | MB_SUMMARY | MB_TALLY, reason))
        return MB_STATUS_FAILED;
    return mb_audit(test->problem, test->got, test->steps, reason) ? MB_STATUS_OK
                                                                   : wrong(reason, "wrong totals");
}

static mb_status compare(mb_verifier *verifier, const mb_problem *problem, const mb_state *expected,
                         const mb_state *got, unsigned roles, mb_error *reason)
{
    verifier->exact &= mb_state_equal(expected, got, roles, NULL);
    return mb_agree(problem, expected, got, roles, reason)
               ? MB_STATUS_OK
               : wrong(reason, "differs from the reference");
}

static mb_status compare_whole(mb_verifier *verifier, test_case *test, mb_error *reason)
{
    if (test->digest) {
        g_autofree char *digest = digest_of(test->got);
        if (g_str_equal(digest, test->digest))
            return MB_STATUS_OK;
        mb_fail(reason, "the checksums of the states differ" MB_REMEDY
                        "A smaller problem would show where");
        return wrong(reason, "differs from the reference");
    }
    if (!test->expected) {
        test->expected = mb_state_slice(test->typical, 0, test->typical->walkers, reason);
        if (!test->expected)
            return MB_STATUS_FAILED;
        run_reference(verifier, test->problem, test->expected, test->steps);
    }
    return compare(verifier, test->problem, test->expected, test->got,
                   MB_LATTICE | MB_SUMMARY | MB_TALLY, reason);
}

/* Compare `count` walkers around `centre`, after `steps` steps. */
static mb_status compare_patch(mb_verifier *verifier, uint64_t centre, uint64_t count,
                               uint64_t steps, unsigned roles, mb_error *reason)
{
    const test_case *test = verifier->full;
    count = MIN(count, test->typical->walkers);
    uint64_t offset = MIN(centre - MIN(centre, count / 2), test->typical->walkers - count);
    g_autoptr(mb_state) expected = mb_state_slice(test->typical, offset, count, reason);
    g_autoptr(mb_state) got = mb_state_slice(test->got, offset, count, reason);
    if (!expected || !got)
        return MB_STATUS_FAILED;
    run_reference(verifier, test->problem, expected, steps);
    return compare(verifier, test->problem, expected, got, roles, reason);
}

static mb_status compare_samples(mb_verifier *verifier, uint64_t width, mb_error *reason)
{
    uint64_t walkers = verifier->full->typical->walkers;
    uint64_t centres[4 + RANDOM_PATCHES] = {0, walkers, width, (walkers - 1) / width * width};
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)width);
    for (size_t i = 4; i < G_N_ELEMENTS(centres); i++)
        centres[i] = (uint64_t)(g_rand_double(random) * (double)walkers);
    mb_status status = MB_STATUS_OK;
    bool large = verifier->workload->kind == MB_LARGE_WALKERS;
    size_t patches = large ? LARGE_PATCHES : G_N_ELEMENTS(centres);
    for (size_t i = 0; i < patches && status == MB_STATUS_OK; i++)
        status = compare_patch(verifier, centres[i], large ? 1 : PATCH, verifier->full->steps,
                               MB_LATTICE | MB_SUMMARY, reason);
    return status;
}

/* More than one work-group, and the last one partly filled. There are few such counts, so that
 * variants share the reference's results. */
static uint64_t awkward_count(const mb_workload *workload, uint64_t width)
{
    const bool large = workload->kind == MB_LARGE_WALKERS;
    uint64_t count = large ? 1 : 64;
    while (count < width && count < MAX_WHOLE)
        count *= 2;
    return count + (large ? LARGE_ODD_WALKERS : ODD_WALKERS);
}

/* Whether there are too many walkers for the reference to advance them all. */
static bool needs_sampling(const mb_verifier *verifier, uint64_t width)
{
    const mb_workload *workload = verifier->workload;
    uint64_t walkers = verifier->full->typical->walkers;
    return workload->kind != MB_OPERATOR && walkers > awkward_count(workload, width) &&
           (workload->kind != MB_LARGE_WALKERS ||
            walkers * verifier->full->problem->work > MAX_WHOLE_WORK);
}

static test_case *other_case(mb_verifier *verifier, const json_t *problem, uint64_t steps,
                             mb_error *error)
{
    for (guint i = 0; i < verifier->others->len; i++) {
        test_case *test = verifier->others->pdata[i];
        if (json_equal(test->problem->json, problem))
            return test;
    }
    test_case *test = new_case(verifier, problem, steps, error);
    if (test)
        g_ptr_array_add(verifier->others, test);
    return test;
}

/* Tallies can only be compared where the reference advances every walker. So run the same program
 * on few walkers or, if it cannot serve another count, on all of them for few steps. */
static mb_status compare_tallies(mb_verifier *verifier, mb_queue *queue, mb_program *program,
                                 const json_t *knobs, const mb_plan *plan, mb_error *reason)
{
    const mb_workload *workload = verifier->workload;
    const test_case *full = verifier->full;
    json_auto_t *small =
        mb_json_with(full->problem->json, "walkers",
                     json_integer((json_int_t)awkward_count(workload, plan->width)));
    mb_plan small_plan;
    bool serves =
        mb_workload_check(workload, small, NULL, NULL) &&
        mb_workload_plan(workload, small, knobs, mb_queue_device(queue), &small_plan, NULL) &&
        strcmp(small_plan.options, plan->options) == 0;
    uint64_t few_steps = CLAMP((uint64_t)STEPS * MAX_WHOLE / full->typical->walkers, 9, STEPS);
    test_case *test =
        serves ? other_case(verifier, small, full->steps, reason)
               : other_case(verifier, full->problem->json, MIN(few_steps, full->steps), reason);
    g_autoptr(mb_instance) instance =
        test ? mb_instance_new(queue, program, workload, test->problem->json, knobs, reason) : NULL;
    mb_status status = instance ? advance(verifier, test, instance, reason) : MB_STATUS_FAILED;
    return status == MB_STATUS_OK ? compare_whole(verifier, test, reason) : status;
}

/* A built kernel may need so many registers that its groups must be smaller than the device's. Some
 * drivers abort when local memory overflows. */
mb_status mb_verify_built(const mb_workload *workload, mb_program *program, const mb_plan *plan,
                          const mb_device *device, mb_error *reason)
{
    mb_kernel_info info;
    if ((workload->check_kernel &&
         !workload->check_kernel(workload, program, plan->kernel, reason)) ||
        !mb_program_kernel_info(program, plan->kernel, &info, reason))
        return MB_STATUS_FAILED;
    if (plan->local > info.max_group) {
        mb_fail(reason, "work-group too large" MB_CAUSE "%zu, and the built kernel allows %zu",
                plan->local, info.max_group);
        return MB_STATUS_DECLINED;
    }
    mb_plan built = *plan;
    built.local_bytes += workload->kind == MB_OPERATOR ? info.local_bytes : 0;
    return mb_plan_fits(&built, device, reason) ? MB_STATUS_OK : MB_STATUS_DECLINED;
}

/* Find what an operator must give, unless that is known. */
static bool learn_operator(mb_verifier *verifier, mb_queue *queue, mb_error *error)
{
    if (verifier->workload->kind != MB_OPERATOR || verifier->operator_case)
        return true;
    const test_case *test = verifier->full;
    mb_operator_case *learnt = verifier->operator_case = g_new(mb_operator_case, 1);
    *learnt = (mb_operator_case){test->problem, test->typical, test->got, verifier->announce,
                                 .context = verifier->context};
    if (!mb_operator_learn(learnt, queue, error))
        g_clear_pointer(&verifier->operator_case, mb_operator_case_free);
    return verifier->operator_case != NULL;
}

static mb_status verify_walkers(mb_verifier *verifier, mb_instance *instance, mb_error *reason)
{
    const uint64_t width = mb_instance_host(instance)->plan->width;
    const mb_status status = advance(verifier, verifier->full, instance, reason);
    if (status != MB_STATUS_OK)
        return status;
    return needs_sampling(verifier, width) ? compare_samples(verifier, width, reason)
                                           : compare_whole(verifier, verifier->full, reason);
}

mb_status mb_verify_program(mb_verifier *verifier, mb_queue *queue, mb_program *program,
                            const json_t *knobs, mb_instance **instance, mb_error *reason)
{
    const mb_workload *workload = verifier->workload;
    const json_t *problem = verifier->full->problem->json;
    const mb_device *device = mb_queue_device(queue);
    mb_plan plan;
    *instance = NULL;
    verifier->exact = true;
    if (!mb_workload_plan(workload, problem, knobs, device, &plan, reason))
        return MB_STATUS_DECLINED;
    if (!learn_operator(verifier, queue, reason))
        return MB_STATUS_FAILED;
    mb_status status = mb_verify_built(workload, program, &plan, device, reason);
    if (status == MB_STATUS_OK && needs_sampling(verifier, plan.width))
        status = compare_tallies(verifier, queue, program, knobs, &plan, reason);
    if (status != MB_STATUS_OK)
        return status;

    g_autoptr(mb_instance) checked =
        mb_instance_new(queue, program, workload, problem, knobs, reason);
    if (!checked)
        return MB_STATUS_FAILED;
    status = workload->kind == MB_OPERATOR
                 ? mb_operator_verify(verifier->operator_case, checked, reason)
                 : verify_walkers(verifier, checked, reason);
    if (status == MB_STATUS_OK)
        *instance = g_steal_pointer(&checked);
    return status;
}

/* Huge walkers are taken as the last check left them, which is as typical as how they began. */
mb_instance *mb_verified_instance(const mb_verifier *verifier, mb_queue *queue, mb_program *program,
                                  const json_t *knobs, mb_error *error)
{
    const test_case *test = verifier->full;
    return mb_instance_holding(test->digest ? test->got : test->typical, queue, program,
                               test->problem, knobs, error);
}

uint64_t mb_verifier_bytes(const mb_verifier *verifier)
{
    return verifier->bytes;
}

mb_status mb_verify(mb_verifier *verifier, mb_queue *queue, const json_t *knobs, mb_error *reason)
{
    const json_t *problem = verifier->full->problem->json;
    mb_plan plan;
    if (!mb_workload_plan(verifier->workload, problem, knobs, mb_queue_device(queue), &plan,
                          reason))
        return MB_STATUS_DECLINED;
    g_autoptr(mb_program) program =
        mb_instance_build(queue, verifier->workload, problem, knobs, NULL, reason);
    if (!program)
        return MB_STATUS_BUILD_FAILED;
    g_autoptr(mb_instance) instance = NULL;
    return mb_verify_program(verifier, queue, program, knobs, &instance, reason);
}

mb_status mb_verify_launch(mb_verifier *verifier, mb_instance *instance, uint64_t steps,
                           mb_error *reason)
{
    if (verifier->workload->kind == MB_OPERATOR)
        return mb_operator_verify_again(verifier->operator_case, instance, reason);
    test_case *test = verifier->full;
    mb_error audit = {0};
    mb_state_clear_tallies(test->got);
    if (!mb_instance_save(instance, test->got, MB_TALLY, reason))
        return MB_STATUS_FAILED;
    if (mb_audit(test->problem, test->got, steps, &audit))
        return MB_STATUS_OK;
    mb_fail(reason,
            "wrong totals in a long launch" MB_CAUSE "after %" PRIu64 " steps, %s" MB_REMEDY
            "Shorter launches were right, so the driver may end long loops early, or a counter "
            "may overflow",
            steps, audit.text);
    return MB_STATUS_WRONG;
}

mb_status mb_verify_replay(mb_verifier *verifier, mb_instance *instance, mb_error *reason)
{
    test_case *test = verifier->full;
    if (verifier->workload->kind == MB_OPERATOR)
        return MB_STATUS_OK;
    if (!mb_instance_save(instance, test->got, MB_SUMMARY, reason))
        return MB_STATUS_FAILED;
    uint64_t steps = test->got->step - test->typical->step;
    if (!verifier->exact || test->digest || steps > MAX_REPLAY_WORK / test->problem->work)
        return MB_STATUS_OK;
    return compare_patch(verifier, test->typical->walkers, 2, steps, MB_SUMMARY, reason);
}
