/* Text of any origin for pdflatex, in ASCII, with no package and only the Computer Modern fonts.
 * A character that those lack is written as its code point, "[U+4E2D]". */
#ifndef MB_TEXT_LATEX_H
#define MB_TEXT_LATEX_H

#include <glib.h>

/* Append text that stays on one line. */
void mb_escape_latex(GString *out, const char *text);

/* Append the text of a paragraph. Its long words may be broken. */
void mb_append_latex_prose(GString *out, const char *text);

/* The most ems that text takes in Computer Modern Roman. */
double mb_latex_width(const char *text);

/* Text as lines of at most `ems`, which are not yet escaped. They are broken at spaces or else
 * after punctuation, where there is any. Empty text has no lines. */
GPtrArray *mb_latex_wrap(const char *text, double ems);

#endif
