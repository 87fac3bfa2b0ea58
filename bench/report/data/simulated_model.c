#include "bench/report/data/simulated_model.h"

#define POTTS_2D "2D Potts model"

/* A workload that is not listed is a model of its own. */
static const struct {
    const char *workload, *model;
} models[] = {
    {"ising2d", MB_ISING_2D},      {"dos-ising2d", MB_ISING_2D},
    {"muca-ising2d", MB_ISING_2D}, {"wang-landau", MB_ISING_2D},
    {"ising3d", "3D Ising model"}, {"dos-ising3d", "3D Ising model"},
    {"potts2d", POTTS_2D},         {"muca-potts2d", POTTS_2D},
    {"swendsen-wang", POTTS_2D},   {"heisenberg2d", "2D Heisenberg model"},
    {"xy-hmc", "2D XY model"},     {"spinglass", "±J spin glass"},
};

/* These say how a model is sampled. Any other problem setting is taken to be part of the model, so
 * a new one keeps runs apart until it is listed. */
/* clang-format off */
static const char *const sampling_settings[] = {
    "L", "beta", "walkers", "seed", "bond_seed", "rounds", "bits", "precision", "share",
    "update", "hits", "tile_width", "tile_height", "measure_every", "site_order", "acceptance",
    "measure", "group_size", "window", "overlap", "leapfrog_steps", "step_size", "jitter",
    "temperatures", "helper_temperatures", "swap_every", NULL};
/* clang-format on */

/* A spin glass with one sample is that sample's model, and not the average over the disorder. */
static void append_sample(GString *name, const json_t *whole)
{
    const json_t *first_part = json_array_get(json_object_get(whole, "merged"), 0);
    const json_t *record = first_part ? first_part : whole;
    const json_t *problem = json_object_get(record, "problem");
    const char *bonds = mb_text(json_object_get(record, "simulation"), "bonds");
    const json_t *seed = json_object_get(problem, "bond_seed");
    if (*bonds)
        g_string_append_printf(name, ", bonds=%s", bonds);
    else if (seed && mb_int(problem, "walkers") == 1)
        g_string_append_printf(name, ", one sample, bond_seed=%.0f",
                               json_is_number(seed) ? json_number_value(seed)
                                                    : mb_real(problem, "seed"));
}

char *mb_simulated_model(const json_t *record)
{
    const json_t *problem = json_object_get(record, "problem");
    if (mb_is(record, "workload", "swendsen-wang") && mb_is(problem, "q", "ising"))
        return g_strdup(MB_ISING_2D);
    const char *model = mb_text(record, "workload");
    for (size_t i = 0; i < G_N_ELEMENTS(models); i++)
        model = mb_is(record, "workload", models[i].workload) ? models[i].model : model;
    g_autofree char *settings = mb_assignments(problem, sampling_settings);
    GString *name = g_string_new(model);
    if (*settings)
        g_string_append_printf(name, ", %s", settings);
    append_sample(name, record);
    return g_string_free(name, FALSE);
}

bool mb_same_dynamics(const json_t *record, const json_t *other)
{
    const json_t *a = json_object_get(record, "problem"), *b = json_object_get(other, "problem");
    return g_str_equal(mb_text(a, "update"), mb_text(b, "update")) &&
           mb_int(a, "hits") == mb_int(b, "hits");
}
