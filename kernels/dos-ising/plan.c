/* Plans a variant: who holds which walkers and cells, the launch sizes, and the build options. */
#include "engine/device/x86_options.h"
#include "kernels/dos-ising/model.h"

enum {
    BANKS = 32,         /* of local memory */
    ROUND = 16,         /* passes whose counts a team keeps in local memory, and then records */
    PARTS_PER_UNIT = 8, /* work-groups with tables of their own, to keep compute units level */
    CPU_PRIVATE_BYTES_PER_GROUP = 3 << 20, /* on a thread's stack */
    GPU_PRIVATE_BYTES_PER_ITEM = 1 << 10,  /* beyond which registers give out */
};

/* A *team* is the work-items that share a walker, or a vector of walkers. */
typedef struct {
    size_t size, count; /* of a work-group's teams */
    size_t item_cells;
    size_t spin_stride;  /* in local memory. Small teams are padded, to lie in different banks */
    unsigned count_bits; /* that hold the count of a colour's sites */
} teams;

static teams teams_of(const mb_dos_model *model, const mb_dos_variant *own)
{
    const size_t wanted = own->item_cells ? mb_divide_up(model->cells, own->item_cells) : 1;
    const size_t size = MIN(wanted, own->work_group);
    return (teams){size, own->work_group / size, mb_divide_up(model->cells, size),
                   2 * model->cells + (size < BANKS ? size : 0),
                   model->lattice.sites / 2 <= UINT16_MAX ? 16 : 32};
}

static bool knobs_make_sense(const mb_dos_variant *own, mb_error *reason)
{
    if (own->work_group < 1 || own->unroll < 1 || own->unroll > 16)
        return mb_fail(reason, "no such size" MB_CAUSE
                               "work_group begins at 1, and unroll goes from 1 to 16");
    if (own->lanes < 1 || own->lanes & (own->lanes - 1))
        return mb_fail(reason, "no such vector" MB_CAUSE "lanes must be a power of two");
    if ((own->lanes > 1 && !own->home.private) || (own->home.private && own->item_cells))
        return mb_fail(reason, "no such layout" MB_CAUSE
                               "vectors need a private home, and that needs item_cells: 0");
    return !own->counts.own || own->work_group == 1 ||
           mb_fail(reason, "no such layout" MB_CAUSE "counts of its own need a work_group of 1");
}

static bool private_memory_fits(const mb_variant *variant, teams team, mb_error *reason)
{
    const mb_dos_variant *own = variant->values;
    const size_t planes = own->home.private ? MB_DOS_PLANES : own->home.local ? 2 : 0;
    const size_t bytes = planes * team.item_cells * own->lanes * sizeof(uint32_t);
    const size_t room = variant->device->type == MB_GPU
                            ? GPU_PRIVATE_BYTES_PER_ITEM
                            : CPU_PRIVATE_BYTES_PER_GROUP / own->work_group;
    return bytes <= room || mb_fail(reason,
                                    "private memory too large" MB_CAUSE "needs %zu bytes per "
                                    "work-item, and the limit is %zu",
                                    bytes, room);
}

static uint64_t local_bytes(const mb_dos_model *model, const mb_dos_variant *own, teams team)
{
    uint64_t words = own->counts.local ? (model->bins + 1) * own->columns : 0;
    if (own->home.local)
        words += team.count * team.spin_stride;
    if (team.size > 1)
        words += team.count * (ROUND * (model->moves - 1) * team.count_bits / 32 + 1);
    return words * sizeof(uint32_t);
}

static void write_options(mb_variant *variant, teams team)
{
    const mb_dos_model *model = variant->problem->values;
    const mb_dos_variant *own = variant->values;
    const mb_device *device = variant->device;
    g_autoptr(GString) options = g_string_new("");
    g_string_printf(options,
                    "-DL=%zu -DDIMENSIONS=%u -DROUNDS=%u -DDEPTH=1 -DFOLDS=%zu -DORDER_BITS=%u "
                    "-DTEAM=%zu -DSPIN_STRIDE=%zu -DROUND=%d -DCOUNT_BITS=%u -DCOLUMNS=%zu",
                    model->L, model->lattice.dimensions, model->rounds, model->folds,
                    model->order_bits, team.size, team.spin_stride, ROUND, team.count_bits,
                    own->columns);
    const unsigned needed = own->lanes == 8 ? MB_AVX2 : own->lanes == 16 ? MB_AVX512 : 0;
    if (device->cpu_features & needed)
        mb_append_x86_options(options, device, own->lanes);
    g_strlcpy(variant->plan.options, options->str, sizeof variant->plan.options);
}

bool mb_dos_plan(mb_variant *variant, mb_error *reason)
{
    const mb_problem *problem = variant->problem;
    const mb_dos_model *model = problem->values;
    mb_dos_variant *own = variant->values;
    mb_plan *plan = &variant->plan;
    if (!knobs_make_sense(own, reason))
        return false;
    const teams team = teams_of(model, own);
    own->columns = mb_round_up(model->moves - 1, 4);
    own->group_size =
        model->group_size ? MIN(model->group_size, problem->walkers) : problem->walkers;
    own->groups = model->group_size ? mb_divide_up(problem->walkers, model->group_size) : 1;

    plan->kernel = "demons";
    plan->width = team.count * own->lanes;
    own->parts = mb_divide_up(own->group_size, plan->width);
    if (own->counts.own)
        own->parts = MIN(own->parts, mb_divide_up(PARTS_PER_UNIT * (uint64_t)variant->device->units,
                                                  own->groups));
    own->tables = own->counts.own ? own->parts : 1;
    plan->local = own->work_group;
    plan->global = own->groups * own->parts * plan->local;
    plan->local_bytes = local_bytes(model, own, team);
    if (own->counts.local) /* they have 32 bits */
        plan->max_steps = UINT32_MAX / (plan->width * problem->work);
    write_options(variant, team);

    const uint64_t table_bytes =
        (model->bins + 1) * MAX(own->columns, MB_DOS_POWERS) * sizeof(uint64_t);
    if (own->groups * own->tables * table_bytes > variant->device->max_alloc_bytes)
        return mb_fail(reason,
                       "counts too large" MB_CAUSE "they exceed the device's largest allocation");
    if (plan->max_steps == 0)
        return mb_fail(reason, "work-group too wide" MB_CAUSE "one step overflows its counts");
    return private_memory_fits(variant, team, reason);
}
