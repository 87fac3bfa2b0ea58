#include "engine/parallel/communicator.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

void mb_communicator_send_json(mb_communicator *communicator, int peer, const json_t *message)
{
    char *text = json_dumps(message, JSON_COMPACT); /* with all 17 digits */
    uint64_t length = strlen(text);
    communicator->send(communicator, peer, &length, sizeof length);
    communicator->send(communicator, peer, text, length);
    free(text);
}

json_t *mb_communicator_receive_json(mb_communicator *communicator, int peer)
{
    uint64_t length = 0;
    communicator->receive(communicator, peer, &length, sizeof length);
    g_autofree char *text = g_malloc(length);
    communicator->receive(communicator, peer, text, length);
    return json_loadb(text, length, 0, NULL);
}
