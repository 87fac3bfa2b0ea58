/* Keeps a test program's files, cache and store apart from the user's. */
#ifndef MB_SUPPORT_HOME_H
#define MB_SUPPORT_HOME_H

/* Make a temporary folder the working folder, the user's cache and the user's store, until the
 * program ends. Call it first in main, since GLib reads those places only once. */
void mb_test_private_home(void);

/* Remove every winner from the store. */
void mb_test_empty_store(void);

#endif
