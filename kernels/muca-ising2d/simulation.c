/* What the multicanonical method needs to know of the Ising model. */
#include "kernels/muca-ising2d/simulation.h"

#include "kernels/common/muca.h"
#include "kernels/common/random.h"
#include "kernels/muca-ising2d/model.h"

#include <math.h>

/* cudamuca raises its counter before the first use, so its streams begin at this step. */
enum { FIRST_STEP = 4 };

#define START_EPOCH 0xBADCAB1EU

/* The words from which one walker's first lattice is made. */
typedef struct {
    unsigned rounds;
    uint32_t seed, walker;
    uint64_t step;
    mb_block block;
} start_stream;

static start_stream start_stream_of(const mb_muca_model *model, size_t walker)
{
    return (start_stream){(unsigned)mb_int(model->problem, "rounds"),
                          (uint32_t)mb_int(model->problem, "seed"),
                          (uint32_t)(model->state->first + walker), .step = FIRST_STEP};
}

/* Uniform below `count`. */
static size_t draw(start_stream *stream, size_t count)
{
    if (stream->step % 4 == 0)
        stream->block = mb_stream_block(stream->rounds, stream->walker,
                                        mb_stream_counter(stream->seed, START_EPOCH, stream->step));
    return (uint64_t)stream->block.word[stream->step++ % 4] * count >> 32;
}

static void flip(uint32_t *spins, size_t site)
{
    spins[site / 32] ^= 1U << site % 32;
}

static void randomise(const mb_muca_model *model)
{
    mb_ising_view view = mb_ising_view_of(model->problem, model->state);
    for (size_t walker = 0; walker < model->state->walkers; walker++) {
        start_stream stream = start_stream_of(model, walker);
        uint32_t *spins = view.spins + walker * view.words;
        for (size_t site = 0; site < view.sites; site++)
            if (draw(&stream, 2) == 0)
                flip(spins, site);
        view.bin[walker] = mb_ising_bin_of(spins, view.L);
    }
}

/* From the nearer ordered lattice, flip random spins that lead no further from the target. Cooling
 * a random lattice instead would freeze in stripes. */
static uint32_t construct(const mb_spectrum *spectrum, size_t L, long target, start_stream *stream,
                          uint32_t *spins)
{
    long bin = 2 * target > (long)spectrum->sites ? (long)spectrum->sites : 0;
    for (size_t site = 0; bin > 0 && site < spectrum->sites; site++)
        if ((site / L + site % L) % 2)
            flip(spins, site);
    while (!spectrum->open[bin] || labs(bin - target) > 1) {
        size_t site = draw(stream, spectrum->sites);
        long next = bin + mb_ising_move(spins, L, site);
        if (labs(next - target) <= labs(bin - target)) {
            flip(spins, site);
            bin = next;
        }
    }
    return (uint32_t)bin;
}

static void spread(const mb_muca_model *model)
{
    const mb_spectrum *spectrum = &model->spectrum;
    mb_ising_view view = mb_ising_view_of(model->problem, model->state);
    size_t first = mb_first_open(spectrum);
    size_t width = mb_last_open(spectrum) - first + 1;
    for (size_t walker = 0; walker < model->state->walkers; walker++) {
        start_stream stream = start_stream_of(model, walker);
        long target = (long)(first + draw(&stream, width));
        view.bin[walker] =
            construct(spectrum, view.L, target, &stream, view.spins + walker * view.words);
    }
}

static void restart_stream(const mb_muca_model *model, uint32_t seed_offset, uint32_t epoch)
{
    *mb_ising_view_of(model->problem, model->state).stream = (mb_ising_stream){
        (uint32_t)mb_int(model->problem, "seed") + seed_offset, epoch, .float_sites = 1};
    model->state->step = FIRST_STEP;
}

static void set_weights(const mb_muca_model *model, const double *ln_w, bool floats)
{
    if (!floats) {
        mb_ising_set_weights(model->problem, model->state, ln_w);
        return;
    }
    g_autofree float *narrow = g_new(float, model->spectrum.bins);
    for (size_t bin = 0; bin < model->spectrum.bins; bin++)
        narrow[bin] = (float)ln_w[bin];
    mb_ising_set_float_weights(model->problem, model->state, narrow);
}

static void order(const mb_muca_model *model, size_t first, size_t count, double *values)
{
    mb_ising_view view = mb_ising_view_of(model->problem, model->state);
    const uint32_t *word = view.spins + first * view.words;
    for (size_t i = 0; i < count; i++) {
        long up = 0;
        for (size_t left = view.words; left > 0; left--)
            up += __builtin_popcount(*word++);
        values[i] = fabs(2 * (double)up / (double)view.sites - 1);
    }
}

double mb_ising_relaxation(size_t L)
{
    return (double)(L * L * L * L) * sqrt((double)L) / 2;
}

static json_t *problem_of(const json_t *given, const json_t *settings, mb_error *error)
{
    if (mb_is(given, "acceptance", "threshold"))
        return mb_muca_problem(given, settings, error);
    mb_refuse(error,
              "problem.acceptance: with an exponential on the device, a resumed run would not "
              "repeat its bits. Use threshold");
    return NULL;
}

static void *create(const json_t *problem, const json_t *settings, mb_checkpoint *kept,
                    mb_error *error)
{
    kept->state = mb_ising_state_new(problem, error);
    if (!kept->state)
        return NULL;
    mb_ising_view view = mb_ising_view_of(problem, kept->state);
    bool *reachable = g_new(bool, view.bins);
    for (size_t bin = 0; bin < view.bins; bin++)
        reachable[bin] = bin != 1 && bin != view.sites - 1;
    const mb_muca_model model = {
        .problem = problem,
        .state = kept->state,
        .spectrum = {view.bins, MB_ISING_MOVES / 2, -2 * (int64_t)view.sites, 4, view.sites,
                     reachable},
        .ln_states = (double)view.sites * M_LN2,
        .ln_ground_states = M_LN2,
        .relaxation = mb_ising_relaxation(view.L),
        .bin = view.bin,
        .tally = view.tally,
        .spread = spread,
        .set_weights = set_weights,
        .order = order,
        .randomise = randomise,
        .restart_stream = restart_stream,
    };
    return mb_muca_new(&model, settings, kept, error);
}

const mb_simulation mb_muca_ising2d_simulation = {
    .workload = &mb_muca_ising2d,
    .settings = mb_muca_settings,
    .analysis_settings = mb_muca_analysis_settings,
    .problem = problem_of,
    .create = create,
    .start_setting = "start_from",
    .start_from = mb_muca_start_from,
    .next = mb_muca_next,
    .describe = mb_muca_describe,
    .analyse = mb_muca_analyse,
    .destroy = mb_muca_free,
};
