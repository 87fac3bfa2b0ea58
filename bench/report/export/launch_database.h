/* All the launches that an export holds: each winner's, the same variants at the other L, and the
 * default variants for devices that none of those suits. */
#ifndef MB_EXPORT_LAUNCH_DATABASE_H
#define MB_EXPORT_LAUNCH_DATABASE_H

#include "bench/report/data/choice.h"
#include "bench/report/export/packed_launches.h"

/* By default every allowed L up to the first is planned, and then the multiples of the second. */
enum { MB_EVERY_L_UP_TO = 1024, MB_LARGE_L_SPACING = 256 };

/* The launches of one variant, by rising L. */
typedef struct {
    mb_planner *planner;
    mb_packed_launches *launches;
} mb_launch_series;

typedef struct {
    const mb_choice *choice;
    char *source;              /* NULL if it is lost */
    char *source_hash;         /* of that text */
    mb_planned_launch *launch; /* NULL if only the recorded one is known, which has no series */
    mb_launch_series series;
    bool as_chosen; /* the launch has the source, options and sizes of the choice's */
} mb_database_winner;

typedef struct {
    GArray *winners;    /* mb_database_winner */
    GArray *defaults;   /* mb_launch_series, whose planners' devices have only a type and limits */
    GPtrArray *options; /* of every launch, without seals */
    GPtrArray *texts;   /* that the packed launches refer to */
    bool own_kernel;
} mb_launch_database;

typedef struct {
    int64_t L;       /* one more to plan, or 0 */
    int64_t walkers; /* for every launch, or 0 */
    int64_t up_to;   /* every allowed L is planned up to here */
    bool ship;       /* plan stale winners on today's source, and refuse what a header lets pass */
} mb_database_request;

/* The choices are of one workload and are borrowed. It says on standard error what it leaves out,
 * and fails if that is every winner. */
mb_launch_database *mb_launch_database_new(const GPtrArray *choices,
                                           const mb_database_request *request, mb_error *error);
void mb_launch_database_free(mb_launch_database *database);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mb_launch_database, mb_launch_database_free)

/* The description of a choice's own launch: a new reference, or NULL if its source is not today's.
 */
json_t *mb_choice_program(const mb_choice *choice);

#endif
