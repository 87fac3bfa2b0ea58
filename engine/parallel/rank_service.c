#include "engine/parallel/rank_service.h"

#include "engine/base/clock.h"
#include "engine/device/select.h"
#include "engine/device/topology.h"
#include "engine/device/visibility_masks.h"
#include "engine/parallel/device_assignment.h"

#include <string.h>

static void add_offer(GArray *offers, const mb_rank_service *service, const mb_device *device,
                      bool one_of)
{
    g_autofree char *masks = mb_masks_text(device->vendor);
    g_autofree char *mask = g_compute_checksum_for_string(G_CHECKSUM_MD5, masks ? masks : "", -1);
    mb_rank_device rank_device = {service->rank, .device = *device,
                                  .distance = mb_numa_distance(device), .one_of = one_of};
    rank_device.device.handle = NULL;
    g_strlcpy(rank_device.host, g_get_host_name(), sizeof rank_device.host);
    g_strlcpy(rank_device.mask, mask, sizeof rank_device.mask);
    g_array_append_val(offers, rank_device);
}

static bool is_peer(const mb_device *device, const mb_device *best)
{
    return device != best && device->type == MB_GPU && best->type == MB_GPU &&
           device->integrated == best->integrated && strcmp(device->platform, best->platform) == 0;
}

static json_t *offer_answer(const GArray *offers, const char *notice)
{
    g_autofree char *encoded =
        g_base64_encode((guchar *)offers->data, offers->len * sizeof(mb_rank_device));
    return json_pack("{ss so}", "offers", encoded, "notice", mb_json_string(notice));
}

static json_t *offer(mb_rank_service *service, const json_t *request)
{
    g_autoptr(GArray) offers = g_array_new(FALSE, FALSE, sizeof(mb_rank_device));
    if (service->guest.device) {
        add_offer(offers, service, service->guest.device, false);
        return offer_answer(offers, NULL);
    }
    mb_error error = {0};
    g_auto(mb_selection) chosen = {0};
    mb_limit_cpu_threads((unsigned)mb_int(request, "sharers"));
    if (!mb_devices_find(&service->devices, &error) ||
        !mb_select_configured(&service->devices, json_object_get(request, "values"), &chosen,
                              &error))
        return mb_error_json(&error);

    /* Every rank's best device may be the same one, so `any` then means any device like it. */
    bool one_of = service->ranks > 1 && g_ascii_strcasecmp(chosen.selector, "any") == 0;
    for (guint i = 0; i < chosen.devices->len; i++)
        add_offer(offers, service, chosen.devices->pdata[i], one_of);
    for (size_t i = 0; one_of && i < service->devices.count; i++)
        if (is_peer(&service->devices.items[i], chosen.devices->pdata[0]))
            add_offer(offers, service, &service->devices.items[i], true);
    return offer_answer(offers, chosen.notice);
}

static const mb_workload *workload_of(const mb_rank_service *service, const json_t *request)
{
    return service->guest.workload ? service->guest.workload
                                   : service->hooks.workload_named(mb_text(request, "workload"));
}

static mb_device *device_of(const mb_rank_service *service, const json_t *task)
{
    return &service->devices.items[mb_int(task, "device")];
}

static json_t *probe(const mb_rank_service *service, const json_t *request)
{
    json_t *flags = json_array();
    size_t i = 0;
    const json_t *task = NULL;
    json_array_foreach (json_object_get(request, "tasks"), i, task) {
        mb_device *device = device_of(service, task);
        mb_device_probe_images(device);
        json_array_append_new(flags, json_boolean(device->image_r));
    }
    return json_pack("{so}", "image_r", flags);
}

typedef struct {
    const mb_rank_hooks *hooks;
    mb_variant_request request;
    GThread *thread;
    mb_error error;
} choice_task;

static void *choose_for_device(void *data)
{
    choice_task *self = data;
    return self->hooks->choose_variant(self->hooks->context, &self->request, &self->error);
}

/* The first task stays on the caller's thread. */
static json_t *choose(const mb_rank_service *service, const json_t *request)
{
    const json_t *tasks = json_object_get(request, "tasks");
    const json_t *seconds = json_object_get(request, "seconds");
    const size_t count = json_array_size(tasks);
    g_autofree choice_task *all = g_new0(choice_task, count);
    for (size_t i = 0; i < count; i++) {
        const json_t *task = json_array_get(tasks, i);
        all[i].hooks = &service->hooks;
        all[i].request =
            (mb_variant_request){.workload = workload_of(service, request),
                                 .space = json_object_get(task, "space"),
                                 .problem = json_object_get(request, "problem"),
                                 .device = device_of(service, task),
                                 .values = json_object_get(request, "values"),
                                 .tuning_command = mb_text(request, "tuning_command"),
                                 .until = seconds ? mb_now() + json_number_value(seconds) : 0,
                                 .defer_tuning = mb_flag(request, "defer_tuning"),
                                 .retune = mb_flag(request, "retune")};
        all[i].thread = i ? g_thread_new("choose", choose_for_device, &all[i]) : NULL;
    }
    json_auto_t *knobs = json_array();
    const mb_error *first = NULL;
    bool untuned = false, borrowed = false;
    for (size_t i = 0; i < count; i++) {
        json_auto_t *choice = i ? g_thread_join(all[i].thread) : choose_for_device(&all[i]);
        if (json_array_append(knobs, json_object_get(choice, "knobs")) != 0 && !first)
            first = &all[i].error;
        untuned |= mb_flag(choice, "untuned");
        borrowed |= mb_flag(choice, "borrowed");
    }
    return first
               ? mb_error_json(first)
               : json_pack("{sO sb sb}", "knobs", knobs, "untuned", untuned, "borrowed", borrowed);
}

json_t *mb_rank_service_answer(mb_rank_service *service, const json_t *request)
{
    if (mb_is(request, "op", "offer"))
        return offer(service, request);
    return mb_is(request, "op", "probe") ? probe(service, request) : choose(service, request);
}

mb_local_devices *mb_rank_service_devices(const mb_rank_service *service, const json_t *request)
{
    const json_t *values = json_object_get(request, "values");
    mb_local_devices *local_devices = mb_local_devices_new(
        workload_of(service, request), json_object_get(request, "problem"),
        (mb_deadlines){service->hooks.alarm, mb_real(values, "compile_deadline"),
                       mb_real(values, "run_deadline")});
    size_t i = 0;
    const json_t *task = NULL;
    json_array_foreach (json_object_get(request, "tasks"), i, task)
        mb_local_devices_add(local_devices, device_of(service, task),
                             json_object_get(task, "knobs"), (uint64_t)mb_int(request, "verified"),
                             !service->guest.device);
    return local_devices;
}
