/* The `precision` setting of floating-point models; kernels/common/real.cl is the device's side. */
#ifndef MB_WORKLOAD_PRECISION_H
#define MB_WORKLOAD_PRECISION_H

#include "engine/workload/workload.h"

typedef struct {
    enum { MB_DOUBLE, MB_SINGLE, MB_FAST } kind; /* MB_FAST has native functions */
    const char *option;                          /* for real.cl */
    size_t bytes;                                /* of a real */
    double roundoff;
} mb_precision;

/* For a struct with the member `mb_precision precision`. */
#define MB_PRECISION_SETTING(type)                                                        \
  {                                                                                       \
    MB_SETTING_IN("precision", type, precision.kind), MB_CHOICE, "single",                \
        .words = "double single fast", .compiled = true,                                  \
        .help = "64-bit reals, 32-bit reals, or those with the device's native functions" \
  }

/* For a workload's `derive`: fill in what follows from `kind`. */
void mb_precision_derive(mb_precision *precision, mb_problem *problem);

/* What we demand of a native function: absolute for sine and cosine, and relative for the others.
 * OpenCL 1.2 promises nothing. */
#define MB_NATIVE_ERROR 0x1p-11

/* A kernel argument of the type `real`. */
#define MB_REAL_VALUE(precision, number) \
  ((precision).kind == MB_DOUBLE ? MB_VALUE((double){number}) : MB_VALUE((float){(float)(number)}))

/* The largest distance between two states' lattices. */
typedef double mb_state_distance(const mb_state *expected, const mb_state *got);

/* The body of an mb_tradeoff's `measure`: how far one step from the typical state takes a variant
 * from the reference. */
bool mb_reference_deviation(mb_state_distance *distance, const mb_task *task,
                            mb_tradeoff_value *found, mb_error *error);

#endif
