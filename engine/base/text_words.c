/* Matches words, and suggests the nearest for a misspelt one. text.h declares the functions. */
#include "engine/base/text.h"

#include <string.h>

enum { LONGEST_WORD = 64, MOST_CHOICES_SHOWN = 32 };

static char fold(char letter)
{
    return letter == '-' ? '_' : g_ascii_tolower(letter);
}

static bool starts_with(const char *text, const char *start)
{
    while (*start && fold(*text) == fold(*start))
        text++, start++;
    return !*start;
}

bool mb_same_word(const char *a, const char *b)
{
    return starts_with(a, b) && strlen(a) == strlen(b);
}

int mb_word_index(const char *word, const char *const *known)
{
    int loose = -1;
    for (int i = 0; known[i]; i++) {
        if (strcmp(word, known[i]) == 0)
            return i;
        if (loose < 0 && mb_same_word(word, known[i]))
            loose = i;
    }
    return loose;
}

/* The number of letters to insert, drop, change or swap with a neighbour. */
static size_t edit_distance(const char *a, const char *b)
{
    size_t rows = MIN(strlen(a), LONGEST_WORD), columns = MIN(strlen(b), LONGEST_WORD);
    size_t cost[LONGEST_WORD + 1][LONGEST_WORD + 1] = {{0}};
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            size_t least = cost[i - 1][j - 1] + (fold(a[i - 1]) != fold(b[j - 1]));
            least = MIN(least, MIN(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && fold(a[i - 1]) == fold(b[j - 2]) &&
                fold(a[i - 2]) == fold(b[j - 1]))
                least = MIN(least, cost[i - 2][j - 2] + 1);
            cost[i][j] = least;
        }
    }
    return cost[rows][columns];
}

const char *mb_nearest_word(const char *word, const char *const *known)
{
    const char *nearest = NULL;
    size_t least = SIZE_MAX;
    for (; *known; known++) {
        size_t distance = edit_distance(word, *known);
        size_t shorter = MIN(strlen(word), strlen(*known));
        bool abbreviates = shorter >= 3 && (starts_with(word, *known) || starts_with(*known, word));
        if ((abbreviates || distance <= (strlen(*known) + 1) / 3) && distance < least) {
            least = distance;
            nearest = *known;
        }
    }
    return nearest;
}

bool mb_refuse_unknown(mb_error *error, const char *what, const char *word,
                       const char *const *known)
{
    g_autoptr(GString) remedy = g_string_new("");
    const char *nearest = mb_nearest_word(word, known);
    if (nearest)
        g_string_append_printf(remedy, "Did you mean '%s'? ", nearest);
    g_string_append(remedy, known[0] ? "Choose from " : "Remove it: there are none to choose from");
    for (size_t i = 0; known[i] && i <= MOST_CHOICES_SHOWN; i++)
        g_string_append_printf(remedy, "%s%s", i ? ", " : "",
                               i < MOST_CHOICES_SHOWN ? known[i] : "...");
    return mb_refuse(error, "unknown %s '%.80s'" MB_REMEDY "%s", what, word, remedy->str);
}

int mb_choose_word(const char *what, const char *word, const char *const *known, mb_error *error)
{
    int index = mb_word_index(word, known);
    if (index < 0)
        mb_refuse_unknown(error, what, word, known);
    return index;
}

bool mb_parse_boolean(const char *text, bool *value, mb_error *error)
{
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on", "0", "1", NULL};
    int index = mb_word_index(text, words);
    if (index < 0)
        return mb_refuse(error, "'%.80s' is not a truth value" MB_REMEDY "Write true or false",
                         text);
    *value = index % 2;
    return true;
}

bool mb_mentions(const char *text, const char *part)
{
    for (size_t length = strlen(part); *text; text++)
        if (g_ascii_strncasecmp(text, part, length) == 0)
            return true;
    return false;
}
