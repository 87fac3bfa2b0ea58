#include "bench/config/methods.h"

#include "bench/config/settings.h"
#include "bench/registry/workloads.h"
#include "engine/base/text.h"

typedef struct {
    const char *key, *item, *item_key, *example;
    const char *const *keys;
    int most;
    bool ranked;
} list_kind;

static const list_kind ranking = {
    "methods",
    "method",
    "method key",
    "Metropolis",
    (const char *const[]){"workload", "problem", "knobs", "simulation", NULL},
    MB_CONFIG_MAX_METHODS,
    true};
static const list_kind suite = {"suite",
                                "entry",
                                "entry key",
                                "Ising",
                                (const char *const[]){"workload", "problem", "knobs", NULL},
                                MB_CONFIG_MAX_SUITE,
                                false};

static const list_kind *kind_of(const mb_node *root)
{
    return mb_node_get(root, ranking.key) ? &ranking : &suite;
}

const mb_node *mb_methods_key(const mb_node *root)
{
    return mb_node_find_key(root, kind_of(root)->key);
}

/* The whole document, with one method's keys in place of the list. */
static mb_node *tree_of(mb_yaml *document, const mb_node *name, const mb_node *method)
{
    const mb_node *root = document->root;
    mb_node *tree = mb_yaml_node(document, MB_NODE_MAP, name->origin, name->line, NULL);
    for (size_t i = 0; i < mb_node_size(root); i++) {
        const char *key = mb_node_key(root, i)->text;
        if (!mb_same_word(key, kind_of(root)->key) && !mb_node_get(method, key))
            mb_node_append(tree, mb_node_key(root, i), mb_node_item(root, i));
    }
    for (size_t i = 0; i < mb_node_size(method); i++) {
        const mb_node *key = mb_node_key(method, i);
        mb_node_append(
            tree, key,
            mb_yaml_overlay(document, mb_node_get(root, key->text), mb_node_item(method, i)));
    }
    return tree;
}

static bool check_goal(const mb_config *part, mb_error *error)
{
    const char *goal = mb_text(part->values, "rank_by");
    if (mb_solution_timer_for(part->workload, goal))
        return true;
    g_autoptr(GString) able = g_string_new("");
    for (const mb_workload *const *workload = mb_workloads; *workload; workload++)
        if (mb_solution_timer_for(*workload, goal))
            g_string_append_printf(able, "%s%s", able->len ? ", " : "", (*workload)->name);
    mb_refuse(error, "workload" MB_CAUSE "%s cannot be ranked by %s" MB_REMEDY "These can: %s",
              part->workload->name, goal, able->len ? able->str : "none");
    return mb_config_locate(part, error);
}

static bool read_method(mb_config *config, const mb_node *name, const mb_node *method,
                        mb_error *error)
{
    const list_kind *kind = kind_of(config->document->root);
    if (!*name->text)
        return mb_node_refuse(name, error,
                              "%s" MB_CAUSE "a name is empty" MB_REMEDY "Give each %s one",
                              kind->key, kind->item);
    if (!mb_section_check(method, kind->item_key, kind->keys, error))
        return false;
    mb_config *part = mb_config_of_tree(name->text, tree_of(config->document, name, method),
                                        kind->ranked ? mb_simulation_keys : NULL, error);
    if (!part)
        return false;
    config->methods[config->parts->len] =
        (mb_ranked_workload){part->name, part->workload, part->problems, part->space,
                             .simulation = json_object_get(part->values, "simulation")};
    g_ptr_array_add(config->parts, part);
    return !kind->ranked || check_goal(part, error);
}

static bool check_shape(const mb_node *root, mb_error *error)
{
    const list_kind *kind = kind_of(root);
    const mb_node *key = mb_methods_key(root), *list = mb_node_get(root, kind->key);
    if (mb_node_get(root, "workload"))
        return mb_node_refuse(mb_node_get(root, "workload"), error,
                              "workload: with `%s`, each %s names its own. Remove this", kind->key,
                              kind->item);
    const char *const *foreign =
        kind->ranked
            ? (const char *[]){"suite", "suite_version", "by_size", NULL}
            : (const char *[]){"rank_by", "target_error", "kernel", "simulation", "by_size", NULL};
    for (; *foreign; foreign++)
        if (mb_node_get(root, *foreign))
            return mb_node_refuse(mb_node_find_key(root, *foreign), error,
                                  "%s" MB_CAUSE "it has no use beside `%s`" MB_REMEDY "Remove it",
                                  *foreign, kind->key);
    if (list->kind != MB_NODE_MAP || mb_node_size(list) == 0)
        return mb_node_refuse(key, error,
                              "%s" MB_CAUSE "expected a name for each %s" MB_REMEDY
                              "Write lines like '%s: {workload: ising2d}', with no dash in front",
                              kind->key, kind->item, kind->example);
    return mb_node_size(list) <= (size_t)kind->most ||
           mb_node_refuse(key, error, "%s" MB_CAUSE "the limit is %d" MB_REMEDY "Split the run",
                          kind->key, kind->most);
}

/* The values are the first method's, with what each has of its own under the list's key. */
static void gather(mb_config *config)
{
    const list_kind *kind = kind_of(config->document->root);
    const mb_config *first = config->parts->pdata[0];
    config->workload = first->workload;
    config->problems = json_incref(first->problems);
    config->space = json_incref(first->space);
    config->values = json_copy(first->values);
    json_t *methods = json_object();
    for (guint i = 0; i < config->parts->len; i++) {
        const mb_config *part = config->parts->pdata[i];
        json_t *own = json_object();
        for (const char *const *key = kind->keys; *key; key++) {
            json_object_set(own, *key, json_object_get(part->values, *key));
            json_object_del(config->values, *key);
        }
        json_object_set_new(methods, part->name, own);
    }
    json_object_set_new(config->values, kind->key, methods);
}

static void free_part(void *part)
{
    mb_config_free(part);
}

bool mb_methods_read(mb_config *config, mb_error *error)
{
    if (!check_shape(config->document->root, error))
        return false;
    const mb_node *methods =
        mb_node_get(config->document->root, kind_of(config->document->root)->key);
    config->parts = g_ptr_array_new_with_free_func(free_part);
    config->methods = g_new0(mb_ranked_workload, mb_node_size(methods));
    size_t problems = 0;
    for (size_t i = 0; i < mb_node_size(methods); i++) {
        if (!read_method(config, mb_node_key(methods, i), mb_node_item(methods, i), error))
            return false;
        problems += json_array_size(config->methods[i].problems);
        if (problems > MB_CONFIG_MAX_PROBLEMS)
            return mb_node_refuse(mb_node_key(methods, i), error,
                                  "there are more than the limit of %d problems in all" MB_REMEDY
                                  "Shorten the lists",
                                  MB_CONFIG_MAX_PROBLEMS);
    }
    gather(config);
    return true;
}
