/* Code that does not print tells the user things through a sink that its caller supplies. */
#ifndef MB_BASE_NOTICE_H
#define MB_BASE_NOTICE_H

#include <glib.h>

typedef struct {
    void (*hear)(void *listener, const char *sentence); /* NULL drops every notice */
    void *listener;
} mb_notice_sink;

void mb_notify(mb_notice_sink sink, const char *format, ...) G_GNUC_PRINTF(2, 3);

#endif
