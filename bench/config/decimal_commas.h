/* Detects decimal commas. In a list of reals, a comma between digits may separate two numbers or
 * begin the decimals of one. */
#ifndef MB_CONFIG_DECIMAL_COMMAS_H
#define MB_CONFIG_DECIMAL_COMMAS_H

#include "bench/config/yaml.h"

/* The items of such a list without brackets, or NULL if it can be read both ways. Release with
 * g_strfreev. */
char **mb_split_reals(const char *text, mb_error *error);

/* Whether a list in brackets may be meant to have decimal commas, at which YAML has cut it. */
bool mb_has_split_decimal(const mb_node *list);

#endif
