#include "engine/tune/records/journal.h"

#include "engine/base/clock.h"
#include "engine/base/files.h"
#include "engine/base/version.h"
#include "engine/device/topology.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct mb_journal {
    char *path;
    int descriptor;
};

static bool cannot_write(const mb_journal *journal, mb_error *error)
{
    return mb_fail(error, "cannot write %s: %s" MB_REMEDY "Free some space, then %s", journal->path,
                   g_strerror(errno), mb_phrase->resume);
}

/* The length of the whole lines. `cut` says whether a part of a record follows them, rather than a
 * whole one or a user's text, from which an editor may have taken the newline. */
static size_t whole_lines(GMappedFile *file, bool *cut)
{
    const char *bytes = g_mapped_file_get_contents(file);
    const size_t size = g_mapped_file_get_length(file);
    size_t end = size;
    while (end > 0 && bytes[end - 1] != '\n' && bytes[end - 1] != '\r')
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

bool mb_journal_lacks_first_record(const char *folder)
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
