#include "bench/folders/report_folder.h"

#include "bench/folders/folder.h"
#include "bench/folders/study_folder.h"
#include "engine/base/files.h"

#include <stdlib.h>
#include <string.h>

enum { LARGEST_PAGE = 1 << 28 };

/* Absolute, and without links if it exists. */
static char *resolved(const char *path)
{
    char *real = realpath(path, NULL);
    char *full = mb_absolute_path(real ? real : path, NULL);
    free(real);
    return full;
}

char *mb_run_identity(const char *folder, const char *file, const json_t *mark)
{
    (void)g_mkdir_with_parents(folder, 0777); /* writing reports the cause */
    g_autofree char *from = resolved(folder);
    g_autofree char *parent = g_path_get_dirname(file);
    g_autofree char *home = resolved(parent);
    g_autofree char *name = g_path_get_basename(file);
    g_autofree char *to = g_build_filename(home, name, NULL);
    g_autofree char *way = mb_relative_path(to, from);
    g_autofree char *text = mb_json_text(mark);
    return g_strconcat(way, "\n", text, "\n", NULL);
}

bool mb_report_folder_check(const char *folder, const char *file, mb_error *error)
{
    const char *marker = mb_folder_run(folder);
    g_autofree char *own = marker ? g_build_filename(folder, marker, NULL) : NULL;
    return !own || (file && mb_same_file(own, file)) ||
           mb_refuse(error,
                     "%s holds a run of its own, which must not be mixed with another" MB_REMEDY
                     "Give --out another folder",
                     folder);
}

/* `suffixes` are separated by spaces. */
static bool discard_forms(mb_output *output, const char *stem, const char *suffixes,
                          mb_error *error)
{
    g_auto(GStrv) all = g_strsplit(suffixes, " ", -1);
    for (char **suffix = all; *suffix; suffix++) {
        g_autofree char *name = g_strconcat(stem, ".", *suffix, NULL);
        if (!mb_output_discard(output, name, error))
            return false;
    }
    return true;
}

/* The folder's page if it is one of ours, or NULL. */
static char *read_page(const char *folder)
{
    g_autofree char *path = g_build_filename(folder, MB_PAGE_FILE, NULL);
    g_autofree char *page = mb_read_regular_file(path, LARGEST_PAGE, NULL, NULL);
    bool ours = page && strstr(page, "<meta name=\"generator\" content=\"muca-bench");
    return ours ? g_steal_pointer(&page) : NULL;
}

bool mb_report_folder_check_vacant(const char *folder, mb_error *error)
{
    if (!mb_report_folder_check(folder, NULL, error))
        return false;
    g_autofree char *page = read_page(folder);
    return !page || mb_refuse(error,
                              "%s holds another run's report, which must not be mixed with this "
                              "run" MB_REMEDY "Give --out another folder",
                              folder);
}

/* The files whose stems the pattern's group finds in the page. */
static bool discard_named(mb_output *output, const char *page, const char *pattern,
                          const char *suffixes, mb_error *error)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (bool found = g_regex_match(regex, page, 0, &match); found;
         found = g_match_info_next(match, NULL)) {
        g_autofree char *stem = g_match_info_fetch(match, 1);
        if (!discard_forms(output, stem, suffixes, error))
            return false;
    }
    return true;
}

/* A report that no manifest lists is known by its page, which names most of its files. */
static bool discard_unlisted_report(mb_output *output, mb_error *error)
{
    static const char *const tables[] = {"summary",    "thermo",  "ranking",  "settings",
                                         "phases",     "floors",  "failures", "candidates",
                                         "held-fixed", "devices", "scaling"};
    g_autofree char *page = read_page(mb_output_folder(output));
    if (!page)
        return true;
    if (!discard_named(output, page, "<code>(figures/[\\w-]+)\\.gp</code>", "gp csv svg pdf png",
                       error) ||
        !discard_named(output, page, "is in (tables/[\\w-]+)\\.csv", "csv md tex", error) ||
        !discard_named(output, page, "<!-- ([\\w/-]+)\\.csv -->", "csv", error) ||
        !discard_named(output, page, "<!-- (tables/[\\w-]+)\\.csv -->", "md tex", error) ||
        !discard_named(output, page, "<!-- (sections/[\\w-]+|report)\\.tex -->", "tex", error))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) {
        g_autofree char *stem = g_strconcat("tables/", tables[i], NULL);
        if (!discard_forms(output, stem, "csv md tex", error))
            return false;
    }
    bool of_tuning = strstr(page, ">Recommendation</h2>");
    return (!of_tuning || (mb_output_discard(output, "best.csv", error) &&
                           mb_output_discard(output, "measurements.csv", error) &&
                           mb_output_discard(output, "floor-measurements.csv", error) &&
                           mb_output_discard(output, MB_MERGED_FILE, error))) &&
           mb_output_discard(output, MB_PAGE_FILE, error);
}

bool mb_report_folder_discard_report(mb_output *output, mb_error *error)
{
    g_autofree char *study = g_str_equal(mb_output_kind(output), MB_REPORT_KIND)
                                 ? NULL
                                 : mb_study_folder_of(mb_output_folder(output));
    return (!study || mb_output_discard_elsewhere(output, study, MB_REPORT_KIND, error)) &&
           (mb_output_lists(output, MB_PAGE_FILE) || discard_unlisted_report(output, error)) &&
           mb_output_discard_kind(output, MB_REPORT_KIND, MB_MERGED_FILE, error);
}
