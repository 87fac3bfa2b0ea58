#include "bench/report/pages/latex_page.h"

#include "bench/folders/report_folder.h"
#include "bench/report/tables/latex_table.h"
#include "bench/text/latex.h"
#include "engine/base/version.h"

#include <math.h>
#include <string.h>

/* In ems: the report's text width at \footnotesize, and the most of a heading and of a caption.
 * Neither of those can go on over a page. */
static const double REPORT_EMS = 56, LONGEST_HEADING = 70, LONGEST_CAPTION = 320;

/* In inches. A higher figure would have to shrink, and is shown a row of panels at a time. */
static const double HIGHEST_FIGURE = 7.5;

#define PACKAGES "\\usepackage{booktabs,float,graphicx}"
/* Lines of names may have few places to break, and must stretch rather than overflow. */
#define STRETCH "\\setlength{\\emergencystretch}{\\linewidth}\n"

typedef struct {
    char *name;
    GString *text; /* with tables that fit any article */
} section;

struct mb_latex_page {
    GString *body;
    GPtrArray *sections;
    int tables; /* in the last section */
};

static void free_section(void *pointer)
{
    section *own = pointer;
    g_free(own->name);
    g_string_free(own->text, TRUE);
    g_free(own);
}

mb_latex_page *mb_latex_page_new(void)
{
    mb_latex_page *page = g_new(mb_latex_page, 1);
    *page = (mb_latex_page){g_string_new(""), g_ptr_array_new_with_free_func(free_section), 0};
    return page;
}

void mb_latex_page_free(mb_latex_page *page)
{
    g_string_free(page->body, TRUE);
    g_ptr_array_unref(page->sections);
    g_free(page);
}

static section *last_section(const mb_latex_page *page)
{
    return page->sections->len ? page->sections->pdata[page->sections->len - 1] : NULL;
}

static void add(mb_latex_page *page, const GString *source)
{
    g_string_append(page->body, source->str);
    if (last_section(page))
        g_string_append(last_section(page)->text, source->str);
}

static void enclose(GString *out, const char *open, const char *text, const char *close)
{
    g_string_append(out, open);
    mb_append_latex_prose(out, text);
    g_string_append(out, close);
}

static void append_heading(GString *out, const char *open, const char *text, const char *close)
{
    g_autoptr(GPtrArray) lines = mb_latex_wrap(text, LONGEST_HEADING);
    g_autofree char *start =
        g_strconcat(lines->len ? lines->pdata[0] : "", lines->len > 1 ? " …" : "", NULL);
    enclose(out, open, start, close);
}

static bool has_section(const mb_latex_page *page, const char *name)
{
    for (guint i = 0; i < page->sections->len; i++)
        if (strcmp(((const section *)page->sections->pdata[i])->name, name) == 0)
            return true;
    return false;
}

/* "distance-from-the-floor" */
static char *section_name(const mb_latex_page *page, const char *heading)
{
    g_autoptr(GString) stem = g_string_new("");
    for (const char *c = heading; *c && stem->len < 60; c++) {
        if (!g_ascii_isalnum(*c))
            continue;
        if (stem->len && !g_ascii_isalnum(c[-1]))
            g_string_append_c(stem, '-');
        g_string_append_c(stem, g_ascii_tolower(*c));
    }
    char *name = g_strdup(stem->len ? stem->str : "section");
    for (int number = 2; has_section(page, name); number++) {
        g_free(name);
        name = g_strdup_printf("%s-%d", stem->str, number);
    }
    return name;
}

const char *mb_latex_page_section(mb_latex_page *page, const char *heading)
{
    section *added = g_new(section, 1);
    *added = (section){section_name(page, heading), g_string_new("")};
    g_ptr_array_add(page->sections, added);
    page->tables = 0;
    g_autoptr(GString) source = g_string_new("");
    append_heading(source, "\\section{", heading, "}\n\n");
    add(page, source);
    return added->name;
}

void mb_latex_page_subheading(mb_latex_page *page, const char *heading)
{
    g_autoptr(GString) source = g_string_new("");
    append_heading(source, "\\subsection*{", heading, "}\n\n");
    add(page, source);
}

void mb_latex_page_paragraph(mb_latex_page *page, const char *lead, const char *text)
{
    g_autoptr(GString) source = g_string_new("");
    if (lead)
        enclose(source, "\\textbf{", lead, "} ");
    enclose(source, "", text, "\n\n");
    add(page, source);
}

/* The typewriter font lacks dashes and some accents. */
void mb_latex_page_code(mb_latex_page *page, const char *text)
{
    g_autoptr(GString) source =
        g_string_new("{\\footnotesize\\sffamily\\raggedright\\setlength{\\parskip}{0pt}"
                     "\\hyphenpenalty=5000 \\exhyphenpenalty=5000\n");
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++) {
        const size_t indent = MIN(strspn(*line, " "), 16);
        if (!(*line)[strspn(*line, " ")]) {
            g_string_append(source, "\\medskip\n");
            continue;
        }
        g_string_append_printf(source, "\\hangindent=%zuem\\hspace*{%zuem}", indent / 2 + 2,
                               indent / 2);
        enclose(source, "", *line, "\\par\n");
    }
    add(page, g_string_append(source, "}\n\n"));
}

/* The length of what fits in a caption: whole sentences if possible, or else whole words. */
static size_t caption_length(const char *caption)
{
    size_t length = 0;
    if (mb_latex_width(caption) <= LONGEST_CAPTION)
        return strlen(caption);
    for (const char *const *end = (const char *[]){". ", " ", NULL}; *end && !length; end++) {
        for (const char *at = strstr(caption, *end); at; at = strstr(at + 1, *end)) {
            g_autofree char *start = g_strndup(caption, (size_t)(at - caption) + strlen(*end));
            if (mb_latex_width(start) > LONGEST_CAPTION)
                break;
            length = strlen(start);
        }
    }
    return length;
}

/* `kind` is "table" or "figure". Each of the `pieces` has its own environment, and all share one
 * number. What is too long for the caption follows them as a paragraph. */
static void append_captioned(GString *out, const char *kind, const GPtrArray *pieces,
                             const char *caption, const char *label)
{
    const bool above = strcmp(kind, "table") == 0;
    g_autofree char *start = g_strndup(caption, caption_length(caption));
    for (guint i = 0; i < pieces->len; i++) {
        g_string_append_printf(out, "\\begin{%s}[H]\n\\centering\n%s", kind,
                               above ? "" : (const char *)pieces->pdata[i]);
        if (i == 0) {
            enclose(out, "\\caption{", start, "}\n");
            g_string_append_printf(out, "\\label{%.3s:%s}\n", kind, label);
        } else {
            g_string_append_printf(out, "\\addtocounter{%s}{-1}\\caption[]{Continued.}\n", kind);
        }
        g_string_append_printf(out, "%s%s\\end{%s}\n\n", above ? "\\medskip\n" : "",
                               above ? (const char *)pieces->pdata[i] : "", kind);
    }
    if (caption[strlen(start)])
        enclose(out, "", caption + strlen(start), "\n\n");
}

void mb_latex_page_table(mb_latex_page *page, const mb_table *table, const char *caption)
{
    section *own = last_section(page);
    g_autofree char *label = g_strdup_printf("%s-%d", own ? own->name : "report", ++page->tables);
    g_autoptr(GPtrArray) wide = mb_latex_tabulars(table, REPORT_EMS);
    append_captioned(page->body, "table", wide, caption, label);
    if (!own)
        return;
    g_autoptr(GPtrArray) narrow = mb_latex_tabulars(table, MB_ARTICLE_EMS);
    append_captioned(own->text, "table", narrow, caption, label);
}

/* One of `count` equal slices of the figure, from its top. */
static char *graphic(const char *name, mb_figure_size size, int slice, int count)
{
    GString *out = g_string_new("\\includegraphics[");
    const double points = 72 * size.height / count;
    if (count > 1)
        g_string_append_printf(out, "trim=0 %ld 0 %ld,clip,", lround(points * (count - 1 - slice)),
                               lround(points * slice));
    const long width = lround(72 * size.width);
    g_string_append_printf(out,
                           "width=\\ifdim\\linewidth<%ldbp\\linewidth\\else%ldbp\\fi,\n"
                           "  height=\\dimexpr\\textheight-15\\baselineskip\\relax,keepaspectratio]"
                           "{figures/%s.pdf}\n",
                           width, width, name);
    return g_string_free(out, FALSE);
}

void mb_latex_page_figure(mb_latex_page *page, const mb_figures *figures, const char *name,
                          const char *caption)
{
    const mb_figure_size size = mb_figures_pdf_size(figures, name);
    const int slices = size.height > HIGHEST_FIGURE ? size.panel_rows : 1;
    g_autoptr(GPtrArray) pieces = g_ptr_array_new_with_free_func(g_free);
    for (int i = 0; size.width > 0 && i < slices; i++)
        g_ptr_array_add(pieces, graphic(name, size, i, slices));
    if (!pieces->len) {
        g_autofree char *excuse = g_strdup_printf(
            "This figure needs gnuplot with its cairo terminals. Its data is in figures/%s.csv.",
            name);
        GString *box = g_string_new("");
        enclose(box, "\\fbox{\\parbox{0.8\\linewidth}{\\raggedright ", excuse, "}}\n");
        g_ptr_array_add(pieces, g_string_free(box, FALSE));
    }
    g_autoptr(GString) source = g_string_new("");
    append_captioned(source, "figure", pieces, caption, name);
    add(page, source);
}

static bool write_section(const section *own, mb_output *output, mb_error *error)
{
    g_autofree char *file = g_strconcat("sections/", own->name, ".tex", NULL);
    g_autoptr(GString) source = g_string_new(
        "% Needs " PACKAGES ", and the report's folder in \\graphicspath.\n\\begingroup" STRETCH);
    g_string_append_printf(source, "%s\\endgroup\n", own->text->str);
    return mb_output_write(output, file, source, error);
}

bool mb_latex_page_write(const mb_latex_page *page, const char *title, mb_output *output,
                         mb_error *error)
{
    for (guint i = 0; i < page->sections->len; i++)
        if (!write_section(page->sections->pdata[i], output, error))
            return false;
    g_autoptr(GString) source = g_string_new(
        "% Written by muca-bench " MB_VERSION ". In this folder, run: pdflatex report\n"
        "\\documentclass[a4paper]{article}\n"
        "\\usepackage[textwidth=17cm,textheight=25cm]{geometry}\n" PACKAGES "\n"
        "\\setlength{\\parindent}{0pt}\n\\setlength{\\parskip}{1ex}\n"
        "\\begin{document}\n" STRETCH);
    append_heading(source, "{\\centering\\LARGE ", title, "\\par}\n\n");
    g_string_append_printf(source, "%s\\end{document}\n", page->body->str);
    return mb_output_write(output, MB_LATEX_FILE, source, error);
}
