/* Swendsen-Wang's labels on chosen sets of bonds: the reference's against known ones, and the
 * device's against the reference's. A side as the argument tries every combination of methods. */
#include "bench/config/config.h"
#include "engine/workload/instance.h"
#include "kernels/swendsen-wang/model.h"
#include "tests/support/home.h"
#include "tests/support/testing.h"

enum { EMPTY, FULL, SPIRAL, CUT_SPIRAL, EDGES, STAIRS, RANDOM, SETS };
static const char *const set_names[] = {"empty", "full",   "spiral", "cut spiral",
                                        "edges", "stairs", "random"};

static size_t side = 135; /* the last tile is short on both axes */
static bool exhaustive;

static json_t *problem;
static mb_cluster_shape shape;
static size_t sites;
static mb_cell_bonds *bonds;
static uint32_t *expected;

/* The bond from a site to a neighbour. */
static void bond(int set, size_t x, size_t y, int dx, int dy)
{
    x = (x + (dx > 0)) % side;
    y = (y + (dy > 0)) % side;
    mb_cell_bonds *cell = bonds + set * shape.cells + y * shape.row_cells + x / 32;
    *(dx ? &cell->left : &cell->up) |= 1U << x % 32;
}

/* One path from site 0 through all the others, inwards. It lacks its bond number `cut`. */
static void spiral(int set, size_t cut)
{
    int x = 0, y = 0, dx = 1, dy = 0;
    size_t made = 0;
    for (size_t leg = 0; made < sites - 1; leg++) {
        for (size_t i = 0; i < side - MAX((leg + 1) / 2, 1); i++, x += dx, y += dy)
            if (made++ != cut)
                bond(set, (size_t)x, (size_t)y, dx, dy);
        const int turned = -dy;
        dy = dx;
        dx = turned;
    }
}

static void make_bonds(void)
{
    spiral(SPIRAL, SIZE_MAX);
    spiral(CUT_SPIRAL, 4 * side - 5);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (size_t site = 0; site < sites; site++) {
        const size_t x = site % side, y = site / side;
        for (int dx = -1; dx <= 0; dx++) {
            bond(FULL, x, y, dx, -1 - dx);
            if ((dx ? x : y) == 0)
                bond(EDGES, x, y, dx, -1 - dx);
            if ((x + y) % side == 2)
                bond(STAIRS, x, y, dx, -1 - dx);
            if (g_rand_boolean(random))
                bond(RANDOM, x, y, dx, -1 - dx);
        }
    }
}

static int set_up(G_GNUC_UNUSED void **state)
{
    json_auto_t *given = json_pack("{si si}", "L", (int)side, "walkers", SETS);
    problem = mb_settings_complete(mb_swendsen_wang.settings, given, NULL);
    g_autoptr(mb_problem) typed = mb_problem_new(&mb_swendsen_wang, problem);
    shape = *(const mb_cluster_shape *)typed->values;
    sites = shape.magnet.sites;
    bonds = g_new0(mb_cell_bonds, SETS * shape.cells);
    expected = g_new(uint32_t, (SETS * sites));
    make_bonds();
    for (size_t set = 0; set < SETS; set++)
        mb_cluster_reference_labels(&shape, bonds + set * shape.cells, expected + set * sites);
    return 0;
}

static void the_reference_has_the_known_labels(G_GNUC_UNUSED void **state)
{
    for (size_t site = 0; site < sites; site++) {
        const size_t x = site % side, y = site / side, last = side - 1;
        const uint32_t *label = expected + site;
        const bool on_rim = x % last == 0 || y % last == 0;
        const bool on_stairs = (x + y) % side == 1 || (x + y) % side == 2;
        assert_int_equal(label[EMPTY * sites], site);
        assert_int_equal(label[FULL * sites], 0);
        assert_int_equal(label[SPIRAL * sites], 0);
        assert_int_equal(label[CUT_SPIRAL * sites], on_rim ? 0 : side + 1);
        assert_int_equal(label[EDGES * sites], y % last * side + x % last);
        assert_int_equal(label[STAIRS * sites], on_stairs ? 1 : site);
    }
}

/* A site's label, by the two steps that the kernel `flip` takes from the start of its run. */
static uint32_t look_up(const mb_cell_bonds *cells, const uint32_t *node_labels, size_t site)
{
    const size_t pitch = 32 * shape.row_cells;
    size_t node = site / side * pitch + site % side;
    while (node % 32 > 0 && cells[node / 32].left >> node % 32 & 1)
        node--;
    const uint32_t first = node_labels[node_labels[node] & ~MB_MEMBER];
    return (uint32_t)(first / pitch * side + first % pitch);
}

/* The labels of all sets, by the kernels that a step uses. Release with g_free. */
static uint32_t *device_labels(const json_t *knobs)
{
    mb_error error = {0};
    g_autoptr(mb_queue) queue = mb_test_queue();
    g_autoptr(mb_instance) instance =
        mb_instance_new(queue, NULL, &mb_swendsen_wang, problem, knobs, &error);
    assert_ok(instance, error);
    mb_host *host = mb_instance_host(instance);
    mb_buffer_write(host->buffers[MB_BONDS].buffer, 0, bonds, sizeof *bonds * SETS * shape.cells);
    for (const mb_phase *phase = mb_swendsen_wang.phases; phase->name; phase++)
        if (g_str_equal(phase->name, "labelling") || g_str_equal(phase->name, "joining"))
            phase->launch(host);

    const size_t bytes = sizeof(uint32_t[32]) * shape.cells;
    g_autofree uint32_t *node_labels = g_malloc(bytes);
    uint32_t *labels = g_new(uint32_t, (SETS * sites));
    for (size_t set = 0; set < SETS; set++) {
        mb_buffer_read(host->buffers[MB_LABELS].buffer, set * bytes, node_labels, bytes);
        assert_ok(mb_queue_finish(queue, NULL, &error), error);
        for (size_t site = 0; site < sites; site++)
            labels[set * sites + site] = look_up(bonds + set * shape.cells, node_labels, site);
    }
    return labels;
}

static void assert_labels(const char *labelling, const char *joining, const char *tiles, int group)
{
    json_auto_t *knobs = json_pack("{ss ss ss si si si si si}", "labelling", labelling, "joining",
                                   joining, "tiles", tiles, "work_group", group, "tile_width", 64,
                                   "tile_height", 8, "lanes", 1, "depth", 1);
    g_autofree uint32_t *got = device_labels(knobs);
    for (size_t i = 0; i < SETS * sites; i++)
        if (got[i] != expected[i])
            fail_msg("%s, %s, %s, groups of %d: site %zu of the %s set has the label %u, not %u",
                     labelling, joining, tiles, group, i % sites, set_names[i / sites], got[i],
                     expected[i]);
}

/* Each labelling in each memory, and each joining by one work-item and by several. */
static void every_method_gives_the_reference(G_GNUC_UNUSED void **state)
{
    static const char *const joinings[] = {"sewing", "union_find", "relaxation"};
    static const struct {
        const char *labelling, *tiles;
        int group;
    } teams[] = {
        {"union_find", "global", 1}, {"self", "global", 1}, {"breadth_first", "global", 1},
        {"union_find", "local", 64}, {"self", "local", 32}, {"union_find", "global", 32},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(teams); i++)
        for (size_t j = 0; j < G_N_ELEMENTS(joinings); j++)
            if (exhaustive || j == i % G_N_ELEMENTS(joinings))
                assert_labels(teams[i].labelling, joinings[j], teams[i].tiles, teams[i].group);
}

int main(int argc, char **argv)
{
    exhaustive = argc > 1;
    if (exhaustive)
        side = g_ascii_strtoull(argv[1], NULL, 10);
    mb_test_private_home();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_reference_has_the_known_labels),
        cmocka_unit_test(every_method_gives_the_reference),
    };
    return cmocka_run_group_tests(tests, set_up, NULL);
}
