/* Arrays in NumPy's .npy format, version 1.0: little-endian, with the last index running fastest.
 */
#ifndef MB_BASE_NPY_H
#define MB_BASE_NPY_H

#include "engine/base/error.h"

typedef enum { MB_NPY_INT8, MB_NPY_UINT8, MB_NPY_FLOAT32, MB_NPY_FLOAT64 } mb_npy_type;

enum { MB_NPY_MAX_RANK = 6 };

typedef struct {
    mb_npy_type type;
    unsigned rank;
    size_t shape[MB_NPY_MAX_RANK];
    void *data;
} mb_npy;

/* An array of zeros. */
mb_npy *mb_npy_new(mb_npy_type type, unsigned rank, const size_t *shape);
void mb_npy_free(mb_npy *array);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mb_npy, mb_npy_free)

size_t mb_npy_count(const mb_npy *array);

/* The bytes of its file. */
GString *mb_npy_encode(const mb_npy *array);

/* A file of up to 4 GiB, which must have this type and rank. */
mb_npy *mb_npy_read(const char *path, mb_npy_type type, unsigned rank, mb_error *error);

#endif
