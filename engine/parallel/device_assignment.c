#include "engine/parallel/device_assignment.h"

#include "engine/device/names.h"
#include "engine/parallel/tuning_turns.h"

#include <string.h>

typedef struct {
    const mb_rank_device *offers;
    size_t count;
    size_t *cards;       /* of each offer: the first offer of the same card */
    size_t *taken;       /* by card: the offer that has it, or `count` */
    bool *visited;       /* by card, within one search */
    size_t *card_counts; /* by rank: how many cards */
} assignment;

/* A key for the physical card. A card that is seen through two platforms counts as two, since the
 * user has selected both. */
static char *card_of(const mb_rank_device *rank_device)
{
    const mb_device *device = &rank_device->device;
    if (device->type != MB_GPU)
        return g_strdup_printf("%d %d", rank_device->rank, device->index);
    if (*device->pci || *device->uuid)
        return g_strjoin("\n", rank_device->host, device->platform, device->pci, device->uuid,
                         NULL);
    return g_strdup_printf("%s\n%s\n%d", rank_device->host, rank_device->mask, device->index);
}

static char *kind_of(const mb_rank_device *rank_device)
{
    const mb_device *device = &rank_device->device;
    g_autofree char *chip = mb_bare_chip(device->chip);
    return g_strdup_printf("%s\n%s\n%s\n%s\n%u %u", device->name, chip, device->runtime,
                           device->driver, device->units, device->cpu_features);
}

static size_t *first_with_same_key(const mb_rank_device *rank_devices, size_t count,
                                   char *(*key_of)(const mb_rank_device *))
{
    size_t *firsts = g_new0(size_t, count);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < count; i++) {
        char *key = key_of(&rank_devices[i]);
        size_t *known = g_hash_table_lookup(seen, key);
        firsts[i] = known ? *known : i;
        g_hash_table_insert(seen, key, known ? known : &firsts[i]);
    }
    return firsts;
}

/* Find the rank a card within the NUMA distance `reach`: a free one, or else one whose owner can
 * take another. This is the augmenting path of a bipartite matching. */
static bool match_rank(const assignment *self, int rank, int reach)
{
    for (int displacing = 0; displacing <= 1; displacing++) {
        for (size_t i = 0; i < self->count; i++) {
            const mb_rank_device *offer = &self->offers[i];
            size_t card = self->cards[i];
            bool free = self->taken[card] == self->count;
            if (offer->rank != rank || offer->device.type != MB_GPU || offer->distance > reach ||
                self->visited[card] || !(free || displacing))
                continue;
            self->visited[card] = true;
            if (free || match_rank(self, self->offers[self->taken[card]].rank, reach)) {
                self->taken[card] = i;
                return true;
            }
        }
    }
    return false;
}

static void match_every_rank(const assignment *self, int ranks)
{
    int farthest = 0;
    for (size_t i = 0; i < self->count; i++)
        farthest = MAX(farthest, self->offers[i].distance);
    for (int reach = 0; reach <= farthest; reach++) {
        for (int rank = 0; rank < ranks; rank++) {
            memset(self->visited, 0, self->count * sizeof *self->visited);
            if (!self->card_counts[rank])
                self->card_counts[rank] = match_rank(self, rank, reach);
        }
    }
}

static bool is_better(const assignment *self, const mb_rank_device *offer,
                      const mb_rank_device *other)
{
    return offer->distance != other->distance
               ? offer->distance < other->distance
               : self->card_counts[offer->rank] < self->card_counts[other->rank];
}

/* Give a card that is still free to the nearest rank, or among equals to the one with the
 * fewest. */
static void assign_leftover(const assignment *self, size_t card)
{
    size_t best = self->count;
    for (size_t i = card; i < self->count; i++) {
        const mb_rank_device *offer = &self->offers[i];
        if (self->cards[i] == card && !(offer->one_of && self->card_counts[offer->rank]) &&
            (best == self->count || is_better(self, offer, &self->offers[best])))
            best = i;
    }
    self->taken[card] = best;
    if (best < self->count)
        self->card_counts[self->offers[best].rank]++;
}

GArray *mb_rank_devices_assign(const GArray *offers)
{
    const mb_rank_device *all = &g_array_index(offers, mb_rank_device, 0);
    const size_t count = offers->len;
    const int ranks = all[count - 1].rank + 1;
    g_autofree size_t *cards = first_with_same_key(all, count, card_of);
    g_autofree size_t *taken = g_new(size_t, count);
    g_autofree bool *visited = g_new(bool, count);
    g_autofree size_t *card_counts = g_new0(size_t, ranks);
    for (size_t i = 0; i < count; i++)
        taken[i] = count;
    const assignment self = {all, count, cards, taken, visited, card_counts};
    match_every_rank(&self, ranks);
    GArray *rank_devices = g_array_new(FALSE, FALSE, sizeof(mb_rank_device));
    for (size_t i = 0; i < count; i++) {
        if (cards[i] == i && taken[i] == count)
            assign_leftover(&self, i);
        if (taken[cards[i]] == i)
            g_array_append_val(rank_devices, all[i]);
    }
    return rank_devices;
}

size_t *mb_rank_devices_first_identical(const mb_rank_device *rank_devices, size_t count)
{
    return first_with_same_key(rank_devices, count, kind_of);
}

bool mb_rank_devices_mixed(const mb_rank_device *rank_devices, size_t count)
{
    g_autofree size_t *first_identical = mb_rank_devices_first_identical(rank_devices, count);
    bool mixed = false;
    for (size_t i = 0; i < count; i++)
        mixed |= first_identical[i] != 0;
    return mixed;
}

size_t *mb_rank_devices_schedule(const mb_rank_device *rank_devices, const size_t *first_identical,
                                 size_t count, size_t *turn_count)
{
    g_autofree mb_scheduled_device *tuned = g_new0(mb_scheduled_device, count);
    size_t kinds = 0;
    for (size_t i = 0; i < count; i++)
        if (first_identical[i] == i)
            tuned[kinds++] =
                (mb_scheduled_device){&rank_devices[i].device, .host = rank_devices[i].host};
    const size_t last = mb_schedule_devices(tuned, kinds);
    *turn_count = last + (kinds < count);
    size_t *turns = g_new0(size_t, count);
    for (size_t i = 0, kind = 0; i < count; i++)
        turns[i] = first_identical[i] == i ? tuned[kind++].turn : last;
    return turns;
}
