/* How walkers are divided among devices and devices among ranks, and when each device is tuned. */
#include "engine/parallel/device_assignment.h"
#include "engine/parallel/partition.h"
#include "tests/support/testing.h"

#include <math.h>

enum { DEVICES = 3 };

static bool is_allowed(const mb_device_capacity *capacities, uint64_t group, const uint64_t *shares)
{
    uint64_t first = 0;
    for (size_t i = 0; i < DEVICES; first += shares[i++]) {
        bool straddles = group && first % group && first % group + shares[i] > group;
        if (shares[i] && (straddles || shares[i] > capacities[i].max_walkers ||
                          first % MAX(capacities[i].alignment, 1) != 0))
            return false;
    }
    return true;
}

static double best_of_all_cuts(const mb_device_capacity *capacities, uint64_t walkers,
                               uint64_t group)
{
    double best = INFINITY;
    for (uint64_t a = 0; a <= walkers; a++) {
        for (uint64_t b = 0; a + b <= walkers; b++) {
            const uint64_t shares[DEVICES] = {a, b, walkers - a - b};
            if (is_allowed(capacities, group, shares))
                best = fmin(best, mb_partition_seconds(capacities, DEVICES, shares));
        }
    }
    return best;
}

static uint64_t draw(GRand *random, int least, int most)
{
    return (uint64_t)g_rand_int_range(random, least, most + 1);
}

static void no_cut_is_faster(G_GNUC_UNUSED void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(9);
    for (int trial = 0; trial < 4000; trial++) {
        const uint64_t walkers = draw(random, 1, 40);
        const uint64_t group = draw(random, 0, 12);
        const bool aligned = trial % 2;
        mb_device_capacity capacities[DEVICES];
        for (size_t i = 0; i < DEVICES; i++)
            capacities[i] =
                (mb_device_capacity){aligned ? draw(random, 0, 4) : 0, draw(random, 1, 4),
                                     draw(random, 5, 50), exp(g_rand_double_range(random, 0, 4))};
        uint64_t shares[DEVICES];
        bool fits = mb_partition_walkers(capacities, DEVICES, walkers, group, shares);
        if (fits) {
            assert_true(is_allowed(capacities, group, shares));
            assert_int_equal(shares[0] + shares[1] + shares[2], walkers);
        }
        /* Alignments are rounded up to a common one, which may cost a little. */
        double best = best_of_all_cuts(capacities, walkers, group);
        if (!aligned)
            assert_true(fits
                            ? mb_partition_seconds(capacities, DEVICES, shares) <= best * (1 + 1e-9)
                            : isinf(best));
    }
}

static void a_slow_device_takes_part_of_a_group(G_GNUC_UNUSED void **state)
{
    const mb_device_capacity capacities[] = {{0, 1, UINT64_MAX, 99}, {0, 1, UINT64_MAX, 1}};
    uint64_t shares[2];
    assert_true(mb_partition_walkers(capacities, 2, 16000, 1000, shares));
    assert_int_equal(shares[1], 160);
}

/* `card` is a PCI address, or "" for a CPU. */
static mb_rank_device offer(int rank, const char *host, const char *card, int distance,
                            const char *name)
{
    mb_rank_device rank_device = {rank, .device = {.type = *card ? MB_GPU : MB_CPU},
                                  .distance = distance};
    g_strlcpy(rank_device.host, host, sizeof rank_device.host);
    g_strlcpy(rank_device.device.pci, card, sizeof rank_device.device.pci);
    g_strlcpy(rank_device.device.name, name, sizeof rank_device.device.name);
    return rank_device;
}

static void assert_seated(const char *expected, const mb_rank_device *offered, size_t count)
{
    g_autoptr(GArray) offers = g_array_new(FALSE, FALSE, sizeof(mb_rank_device));
    g_array_append_vals(offers, offered, (guint)count);
    g_autoptr(GArray) rank_devices = mb_rank_devices_assign(offers);
    g_autoptr(GString) text = g_string_new("");
    for (guint i = 0; i < rank_devices->len; i++) {
        const mb_rank_device *rank_device = &g_array_index(rank_devices, mb_rank_device, i);
        g_string_append_printf(text, "%s%d%s", i ? " " : "", rank_device->rank,
                               rank_device->device.pci);
    }
    assert_string_equal(text->str, expected);
}

#define SEATED(expected, ...)                              \
  assert_seated(expected, (mb_rank_device[]){__VA_ARGS__}, \
                G_N_ELEMENTS(((mb_rank_device[]){__VA_ARGS__})))
#define CARD(rank, card, distance) offer(rank, "node", card, distance, "")

static mb_rank_device one_of(mb_rank_device rank_device)
{
    rank_device.one_of = true;
    return rank_device;
}

static void ranks_take_the_nearest_free_card(G_GNUC_UNUSED void **state)
{
    SEATED("0b 1a", CARD(0, "a", 1), CARD(0, "b", 0), CARD(1, "a", 0), CARD(1, "b", 1));
    /* Both cards hang from rank 1's socket; rank 1 sees one card only; one card for two. */
    SEATED("0b 1a", CARD(0, "a", 1), CARD(0, "b", 1), CARD(1, "a", 0), CARD(1, "b", 0));
    SEATED("0b 1a", CARD(0, "a", 0), CARD(0, "b", 0), CARD(1, "a", 0));
    SEATED("1a", CARD(0, "a", 1), CARD(1, "a", 0));
    /* Surplus cards, and CPUs, which every rank keeps. */
    SEATED("0a 1b 1c", CARD(0, "a", 0), CARD(0, "b", 1), CARD(0, "c", 1), CARD(1, "a", 1),
           CARD(1, "b", 0), CARD(1, "c", 0));
    SEATED("0a 1b", one_of(CARD(0, "a", 0)), one_of(CARD(0, "b", 0)), one_of(CARD(0, "c", 0)),
           one_of(CARD(1, "a", 0)), one_of(CARD(1, "b", 0)), one_of(CARD(1, "c", 0)));
    SEATED("0a 0 1", CARD(0, "a", 0), CARD(0, "", 0), CARD(1, "a", 0), CARD(1, "", 0));
    SEATED("0a 1a", CARD(0, "a", 0), offer(1, "other", "a", 0, ""));
}

static void only_strangers_are_tuned_at_once(G_GNUC_UNUSED void **state)
{
    const mb_rank_device rank_devices[] = {
        offer(0, "node", "a", 0, "card"),
        offer(0, "node", "b", 0, "card"),
        offer(0, "node", "c", 0, "another card"),
        offer(0, "node", "a", 0, "the card by Mesa"),
        offer(0, "node", "", 0, "CPU"),
        offer(0, "node", "", 0, "CPU by Intel"),
        offer(1, "other", "", 0, "a smaller CPU"),
        offer(1, "other", "a", 0, "card"),
    };
    g_autofree size_t *first_identical =
        mb_rank_devices_first_identical(rank_devices, G_N_ELEMENTS(rank_devices));
    size_t turn_count = 0;
    g_autofree size_t *turns = mb_rank_devices_schedule(rank_devices, first_identical,
                                                        G_N_ELEMENTS(rank_devices), &turn_count);
    size_t last = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(rank_devices); i++)
        last = MAX(last, turns[i]);
    assert_int_equal(turn_count, last + 1);
    assert_memory_equal(first_identical, ((size_t[]){0, 0, 2, 3, 4, 5, 6, 0}), sizeof(size_t[8]));
    assert_memory_equal(turns, ((size_t[]){0, 4, 0, 1, 2, 3, 0, 4}), sizeof(size_t[8]));
}

static void same_names_with_other_chips_are_not_identical(G_GNUC_UNUSED void **state)
{
    const mb_rank_device rank_devices[] = {{.device.chip = "gfx942:xnack-"},
                                           {.device.chip = "gfx950"},
                                           {.device.chip = "gfx942:xnack+"}};
    g_autofree size_t *first_identical =
        mb_rank_devices_first_identical(rank_devices, G_N_ELEMENTS(rank_devices));
    assert_memory_equal(first_identical, ((size_t[]){0, 1, 0}), sizeof(size_t[3]));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_cut_is_faster),
        cmocka_unit_test(a_slow_device_takes_part_of_a_group),
        cmocka_unit_test(ranks_take_the_nearest_free_card),
        cmocka_unit_test(only_strangers_are_tuned_at_once),
        cmocka_unit_test(same_names_with_other_chips_are_not_identical),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
