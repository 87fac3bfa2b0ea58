#include "engine/base/error.h"

#include <stdarg.h>

G_GNUC_PRINTF(3, 0)
static void record(mb_error *error, mb_fault fault, const char *format, va_list arguments,
                   const char *tail)
{
    g_autofree char *head = g_strdup_vprintf(format, arguments);
    g_autofree char *whole = g_strconcat(head, tail, NULL);
    g_autofree char *valid = g_utf8_make_valid(whole, -1);
    const char *end = NULL;
    g_strlcpy(error->text, valid, sizeof error->text);
    g_utf8_validate(error->text, -1, &end); /* the copy may have cut a character */
    error->text[end - error->text] = '\0';
    error->fault = fault;
}

bool mb_fail(mb_error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (error)
        record(error, MB_FAILED, format, arguments, "");
    va_end(arguments);
    return false;
}

bool mb_refuse(mb_error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (error)
        record(error, MB_BAD_INPUT, format, arguments, "");
    va_end(arguments);
    return false;
}

bool mb_error_prefix(mb_error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (error)
        record(error, error->fault, format, arguments, error->text);
    va_end(arguments);
    return false;
}
