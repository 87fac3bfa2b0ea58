/* The journals of any number of tuning runs, read into jobs. docs/journal.md has the records.
 * A journal may come from anywhere, so no member is trusted to exist. */
#ifndef MB_DATA_RESULTS_H
#define MB_DATA_RESULTS_H

#include "bench/folders/report_folder.h"
#include "engine/tune/timing/estimates.h"

/* One journal, or one stats.dat of cudamuca. */
typedef struct {
    json_t *input;              /* as from mb_inputs_read. It holds the next five */
    const char *path;           /* as the user gave it, if need be to the report that merged it */
    const char *file;           /* that it was read from */
    const char *label, *filter; /* the user's name for it, and what narrowed it; or "" */
    json_t *records;
    bool stats, merged;   /* it is a stats.dat; it was read from a merged.json */
    const json_t *header; /* its first `run` record */
    GPtrArray *warnings;  /* the records that concern no job */
    bool complete;
} mb_result_source;

typedef struct {
    const json_t *record;
    mb_estimate ns, paired_ns; /* as mb_candidate_time and mb_candidate_paired_time */
} mb_measured_floor;

/* One problem on one device. Pointers to records may be NULL. */
typedef struct {
    const mb_result_source *origin;
    const json_t *record, *problem, *source, *verdict;
    const json_t *device;             /* the device's `info` */
    const char *notice;               /* why the device stands in for another, or "" */
    const char *workload, *unit;      /* never NULL */
    const char *method;               /* its name in a run that ranks methods, or "" */
    const json_t *solution;           /* the last record of its time to solution */
    const json_t *phases;             /* and of the times of a step's parts */
    const char *started;              /* the date of the run that began it */
    int64_t L, walkers;               /* `walkers` is the count at which variants were ranked */
    GPtrArray *candidates, *warnings; /* records, in order */
    GPtrArray *tradeoffs;             /* likewise */
    const json_t *winner, *baseline;  /* only if verified and timed */
    const json_t *anchor;             /* what the experiments are built around: mostly the winner */
    bool format_1;   /* it has no paired experiments, and its times are sums of events */
    GPtrArray *ties; /* finalists that cannot be told from the winner */
    GArray *floors;  /* mb_measured_floor; the first is the slowest, and so the bound */

    /* One candidate for each variant tried at the ranking count, in the order in which they were
     * first tried: its failure if it ever failed, else its timing as a finalist, else its first. */
    GPtrArray *variants;

    /* Names that are distinct within the results. */
    char *device_name; /* the user's label or the device's, and more if two devices share it */
    char *settings;    /* those besides L that differ between jobs, "rounds=7"; or "" */
    char *series;      /* both, "wall clock" and the folder if need be: with L, it names one job */
} mb_recorded_job;

typedef struct {
    GPtrArray *origins;
    GPtrArray *jobs; /* by series, then L. One that was begun again after a break is left out */
    GPtrArray *floor_jobs; /* those that only measured a floor */
    const char *unit;      /* the jobs' unit of work, or "unit" if they have several */
} mb_results;

/* Read folders and files, which inputs.h describes; `words` ends with NULL. */
mb_results *mb_results_read(const char *const *words, mb_error *error);

/* New results with only these of their jobs, and the floors of their devices. `filter` says in
 * words what chose them. */
mb_results *mb_results_narrowed(const mb_results *results, const GPtrArray *jobs,
                                const char *filter);

/* The user's store of winners, as jobs with one candidate each. */
mb_results *mb_results_from_store(void);

/* Results from an array of records in memory. */
mb_results *mb_results_from_records(const char *path, json_t *records);

void mb_results_free(mb_results *results);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mb_results, mb_results_free)

/* Open an output for what is made from these results, and from `others` unless that is NULL. A
 * folder that holds a run takes only what is made from that run, and no report of several. */
mb_output *mb_results_output(const char *folder, const char *kind, const mb_results *results,
                             const mb_results *others, mb_error *error);

/* What identifies a run to such an output in `folder`. Release with g_free. */
char *mb_result_source_identity(const mb_result_source *origin, const char *folder);

/* Give the jobs their distinct names and their order. Reading does this. */
void mb_results_name(mb_results *results);

/* The keys of the jobs' problems, or of their candidates' knobs, in order of appearance. The
 * strings belong to the results. */
GPtrArray *mb_problem_setting_names(const GPtrArray *jobs);
GPtrArray *mb_knob_names(const GPtrArray *jobs);

/* The job's `space`, or NULL. */
const json_t *mb_recorded_job_space(const mb_recorded_job *job);

/* Its series without the device: the method, and what sets it apart from the method's others. */
const char *mb_recorded_job_method(const mb_recorded_job *job);

/* "ok", "interrupted" or "no_winner". */
const char *mb_recorded_job_status(const mb_recorded_job *job);

/* "<series>, L=16". Release with g_free. */
char *mb_recorded_job_title(const mb_recorded_job *job);

/* What ran it: "2 cores" or "132 compute units"; "" if that is not known. Release with g_free. */
char *mb_recorded_job_units(const mb_recorded_job *job);

/* The GB/s that its winner's updates read and write, or NaN. */
double mb_recorded_job_bandwidth(const mb_recorded_job *job);

/* Whether the run only timed an earlier one's winners again. */
bool mb_is_retiming(const mb_result_source *origin);

/* What to do about a run that did not finish. */
const char *mb_unfinished_remedy(const mb_result_source *origin);

/* Whether its winner was timed by the host's clock, as it had no credible profiling events. */
bool mb_recorded_job_wall_clock(const mb_recorded_job *job);

/* Whether the candidate's time is one that the job's verdict publishes. */
bool mb_recorded_job_publishes(const mb_recorded_job *job, const json_t *candidate);

/* Baseline over winner, and winner over the slowest floor; NaN if either is missing. */
mb_estimate mb_recorded_job_speedup(const mb_recorded_job *job);
mb_estimate mb_recorded_job_over_floor(const mb_recorded_job *job);

/* Work out the job's `variants`. Reading does this. */
GPtrArray *mb_recorded_job_variants(const mb_recorded_job *job);

/* Its variants: the winner, the others from the fastest on, then those that failed. */
GPtrArray *mb_ranked_variants(const mb_recorded_job *job);

/* Whether a candidate, which may be NULL, is verified and has a time. */
bool mb_candidate_ok(const json_t *candidate);

/* Whether it was run to try a walker count, rather than a variant. */
bool mb_candidate_tries_walker_count(const json_t *candidate);

/* Whether its time is only a rough one, which served to choose what to time precisely. */
bool mb_candidate_screened(const json_t *candidate);

/* Its time, or NaN if it is not ok. A screening time has NaN for bounds. */
mb_estimate mb_candidate_time(const json_t *candidate);

/* The same time with the bounds of its ratio to its anchor, from which drift has cancelled. They
 * are for ratios within one job. Without an anchor, they are the time's own. */
mb_estimate mb_candidate_paired_time(const json_t *candidate);

/* One candidate's time over another's of the same job. */
mb_estimate mb_candidate_ratio(const json_t *candidate, const json_t *other);

/* Its value of a knob, or NULL. */
const json_t *mb_candidate_knob(const json_t *candidate, const char *knob);

/* Its status; never "ok" unless mb_candidate_ok. */
const char *mb_candidate_status(const json_t *candidate);

/* A launch size, "global" or "local": `product`, or else the sizes in `shape`, which may be NULL,
 * with `between` them. Release with g_free. */
char *mb_launch_size(const json_t *shape, const char *which, int64_t product, const char *between);

/* The same for a candidate's knobs. */
char *mb_candidate_knobs(const json_t *candidate, const char *const *except);

/* A new object with the members that `other` lacks, or has another value of. */
json_t *mb_changed_members(const json_t *object, const json_t *other);

#endif
