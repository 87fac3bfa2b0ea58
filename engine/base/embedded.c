#include "engine/base/embedded.h"

#include <string.h>

const char *mb_embedded(const char *name)
{
    for (const mb_embedded_file *file = mb_embedded_files; file->name; file++)
        if (strcmp(file->name, name) == 0)
            return file->text;
    return NULL;
}
