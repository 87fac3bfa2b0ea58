/* A YAML document as a tree of text that remembers where each part came from.
 *
 * Aliases and merge keys are resolved. Duplicate keys, cycles, tags, a second document and
 * anything past the limits below are refused. Keys are compared by mb_same_word. */
#ifndef MB_CONFIG_YAML_H
#define MB_CONFIG_YAML_H

#include "engine/base/error.h"

enum {
    MB_YAML_MAX_BYTES = 1 << 20, /* of the file, and of its text with aliases expanded */
    MB_YAML_MAX_NODES = 10000,   /* keys and values, with aliases expanded */
    MB_YAML_MAX_DEPTH = 16,
};

typedef enum { MB_NODE_EMPTY, MB_NODE_TEXT, MB_NODE_LIST, MB_NODE_MAP } mb_node_kind;

/* Aliases share nodes, so a tree is never changed in place. */
typedef struct {
    mb_node_kind kind;
    const char *origin; /* a file's name, or an option such as "--set" */
    size_t line;        /* 0 for an option */
    size_t start, end;  /* of a text, in characters from the beginning of its file */
    char *text;
    bool quoted;
    bool aliased;                 /* an alias refers to it */
    GPtrArray *items;             /* a list's items or a map's values */
    GPtrArray *keys;              /* a map's keys */
    size_t weight, bytes, height; /* with aliases expanded */
} mb_node;

typedef struct mb_yaml {
    mb_node *root;
    GPtrArray *nodes;
    GStringChunk *origins;
} mb_yaml;

/* A document with no root yet. It owns every node made for it. */
mb_yaml *mb_yaml_new(void);
void mb_yaml_free(mb_yaml *document);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mb_yaml, mb_yaml_free)

/* The tree of a file's text, which is from mb_decode_text. An empty file is refused. */
mb_node *mb_yaml_load(mb_yaml *document, const char *file, const char *text, mb_error *error);

/* The tree of a value on the command line. It is YAML if it starts with a bracket or a quote. */
mb_node *mb_yaml_value(mb_yaml *document, const char *option, const char *text, mb_error *error);

/* A new node; `text` is for MB_NODE_TEXT alone. */
mb_node *mb_yaml_node(mb_yaml *document, mb_node_kind kind, const char *origin, size_t line,
                      const char *text);

/* Set a value in the root, which is a map, at a path such as "problem.L". */
bool mb_yaml_set(mb_yaml *document, const char *path, mb_node *value, mb_error *error);

/* Add to a map that is being made. */
void mb_node_append(mb_node *map, const mb_node *key, const mb_node *value);

/* The keys of two sections, either of which may be NULL. An `own` value wins over the `shared` one,
 * unless only that is from the command line. */
const mb_node *mb_yaml_overlay(mb_yaml *document, const mb_node *shared, const mb_node *own);

/* These take NULL, and any kind of node. */
size_t mb_node_size(const mb_node *node);
const mb_node *mb_node_get(const mb_node *map, const char *key);
const mb_node *mb_node_find_key(const mb_node *map, const char *key);

static inline const mb_node *mb_node_item(const mb_node *node, size_t index)
{
    return node->items->pdata[index];
}

static inline const mb_node *mb_node_key(const mb_node *map, size_t index)
{
    return map->keys->pdata[index];
}

/* Prefix an error with where the node came from. Returns false. */
bool mb_node_locate(const mb_node *node, mb_error *error);

/* mb_refuse, then mb_node_locate. */
bool mb_node_refuse(const mb_node *node, mb_error *error, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* Carry out "KEY.PATH=VALUE". `origin` names it in errors: "--set". */
bool mb_yaml_assign(mb_yaml *document, const char *origin, const char *assignment, mb_error *error);

#endif
