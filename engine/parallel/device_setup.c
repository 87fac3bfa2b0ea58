#include "engine/parallel/device_setup.h"

#include "engine/base/clock.h"

/* Put a request, or null for none, to each rank, and return the array of their answers. */
static json_t *ask_ranks(mb_ranks *ranks, const json_t *requests, mb_error *error)
{
    const int count = ranks->service.ranks;
    for (int rank = 1; rank < count; rank++)
        if (json_is_object(json_array_get(requests, (size_t)rank)))
            mb_communicator_send_json(ranks->communicator, rank,
                                      json_array_get(requests, (size_t)rank));
    json_auto_t *answers = json_array();
    for (int rank = 0; rank < count; rank++) {
        const json_t *request = json_array_get(requests, (size_t)rank);
        json_array_append_new(
            answers, !json_is_object(request) ? json_null()
                     : rank == 0              ? mb_rank_service_answer(&ranks->service, request)
                                 : mb_communicator_receive_json(ranks->communicator, rank));
    }
    for (size_t rank = 0; rank < json_array_size(answers); rank++) {
        const json_t *answer = json_array_get(answers, rank);
        if (!mb_int(answer, "fault"))
            continue;
        mb_error_from_json(error, answer);
        if (count > 1)
            mb_error_prefix(error, "rank %zu on %s: ", rank,
                            mb_text(json_array_get(ranks->info, rank), "host"));
        return NULL;
    }
    return json_incref(answers);
}

/* The number of ranks that have the same host and the same processors as this one. */
static int count_sharers(const json_t *info, size_t rank)
{
    int count = 0;
    for (size_t i = 0; i < json_array_size(info); i++)
        count += json_equal(json_array_get(info, i), json_array_get(info, rank));
    return count;
}

/* Show each notice once, however many ranks have it. */
static void notify_once(const mb_ranks *ranks, GHashTable *shown, const char *text)
{
    if (*text && g_hash_table_add(shown, g_strdup(text)))
        mb_notify(ranks->service.hooks.warnings, "%s", text);
}

GArray *mb_gather_offers(mb_ranks *ranks, const mb_run_spec *spec, mb_error *error)
{
    g_autoptr(GHashTable) shown = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    if (ranks->communicator)
        ranks->communicator->set_deadline(mb_real(spec->values, "run_deadline"));
    json_auto_t *requests = json_array();
    for (size_t rank = 0; rank < (size_t)ranks->service.ranks; rank++)
        json_array_append_new(requests,
                              json_pack("{ss sO si}", "op", "offer", "values", spec->values,
                                        "sharers", count_sharers(ranks->info, rank)));
    json_auto_t *answers = ask_ranks(ranks, requests, error);
    GArray *offers = answers ? g_array_new(FALSE, FALSE, sizeof(mb_rank_device)) : NULL;
    for (size_t rank = 0; rank < json_array_size(answers); rank++) {
        const json_t *each = json_array_get(answers, rank);
        gsize size = 0;
        g_autofree guchar *bytes = g_base64_decode(mb_text(each, "offers"), &size);
        g_array_append_vals(offers, bytes, (guint)(size / sizeof(mb_rank_device)));
        notify_once(ranks, shown, mb_text(each, "notice"));
    }
    return offers;
}

bool mb_drop_unsupported(const mb_ranks *ranks, const mb_run_spec *spec, GArray *offers,
                         mb_error *error)
{
    g_autoptr(GHashTable) shown = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    mb_error reason = {0};
    bool any = false;
    for (guint i = 0; i < offers->len; i++)
        any |= mb_workload_supported(spec->workload, spec->problem,
                                     &g_array_index(offers, mb_rank_device, i).device, &reason);
    if (!any)
        return mb_error_copy(error, &reason) || mb_error_in_section(error, "problem");
    for (guint i = offers->len; i-- > 0;) {
        const mb_rank_device *rank_device = &g_array_index(offers, mb_rank_device, i);
        if (mb_workload_supported(spec->workload, spec->problem, &rank_device->device, &reason))
            continue;
        g_autofree char *text =
            g_strdup_printf("%s is left out. %s", rank_device->device.label, reason.text);
        notify_once(ranks, shown, text);
        g_array_remove_index(offers, i);
    }
    return true;
}

/* The task list in the request for this device's rank. The request begins as a copy of `common`. */
static json_t *tasks_of(json_t *requests, const mb_rank_device *rank_device, const json_t *common)
{
    while (json_array_size(requests) <= (size_t)rank_device->rank)
        json_array_append_new(requests, json_null());
    if (json_is_null(json_array_get(requests, (size_t)rank_device->rank)))
        json_array_set_new(requests, (size_t)rank_device->rank,
                           mb_json_with(common, "tasks", json_array()));
    return json_object_get(json_array_get(requests, (size_t)rank_device->rank), "tasks");
}

/* Take the next item from an array in the answer of this device's rank. A new reference. */
static json_t *take_result(const json_t *answers, const mb_rank_device *rank_device,
                           const char *member)
{
    json_t *results = json_object_get(json_array_get(answers, (size_t)rank_device->rank), member);
    json_t *first = json_incref(json_array_get(results, 0));
    json_array_remove(results, 0);
    return first;
}

/* Only now may a card be opened, since one in exclusive mode admits a single rank. */
static bool probe_rank_devices(mb_ranks *ranks, const mb_run_spec *spec,
                               mb_rank_device *rank_devices, size_t count, mb_error *error)
{
    json_auto_t *common = json_pack("{ss sO}", "op", "probe", "values", spec->values);
    json_auto_t *requests = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(tasks_of(requests, &rank_devices[i], common),
                              json_pack("{si}", "device", rank_devices[i].device.index));
    json_auto_t *answers = ask_ranks(ranks, requests, error);
    for (size_t i = 0; answers && i < count; i++) {
        json_auto_t *flag = take_result(answers, &rank_devices[i], "image_r");
        rank_devices[i].device.image_r = json_is_true(flag);
    }
    return answers != NULL;
}

GArray *mb_assign_devices(mb_ranks *ranks, const mb_run_spec *spec, const GArray *offers,
                          mb_error *error)
{
    g_autoptr(GArray) rank_devices = mb_rank_devices_assign(offers);
    int idle = ranks->service.ranks - 1;
    for (guint i = 1; i < rank_devices->len; i++)
        idle -= g_array_index(rank_devices, mb_rank_device, i).rank !=
                g_array_index(rank_devices, mb_rank_device, i - 1).rank;
    if (idle > 0)
        mb_notify(ranks->service.hooks.warnings,
                  "%d of %d ranks found no free device. Start one rank for each", idle,
                  ranks->service.ranks);
    g_array_set_size(rank_devices, (guint)MIN(rank_devices->len, mb_int(spec->problem, "walkers")));
    return probe_rank_devices(ranks, spec, &g_array_index(rank_devices, mb_rank_device, 0),
                              rank_devices->len, error)
               ? g_steal_pointer(&rank_devices)
               : NULL;
}

json_t *mb_equal_share(const json_t *problem, size_t count)
{
    json_int_t walkers = (mb_int(problem, "walkers") - 1) / (json_int_t)count + 1;
    return mb_json_with(problem, "walkers", json_integer(walkers));
}

static json_t *request_of(const char *op, const mb_run_spec *spec, json_t *problem)
{
    return json_pack("{ss sO ss so}", "op", op, "values", spec->values, "workload",
                     spec->workload->name, "problem", problem);
}

/* Once an identical device has its knobs, the space is narrowed to them, so they are only
 * verified. */
static json_t *narrowed(json_t *space, const json_t *knobs)
{
    if (json_is_null(knobs))
        return json_incref(space);
    json_t *only = json_object();
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach ((json_t *)knobs, name, value)
        json_object_set_new(only, name, json_pack("[O]", value));
    return mb_json_with(space, "only", only);
}

static json_t *choose_request(const mb_run_spec *spec, json_t *problem,
                              const mb_variant_policy *policy)
{
    json_t *request = request_of("choose", spec, problem);
    const char *command = policy->tuning_command;
    json_object_set_new(request, "tuning_command",
                        mb_json_string(command ? command : "'muca-bench tune' on its config"));
    json_object_set_new(request, "defer_tuning", json_boolean(policy->defer_tuning));
    json_object_set_new(request, "retune", json_boolean(policy->retune));
    return request;
}

json_t *mb_choose_device_variants(mb_ranks *ranks, const mb_run_spec *spec,
                                  const mb_rank_device *rank_devices, size_t count,
                                  mb_variant_policy *policy, mb_error *error)
{
    json_auto_t *common = choose_request(spec, mb_equal_share(spec->problem, count), policy);
    g_autofree size_t *first_identical = mb_rank_devices_first_identical(rank_devices, count);
    size_t turn_count = 0;
    g_autofree size_t *turns =
        mb_rank_devices_schedule(rank_devices, first_identical, count, &turn_count);
    json_auto_t *variants = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(variants, json_null());
    policy->untuned = policy->borrowed = false;
    for (size_t turn = 0; turn < turn_count; turn++) {
        if (policy->until) /* as a duration, since every node has its own clock */
            json_object_set_new(
                common, "seconds",
                json_real((policy->until - mb_now()) / (double)(turn_count - turn)));
        json_auto_t *requests = json_array();
        for (size_t i = 0; i < count; i++)
            if (turns[i] == turn)
                json_array_append_new(
                    tasks_of(requests, &rank_devices[i], common),
                    json_pack("{si so}", "device", rank_devices[i].device.index, "space",
                              narrowed(spec->space, json_array_get(variants, first_identical[i]))));
        json_auto_t *answers = ask_ranks(ranks, requests, error);
        if (!answers)
            return NULL;
        for (size_t i = 0; i < count; i++) {
            if (turns[i] != turn)
                continue;
            json_array_set_new(variants, i, take_result(answers, &rank_devices[i], "knobs"));
            const json_t *answer = json_array_get(answers, (size_t)rank_devices[i].rank);
            policy->untuned |= mb_flag(answer, "untuned");
            policy->borrowed |= mb_flag(answer, "borrowed");
        }
    }
    return json_incref(variants);
}

mb_all_devices *mb_start_devices(mb_ranks *ranks, const mb_run_spec *spec,
                                 const mb_rank_device *rank_devices, const json_t *variants)
{
    const size_t count = json_array_size(variants);
    json_auto_t *share = mb_equal_share(spec->problem, count);
    json_auto_t *common = request_of("serve", spec, json_deep_copy(spec->problem));
    json_object_set(common, "verified", json_object_get(share, "walkers"));
    json_auto_t *requests = json_pack("[o]", mb_json_with(common, "tasks", json_array()));
    g_autofree size_t *device_counts = g_new0(size_t, ranks->service.ranks);
    for (size_t i = 0; i < count; i++) {
        json_array_append_new(tasks_of(requests, &rank_devices[i], common),
                              json_pack("{si sO}", "device", rank_devices[i].device.index, "knobs",
                                        json_array_get(variants, i)));
        device_counts[rank_devices[i].rank]++;
    }
    for (int rank = 1; rank < ranks->service.ranks; rank++)
        if (device_counts[rank] > 0)
            mb_communicator_send_json(ranks->communicator, rank,
                                      json_array_get(requests, (size_t)rank));
    return mb_all_devices_new(mb_rank_service_devices(&ranks->service, json_array_get(requests, 0)),
                              ranks->communicator, device_counts);
}
