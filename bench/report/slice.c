#include "bench/report/slice.h"

#include <inttypes.h>
#include <string.h>

static bool comparable(const json_t *candidate)
{
    return mb_candidate_ok(candidate) && !mb_is(candidate, "phase", "final") &&
           !mb_candidate_scans(candidate);
}

static char *held_fixed(const json_t *candidate, const char *const *knobs)
{
    g_autofree char *others = mb_candidate_knobs(candidate, knobs);
    return g_strdup_printf("%s%swalkers=%" PRId64, others, *others ? ", " : "",
                           mb_int(candidate, "walkers"));
}

static bool has_phase(const mb_job *job, const char *phase)
{
    for (size_t i = 0; i < job->candidates->len; i++)
        if (mb_is(job->candidates->pdata[i], "phase", phase) &&
            comparable(job->candidates->pdata[i]))
            return true;
    return false;
}

static bool covers(const GPtrArray *candidates, const json_t *candidate, const char *const *knobs)
{
    const json_t *values = json_object_get(candidate, "knobs");
    for (size_t i = 0; i < candidates->len; i++) {
        const json_t *known = json_object_get(candidates->pdata[i], "knobs");
        const char *const *knob = knobs;
        while (*knob && json_equal(json_object_get(known, *knob), json_object_get(values, *knob)))
            knob++;
        if (!*knob)
            return true;
    }
    return false;
}

/* What the most distinct candidates of `phase`, or of any if it is NULL, hold fixed. */
static char *commonest(const mb_job *job, const char *phase, const char *const *knobs)
{
    g_autoptr(GHashTable) groups =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    char *best = NULL;
    unsigned most = 0;
    for (size_t i = 0; i < job->candidates->len; i++) {
        json_t *candidate = job->candidates->pdata[i];
        if ((phase && !mb_is(candidate, "phase", phase)) || !comparable(candidate))
            continue;
        g_autofree char *held = held_fixed(candidate, knobs);
        GPtrArray *group = g_hash_table_lookup(groups, held);
        if (!group) {
            group = g_ptr_array_new();
            g_hash_table_insert(groups, g_strdup(held), group);
        }
        if (!covers(group, candidate, knobs))
            g_ptr_array_add(group, candidate);
        if (group->len > most) {
            most = group->len;
            g_free(best);
            best = g_steal_pointer(&held);
        }
    }
    return best;
}

static bool shares(const json_t *candidate, const json_t *model, const char *const *knobs)
{
    const json_t *values = json_object_get(candidate, "knobs");
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach (json_object_get(model, "knobs"), key, value)
        if (!g_strv_contains(knobs, key) && !json_equal(json_object_get(values, key), value))
            return false;
    return mb_int(candidate, "walkers") == mb_int(model, "walkers");
}

static const json_t *first_holding(const mb_job *job, const char *held, const char *const *knobs)
{
    for (size_t i = 0; held && i < job->candidates->len; i++) {
        g_autofree char *own = held_fixed(job->candidates->pdata[i], knobs);
        if (strcmp(own, held) == 0)
            return job->candidates->pdata[i];
    }
    return NULL;
}

mb_slice *mb_slice_new(const mb_job *job, const char *phase, const char *const *knobs)
{
    g_autoptr(mb_slice) slice = g_new(mb_slice, 1);
    *slice = (mb_slice){g_ptr_array_new(), g_ptr_array_new(),
                        commonest(job, has_phase(job, phase) ? phase : NULL, knobs)};
    const json_t *model = first_holding(job, slice->held, knobs);
    for (size_t i = 0; model && i < job->candidates->len; i++) {
        json_t *candidate = job->candidates->pdata[i];
        if (shares(candidate, model, knobs) && comparable(candidate) &&
            !covers(slice->alike, candidate, knobs))
            g_ptr_array_add(slice->alike, candidate);
    }
    for (size_t i = 0; i < job->candidates->len; i++) {
        json_t *candidate = job->candidates->pdata[i];
        if (mb_is(candidate, "phase", phase) && comparable(candidate) &&
            !covers(slice->alike, candidate, knobs) && !covers(slice->unlike, candidate, knobs))
            g_ptr_array_add(slice->unlike, candidate);
    }
    return slice->alike->len + slice->unlike->len >= 2 ? g_steal_pointer(&slice) : NULL;
}

void mb_slice_free(mb_slice *slice)
{
    if (!slice)
        return;
    g_ptr_array_unref(slice->alike);
    g_ptr_array_unref(slice->unlike);
    g_free(slice->held);
    g_free(slice);
}
