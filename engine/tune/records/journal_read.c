/* Reads a tuning run's journal, and reports its damaged lines. It takes a block at a time, so that
 * a wrong file is refused at once. */
#include "engine/base/files.h"
#include "engine/base/text.h"
#include "engine/tune/records/journal.h"
#include "engine/tune/records/journal_consistency.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

enum { MOST_GIB = 4, LONGEST_LINE_MIB = 64, MOST_DAMAGED = 10000 };
enum { BLOCK_BYTES = 8 << 20, LINES_PER_SHARE = 512, MOST_THREADS = 8, MOST_NAMED = 5 };

static const char REMEDY[] = "Copy the file again from where it was made, or tune again";

typedef struct {
    const char *name;
    json_t *records, *warnings;
    GArray *numbers;  /* size_t: each record's line */
    GString *pending; /* what has been read and is not yet a whole line */
    size_t lines, damaged, first_damaged;
} reader;

static reader reader_new(const char *name)
{
    return (reader){.name = name,
                    .records = json_array(),
                    .warnings = json_array(),
                    .numbers = g_array_new(FALSE, FALSE, sizeof(size_t)),
                    .pending = g_string_new("")};
}

static void reader_clear(reader *self)
{
    json_decref(self->records);
    json_decref(self->warnings);
    g_array_unref(self->numbers);
    g_string_free(self->pending, TRUE);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(reader, reader_clear)

typedef struct {
    const char *start;
    size_t length, number;
    bool ended;     /* by a line end, so no kill has cut it */
    json_t *record; /* NULL if it is not JSON */
} journal_line;

static void clear_line(void *line)
{
    json_decref(((journal_line *)line)->record);
}

/* Where the line that starts at `from` ends, or NULL if that is not yet known. A CR ends a line if
 * the next begins a record, so that a stray one does not upset the lines' numbers. */
static const char *line_end(const char *from, const char *feed, const char *end, bool last)
{
    const char *stop = feed ? feed : end;
    for (const char *at = from; (at = memchr(at, '\r', (size_t)(stop - at))); at++)
        if (at + 1 < end ? at[1] == '{' : last)
            return at;
    return feed;
}

static bool blank(const char *from, const char *to)
{
    while (from < to && g_ascii_isspace(*from))
        from++;
    return from == to;
}

/* Add the pending lines that are not blank. Returns how many bytes have been dealt with. */
static size_t split_lines(reader *self, bool last, GArray *lines)
{
    const char *at = self->pending->str, *end = at + self->pending->len;
    const char *feed = memchr(at, '\n', self->pending->len);
    while (at < end) {
        if (feed && feed < at)
            feed = memchr(at, '\n', (size_t)(end - at));
        const char *stop = line_end(at, feed, end, last);
        if (!stop && !last)
            break;
        journal_line line = {at, (size_t)((stop ? stop : end) - at), ++self->lines, stop != NULL,
                             NULL};
        if (!blank(at, at + line.length))
            g_array_append_val(lines, line);
        at = stop ? stop + 1 : end;
    }
    return (size_t)(at - self->pending->str);
}

static void load_share(void *first, void *all)
{
    const GArray *lines = all;
    const journal_line *end = &g_array_index(lines, journal_line, lines->len);
    journal_line *line = first;
    for (int i = 0; i < LINES_PER_SHARE && line < end; i++, line++) {
        /* An editor may have put a byte-order mark before the first. UTF-16, which has NUL bytes,
         * is not taken, because a resumed run could not add to it. */
        g_autofree char *text = line->number == 1 && !memchr(line->start, '\0', line->length)
                                    ? mb_decode_text(line->start, line->length, NULL)
                                    : NULL;
        line->record =
            text ? json_loads(text, 0, NULL) : json_loadb(line->start, line->length, 0, NULL);
    }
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

static bool check_format(const json_t *run, const char *name, size_t line, mb_error *error)
{
    int64_t format = mb_int(run, "format");
    if (format < 1)
        return mb_refuse(error,
                         "%s:%zu: the run has no format number" MB_REMEDY "Is it the right file?",
                         name, line);
    if (format > MB_JOURNAL_FORMAT)
        return mb_refuse(error,
                         "%s:%zu: the journal has format %lld, and this program reads up to "
                         "%d" MB_REMEDY "Use a newer muca-bench",
                         name, line, (long long)format, MB_JOURNAL_FORMAT);
    return true;
}

/* Why a line is no record. Release with g_free. */
static char *cause_of(const journal_line *line)
{
    if (line->record)
        return g_strdup("it has no type");
    if (memchr(line->start, '\0', line->length))
        return g_strdup("it holds NUL bytes");
    json_error_t fault;
    json_decref(json_loadb(line->start, line->length, 0, &fault));
    char *quoted = strstr(fault.text, " near '");
    if (quoted)
        *quoted = '\0';
    return g_strdup_printf("it is not JSON at byte %d: %s", fault.position, fault.text);
}

static bool refuse_start(const reader *self, const journal_line *line, mb_error *error)
{
    g_autofree char *cause = !line                            ? g_strdup("the file is empty")
                             : *mb_text(line->record, "type") ? g_strdup("it is no `run` record")
                                                              : cause_of(line);
    return mb_refuse(error,
                     "%s:%zu: no journal starts here: %s" MB_REMEDY "Give the folder of a tuning "
                     "run. If this is one, the line is damaged, or was not saved as UTF-8. %s",
                     self->name, line ? line->number : 1, cause, REMEDY);
}

static void warn(reader *self, const char *text)
{
    json_array_append_new(self->warnings,
                          json_pack("{ss sn ss so}", "type", "warning", "job", "cause", "damaged",
                                    "text", mb_json_string(text)));
}

static void note_damage(void *context, size_t line, const char *cause)
{
    reader *self = context;
    if (self->damaged++ == 0)
        self->first_damaged = line;
    if (self->damaged > MOST_NAMED)
        return;
    g_autofree char *text =
        g_strdup_printf("%s:%zu: the journal is damaged, so results may be missing: %s. %s",
                        self->name, line, cause, REMEDY);
    warn(self, text);
}

/* An older journal's candidates have their reason's key only at the start of its text. */
static void migrate_reason(json_t *record)
{
    const char *reason = mb_text(record, "reason");
    if (*reason && mb_is(record, "type", "candidate") && !json_object_get(record, "reason_key"))
        json_object_set_new(record, "reason_key", json_stringn(reason, strcspn(reason, ":")));
}

static bool take_line(reader *self, const journal_line *line, mb_error *error)
{
    bool run = mb_is(line->record, "type", "run");
    if (!run && json_array_size(self->records) == 0)
        return refuse_start(self, line, error);
    if (run && !check_format(line->record, self->name, line->number, error))
        return false;
    if (*mb_text(line->record, "type")) {
        migrate_reason(line->record);
        json_array_append(self->records, line->record);
        g_array_append_val(self->numbers, line->number);
    } else if (line->ended || line->record || (*line->start && *line->start != '{')) {
        g_autofree char *cause = cause_of(line);
        note_damage(self, line->number, cause);
    }
    return self->damaged <= MOST_DAMAGED ||
           mb_refuse(error,
                     "%s:%zu: from here on, more lines are damaged than the limit of %d" MB_REMEDY
                     "%s",
                     self->name, self->first_damaged, MOST_DAMAGED, REMEDY);
}

static bool take_block(reader *self, const char *bytes, size_t size, bool last, mb_error *error)
{
    g_string_append_len(self->pending, bytes, (gssize)size);
    g_autoptr(GArray) lines = g_array_new(FALSE, FALSE, sizeof(journal_line));
    g_array_set_clear_func(lines, clear_line);
    size_t used = split_lines(self, last, lines);
    load_lines(lines);
    for (size_t i = 0; i < lines->len; i++)
        if (!take_line(self, &g_array_index(lines, journal_line, i), error))
            return false;
    g_string_erase(self->pending, 0, (gssize)used);
    return self->pending->len <= (size_t)LONGEST_LINE_MIB << 20 ||
           mb_refuse(error,
                     "%s:%zu: the line is longer than the limit of %d MiB" MB_REMEDY
                     "Is it the right file?",
                     self->name, self->lines + 1, LONGEST_LINE_MIB);
}

static json_t *all_records(reader *self, mb_error *error)
{
    if (json_array_size(self->records) == 0) {
        refuse_start(self, NULL, error);
        return NULL;
    }
    mb_journal_check_consistency(self->records, &g_array_index(self->numbers, size_t, 0),
                                 note_damage, self);
    if (self->damaged > MOST_NAMED) {
        g_autofree char *text = g_strdup_printf("%s: %zu more places are damaged", self->name,
                                                self->damaged - MOST_NAMED);
        warn(self, text);
    }
    json_array_extend(self->records, self->warnings);
    return json_incref(self->records);
}

json_t *mb_journal_parse(const char *bytes, size_t size, const char *name, mb_error *error)
{
    g_auto(reader) self = reader_new(name);
    return take_block(&self, bytes, size, true, error) ? all_records(&self, error) : NULL;
}

static bool take_file(reader *self, FILE *file, mb_error *error)
{
    struct stat status;
    const bool regular = fstat(fileno(file), &status) == 0 && S_ISREG(status.st_mode);
    const uint64_t limit = regular ? (uint64_t)MOST_GIB << 30 : MB_MOST_PIPED_BYTES;
    g_autofree char *block = g_malloc(BLOCK_BYTES);
    for (uint64_t total = 0; MAX(total, regular ? (uint64_t)status.st_size : 0) <= limit;) {
        size_t size = fread(block, 1, BLOCK_BYTES, file);
        if (ferror(file))
            return mb_refuse_unreadable(self->name, errno, error);
        if (!take_block(self, block, size, feof(file), error))
            return false;
        if (feof(file))
            return true;
        total += size;
    }
    return mb_refuse_large(self->name, limit, !regular, error);
}

json_t *mb_journal_read(const char *path, mb_error *error)
{
    g_autofree char *name = g_file_test(path, G_FILE_TEST_IS_DIR)
                                ? g_build_filename(path, MB_JOURNAL_FILE, NULL)
                                : g_strdup(path);
    FILE *file = fopen(name, "rb");
    if (!file) {
        mb_refuse_unreadable(name, errno, error);
        return NULL;
    }
    g_auto(reader) self = reader_new(name);
    bool ok = take_file(&self, file, error);
    (void)fclose(file);
    return ok ? all_records(&self, error) : NULL;
}

const char *mb_journal_damage(const json_t *record)
{
    return mb_is(record, "type", "warning") && mb_is(record, "cause", "damaged")
               ? mb_text(record, "text")
               : NULL;
}
