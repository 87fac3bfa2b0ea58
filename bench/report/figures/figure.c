#include "bench/report/figures/figure.h"

#include "bench/text/escape.h"
#include "engine/base/clock.h"
#include "engine/base/embedded.h"
#include "engine/base/files.h"
#include "engine/base/spawn.h"

#include <string.h>

enum { MOST_AT_ONCE = 8, LARGEST_SVG = 64 << 20 };
enum { SVG_PIXELS_PER_INCH = 144 }; /* as in plot/style.gp */

static const char *const formats[] = {"svg", "pdf", "png"};

struct mb_figures {
    mb_output *output;
    char *folder;
    char *gnuplot; /* its path, or NULL */
    int columns;
    double until;
    GPtrArray *names;
    json_t *panel_rows; /* by name */
};

mb_figures *mb_figures_new(mb_output *output, int columns)
{
    mb_figures *figures = g_new0(mb_figures, 1);
    figures->output = output;
    figures->folder = g_build_filename(mb_output_folder(output), "figures", NULL);
    figures->gnuplot = g_find_program_in_path("gnuplot");
    figures->columns = columns;
    figures->names = g_ptr_array_new_with_free_func(g_free);
    figures->panel_rows = json_object();
    return figures;
}

void mb_figures_free(mb_figures *figures)
{
    if (!figures)
        return;
    g_free(figures->folder);
    g_free(figures->gnuplot);
    g_ptr_array_unref(figures->names);
    json_decref(figures->panel_rows);
    g_free(figures);
}

void mb_figures_limit(mb_figures *figures, double until)
{
    figures->until = until;
}

int mb_figures_columns(const mb_figures *figures, int columns)
{
    return figures->columns ? figures->columns : MAX(columns, 1);
}

static char *path_of(const mb_figures *figures, const char *name, const char *suffix)
{
    return g_strdup_printf("%s/%s.%s", figures->folder, name, suffix);
}

static void append_value(GString *script, const json_t *value)
{
    if (json_is_string(value)) {
        mb_escape_gnuplot(script, json_string_value(value));
    } else if (json_is_integer(value)) {
        g_string_append_printf(script, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
    } else if (json_is_real(value)) {
        char text[G_ASCII_DTOSTR_BUF_SIZE];
        g_string_append(script,
                        g_ascii_formatd(text, sizeof text, "%.12g", json_real_value(value)));
        if (!strpbrk(text, ".e"))
            g_string_append(script, ".0"); /* or gnuplot would divide it as an integer */
    } else {
        g_string_append(script, json_is_true(value) ? "1" : json_is_false(value) ? "0" : "NaN");
    }
}

static void append_variable(GString *script, const char *name, const json_t *value)
{
    if (!json_is_array(value)) {
        g_string_append_printf(script, "%s = ", name);
        append_value(script, value);
        g_string_append_c(script, '\n');
        return;
    }
    /* gnuplot has no empty arrays. */
    g_string_append_printf(script, "array %s[%zu]\n", name, MAX(json_array_size(value), 1));
    for (size_t i = 0; i < json_array_size(value); i++) {
        g_string_append_printf(script, "%s[%zu] = ", name, i + 1);
        append_value(script, json_array_get(value, i));
        g_string_append_c(script, '\n');
    }
}

static void append_indented(GString *script, const char *embedded, int depth)
{
    const char *text = mb_embedded(embedded);
    g_assert(text);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++)
        g_string_append_printf(script, "%*s%s\n", **line ? 4 * depth : 0, "", *line);
}

static GString *script_of(const mb_figures *figures, const mb_figure *figure)
{
    const char *name = figure->name;
    GString *script = g_string_new("");
    g_string_append_printf(
        script,
        "# In this folder, run: gnuplot %s.gp\n"
        "# Once you have edited it, `muca-bench report` moves it aside and writes it afresh.\n"
        "set encoding utf8\nname = '%s'\ndata = '%s.csv'\n"
        "if (!exists('columns')) { columns = %d }  # of the journal's page: 1 or 2\n"
        "key_entries = %d\nkey_length = %d\n",
        name, name, name, mb_figures_columns(figures, figure->columns), figure->key_entries,
        figure->key_length);
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach ((json_t *)figure->variables, key, value)
        append_variable(script, key, value);
    g_string_append_printf(script, "\n%s\n%sdo for [format in formats] {\n",
                           mb_embedded("plot/setup.gp"),
                           figure->panels ? mb_embedded("plot/layout.gp") : "");
    append_indented(script, "plot/style.gp", 1);
    if (figure->panels) {
        g_string_append(script, "    set multiplot\n    do for [panel = 1:|headings|] {\n");
        append_indented(script, "plot/panel.gp", 2);
    }
    g_auto(GStrv) parts = g_strsplit(figure->script, " ", -1);
    for (char **part = parts; *part; part++)
        append_indented(script, *part, 1 + figure->panels);
    if (figure->panels)
        g_string_append(script, "    }\n    unset multiplot\n");
    g_string_append(script, "    unset output\n}\n");
    return script;
}

typedef bool file_action(mb_output *output, const char *name, mb_error *error);

static bool for_images(const mb_figures *figures, const char *name, file_action *act,
                       mb_error *error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        g_autofree char *image = g_strdup_printf("figures/%s.%s", name, formats[i]);
        if (!act(figures->output, image, error))
            return false;
    }
    return true;
}

bool mb_figures_add(mb_figures *figures, const mb_figure *figure, mb_error *error)
{
    g_autofree char *data = g_strdup_printf("figures/%s.csv", figure->name);
    g_autofree char *file = g_strdup_printf("figures/%s.gp", figure->name);
    g_autofree char *curves = g_strdup_printf("figures/%s-curves.csv", figure->name);
    g_autoptr(GString) script = script_of(figures, figure);
    g_ptr_array_add(figures->names, g_strdup(figure->name));
    /* As in plot/layout.gp. */
    const int across = mb_figures_columns(figures, figure->columns);
    const int panels = (int)json_array_size(json_object_get(figure->variables, "headings"));
    json_object_set_new(figures->panel_rows, figure->name,
                        json_integer(figure->panels ? (panels + across - 1) / across : 1));
    return for_images(figures, figure->name, mb_output_reserve, error) &&
           mb_table_write(figure->data, MB_CSV, figures->output, data, error) &&
           (!figure->curves ||
            mb_table_write(figure->curves, MB_CSV, figures->output, curves, error)) &&
           mb_output_write(figures->output, file, script, error);
}

typedef struct {
    const char *name;
    bool drawn, late;
    char *complaint; /* gnuplot's standard error */
} drawing;

static void draw_one(void *task, void *all)
{
    drawing *this = task;
    const mb_figures *figures = all;
    g_autofree char *script = g_strconcat("./", this->name, ".gp", NULL);
    const char *command[] = {figures->gnuplot, "--default-settings", script, NULL};
    this->drawn = mb_spawn(figures->folder, command, figures->until, &this->complaint);
    this->late = !this->drawn && figures->until && mb_now() >= figures->until;
}

static const char *last_line(char *text)
{
    if (!text || !*g_strchomp(text))
        return "no message";
    const char *newline = strrchr(text, '\n');
    return newline ? newline + 1 : text;
}

bool mb_figures_draw(mb_figures *figures, mb_error *error)
{
    size_t count = figures->names->len;
    if (count && !figures->gnuplot) {
        mb_notice("gnuplot is not installed, so %s has data and scripts but no images. Install "
                  "gnuplot 5.2 or later, then run 'muca-bench report' on the result folder",
                  figures->folder);
        return true;
    }
    g_autofree drawing *drawings = g_new0(drawing, count);
    int threads = (int)MIN(g_get_num_processors(), MOST_AT_ONCE);
    GThreadPool *pool = g_thread_pool_new(draw_one, figures, threads, TRUE, NULL);
    for (size_t i = 0; i < count; i++) {
        drawings[i].name = figures->names->pdata[i];
        g_thread_pool_push(pool, &drawings[i], NULL);
    }
    g_thread_pool_free(pool, FALSE, TRUE);

    bool ok = true, lacks_cairo = false, late = false;
    for (size_t i = 0; i < count; i++) {
        g_autofree char *complaint = drawings[i].complaint;
        g_autofree char *png = path_of(figures, drawings[i].name, "png");
        lacks_cairo |= drawings[i].drawn && !g_file_test(png, G_FILE_TEST_EXISTS);
        ok = ok && for_images(figures, drawings[i].name, mb_output_record, error);
        if (drawings[i].drawn)
            continue;
        ok = ok && for_images(figures, drawings[i].name, mb_output_discard, error);
        late |= drawings[i].late;
        if (!drawings[i].late)
            mb_notice("gnuplot could not draw %s/%s.gp (%s). The scripts need gnuplot 5.2 or later",
                      figures->folder, drawings[i].name, last_line(complaint));
    }
    if (late)
        mb_notice("the walltime has left some of %s undrawn. To draw them, run 'muca-bench report' "
                  "on the result folder",
                  figures->folder);
    if (lacks_cairo)
        mb_notice("this gnuplot lacks the cairo terminals, so the figures are SVG only. For PDF "
                  "and PNG, install one that has them, such as Debian's gnuplot-nox");
    return ok;
}

char *mb_figures_svg(const mb_figures *figures, const char *name)
{
    g_autofree char *path = path_of(figures, name, "svg");
    return mb_read_file(path, LARGEST_SVG, NULL, NULL);
}

static double svg_inches(const char *svg, const char *attribute)
{
    const char *found = strstr(svg, attribute);
    return found ? g_ascii_strtod(found + strlen(attribute), NULL) / SVG_PIXELS_PER_INCH : 0;
}

/* The SVG has the same size, and says it in plain text. */
mb_figure_size mb_figures_pdf_size(const mb_figures *figures, const char *name)
{
    g_autofree char *pdf = path_of(figures, name, "pdf");
    g_autofree char *svg = mb_figures_svg(figures, name);
    if (!svg || !g_file_test(pdf, G_FILE_TEST_IS_REGULAR))
        return (mb_figure_size){0};
    return (mb_figure_size){svg_inches(svg, "width=\""), svg_inches(svg, "height=\""),
                            (int)mb_int(figures->panel_rows, name)};
}
