#include "engine/tune/journal.h"

#include "engine/base/clock.h"
#include "engine/base/files.h"
#include "engine/base/version.h"
#include "engine/device/topology.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MAX_JOURNAL_BYTES ((size_t)UINT32_MAX)

enum { LINES_PER_SHARE = 4096, MOST_THREADS = 8 };

struct mb_journal {
    char *path;
    int descriptor;
};

static bool cannot_write(const mb_journal *journal, mb_error *error)
{
    return mb_fail(error, "cannot write %s: %s. Free some space, then go on with --resume",
                   journal->path, g_strerror(errno));
}

/* The length of the whole lines. `cut` tells whether a part of a record follows them, rather than a
 * whole one or a user's text, from which an editor may have taken the newline. */
static size_t whole_lines(GMappedFile *file, bool *cut)
{
    const char *bytes = g_mapped_file_get_contents(file);
    const size_t size = g_mapped_file_get_length(file);
    size_t end = size;
    while (end > 0 && bytes[end - 1] != '\n')
        end--;
    json_auto_t *last = end < size ? json_loadb(bytes + end, size - end, 0, NULL) : NULL;
    *cut = end == size || (!last && (bytes[end] == '{' || bytes[end] == '\0'));
    return end;
}

static bool end_last_line(const mb_journal *journal)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new_from_fd(journal->descriptor, FALSE, NULL);
    if (!file)
        return false;
    bool cut = false;
    size_t end = whole_lines(file, &cut);
    return cut ? ftruncate(journal->descriptor, (off_t)end) == 0
               : mb_write_all(journal->descriptor, "\n", 1);
}

bool mb_journal_unbegun(const char *folder)
{
    static const char start[] = "{\"type\":\"run\"";
    g_autofree char *path = g_build_filename(folder, MB_JOURNAL_FILE, NULL);
    g_autoptr(GMappedFile) file =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_mapped_file_new(path, FALSE, NULL) : NULL;
    bool cut = false;
    if (!file || whole_lines(file, &cut) > 0 || !cut)
        return false;
    size_t size = MIN(g_mapped_file_get_length(file), strlen(start));
    return size == 0 || memcmp(g_mapped_file_get_contents(file), start, size) == 0;
}

mb_journal *mb_journal_open(const char *folder, mb_error *error)
{
    g_autoptr(mb_journal) journal = g_new0(mb_journal, 1);
    journal->path = g_build_filename(folder, MB_JOURNAL_FILE, NULL);
    journal->descriptor = open(journal->path, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (journal->descriptor < 0 || !end_last_line(journal)) {
        cannot_write(journal, error);
        return NULL;
    }
    return g_steal_pointer(&journal);
}

void mb_journal_close(mb_journal *journal)
{
    if (!journal)
        return;
    if (journal->descriptor >= 0) {
        (void)fsync(journal->descriptor);
        close(journal->descriptor);
    }
    g_free(journal->path);
    g_free(journal);
}

bool mb_journal_write(mb_journal *journal, const json_t *record, mb_error *error)
{
    g_autofree char *text = mb_json_text(record);
    g_autofree char *line = g_strconcat(text, "\n", NULL);
    return mb_write_all(journal->descriptor, line, strlen(line)) || cannot_write(journal, error);
}

bool mb_journal_begin(mb_journal *journal, const char *command, const char *config_name,
                      const char *config_text, json_t *config, mb_error *error)
{
    g_autofree char *date = mb_date();
    json_auto_t *record =
        json_pack("{ss si ss ss so so so sO so}", "type", "run", "format", MB_JOURNAL_FORMAT,
                  "version", MB_VERSION, "started", date, "command", mb_json_string(command),
                  "config_name", mb_json_string(config_name), "config_text",
                  mb_json_string(config_text), "config", config, "host", mb_host_json());
    return mb_journal_write(journal, record, error);
}

bool mb_journal_end(mb_journal *journal, double seconds, bool complete, mb_error *error)
{
    json_auto_t *record =
        json_pack("{ss sf sb}", "type", "end", "wall_s", seconds, "complete", complete);
    return mb_journal_write(journal, record, error);
}

static bool check_format(const json_t *run, const char *name, size_t line, mb_error *error)
{
    int64_t format = mb_int(run, "format");
    if (format < 1)
        return mb_refuse(error, "%s:%zu: the run has no format number. Is it the right file?", name,
                         line);
    if (format > MB_JOURNAL_FORMAT)
        return mb_refuse(error,
                         "%s:%zu: the journal has format %lld, and this program reads up to %d. "
                         "Use a newer muca-bench",
                         name, line, (long long)format, MB_JOURNAL_FORMAT);
    return true;
}

static bool blank(const char *from, const char *to)
{
    while (from < to && g_ascii_isspace(*from))
        from++;
    return from == to;
}

static json_t *damage_warning(const char *name, size_t first, size_t count)
{
    g_autofree char *text = g_strdup_printf(
        "%s:%zu: %zu damaged line%s passed over, so results may be missing. Copy the file again "
        "from where it was made",
        name, first, count, count == 1 ? " was" : "s were");
    return json_pack("{ss sn ss so}", "type", "warning", "job", "cause", "damaged", "text",
                     mb_json_string(text));
}

typedef struct {
    const char *start;
    size_t length, number;
    json_t *record; /* NULL if it is not JSON */
} journal_line;

static void clear_line(void *line)
{
    json_decref(((journal_line *)line)->record);
}

/* The lines that are not blank. */
static GArray *split_lines(const char *bytes, size_t size)
{
    GArray *lines = g_array_new(FALSE, FALSE, sizeof(journal_line));
    g_array_set_clear_func(lines, clear_line);
    size_t at = 0;
    for (size_t number = 1; at < size; number++) {
        const char *newline = memchr(bytes + at, '\n', size - at);
        journal_line line = {bytes + at, newline ? (size_t)(newline - bytes) - at : size - at,
                             number, NULL};
        if (!blank(line.start, line.start + line.length))
            g_array_append_val(lines, line);
        at += line.length + 1;
    }
    return lines;
}

static void load_share(void *first, void *all)
{
    const GArray *lines = all;
    const journal_line *end = &g_array_index(lines, journal_line, lines->len);
    journal_line *line = first;
    for (int i = 0; i < LINES_PER_SHARE && line < end; i++, line++)
        line->record = json_loadb(line->start, line->length, 0, NULL);
}

/* Parsing is most of the time that a report of a large journal takes, so the cores share it. */
static void load_lines(GArray *lines)
{
    if (lines->len <= LINES_PER_SHARE) {
        if (lines->len)
            load_share(lines->data, lines);
        return;
    }
    int threads = (int)MIN(g_get_num_processors(), MOST_THREADS);
    GThreadPool *pool = g_thread_pool_new(load_share, lines, threads, TRUE, NULL);
    for (size_t first = 0; first < lines->len; first += LINES_PER_SHARE)
        g_thread_pool_push(pool, &g_array_index(lines, journal_line, first), NULL);
    g_thread_pool_free(pool, FALSE, TRUE);
}

json_t *mb_journal_parse(const char *bytes, size_t size, const char *name, mb_error *error)
{
    json_auto_t *records = json_array();
    size_t damaged = 0;
    size_t first_damaged = 0;
    g_autoptr(GArray) lines = split_lines(bytes, size);
    load_lines(lines);
    for (size_t i = 0; i < lines->len; i++) {
        const journal_line *line = &g_array_index(lines, journal_line, i);
        json_t *record = line->record;
        bool run = mb_is(record, "type", "run");
        if (!run && json_array_size(records) == 0)
            break;
        if (run && !check_format(record, name, line->number, error))
            return NULL;
        if (*mb_text(record, "type"))
            json_array_append(records, record);
        else if (line->start + line->length < bytes + size && damaged++ == 0)
            first_damaged = line->number;
    }
    if (json_array_size(records) == 0) {
        mb_refuse(error, "%s:1: no journal starts here. Give the folder of a tuning run", name);
        return NULL;
    }
    if (damaged)
        json_array_append_new(records, damage_warning(name, first_damaged, damaged));
    return json_incref(records);
}

json_t *mb_journal_read(const char *path, mb_error *error)
{
    g_autofree char *file = g_file_test(path, G_FILE_TEST_IS_DIR)
                                ? g_build_filename(path, MB_JOURNAL_FILE, NULL)
                                : g_strdup(path);
    size_t size = 0;
    g_autofree char *bytes = mb_read_file(file, MAX_JOURNAL_BYTES, &size, error);
    return bytes ? mb_journal_parse(bytes, size, file, error) : NULL;
}
