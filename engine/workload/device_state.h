/* The walkers' state on a device: allocates the buffers of a workload's table, and moves the fields
 * that they hold. A driver's failure stays with the queue. */
#ifndef MB_WORKLOAD_DEVICE_STATE_H
#define MB_WORKLOAD_DEVICE_STATE_H

#include "engine/workload/workload.h"

typedef struct {
    mb_host host;
    mb_buffers table;  /* with every row's `bytes` */
    mb_state *drained; /* tallies that were taken from the device before they could overflow */

    /* For an operator: copies of the buffers that an application may change. */
    mb_buffer *pristine[MB_MAX_BUFFERS];
    bool changed[MB_MAX_BUFFERS];
    bool untouched; /* the buffers are as they were loaded, and are yet to be copied */
} mb_device_state;

/* The workload's table, with every row's `bytes`. With `whole`, as on a dry queue, a staging buffer
 * has room for all of its field. */
mb_buffers mb_variant_buffers(const mb_variant *variant, bool whole);

/* The arguments are borrowed. It is to be cleared also after a failure. */
bool mb_device_state_init(mb_device_state *self, const mb_variant *variant, mb_queue *queue,
                          mb_program *program, mb_error *error);
void mb_device_state_clear(mb_device_state *self);

/* As mb_instance_load and mb_instance_save, without the wait at their end. */
bool mb_device_state_load(mb_device_state *self, const mb_state *state, unsigned roles,
                          mb_error *error);
bool mb_device_state_save(mb_device_state *self, mb_state *state, unsigned roles, mb_error *error);

/* Make room in the device's tallies for so many more steps. */
bool mb_device_state_make_room(mb_device_state *self, uint64_t steps, mb_error *error);

/* Call this before each application of an operator. It enqueues the copies that undo the last. */
void mb_device_state_restore(mb_device_state *self);

/* As mb_instance_in_bounds. */
bool mb_device_state_in_bounds(const mb_device_state *self, const mb_state *state, mb_error *error);

#endif
