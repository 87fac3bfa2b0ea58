#include "bench/cudamuca/files.h"

#include "bench/folders/folder.h"
#include "kernels/families/muca/walk.h"
#include "physics/density_of_states/flatness.h"
#include "physics/methods/multicanonical/cudamuca.h"
#include "physics/methods/multicanonical/muca.h"

#include <inttypes.h>

enum { HISTORY, STATISTICS, FIRST_BLOCK, NAMES = FIRST_BLOCK + MB_CUDAMUCA_BLOCKS };

mb_cudamuca_files mb_cudamuca_files_of(mb_run *run)
{
    return (mb_cudamuca_files){
        run, .clock = mb_checkpoint_list(&run->checkpoint, "clock", sizeof(double))};
}

void mb_cudamuca_files_clear(mb_cudamuca_files *files)
{
    mb_output_close(files->output);
}

char *mb_cudamuca_block_name(size_t block)
{
    return g_strdup_printf("production%03zu.dat", block);
}

char **mb_cudamuca_names(void)
{
    char **names = g_new0(char *, NAMES + 1);
    names[HISTORY] = g_strdup(MB_CUDAMUCA_HISTORY);
    names[STATISTICS] = g_strdup(MB_CUDAMUCA_STATS);
    for (size_t block = 0; block < MB_CUDAMUCA_BLOCKS; block++)
        names[FIRST_BLOCK + block] = mb_cudamuca_block_name(block);
    return names;
}

static void append_rows(GString *text, const void *method, size_t index)
{
    const mb_spectrum *spectrum = mb_muca_spectrum(method);
    mb_muca_record record = mb_muca_record_at(method, index);
    for (size_t bin = 0; bin < spectrum->bins; bin++)
        if (spectrum->open[bin])
            g_string_append_printf(text, "%.0f %.10g %" PRIu64 "\n", mb_energy(spectrum, bin),
                                   record.ln_w[bin], record.histogram[bin]);
}

/* Appended, so that the file can be watched as it grows. A resumed run writes it anew. */
static bool write_iteration(const mb_cudamuca_files *files, size_t k, mb_error *error)
{
    const void *method = files->run->method_data;
    mb_flatness flatness =
        mb_flatness_of(mb_muca_spectrum(method), mb_muca_record_at(method, k).histogram);
    g_autoptr(GString) text = g_string_new("");
    /* cudamuca's stream has its default precision until the first row is written. */
    g_string_printf(text, "#NITER = %zu dk=%.*g\n", k, k ? 10 : 6, flatness.visited_kullback);
    append_rows(text, method, k);
    return mb_output_append(files->output, MB_CUDAMUCA_HISTORY, text, error);
}

static bool write_block(const mb_cudamuca_files *files, size_t index, mb_error *error)
{
    g_autoptr(GString) text = g_string_new("");
    append_rows(text, files->run->method_data, index);
    g_autofree char *name =
        mb_cudamuca_block_name(index - mb_muca_iterations(files->run->method_data));
    return mb_output_write(files->output, name, text, error);
}

/* When record `index` began. */
static double clock_before(const mb_cudamuca_files *files, size_t index)
{
    return index ? g_array_index(files->clock, double, index - 1) : 0;
}

bool mb_cudamuca_produces(const mb_run *run)
{
    const mb_muca_values *settings = run->typed_settings;
    return settings->production > 0;
}

char *mb_cudamuca_parameters(const mb_run *run)
{
    const mb_walk *walk = mb_walk_of(run->typed_problem);
    const mb_muca_values *settings = run->typed_settings;
    const uint64_t walkers = run->typed_problem->walkers;
    const uint64_t production = settings->production / walkers;
    GString *text = g_string_new("");
    g_string_append_printf(
        text,
        "Simulation parameters: \nL = %zu\nseed = %" PRIu32 "\nMODIFY = %s\nPRODUCTION = %s\n",
        walk->L, walk->seed, settings->extrapolate ? "ON" : "OFF", production ? "ON" : "OFF");
    if (production)
        g_string_append_printf(text, "UPDATES PRODUCTION = %" PRIu64 "\n", production);
    g_string_append_printf(text, "NUM_WORKERS = %" PRIu64 "\n", walkers);
    return g_string_free(text, FALSE);
}

static void append_times(GString *text, const mb_cudamuca_files *files)
{
    const mb_run *run = files->run;
    size_t count = mb_muca_iterations(run->method_data);
    double thermalisation = 0;
    double measured = 0;
    g_string_append(text, "#iter | time in nsec\n--------------------\n");
    for (size_t k = 0; k < count; k++) {
        thermalisation += (double)mb_muca_record_at(run->method_data, k).thermalisation;
        measured += (double)mb_muca_record_at(run->method_data, k).steps;
        g_string_append_printf(text, "%5zu | %10.5g\n", k + 1,
                               1e9 * (clock_before(files, k + 1) - clock_before(files, k)));
    }
    double total = 1e9 * clock_before(files, count);
    g_string_append_printf(
        text,
        "\nSimulation finished after %zu iterations.\n"
        "Total simulation time: %.5g nsec\n"
        "Average time per spin flip: %.5g nsec\n"
        "total number of thermalization steps/Worker : %.5g\n"
        "total number of iteration updates   /Worker : %.5g\n"
        "total number of all updates         /Worker : %.5g\n",
        count, total, total / ((double)run->typed_problem->walkers * (thermalisation + measured)),
        thermalisation, measured, thermalisation + measured);
}

/* The first block's time holds the thermalisation, which cudamuca leaves out; the mean of the
 * others stands in for it. */
static char *production_lines(const mb_cudamuca_files *files)
{
    size_t first = mb_muca_iterations(files->run->method_data);
    uint64_t steps = mb_muca_record_at(files->run->method_data, first).steps;
    double others =
        clock_before(files, first + MB_CUDAMUCA_BLOCKS) - clock_before(files, first + 1);
    return g_strdup_printf(
        "production run updates  JACK: %" PRIu64 "*WORKER \n"
        "production run updates total: %" PRIu64 "*WORKER \n" MB_CUDAMUCA_PRODUCED "   : %.5gs\n",
        steps, steps * MB_CUDAMUCA_BLOCKS, others * MB_CUDAMUCA_BLOCKS / (MB_CUDAMUCA_BLOCKS - 1));
}

static bool write_statistics(const mb_cudamuca_files *files, bool produced, mb_error *error)
{
    const void *method = files->run->method_data;
    g_autofree char *parameters = mb_cudamuca_parameters(files->run);
    g_autoptr(GString) text = g_string_new(parameters);
    g_string_append_printf(text, "UPDATES PER WORKER = %" PRIu64 "\n\n",
                           mb_muca_record_at(method, mb_muca_iterations(method) - 1).steps);
    append_times(text, files);
    if (produced) {
        g_autofree char *lines = production_lines(files);
        g_string_append(text, lines);
        fputs(lines, stdout);
    } else if (mb_muca_converged(method) && mb_cudamuca_produces(files->run)) {
        puts("start production run ...");
    }
    return mb_output_write(files->output, MB_CUDAMUCA_STATS, text, error);
}

/* What is there under a name that the run has not reached is an earlier run's, or is outdated. */
static bool free_later_names(const mb_cudamuca_files *files, bool iterated, mb_error *error)
{
    size_t iterations = mb_muca_iterations(files->run->method_data);
    size_t blocks = mb_muca_records(files->run->method_data) - iterations;
    size_t reached = iterated ? FIRST_BLOCK + blocks : iterations ? STATISTICS : HISTORY;
    g_auto(GStrv) names = mb_cudamuca_names();
    for (size_t i = reached; i < NAMES; i++)
        if (!mb_output_discard(files->output, names[i], error))
            return false;
    return true;
}

bool mb_cudamuca_files_update(mb_cudamuca_files *files, mb_error *error)
{
    const mb_run *run = files->run;
    size_t iterations = mb_muca_iterations(run->method_data);
    bool iterated = run->finished || mb_muca_converged(run->method_data);
    if (!files->begun && !free_later_names(files, iterated, error))
        return false;
    files->begun = true;
    while (files->clock->len < mb_muca_records(run->method_data))
        g_array_append_val(files->clock, run->wall_s);
    while (files->written < iterations)
        if (!write_iteration(files, files->written++, error) ||
            (iterated && files->written == iterations && !write_statistics(files, false, error)))
            return false;
    for (size_t index = iterations; index < mb_muca_records(run->method_data); index++) {
        const uint64_t steps = mb_muca_record_at(run->method_data, index).steps;
        if (files->block_steps[index - iterations] != steps && !write_block(files, index, error))
            return false;
        files->block_steps[index - iterations] = steps;
    }
    if (run->finished && files->block_steps[0] > 0) {
        /* The last block's time holds all that a resumed run has added to the blocks. */
        g_array_index(files->clock, double, files->clock->len - 1) = run->wall_s;
        if (!write_statistics(files, true, error))
            return false;
    }
    mb_output_notify(files->output);
    return true;
}
