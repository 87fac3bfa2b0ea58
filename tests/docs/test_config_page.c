/* The manual's key tables are those that the parser uses. --write brings them up to date. */
#include "bench/config/config.h"
#include "bench/config/kernel.h"
#include "bench/config/settings.h"
#include "bench/registry/workloads.h"
#include "engine/base/files.h"

#include <stdio.h>
#include <string.h>

static const char END[] = "<!-- end -->";

static void append_cell(GString *page, const char *text)
{
    g_auto(GStrv) parts = g_strsplit(text, "|", -1);
    g_autofree char *escaped = g_strjoinv("\\|", parts);
    g_string_append_printf(page, " %s |", escaped);
}

static void append_table(GString *page, const mb_setting *settings)
{
    g_string_append(page, "| key | value | default | meaning |\n|---|---|---|---|\n");
    for (const mb_setting *setting = settings; setting->name; setting++) {
        g_autofree char *accepted = mb_setting_describe(setting);
        g_string_append_printf(page, "| `%s` | %s%s |", setting->name,
                               setting->list ? "a list: " : "", accepted);
        if (setting->fallback && *setting->fallback)
            g_string_append_printf(page, " `%s` |", setting->fallback);
        else
            append_cell(page, setting->fallback ? "none" : "required");
        append_cell(page, setting->help);
        g_string_append_c(page, '\n');
    }
}

static const mb_setting *problem_keys(const mb_workload *workload)
{
    return workload->settings;
}

static void append_tables(GString *page, const mb_setting *(*keys_of)(const mb_workload *))
{
    for (const mb_workload *const *workload = mb_workloads; *workload; workload++) {
        if (keys_of(*workload)) {
            g_string_append_printf(page, "\n`%s`: %s.\n\n", (*workload)->name,
                                   (*workload)->summary);
            append_table(page, keys_of(*workload));
        }
    }
}

/* Copies the old page up to the end of a marker, and drops what was generated after it. */
static void advance(GString *page, const char **old, const char *name)
{
    g_autofree char *marker = g_strdup_printf("<!-- make docs: %s -->\n", name);
    const char *start = strstr(*old, marker);
    if (!start || !strstr(start, END))
        g_error("a page lacks %s", marker);
    g_string_append_len(page, *old, start - *old);
    g_string_append(page, marker);
    *old = strstr(start, END);
}

static void replace_table(GString *page, const char **old, const char *name, const mb_setting *keys)
{
    advance(page, old, name);
    g_string_append_c(page, '\n');
    append_table(page, keys);
    g_string_append_c(page, '\n');
}

static GString *config_page(const char *old)
{
    GString *page = g_string_new("");
    replace_table(page, &old, "keys", mb_config_keys);
    advance(page, &old, "problem");
    append_tables(page, problem_keys);
    g_string_append_c(page, '\n');
    advance(page, &old, "simulation");
    append_tables(page, mb_simulation_keys);
    g_string_append_c(page, '\n');
    return g_string_append(page, old);
}

static GString *own_kernel_page(const char *old)
{
    GString *page = g_string_new("");
    replace_table(page, &old, "kernel", mb_kernel_keys);
    replace_table(page, &old, "argument", mb_argument_keys);
    replace_table(page, &old, "reference", mb_reference_keys);
    return g_string_append(page, old);
}

static bool check_page(const char *path, GString *(*current)(const char *old), bool write,
                       mb_error *error)
{
    g_autofree char *old = mb_read_file(path, 1 << 20, NULL, error);
    g_autoptr(GString) page = old ? current(old) : NULL;
    if (page && write)
        return mb_write_file(path, page->str, page->len, error);
    return page && (strcmp(old, page->str) == 0 ||
                    mb_fail(error, "%s is out of date. Run 'make docs'", path));
}

int main(int argc, char **argv)
{
    mb_error error = {0};
    bool write = argc == 2 && strcmp(argv[1], "--write") == 0;
    if (!check_page("docs/config.md", config_page, write, &error) ||
        !check_page("docs/own-kernel.md", own_kernel_page, write, &error))
        puts(error.text);
    return error.fault != MB_NO_FAULT;
}
