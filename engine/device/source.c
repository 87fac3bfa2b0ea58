#include "engine/device/source.h"

#include "engine/base/files.h"
#include "engine/base/text.h"
#include "engine/device/source_hash.h"
#include "engine/device/source_overrides.h"

#include <string.h>

enum { MAX_NESTING = 32 };

/* We do not evaluate #if, so a file pasted in one branch may still be missing in another. Each
 * branch gets a number, and a place is the list of the branches around it: "/3/7/". */
typedef struct {
    GString *out;
    GString *place;
    unsigned branches;
    GHashTable *pasted; /* the set of "<name>\n<place>" */
    unsigned nesting;
    const char *folder; /* of the user's files, while one of them is being pasted; else NULL */
} flattener;

static bool paste(flattener *self, const char *name, const char *text, mb_error *error);

static char *load_user_file(const char *folder, const char *name, mb_error *error)
{
    g_autofree char *path = mb_absolute_path(name, folder);
    size_t size = 0;
    g_autofree char *bytes = mb_read_regular_file(path, MB_MAX_SOURCE_BYTES, &size, error);
    char *text = bytes ? mb_decode_text(bytes, size, error) : NULL;
    if (bytes && !text)
        mb_error_prefix(error, "%s: ", name);
    return text;
}

/* `name` as seen from the folder of `includer`, without "." and "..". */
static char *beside(const char *includer, const char *name)
{
    g_autofree char *rooted = g_strconcat("/", includer, "/../", name, NULL);
    g_autofree char *path = mb_absolute_path(rooted, "/");
    return g_strdup(path + 1);
}

/* Whether the file was pasted in this branch or in one around it. */
static bool surely_present(const flattener *self, const char *name)
{
    for (const char *slash = self->place->str; slash; slash = strchr(slash + 1, '/')) {
        g_autofree char *key = g_strdup_printf(
            "%s\n%.*s", name, (int)(slash - self->place->str + 1), self->place->str);
        if (g_hash_table_contains(self->pasted, key))
            return true;
    }
    return false;
}

static bool paste_once(flattener *self, const char *name, const char *text, mb_error *error)
{
    if (surely_present(self, name))
        return true;
    g_hash_table_add(self->pasted, g_strconcat(name, "\n", self->place->str, NULL));
    g_autofree char *guard = mb_text_hash(name);
    g_string_append_printf(
        self->out, "#ifndef " MB_GUARD_PREFIX "%s\n#define " MB_GUARD_PREFIX "%s\n", guard, guard);
    bool ok = paste(self, name, text, error);
    g_string_append(self->out, "#endif\n");
    return ok;
}

static bool include_user_file(flattener *self, const char *includer, const char *written,
                              bool *found, mb_error *error)
{
    g_autofree char *from = mb_absolute_path(includer, self->folder);
    g_autofree char *parent = g_path_get_dirname(from);
    g_autofree char *path = mb_absolute_path(written, parent);
    *found = g_file_test(path, G_FILE_TEST_IS_REGULAR);
    if (!*found)
        return true;
    g_autofree char *name = mb_relative_path(path, self->folder);
    g_autofree char *text = load_user_file(self->folder, name, error);
    return text && paste_once(self, name, text, error);
}

/* `operand` is what follows "#include". Sets `found` if the file is one of ours. */
static bool include(flattener *self, const char *includer, const char *operand, bool *found,
                    mb_error *error)
{
    operand += strspn(operand, " \t");
    if (*operand != '"' && *operand != '<')
        return true;
    g_autofree char *written = g_strndup(operand + 1, strcspn(operand + 1, "\">"));
    if (self->folder && !include_user_file(self, includer, written, found, error))
        return false;
    const char *folder = g_steal_pointer(&self->folder);
    const char *const bases[] = {"root", includer};
    bool ok = true;
    for (size_t i = 0; i < G_N_ELEMENTS(bases) && ok && !*found; i++) {
        g_autofree char *name = beside(bases[i], written);
        g_autofree char *text = NULL;
        ok = mb_source_load(name, &text, error) && (!text || paste_once(self, name, text, error));
        *found = text != NULL;
    }
    self->folder = folder;
    return ok;
}

/* Follows #if, #else and their kin. Returns whether the directive ends a branch. */
static bool follow_branch(flattener *self, const char *directive)
{
    bool turns = g_str_has_prefix(directive, "else") || g_str_has_prefix(directive, "elif");
    bool ends = turns || g_str_has_prefix(directive, "endif");
    if (ends && self->place->len > 1) {
        g_string_truncate(self->place, self->place->len - 1);
        g_string_truncate(self->place, strrchr(self->place->str, '/') - self->place->str + 1);
    }
    if (turns || g_str_has_prefix(directive, "if"))
        g_string_append_printf(self->place, "%u/", self->branches++);
    return ends;
}

/* Whether a block comment is open at the end of this line. */
static bool ends_in_comment(const char *line, bool open)
{
    bool quoted = false;
    for (const char *at = line; *at; at++) {
        if (quoted && at[0] == '\\' && at[1]) {
            at++;
        } else if (!open && at[0] == '"') {
            quoted = !quoted;
        } else if (!quoted && g_str_has_prefix(at, open ? "*/" : "/*")) {
            open = !open;
            at++;
        } else if (!quoted && !open && g_str_has_prefix(at, "//")) {
            break;
        }
    }
    return open;
}

/* What follows the "#" of a directive, or "" for other lines. */
static const char *directive_of(const char *line)
{
    line += strspn(line, " \t");
    return *line == '#' ? line + 1 + strspn(line + 1, " \t") : "";
}

static bool paste(flattener *self, const char *name, const char *text, mb_error *error)
{
    if (++self->nesting > MAX_NESTING)
        return mb_refuse(error, "%s: includes are nested more than %d deep", name, MAX_NESTING);
    if (self->out->len > MB_MAX_SOURCE_BYTES)
        return mb_refuse(error, "%s: the source with its includes is past the limit of %d bytes",
                         name, MB_MAX_SOURCE_BYTES);
    g_autofree char *shown = g_strdelimit(g_strdup(name), "\"\\\n", '_');
    g_string_append_printf(self->out, "#line 1 \"%s\"\n", shown);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    bool comment = false;
    bool continued = false;
    bool has_includes = false;
    for (unsigned i = 0; lines[i] && (*lines[i] || lines[i + 1]); i++) {
        const char *directive = comment || continued ? "" : directive_of(lines[i]);
        comment = ends_in_comment(lines[i], comment);
        continued = g_str_has_suffix(lines[i], "\\") || g_str_has_suffix(lines[i], "\\\r");

        bool replaced = false;
        bool includes = g_str_has_prefix(directive, "include");
        if (includes && !include(self, name, directive + strlen("include"), &replaced, error))
            return false;
        has_includes |= replaced;
        if (!replaced && includes && self->folder)
            g_string_append_printf(self->out,
                                   "#error no such file beside this one or in "
                                   "muca-bench: %s\n",
                                   directive + strlen("include"));
        else if (!replaced)
            g_string_append_printf(self->out, "%s\n", lines[i]);
        else if (comment)
            g_string_append_printf(self->out, "#line %u \"%s\"\n/*\n", i + 1, shown);
        /* A mark in a branch that is not taken has no effect, so it is repeated after each. */
        bool needs_mark = (follow_branch(self, directive) && has_includes) || replaced;
        if (needs_mark && !comment && !continued)
            g_string_append_printf(self->out, "#line %u \"%s\"\n", i + 2, shown);
    }
    self->nesting--;
    return true;
}

char *mb_source_flatten_text(const char *folder, const char *name, const char *text,
                             mb_error *error)
{
    if (!mb_source_overrides_check(error))
        return NULL;
    g_autoptr(GString) place = g_string_new("/");
    g_autoptr(GHashTable) pasted = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_hash_table_add(pasted, g_strconcat(name, "\n/", NULL));
    flattener self = {.out = g_string_new(""), .place = place, .pasted = pasted, .folder = folder};
    bool ok = paste(&self, name, text, error);
    return g_string_free(self.out, !ok);
}

char *mb_source_flatten_file(const char *folder, const char *name, mb_error *error)
{
    g_autofree char *text = load_user_file(folder, name, error);
    return text ? mb_source_flatten_text(folder, name, text, error) : NULL;
}

char *mb_source_flatten(const char *name, mb_error *error)
{
    g_autofree char *text = NULL;
    if (!mb_source_load(name, &text, error))
        return NULL;
    if (!text) {
        mb_fail(error, "the kernel source %s is not part of this program", name);
        return NULL;
    }
    return mb_source_flatten_text(NULL, name, text, error);
}
