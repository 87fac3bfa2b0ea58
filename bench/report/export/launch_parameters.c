#include "bench/report/export/launch_parameters.h"

#include "bench/report/data/filter.h"
#include "bench/report/tables/tables.h"
#include "bench/text/escape.h"
#include "engine/base/embedded.h"
#include "engine/base/version.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { JSON_FORMAT = 1 };

static mb_estimate time_of(const mb_choice *choice)
{
    return mb_candidate_time(choice->replanned ? NULL : choice->candidate);
}

/* Release with g_free. */
static char *size_of(const mb_choice *choice, const char *which, const char *between)
{
    return mb_launch_size(choice->shape, which,
                          strcmp(which, "global") == 0 ? choice->global : choice->local, between);
}

static void add_size(mb_table *table, const mb_choice *choice, const char *which, int64_t product)
{
    g_autofree char *sizes = size_of(choice, which, "×");
    if (choice->shape)
        mb_table_text(table, sizes);
    else
        mb_table_integer(table, product);
}

static bool is_shared(const GPtrArray *choices)
{
    for (size_t i = 0; i < choices->len; i++) {
        const mb_choice *choice = choices->pdata[i];
        if (choice->candidate != choice->job->winner)
            return true;
    }
    return false;
}

static void add_note(mb_table *table, const mb_choice *choice)
{
    g_autoptr(GString) note = g_string_new(choice->stale ? "stale; " : "");
    if (!choice->replanned && mb_is(choice->candidate, "clock", "host"))
        g_string_append(note, "wall clock; ");
    if (choice->L != choice->job->L)
        g_string_append_printf(note, "from L=%" PRId64 "; ", choice->job->L);
    else if (choice->replanned)
        g_string_append_printf(note, "from %" PRId64 " walkers; ", choice->job->walkers);
    if (choice->candidate == choice->job->winner && choice->job->ties->len && !choice->replanned)
        g_string_append_printf(note, "ties with %u; ", choice->job->ties->len);
    mb_table_text(table, g_string_truncate(note, note->len ? note->len - 2 : 0)->str);
}

bool mb_launch_table(const GPtrArray *choices, GString *out, mb_error *error)
{
    (void)error;
    const char *unit = ((const mb_choice *)choices->pdata[0])->job->unit;
    for (size_t i = 0; i < choices->len; i++)
        unit = strcmp(unit, ((const mb_choice *)choices->pdata[i])->job->unit) ? "unit" : unit;
    g_autofree char *time = g_strconcat("ns/", unit, NULL);
    g_autoptr(mb_table) table = mb_table_new("device", "L", "walkers", time, "95% interval", NULL);
    bool shared = is_shared(choices);
    if (shared)
        mb_table_column(table, "slow-down");
    const char *const rest[] = {"global", "local", "note", "variant", "options"};
    for (size_t i = 0; i < G_N_ELEMENTS(rest); i++)
        mb_table_column(table, "%s", rest[i]);
    for (size_t i = 0; i < choices->len; i++) {
        const mb_choice *choice = choices->pdata[i];
        mb_table_text(table, choice->job->series);
        mb_table_real(table, choice->L ? (double)choice->L : NAN, 15);
        mb_table_integer(table, choice->walkers);
        mb_cells_interval(table, time_of(choice));
        if (shared)
            mb_table_rounded(table, choice->slowdown, 3);
        add_size(table, choice, "global", choice->global);
        add_size(table, choice, "local", choice->local);
        add_note(table, choice);
        mb_table_text(table, mb_text(choice->candidate, "variant"));
        mb_table_text(table, choice->options);
    }
    mb_table_append(table, MB_TERMINAL, out);
    return true;
}

static json_t *choice_json(const mb_choice *choice)
{
    const mb_recorded_job *job = choice->job;
    json_t *problem = json_is_object(job->problem) ? json_deep_copy(job->problem) : json_object();
    if (choice->L)
        json_object_set_new(problem, "L", json_integer(choice->L));
    json_object_set_new(problem, "walkers", json_integer(choice->walkers));
    json_t *ties = json_array();
    for (size_t i = 0; choice->candidate == job->winner && i < job->ties->len; i++)
        json_array_append_new(ties, json_string(mb_text(job->ties->pdata[i], "variant")));
    mb_estimate ns = time_of(choice);
    g_autofree char *source_hash = mb_choice_source_hash(choice);
    const struct {
        const char *key;
        json_t *value;
    } members[] = {
        {"workload", json_string(job->workload)},
        {"device", mb_json_string(job->device_name)},
        {"driver", json_string(mb_text(job->device, "driver"))},
        {"L", json_integer(choice->L)},
        {"walkers", json_integer(choice->walkers)},
        {"problem", problem},
        {"variant", json_string(mb_text(choice->candidate, "variant"))},
        {"knobs", json_deep_copy(json_object_get(choice->candidate, "knobs"))},
        {"options", json_string(choice->options)},
        {"kernel", json_string(mb_text(choice->candidate, "kernel"))},
        {"global", json_integer(choice->global)},
        {"local", json_integer(choice->local)},
        {"shape", json_deep_copy(choice->shape)}, /* NULL leaves it out */
        {"unit", json_string(job->unit)},
        {"ns", mb_json_real(ns.value)},
        {"ci_low", mb_json_real(ns.low)},
        {"ci_high", mb_json_real(ns.high)},
        {"clock",
         choice->replanned ? NULL : json_deep_copy(json_object_get(choice->candidate, "clock"))},
        {"slowdown", mb_json_real(choice->slowdown)},
        {"ties", ties},
        {"tuned_L", json_integer(job->L)},
        {"verified", json_boolean(!choice->rejected && (!choice->replanned || choice->new_source))},
        {"stale", choice->stale ? mb_json_string(choice->stale) : json_null()},
        {"source_hash", json_string(source_hash)},
        {"date", json_string(job->started)},
    };
    json_t *object = json_object();
    for (size_t i = 0; i < G_N_ELEMENTS(members); i++)
        json_object_set_new(object, members[i].key, members[i].value);
    return object;
}

bool mb_launch_json(const GPtrArray *choices, GString *out, mb_error *error)
{
    (void)error;
    json_t *list = json_array();
    for (size_t i = 0; i < choices->len; i++)
        json_array_append_new(list, choice_json(choices->pdata[i]));
    json_auto_t *document = json_pack("{si so}", "format", JSON_FORMAT, "best", list);
    mb_append_json(out, document);
    return true;
}

/* A journal may come from anyone, and these words go into command lines and source code. */
static bool check_options(const mb_choice *choice, mb_error *error)
{
    static const char plain[] = G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_=.,+- ";
    return (*choice->options && !choice->options[strspn(choice->options, plain)]) ||
           mb_refuse(error,
                     "%s: the winner's build options are missing, or hold characters that "
                     "muca-bench never writes" MB_REMEDY
                     "Copy the journal again from where it was made",
                     choice->job->origin->path);
}

bool mb_launch_options(const GPtrArray *choices, GString *out, mb_error *error)
{
    const mb_choice *choice = choices->pdata[0];
    g_autofree char *global = size_of(choice, "global", ",");
    g_autofree char *local = size_of(choice, "local", ",");
    g_string_append_printf(out,
                           "%s -DMUCA_BENCH_WALKERS=%" PRId64 " -DMUCA_BENCH_GLOBAL_SIZE=%s"
                           " -DMUCA_BENCH_LOCAL_SIZE=%s\n",
                           choice->options, choice->walkers, global, local);
    return check_options(choice, error);
}

static void append_entry(GString *out, const mb_choice *choice)
{
    const mb_recorded_job *job = choice->job;
    g_autofree char *settings = mb_compiled_settings(job);
    g_autofree char *source_hash = mb_choice_source_hash(choice);
    const char *chip = mb_text(job->device, "chip");
    const char *const texts[] = {
        job->device_name,
        mb_text(job->device, "name"),
        *chip ? chip : mb_text(job->device, "name"),
        mb_text(job->device, "driver"),
        job->workload,
        settings,
        source_hash,
        mb_text(choice->candidate, "kernel"),
        choice->options,
    };
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_string_append(out, i ? "     " : "    {");
        mb_escape_c(out, texts[i]);
        g_string_append(out, ",\n");
    }
    g_string_append_printf(out, "     %" PRId64 ", %" PRId64 ", %" PRId64 ", %" PRId64 ", %.6g,\n",
                           choice->L, choice->walkers, choice->global, choice->local,
                           choice->replanned ? 0 : time_of(choice).value);
    g_autofree char *global = size_of(choice, "global", ", ");
    g_autofree char *local = size_of(choice, "local", ", ");
    size_t dimensions = json_array_size(json_object_get(choice->shape, "global"));
    g_string_append_printf(out, "     %zu, {%s}, {%s}},\n", CLAMP(dimensions, 1, 3), global, local);
}

/* The header's functions know only the device and L, and must not answer for another problem. */
static bool check_one_kind(const GPtrArray *choices, mb_error *error)
{
    g_autoptr(GHashTable) kinds = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) examples = g_ptr_array_new();
    for (size_t i = 0; i < choices->len; i++) {
        const mb_recorded_job *job = ((const mb_choice *)choices->pdata[i])->job;
        g_autofree char *settings = mb_compiled_settings(job);
        if (g_hash_table_add(kinds, g_strconcat(job->workload, "\n", settings, NULL)))
            g_ptr_array_add(examples, (void *)job);
    }
    return examples->len == 1 ||
           mb_refuse_listing(
               error, "a header is for one workload and one value of each compiled setting but L",
               examples);
}

/* Nor can they choose between winners for one device and L, such as those of a sweep over beta. */
static bool check_unambiguous(const GPtrArray *choices, mb_error *error)
{
    for (size_t i = 0; i < choices->len; i++) {
        const mb_choice *choice = choices->pdata[i];
        g_autoptr(GPtrArray) rivals = g_ptr_array_new();
        for (size_t j = i; j < choices->len; j++) {
            const mb_choice *other = choices->pdata[j];
            if (other->L == choice->L && !strcmp(other->job->device_name, choice->job->device_name))
                g_ptr_array_add(rivals, (void *)other->job);
        }
        if (rivals->len > 1)
            return mb_refuse_listing(error, "a header has room for one winner per device and L",
                                     rivals);
    }
    return true;
}

bool mb_launch_header(const GPtrArray *choices, GString *out, mb_error *error)
{
    if (!check_one_kind(choices, error) || !check_unambiguous(choices, error))
        return false;
    g_auto(GStrv) parts =
        g_strsplit(mb_embedded("bench/report/export/best.h.in"), "@ENTRIES@\n", 2);
    g_string_append(out, parts[0]);
    for (size_t i = 0; i < choices->len; i++)
        append_entry(out, choices->pdata[i]);
    g_string_append(out, parts[1]);
    return true;
}

static void append_comment(GString *out, const char *label, const char *text)
{
    g_string_append_printf(out, " * %-15s", label);
    mb_escape_c(out, text);
    g_string_append_c(out, '\n');
}

bool mb_launch_kernel(const GPtrArray *choices, GString *out, mb_error *error)
{
    const mb_choice *choice = choices->pdata[0];
    g_autofree char *source = mb_choice_source(choice);
    if (!source)
        return mb_fail(error, "the kernel source of this winner is not this program's, and was not "
                              "kept" MB_REMEDY "Name the folder of its run, or tune again");
    if (!check_options(choice, error))
        return false;
    g_autoptr(GString) defines = g_string_new("");
    g_autoptr(GString) flags = g_string_new("");
    g_auto(GStrv) words = g_strsplit(choice->options, " ", -1);
    for (char **word = words; *word; word++) {
        const char *equals = strchr(*word, '=');
        if (g_str_has_prefix(*word, "-D"))
            g_string_append_printf(defines, "#define %.*s %s\n", (int)strcspn(*word + 2, "="),
                                   *word + 2, equals ? equals + 1 : "1");
        else if (**word)
            g_string_append_printf(flags, "%s%s", flags->len ? " " : "", *word);
    }
    g_string_append(out, "/* Written by muca-bench " MB_VERSION ". It includes no other file.\n");
    append_comment(out, "workload", choice->job->workload);
    append_comment(out, "device", choice->job->device_name);
    append_comment(out, "driver", mb_text(choice->job->device, "driver"));
    g_autofree char *source_hash = mb_choice_source_hash(choice);
    append_comment(out, "source", source_hash);
    append_comment(out, "kernel", mb_text(choice->candidate, "kernel"));
    append_comment(out, "build options", flags->str);
    g_autofree char *global = size_of(choice, "global", " x ");
    g_autofree char *local = size_of(choice, "local", " x ");
    g_string_append_printf(
        out, " * For %" PRId64 " walkers, the global size is %s and the local size %s. */\n%s\n%s",
        choice->walkers, global, local, defines->str, source);
    return true;
}
