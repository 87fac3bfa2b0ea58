/* What differs between operating systems. */
#ifndef MB_OS_H
#define MB_OS_H

/* A path that executes this program again. */
const char *mb_own_program(void);

/* Set the name that `ps` and `top` show for this process, where that is possible. */
void mb_name_process(const char *name);

#endif
