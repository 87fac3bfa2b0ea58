#include "bench/text/latex.h"

#include "bench/text/escape.h"

#include <stdbool.h>
#include <string.h>

/* TeX can end a line before any word of this many ems without overfilling it. */
static const double LONGEST_WORD = 10;

/* A place in a longer word where a line may end, if no space will do. */
#define RELUCTANT_BREAK "\\penalty500{}"

/* Plain text has no lowered c, so this is set as the symbol that it stands for. */
#define CRITICAL_BETA "β_c"

enum { SOURCE_LINE = 100 }; /* characters, after which the source goes on in a new line */

typedef struct {
    gunichar character;
    const char *command;
} spelling;

/* Braces keep '[' and '*' from being taken as arguments of the \\ before them. \$ and
 * \textasciigrave would need fonts that a small TeX installation has only as bitmaps. */
static const char *const ascii[128] = {
    ['\\'] = "\\textbackslash{}",
    ['~'] = "\\textasciitilde{}",
    ['^'] = "\\textasciicircum{}",
    ['<'] = "\\textless{}",
    ['>'] = "\\textgreater{}",
    ['|'] = "\\textbar{}",
    ['`'] = "\\`{}",
    ['"'] = "\\texttt{\\char34}",
    ['$'] = "\\textup{\\char36}",
    ['{'] = "\\{",
    ['}'] = "\\}",
    ['&'] = "\\&",
    ['#'] = "\\#",
    ['%'] = "\\%",
    ['_'] = "\\_",
    ['['] = "{[}",
    [']'] = "{]}",
    ['*'] = "{*}",
};

/* None is wider than SYMBOL_WIDTH. */
static const double SYMBOL_WIDTH = 1.2;
static const spelling symbols[] = {
    {u'–', "\\textendash{}"},
    {u'—', "\\textemdash{}"},
    {u'…', "\\dots{}"},
    {u'‘', "{`}"},
    {u'’', "{'}"},
    {u'“', "{``}"},
    {u'”', "{''}"},
    {u'−', "$-$"},
    {u'×', "$\\times$"},
    {u'±', "$\\pm$"},
    {u'·', "$\\cdot$"},
    {u'→', "$\\to$"},
    {u'∝', "$\\propto$"},
    {u'≈', "$\\approx$"},
    {u'≤', "$\\le$"},
    {u'≥', "$\\ge$"},
    {u'∞', "$\\infty$"},
    {u'√', "$\\surd$"},
    {u'°', "$^\\circ$"},
    {u'⟨', "$\\langle$"},
    {u'⟩', "$\\rangle$"},
    {u'®', "\\textsuperscript{R}"},
    {u'µ', "$\\mu$"},
    {u'ß', "\\ss{}"},
    {u'æ', "\\ae{}"},
    {u'Æ', "\\AE{}"},
    {u'œ', "\\oe{}"},
    {u'Œ', "\\OE{}"},
    {u'ø', "\\o{}"},
    {u'Ø', "\\O{}"},
    {u'ł', "\\l{}"},
    {u'Ł', "\\L{}"},
    {u'ı', "\\i{}"},
    {u'α', "$\\alpha$"},
    {u'β', "$\\beta$"},
    {u'γ', "$\\gamma$"},
    {u'δ', "$\\delta$"},
    {u'ε', "$\\varepsilon$"},
    {u'ζ', "$\\zeta$"},
    {u'η', "$\\eta$"},
    {u'θ', "$\\theta$"},
    {u'ι', "$\\iota$"},
    {u'κ', "$\\kappa$"},
    {u'λ', "$\\lambda$"},
    {u'μ', "$\\mu$"},
    {u'ν', "$\\nu$"},
    {u'ξ', "$\\xi$"},
    {u'ο', "$o$"},
    {u'π', "$\\pi$"},
    {u'ρ', "$\\rho$"},
    {u'ς', "$\\varsigma$"},
    {u'σ', "$\\sigma$"},
    {u'τ', "$\\tau$"},
    {u'υ', "$\\upsilon$"},
    {u'φ', "$\\phi$"},
    {u'χ', "$\\chi$"},
    {u'ψ', "$\\psi$"},
    {u'ω', "$\\omega$"},
    {u'Γ', "$\\Gamma$"},
    {u'Δ', "$\\Delta$"},
    {u'Θ', "$\\Theta$"},
    {u'Λ', "$\\Lambda$"},
    {u'Ξ', "$\\Xi$"},
    {u'Π', "$\\Pi$"},
    {u'Σ', "$\\Sigma$"},
    {u'Υ', "$\\Upsilon$"},
    {u'Φ', "$\\Phi$"},
    {u'Ψ', "$\\Psi$"},
    {u'Ω', "$\\Omega$"},
    {0, NULL},
};

/* By their combining characters. */
static const spelling accents[] = {
    {0x300, "`"}, {0x301, "'"}, {0x302, "^"},  {0x303, "~"}, {0x304, "="},
    {0x306, "u"}, {0x307, "."}, {0x308, "\""}, {0x30A, "r"}, {0x30B, "H"},
    {0x30C, "v"}, {0x323, "d"}, {0x327, "c"},  {0, NULL},
};

static const char *command_for(const spelling *known, gunichar character)
{
    while (known->command && known->character != character)
        known++;
    return known->command;
}

/* Rounded up, with room for kerning and for the wider space after punctuation. */
static double ascii_width(char c)
{
    static const struct {
        const char *characters;
        double ems;
    } classes[] = {
        {"il,'[]|", 0.29},      {" fj-", 0.34}, {".:;!()rstI", 0.4}, {"cez_", 0.45},
        {"0123456789ag/", 0.5}, {"w", 0.73},    {"m%#", 0.84},       {"MW", 1.03},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(classes); i++)
        if (strchr(classes[i].characters, c))
            return classes[i].ems;
    return g_ascii_islower(c) ? 0.56 : 0.79;
}

/* Append one character, unless `out` is NULL, and return its width. */
static double spell_ascii(GString *out, char c)
{
    if (out && ascii[(int)c])
        g_string_append(out, ascii[(int)c]);
    else if (out)
        g_string_append_c(out, c);
    return ascii_width(c);
}

static double spell_code_point(GString *out, gunichar character)
{
    g_autofree char *code = g_strdup_printf("[U+%04X]", character);
    double width = 0;
    for (const char *c = code; *c; c++)
        width += spell_ascii(out, *c);
    return width;
}

static double spell_on_line(GString *out, gunichar character)
{
    if (character < G_N_ELEMENTS(ascii))
        return spell_ascii(out, (char)character);
    const char *symbol = command_for(symbols, character);
    if (symbol) {
        if (out)
            g_string_append(out, symbol);
        return character == u'–' ? 0.5 : SYMBOL_WIDTH;
    }
    gunichar parts[G_UNICHAR_MAX_DECOMPOSITION_LENGTH];
    const size_t count = g_unichar_fully_decompose(character, TRUE, parts, G_N_ELEMENTS(parts));
    const char *accent = count == 2 ? command_for(accents, parts[1]) : NULL;
    if (accent && parts[0] < G_N_ELEMENTS(ascii) && g_ascii_isalpha(parts[0])) {
        if (out)
            g_string_append_printf(out, "\\%s{%c}", accent, (char)parts[0]);
        return ascii_width((char)parts[0]);
    }
    for (size_t i = 0; i < count; i++)
        if (parts[i] >= G_N_ELEMENTS(ascii))
            return spell_code_point(out, character);
    double width = 0;
    for (size_t i = 0; i < count; i++)
        width += spell_ascii(out, (char)parts[i]);
    return width;
}

/* Unicode decomposes a raised or lowered character into the plain one, which would make 109 of 10⁹.
 */
static double spell(GString *out, gunichar character)
{
    const bool raised = character == u'¹' || character == u'²' || character == u'³' ||
                        (character >= u'⁰' && character <= u'ⁿ');
    if (!raised && (character < u'₀' || character > u'ₜ'))
        return spell_on_line(out, character);
    gunichar plain[G_UNICHAR_MAX_DECOMPOSITION_LENGTH];
    g_unichar_fully_decompose(character, TRUE, plain, G_N_ELEMENTS(plain));
    if (out)
        g_string_append(out, raised ? "\\textsuperscript{" : "\\textsubscript{");
    const double width = spell_on_line(out, plain[0]);
    if (out)
        g_string_append_c(out, '}');
    return width;
}

/* Valid UTF-8 without control characters, with each accent joined to its letter. */
static char *cleaned(const char *text)
{
    g_autoptr(GString) line = g_string_new("");
    mb_escape_line(line, text);
    return g_str_is_ascii(line->str) ? g_strdup(line->str)
                                     : g_utf8_normalize(line->str, -1, G_NORMALIZE_NFC);
}

static bool starts_with_minus(const char *text)
{
    return text[0] == '-' && g_ascii_isdigit(text[1]);
}

/* The same as `spell` for clean text. */
static double spell_all(GString *out, const char *text)
{
    double width = starts_with_minus(text) ? spell(out, u'−') : 0;
    for (text += starts_with_minus(text); *text; text = g_utf8_next_char(text)) {
        if (g_str_has_prefix(text, CRITICAL_BETA) &&
            !g_ascii_isalnum(text[strlen(CRITICAL_BETA)])) {
            if (out)
                g_string_append(out, "$\\beta_c$");
            width += SYMBOL_WIDTH + ascii_width('c');
            text += strlen(CRITICAL_BETA) - 1;
            continue;
        }
        width += spell(out, g_utf8_get_char(text));
        if (out && text[0] == text[1] && strchr("-',", text[0]))
            g_string_append(out, "{}"); /* or the two would be set as one dash or quote */
    }
    return width;
}

void mb_escape_latex(GString *out, const char *text)
{
    g_autofree char *clean = cleaned(text);
    (void)spell_all(out, clean);
}

double mb_latex_width(const char *text)
{
    g_autofree char *clean = cleaned(text);
    return spell_all(NULL, clean);
}

/* A line has one character at least. */
static const char *end_of_line(const char *start, double ems)
{
    const char *space = NULL, *punctuation = NULL;
    const char *at = start;
    for (double used = starts_with_minus(at) ? SYMBOL_WIDTH - ascii_width('-') : 0; *at;
         at = g_utf8_next_char(at)) {
        space = *at == ' ' && at > start ? at : space;
        /* After a hyphen, since one that starts a line could pass for a minus sign. */
        punctuation = at > start + 1 && strchr("-_/,=", at[-1]) ? at : punctuation;
        used += spell(NULL, g_utf8_get_char(at));
        if (used > ems + 1e-6 && at > start)
            return space ? space : punctuation ? punctuation : at;
    }
    return at;
}

GPtrArray *mb_latex_wrap(const char *text, double ems)
{
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *clean = cleaned(text);
    for (const char *start = clean; *start;) {
        const char *end = end_of_line(start, ems);
        g_ptr_array_add(lines, g_strndup(start, (size_t)(end - start)));
        start = end + (*end == ' ');
    }
    return lines;
}

void mb_append_latex_prose(GString *out, const char *text)
{
    g_autofree char *clean = cleaned(text);
    g_auto(GStrv) words = g_strsplit(clean, " ", -1);
    size_t line_start = out->len;
    const char *between = "";
    for (char **word = words; *word; word++) {
        g_autoptr(GPtrArray) pieces = mb_latex_wrap(*word, LONGEST_WORD);
        for (guint i = 0; i < pieces->len; i++) {
            g_string_append(out, i ? RELUCTANT_BREAK : between);
            if (out->len > line_start + SOURCE_LINE) {
                if (i == 0)
                    g_string_truncate(out, out->len - strlen(between));
                g_string_append(out, i ? "%\n" : "\n");
                line_start = out->len;
            }
            (void)spell_all(out, pieces->pdata[i]);
            between = " ";
        }
    }
}
