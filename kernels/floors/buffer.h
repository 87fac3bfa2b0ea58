/* The bandwidth floor's buffer, for host and device: a column of words for each walker. */
#ifndef MB_FLOORS_BUFFER_H
#define MB_FLOORS_BUFFER_H

#define MB_COLUMN_WORDS 1024U
#define MB_COLUMN_WORD(walker, row) (((walker) + 1U) * 0x9E3779B9U + (row)*0x85EBCA6BU)

#endif
