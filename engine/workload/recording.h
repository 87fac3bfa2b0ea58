/* What a variant's host code asks of a device, found by running it on a dry queue. A program that
 * knows nothing of the workload can run its kernels from this. */
#ifndef MB_WORKLOAD_RECORDING_H
#define MB_WORKLOAD_RECORDING_H

#include "engine/workload/workload.h"

enum { MB_VALUE_WORDS = 8, MB_LONGEST_CYCLE = 512 };

typedef struct {
    enum { MB_BUFFER_ARGUMENT, MB_SCALAR_ARGUMENT, MB_LOCAL_ARGUMENT } kind;
    size_t buffer; /* a row of the table */
    size_t bytes;  /* of a scalar, or of local memory */
    uint32_t value[MB_VALUE_WORDS];
    bool varies; /* with the step, the steps of a launch, the first walker or a shared field */
    const char *meaning; /* may be NULL */
} mb_recorded_argument;

typedef struct {
    enum { MB_DO_LAUNCH, MB_DO_WRITE, MB_DO_READ, MB_DO_ZERO, MB_DO_SWAP } kind;
    size_t buffer, other; /* rows. A swap exchanges their buffers for all later commands */
    const char *kernel;
    mb_shape shape;
    GArray *arguments; /* mb_recorded_argument; NULL unless it is a launch */
} mb_recorded_command;

/* The commands for the steps whose number modulo the plan's `cycle` lies in first … last. */
typedef struct {
    uint64_t first, last;
    GArray *commands; /* mb_recorded_command */
} mb_recorded_part;

typedef struct {
    mb_buffers buffers;    /* as mb_variant_buffers gives them whole */
    uint64_t launch_steps; /* the most that the commands of one step can make at once */

    /* mb_recorded_part. A step leaves measuring to the read-out, whose number is that of the next
     * step. Values are those of walker 0 in the first cycle, with zeros in the shared fields. */
    GArray *set_up, *step, *read_out;
} mb_recording;

/* It fails if the launches depend on results, or their cycle is too long. It borrows texts from the
 * workload. */
mb_recording *mb_record(const mb_variant *variant, mb_error *reason);
void mb_recording_free(mb_recording *recording);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mb_recording, mb_recording_free)

#endif
