/* The version of muca-bench. */
#ifndef MB_BASE_VERSION_H
#define MB_BASE_VERSION_H

#define MB_VERSION "0.1.0"

#endif
