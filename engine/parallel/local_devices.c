#include "engine/parallel/local_devices.h"

#include "engine/base/ticker.h"
#include "engine/parallel/device_runner.h"

/* A hand, and the thread that drives it if there are several. */
typedef struct {
    mb_device_runner runner;
    void (*task)(mb_device_runner *runner); /* NULL ends the thread */
    GThread *thread;
    GAsyncQueue *wake, *done;
} member;

struct mb_local_devices {
    const mb_workload *workload;
    json_t *problem;
    mb_deadlines patience;
    GPtrArray *members;
    mb_ticker *watchdog;
    mb_state *state;
};

static void *drive(void *data)
{
    member *self = data;
    while (g_async_queue_pop(self->wake) && self->task) {
        self->task(&self->runner);
        g_async_queue_push(self->done, self);
    }
    return NULL;
}

static void wake(member *self, void (*task)(mb_device_runner *runner))
{
    self->task = task;
    g_async_queue_push(self->wake, self);
}

static void free_member(void *data)
{
    member *self = data;
    if (self->thread) {
        wake(self, NULL);
        g_thread_join(self->thread);
    }
    g_async_queue_unref(self->wake);
    g_async_queue_unref(self->done);
    mb_device_runner_clear(&self->runner);
    g_free(self);
}

static mb_device_runner *runner_at(const mb_local_devices *local_devices, size_t index)
{
    return &((member *)local_devices->members->pdata[index])->runner;
}

mb_local_devices *mb_local_devices_new(const mb_workload *workload, const json_t *problem,
                                       mb_deadlines patience)
{
    mb_local_devices *local_devices = g_new(mb_local_devices, 1);
    *local_devices = (mb_local_devices){workload, json_deep_copy(problem), patience,
                                        .members = g_ptr_array_new_with_free_func(free_member)};
    return local_devices;
}

void mb_local_devices_add(mb_local_devices *local_devices, const mb_device *device,
                          const json_t *knobs, uint64_t verified)
{
    member *added = g_new0(member, 1);
    added->runner = (mb_device_runner){.workload = local_devices->workload,
                                       .problem = local_devices->problem,
                                       .patience = &local_devices->patience,
                                       .device = device,
                                       .knobs = json_deep_copy(knobs),
                                       .verified = verified};
    added->wake = g_async_queue_new();
    added->done = g_async_queue_new();
    g_ptr_array_add(local_devices->members, added);
}

mb_local_devices *mb_local_devices_of(mb_instance *instance)
{
    mb_local_devices *local_devices = mb_local_devices_new(NULL, NULL, (mb_deadlines){0});
    mb_local_devices_add(local_devices, NULL, NULL, 0);
    runner_at(local_devices, 0)->instance = instance;
    return local_devices;
}

void mb_local_devices_free(mb_local_devices *local_devices)
{
    if (!local_devices)
        return;
    mb_ticker_stop(local_devices->watchdog);
    g_ptr_array_unref(local_devices->members);
    json_decref(local_devices->problem);
    g_free(local_devices);
}

size_t mb_local_devices_count(const mb_local_devices *local_devices)
{
    return local_devices->members->len;
}

mb_device_capacity mb_local_devices_capacity(const mb_local_devices *local_devices, size_t index)
{
    return mb_device_runner_capacity(runner_at(local_devices, index));
}

static bool all_runners(const mb_local_devices *local_devices,
                        void (*task)(mb_device_runner *runner), mb_error *error)
{
    const size_t count = mb_local_devices_count(local_devices);
    if (count == 1)
        task(runner_at(local_devices, 0));
    for (size_t i = 0; count > 1 && i < count; i++) {
        member *each = local_devices->members->pdata[i];
        if (!each->thread)
            each->thread = g_thread_new("device", drive, each);
        wake(each, task);
    }
    for (size_t i = 0; count > 1 && i < count; i++)
        g_async_queue_pop(((member *)local_devices->members->pdata[i])->done);
    for (size_t i = 0; i < count; i++) {
        const mb_device_runner *runner = runner_at(local_devices, i);
        if (runner->error.fault && runner->device)
            return mb_fail(error, "%s: %s", runner->device->label, runner->error.text);
        if (runner->error.fault)
            return mb_fail(error, "%s", runner->error.text);
    }
    return true;
}

static void watch(void *local_devices)
{
    for (size_t i = 0; i < mb_local_devices_count(local_devices); i++)
        mb_device_runner_watch(runner_at(local_devices, i));
}

bool mb_local_devices_distribute(mb_local_devices *local_devices, mb_state *state,
                                 const uint64_t *shares, mb_error *error)
{
    if (local_devices->patience.alarm && !local_devices->watchdog)
        local_devices->watchdog = mb_ticker_start(watch, local_devices);
    local_devices->state = state;
    uint64_t offset = 0;
    for (size_t i = 0; i < mb_local_devices_count(local_devices); offset += shares[i++]) {
        mb_device_runner *runner = runner_at(local_devices, i);
        mb_state_free(g_steal_pointer(&runner->view));
        runner->state = shares[i] ? state : NULL;
        if (!runner->state || shares[i] == state->walkers)
            continue;
        runner->state = runner->view = mb_state_view(state, offset, shares[i], error);
        if (!runner->view)
            return false;
    }
    return all_runners(local_devices, mb_device_runner_prepare, error);
}

bool mb_local_devices_work(mb_local_devices *local_devices, mb_step_request order,
                           mb_device_elapsed *elapsed_times, mb_error *error)
{
    for (size_t i = 0; i < mb_local_devices_count(local_devices); i++) {
        mb_device_runner *runner = runner_at(local_devices, i);
        runner->order = order;
        if (runner->view)
            runner->view->step = local_devices->state->step;
    }
    if (!all_runners(local_devices, mb_device_runner_work, error))
        return false;
    for (size_t i = 0; i < mb_local_devices_count(local_devices); i++) {
        const mb_device_runner *runner = runner_at(local_devices, i);
        elapsed_times[i] = runner->elapsed;
        if (runner->view)
            local_devices->state->step = runner->view->step;
        if (runner->view && (order.save & MB_TALLY))
            mb_state_collect(local_devices->state, runner->view);
    }
    return true;
}
