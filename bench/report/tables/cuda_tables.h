/* The tables of OpenCL against CUDA, from the array that mb_cuda_runs gives. */
#ifndef MB_TABLES_CUDA_TABLES_H
#define MB_TABLES_CUDA_TABLES_H

#include "bench/report/data/cuda_runs.h"
#include "bench/report/tables/table.h"

/* Both times of each variant, and their ratio. */
mb_table *mb_cuda_times_table(const GPtrArray *runs);

/* What each mb_memory_change does to the time under each runtime. */
mb_table *mb_cuda_memory_table(const GPtrArray *runs);

/* A value of the knob `weights` in words that suit both runtimes: "buffer", "texture". */
const char *mb_weights_word(const char *value);

#endif
