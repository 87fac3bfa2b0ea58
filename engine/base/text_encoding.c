/* Decodes text files into UTF-8, and hashes texts. text.h declares the functions. */
#include "engine/base/files.h"
#include "engine/base/text.h"

#include <string.h>

static bool starts_with(const char *bytes, size_t size, const char *mark)
{
    return size >= strlen(mark) && memcmp(bytes, mark, strlen(mark)) == 0;
}

static void unify_line_ends(char *text)
{
    char *to = text;
    for (const char *from = text; *from; from++) {
        if (*from != '\r')
            *to++ = *from;
        else if (from[1] != '\n')
            *to++ = '\n';
    }
    *to = '\0';
}

char *mb_decode_text(const char *bytes, size_t size, mb_error *error)
{
    if (starts_with(bytes, size, "\xEF\xBB\xBF")) {
        bytes += 3;
        size -= 3;
    }
    const char *encoding = NULL;
    if (starts_with(bytes, size, "\xFF\xFE") || starts_with(bytes, size, "\xFE\xFF"))
        encoding = "UTF-16";
    else if (!g_utf8_validate(bytes, (gssize)size, NULL))
        encoding = "WINDOWS-1252";
    gsize length = size;
    g_autofree char *text =
        encoding ? g_convert(bytes, (gssize)size, "UTF-8", encoding, NULL, &length, NULL)
                 : g_strndup(bytes, size);
    if (!text || strlen(text) != length) {
        mb_refuse(error, "not a text file: it holds %s" MB_REMEDY "Save it as plain text in UTF-8",
                  text ? "a NUL byte" : "bytes in an unknown encoding");
        return NULL;
    }
    unify_line_ends(text);
    return g_steal_pointer(&text);
}

char *mb_read_text(const char *path, size_t limit, mb_error *error)
{
    size_t size = 0;
    g_autofree char *bytes = mb_read_file(path, limit, &size, error);
    char *text = bytes ? mb_decode_text(bytes, size, error) : NULL;
    if (bytes && !text)
        mb_error_prefix(error, "%s: ", path);
    return text;
}
