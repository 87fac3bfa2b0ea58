#include "engine/base/notice.h"

void mb_notify(mb_notice_sink sink, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *sentence = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (sink.hear)
        sink.hear(sink.listener, sentence);
}
