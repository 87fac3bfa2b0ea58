/* Choosing among the jobs of some results, by --device, -L and --set. */
#ifndef MB_DATA_FILTER_H
#define MB_DATA_FILTER_H

#include "bench/config/options.h"
#include "bench/folders/output.h"
#include "bench/report/data/results.h"
#include "engine/device/device.h"

typedef struct {
    const char *device;   /* a selector, or NULL */
    const char *workload; /* or NULL */
    int64_t L;            /* 0 for any */
    json_t *sizes;        /* or an array of several, or NULL */
    json_t *settings;     /* other settings, as typed */
    bool tuned_only;      /* no stats.dat passes. Parsing sets this */
} mb_filter;

/* `size` is the text after -L, or NULL. The filter points into `arguments`. */
bool mb_filter_parse(const mb_arguments *arguments, const char *size, mb_filter *filter,
                     mb_error *error);
/* The same where -L may list several sizes, with commas between them. */
bool mb_filter_parse_sizes(const mb_arguments *arguments, const char *sizes, mb_filter *filter,
                           mb_error *error);
void mb_filter_clear(mb_filter *filter);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(mb_filter, mb_filter_clear)

/* The jobs that pass. If none does, refuses with a list of those there are. What may have left jobs
 * out, which is damage or an unfinished run, is named on standard error. */
GPtrArray *mb_filter_jobs(const mb_filter *filter, const mb_results *results, mb_error *error);

/* Whether a problem of size L passes -L and --set. */
bool mb_filter_problem(const mb_filter *filter, const char *workload, const json_t *problem,
                       int64_t L);

/* Whether any of --device, -L and --set was given. */
bool mb_filter_narrows(const mb_filter *filter);

/* New results with the jobs that pass, or NULL as above. A size or an input of which nothing passes
 * is named on standard error. */
mb_results *mb_filter_results(const mb_filter *filter, const mb_results *results, mb_error *error);

/* Refuse with `problem`, followed by the titles of the jobs. False. */
bool mb_refuse_listing(mb_error *error, const char *problem, const GPtrArray *jobs);

/* The value of an option that is a positive integer; `text` may be NULL, and leaves it alone. */
bool mb_positive_option(const char *option, const char *text, int64_t *value, mb_error *error);

/* The device that a job ran on, without a handle. */
mb_device mb_recorded_job_device(const mb_recorded_job *job);

/* Print text to standard output or, if `output` is not NULL, write it there and print its path. */
bool mb_print_or_write(const GString *text, mb_output *output, const char *name, mb_error *error);

#endif
