#include "cuda/verify.h"

#include "engine/workload/workload.h"

enum { FEW_WALKERS = 2 * MB_CUDA_BLOCK + 37, PATCH = 32, PATCHES = 8 };

/* These begin and end at each place in a block of random words. */
static const uint64_t LAUNCHES[] = {1, 6, 7, 2, 7, 308};

static mb_status wrong(mb_error *reason, const char *cause)
{
    mb_error_blame(reason, "%s", cause);
    return MB_STATUS_WRONG;
}

mb_status mb_cuda_audit(const mb_cuda_start *start, const mb_state *got, uint64_t steps,
                        mb_error *reason)
{
    return mb_audit(start->problem, got, steps, reason) ? MB_STATUS_OK
                                                        : wrong(reason, "wrong totals");
}

static mb_status compare(const mb_cuda_start *start, const mb_state *got, uint64_t offset,
                         uint64_t count, mb_error *reason)
{
    g_autoptr(mb_state) expected = mb_state_slice(start->state, offset, count, reason);
    g_autoptr(mb_state) patch = mb_state_slice(got, offset, count, reason);
    if (!expected || !patch)
        return MB_STATUS_FAILED;
    mb_reference(start->problem, expected, got->step - start->state->step);
    const unsigned roles = MB_LATTICE | MB_SUMMARY | (count == got->walkers ? MB_TALLY : 0);
    return mb_agree(start->problem, expected, patch, roles, reason)
               ? MB_STATUS_OK
               : wrong(reason, "differs from the reference");
}

static mb_status run_and_compare(const mb_cuda_kernel *kernel, const mb_cuda_start *start,
                                 mb_error *reason)
{
    const uint64_t count = start->state->walkers;
    g_autoptr(mb_state) got = mb_blank_state(start->problem, MB_EVERYTHING, reason);
    g_autoptr(mb_cuda_walkers) walkers = got ? mb_cuda_walkers_new(kernel, start, reason) : NULL;
    if (!walkers)
        return MB_STATUS_FAILED;
    for (size_t i = 0; i < G_N_ELEMENTS(LAUNCHES); i++) {
        mb_timing timing;
        if (!mb_cuda_launch(walkers, MIN(LAUNCHES[i], mb_cuda_max_steps(kernel, start)), got,
                            &timing, reason))
            return MB_STATUS_FAILED;
    }
    if (!mb_cuda_save(walkers, got, reason))
        return MB_STATUS_FAILED;
    mb_status status = mb_cuda_audit(start, got, got->step - start->state->step, reason);
    if (count <= FEW_WALKERS)
        return status == MB_STATUS_OK ? compare(start, got, 0, count, reason) : status;
    for (uint64_t i = 0; i < PATCHES && status == MB_STATUS_OK; i++)
        status = compare(start, got, i * (count - PATCH) / (PATCHES - 1), PATCH, reason);
    return status;
}

mb_status mb_cuda_verify(const mb_cuda_kernel *kernel, const mb_cuda_start *full, mb_error *reason)
{
    json_auto_t *problem = mb_json_with(full->problem->json, "walkers", json_integer(FEW_WALKERS));
    g_autoptr(mb_cuda_start) few = mb_cuda_start_new(problem, reason);
    const mb_status status = few ? run_and_compare(kernel, few, reason) : MB_STATUS_FAILED;
    return status == MB_STATUS_OK ? run_and_compare(kernel, full, reason) : status;
}
