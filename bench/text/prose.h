/* Sentences for people: lists, ratios, and lines that fit a terminal. */
#ifndef MB_TEXT_PROSE_H
#define MB_TEXT_PROSE_H

#include <glib.h>

enum { MB_TERMINAL_WIDTH = 100 };

/* Add a phrase to an array that frees its strings, unless it is there. It takes the phrase. */
void mb_add_distinct_phrase(GPtrArray *phrases, char *phrase);

/* Append `before` and "a, b and c", or nothing if there are no phrases. */
void mb_append_list(GString *text, const char *before, const GPtrArray *phrases);

/* The same with a full stop after it. */
void mb_append_sentence(GString *text, const char *before, const GPtrArray *phrases);

/* A ratio of times as "+7%", "−12%" or "3.1×". Release with g_free. */
char *mb_ratio_text(double ratio);

/* The columns that text takes on a terminal. */
int mb_text_width(const char *text);

/* Valid text of at most `limit` characters. It is cut in the middle, since names tend to differ at
 * their ends. Release with g_free. */
char *mb_shortened(const char *text, long limit);

/* Text as lines that are safe for a terminal and at most `width` wide, broken at spaces where it
 * has them. Empty text has no lines. */
GPtrArray *mb_wrap(const char *text, int width);

/* Append text as such lines, for MB_TERMINAL_WIDTH. */
void mb_append_wrapped(GString *out, const char *text);

#endif
