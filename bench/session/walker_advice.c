#include "bench/session/walker_advice.h"

#include "engine/simulate/quicker_count.h"
#include "engine/tune/records/winner_store.h"

#include <inttypes.h>
#include <math.h>

/* In results/reference-h100, the time of a step begins to grow at 190 to 290 work-items for each
 * compute unit. That is about half of the saturation, where the last tenth of the rate is won. */
static const double GPU_ITEMS_PER_UNIT = 256, GPU_PART_OF_SATURATION = 0.5;

/* A benchmark's winner counts too, which lacks the settings that the method has filled in. */
static bool same_kernel(const mb_session *session, const json_t *key, const json_t *entry)
{
    size_t i = 0;
    const json_t *compiled = NULL;
    json_array_foreach (json_object_get(key, "compiled"), i, compiled) {
        const char *name = json_string_value(compiled);
        const json_t *theirs = json_object_get(json_object_get(entry, "problem"), name);
        if (!json_equal(theirs, json_object_get(session->run->problem, name)) &&
            !json_equal(theirs, json_object_get(session->given, name)))
            return false;
    }
    return true;
}

/* The stored winner of this problem and device that has a saturation, or NULL. It is borrowed. */
static const json_t *saturated_winner(const mb_session *session, const json_t *entries,
                                      const mb_device *device)
{
    json_auto_t *key = mb_store_key(session->run->workload, session->run->problem, device, "");
    json_auto_t *nearest = mb_store_nearest(entries, key, json_array_size(entries));
    size_t i = 0;
    const json_t *entry = NULL;
    json_array_foreach (nearest, i, entry)
        if (mb_int(entry, "saturation") > 0 && mb_int(entry, "global") > 0 &&
            same_kernel(session, key, entry))
            return entry;
    return NULL;
}

/* A CPU is full with a work-group on each core. The winner's may be wider than the run's, and then
 * uses more of a core's vectors. A GPU's saturation is carried over in work-items, because a
 * variant for few walkers gives each work-item fewer. */
static double walkers_to_fill(const mb_device *device, const mb_plan *plan, double share,
                              const json_t *winner)
{
    const double per_group =
        plan->width > 1 ? (double)plan->width : share / (double)mb_plan_groups(plan);
    const double on_every_unit = device->units * per_group;
    const double saturation = winner ? mb_real(winner, "saturation") : 0;
    const double items_per_walker =
        winner ? mb_real(winner, "global") / (double)mb_store_walkers(winner) : 0;
    if (device->type != MB_GPU) {
        const double widest = winner ? mb_real(winner, "local") / items_per_walker : 0;
        return fmax(on_every_unit, fmin(saturation, device->units * widest));
    }
    const double items = winner ? GPU_PART_OF_SATURATION * saturation * items_per_walker
                                : GPU_ITEMS_PER_UNIT * device->units;
    return fmax(on_every_unit, items * per_group / (double)plan->local);
}

static const mb_device *device_at(const mb_session *session, size_t i)
{
    return &g_array_index(session->rank_devices, mb_rank_device, i).device;
}

/* The walkers that fill all of the session's devices, or 0 if that is unknown. */
static double walkers_to_fill_all(const mb_session *session)
{
    const mb_run *run = session->run;
    const size_t count = json_array_size(session->devices);
    json_auto_t *share = mb_equal_share(run->problem, count);
    json_auto_t *entries = mb_store_list();
    double full = 0;
    for (size_t i = 0; i < count; i++) {
        const mb_device *device = device_at(session, i);
        const json_t *knobs = json_object_get(json_array_get(session->devices, i), "knobs");
        mb_plan plan;
        if (!mb_workload_plan(run->workload, share, knobs, device, &plan, NULL))
            return 0;
        full += walkers_to_fill(device, &plan, mb_real(share, "walkers"),
                                saturated_winner(session, entries, device));
    }
    return full;
}

/* Whether a new run with this count would be accepted, and would use every device. */
static bool can_run(const mb_session *session, uint64_t walkers)
{
    const mb_workload *workload = session->run->workload;
    const mb_setting *setting = mb_setting_named(workload->settings, "walkers");
    const size_t count = json_array_size(session->devices);
    if ((double)walkers > setting->high || (double)walkers < fmax(setting->low, (double)count))
        return false;
    json_auto_t *given = mb_json_with(session->given, "walkers", json_integer((json_int_t)walkers));
    mb_error refusal = {0};
    json_auto_t *problem = mb_simulated_problem(workload, given, session->settings, &refusal);
    return problem && mb_workload_check(workload, problem, NULL, &refusal) &&
           mb_session_fits(session, problem, count, &refusal);
}

static mb_quicker_count quicker_count(const mb_session *session, mb_step_split split, double full)
{
    const uint64_t walkers = session->run->typed_problem->walkers;
    for (;;) {
        const mb_quicker_count quicker = mb_quicker_count_of(&split, walkers, full);
        if (!quicker.walkers || can_run(session, quicker.walkers))
            return quicker;
        if (quicker.walkers > walkers)
            split.most_walkers = quicker.walkers - 1;
        else
            split.fewest_walkers = quicker.walkers + 1;
    }
}

void mb_advise_on_walkers(const mb_session *session, const mb_findings *findings)
{
    const mb_run *run = session->run;
    mb_step_split split = {0};
    if (findings->failure.fault || !session->devices || !run->method->split_steps ||
        !run->method->split_steps(run->method_data, &split))
        return;
    const double full = walkers_to_fill_all(session);
    const mb_quicker_count quicker =
        full > 0 ? quicker_count(session, split, full) : (mb_quicker_count){0};
    if (!quicker.walkers)
        return;
    const uint64_t walkers = run->typed_problem->walkers;
    const bool several = json_array_size(session->devices) > 1;
    g_autoptr(GString) text = g_string_new("");
    if (quicker.walkers > walkers)
        g_string_printf(text, "The %s far from full: %" PRIu64 " walkers use about %.2g%% of %s",
                        several ? "devices were" : "device was", walkers,
                        100 * (double)walkers / full, several ? "them" : "it");
    else
        g_string_printf(text,
                        "The %s fewer than %" PRIu64 " walkers, and each walker costs steps "
                        "before production",
                        several ? "devices need" : "device needs", walkers);
    g_autofree char *own = session->study
                               ? g_strdup_printf("by_size.%" PRId64 ".", mb_int(run->problem, "L"))
                               : g_strdup("");
    g_string_append_printf(text, ". A new run with %sproblem.walkers=%" PRIu64, own,
                           quicker.walkers);
    if (split.length_setting)
        g_string_append_printf(text, " and %ssimulation.%s=%" PRIu64, own, split.length_setting,
                               quicker.length);
    if (split.target_error > 0)
        g_string_append_printf(text, " and %ssimulation.target_error=%.2g", own,
                               split.target_error);
    mb_notify(session->listener->warnings, "%s would reach the same errors about %.*f times sooner",
              text->str, quicker.gain < 10, quicker.gain);
}
