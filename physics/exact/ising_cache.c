#include "physics/exact/ising_cache.h"

#include "engine/base/files.h"

#include <string.h>

enum { FILE_LIMIT = 1 << 27, SLOW_L = 48, LARGEST_UNASKED_L = 64 };

char *mb_exact_rows(const mb_exact_dos *dos)
{
    GString *rows = g_string_new("");
    g_autofree char *digits = g_malloc(dos->bins + 2);
    for (size_t bin = 0; bin < dos->bins; bin++)
        if (mpz_sgn(dos->g[bin]) != 0)
            g_string_append_printf(rows, "%ld %s\n", 4 * (long)bin - 2 * (long)(dos->bins - 1),
                                   mpz_get_str(digits, 10, dos->g[bin]));
    return g_string_free(rows, FALSE);
}

static char *heading(size_t L, const char *rows)
{
    g_autofree char *checksum = g_compute_checksum_for_string(G_CHECKSUM_SHA256, rows, -1);
    return g_strdup_printf("# muca-bench exact, format 1, L %zu, sha256 %s\n", L, checksum);
}

static mb_exact_dos *read_cache(const char *path, size_t L)
{
    g_autofree char *text = mb_read_file(path, FILE_LIMIT, NULL, NULL);
    char *end = text ? strchr(text, '\n') : NULL;
    if (!end)
        return NULL;
    g_autofree char *expected = heading(L, end + 1);
    if (!g_str_has_prefix(text, expected))
        return NULL;
    g_autoptr(mb_exact_dos) dos = mb_exact_dos_new(L);
    for (char *row = end + 1; (end = strchr(row, '\n')); row = end + 1) {
        *end = '\0';
        char *count = NULL;
        uint64_t bin = ((uint64_t)g_ascii_strtoll(row, &count, 10) + 2 * L * L) / 4;
        if (bin >= dos->bins || mpz_set_str(dos->g[bin], count, 10) != 0 ||
            mpz_sgn(dos->g[bin]) < 0)
            return NULL;
    }
    return mb_exact_dos_complete(dos) ? g_steal_pointer(&dos) : NULL;
}

static void write_cache(const char *path, const mb_exact_dos *dos, mb_notice_sink notices)
{
    g_autofree char *rows = mb_exact_rows(dos);
    g_autofree char *first = heading(dos->L, rows);
    g_autofree char *text = g_strconcat(first, rows, NULL);
    mb_error error = {0};
    if (!mb_write_file(path, text, strlen(text), &error))
        mb_notify(notices, "warning: the exact result is not cached: %s", error.text);
}

static char *cache_path(size_t L)
{
    g_autofree char *folder = mb_cache_folder("exact");
    return g_strdup_printf("%s/L%zu.dat", folder, L);
}

mb_exact_dos *mb_exact_cached(size_t L, mb_notice_sink notices, mb_error *error)
{
    g_autofree char *path = cache_path(L);
    g_autoptr(mb_exact_dos) dos = read_cache(path, L);
    if (dos)
        return g_steal_pointer(&dos);
    if (L >= SLOW_L)
        mb_notify(notices, "Computing the exact density of states for L=%zu, once", L);
    dos = mb_beale(L);
    if (!mb_exact_dos_complete(dos)) {
        mb_fail(error,
                "the exact counts for L=%zu do not add up to 2^N" MB_REMEDY "Please report this",
                L);
        return NULL;
    }
    write_cache(path, dos, notices);
    return g_steal_pointer(&dos);
}

bool mb_exact_check(size_t L, mb_findings *findings, mb_error *error)
{
    if (!mb_findings_find(findings, "dos"))
        return true;
    g_autofree char *path = cache_path(L);
    g_autoptr(mb_exact_dos) dos =
        L <= LARGEST_UNASKED_L ? mb_exact_cached(L, findings->notices, error) : read_cache(path, L);
    if (!dos && L <= LARGEST_UNASKED_L)
        return false;
    mb_exact_compare(L, dos, findings);
    return true;
}
