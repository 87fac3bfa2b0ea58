/* Verifying and timing the variants of a described kernel, in this process. A reason with the fault
 * MB_BAD_INPUT lies in the description, so that it holds for every variant. */
#ifndef MB_LAB_H
#define MB_LAB_H

#include "engine/custom/custom.h"
#include "engine/tune/status.h"

/* Keeps the inputs and the expected results of the last few problems. No more than these are raced
 * together. */
typedef struct mb_lab mb_lab;
enum { MB_LAB_KEPT_PROBLEMS = 4 };

/* One verified variant, ready to be timed. */
typedef struct mb_experiment mb_experiment;

/* `description` is of a sealed mb_custom. `queue` is borrowed. */
mb_lab *mb_lab_new(const json_t *description, mb_queue *queue, mb_error *error);
void mb_lab_free(mb_lab *lab);
const mb_workload *mb_lab_workload(const mb_lab *lab);

/* Whether a program has the kernel, with the described arguments. The calls below rely on it. */
bool mb_lab_suits(const mb_lab *lab, mb_program *program, mb_error *reason);

/* One unchecked launch, for drivers that compile then. Large problems are passed over. */
void mb_lab_warm(mb_lab *lab, mb_program *program, const json_t *problem, const json_t *knobs);

/* Check a built variant. If it is right, `experiment` is set; it borrows `lab` and `program`. */
mb_status mb_lab_verify(mb_lab *lab, mb_program *program, const json_t *problem,
                        const json_t *knobs, mb_experiment **experiment, mb_error *reason);
void mb_experiment_free(mb_experiment *experiment);

/* The launches that take about 75 ms, with the copies between them. */
uint64_t mb_experiment_pace(const mb_experiment *experiment);

/* Launch it so many times, each from the first buffers, and check the last. `timing` is of the
 * launches alone. */
mb_status mb_experiment_run(mb_experiment *experiment, uint64_t launches, mb_timing *timing,
                            mb_error *reason);

#endif
