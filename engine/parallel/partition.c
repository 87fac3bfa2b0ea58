#include "engine/parallel/partition.h"

#include "engine/base/integers.h"
#include <glib.h>
#include <math.h>

enum { BISECTIONS = 64 };

typedef struct {
    const mb_device_capacity *capacities;
    size_t count;
    uint64_t walkers;
    uint64_t alignment, group; /* `group` is a multiple of `alignment` */
    uint64_t *starts;
} partition;

uint64_t mb_padded_walkers(const mb_device_capacity *capacity, uint64_t share)
{
    return (share + capacity->width - 1) / capacity->width * capacity->width;
}

double mb_partition_seconds(const mb_device_capacity *capacities, size_t count,
                            const uint64_t *shares)
{
    double longest = 0;
    for (size_t i = 0; i < count; i++)
        longest = fmax(longest,
                       (double)mb_padded_walkers(&capacities[i], shares[i]) / capacities[i].speed);
    return longest;
}

static uint64_t end_at(const partition *self, uint64_t place)
{
    return place >= self->walkers ? self->walkers : place - place % self->alignment;
}

/* Whether a step can be done in this time. Each device either starts where the one before has
 * ended, or at the start of that group, whose walkers it then takes over. */
static bool cut_within(const partition *self, double seconds)
{
    uint64_t reached = 0;
    for (size_t i = 0; i < self->count; i++) {
        const mb_device_capacity *capacity = &self->capacities[i];
        double widths =
            fmin(capacity->speed * seconds / (double)capacity->width, (double)self->walkers);
        uint64_t most = MIN((uint64_t)widths * capacity->width, capacity->max_walkers);
        uint64_t group_start = reached - reached % self->group;
        uint64_t end_if_continuing = end_at(self, MIN(reached + most, group_start + self->group));
        uint64_t end_if_restarting = end_at(self, group_start + most);
        self->starts[i] = end_if_restarting > end_if_continuing ? group_start : reached;
        reached = MAX(end_if_restarting, end_if_continuing);
    }
    return reached == self->walkers;
}

bool mb_partition_walkers(const mb_device_capacity *capacities, size_t count, uint64_t walkers,
                          uint64_t group, uint64_t *shares)
{
    partition self = {capacities, count, walkers, .alignment = 1, .starts = shares};
    double enough = 0;
    for (size_t i = 0; i < count; i++) {
        self.alignment = mb_common_multiple(self.alignment, capacities[i].alignment);
        enough = fmax(enough,
                      2 * (double)mb_padded_walkers(&capacities[i], walkers) / capacities[i].speed);
    }
    self.group = mb_common_multiple(self.alignment, group);
    if (self.group != group)
        self.alignment = self.group;

    double too_little = 0;
    for (int i = 0; i < BISECTIONS; i++) {
        double middle = (too_little + enough) / 2;
        *(cut_within(&self, middle) ? &enough : &too_little) = middle;
    }
    if (!cut_within(&self, enough))
        return false;
    uint64_t end = walkers;
    for (size_t i = count; i-- > 0; end -= shares[i])
        shares[i] = end - MIN(shares[i], end);
    return true;
}
