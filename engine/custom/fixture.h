/* One problem's buffers: what they hold before a launch, and what they must hold after it. All
 * variants share them, so none is favoured by where its memory lies. */
#ifndef MB_FIXTURE_H
#define MB_FIXTURE_H

#include "engine/custom/private.h"
#include "engine/tune/status.h"

typedef struct mb_fixture mb_fixture;

/* `custom` and `queue` are borrowed. It knows only the expected files so far. */
mb_fixture *mb_fixture_new(const mb_custom *custom, const json_t *problem, mb_queue *queue,
                           mb_error *error);
void mb_fixture_free(mb_fixture *fixture);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mb_fixture, mb_fixture_free)

/* What a global argument must hold after a launch, or NULL if it is not compared. */
GBytes *mb_fixture_expected(const mb_fixture *fixture, size_t argument);

/* Zeroed memory of a buffer's size, or NULL if the host has no room. */
void *mb_fixture_allocate(size_t size, mb_error *error);

/* Its buffers are on the device from the first `hold` to the last `release`. */
void mb_fixture_hold(mb_fixture *fixture);
void mb_fixture_release(mb_fixture *fixture);
bool mb_fixture_held(const mb_fixture *fixture);

/* The rest is for holders. Errors of the queue are sticky, and show in mb_fixture_inspect. */

/* The buffer of a global argument. */
const mb_buffer *mb_fixture_buffer(const mb_fixture *fixture, size_t argument);

/* Enqueue the copies that undo a launch. It knows which buffers to undo from inspections. */
void mb_fixture_restore(mb_fixture *fixture);

typedef enum {
    MB_ADOPT,         /* the reference ran: what it left is expected from now on */
    MB_CHECK_ALL,     /* a variant ran for the first time */
    MB_CHECK_WRITTEN, /* it ran again */
} mb_inspection;

mb_status mb_fixture_inspect(mb_fixture *fixture, mb_inspection how, mb_error *reason);

typedef struct {
    void (*enqueue)(const void *context);
    const void *context;
} mb_launcher;

/* Launch a kernel with other contents in one compared buffer, and return what that holds then, or
 * NULL. `all_right` tells whether all results were as expected. The launch leaves no trace. */
void *mb_fixture_try(mb_fixture *fixture, size_t argument, const void *start,
                     const mb_launcher *kernel, bool *all_right, mb_error *error);

/* Refuse expectations that no kernel can meet, or that one which does nothing would meet. */
bool mb_fixture_can_tell(const mb_fixture *fixture, mb_error *error);

#endif
