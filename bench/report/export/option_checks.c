#include "bench/report/export/option_checks.h"

#include "engine/custom_kernel/tokens.h"
#include "engine/device/source_hash.h"
#include "engine/workload/knob_macros.h"

#include <inttypes.h>
#include <string.h>

#define NAME_CHARACTERS G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_"

/* A term of the seal is the product of two numbers below this prime. */
enum { MODULUS = 1000003 };

/* What the preprocessor can do with a macro's text: compute with it, look it up by pasting, or
 * neither. */
typedef enum { INTEGER = 1, WORD = 2, OPAQUE = 4 } value_kind;

typedef struct {
    value_kind kind;
    const char *text;
    uint64_t number; /* its part in the seal */
} macro_value;

static bool is_identifier(const char *text)
{
    return *text && !g_ascii_isdigit(*text) && !text[strspn(text, NAME_CHARACTERS)];
}

json_t *mb_defines_in(const char *options, GString *rest)
{
    json_t *defines = json_object();
    g_auto(GStrv) words = g_strsplit(options, " ", -1);
    for (char **word = words; *word; word++) {
        if (!g_str_has_prefix(*word, "-D")) {
            if (rest && **word)
                g_string_append_printf(rest, "%s%s", rest->len ? " " : "", *word);
            continue;
        }
        char *name = (*word)[2] || !word[1] ? *word + 2 : *++word;
        char *equals = strchr(name, '=');
        if (equals)
            *equals = '\0';
        if (is_identifier(name))
            json_object_set_new(defines, name, mb_json_string(equals ? equals + 1 : "1"));
    }
    return defines;
}

/* From 1 to MODULUS − 1. */
static uint64_t number_of(const char *text)
{
    uint64_t number = 0;
    for (; *text; text++)
        number = (number * 7919 + (unsigned char)*text) % (MODULUS - 1);
    return number + 1;
}

static macro_value value_of(const json_t *defines, const char *name)
{
    const char *text = mb_text(defines, name);
    for (size_t i = 0; i < json_object_size(defines) && json_object_get(defines, text); i++)
        text = mb_text(defines, text);
    const size_t digits = strspn(text, G_CSET_DIGITS);
    if (digits > 0 && digits < 19 && (digits == 1 || *text != '0') &&
        !text[digits + strspn(text + digits, "uUlL")])
        return (macro_value){INTEGER, text, g_ascii_strtoull(text, NULL, 10) % MODULUS};
    const bool is_word =
        is_identifier(text) && (g_str_has_prefix(text, name) || !mb_macro_is_reserved(text));
    return (macro_value){is_word ? WORD : OPAQUE, text, is_word ? number_of(text) : 0};
}

/* It counts the macros that are keys of `which`. */
static uint64_t seal_of(const json_t *defines, const json_t *which, const char *source_hash)
{
    uint64_t seal = number_of(source_hash);
    const char *name = NULL;
    const json_t *text = NULL;
    json_object_foreach ((json_t *)defines, name, text)
        if (json_object_get(which, name))
            seal += number_of(name) * (value_of(defines, name).number + 1);
    return seal;
}

char *mb_sealed_options(const char *options, const char *source_hash)
{
    json_auto_t *defines = mb_defines_in(options, NULL);
    return g_strdup_printf("%s -DMUCA_BENCH_SEAL=%" PRIu64, options,
                           seal_of(defines, defines, source_hash));
}

/* `words` has a key for each value of the kind WORD. */
static void append_words(GString *out, const json_t *words)
{
    g_string_append(out,
                    "#define MUCA_BENCH_PASTE(a, b) a##b\n"
                    "#define MUCA_BENCH_WORD(word) MUCA_BENCH_PASTE(MUCA_BENCH_WORD_, word)\n");
    const char *word = NULL;
    const json_t *unused = NULL;
    json_object_foreach ((json_t *)words, word, unused)
        g_string_append_printf(out, "#define MUCA_BENCH_WORD_%s %" PRIu64 "\n", word,
                               number_of(word));
}

static void add_words(json_t *words, const json_t *defines)
{
    const char *name = NULL;
    const json_t *text = NULL;
    json_object_foreach ((json_t *)defines, name, text) {
        const macro_value value = value_of(defines, name);
        if (value.kind == WORD)
            json_object_set_new(words, value.text, json_true());
    }
}

static void append_error(GString *out, const char *condition, const char *name, const char *fault,
                         const char *remedy)
{
    g_string_append_printf(out, "#if %s\n#error \"muca-bench: %s %s. %s\"\n#endif\n", condition,
                           name, fault, remedy);
}

static bool is_real(const char *text)
{
    char *end = NULL;
    (void)g_ascii_strtod(text, &end);
    return end > text && !g_ascii_isalpha(*text) && !end[strspn(end, "fF")];
}

/* The macro has this value, if it is defined. */
static void append_value_check(GString *out, const json_t *defines, const char *name,
                               const char *remedy)
{
    const macro_value value = value_of(defines, name);
    g_string_append_printf(out, "#ifdef %s\n", name);
    if (value.kind == OPAQUE && is_real(value.text)) {
        g_string_append_printf(
            out, "enum { muca_bench_%s = 1 / ((%s) == (%s)) }; /* It has another value. %s */\n",
            name, name, value.text, remedy);
    } else {
        g_autofree char *differs =
            value.kind == INTEGER ? g_strdup_printf("(%s) != %s", name, value.text)
            : value.kind == WORD
                ? g_strdup_printf("MUCA_BENCH_WORD(%s) != %" PRIu64, name, value.number)
                : g_strdup("!defined(MUCA_BENCH_SEAL)");
        g_autofree char *fault = g_strconcat("must be ", mb_text(defines, name), " here", NULL);
        append_error(out, differs, name, fault, remedy);
    }
    g_string_append(out, "#endif\n");
}

/* Refuse the macros that switch on a part of our kernels, and that are not among `known`. */
static void append_switch_checks(GString *out, const json_t *known, const char *source,
                                 const char *remedy)
{
    g_autoptr(mb_tokens) tokens = mb_tokens_new(source, known);
    for (const mb_token *token = tokens->begin; token < tokens->end; token++) {
        if (token->role != MB_TOKEN_TESTED || !token->missing ||
            !g_str_has_prefix(token->file, "kernels/") ||
            mb_tokens_find(tokens, MB_TOKEN_TESTED, token->text) != token ||
            mb_tokens_find(tokens, MB_TOKEN_DEFINED, token->text))
            continue;
        g_autofree char *given = g_strdup_printf("defined(%s)", token->text);
        append_error(out, given, token->text, "must not be defined here", remedy);
    }
}

void mb_append_fixed_options(GString *out, const char *options, const char *source)
{
    static const char remedy[] = "This source is for one launch: build it with no -D option, or "
                                 "take a source for all from best --format ship";
    json_auto_t *defines = mb_defines_in(options, NULL);
    json_auto_t *words = json_object();
    add_words(words, defines);
    append_words(out, words);
    const char *name = NULL;
    const json_t *text = NULL;
    json_object_foreach (defines, name, text) {
        append_value_check(out, defines, name, remedy);
        g_string_append_printf(out, "#define %s %s\n", name, json_string_value(text));
    }
    append_switch_checks(out, defines, source, remedy);
    g_autofree char *hash = mb_source_hash(source);
    g_autofree char *differs = g_strdup_printf(
        "defined(MUCA_BENCH_SEAL) && MUCA_BENCH_SEAL != %" PRIu64, seal_of(defines, defines, hash));
    append_error(out, differs, "the options", "are for another launch or kernel source", remedy);
}

/* Keep {macro: {"count", "kinds", "text", "varies"}} over lines of options. */
static void survey(json_t *macros, const json_t *defines)
{
    const char *name = NULL;
    json_t *text = NULL;
    json_object_foreach ((json_t *)defines, name, text) {
        const json_t *known = json_object_get(macros, name);
        const bool varies =
            known && (mb_flag(known, "varies") || !mb_is(known, "text", json_string_value(text)));
        json_object_set_new(
            macros, name,
            json_pack("{sI sI sO sb}", "count", (json_int_t)mb_int(known, "count") + 1, "kinds",
                      (json_int_t)(mb_int(known, "kinds") | value_of(defines, name).kind), "text",
                      text, "varies", varies));
    }
}

/* The preprocessor works out the seal again. It cannot compute with a macro that has values of
 * several kinds, so the share of those in the seal may be that of any line of options. */
static void append_seal_check(GString *out, const json_t *macros, const json_t *lines,
                              const char *source, const char *remedy)
{
    g_autoptr(GString) terms = g_string_new("");
    json_auto_t *mixed = json_object();
    const char *name = NULL;
    json_t *macro = NULL;
    json_object_foreach ((json_t *)macros, name, macro) {
        const int64_t kinds = mb_int(macro, "kinds");
        if (kinds & (kinds - 1)) {
            json_object_set(mixed, name, macro);
            continue;
        }
        g_string_append_printf(terms, " \\\n    + %" PRIu64 " * (defined(%s)", number_of(name),
                               name);
        if (kinds == INTEGER)
            g_string_append_printf(terms, " + (%s) %% %d", name, MODULUS);
        else if (kinds == WORD)
            g_string_append_printf(terms, " + MUCA_BENCH_WORD(%s)", name);
        g_string_append_c(terms, ')');
    }
    g_autofree char *hash = mb_source_hash(source);
    g_autoptr(GString) differs = g_string_new("");
    for (size_t i = 0; i < json_array_size(lines); i++) {
        g_autofree char *test =
            g_strdup_printf("MUCA_BENCH_SEAL != %" PRIu64 "%s",
                            seal_of(json_array_get(lines, i), mixed, hash), terms->str);
        if (!strstr(differs->str, test))
            g_string_append_printf(differs, "%s%s", i ? " \\\n    && " : "", test);
    }
    append_error(out, differs->str, "an option", "was changed, added or left out", remedy);
}

void mb_append_option_checks(GString *out, const GPtrArray *options, const char *source,
                             const char *export_id)
{
    static const char remedy[] = "Build this source with the options of an entry of its header, "
                                 "unchanged";
    json_auto_t *macros = json_object();
    json_auto_t *words = json_object();
    json_auto_t *all = json_object();
    json_auto_t *lines = json_array();
    for (guint i = 0; i < options->len; i++) {
        json_auto_t *defines = mb_defines_in(options->pdata[i], NULL);
        survey(macros, defines);
        add_words(words, defines);
        json_object_update(all, defines);
        json_array_append(lines, defines);
    }
    append_error(out, "!defined(MUCA_BENCH_EXPORT) || !defined(MUCA_BENCH_SEAL)", "the options",
                 "of the header are missing", remedy);
    g_autofree char *other = g_strconcat("MUCA_BENCH_EXPORT != ", export_id, NULL);
    append_error(out, other, "the header", "is not from the same export as this source",
                 "Write both again with best --format ship");
    append_words(out, words);
    const char *name = NULL;
    const json_t *macro = NULL;
    json_object_foreach (macros, name, macro) {
        g_autofree char *missing = g_strdup_printf("!defined(%s)", name);
        if (mb_int(macro, "count") == options->len)
            append_error(out, missing, name, "is missing", remedy);
        if (!mb_flag(macro, "varies"))
            append_value_check(out, all, name, remedy);
    }
    append_switch_checks(out, all, source, remedy);
    append_seal_check(out, macros, lines, source, remedy);
}
