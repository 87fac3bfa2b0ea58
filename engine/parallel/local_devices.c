#include "engine/parallel/local_devices.h"

#include "engine/base/ticker.h"
#include "engine/parallel/device_runner.h"

/* A device runner, and the thread that drives it if there are several. */
typedef struct {
    mb_device_runner runner;
    void (*task)(mb_device_runner *runner); /* NULL ends the thread */
    GThread *thread;
    GAsyncQueue *wake, *done;
} runner_thread;

struct mb_local_devices {
    const mb_workload *workload;
    json_t *problem;
    mb_deadlines deadlines;
    GPtrArray *runners;
    mb_ticker *watchdog;
    mb_state *state;
};

static void *drive(void *data)
{
    runner_thread *self = data;
    while (g_async_queue_pop(self->wake) && self->task) {
        self->task(&self->runner);
        g_async_queue_push(self->done, self);
    }
    return NULL;
}

static void wake(runner_thread *self, void (*task)(mb_device_runner *runner))
{
    self->task = task;
    g_async_queue_push(self->wake, self);
}

static void free_runner_thread(void *data)
{
    runner_thread *self = data;
    if (self->thread) {
        wake(self, NULL);
        g_thread_join(self->thread);
    }
    g_async_queue_unref(self->wake);
    g_async_queue_unref(self->done);
    mb_device_runner_clear(&self->runner);
    g_free(self);
}

static mb_device_runner *runner_at(const mb_local_devices *devices, size_t index)
{
    return &((runner_thread *)devices->runners->pdata[index])->runner;
}

mb_local_devices *mb_local_devices_new(const mb_workload *workload, const json_t *problem,
                                       mb_deadlines deadlines)
{
    mb_local_devices *devices = g_new(mb_local_devices, 1);
    *devices = (mb_local_devices){workload, json_deep_copy(problem), deadlines,
                                  .runners = g_ptr_array_new_with_free_func(free_runner_thread)};
    return devices;
}

void mb_local_devices_add(mb_local_devices *devices, const mb_device *device, const json_t *knobs,
                          uint64_t verified, bool pin)
{
    runner_thread *added = g_new0(runner_thread, 1);
    added->runner = (mb_device_runner){.workload = devices->workload,
                                       .problem = devices->problem,
                                       .deadlines = &devices->deadlines,
                                       .device = device,
                                       .knobs = json_deep_copy(knobs),
                                       .verified = verified,
                                       .pin = pin};
    added->wake = g_async_queue_new();
    added->done = g_async_queue_new();
    g_ptr_array_add(devices->runners, added);
}

mb_local_devices *mb_local_devices_of(mb_instance *instance)
{
    mb_local_devices *devices = mb_local_devices_new(NULL, NULL, (mb_deadlines){0});
    mb_local_devices_add(devices, NULL, NULL, 0, false);
    runner_at(devices, 0)->instance = instance;
    return devices;
}

void mb_local_devices_free(mb_local_devices *devices)
{
    if (!devices)
        return;
    mb_ticker_stop(devices->watchdog);
    g_ptr_array_unref(devices->runners);
    json_decref(devices->problem);
    g_free(devices);
}

size_t mb_local_devices_count(const mb_local_devices *devices)
{
    return devices->runners->len;
}

mb_device_capacity mb_local_devices_capacity(const mb_local_devices *devices, size_t index)
{
    return mb_device_runner_capacity(runner_at(devices, index));
}

static bool run_on_all(const mb_local_devices *devices, void (*task)(mb_device_runner *runner),
                       mb_error *error)
{
    const size_t count = mb_local_devices_count(devices);
    if (count == 1)
        task(runner_at(devices, 0));
    for (size_t i = 0; count > 1 && i < count; i++) {
        runner_thread *each = devices->runners->pdata[i];
        if (!each->thread)
            each->thread = g_thread_new("device", drive, each);
        wake(each, task);
    }
    for (size_t i = 0; count > 1 && i < count; i++)
        g_async_queue_pop(((runner_thread *)devices->runners->pdata[i])->done);
    for (size_t i = 0; i < count; i++) {
        const mb_device_runner *runner = runner_at(devices, i);
        if (runner->error.fault)
            return mb_error_copy(error, &runner->error) ||
                   (runner->device && mb_error_prefix(error, "%s: ", runner->device->label));
    }
    return true;
}

static void watch(void *devices)
{
    for (size_t i = 0; i < mb_local_devices_count(devices); i++)
        mb_device_runner_watch(runner_at(devices, i));
}

bool mb_local_devices_distribute(mb_local_devices *devices, mb_state *state, const uint64_t *shares,
                                 mb_error *error)
{
    if (devices->deadlines.alarm.hear && !devices->watchdog)
        devices->watchdog = mb_ticker_start(watch, devices);
    devices->state = state;
    uint64_t offset = 0;
    for (size_t i = 0; i < mb_local_devices_count(devices); offset += shares[i++]) {
        mb_device_runner *runner = runner_at(devices, i);
        mb_state_free(g_steal_pointer(&runner->view));
        runner->state = shares[i] ? state : NULL;
        if (!runner->state || shares[i] == state->walkers)
            continue;
        runner->state = runner->view = mb_state_view(state, offset, shares[i], error);
        if (!runner->view)
            return false;
    }
    return run_on_all(devices, mb_device_runner_prepare, error);
}

bool mb_local_devices_work(mb_local_devices *devices, mb_step_request request,
                           mb_device_elapsed *elapsed_times, mb_error *error)
{
    for (size_t i = 0; i < mb_local_devices_count(devices); i++) {
        mb_device_runner *runner = runner_at(devices, i);
        runner->request = request;
        if (runner->view)
            runner->view->step = devices->state->step;
    }
    if (!run_on_all(devices, mb_device_runner_work, error))
        return false;
    for (size_t i = 0; i < mb_local_devices_count(devices); i++) {
        const mb_device_runner *runner = runner_at(devices, i);
        elapsed_times[i] = runner->elapsed;
        if (runner->view)
            devices->state->step = runner->view->step;
        if (runner->view && (request.save & MB_TALLY))
            mb_state_collect(devices->state, runner->view);
    }
    return true;
}
