/* A value with its error, as papers write them: 1.0855(55) is 1.0855 ± 0.0055. */
#ifndef MB_TEXT_BRACKET_NOTATION_H
#define MB_TEXT_BRACKET_NOTATION_H

/* The error has two significant digits, and counts in units of the value's last digit: 12.35(10),
 * 1235(12) and 12350(120). Very small and large numbers get a power of ten, as in 1.2345(67)e-12.
 * A value whose error is 0 or unknown stands alone, and an unknown value gives "". Release with
 * g_free. */
char *mb_bracket_notation(double value, double error);

/* What follows the sign and the first run of digits of such a text. It points into the text. */
const char *mb_after_whole_part(const char *text);

#endif
