/* Multicanonical sampling of the Blume-Capel model on an L × L torus:
 *
 *     E = −Σ s_i s_j + D Σ s_i²,   s = −1, 0 or 1, the first sum over neighbours.
 *
 * A move gives one spin either of its two other values. These functions define the model;
 * blume-capel.cl does the same on the device. */
#include <muca-bench.h>

#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { SIDE, FIELD };
static const muca_parameter parameters[] = {{"L", 8, 3, 64}, {"D", 1, -8, 8}, {0}};

static const char *shape(const int32_t *values, muca_shape *shape)
{
    shape->sites = (size_t)values[SIDE] * (size_t)values[SIDE];
    shape->state_bytes = shape->sites;
    shape->ln_states = (double)shape->sites * log(3);
    shape->spacing = 1;
    shape->largest_change = abs(values[FIELD]) > 4 ? 4 + abs(values[FIELD]) : 8;
    shape->ground_states = values[FIELD] < 2 ? 2 : values[FIELD] == 2 ? 3 : 1;
    return NULL;
}

static int neighbours(const signed char *spins, int L, int site)
{
    int x = site % L;
    int y = site / L;
    return spins[y * L + (x + 1) % L] + spins[y * L + (x + L - 1) % L] +
           spins[(y + 1) % L * L + x] + spins[(y + L - 1) % L * L + x];
}

static int64_t energy(const muca_problem *problem, const void *state)
{
    const signed char *spins = state;
    int L = problem->values[SIDE];
    int64_t twice = 0;
    for (int site = 0; site < L * L; site++)
        twice +=
            spins[site] * (2 * problem->values[FIELD] * spins[site] - neighbours(spins, L, site));
    return twice / 2;
}

static int site_of(const muca_problem *problem, const uint32_t random[3])
{
    uint64_t L = (uint64_t)problem->values[SIDE];
    return (int)(random[0] * L * L >> 32);
}

static int other_value(int spin, const uint32_t random[3])
{
    return (spin + 2 + (int)(random[1] & 1)) % 3 - 1;
}

static int64_t propose(const muca_problem *problem, const void *state, const uint32_t random[3])
{
    const signed char *spins = state;
    int site = site_of(problem, random);
    int next = other_value(spins[site], random);
    return (next - spins[site]) * (problem->values[FIELD] * (next + spins[site]) -
                                   neighbours(spins, problem->values[SIDE], site));
}

static void apply(const muca_problem *problem, void *state, const uint32_t random[3])
{
    signed char *spin = (signed char *)state + site_of(problem, random);
    *spin = (signed char)other_value(*spin, random);
}

static double order(const muca_problem *problem, const void *state)
{
    int sites = problem->values[SIDE] * problem->values[SIDE];
    int sum = 0;
    for (int site = 0; site < sites; site++)
        sum += ((const signed char *)state)[site];
    return (double)abs(sum) / sites;
}

static const muca_workload blume_capel = {
    .name = "blume-capel",
    .parameters = parameters,
    .kernel = {.name = "blume-capel.cl"},
    .variants = {.name = "variants.yaml"},
    .shape = shape,
    .energy = energy,
    .propose = propose,
    .apply = apply,
    .order = order,
};

static volatile sig_atomic_t interrupted;

static void interrupt(int number)
{
    interrupted = number;
}

static bool show(const char *text, bool is_warning, void *last_shown)
{
    time_t *last = last_shown;
    if (is_warning || time(NULL) >= *last + 5) {
        fprintf(stderr, "%s%s\n", is_warning ? "warning: " : "", text);
        *last = time(NULL);
    }
    return !interrupted;
}

static bool run(muca_job *job, bool tune, const char *folder, muca_error *error)
{
    time_t last_shown = time(NULL);
    muca_listen(job, show, &last_shown);
    const muca_variant *best = tune ? muca_tune(job, folder, error) : muca_best(job, error);
    if (!best)
        return false;
    printf("%s: work_group %s, counting %s, home %s", best->device, muca_knob(job, "work_group"),
           muca_knob(job, "counting"), muca_knob(job, "home"));
    if (!isnan(best->ns))
        printf("; %.3g ns per update", best->ns);
    putchar('\n');
    if (tune)
        return true;
    if (!muca_simulate(job, folder, error))
        return false;
    printf("%s/dos.csv has %zu energies\n", folder, muca_column(job, "dos", "E", NULL, 0));
    return true;
}

int main(int argc, char **argv)
{
    static const muca_workload *const workloads[] = {&blume_capel, NULL};
    if (muca_serve(argc, argv, workloads))
        return 0;
    bool tune = argc > 2 && strcmp(argv[1], "tune") == 0;
    if (!tune && (argc < 3 || strcmp(argv[1], "simulate") != 0)) {
        fputs("Usage: blume-capel tune|simulate FOLDER [KEY=VALUE...]\n", stderr);
        return MUCA_BAD_INPUT;
    }
    signal(SIGINT, interrupt);
    signal(SIGTERM, interrupt);

    muca_error error;
    muca_job *job = muca_open(&blume_capel, (const char *const *)argv + 3, &error);
    bool ok = job && run(job, tune, argv[2], &error);
    muca_close(job);
    if (!ok)
        fprintf(stderr, "blume-capel: %s\n", error.text);
    return ok ? 0 : (int)error.fault;
}
