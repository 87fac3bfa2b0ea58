#include "bench/cudamuca/resume.h"

#include "bench/folders/folder.h"
#include "engine/base/table_reader.h"
#include "engine/base/text.h"
#include "physics/methods/multicanonical/cudamuca.h"
#include "physics/methods/multicanonical/muca.h"

#include <math.h>
#include <string.h>

enum { LARGEST_FILE = 1 << 30 };
enum { ENERGY, LN_W, COUNT, COLUMNS };

typedef bool record_restorer(void *method, const double *ln_w, const uint64_t *histogram);

/* The row last read, which must be that of this energy. */
static bool read_row(mb_table_reader *rows, double energy, double *ln_w, uint64_t *count)
{
    double cells[COLUMNS];
    for (size_t column = 0; column < COLUMNS; column++)
        if (!mb_table_reader_real(rows, column, &cells[column], NULL))
            return false;
    if (cells[ENERGY] != energy || !isfinite((float)cells[LN_W]) || cells[COUNT] < 0 ||
        cells[COUNT] > 1e18)
        return false;
    *ln_w = (float)cells[LN_W];
    *count = (uint64_t)cells[COUNT];
    return true;
}

/* A file of whole records, at most `most` of them. */
static bool restore_file(void *method, const char *folder, const char *name,
                         record_restorer *restore, size_t most, mb_error *error)
{
    const mb_spectrum *spectrum = mb_muca_spectrum(method);
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *text = mb_read_text(path, LARGEST_FILE, error);
    if (!text)
        return false;
    g_autoptr(mb_table_reader) rows = mb_table_reader_open(text, (mb_table_form){.numeric = true});
    g_autofree double *ln_w = g_new0(double, spectrum->bins);
    g_autofree uint64_t *histogram = g_new0(uint64_t, spectrum->bins);
    size_t records = 0;
    size_t bin = 0;
    bool fits = true;
    while (fits && mb_table_reader_next(rows, NULL)) {
        while (!spectrum->open[bin])
            bin++;
        fits = read_row(rows, mb_energy(spectrum, bin), &ln_w[bin], &histogram[bin]);
        if (fits && bin++ == mb_last_open(spectrum)) {
            fits = records++ < most && restore(method, ln_w, histogram);
            bin = 0;
        }
    }
    return (fits && !rows->failed && records > 0 && bin == 0) ||
           mb_refuse(error, "%s:%zu: the histogram here is damaged, or is not this run's", path,
                     rows->line);
}

/* The number after the first `label` that follows `*text`, which moves on; 0 if there is none. */
static double number_after(const char **text, const char *label)
{
    const char *found = strstr(*text, label);
    if (!found)
        return 0;
    *text = found + strlen(label);
    double number = g_ascii_strtod(*text + strspn(*text, " :"), NULL);
    return isfinite(number) ? fmax(number, 0) : 0;
}

static void restore_clock(const void *method, GArray *clock, const char *statistics)
{
    double seconds = 0;
    number_after(&statistics, "time in nsec");
    while (clock->len < mb_muca_iterations(method)) {
        seconds += 1e-9 * number_after(&statistics, "|");
        g_array_append_val(clock, seconds);
    }
    const double block = number_after(&statistics, MB_CUDAMUCA_PRODUCED) / MB_CUDAMUCA_BLOCKS;
    while (clock->len < mb_muca_records(method)) {
        seconds += block;
        g_array_append_val(clock, seconds);
    }
}

bool mb_cudamuca_resume(mb_run *run, GArray *clock, const char *folder, const char *statistics,
                        mb_error *error)
{
    const size_t blocks = strstr(statistics, MB_CUDAMUCA_PRODUCED) ? MB_CUDAMUCA_BLOCKS : 0;
    bool ok = restore_file(run->method_data, folder, MB_CUDAMUCA_HISTORY, mb_muca_restore_iteration,
                           SIZE_MAX, error);
    for (size_t block = 0; ok && block < blocks; block++) {
        g_autofree char *name = mb_cudamuca_block_name(block);
        ok = restore_file(run->method_data, folder, name, mb_muca_restore_block, 1, error);
    }
    if (!ok) {
        error->fault = MB_BAD_INPUT;
        mb_error_prefix(error, "cannot continue with the run in %s: ", folder);
        return mb_error_add_remedy(error, "Restore the file, or leave out --resume to begin again");
    }
    restore_clock(run->method_data, clock, statistics);
    return true;
}
