#include "bench/report/pages/study_page.h"

#include "bench/folders/report_folder.h"
#include "bench/report/figures/study_plots.h"
#include "bench/report/pages/page.h"
#include "bench/report/pages/simulation_report.h"
#include "bench/report/tables/study_files.h"
#include "bench/report/tables/study_tables.h"
#include "bench/text/prose.h"
#include "engine/base/files.h"

/* The families, and the overlays, that get figures; and the runs in an overlay's. */
enum { MOST_DRAWN = 6, MOST_OVERLAID = 10 };

/* "L = 8", after its family's name if there are several. */
static char *run_title(const mb_study *study, const mb_stored_run *run)
{
    const bool named = study->families->len > 1;
    return g_strdup_printf("%s%sL = %.0f", named ? mb_study_family_of(study, run)->name : "",
                           named ? ", " : "", run->L);
}

static void add_run_warnings(const mb_study *study, const mb_stored_run *run, GPtrArray *warnings)
{
    g_autofree char *title = run_title(study, run);
    if (*mb_text(run->record, "failure"))
        g_ptr_array_add(warnings,
                        g_strdup_printf("%s failed: %s.", title, mb_text(run->record, "failure")));
    if (run->why_not)
        g_ptr_array_add(warnings,
                        g_strdup_printf("%s has no reweighted curves, and is in no fit: %s.", title,
                                        run->why_not));
    else if (mb_is(run->record, "status", "unfinished"))
        g_ptr_array_add(
            warnings, g_strdup_printf("%s is unfinished, and counts with the temperatures that it "
                                      "has. Continue it with simulate --resume.",
                                      title));
}

GPtrArray *mb_study_warnings(const mb_study *study)
{
    GPtrArray *warnings = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < study->runs->len; i++)
        add_run_warnings(study, study->runs->pdata[i], warnings);
    for (guint i = 0; i < study->overlays->len; i++) {
        const GPtrArray *runs = study->overlays->pdata[i];
        for (guint k = 1; k < runs->len; k++)
            if (mb_stored_runs_share_seed(runs->pdata[0], runs->pdata[k]))
                mb_add_distinct_phrase(
                    warnings,
                    g_strdup_printf("%s and %s have a seed in common, so they may not be "
                                    "independent, and can agree better than their errors suggest. "
                                    "For a test of the errors, give them different seeds.",
                                    mb_study_family_of(study, runs->pdata[0])->name,
                                    mb_study_family_of(study, runs->pdata[k])->name));
    }
    return warnings;
}

/* The figures of a family or an overlay. */
typedef struct {
    char *heading;
    json_t *captions;
} gallery;

static void clear_gallery(void *pointer)
{
    g_free(((gallery *)pointer)->heading);
    json_decref(((gallery *)pointer)->captions);
}

typedef struct {
    const mb_study *study;
    mb_figures *figures;
    GArray *observables, *scaling, *overlays; /* of gallery */
    bool all_drawn;
    mb_page *page;
    const char *folder;
} study_page;

static GArray *galleries_new(void)
{
    GArray *galleries = g_array_new(FALSE, FALSE, sizeof(gallery));
    g_array_set_clear_func(galleries, clear_gallery);
    return galleries;
}

static json_t *add_gallery(GArray *galleries, const char *heading)
{
    const gallery added = {g_strdup(heading), json_object()};
    g_array_append_val(galleries, added);
    return added.captions;
}

/* The figures of the second family end in -2, and so on. */
static bool plot_family(study_page *self, guint index, mb_error *error)
{
    const mb_family *family = self->study->families->pdata[index];
    const mb_stored_run *first = family->runs->pdata[0];
    if (family->runs->len == 1 && mb_study_overlay_of(self->study, first))
        return true;
    self->all_drawn &= self->observables->len < MOST_DRAWN;
    if (self->observables->len == MOST_DRAWN)
        return true;
    g_autofree char *suffix = index ? g_strdup_printf("-%u", index + 1) : g_strdup("");
    const char *heading = self->study->families->len > 1 ? family->name : first->model;
    mb_run_plots plots = {self->study,
                          family->runs,
                          MB_BY_SIZE,
                          heading,
                          suffix,
                          self->figures,
                          add_gallery(self->observables, heading)};
    if (!mb_plot_observables(&plots, error) || !mb_plot_distributions(&plots, error))
        return false;
    plots.captions = add_gallery(self->scaling, heading);
    return mb_plot_scaling(&plots, family->fss, error);
}

static bool plot_overlay(study_page *self, guint index, mb_error *error)
{
    const GPtrArray *all = self->study->overlays->pdata[index];
    const mb_stored_run *first = all->pdata[0];
    self->all_drawn &= index < MOST_DRAWN && all->len <= MOST_OVERLAID;
    if (index >= MOST_DRAWN)
        return true;
    g_autoptr(GPtrArray) runs = g_ptr_array_new();
    for (guint i = 0; i < MIN(all->len, MOST_OVERLAID); i++)
        g_ptr_array_add(runs, all->pdata[i]);
    g_autofree char *suffix =
        index ? g_strdup_printf("-overlay-%u", index + 1) : g_strdup("-overlay");
    g_autofree char *heading = g_strdup_printf("%s, L = %.0f", first->model, first->L);
    mb_run_plots plots = {self->study,
                          all,
                          MB_BY_FAMILY,
                          heading,
                          suffix,
                          self->figures,
                          add_gallery(self->overlays, heading)};
    if (!mb_plot_differences(&plots, error))
        return false;
    plots.runs = runs;
    return mb_plot_observables(&plots, error);
}

static bool draw(study_page *self, mb_error *error)
{
    bool ok = true;
    for (guint i = 0; ok && i < self->study->families->len; i++)
        ok = plot_family(self, i, error);
    for (guint i = 0; ok && i < self->study->overlays->len; i++)
        ok = plot_overlay(self, i, error);
    return ok && mb_figures_draw(self->figures, error);
}

static bool has_figures(const GArray *galleries)
{
    bool any = false;
    for (guint i = 0; i < galleries->len; i++)
        any |= json_object_size(g_array_index(galleries, gallery, i).captions) > 0;
    return any;
}

static void show(const study_page *self, const GArray *galleries)
{
    for (guint i = 0; i < galleries->len; i++) {
        const gallery *own = &g_array_index(galleries, gallery, i);
        if (galleries->len > 1 && json_object_size(own->captions))
            mb_page_subheading(self->page, own->heading);
        const char *name = NULL;
        json_t *caption = NULL;
        json_object_foreach (own->captions, name, caption)
            mb_page_figure(self->page, self->figures, name, json_string_value(caption));
    }
}

/* `section` begins before the table, unless it is NULL. Returns whether the table has rows. */
static bool add_table(const study_page *self, const char *section, mb_study_table_kind kind,
                      const char *caption)
{
    g_autoptr(mb_table) table = mb_study_table(self->study, kind);
    if (!mb_table_rows(table))
        return false;
    if (section)
        mb_page_section(self->page, section);
    mb_page_table(self->page, table, caption);
    return true;
}

static void add_results(const study_page *self)
{
    mb_page_section(self->page, "Results");
    if (add_table(self, NULL, MB_CHOSEN_FITS,
                  "The limits for an infinite lattice. Brackets hold one standard error of the "
                  "last digits. Each is the fit with the most sizes whose χ² is not too large."))
        mb_page_paragraph(self->page, MB_STATISTICAL_ERRORS);
    else
        mb_page_paragraph(self->page, "Nothing is extrapolated to the infinite lattice. Errors on "
                                      "this page are statistical only.");
    g_autoptr(GPtrArray) warnings = mb_study_warnings(self->study);
    for (guint i = 0; i < warnings->len; i++)
        mb_page_warning(self->page, "%s", (const char *)warnings->pdata[i]);
    if (!self->all_drawn)
        mb_page_paragraph(self->page,
                          "The figures show at most %d families, and %d overlays of %d runs each. "
                          "The tables have all of them. To see others, name fewer runs.",
                          MOST_DRAWN, MOST_DRAWN, MOST_OVERLAID);
}

#define LEGEND                                                                                   \
  "Markers are the rows of thermo.csv, with bars of one standard error. A curve in a band of "   \
  "that error is reweighted, and stops where the data gives no support. A thin line only joins " \
  "the markers. A run of all temperatures is shown around its transition."

static void add_physics(const study_page *self)
{
    if (has_figures(self->observables)) {
        mb_page_section(self->page, "Observables");
        mb_page_paragraph(self->page, LEGEND);
        show(self, self->observables);
    }
    const bool scaling = has_figures(self->scaling);
    if (scaling) {
        mb_page_section(self->page, "Finite-size scaling");
        show(self, self->scaling);
    }
    add_table(self, NULL, MB_FITS, "Each fit, as the smallest sizes are left out.");
    add_table(self, NULL, MB_CROSSINGS, "Where the Binder cumulants of successive sizes cross.");
    add_table(self, "Peaks", MB_PEAKS, MB_PEAKS_CAPTION);
}

static bool can_merge(const GPtrArray *runs)
{
    const mb_stored_run *first = runs->pdata[0];
    for (guint i = 1; i < runs->len; i++) {
        const mb_stored_run *run = runs->pdata[i];
        if (mb_is(run->record, "workload", mb_text(first->record, "workload")) &&
            !mb_stored_runs_share_seed(first, run))
            return true;
    }
    return false;
}

static void add_overlays(const study_page *self)
{
    const GPtrArray *overlays = self->study->overlays;
    if (!overlays->len)
        return;
    mb_page_section(self->page, "Differences");
    if (!add_table(self, NULL, MB_DIFFERENCES,
                   "Each run less the first of its model and size. σ is their combined error, and "
                   "the last two columns describe the point that is most σ apart. All points are "
                   "in differences.csv."))
        mb_page_paragraph(self->page, "Runs of one model and size have no temperature in common, "
                                      "and no curve of one reaches a temperature of the other.");
    bool mergeable = false;
    for (guint i = 0; i < overlays->len; i++)
        mergeable |= can_merge(overlays->pdata[i]);
    if (mergeable)
        mb_page_paragraph(self->page, "Runs that differ only in their seed give one result with "
                                      "smaller errors if you join them with muca-bench merge.");
    if (!has_figures(self->observables))
        mb_page_paragraph(self->page, LEGEND);
    show(self, self->overlays);
}

static void add_notes(const study_page *self)
{
    const GPtrArray *families = self->study->families;
    for (guint i = 0, shown = 0; i < families->len; i++) {
        const mb_family *family = families->pdata[i];
        const GPtrArray *notes = family->fss->notes;
        if (notes->len && !shown++)
            mb_page_section(self->page, "Notes on the analysis");
        if (notes->len && families->len > 1)
            mb_page_subheading(self->page, family->name);
        for (guint k = 0; k < notes->len; k++)
            mb_page_paragraph(self->page, "%s", (const char *)notes->pdata[k]);
    }
}

/* The largest size of each family stands for its method. */
static void add_method(const study_page *self)
{
    g_autoptr(GPtrArray) paragraphs = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < MIN(self->study->families->len, MOST_DRAWN); i++) {
        const GPtrArray *runs = ((mb_family *)self->study->families->pdata[i])->runs;
        const mb_stored_run *run = runs->pdata[runs->len - 1];
        g_autofree char *title = run_title(self->study, run);
        g_autofree char *text = mb_simulation_method(run);
        if (text)
            g_ptr_array_add(paragraphs, g_strconcat(title, ": ", text, NULL));
    }
    for (guint i = 0; i < self->study->runs->len; i++) {
        const mb_stored_run *run = self->study->runs->pdata[i];
        if (run->curves && run->curves->densities)
            mb_add_distinct_phrase(paragraphs, g_strdup(mb_reweighting_method(run)));
    }
    for (guint i = 0; i < self->study->families->len; i++) {
        const GArray *all = ((mb_family *)self->study->families->pdata[i])->fss->quantities;
        for (guint k = 0; k < all->len; k++)
            mb_add_distinct_phrase(paragraphs,
                                   g_strdup(g_array_index(all, mb_fitted_quantity, k).estimator));
    }
    if (paragraphs->len)
        mb_page_section(self->page, "Method");
    for (guint i = 0; i < paragraphs->len; i++)
        mb_page_paragraph(self->page, "%s", (const char *)paragraphs->pdata[i]);
}

/* As seen from the page. */
static char *path_to(const study_page *self, const mb_stored_run *run)
{
    g_autofree char *folder = mb_absolute_path(run->folder, NULL);
    g_autofree char *home = mb_absolute_path(self->folder, NULL);
    return mb_relative_path(folder, home);
}

static void add_run_details(const study_page *self, const mb_stored_run *run)
{
    g_autofree char *title = run_title(self->study, run);
    const json_t *warnings = json_object_get(run->record, "warnings");
    for (size_t i = 0; i < json_array_size(warnings); i++) {
        g_autofree char *text = mb_json_text(json_array_get(warnings, i));
        mb_page_warning(self->page, "Warning for %s: %s.", title, text);
    }
    g_autofree char *path = path_to(self, run);
    g_autofree char *address = g_build_filename(path, MB_PAGE_FILE, NULL);
    g_autofree char *file = g_build_filename(run->folder, MB_PAGE_FILE, NULL);
    g_autofree char *text = g_strconcat("The page of ", title, NULL);
    mb_page_html_only(self->page, true);
    if (g_file_test(file, G_FILE_TEST_EXISTS))
        mb_page_link(self->page, text, address);
    else
        mb_page_paragraph(self->page, "%s is written by muca-bench report, from the folder %s.",
                          text, path);
    mb_page_html_only(self->page, false);
}

static void add_runs(const study_page *self)
{
    const GPtrArray *runs = self->study->runs;
    g_autoptr(mb_table) table =
        mb_table_new("family", "model", "L", "status", "walkers", "seed", "label", "folder", NULL);
    for (guint i = 0; i < runs->len; i++) {
        const mb_stored_run *run = runs->pdata[i];
        const size_t merged = json_array_size(json_object_get(run->record, "merged"));
        g_autofree char *path = path_to(self, run);
        mb_table_text(table, mb_study_family_of(self->study, run)->name);
        mb_table_text(table, run->model);
        mb_table_real(table, run->L, 10);
        mb_table_text(table, mb_text(run->record, "status"));
        mb_table_json(table, json_object_get(run->problem, "walkers"));
        if (merged)
            mb_table_textf(table, "%zu merged", merged);
        else
            mb_table_json(table, json_object_get(run->problem, "seed"));
        mb_table_text(table, run->label);
        mb_table_text(table, path);
    }
    mb_page_section(self->page, "Runs");
    mb_page_table(self->page, table, "The runs. Each family is analysed alone.");
    for (guint i = 0; i < runs->len; i++)
        add_run_details(self, runs->pdata[i]);
}

/* "2D Ising model: L = 8 to 64" */
static char *title_of(const mb_study *study)
{
    g_autoptr(GPtrArray) models = g_ptr_array_new_with_free_func(g_free);
    double smallest = G_MAXDOUBLE, largest = 0;
    for (guint i = 0; i < study->runs->len; i++) {
        const mb_stored_run *run = study->runs->pdata[i];
        mb_add_distinct_phrase(models, g_strdup(run->model));
        smallest = MIN(smallest, run->L);
        largest = MAX(largest, run->L);
    }
    GString *title = g_string_new(models->len == 1 ? models->pdata[0] : "");
    if (models->len > 1)
        g_string_append_printf(title, "%u models", models->len);
    g_string_append_printf(title, ", L = %.0f", smallest);
    if (largest > smallest)
        g_string_append_printf(title, " to %.0f", largest);
    return g_string_free(title, FALSE);
}

bool mb_study_page_write(const mb_study *study, mb_figures *figures, mb_output *output,
                         mb_error *error)
{
    g_autofree char *title = title_of(study);
    g_autoptr(mb_page) page = mb_page_new(title);
    g_autoptr(GArray) observables = galleries_new();
    g_autoptr(GArray) scaling = galleries_new();
    g_autoptr(GArray) overlays = galleries_new();
    study_page self = {study,    figures, observables, scaling,
                       overlays, true,    page,        mb_output_folder(output)};
    if (!draw(&self, error))
        return false;
    add_results(&self);
    add_physics(&self);
    add_overlays(&self);
    add_notes(&self);
    add_method(&self);
    add_runs(&self);
    mb_page_claim(page, output, MB_STUDY_FILES);
    return mb_page_write(page, output, error);
}
