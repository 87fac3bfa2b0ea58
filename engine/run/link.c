#include "engine/run/link.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

void mb_link_send_json(mb_link *link, int peer, const json_t *message)
{
    char *text = json_dumps(message, JSON_COMPACT); /* with all 17 digits */
    uint64_t length = strlen(text);
    link->send(link, peer, &length, sizeof length);
    link->send(link, peer, text, length);
    free(text);
}

json_t *mb_link_receive_json(mb_link *link, int peer)
{
    uint64_t length = 0;
    link->receive(link, peer, &length, sizeof length);
    g_autofree char *text = g_malloc(length);
    link->receive(link, peer, text, length);
    return json_loadb(text, length, 0, NULL);
}
