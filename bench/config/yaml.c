/* Makes, queries and edits the tree of a YAML document. */
#include "bench/config/yaml.h"

#include "engine/base/lists.h"
#include "engine/base/text.h"

#include <stdarg.h>
#include <string.h>

static void free_node(void *pointer)
{
    mb_node *node = pointer;
    g_free(node->text);
    g_ptr_array_unref(node->items);
    g_ptr_array_unref(node->keys);
    g_free(node);
}

mb_yaml *mb_yaml_new(void)
{
    mb_yaml *document = g_new0(mb_yaml, 1);
    document->nodes = g_ptr_array_new_with_free_func(free_node);
    document->origins = g_string_chunk_new(256);
    return document;
}

void mb_yaml_free(mb_yaml *document)
{
    if (!document)
        return;
    g_ptr_array_unref(document->nodes);
    g_string_chunk_free(document->origins);
    g_free(document);
}

mb_node *mb_yaml_node(mb_yaml *document, mb_node_kind kind, const char *origin, size_t line,
                      const char *text)
{
    mb_node *node = g_new0(mb_node, 1);
    *node = (mb_node){
        .kind = kind,
        .origin = g_string_chunk_insert_const(document->origins, origin),
        .line = line,
        .text = g_strdup(text ? text : ""),
        .items = g_ptr_array_new(),
        .keys = g_ptr_array_new(),
        .weight = 1,
        .bytes = text ? strlen(text) : 0,
    };
    g_ptr_array_add(document->nodes, node);
    return node;
}

size_t mb_node_size(const mb_node *node)
{
    return node ? node->items->len : 0;
}

static int key_index(const mb_node *map, const char *key)
{
    for (size_t i = 0; i < map->keys->len; i++)
        if (mb_same_word(mb_node_key(map, i)->text, key))
            return (int)i;
    return -1;
}

const mb_node *mb_node_get(const mb_node *map, const char *key)
{
    int index = map ? key_index(map, key) : -1;
    return index < 0 ? NULL : mb_node_item(map, (size_t)index);
}

const mb_node *mb_node_find_key(const mb_node *map, const char *key)
{
    int index = map ? key_index(map, key) : -1;
    return index < 0 ? NULL : mb_node_key(map, (size_t)index);
}

/* A copy of `map`, which may be NULL, with `value` at the end of the keys of `path`. A key that is
 * there keeps its place and its spelling. */
static mb_node *with_value(mb_yaml *document, const mb_node *map, char **path, mb_node *value,
                           mb_error *error)
{
    if (!*path)
        return value;
    if (map && map->kind != MB_NODE_MAP && map->kind != MB_NODE_EMPTY) {
        mb_node_refuse(value, error, "'%.80s' has a value, not keys" MB_REMEDY "Set it as a whole",
                       path[-1]);
        return NULL;
    }
    mb_node *inner = with_value(document, mb_node_get(map, *path), path + 1, value, error);
    if (!inner)
        return NULL;
    const mb_node *place = map ? map : value;
    mb_node *copy = mb_yaml_node(document, MB_NODE_MAP, place->origin, place->line, NULL);
    int index = map ? key_index(map, *path) : -1;
    if (map) {
        mb_add_all(copy->keys, map->keys);
        mb_add_all(copy->items, map->items);
    }
    mb_node *key = mb_yaml_node(document, MB_NODE_TEXT, value->origin, value->line,
                                index < 0 ? *path : mb_node_key(map, (size_t)index)->text);
    if (index < 0) {
        g_ptr_array_add(copy->keys, key);
        g_ptr_array_add(copy->items, inner);
        return copy;
    }
    if (inner == value)
        copy->keys->pdata[index] = key;
    copy->items->pdata[index] = inner;
    return copy;
}

bool mb_yaml_set(mb_yaml *document, const char *path, mb_node *value, mb_error *error)
{
    g_auto(GStrv) keys = g_strsplit(path, ".", MB_YAML_MAX_DEPTH);
    if (!keys[0])
        return mb_node_refuse(value, error,
                              "the key is missing" MB_REMEDY "Write it like problem.L=16");
    mb_node *root = with_value(document, document->root, keys, value, error);
    if (root)
        document->root = root;
    return root != NULL;
}

void mb_node_append(mb_node *map, const mb_node *key, const mb_node *value)
{
    g_ptr_array_add(map->keys, (void *)key);
    g_ptr_array_add(map->items, (void *)value);
}

static bool is_map(const mb_node *node)
{
    return node && node->kind == MB_NODE_MAP;
}

const mb_node *mb_yaml_overlay(mb_yaml *document, const mb_node *shared, const mb_node *own)
{
    if (!shared || !own || own->kind == MB_NODE_EMPTY)
        return shared ? shared : own;
    if (!is_map(shared) || !is_map(own))
        return is_map(own) && shared->kind != MB_NODE_EMPTY ? shared : own; /* to be refused */
    mb_node *both = mb_yaml_node(document, MB_NODE_MAP, own->origin, own->line, NULL);
    for (size_t i = 0; i < mb_node_size(shared); i++) {
        const mb_node *key = mb_node_key(shared, i);
        const mb_node *rival = mb_node_find_key(own, key->text);
        if (!rival || (rival->line > 0 && key->line == 0))
            mb_node_append(both, key, mb_node_item(shared, i));
    }
    for (size_t i = 0; i < mb_node_size(own); i++)
        if (!mb_node_get(both, mb_node_key(own, i)->text))
            mb_node_append(both, mb_node_key(own, i), mb_node_item(own, i));
    return both;
}

bool mb_node_locate(const mb_node *node, mb_error *error)
{
    return node->line ? mb_error_prefix(error, "%s:%zu: ", node->origin, node->line)
                      : mb_error_prefix(error, "%s: ", node->origin);
}

bool mb_node_refuse(const mb_node *node, mb_error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    mb_refuse_va(error, format, arguments);
    va_end(arguments);
    return mb_node_locate(node, error);
}

bool mb_yaml_assign(mb_yaml *document, const char *origin, const char *assignment, mb_error *error)
{
    g_auto(GStrv) sides = g_strsplit(assignment, "=", 2);
    if (g_strv_length(sides) != 2 || !g_utf8_validate(sides[0], -1, NULL))
        return mb_refuse(error,
                         "%s: '%.80s' is not KEY=VALUE" MB_REMEDY "Write it like problem.L=16",
                         origin, assignment);
    mb_node *value = mb_yaml_value(document, origin, g_strstrip(sides[1]), error);
    return value && mb_yaml_set(document, g_strstrip(sides[0]), value, error);
}
