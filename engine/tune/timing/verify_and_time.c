#include "engine/tune/timing/verify_and_time.h"

#include "engine/base/clock.h"
#include "engine/device/topology.h"
#include "engine/tune/timing/launch_energy.h"
#include "engine/verify/verify.h"

#include <math.h>

enum { KEPT_PROGRAMS = 256, MAX_RAMP = 24, WARM_UP_FRACTION = 8 };

/* Where a small state lies in memory changes its time by a few percent, so each visit places it
 * anew. A large one lies everywhere, and takes long to load, so it stays while there is room. */
static const uint64_t LARGE_STATE = (uint64_t)16 << 20;
static const uint64_t ROOM_ON_A_CPU = (uint64_t)2 << 30;
enum { ROOM_FRACTION = 4 };

typedef struct {
    json_t *key; /* [workload, problem] */
    mb_verifier *verifier;
} kept_verifier;

typedef struct {
    json_t *key; /* [workload, problem, knobs] */
    mb_program *program;
    bool is_operator;
    uint64_t steps;
    bool has_full_length;           /* `steps` is a full launch */
    mb_launch_length launch_length; /* which outlives the instances */
    mb_timing timing;               /* of the last launch */
    double wall;                    /* the seconds until that launch returned */

    mb_verifier *verifier; /* borrowed, and set anew for each use */
    mb_instance *instance;
} variant;

struct mb_timer {
    mb_queue *queue;
    void (*announce)(const char *stage, void *context);
    void *context;
    GQueue verifiers, variants; /* the last used first */
    variant *prepared;
    mb_sensors *sensors; /* opened on first use, which spares the workers that only build */
};

static mb_sensors *sensors_of(mb_timer *timer)
{
    if (!timer->sensors) {
        g_autofree char *cpus = mb_binding();
        timer->sensors = mb_sensors_open(mb_queue_device(timer->queue), cpus);
    }
    return timer->sensors;
}

void mb_timer_describe_sensors(mb_timer *timer, json_t *answer)
{
    mb_describe_energy_counter(sensors_of(timer), answer);
}

static void announce_stage(const mb_timer *timer, const char *stage)
{
    if (timer->announce)
        timer->announce(stage, timer->context);
}

static const json_t *problem_of(const mb_timer_target *target)
{
    return json_object_get(target->request, "problem");
}

static const json_t *knobs_of(const mb_timer_target *target)
{
    return json_object_get(target->request, "knobs");
}

static json_t *variant_key(const mb_timer_target *target)
{
    return json_pack("[sOO]", target->workload->name, problem_of(target), knobs_of(target));
}

/* Both queues hold structs that begin with their key. */
static void *find_and_move_to_front(GQueue *kept, const json_t *key)
{
    for (GList *link = kept->head; link; link = link->next)
        if (json_equal(*(json_t **)link->data, key)) {
            g_queue_unlink(kept, link);
            g_queue_push_head_link(kept, link);
            return link->data;
        }
    return NULL;
}

static void unload(variant *self)
{
    g_clear_pointer(&self->instance, mb_instance_free);
}

static void unload_all(const mb_timer *timer)
{
    for (GList *link = timer->variants.head; link; link = link->next)
        unload(link->data);
}

static void free_variant(void *pointer)
{
    variant *self = pointer;
    unload(self);
    mb_program_free(self->program);
    json_decref(self->key);
    g_free(self);
}

static void free_verifier(void *pointer)
{
    kept_verifier *kept = pointer;
    json_decref(kept->key);
    mb_verifier_free(kept->verifier);
    g_free(kept);
}

/* A race needs the states of its problems, each at every count, and that of a floor. */
static bool keeps_too_much(const mb_timer *timer)
{
    uint64_t total = 0;
    uint64_t largest = 0;
    for (const GList *link = timer->verifiers.head; link; link = link->next) {
        uint64_t bytes = mb_verifier_bytes(((const kept_verifier *)link->data)->verifier);
        total += bytes;
        largest = MAX(largest, bytes);
    }
    return timer->verifiers.length > MB_RACE_PROBLEMS && total > 2 * (largest + MB_RACE_BYTES);
}

/* An operator's verifier has learnt what its variants change. The next must check them anew. */
static void forget_verifier(mb_timer *timer, kept_verifier *kept)
{
    for (GList *link = timer->variants.head; link; link = link->next) {
        variant *self = link->data;
        if (self->is_operator && self->verifier == kept->verifier) {
            self->has_full_length = false;
            unload(self);
        }
    }
    free_verifier(kept);
}

/* The prepared variant borrows its verifier, so nothing is forgotten while there is one. */
static void forget_oldest(mb_timer *timer)
{
    while (!timer->prepared && timer->variants.length > KEPT_PROGRAMS)
        free_variant(g_queue_pop_tail(&timer->variants));
    while (!timer->prepared && keeps_too_much(timer))
        forget_verifier(timer, g_queue_pop_tail(&timer->verifiers));
}

void mb_timer_release(mb_timer *timer, bool all)
{
    if (timer->prepared)
        unload(g_steal_pointer(&timer->prepared));
    if (all)
        unload_all(timer);
    forget_oldest(timer);
}

mb_timer *mb_timer_new(mb_queue *queue, void (*announce)(const char *stage, void *context),
                       void *context)
{
    mb_timer *timer = g_new(mb_timer, 1);
    *timer = (mb_timer){.queue = queue, .announce = announce, .context = context};
    return timer;
}

void mb_timer_free(mb_timer *timer)
{
    if (!timer)
        return;
    g_list_free_full(timer->variants.head, free_variant);
    g_list_free_full(timer->verifiers.head, free_verifier);
    mb_sensors_free(timer->sensors);
    g_free(timer);
}

static mb_verifier *verifier_for(mb_timer *timer, const mb_timer_target *target, mb_error *error)
{
    json_auto_t *key = json_pack("[sO]", target->workload->name, problem_of(target));
    kept_verifier *kept = find_and_move_to_front(&timer->verifiers, key);
    if (kept)
        return kept->verifier;
    mb_verifier *verifier = mb_verifier_new_with_progress(target->workload, problem_of(target),
                                                          timer->announce, timer->context, error);
    if (verifier) {
        kept = g_new(kept_verifier, 1);
        *kept = (kept_verifier){json_incref(key), verifier};
        g_queue_push_head(&timer->verifiers, kept);
    }
    return verifier;
}

/* The sensors, unless NULL, are read around the launch, and the answer gets their `machine`. */
static mb_status launch_and_check(variant *self, uint64_t steps, mb_sensors *sensors,
                                  json_t *answer, mb_error *reason)
{
    if (sensors)
        mb_sensors_before_launch(sensors);
    double began = mb_now();
    if (!mb_instance_launch(self->instance, steps, &self->timing, reason))
        return MB_STATUS_FAILED;
    self->wall = mb_now() - began;
    if (sensors)
        json_object_set_new(answer, "machine", mb_sensors_after_launch(sensors));
    return mb_verify_launch(self->verifier, self->instance, steps, reason);
}

static mb_status sample(variant *self, mb_sensors *sensors, json_t *answer, mb_error *reason)
{
    const mb_timing *timing = &self->timing;
    mb_status status = launch_and_check(self, self->steps, sensors, answer, reason);
    if (status != MB_STATUS_OK)
        return status;
    if (!(timing->seconds > 0 && timing->seconds < 1.1 * self->wall + 1e-3)) {
        mb_fail(reason, "no credible time" MB_CAUSE "%g s for a launch that returned after %g s",
                timing->seconds, self->wall);
        return MB_STATUS_FAILED;
    }
    if (!(timing->work > 0)) {
        mb_fail(reason, "no credible time" MB_CAUSE "the launch reported no work");
        return MB_STATUS_FAILED;
    }
    double per_unit = 1e9 / timing->work;
    json_auto_t *times =
        json_pack("{sf sf sI sf sb sI}", "ns", per_unit * timing->seconds, "event_sum_ns",
                  per_unit * timing->event_seconds, "steps", (json_int_t)self->steps, "kernel_s",
                  mb_real(answer, "kernel_s") + timing->seconds, "host_clock", timing->host_clock,
                  "state_bytes", (json_int_t)mb_verifier_bytes(self->verifier));
    json_object_update(answer, times);
    return MB_STATUS_OK;
}

/* Lengthen the launches until they are as long as a simulation's. Where loading and saving take
 * half of a launch, that goes by less than a doubling at a time. A variant that stays far behind
 * its rival as they grow is not held back by overhead, and short launches tell enough about it. */
static mb_status find_launch_length(const mb_timer *timer, variant *self, double rival,
                                    json_t *answer, mb_error *reason)
{
    announce_stage(timer, "run");
    if (self->is_operator && !mb_instance_test_clock(self->instance, reason))
        return MB_STATUS_FAILED;
    double before = NAN;
    bool hopeless = false;
    for (int launches = 0; launches < MAX_RAMP; launches++) {
        uint64_t steps = self->steps = mb_instance_steps_per_launch(self->instance);
        mb_status status = sample(self, NULL, answer, reason);
        if (status != MB_STATUS_OK)
            return status;
        double ns = mb_real(answer, "ns");
        hopeless = rival > 0 && ns > 4 * rival && ns > 0.8 * before && self->timing.seconds > 0.01;
        if (hopeless)
            break;
        before = ns;
        self->steps = mb_instance_steps_per_launch(self->instance);
        if (self->steps <= steps + steps / 4)
            break;
    }
    mb_status status = mb_verify_replay(self->verifier, self->instance, reason);
    self->launch_length = mb_instance_launch_length(self->instance);
    self->has_full_length = status == MB_STATUS_OK && !hopeless;
    return status;
}

/* An operator's arrays may fill half of the device, and its results are there twice. So other
 * variants give way, even the prepared one. */
static void make_room(const mb_timer *timer, const variant *self)
{
    if (self->is_operator &&
        mb_buffers_bytes(timer->queue) + 2 * mb_verifier_bytes(self->verifier) >
            mb_queue_device(timer->queue)->global_bytes / 2)
        unload_all(timer);
}

static mb_status verify(mb_timer *timer, const mb_timer_target *target, variant *self,
                        mb_error *reason)
{
    announce_stage(timer, "verify");
    self->verifier = verifier_for(timer, target, reason);
    if (!self->verifier)
        return MB_STATUS_FAILED;
    make_room(timer, self);
    return mb_verify_program(self->verifier, timer->queue, self->program, knobs_of(target),
                             &self->instance, reason);
}

static bool load(const mb_timer *timer, variant *self, mb_error *reason)
{
    if (self->instance)
        return true;
    make_room(timer, self);
    self->instance = mb_verified_instance(self->verifier, timer->queue, self->program,
                                          json_array_get(self->key, 2), reason);
    return self->instance != NULL;
}

mb_status mb_timer_prepare(mb_timer *timer, const mb_timer_target *target, mb_program *program,
                           json_t *answer, mb_error *reason)
{
    bool visit = mb_is(target->request, "op", "visit") || mb_is(target->request, "op", "energy");
    if (!visit)
        mb_timer_release(timer, false);
    variant *self = g_new(variant, 1);
    *self = (variant){.key = variant_key(target),
                      .program = program,
                      .is_operator = target->workload->kind == MB_OPERATOR};
    mb_status status = verify(timer, target, self, reason);
    if (status == MB_STATUS_OK && (visit || mb_flag(target->request, "pace")))
        status = find_launch_length(timer, self, mb_real(target->request, "rival"), answer, reason);
    if (status != MB_STATUS_OK) {
        free_variant(self);
        return status;
    }
    g_queue_push_head(&timer->variants, self);
    if (!visit)
        timer->prepared = self;
    return status;
}

mb_status mb_timer_sample(mb_timer *timer, json_t *answer, mb_error *reason)
{
    if (timer->prepared && timer->prepared->steps > 0)
        return load(timer, timer->prepared, reason)
                   ? sample(timer->prepared, sensors_of(timer), answer, reason)
                   : MB_STATUS_FAILED;
    mb_fail(reason, "bad request" MB_CAUSE "the worker cannot 'sample' now");
    return MB_STATUS_FAILED;
}

bool mb_timer_knows(mb_timer *timer, const mb_timer_target *target)
{
    json_auto_t *key = variant_key(target);
    const variant *self = find_and_move_to_front(&timer->variants, key);
    return self && self->has_full_length;
}

static bool stays_loaded(const mb_timer *timer, const variant *self)
{
    const mb_device *device = mb_queue_device(timer->queue);
    uint64_t room = device->global_bytes / ROOM_FRACTION;
    if (device->type == MB_CPU)
        room = MIN(room, ROOM_ON_A_CPU);
    return self == timer->prepared || (mb_verifier_bytes(self->verifier) >= LARGE_STATE &&
                                       mb_buffers_bytes(timer->queue) <= room);
}

/* As in a simulation, each launch sets the next one's length. A length that was measured out once,
 * in a period in which the machine was slow, would make a variant pay more for loading and saving
 * than its rivals do. */
static void update_launch_length(variant *self)
{
    mb_launch_length_learn(&self->launch_length, self->steps, &self->timing);
    self->steps = self->launch_length.steps;
}

static mb_status begin_visit(mb_timer *timer, const mb_timer_target *target, variant **visited,
                             mb_error *reason)
{
    json_auto_t *key = variant_key(target);
    variant *self = *visited = find_and_move_to_front(&timer->variants, key);
    g_assert(self); /* the caller has asked mb_timer_knows */
    self->verifier = verifier_for(timer, target, reason);
    const bool loaded = self->verifier && load(timer, self, reason);
    announce_stage(timer, "run");
    return loaded ? MB_STATUS_OK : MB_STATUS_FAILED;
}

static mb_status end_visit(mb_timer *timer, variant *self, mb_status status)
{
    if (status != MB_STATUS_OK || !stays_loaded(timer, self))
        unload(self);
    forget_oldest(timer);
    return status;
}

mb_status mb_timer_visit(mb_timer *timer, const mb_timer_target *target, json_t *answer,
                         mb_error *reason)
{
    mb_sensors *sensors = sensors_of(timer);
    variant *self = NULL;
    mb_status status = begin_visit(timer, target, &self, reason);
    if (status == MB_STATUS_OK && self->steps >= WARM_UP_FRACTION)
        status = launch_and_check(self, self->steps / WARM_UP_FRACTION, NULL, NULL, reason);
    if (status == MB_STATUS_OK)
        status = sample(self, sensors, answer, reason);
    if (status == MB_STATUS_OK)
        update_launch_length(self);
    return end_visit(timer, self, status);
}

mb_status mb_timer_measure_energy(mb_timer *timer, const mb_timer_target *target, json_t *answer,
                                  mb_error *reason)
{
    variant *self = NULL;
    mb_status status = begin_visit(timer, target, &self, reason);
    const mb_repeated_launch launch = {self->instance, self->verifier, self->steps, self->wall};
    if (status == MB_STATUS_OK)
        status = mb_measure_launch_energy(sensors_of(timer), &launch,
                                          mb_int(target->request, "windows"), answer, reason);
    return end_visit(timer, self, status);
}
