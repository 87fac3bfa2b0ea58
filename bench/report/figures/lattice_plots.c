#include "bench/report/figures/lattice_plots.h"

#include "bench/text/escape.h"
#include "engine/base/integers.h"
#include "engine/base/table.h"
#include "engine/simulate/snapshots.h"

#include <math.h>

enum { MOST_PICTURES = 12, MOST_PIXELS = 512, DIGITS = 3 };

static const char *const subjects[MB_SITE_KINDS] = {
    [MB_ISING_SPINS] = "The spins",
    [MB_POTTS_STATES] = "The states",
    [MB_ANGLES] = "The angles",
    [MB_UNIT_VECTORS] = "The third component of the spins",
};

typedef struct {
    const mb_simulation_plots *plots;
    mb_site_kind kind;
    unsigned dimensions;
    const mb_npy *array;
    size_t L, stride;
    const double *walkers, *betas, *energies; /* by lattice */
} lattices;

static double value_at(const lattices *all, size_t index, size_t x, size_t y)
{
    const size_t components = mb_site_formats[all->kind].components;
    const size_t first = mb_npy_count(all->array) / all->array->shape[0] * index;
    const size_t place = first + (x + all->L * y + 1) * components - 1;
    if (all->array->type == MB_NPY_FLOAT32)
        return ((const float *)all->array->data)[place];
    return all->array->type == MB_NPY_INT8 ? ((const int8_t *)all->array->data)[place]
                                           : ((const uint8_t *)all->array->data)[place];
}

static mb_table *pixels_of(const lattices *all, size_t index)
{
    mb_table *table = mb_table_new("x0", NULL);
    for (size_t x = all->stride; x < all->L; x += all->stride)
        mb_table_column(table, "x%zu", x);
    for (size_t y = 0; y < all->L; y += all->stride)
        for (size_t x = 0; x < all->L; x += all->stride)
            mb_table_real(table, value_at(all, index, x, y), DIGITS);
    return table;
}

static GString *heading_of(const lattices *all, size_t index)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "walker %.0f, ", all->walkers[index]);
    if (isfinite(all->betas[index]))
        g_string_append_printf(text, "β = %.6g, ", all->betas[index]);
    g_string_append_printf(text, "E/N = %.5g", all->energies[index]);
    return text;
}

static bool add_picture(const lattices *all, size_t index, mb_error *error)
{
    const mb_simulation_plots *plots = all->plots;
    g_autofree char *name = g_strdup_printf("lattice-%zu", index);
    g_autoptr(GString) heading = heading_of(all, index);
    g_autoptr(GString) caption = g_string_new(subjects[all->kind]);
    g_string_append_printf(caption, " of lattice %zu of the %zu in lattice.npy%s: %s.", index,
                           all->array->shape[0], all->dimensions > 2 ? ", in the plane z = 0" : "",
                           heading->str);
    if (all->stride > 1)
        g_string_append_printf(caption, " One site in %zu is shown along each axis.", all->stride);
    json_object_set_new(plots->captions, name, json_string(caption->str));

    const json_int_t states = mb_int(json_object_get(plots->record, "problem"), "q");
    json_auto_t *variables =
        json_pack("{ss ss sI sI sI sb}", "heading", heading->str, "values",
                  mb_site_formats[all->kind].name, "states", CLAMP(states, 2, 256), "side",
                  (json_int_t)all->L, "stride", (json_int_t)all->stride, "square", true);
    g_autoptr(mb_table) data = pixels_of(all, index);
    const mb_figure figure = {name, "plot/problem.gp plot/lattice.gp", data,
                              .variables = variables};
    return mb_figures_add(plots->figures, &figure, error);
}

static bool has_shape(const lattices *all, size_t rows)
{
    const size_t *shape = all->array->shape;
    const size_t components = mb_site_formats[all->kind].components;
    bool fits = rows > 0 && shape[0] == rows && shape[1] > 1 &&
                (components == 1 || shape[all->dimensions + 1] == components);
    for (unsigned axis = 2; axis <= all->dimensions; axis++)
        fits &= shape[axis] == shape[1];
    return fits;
}

static double *column_of(const mb_csv *csv, const char *name)
{
    const int column = csv ? mb_csv_column(csv, name) : -1;
    return column < 0 ? NULL : mb_csv_numbers(csv, (size_t)column, NULL);
}

static bool add_pictures(lattices all, const char *array_path, mb_error *error)
{
    const mb_site_format *format = &mb_site_formats[all.kind];
    g_autofree char *index_path = g_build_filename(all.plots->folder, "lattice.csv", NULL);
    mb_error fault = {0};
    g_autoptr(mb_csv) csv = mb_csv_read(index_path, "walker", &fault);
    const unsigned rank = 1 + all.dimensions + (format->components > 1);
    g_autoptr(mb_npy) array = csv ? mb_npy_read(array_path, format->type, rank, &fault) : NULL;
    g_autofree double *walkers = column_of(csv, "walker");
    g_autofree double *betas = column_of(csv, "beta");
    g_autofree double *energies = column_of(csv, "energy");
    all.array = array;
    if (!array || !walkers || !betas || !energies || !has_shape(&all, mb_csv_rows(csv))) {
        if (array)
            mb_refuse(&fault,
                      "%s does not describe %s" MB_REMEDY
                      "simulate --resume writes both anew, if the run has its checkpoint",
                      index_path, array_path);
        mb_notice("the pictures of the lattices are left out: %s", fault.text);
        return true;
    }
    all.walkers = walkers;
    all.betas = betas;
    all.energies = energies;
    all.L = array->shape[1];
    /* With an even stride, an antiferromagnet would look like a ferromagnet. */
    all.stride = mb_divide_up(all.L, MOST_PIXELS) | 1;
    const size_t count = array->shape[0], shown = MIN(count, MOST_PICTURES);
    for (size_t i = 0; i < shown; i++)
        if (!add_picture(&all, i * (count - 1) / MAX(shown - 1, 1), error))
            return false;
    return true;
}

bool mb_lattice_plots_add(const mb_simulation_plots *plots, mb_error *error)
{
    const json_t *results = json_object_get(plots->record, "results");
    const json_int_t dimensions = mb_int(results, "lattice_dimensions");
    g_autofree char *path = g_build_filename(plots->folder, "lattice.npy", NULL);
    if (dimensions < 2 || dimensions > 3 || !g_file_test(path, G_FILE_TEST_EXISTS))
        return true;
    for (mb_site_kind kind = 0; kind < MB_SITE_KINDS; kind++)
        if (subjects[kind] && mb_is(results, "lattice_values", mb_site_formats[kind].name))
            return add_pictures((lattices){plots, kind, .dimensions = (unsigned)dimensions}, path,
                                error);
    return true;
}
