#include "bench/report/pages/page.h"

#include "bench/folders/report_folder.h"
#include "bench/report/pages/latex_page.h"
#include "bench/text/escape.h"
#include "engine/base/embedded.h"
#include "engine/base/version.h"

#include <string.h>

#define WARNING "<p class=\"warning\">"

struct mb_page {
    char *title;
    GString *contents, *body;
    int sections;
    mb_latex_page *latex;
    bool html_only;
};

mb_page *mb_page_new(const char *title)
{
    mb_page *page = g_new0(mb_page, 1);
    page->title = g_strdup(title);
    page->contents = g_string_new("");
    page->body = g_string_new("");
    page->latex = mb_latex_page_new();
    return page;
}

void mb_page_free(mb_page *page)
{
    if (!page)
        return;
    g_free(page->title);
    g_string_free(page->contents, TRUE);
    g_string_free(page->body, TRUE);
    mb_latex_page_free(page->latex);
    g_free(page);
}

void mb_page_html_only(mb_page *page, bool only)
{
    page->html_only = only;
}

static void enclose(GString *out, const char *open, const char *text, const char *close)
{
    g_string_append(out, open);
    mb_escape_html(out, text);
    g_string_append(out, close);
}

void mb_page_section(mb_page *page, const char *heading)
{
    page->sections++;
    g_string_append_printf(page->contents, "<a href=\"#section-%d\"", page->sections);
    enclose(page->contents, ">", heading, "</a>\n");
    g_string_append_printf(page->body, "<h2 id=\"section-%d\"", page->sections);
    enclose(page->body, ">", heading, "</h2>\n");
    if (!page->html_only)
        g_string_append_printf(page->body, "<!-- sections/%s.tex -->\n",
                               mb_latex_page_section(page->latex, heading));
}

void mb_page_subheading(mb_page *page, const char *heading)
{
    enclose(page->body, "<h3>", heading, "</h3>\n");
    if (!page->html_only)
        mb_latex_page_subheading(page->latex, heading);
}

G_GNUC_PRINTF(3, 0)
static void paragraph(mb_page *page, bool warning, const char *format, va_list arguments)
{
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    enclose(page->body, warning ? WARNING : "<p>", text, "</p>\n");
    if (!page->html_only)
        mb_latex_page_paragraph(
            page->latex, warning && !g_str_has_prefix(text, "Warning") ? "Warning:" : NULL, text);
}

void mb_page_paragraph(mb_page *page, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    paragraph(page, false, format, arguments);
    va_end(arguments);
}

void mb_page_warning(mb_page *page, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    paragraph(page, true, format, arguments);
    va_end(arguments);
}

void mb_page_link(mb_page *page, const char *text, const char *path)
{
    g_autofree char *address = g_uri_escape_string(path, "/", FALSE);
    enclose(page->body, "<p><a href=\"./", address, "\">");
    enclose(page->body, "", text, "</a></p>\n");
}

void mb_page_code(mb_page *page, const char *text)
{
    enclose(page->body, "<pre>", text, "</pre>\n");
    if (!page->html_only)
        mb_latex_page_code(page->latex, text);
}

void mb_page_table(mb_page *page, const mb_table *table, const char *caption)
{
    enclose(page->body, "<p class=\"caption\">", caption, "</p>\n");
    g_string_append(page->body, "<div class=\"table\">");
    mb_table_append(table, MB_HTML, page->body);
    g_string_append(page->body, "</div>\n");
    if (!page->html_only)
        mb_latex_page_table(page->latex, table, caption);
}

void mb_page_figure(mb_page *page, const mb_figures *figures, const char *name, const char *caption)
{
    g_autofree char *svg = mb_figures_svg(figures, name);
    g_string_append(page->body, "<figure>");
    if (svg) {
        /* As an image, an SVG runs no script, and its ids cannot clash with another's. */
        g_autofree char *encoded = g_base64_encode((const guchar *)svg, strlen(svg));
        g_string_append_printf(page->body, "<img src=\"data:image/svg+xml;base64,%s\"", encoded);
        enclose(page->body, " alt=\"", name, "\">");
    } else {
        enclose(page->body, WARNING "This figure needs gnuplot. Its data is in figures/", name,
                ".csv.</p>\n");
    }
    enclose(page->body, "<figcaption>", caption, "");
    enclose(page->body, " <code>figures/", name, ".gp</code></figcaption></figure>\n");
    if (!page->html_only)
        mb_latex_page_figure(page->latex, figures, name, caption);
}

void mb_page_claim(mb_page *page, mb_output *output, const char *stems)
{
    g_auto(GStrv) all = g_strsplit(stems, " ", -1);
    for (char **stem = all; *stem; stem++) {
        g_autofree char *name = g_strconcat(*stem, ".csv", NULL);
        if (mb_output_lists(output, name))
            enclose(page->body, "<!-- ", name, " -->\n");
    }
}

bool mb_page_write(const mb_page *page, mb_output *output, mb_error *error)
{
    g_autoptr(GString) html =
        g_string_new("<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                     "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                     "<meta name=\"generator\" content=\"muca-bench " MB_VERSION "\">\n"
                     "<link rel=\"icon\" href=\"data:,\">\n"
                     "<!-- " MB_LATEX_FILE " -->\n");
    enclose(html, "<title>", page->title, "</title>\n");
    g_string_append_printf(html, "<style>\n%s</style>\n</head>\n<body>\n",
                           mb_embedded("bench/report/pages/page.css"));
    enclose(html, "<h1>", page->title, "</h1>\n");
    g_string_append_printf(html, "<nav>\n%s</nav>\n%s<script>\n%s</script>\n</body>\n</html>\n",
                           page->contents->str, page->body->str,
                           mb_embedded("bench/report/pages/page.js"));
    return mb_output_write(output, MB_PAGE_FILE, html, error) &&
           mb_latex_page_write(page->latex, page->title, output, error);
}
