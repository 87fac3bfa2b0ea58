/* Builds a YAML document's tree from libyaml's events, so that limits apply while it is being read.
 */
#include "bench/config/yaml.h"

#include "engine/base/text.h"

#include <string.h>
#include <yaml.h>

typedef struct {
    mb_yaml *document;
    const char *origin;
    bool numbered; /* whether places have line numbers */
    char *text;
    yaml_parser_t parser;
    yaml_event_t event;  /* the current one */
    GHashTable *anchors; /* name → node, or NULL while the node is being read */
    size_t weight, bytes;
    mb_error *error;
} loader;

static mb_node *node_at(const loader *l, size_t line, mb_node_kind kind, const char *text)
{
    return mb_yaml_node(l->document, kind, l->origin, l->numbered ? line + 1 : 0, text);
}

static mb_node *node_here(const loader *l, mb_node_kind kind, const char *text)
{
    return node_at(l, l->event.start_mark.line, kind, text);
}

/* Counting from 0. Release with g_free. */
static char *line_of(const char *text, size_t line)
{
    for (; line > 0 && strchr(text, '\n'); line--)
        text = strchr(text, '\n') + 1;
    return g_strndup(text, strcspn(text, "\n"));
}

static bool lacks_space_after_colon(const char *line)
{
    return g_regex_match_simple("^ *[A-Za-z_]+ *(=|:[^ \t])", line, 0, 0);
}

static bool refuse_syntax(const loader *l)
{
    const yaml_parser_t *parser = &l->parser;
    size_t number = parser->problem_mark.line;
    if (parser->error == YAML_READER_ERROR)
        for (size_t i = 0; i < parser->problem_offset && l->text[i]; i++)
            number += l->text[i] == '\n';
    const mb_node *place = node_at(l, number, MB_NODE_EMPTY, NULL);
    g_autofree char *line = line_of(l->text, number);
    if (memchr(line, '\t', strspn(line, " -\t")))
        return mb_node_refuse(place, l->error,
                              "this line is indented with a tab, which YAML forbids" MB_REMEDY
                              "Use spaces");
    if (parser->error == YAML_READER_ERROR)
        return mb_node_refuse(place, l->error, "%s" MB_REMEDY "Retype this line", parser->problem);

    size_t start = parser->context ? parser->context_mark.line : MAX(number, 1) - 1;
    g_autofree char *earlier = line_of(l->text, start);
    if (lacks_space_after_colon(earlier))
        return mb_node_refuse(node_at(l, start, MB_NODE_EMPTY, NULL), l->error,
                              "a key needs a colon and a space" MB_REMEDY
                              "Write it like 'budget: 3m'");
    g_autofree char *context =
        parser->context && l->numbered
            ? g_strdup_printf(" %s that starts on line %zu", parser->context, start + 1)
            : g_strdup("");
    return mb_node_refuse(place, l->error,
                          "not valid YAML: %s%s" MB_REMEDY
                          "Check the indentation, brackets and quotes",
                          parser->problem ? parser->problem : "out of memory", context);
}

static bool advance(loader *l)
{
    yaml_event_delete(&l->event);
    return yaml_parser_parse(&l->parser, &l->event) || refuse_syntax(l);
}

static bool within_limits(loader *l, const mb_node *added, size_t depth)
{
    l->weight += added->weight;
    l->bytes += added->bytes;
    if (depth + added->height > MB_YAML_MAX_DEPTH)
        return mb_node_refuse(node_here(l, MB_NODE_EMPTY, NULL), l->error,
                              "nested deeper than the limit of %d levels" MB_REMEDY
                              "Check the brackets",
                              MB_YAML_MAX_DEPTH);
    if (l->weight > MB_YAML_MAX_NODES || l->bytes > MB_YAML_MAX_BYTES)
        return mb_node_refuse(node_here(l, MB_NODE_EMPTY, NULL), l->error,
                              "more than the limit of %d keys and values or %d bytes, with "
                              "aliases expanded" MB_REMEDY "Use ranges, or fewer aliases",
                              MB_YAML_MAX_NODES, MB_YAML_MAX_BYTES);
    return true;
}

static mb_node *read_alias(loader *l, size_t depth)
{
    const char *name = (const char *)l->event.data.alias.anchor;
    mb_node *node = g_hash_table_lookup(l->anchors, name);
    if (!node) {
        mb_node_refuse(node_here(l, MB_NODE_EMPTY, NULL), l->error, "the alias *%.80s %s", name,
                       g_hash_table_contains(l->anchors, name)
                           ? "is inside its own anchor. Remove the cycle"
                           : "has no anchor. Mark a value above it with & and that name");
        return NULL;
    }
    node->aliased = true;
    return within_limits(l, node, depth) ? node : NULL;
}

static mb_node *read_scalar(loader *l)
{
    static const char *const nothing[] = {"", "~", "null", NULL};
    const char *text = (const char *)l->event.data.scalar.value;
    bool quoted = l->event.data.scalar.style != YAML_PLAIN_SCALAR_STYLE;
    bool empty = !quoted && mb_word_index(text, nothing) >= 0;
    mb_node *node = node_here(l, empty ? MB_NODE_EMPTY : MB_NODE_TEXT, empty ? NULL : text);
    node->quoted = quoted;
    node->start = l->event.start_mark.index;
    node->end = l->event.end_mark.index;
    if (strlen(text) == l->event.data.scalar.length && g_utf8_validate(text, -1, NULL))
        return node;
    mb_node_refuse(node, l->error,
                   "this text holds a NUL or a broken character" MB_REMEDY "Remove it");
    return NULL;
}

static bool is_merge_key(const mb_node *key)
{
    return !key->quoted && strcmp(key->text, "<<") == 0;
}

/* A map's own keys win over merged ones, and earlier merged maps over later. */
static bool merge(loader *l, mb_node *map, const mb_node *key, const mb_node *source)
{
    for (size_t i = 0; source->kind == MB_NODE_LIST && i < mb_node_size(source); i++)
        if (!merge(l, map, key, mb_node_item(source, i)))
            return false;
    if (source->kind == MB_NODE_LIST)
        return true;
    if (source->kind != MB_NODE_MAP)
        return mb_node_refuse(key, l->error,
                              "'<<' merges keys" MB_REMEDY "Give it an alias such as *common");
    for (size_t i = 0; i < mb_node_size(source); i++) {
        if (!mb_node_get(map, mb_node_key(source, i)->text)) {
            g_ptr_array_add(map->keys, source->keys->pdata[i]);
            g_ptr_array_add(map->items, source->items->pdata[i]);
        }
    }
    return true;
}

static bool resolve_merge_key(loader *l, mb_node *map)
{
    for (guint i = 0; i < map->keys->len; i++) {
        if (is_merge_key(mb_node_key(map, i))) {
            const mb_node *key = g_ptr_array_remove_index(map->keys, i);
            return merge(l, map, key, g_ptr_array_remove_index(map->items, i));
        }
    }
    return true;
}

static mb_node *read_node(loader *l, size_t depth);

static bool read_key(loader *l, mb_node *map, size_t depth)
{
    mb_node *key = read_node(l, depth);
    if (!key)
        return false;
    if (key->kind != MB_NODE_TEXT)
        return mb_node_refuse(key, l->error,
                              "a key must be a name" MB_REMEDY "Write it like 'budget: 3m'");
    const mb_node *first = mb_node_find_key(map, key->text);
    if (first)
        return mb_node_refuse(
            key, l->error, "duplicate key '%.80s', first set on line %zu" MB_REMEDY "%s", key->text,
            MAX(first->line, 1), is_merge_key(key) ? "Write '<<: [*a, *b]'" : "Remove one");
    g_ptr_array_add(map->keys, key);
    return advance(l);
}

static bool read_members(loader *l, mb_node *node, size_t depth)
{
    size_t weight = l->weight, bytes = l->bytes;
    while (advance(l)) {
        if (l->event.type == YAML_SEQUENCE_END_EVENT || l->event.type == YAML_MAPPING_END_EVENT) {
            node->weight += l->weight - weight;
            node->bytes += l->bytes - bytes;
            return resolve_merge_key(l, node);
        }
        if (node->kind == MB_NODE_MAP && !read_key(l, node, depth + 1))
            return false;
        mb_node *item = read_node(l, depth + 1);
        if (!item)
            return false;
        g_ptr_array_add(node->items, item);
        node->height = MAX(node->height, item->height + 1);
    }
    return false;
}

/* Reads the node that starts at the current event, and stops at its last. */
static mb_node *read_node(loader *l, size_t depth)
{
    const yaml_event_t *event = &l->event;
    if (event->type == YAML_ALIAS_EVENT)
        return read_alias(l, depth);
    bool scalar = event->type == YAML_SCALAR_EVENT, map = event->type == YAML_MAPPING_START_EVENT;
    const char *tag = (const char *)(scalar ? event->data.scalar.tag
                                     : map  ? event->data.mapping_start.tag
                                            : event->data.sequence_start.tag);
    g_autofree char *anchor = g_strdup((const char *)(scalar ? event->data.scalar.anchor
                                                      : map  ? event->data.mapping_start.anchor
                                                             : event->data.sequence_start.anchor));
    mb_node *node = scalar ? read_scalar(l) : node_here(l, map ? MB_NODE_MAP : MB_NODE_LIST, NULL);
    if (!node || !within_limits(l, node, depth))
        return NULL;
    if (tag && !g_regex_match_simple("^tag:yaml.org,2002:(str|int|float|bool|null|seq|map)$", tag,
                                     G_REGEX_RAW, 0)) {
        mb_node_refuse(node, l->error,
                       "'!' starts a YAML tag, and none is used here" MB_REMEDY
                       "Put the value in quotes, or remove the tag");
        return NULL;
    }
    if (anchor)
        g_hash_table_insert(l->anchors, g_strdup(anchor), NULL);
    if (!scalar && !read_members(l, node, depth))
        return NULL;
    if (anchor)
        g_hash_table_insert(l->anchors, g_strdup(anchor), node);
    return node;
}

/* Documents with nothing in them, as after a stray "---", do not count. */
static mb_node *read_stream(loader *l)
{
    mb_node *root = NULL;
    while (advance(l)) {
        if (l->event.type == YAML_STREAM_END_EVENT) {
            if (!root)
                mb_refuse(l->error,
                          "%s is empty, or holds only comments" MB_REMEDY
                          "Start from a copy of configs/quick.yaml",
                          l->origin);
            return root;
        }
        if (l->event.type != YAML_DOCUMENT_START_EVENT)
            continue;
        const mb_node *start = node_here(l, MB_NODE_EMPTY, NULL);
        mb_node *node = advance(l) ? read_node(l, 0) : NULL;
        if (!node || !within_limits(l, start, 0))
            return NULL;
        if (node->kind != MB_NODE_EMPTY && root) {
            mb_node_refuse(start, l->error,
                           "a second document starts here, and a file may hold only one" MB_REMEDY
                           "Remove the '---', or split the file");
            return NULL;
        }
        if (node->kind != MB_NODE_EMPTY)
            root = node;
    }
    return NULL;
}

/* Blanks that a reader cannot see and libyaml would trip over become spaces: tabs on a line that
 * is empty or a comment, and no-break spaces, as pasted from a web page, before any quote. */
static char *with_plain_blanks(const char *text)
{
    GString *plain = g_string_new("");
    while (*text) {
        size_t indent = strspn(text, " \t");
        if (strchr("#\n", text[indent]))
            for (; indent > 0; indent--, text++)
                g_string_append_c(plain, ' ');
        for (bool quoted = false; *text && *text != '\n'; text++) {
            quoted |= *text == '"' || *text == '\'';
            bool no_break = !quoted && text[0] == '\xC2' && text[1] == '\xA0';
            g_string_append_c(plain, no_break ? ' ' : *text);
            text += no_break;
        }
        if (*text)
            g_string_append_c(plain, *text++);
    }
    return g_string_free(plain, FALSE);
}

static mb_node *load(mb_yaml *document, const char *origin, bool numbered, const char *text,
                     mb_error *error)
{
    g_autofree char *plain = with_plain_blanks(text);
    g_autoptr(GHashTable) anchors = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    loader l = {document, origin, numbered, plain, .anchors = anchors, .error = error};
    if (!yaml_parser_initialize(&l.parser)) {
        mb_fail(error, "%s: the host has no memory left to read it", origin);
        return NULL;
    }
    yaml_parser_set_input_string(&l.parser, (const unsigned char *)plain, strlen(plain));
    mb_node *root = read_stream(&l);
    yaml_event_delete(&l.event);
    yaml_parser_delete(&l.parser);
    return root;
}

mb_node *mb_yaml_load(mb_yaml *document, const char *file, const char *text, mb_error *error)
{
    return load(document, file, true, text, error);
}

mb_node *mb_yaml_value(mb_yaml *document, const char *option, const char *text, mb_error *error)
{
    if (!g_utf8_validate(text, -1, NULL)) {
        mb_refuse(error, "%s: '%.80s' is not UTF-8" MB_REMEDY "Use a UTF-8 terminal", option, text);
        return NULL;
    }
    if (*text && strchr("[{'\"", *text))
        return load(document, option, false, text, error);
    return mb_yaml_node(document, *text ? MB_NODE_TEXT : MB_NODE_EMPTY, option, 0, text);
}
