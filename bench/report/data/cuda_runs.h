/* The runs of `muca-bench cuda` among some results: each variant under both runtimes. */
#ifndef MB_DATA_CUDA_RUNS_H
#define MB_DATA_CUDA_RUNS_H

#include "bench/report/data/results.h"

enum { MB_OPENCL, MB_CUDA, MB_RUNTIMES };

/* One variant of one problem. */
typedef struct {
    const mb_recorded_job *job;            /* under OpenCL */
    const char *weights, *histogram;       /* the values of these knobs */
    const json_t *candidates[MB_RUNTIMES]; /* NULL for CUDA if it was not tried */
} mb_cuda_pair;

typedef struct {
    const json_t *record; /* the journal's of type `cuda` */
    GArray *pairs;        /* by L, weights and histogram; never empty */
} mb_cuda_run;

/* An array of mb_cuda_run pointers. If CUDA was measured, a problem is there only if the results
 * have both of its jobs. */
GPtrArray *mb_cuda_runs(const mb_results *results);

/* Whether the command `cuda` made the run, and whether a job is one of its CUDA side. */
bool mb_is_cuda_run(const mb_result_source *origin);
bool mb_recorded_job_is_cuda(const mb_recorded_job *job);

/* OpenCL's time over CUDA's; NaN unless both have one. */
mb_estimate mb_cuda_pair_ratio(const mb_cuda_pair *pair);

/* A variant that differs from a plainer one in one knob, whose value there is `global`. */
typedef struct {
    const mb_cuda_pair *changed, *plain;
    bool of_weights; /* or else of the histogram */
} mb_memory_change;

/* All of a run's, those of the weights first. */
GArray *mb_memory_changes(const mb_cuda_run *run);

/* The changed variant's time over the plain one's under a runtime, or NaN. */
mb_estimate mb_memory_change_ratio(const mb_memory_change *change, int runtime);

#endif
