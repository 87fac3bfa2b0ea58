#include "bench/report/data/study.h"

#include "bench/report/data/inputs.h"
#include "bench/report/data/simulated_model.h"
#include "engine/base/files.h"

#include <string.h>

enum { OTHER_LABEL = 1000 }; /* a distance beyond that of any settings */

static void free_family(void *pointer)
{
    mb_family *family = pointer;
    g_free(family->name);
    g_ptr_array_unref(family->runs);
    g_clear_pointer(&family->fss, mb_fss_free);
    g_free(family);
}

static mb_study *study_new(void)
{
    mb_study *study = g_new(mb_study, 1);
    *study = (mb_study){g_ptr_array_new_with_free_func((GDestroyNotify)mb_stored_run_free),
                        g_ptr_array_new_with_free_func(free_family),
                        g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref)};
    return study;
}

void mb_study_free(mb_study *study)
{
    if (!study)
        return;
    g_ptr_array_unref(study->overlays);
    g_ptr_array_unref(study->families);
    g_ptr_array_unref(study->runs);
    g_free(study);
}

const mb_family *mb_study_family_of(const mb_study *study, const mb_stored_run *run)
{
    for (guint i = 0; i < study->families->len; i++)
        if (g_ptr_array_find(((mb_family *)study->families->pdata[i])->runs, run, NULL))
            return study->families->pdata[i];
    return NULL;
}

const GPtrArray *mb_study_overlay_of(const mb_study *study, const mb_stored_run *run)
{
    for (guint i = 0; i < study->overlays->len; i++)
        if (g_ptr_array_find(study->overlays->pdata[i], run, NULL))
            return study->overlays->pdata[i];
    return NULL;
}

typedef bool likeness(const mb_stored_run *a, const mb_stored_run *b);

static bool same_workload(const mb_stored_run *a, const mb_stored_run *b)
{
    return g_str_equal(a->model, b->model) &&
           mb_is(a->record, "workload", mb_text(b->record, "workload"));
}

static bool same_size(const mb_stored_run *a, const mb_stored_run *b)
{
    return g_str_equal(a->model, b->model) && a->L == b->L;
}

/* An array of arrays of the runs that are alike, each in their order. */
static GPtrArray *classes_of(const GPtrArray *runs, likeness *alike)
{
    GPtrArray *classes = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < runs->len; i++) {
        guint k = 0;
        while (k < classes->len &&
               !alike(((GPtrArray *)classes->pdata[k])->pdata[0], runs->pdata[i]))
            k++;
        if (k == classes->len)
            g_ptr_array_add(classes, g_ptr_array_new());
        g_ptr_array_add(classes->pdata[k], runs->pdata[i]);
    }
    return classes;
}

/* How much tells two runs apart: their labels, their settings, and the folders that hold them. */
static int distance(const mb_stored_run *a, const mb_stored_run *b)
{
    g_autofree char *above_a = g_build_filename(a->folder, "..", NULL);
    g_autofree char *above_b = g_build_filename(b->folder, "..", NULL);
    int sum = (g_str_equal(a->label, b->label) ? 0 : OTHER_LABEL) + !mb_same_file(above_a, above_b);
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach ((json_t *)a->problem, key, value)
        sum += !json_equal(value, json_object_get(b->problem, key));
    return sum;
}

typedef struct {
    guint run, family;
    int distance;
} match;

static int nearer(const void *a, const void *b)
{
    return ((const match *)a)->distance - ((const match *)b)->distance;
}

/* Give each run of one size to another of the families, the nearest pairs first. */
static void distribute(const GPtrArray *size, mb_family **families, guint count)
{
    g_autoptr(GArray) matches = g_array_new(FALSE, FALSE, sizeof(match));
    for (guint i = 0; i < size->len; i++) {
        for (guint k = 0; k < count; k++) {
            const match pair = {i, k, distance(size->pdata[i], families[k]->runs->pdata[0])};
            g_array_append_val(matches, pair);
        }
    }
    g_array_sort(matches, nearer); /* which is stable */
    g_autofree bool *placed = g_new0(bool, size->len + count);
    bool *served = placed + size->len;
    for (guint i = 0; i < matches->len; i++) {
        const match pair = g_array_index(matches, match, i);
        if (placed[pair.run] || served[pair.family])
            continue;
        placed[pair.run] = served[pair.family] = true;
        g_ptr_array_add(families[pair.family]->runs, size->pdata[pair.run]);
    }
}

/* Each run of the size that has the most begins a family. */
static void add_families(mb_study *study, const GPtrArray *runs)
{
    g_autoptr(GPtrArray) sizes = classes_of(runs, same_size);
    const GPtrArray *founders = sizes->pdata[0];
    for (guint i = 1; i < sizes->len; i++)
        founders = ((GPtrArray *)sizes->pdata[i])->len > founders->len ? sizes->pdata[i] : founders;
    const guint first = study->families->len;
    for (guint i = 0; i < founders->len; i++) {
        mb_family *family = g_new0(mb_family, 1);
        family->runs = g_ptr_array_new();
        g_ptr_array_add(family->runs, founders->pdata[i]);
        g_ptr_array_add(study->families, family);
    }
    for (guint i = 0; i < sizes->len; i++)
        if (sizes->pdata[i] != founders)
            distribute(sizes->pdata[i], (mb_family **)study->families->pdata + first,
                       founders->len);
}

static const char *stem_of(const mb_family *family)
{
    const mb_stored_run *first = family->runs->pdata[0];
    bool labelled = *first->label;
    for (guint i = 1; i < family->runs->len; i++)
        labelled &= g_str_equal(first->label, ((mb_stored_run *)family->runs->pdata[i])->label);
    return labelled ? first->label : mb_text(first->record, "workload");
}

/* What `key` would add to a family's name. NULL stands for the folder. */
static char *suffix_of(const mb_family *family, const char *key)
{
    const mb_stored_run *first = family->runs->pdata[0];
    const json_t *value = key ? json_object_get(first->problem, key) : NULL;
    GString *text = g_string_new(value || !key ? " " : "");
    if (value)
        mb_append_assignment(text, key, value);
    else if (!key)
        g_string_append(text, first->folder);
    return g_string_free(text, FALSE);
}

/* Lengthen the names that are equal, where the suffix tells them apart. */
static void tell_apart(const GPtrArray *families, const char *key)
{
    g_autoptr(GPtrArray) suffixes = g_ptr_array_new_with_free_func(g_free);
    g_autofree bool *helps = g_new0(bool, families->len);
    mb_family **all = (mb_family **)families->pdata;
    for (guint i = 0; i < families->len; i++)
        g_ptr_array_add(suffixes, suffix_of(all[i], key));
    for (guint i = 0; i < families->len; i++)
        for (guint k = 0; k < families->len; k++)
            helps[i] |= g_str_equal(all[i]->name, all[k]->name) &&
                        !g_str_equal(suffixes->pdata[i], suffixes->pdata[k]);
    for (guint i = 0; i < families->len; i++) {
        g_autofree char *name = all[i]->name;
        all[i]->name = g_strconcat(name, helps[i] ? suffixes->pdata[i] : "", NULL);
    }
}

static void name_families(const GPtrArray *families)
{
    json_auto_t *keys = json_object();
    for (guint i = 0; i < families->len; i++) {
        mb_family *family = families->pdata[i];
        family->name = g_strdup(stem_of(family));
        json_object_update(keys, (json_t *)((mb_stored_run *)family->runs->pdata[0])->problem);
    }
    json_object_del(keys, "L");
    for (void *at = json_object_iter(keys); at; at = json_object_iter_next(keys, at))
        tell_apart(families, json_object_iter_key(at));
    tell_apart(families, NULL);
}

static int by_size(const void *a, const void *b)
{
    const double own = (*(mb_stored_run *const *)a)->L, other = (*(mb_stored_run *const *)b)->L;
    return (own > other) - (own < other);
}

static void drop_dynamic_exponent(mb_fss *fss)
{
    for (guint i = 0; i < fss->quantities->len; i++) {
        if (!g_str_equal(g_array_index(fss->quantities, mb_fitted_quantity, i).quantity, "z"))
            continue;
        g_array_remove_index(fss->quantities, i);
        mb_fss_omit(fss, "There is no fit of z, as the sizes differ in their update or hits. Give "
                         "them all the same.");
    }
}

static void analyse(mb_family *family)
{
    g_ptr_array_sort(family->runs, by_size);
    mb_stored_run **runs = (mb_stored_run **)family->runs->pdata;
    g_autoptr(GPtrArray) sizes = g_ptr_array_new();
    bool same_dynamics = true;
    for (guint i = 0; i < family->runs->len; i++) {
        if (runs[i]->curves)
            g_ptr_array_add(sizes, runs[i]->curves);
        same_dynamics &= mb_same_dynamics(runs[0]->record, runs[i]->record);
    }
    family->fss = mb_fss_analyse(sizes);
    if (!same_dynamics)
        drop_dynamic_exponent(family->fss);
}

static void sort_runs(mb_study *study)
{
    g_autoptr(GPtrArray) workloads = classes_of(study->runs, same_workload);
    for (guint i = 0; i < workloads->len; i++)
        add_families(study, workloads->pdata[i]);
    name_families(study->families);
    for (guint i = 0; i < study->families->len; i++)
        analyse(study->families->pdata[i]);
    g_autoptr(GPtrArray) with_rows = g_ptr_array_new();
    for (guint i = 0; i < study->runs->len; i++)
        if (((mb_stored_run *)study->runs->pdata[i])->thermo)
            g_ptr_array_add(with_rows, study->runs->pdata[i]);
    g_autoptr(GPtrArray) sizes = classes_of(with_rows, same_size);
    for (guint i = 0; i < sizes->len; i++)
        if (((GPtrArray *)sizes->pdata[i])->len > 1)
            g_ptr_array_add(study->overlays, g_ptr_array_ref(sizes->pdata[i]));
}

static bool add_run(mb_study *study, const char *word, mb_error *error)
{
    const char *folder = mb_input_path(word);
    for (guint i = 0; i < study->runs->len; i++)
        if (mb_same_file(folder, ((mb_stored_run *)study->runs->pdata[i])->folder))
            return true;
    g_autofree char *label = g_strndup(word, folder > word ? (size_t)(folder - word) - 1 : 0);
    if (folder > word && !*g_strstrip(label))
        return mb_refuse(error, "%s: the label is empty" MB_REMEDY "Write LABEL=DIR, or DIR alone",
                         word);
    mb_stored_run *run = mb_stored_run_read(folder, label, error);
    if (run)
        g_ptr_array_add(study->runs, run);
    return run && mb_stored_run_load(run, error);
}

mb_study *mb_study_read(const char *const *words, mb_error *error)
{
    g_autoptr(mb_study) study = study_new();
    for (; *words; words++)
        if (!add_run(study, *words, error))
            return NULL;
    sort_runs(study);
    return g_steal_pointer(&study);
}

mb_study *mb_study_of_run(mb_stored_run *run)
{
    mb_study *study = study_new();
    g_ptr_array_add(study->runs, run);
    sort_runs(study);
    return study;
}
