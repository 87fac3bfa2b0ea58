/* Describes which knobs the experiments of a device's jobs hold fixed, in words for the figure. */
#ifndef MB_FIGURES_FIXED_KNOBS_H
#define MB_FIGURES_FIXED_KNOBS_H

#include "bench/report/data/device_jobs.h"
#include "bench/report/data/experiment.h"

typedef enum { MB_VARIES_ONE_KNOB, MB_VARIES_SWEEP, MB_VARIES_PAIR, MB_VARIES_WALKERS } mb_varied;

/* "lattice=bits, walkers=1024". Release with g_free. */
char *mb_fixed_knobs_text(const mb_timing_experiment *experiment, mb_varied varied);

/* The note under a panel: what all its series hold fixed, what each holds besides, and what was not
 * measured. `experiments` has an experiment, or NULL, for each of the device's jobs. With `ratios`,
 * it also gives each series' reference time. Release with g_free. */
char *mb_fixed_knobs_note(const mb_device_jobs *device_jobs,
                          mb_timing_experiment *const *experiments, mb_varied varied, bool ratios);

#endif
