/* Finding the ends of comments and literals in C source. */
#ifndef MB_BASE_C_SYNTAX_H
#define MB_BASE_C_SYNTAX_H

#include <stddef.h>

/* The length of the comment that starts here, without the end of its line; or 0. */
size_t mb_comment_length(const char *at);

/* The length of the string or character literal that starts here, or 0. */
size_t mb_literal_length(const char *at);

#endif
