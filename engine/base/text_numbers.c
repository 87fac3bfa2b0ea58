/* Parses numbers and durations as people type them. text.h declares the functions. */
#include "engine/base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_NUMBER = 400 };

static const char DIGITS[] = "0123456789";

bool mb_is_grouped_by(const char *text, char mark)
{
    text += *text == '+' || *text == '-';
    size_t head = strspn(text, DIGITS);
    if (head < 1 || head > 3 || *text == '0' || text[head] != mark)
        return false;
    for (text += head; *text == mark && strspn(text + 1, DIGITS) == 3;)
        text += 4;
    return !*text;
}

/* Moves a run of digits to `plain`, without the underscores among them. Returns their number. */
static size_t take_digits(const char **text, GString *plain)
{
    size_t count = 0;
    for (; g_ascii_isdigit(**text) || (count && **text == '_' && g_ascii_isdigit((*text)[1]));
         ++*text) {
        if (**text != '_') {
            g_string_append_c(plain, **text);
            count++;
        }
    }
    return count;
}

/* The number in C's spelling, or NULL. Release with g_free. */
static char *plain_decimal(const char *text)
{
    g_autoptr(GString) plain = g_string_new(*text == '-' ? "-" : "");
    text += *text == '+' || *text == '-';
    size_t digits = take_digits(&text, plain);
    if (*text == '.' || (*text == ',' && digits && g_ascii_isdigit(text[1]))) {
        text++;
        g_string_append_c(plain, '.');
        digits += take_digits(&text, plain);
    }
    if (*text == 'e' || *text == 'E') {
        g_string_append(plain, *++text == '-' ? "e-" : "e");
        text += *text == '+' || *text == '-';
        if (!take_digits(&text, plain))
            return NULL;
    }
    if (*text || !digits || plain->len > LONGEST_NUMBER)
        return NULL;
    return g_string_free(g_steal_pointer(&plain), FALSE);
}

static bool refuse_grouping(const char *text, mb_error *error)
{
    return mb_refuse(error,
                     "'%.80s' is ambiguous: its separator could group thousands or start "
                     "decimals" MB_REMEDY "Write thousands as 1000 or 1_000, and decimals as 1.5",
                     text);
}

/* The short way, for the millions of numbers in a data file. */
static bool read_c_number(const char *text, double *value)
{
    size_t length = strspn(text, "0123456789+-.eE");
    char *end = NULL;
    double number = g_ascii_strtod(text, &end);
    if (length == 0 || length > LONGEST_NUMBER || end != text + length || *end || !isfinite(number))
        return false;
    *value = number;
    return true;
}

bool mb_parse_real(const char *text, double *value, mb_error *error)
{
    if (read_c_number(text, value))
        return true;
    g_autofree char *trimmed = g_strstrip(g_strdup(text));
    if (mb_is_grouped_by(trimmed, ','))
        return refuse_grouping(text, error);
    g_autofree char *plain = plain_decimal(trimmed);
    if (!plain)
        return mb_refuse(error, "'%.80s' is not a number" MB_REMEDY "Write it like 0.5 or 1e-3",
                         text);
    double number = g_ascii_strtod(plain, NULL);
    if (!isfinite(number))
        return mb_refuse(error, "'%.80s' is too large" MB_REMEDY "The limit is 1e308", text);
    *value = number;
    return true;
}

typedef enum { WHOLE, MALFORMED, FRACTION, TOO_LARGE } reading;

static reading read_digits(const char *digits, int base, int64_t *value)
{
    *value = 0;
    for (const char *at = digits; *at; at++) {
        int digit = g_ascii_xdigit_value(*at);
        if (digit < 0 || digit >= base)
            return MALFORMED;
        if (__builtin_mul_overflow(*value, base, value) ||
            __builtin_add_overflow(*value, digit, value))
            return TOO_LARGE;
    }
    return *digits ? WHOLE : MALFORMED;
}

/* value × base^exponent. Any base that can overflow does so within 64 steps. */
static reading scale(int64_t *value, int64_t base, int64_t exponent)
{
    for (int64_t i = 0; i < MIN(exponent, 64); i++)
        if (__builtin_mul_overflow(*value, base, value))
            return TOO_LARGE;
    return WHOLE;
}

static reading read_power(const char *text, int64_t *value)
{
    g_auto(GStrv) parts = g_strsplit(text, "^", 2);
    int64_t base = 0, exponent = 0;
    reading result = read_digits(g_strstrip(parts[0]), 10, &base);
    if (result == WHOLE)
        result = read_digits(g_strstrip(parts[1]), 10, &exponent);
    *value = 1;
    return result == WHOLE ? scale(value, base, exponent) : result;
}

/* Works on the digits, since a double would round integers above 2⁵³. */
static reading read_decimal(const char *text, int64_t *value)
{
    g_autofree char *plain = plain_decimal(text);
    if (!plain)
        return MALFORMED;
    const char *at = plain + (*plain == '-');
    g_autoptr(GString) digits = g_string_new("0");
    take_digits(&at, digits);
    at += *at == '.';
    int64_t exponent = -(int64_t)take_digits(&at, digits);
    if (*at == 'e') {
        int64_t written = g_ascii_strtoll(at + 1, NULL, 10);
        exponent += CLAMP(written, INT32_MIN, INT32_MAX);
    }
    for (; exponent < 0 && digits->len > 1; exponent++) {
        if (digits->str[digits->len - 1] != '0')
            return FRACTION;
        g_string_truncate(digits, digits->len - 1);
    }
    reading result = read_digits(digits->str, 10, value);
    if (result == WHOLE)
        result = scale(value, 10, exponent);
    if (result == WHOLE && *plain == '-')
        *value = -*value;
    return result;
}

bool mb_parse_integer(const char *text, int64_t *value, mb_error *error)
{
    g_autofree char *trimmed = g_strstrip(g_strdup(text));
    if (mb_is_grouped_by(trimmed, ',') || mb_is_grouped_by(trimmed, '.'))
        return refuse_grouping(text, error);
    if (trimmed[0] == '0' && strspn(trimmed, DIGITS) > 2)
        return mb_refuse(error,
                         "'%.80s' is ambiguous: it could be octal, or the end of a number like "
                         "1,024" MB_REMEDY "Write it without leading zeros or commas",
                         text);
    int64_t number = 0;
    reading result = g_ascii_strncasecmp(trimmed, "0x", 2) == 0
                         ? read_digits(trimmed + 2, 16, &number)
                     : strchr(trimmed, '^') ? read_power(trimmed, &number)
                                            : read_decimal(trimmed, &number);
    if (result == TOO_LARGE)
        return mb_refuse(error, "'%.80s' is too large" MB_REMEDY "The limit is 2^63 - 1", text);
    if (result != WHOLE)
        return mb_refuse(
            error, "'%.80s' is not a whole number" MB_REMEDY "Write it like 16, 1e6 or 1_000_000",
            text);
    *value = number;
    return true;
}

/* The seconds in a unit, or 0. */
static double unit_seconds(const char *unit)
{
    static const struct {
        double seconds;
        const char *names[6];
    } units[] = {
        {1e-3, {"ms", "msec", "millisecond", "milliseconds"}},
        {1, {"s", "sec", "secs", "second", "seconds"}},
        {60, {"m", "min", "mins", "minute", "minutes"}},
        {3600, {"h", "hr", "hrs", "hour", "hours"}},
        {86400, {"d", "day", "days"}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++)
        if (mb_word_index(unit, units[i].names) >= 0)
            return units[i].seconds;
    return 0;
}

/* Numbers with units, the largest unit first. NAN if malformed. */
static double read_units(const char *text)
{
    double total = 0, previous = INFINITY;
    while (*text) {
        size_t length = strspn(text, "0123456789.,_eE+-");
        g_autofree char *number = g_strndup(text, length);
        text += length + strspn(text + length, " ");
        for (length = 0; g_ascii_isalpha(text[length]);)
            length++;
        g_autofree char *name = g_strndup(text, length);
        text += length + strspn(text + length, " ");
        double unit = !*name && isinf(previous) ? 1 : unit_seconds(name), count = 0;
        if (!mb_parse_real(number, &count, NULL) || count < 0 || unit == 0 || unit >= previous ||
            (!*name && *text))
            return NAN;
        total += count * unit;
        previous = unit;
    }
    return isinf(previous) ? NAN : total;
}

/* [days-]hours:minutes:seconds, as batch systems write it. NAN if malformed. */
static double read_clock(const char *text)
{
    g_auto(GStrv) parts = g_strsplit_set(text, "-:", 5);
    size_t count = g_strv_length(parts);
    bool has_days = text[strspn(text, DIGITS)] == '-';
    const char *colon = strchr(text, ':');
    if (count != (has_days ? 4 : 3) || strchr(colon, '-'))
        return NAN;
    double total = 0;
    for (size_t i = 0; i < count; i++) {
        int64_t part = 0;
        bool sixtieths = i + 2 >= count;
        if (read_digits(parts[i], 10, &part) != WHOLE || (sixtieths && part >= 60))
            return NAN;
        total = total * (sixtieths ? 60 : 24) + (double)part;
    }
    return total;
}

bool mb_parse_duration(const char *text, double *seconds, mb_error *error)
{
    g_autofree char *trimmed = g_strstrip(g_strdup(text));
    const char *colon = strchr(trimmed, ':');
    if (colon && !strchr(colon + 1, ':'))
        return mb_refuse(error,
                         "'%.80s' is ambiguous: it could be hours and minutes, or minutes and "
                         "seconds" MB_REMEDY "Write it like 1h30m, 1m30s or 1:30:00",
                         text);
    g_autofree char *first = g_strndup(trimmed, strspn(trimmed, "0123456789,"));
    if (mb_is_grouped_by(first, ','))
        return refuse_grouping(text, error);
    double total = colon ? read_clock(trimmed) : read_units(trimmed);
    if (!isfinite(total))
        return mb_refuse(
            error, "'%.80s' is not a duration" MB_REMEDY "Write it like 90s, 3m or 1h30m", text);
    *seconds = total;
    return true;
}
