/* Lists of pointers. */
#ifndef MB_BASE_LISTS_H
#define MB_BASE_LISTS_H

#include <glib.h>

/* Add the pointers of `more` to the end of `list`. What they point to is not copied. */
static inline void mb_add_all(GPtrArray *list, const GPtrArray *more)
{
    for (guint i = 0; i < more->len; i++)
        g_ptr_array_add(list, more->pdata[i]);
}

#endif
