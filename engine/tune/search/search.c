#include "engine/tune/search/search.h"

#include "engine/base/text.h"
#include "engine/tune/search/gaussian_process.h"
#include "engine/tune/search/observations.h"

#include <math.h>
#include <string.h>

enum {
    OPENING = 15,       /* proposals that build on a trusted start or on a prior */
    NEAR = 2,           /* knobs that may then differ from the best's, if there is no prior */
    POOL = 1024,        /* candidates that the model scores for one proposal */
    CROWDED = 8 * POOL, /* no neighbours join a pool this large */
    NEWCOMERS = 16,     /* random candidates that enter the pool for each proposal */
    MUTANTS = 64,       /* and attempts at variations on the best, */
    MUTATIONS = 3,      /* each with up to so many knobs changed */
    LEADERS = 5,        /* a result this high brings its neighbours into the pool, */
    NEIGHBOURS = 256,   /* up to so many for each knob */
    FIRST_LEARNING = 8, /* results from which the model first learns its weights */
};

static const double OPTIMISM = 3.5, OPENING_OPTIMISM = 2; /* in standard deviations */

enum { CLOSED = 1, TOLD = 2, POOLED = 4, AWAITED = 8 }; /* a point's flags */

typedef struct {
    double score; /* lower is more promising */
    mb_probe *probe;
} candidate;

struct mb_search {
    const mb_space *space;
    mb_strategy strategy;
    GRand *random;
    uint8_t *flags;
    uint32_t *shuffled; /* all points, shuffled as they are drawn */
    size_t size, drawn, open, proposed;
    uint32_t latest; /* proposal */
    bool trusted, has_prior;

    mb_timed_point best;
    GArray *results;      /* as told */
    GArray *modelled;     /* the results in the model, in its order */
    size_t absorbed;      /* results that the model has been offered */
    size_t next_learning; /* and how many it takes before it learns again */
    mb_features *features;
    mb_gp *model;
    GArray *pool; /* candidate */
};

bool mb_strategy_named(const char *name, mb_strategy *strategy, mb_error *error)
{
    static const char *const names[] = {"learning", "random", "exhaustive", NULL};
    int index = mb_choose_word("search strategy", name, names, error);
    if (index >= 0)
        *strategy = (mb_strategy)index;
    return index >= 0;
}

mb_search *mb_search_new(const mb_space *space, mb_strategy strategy, uint32_t seed)
{
    mb_search *search = g_new0(mb_search, 1);
    search->space = space;
    search->strategy = strategy;
    search->random = g_rand_new_with_seed(seed);
    search->size = search->open = mb_space_size(space);
    search->flags = g_new0(uint8_t, search->size);
    search->shuffled = g_new(uint32_t, search->size);
    for (uint32_t point = 0; point < search->size; point++)
        search->shuffled[point] = point;
    search->best.time = INFINITY;
    search->results = g_array_new(FALSE, FALSE, sizeof(mb_timed_point));
    search->modelled = g_array_new(FALSE, FALSE, sizeof(mb_timed_point));
    search->next_learning = FIRST_LEARNING;
    search->features = mb_features_new(space);
    search->model = mb_gp_new(search->features);
    search->pool = g_array_new(FALSE, FALSE, sizeof(candidate));
    return search;
}

void mb_search_free(mb_search *search)
{
    if (!search)
        return;
    for (size_t i = 0; i < search->pool->len; i++)
        g_free(g_array_index(search->pool, candidate, i).probe);
    g_array_unref(search->pool);
    mb_gp_free(search->model);
    mb_features_free(search->features);
    g_array_unref(search->modelled);
    g_array_unref(search->results);
    g_free(search->shuffled);
    g_free(search->flags);
    g_rand_free(search->random);
    g_free(search);
}

void mb_search_trust_start(mb_search *search)
{
    search->trusted = true;
}

void mb_search_exclude(mb_search *search, size_t point)
{
    search->open -= !(search->flags[point] & CLOSED);
    search->flags[point] = (search->flags[point] | CLOSED) & (uint8_t)~AWAITED;
}

static mb_timed_point timed(size_t point, double time)
{
    return (mb_timed_point){(uint32_t)point, isnan(time) ? INFINITY : time};
}

void mb_search_tell(mb_search *search, size_t point, double time)
{
    if (search->flags[point] & TOLD)
        return;
    mb_search_exclude(search, point);
    search->flags[point] |= TOLD;
    mb_timed_point told = timed(point, time);
    g_array_append_val(search->results, told);
    if (told.time < search->best.time)
        search->best = told;
}

static size_t below(mb_search *search, size_t bound)
{
    return (size_t)g_rand_int_range(search->random, 0, (gint32)bound);
}

/* The next open point in `shuffled`; there must be one. It starts again at the end. */
static uint32_t draw(mb_search *search)
{
    for (;;) {
        size_t top = search->drawn++ % search->size, chosen = top;
        if (search->strategy != MB_SEARCH_EXHAUSTIVE)
            chosen += below(search, search->size - top);
        uint32_t point = search->shuffled[chosen];
        search->shuffled[chosen] = search->shuffled[top];
        search->shuffled[top] = point;
        if (!(search->flags[point] & CLOSED))
            return point;
    }
}

static void admit(mb_search *search, int64_t point)
{
    if (point < 0 || search->flags[point] & (CLOSED | POOLED))
        return;
    search->flags[point] |= POOLED;
    candidate added = {0, g_new0(mb_probe, 1)};
    added.probe->point = (uint32_t)point;
    g_array_append_val(search->pool, added);
}

static void admit_neighbours(mb_search *search, uint32_t point)
{
    size_t knobs = mb_space_knob_count(search->space);
    uint16_t indices[MB_SPACE_MAX_KNOBS];
    for (size_t knob = 0; knob < knobs; knob++) {
        memcpy(indices, mb_space_indices(search->space, point), knobs * sizeof *indices);
        size_t count = json_array_size(mb_space_knob_values(search->space, knob));
        for (size_t i = 0; i < MIN(count, NEIGHBOURS); i++) {
            indices[knob] = (uint16_t)(count <= NEIGHBOURS ? i : below(search, count));
            admit(search, mb_space_find_indices(search->space, indices));
        }
    }
}

/* Constraints can tie knobs together, so that no change of a single one is allowed. */
static void admit_mutant(mb_search *search)
{
    size_t knobs = mb_space_knob_count(search->space);
    uint16_t indices[MB_SPACE_MAX_KNOBS];
    memcpy(indices, mb_space_indices(search->space, search->best.point), knobs * sizeof *indices);
    for (int i = 0; i < MUTATIONS; i++) {
        size_t knob = below(search, knobs);
        indices[knob] =
            (uint16_t)below(search, json_array_size(mb_space_knob_values(search->space, knob)));
    }
    admit(search, mb_space_find_indices(search->space, indices));
}

/* Fills an empty model. If the results would overfill it, they are thinned to leave some room. */
static void fill_model(mb_search *search, mb_gp *model, GArray *results)
{
    if (results->len > MB_GP_CAPACITY)
        mb_observations_thin(results, MB_GP_CAPACITY * 3 / 4, MB_GP_CAPACITY / 4, search->random);
    for (size_t i = 0; i < results->len; i++)
        mb_gp_add(model, g_array_index(results, mb_timed_point, i).point);
}

void mb_search_add_prior(mb_search *search, const size_t *points, const double *times, size_t count)
{
    g_autoptr(GArray) results = g_array_new(FALSE, FALSE, sizeof(mb_timed_point));
    mb_timed_point winner = {0, INFINITY};
    for (size_t i = 0; i < count; i++) {
        mb_timed_point earlier = timed(points[i], times[i]);
        g_array_append_val(results, earlier);
        if (earlier.time < winner.time)
            winner = earlier;
    }
    if (isinf(winner.time))
        return;
    mb_gp *prior = mb_gp_new(search->features);
    fill_model(search, prior, results);
    double values[MB_GP_CAPACITY];
    mb_observations_values(results, values);
    mb_gp_set_values(prior, values);
    mb_gp_add_prior(search->model, prior);
    search->has_prior = true;

    for (size_t i = 0; i < results->len; i++) {
        mb_timed_point earlier = g_array_index(results, mb_timed_point, i);
        if (mb_observations_faster(results, earlier.time) < LEADERS)
            admit(search, earlier.point);
    }
    admit_neighbours(search, winner.point);
}

static void absorb_results(mb_search *search)
{
    for (; search->absorbed < search->results->len; search->absorbed++) {
        mb_timed_point told = g_array_index(search->results, mb_timed_point, search->absorbed);
        if (isfinite(told.time) && mb_observations_faster(search->results, told.time) < LEADERS &&
            search->pool->len < CROWDED)
            admit_neighbours(search, told.point);
        g_array_append_val(search->modelled, told);
        mb_gp_add(search->model, told.point);
    }
    if (search->modelled->len > MB_GP_CAPACITY) {
        g_array_set_size(search->modelled, 0);
        g_array_append_vals(search->modelled, search->results->data, search->results->len);
        mb_gp_clear(search->model);
        fill_model(search, search->model, search->modelled);
    }
    double values[MB_GP_CAPACITY];
    mb_observations_values(search->modelled, values);
    if (search->absorbed < search->next_learning) {
        mb_gp_set_values(search->model, values);
    } else {
        mb_gp_learn(search->model, values);
        search->next_learning = search->absorbed + search->absorbed / 5 + 1;
    }
}

static int by_score(const void *a, const void *b)
{
    double first = ((const candidate *)a)->score, second = ((const candidate *)b)->score;
    return (first > second) - (first < second);
}

static void trim_pool(mb_search *search)
{
    g_array_sort(search->pool, by_score);
    for (size_t i = POOL; i < search->pool->len; i++) {
        mb_probe *probe = g_array_index(search->pool, candidate, i).probe;
        search->flags[probe->point] &= (uint8_t)~POOLED;
        g_free(probe);
    }
    g_array_set_size(search->pool, POOL);
}

static bool is_near_best(const mb_search *search, uint32_t point)
{
    const uint16_t *a = mb_space_indices(search->space, point);
    const uint16_t *b = mb_space_indices(search->space, search->best.point);
    size_t differences = 0;
    for (size_t knob = 0; knob < mb_space_knob_count(search->space); knob++)
        differences += a[knob] != b[knob];
    return differences <= NEAR;
}

/* `awaited` may be NULL. What its result is about to show is no reason to try another point. */
static double score(const mb_search *search, mb_probe *probe, const mb_probe *awaited)
{
    if (search->flags[probe->point] & CLOSED)
        return INFINITY;
    mb_prediction guess = mb_gp_predict(search->model, probe);
    if (awaited)
        guess.deviation = mb_gp_deviation_after(search->model, probe, awaited);
    bool opening = (search->trusted || search->has_prior) && search->proposed < OPENING;
    return guess.mean - (opening ? OPENING_OPTIMISM : OPTIMISM) * guess.deviation;
}

static uint32_t most_promising(mb_search *search)
{
    size_t newcomers = search->pool->len < POOL ? POOL - search->pool->len + NEWCOMERS : NEWCOMERS;
    for (size_t i = 0; i < MIN(newcomers, search->open); i++)
        admit(search, draw(search));
    for (size_t i = 0; i < MUTANTS && isfinite(search->best.time); i++)
        admit_mutant(search);
    absorb_results(search);

    mb_probe latest = {.point = search->latest};
    bool waiting = search->flags[latest.point] & AWAITED;
    if (waiting)
        mb_gp_predict(search->model, &latest);

    bool stay_near_best = search->trusted && !search->has_prior && search->proposed < OPENING;
    candidate anywhere = {INFINITY, NULL}, near = anywhere;
    for (size_t i = 0; i < search->pool->len; i++) {
        candidate *c = &g_array_index(search->pool, candidate, i);
        c->score = score(search, c->probe, waiting ? &latest : NULL);
        if (c->score < anywhere.score)
            anywhere = *c;
        if (stay_near_best && c->score < near.score && is_near_best(search, c->probe->point))
            near = *c;
    }
    uint32_t point = near.probe       ? near.probe->point
                     : anywhere.probe ? anywhere.probe->point
                                      : draw(search);
    if (search->pool->len > POOL + POOL / 8)
        trim_pool(search);
    return point;
}

int64_t mb_search_next(mb_search *search)
{
    if (search->open == 0)
        return -1;
    bool informed = search->strategy == MB_SEARCH_LEARNING &&
                    (search->has_prior || isfinite(search->best.time));
    uint32_t point = informed ? most_promising(search) : draw(search);
    mb_search_exclude(search, point);
    search->flags[point] |= AWAITED;
    search->latest = point;
    search->proposed++;
    return point;
}
