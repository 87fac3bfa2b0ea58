/* The `precision` setting of floating-point models; kernels/common/real.cl is the device's side. */
#ifndef MB_WORKLOAD_PRECISION_H
#define MB_WORKLOAD_PRECISION_H

#include "engine/workload/workload.h"

#define MB_PRECISION_SETTING                                                              \
  {                                                                                       \
    "precision", MB_CHOICE, "single",                                                     \
        .words = "double single fast", .compiled = true,                                  \
        .help = "64-bit reals, 32-bit reals, or those with the device's native functions" \
  }

/* What we demand of a native function: absolute for sine and cosine, and relative for the others.
 * OpenCL 1.2 promises nothing. */
#define MB_NATIVE_ERROR 0x1p-11

typedef struct {
    const char *option; /* for real.cl */
    size_t bytes;       /* of a real */
    double roundoff;
    bool native;
} mb_precision;

mb_precision mb_precision_of(const json_t *problem);

/* A number for a kernel whose reals have either width, and its argument for reals of `bytes`. */
typedef struct {
    double wide;
    float narrow;
} mb_kernel_real;

static inline mb_kernel_real mb_kernel_real_of(double value)
{
    return (mb_kernel_real){value, (float)value};
}

#define MB_REAL_VALUE(bytes, real) \
  ((bytes) == sizeof(double) ? MB_VALUE((real).wide) : MB_VALUE((real).narrow))

/* A workload's `supported`. */
bool mb_precision_supported(const json_t *problem, const mb_device *device, mb_error *reason);

/* The largest distance between two states' lattices. */
typedef double mb_state_distance(const mb_state *expected, const mb_state *got);

/* The body of an mb_tradeoff's `measure`: how far one step from the typical state takes a variant
 * from the reference. */
bool mb_reference_deviation(mb_state_distance *distance, const mb_workload *workload,
                            mb_queue *queue, const json_t *problem, const json_t *knobs,
                            double *value, double *uncertainty, mb_error *error);

#endif
