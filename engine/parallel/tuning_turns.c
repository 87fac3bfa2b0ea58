#include "engine/parallel/tuning_turns.h"

#include "engine/base/clock.h"
#include "engine/device/topology.h"

typedef struct {
    mb_device_work *work;
    void *context;
    const mb_device *device;
    double end;
    GThread *thread;
} device_task;

static bool shares_hardware_in_turn(const mb_scheduled_device *devices, size_t index)
{
    const mb_scheduled_device *own = &devices[index];
    for (const mb_scheduled_device *other = devices; other < own; other++)
        if (other->turn == own->turn && g_strcmp0(other->host, own->host) == 0 &&
            mb_share_hardware(other->device, own->device))
            return true;
    return false;
}

static size_t count_turns(const mb_scheduled_device *devices, size_t count)
{
    size_t turns = 0;
    for (size_t i = 0; i < count; i++)
        turns = MAX(turns, devices[i].turn + 1);
    return turns;
}

size_t mb_schedule_devices(mb_scheduled_device *devices, size_t count)
{
    for (size_t i = 0; i < count; i++)
        for (devices[i].turn = 0; shares_hardware_in_turn(devices, i);)
            devices[i].turn++;
    return count_turns(devices, count);
}

static void *run_task(void *data)
{
    const device_task *task = data;
    task->work(task->context, task->device, task->end);
    return NULL;
}

/* The first task stays on the caller's thread. */
static void run_at_once(device_task *tasks, size_t count)
{
    for (size_t i = 1; i < count; i++)
        tasks[i].thread = g_thread_new("device", run_task, &tasks[i]);
    if (count > 0)
        run_task(&tasks[0]);
    for (size_t i = 1; i < count; i++)
        g_thread_join(tasks[i].thread);
}

void mb_work_in_turns(const mb_scheduled_device *devices, size_t count, double end,
                      mb_device_work *work, void *context)
{
    g_autofree device_task *tasks = g_new0(device_task, count);
    for (size_t turn = 0, turns = count_turns(devices, count); turn < turns; turn++) {
        const double turn_end = mb_now() + (end - mb_now()) / (double)(turns - turn);
        size_t in_turn = 0;
        for (size_t i = 0; i < count; i++)
            if (devices[i].turn == turn)
                tasks[in_turn++] = (device_task){work, context, devices[i].device, .end = turn_end};
        run_at_once(tasks, in_turn);
    }
}
