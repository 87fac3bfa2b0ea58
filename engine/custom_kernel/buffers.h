/* The buffers of a user's kernel for one problem: what they hold before a launch, and what they
 * must hold after it. All variants share them, so none is favoured by where its memory lies. */
#ifndef MB_CUSTOM_KERNEL_BUFFERS_H
#define MB_CUSTOM_KERNEL_BUFFERS_H

#include "engine/custom_kernel/private.h"
#include "engine/verify/status.h"

typedef struct mb_kernel_buffers mb_kernel_buffers;

/* `custom` and `queue` are borrowed. Until the reference has run, only buffers with an `expect`
 * file have expected values. */
mb_kernel_buffers *mb_kernel_buffers_new(const mb_custom *custom, const json_t *problem,
                                         mb_queue *queue, mb_error *error);
void mb_kernel_buffers_free(mb_kernel_buffers *buffers);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mb_kernel_buffers, mb_kernel_buffers_free)

/* What a global argument must hold after a launch, or NULL if it is not compared. */
GBytes *mb_kernel_buffers_expected(const mb_kernel_buffers *buffers, size_t argument);

/* Zeroed memory of a buffer's size, or NULL if the host has no room. */
void *mb_kernel_buffers_allocate(size_t size, mb_error *error);

/* Its buffers are on the device from the first `hold` to the last `release`. */
void mb_kernel_buffers_hold(mb_kernel_buffers *buffers);
void mb_kernel_buffers_release(mb_kernel_buffers *buffers);
bool mb_kernel_buffers_held(const mb_kernel_buffers *buffers);

/* The functions below need the buffers to be held. Errors of the queue are sticky, and
 * mb_kernel_buffers_inspect reports them. */

/* The buffer of a global argument. */
mb_buffer *mb_kernel_buffers_get(const mb_kernel_buffers *buffers, size_t argument);

/* Enqueue the copies that undo a launch. Earlier inspections have shown which buffers are
 * written. */
void mb_kernel_buffers_restore(mb_kernel_buffers *buffers);

typedef enum {
    MB_TAKE_AS_EXPECTED, /* the reference ran: what it left is expected from now on */
    MB_CHECK_ALL,        /* a variant ran for the first time */
    MB_CHECK_WRITTEN,    /* it ran again */
} mb_inspection;

mb_status mb_kernel_buffers_inspect(mb_kernel_buffers *buffers, mb_inspection how,
                                    mb_error *reason);

/* A way to enqueue one launch of a kernel. */
typedef struct {
    void (*enqueue)(const void *context);
    const void *context;
} mb_kernel_launch;

/* Launch a kernel with other contents in one compared buffer, and return what that holds then, or
 * NULL. `all_right` receives whether all results were as expected. The launch leaves no trace. */
void *mb_kernel_buffers_launch_with(mb_kernel_buffers *buffers, size_t argument, const void *start,
                                    const mb_kernel_launch *kernel, bool *all_right,
                                    mb_error *error);

/* Refuse expectations that no kernel can meet, or that one which does nothing would meet. */
bool mb_kernel_buffers_check_expectations(const mb_kernel_buffers *buffers, mb_error *error);

#endif
