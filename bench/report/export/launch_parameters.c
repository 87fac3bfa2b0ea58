#include "bench/report/export/launch_parameters.h"

#include "bench/report/export/launch_database.h"
#include "bench/report/tables/tables.h"
#include "bench/text/escape.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { JSON_FORMAT = 1 };

static mb_estimate time_of(const mb_choice *choice)
{
    return mb_candidate_time(choice->replanned ? NULL : choice->candidate);
}

char *mb_choice_size(const mb_choice *choice, const char *which, const char *between)
{
    return mb_launch_size(choice->shape, which,
                          strcmp(which, "global") == 0 ? choice->global : choice->local, between);
}

static void add_size(mb_table *table, const mb_choice *choice, const char *which, int64_t product)
{
    g_autofree char *sizes = mb_choice_size(choice, which, "×");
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
    json_t *program = mb_choice_program(choice);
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
        {"program", program ? program : json_null()},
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

bool mb_check_options(const mb_choice *choice, mb_error *error)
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
    g_autofree char *global = mb_choice_size(choice, "global", ",");
    g_autofree char *local = mb_choice_size(choice, "local", ",");
    g_string_append_printf(out,
                           "%s -DMUCA_BENCH_WALKERS=%" PRId64 " -DMUCA_BENCH_GLOBAL_SIZE=%s"
                           " -DMUCA_BENCH_LOCAL_SIZE=%s\n",
                           choice->options, choice->walkers, global, local);
    return mb_check_options(choice, error);
}
