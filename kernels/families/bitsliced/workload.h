/* Makes a workload of a bit-sliced model. MB_SPIN_WORKLOAD(id, model, members…) defines the
 * workload mb_<id> and its mb_<id>_simulation, by binding the functions of model.h to one model.
 * `members` are the summary, source and settings. */
#ifndef MB_BITSLICED_WORKLOAD_H
#define MB_BITSLICED_WORKLOAD_H

#include "kernels/families/bitsliced/model.h"
#include "physics/statistics/autocorrelation.h"

#include <math.h>

#define MB_SPIN_WORKLOAD(id, model, ...)                                                       \
  static uint64_t id##_work(const json_t *problem)                                             \
  {                                                                                            \
    return mb_spin_work(model, problem);                                                       \
  }                                                                                            \
  static bool id##_check(const json_t *problem, const mb_device *device, mb_error *error)      \
  {                                                                                            \
    return mb_spin_check(model, problem, device, error);                                       \
  }                                                                                            \
  static bool id##_plan(const json_t *problem, const json_t *knobs, const mb_device *device,   \
                        mb_plan *plan, mb_error *reason)                                       \
  {                                                                                            \
    return mb_spin_plan(model, problem, knobs, device, plan, reason);                          \
  }                                                                                            \
  static mb_state *id##_typical(const json_t *problem, mb_error *error)                        \
  {                                                                                            \
    return mb_spin_typical(model, problem, error);                                             \
  }                                                                                            \
  static mb_state *id##_blank(const json_t *problem, mb_error *error)                          \
  {                                                                                            \
    return mb_spin_blank(model, problem, error);                                               \
  }                                                                                            \
  static void id##_reference(const json_t *problem, mb_state *state, uint64_t steps)           \
  {                                                                                            \
    mb_spin_reference(model, problem, state, steps);                                           \
  }                                                                                            \
  static size_t id##_floors(const json_t *problem, const mb_device *device, mb_floor *floors)  \
  {                                                                                            \
    return mb_spin_floors(model, problem, device, floors);                                     \
  }                                                                                            \
  static void *id##_create(mb_queue *queue, mb_program *program, const json_t *problem,        \
                           const json_t *knobs, const mb_plan *plan, mb_error *error)          \
  {                                                                                            \
    return mb_spin_create(model, queue, program, problem, knobs, plan, error);                 \
  }                                                                                            \
  static json_t *id##_problem(const json_t *given, const json_t *settings, mb_error *error)    \
  {                                                                                            \
    return mb_spin_problem(model, given, settings, error);                                     \
  }                                                                                            \
  static void *id##_simulate(const json_t *problem, const json_t *settings,                    \
                             mb_checkpoint *checkpoint, mb_error *error)                       \
  {                                                                                            \
    return mb_spin_simulate(model, problem, settings, checkpoint, error);                      \
  }                                                                                            \
  static bool id##_rounding(G_GNUC_UNUSED const mb_workload *workload,                         \
                            G_GNUC_UNUSED mb_queue *queue, const json_t *problem,              \
                            G_GNUC_UNUSED const json_t *knobs, G_GNUC_UNUSED double seconds,   \
                            double *value, double *uncertainty, G_GNUC_UNUSED mb_error *error) \
  {                                                                                            \
    const mb_spin_shape shape = mb_spin_shape_of(model, problem);                              \
    *value = mb_spin_rounding(&shape, shape.beta);                                             \
    *uncertainty = NAN;                                                                        \
    return true;                                                                               \
  }                                                                                            \
  static const mb_tradeoff id##_tradeoffs[] = {                                                \
      {MB_AUTOCORRELATION_TRADEOFF, "hits tile_width tile_height update",                      \
       mb_spin_autocorrelation},                                                               \
      {MB_ROUNDING_TRADEOFF, "bits", id##_rounding},                                           \
      {0},                                                                                     \
  };                                                                                           \
  const mb_workload mb_##id = {                                                                \
      .name = #id,                                                                             \
      .unit = "flip",                                                                          \
      .tradeoffs = id##_tradeoffs,                                                             \
      .solution_timers = mb_discrete_solution_timers,                                          \
      .work = id##_work,                                                                       \
      .check = id##_check,                                                                     \
      .plan = id##_plan,                                                                       \
      .typical = id##_typical,                                                                 \
      .blank = id##_blank,                                                                     \
      .reference = id##_reference,                                                             \
      .audit = mb_spin_audit,                                                                  \
      .floors = id##_floors,                                                                   \
      .create = id##_create,                                                                   \
      .load = mb_spin_load,                                                                    \
      .launch = mb_spin_launch,                                                                \
      .save = mb_spin_save,                                                                    \
      .destroy = mb_spin_destroy,                                                              \
      __VA_ARGS__,                                                                             \
  };                                                                                           \
  const mb_simulation mb_##id##_simulation = {                                                 \
      .workload = &mb_##id,                                                                    \
      .settings = mb_canonical_settings,                                                       \
      .problem = id##_problem,                                                                 \
      .create = id##_simulate,                                                                 \
      MB_CANONICAL_MEMBERS,                                                                    \
  }

#endif
