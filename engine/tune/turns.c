/* Devices are tuned in turns. Those of one turn share no hardware, and each has a thread. */
#include "engine/base/clock.h"
#include "engine/device/select.h"
#include "engine/tune/session.h"

typedef struct {
    mb_tuner *tuner;
    const mb_device *device;
    size_t turn;
    double end;
    GThread *thread;
} slot;

static bool is_crowded(const slot *slots, size_t index)
{
    for (size_t i = 0; i < index; i++)
        if (slots[i].turn == slots[index].turn &&
            mb_share_hardware(slots[i].device, slots[index].device))
            return true;
    return false;
}

static void *tune_slot(void *data)
{
    const slot *self = data;
    mb_tune_device(self->tuner, self->device, self->end);
    return NULL;
}

/* The turn's first device stays on the caller's thread. */
static void take_turn(slot *slots, size_t count, size_t turn, double end)
{
    slot *own = NULL;
    for (slot *each = slots; each < slots + count; each++) {
        if (each->turn != turn)
            continue;
        each->end = end;
        if (own)
            each->thread = g_thread_new("tuning", tune_slot, each);
        else
            own = each;
    }
    if (own)
        tune_slot(own);
    for (slot *each = slots; each < slots + count; each++)
        if (each->thread)
            g_thread_join(g_steal_pointer(&each->thread));
}

void mb_take_turns(mb_tuner *tuner)
{
    const size_t count = tuner->tuning->device_count;
    g_autofree slot *slots = g_new0(slot, count);
    for (size_t i = 0; i < count; i++) {
        slots[i] = (slot){tuner, .device = tuner->tuning->devices[i]};
        while (is_crowded(slots, i))
            slots[i].turn++;
        tuner->turns = MAX(tuner->turns, slots[i].turn + 1);
    }
    for (size_t turn = 0; turn < tuner->turns; turn++)
        take_turn(slots, count, turn,
                  mb_now() + (tuner->end - mb_now()) / (double)(tuner->turns - turn));
}
