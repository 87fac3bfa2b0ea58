#include "engine/base/error.h"

#include "engine/base/json.h"

#include <stdarg.h>
#include <string.h>

static const mb_phrases program_phrases = {"continue with --resume",
                                           "repeat the command with --resume",
                                           " with --out",
                                           ", or continue with --resume",
                                           "--device ",
                                           "'muca-bench verify' tells more"};
const mb_phrases *_Atomic mb_phrase = &program_phrases;

/* Takes over `text`. */
static void store(char *field, size_t size, char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    const char *end = NULL;
    g_strlcpy(field, valid, size);
    g_utf8_validate(field, -1, &end); /* the copy may have cut a character */
    field[end - field] = '\0';
    g_free(text);
}

#define STORE(field, ...) store(field, sizeof(field), g_strconcat(__VA_ARGS__, NULL))

/* What stands between a sentence and the next. */
static const char *gap(const char *before, const char *after)
{
    if (!*before || !*after)
        return "";
    return strchr(".?", before[strlen(before) - 1]) ? " " : ". ";
}

static bool compose(mb_error *error)
{
    STORE(error->text, error->place, error->key, *error->key ? ": " : "", error->cause,
          gap(error->cause, error->remedy), error->remedy);
    return false;
}

/* End `text` at the format's mark, and return what follows that; or NULL if it has no such mark. */
G_GNUC_PRINTF(3, 0)
static char *cut(char *text, const char *mark, const char *format, va_list arguments)
{
    const char *at = strstr(format, mark);
    if (!at)
        return NULL;
    g_autofree char *head = g_strndup(format, (size_t)(at - format));
    va_list copy;
    va_copy(copy, arguments);
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
    char *end = text + g_vsnprintf(NULL, 0, head, copy);
#pragma GCC diagnostic pop
    va_end(copy);
    *end = '\0';
    return end + 1;
}

bool mb_refuse_va(mb_error *error, const char *format, va_list arguments)
{
    if (!error)
        return false;
    va_list copy;
    va_copy(copy, arguments);
    g_autofree char *text = g_strdup_vprintf(format, copy);
    va_end(copy);
    const char *cause = cut(text, MB_CAUSE, format, arguments);
    const char *remedy = cut(text, MB_REMEDY, format, arguments);
    STORE(error->key, cause ? text : "");
    STORE(error->cause, cause ? cause : text);
    STORE(error->remedy, remedy ? remedy : "");
    error->fault = MB_BAD_INPUT;
    return mb_error_drop_place(error);
}

bool mb_refuse(mb_error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    mb_refuse_va(error, format, arguments);
    va_end(arguments);
    return false;
}

bool mb_fail(mb_error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    mb_refuse_va(error, format, arguments);
    va_end(arguments);
    if (error)
        error->fault = MB_FAILED;
    return false;
}

bool mb_error_prefix(mb_error *error, const char *format, ...)
{
    if (!error)
        return false;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *place = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    STORE(error->place, place, error->place);
    return compose(error);
}

bool mb_error_blame(mb_error *error, const char *format, ...)
{
    if (!error)
        return false;
    STORE(error->cause, error->place, error->key, *error->key ? ": " : "", error->cause);
    va_list arguments;
    va_start(arguments, format);
    store(error->key, sizeof error->key, g_strdup_vprintf(format, arguments));
    va_end(arguments);
    return mb_error_drop_place(error);
}

bool mb_error_in_section(mb_error *error, const char *section)
{
    if (!error || !*error->key || strchr(error->key, '.'))
        return false;
    STORE(error->key, section, ".", error->key);
    return compose(error);
}

bool mb_error_add_remedy(mb_error *error, const char *format, ...)
{
    if (!error)
        return false;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *more = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    STORE(error->remedy, error->remedy, gap(error->remedy, more), more);
    return compose(error);
}

bool mb_error_drop_place(mb_error *error)
{
    if (error)
        *error->place = '\0';
    return error && compose(error);
}

bool mb_error_copy(mb_error *error, const mb_error *from)
{
    if (error)
        *error = *from;
    return false;
}

json_t *mb_error_json(const mb_error *error)
{
    return json_pack("{si ss ss ss ss}", "fault", (int)error->fault, "place", error->place, "key",
                     error->key, "cause", error->cause, "remedy", error->remedy);
}

bool mb_error_from_json(mb_error *error, const json_t *fields)
{
    if (!error)
        return false;
    error->fault = mb_int(fields, "fault") == MB_BAD_INPUT ? MB_BAD_INPUT : MB_FAILED;
    STORE(error->place, mb_text(fields, "place"));
    STORE(error->key, mb_text(fields, "key"));
    STORE(error->cause, mb_text(fields, "cause"));
    STORE(error->remedy, mb_text(fields, "remedy"));
    return compose(error);
}
