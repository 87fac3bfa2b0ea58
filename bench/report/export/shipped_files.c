#include "bench/report/export/shipped_files.h"

#include "bench/report/data/filter.h"
#include "bench/report/export/launch_parameters.h"
#include "bench/report/export/option_checks.h"
#include "bench/text/escape.h"
#include "engine/base/embedded.h"
#include "engine/base/text.h"
#include "engine/base/version.h"

#include <inttypes.h>
#include <string.h>

enum { LINE_LENGTH = 100 };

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

static const mb_database_winner *winner_at(const mb_launch_database *database, guint index)
{
    return &g_array_index(database->winners, mb_database_winner, index);
}

static void append_texts(GString *out, const char *const *texts, size_t count, const char *after)
{
    for (size_t i = 0; i < count; i++) {
        mb_escape_c(out, texts[i]);
        g_string_append(out, after);
    }
}

static const char *chip_of(const mb_recorded_job *job)
{
    return mb_text(job->device, *mb_text(job->device, "chip") ? "chip" : "name");
}

/* The winner's launch as a choice, which borrows all but its shape. */
static mb_choice launch_of(const mb_database_winner *winner)
{
    mb_choice launch = *winner->choice;
    launch.shape = json_incref(launch.shape);
    if (!winner->as_chosen) {
        const mb_plan *plan = &winner->launch->plan;
        json_decref(launch.shape);
        launch.shape = mb_plan_shape(plan);
        launch.walkers = winner->launch->walkers;
        launch.global = (int64_t)plan->global;
        launch.local = (int64_t)plan->local;
        launch.replanned = true;
        launch.new_source = NULL;
    }
    return launch;
}

static void append_entry(GString *out, const mb_database_winner *winner, guint series)
{
    const mb_choice launch = launch_of(winner);
    json_auto_t *shape = launch.shape;
    const mb_recorded_job *job = launch.job;
    g_autofree char *settings = mb_compiled_settings(job);
    g_autofree char *source_hash =
        winner->as_chosen ? mb_choice_source_hash(&launch) : g_strdup(winner->source_hash);
    g_autofree char *options = winner->launch
                                   ? mb_launch_options_for(winner->launch, winner->source_hash,
                                                           &winner->series.planner->device)
                                   : mb_sealed_options(launch.options, winner->source_hash);
    const char *const texts[] = {
        job->device_name,
        mb_text(job->device, "name"),
        chip_of(job),
        mb_text(job->device, "driver"),
        job->workload,
        settings,
        source_hash,
        winner->launch ? winner->launch->plan.kernel : mb_text(launch.candidate, "kernel"),
    };
    g_string_append(out, "    {");
    append_texts(out, texts, G_N_ELEMENTS(texts), ",\n     ");
    mb_escape_c(out, options);
    const double ns = launch.replanned ? 0 : mb_candidate_time(launch.candidate).value;
    g_string_append_printf(out,
                           " MUCA_BENCH_EXPORT_OPTION,\n     %" PRId64 ", %" PRId64 ", %" PRId64
                           ", %" PRId64 ", %.6g,\n",
                           launch.L, launch.walkers, launch.global, launch.local, ns);
    g_autofree char *global = mb_choice_size(&launch, "global", ", ");
    g_autofree char *local = mb_choice_size(&launch, "local", ", ");
    const size_t dimensions = json_array_size(json_object_get(shape, "global"));
    g_string_append_printf(
        out, "     %zu, {%s}, {%s}, MUCA_BENCH_SAME_DEVICE, %d, %d, %" PRId64 ", %u},\n",
        CLAMP(dimensions, 1, 3), global, local, !launch.replanned || launch.new_source,
        !launch.replanned, job->L, series);
}

/* Also appends its launches to `numbers`, of which there are `*count`. */
static void append_series(GString *out, const mb_device *device, const mb_packed_launches *launches,
                          GString *numbers, size_t *count)
{
    static const char *const types[] = {[MB_CPU] = "MUCA_BENCH_CPU",
                                        [MB_GPU] = "MUCA_BENCH_GPU",
                                        [MB_OTHER_DEVICE] = "MUCA_BENCH_OTHER"};
    const char *const texts[] = {*device->chip ? device->chip : device->name, device->name,
                                 device->vendor, device->platform};
    g_string_append(out, "    {{");
    append_texts(out, texts, G_N_ELEMENTS(texts), ", ");
    g_string_append_printf(out,
                           "%s,\n      {%zuU, %" PRIu64 "U, %" PRIu64 "U, %" PRIu64 "U, %" PRIu64
                           "U, %zuU, %zuU, %d, %d, %uU}},\n     %zu, %zu, %u},\n",
                           types[device->type], device->max_group, device->local_bytes,
                           device->constant_bytes, device->max_alloc_bytes, device->global_bytes,
                           device->image_width, device->image_height, device->image_r, device->fp64,
                           device->cpu_features, *count, launches ? launches->rows : 0,
                           launches ? launches->last->len : 0);
    size_t line = numbers->len;
    for (guint i = 0; launches && i < launches->numbers->len; i++, ++*count) {
        g_string_append_printf(numbers, "%" PRId64 ",",
                               g_array_index(launches->numbers, int64_t, i));
        if (numbers->len - line > LINE_LENGTH - 16 || i + 1 == launches->numbers->len)
            line = g_string_append_c(numbers, '\n')->len;
    }
}

/* What the header's template leaves open, but for the export's name. */
static void append_tables(GString *out, const mb_launch_database *database)
{
    g_string_append_printf(out,
                           "/* A kernel of your own is lent only within an architecture. */\n"
                           "#define MUCA_BENCH_LOOSEST_MATCH MUCA_BENCH_%s\n\n",
                           database->own_kernel ? "SAME_ARCHITECTURE" : "DEFAULT");
    g_string_append(out, "static const muca_bench_entry muca_bench_entries[] = {\n");
    for (guint i = 0; i < database->winners->len; i++)
        append_entry(out, winner_at(database, i), i);

    g_autoptr(GString) numbers = g_string_new("");
    size_t count = 0;
    g_string_append(out, "};\n\nstatic const muca_bench_series muca_bench_all_series[] = {\n");
    for (guint i = 0; i < database->winners->len; i++) {
        const mb_database_winner *winner = winner_at(database, i);
        const mb_device device = mb_recorded_job_device(winner->choice->job);
        append_series(out, &device, winner->series.launches, numbers, &count);
    }
    for (guint i = 0; i < database->defaults->len; i++) {
        const mb_launch_series *series = &g_array_index(database->defaults, mb_launch_series, i);
        if (series->launches)
            append_series(out, &series->planner->device, series->launches, numbers, &count);
    }
    g_string_append(out, "};\n\nstatic const char *const muca_bench_texts[] = {\n    ");
    append_texts(out, (const char *const *)database->texts->pdata, database->texts->len, ",\n    ");
    g_string_append_printf(
        out, "\"\"};\n\nstatic const long long muca_bench_numbers[] = {\n%s0};\n", numbers->str);
}

static void append_header(GString *out, const char *tables, const char *export_id)
{
    g_auto(GStrv) parts = g_strsplit(mb_embedded("bench/report/export/best.h.in"), "@TABLES@\n", 2);
    g_string_append_printf(out,
                           "%s#define MUCA_BENCH_EXPORT_OPTION \" -DMUCA_BENCH_EXPORT=%s\"\n\n%s%s",
                           parts[0], export_id, tables, parts[1]);
}

static void append_comment(GString *out, const char *label, const char *text)
{
    g_string_append_printf(out, " * %-15s", label);
    mb_escape_c(out, text);
    g_string_append_c(out, '\n');
}

static bool begin_source(GString *out, const mb_choice *choice, const char *source, mb_error *error)
{
    if (!source)
        return mb_fail(error, "the kernel source of a winner is not this program's, and was not "
                              "kept" MB_REMEDY "Name the folder of its run, or tune again");
    g_string_append(out, "/* Written by muca-bench " MB_VERSION ". It includes no other file.\n");
    append_comment(out, "workload", choice->job->workload);
    return true;
}

static bool append_source(GString *out, const mb_launch_database *database, const char *export_id,
                          mb_error *error)
{
    const mb_database_winner *first = winner_at(database, 0);
    for (guint i = 0; i < database->winners->len; i++) {
        const mb_database_winner *winner = winner_at(database, i);
        if (!mb_check_options(winner->choice, error))
            return false;
        if (!g_str_equal(winner->source_hash, first->source_hash))
            return mb_refuse(error,
                             "the winners in %s and %s were tuned on different kernel "
                             "sources" MB_REMEDY "Tune again, or name fewer folders. With a "
                             "built-in workload, --format ship moves all to today's source",
                             first->choice->job->origin->path, winner->choice->job->origin->path);
    }
    if (!begin_source(out, first->choice, first->source, error))
        return false;
    append_comment(out, "source", first->source_hash);
    g_string_append(out, " * Build it with the options of an entry of its header. */\n");
    mb_append_option_checks(out, database->options, first->source, export_id);
    g_string_append_printf(out, "\n%s", first->source);
    return true;
}

bool mb_ship(const GPtrArray *choices, const mb_database_request *request, GString *header,
             GString *source, mb_error *error)
{
    if (!check_one_kind(choices, error) || !check_unambiguous(choices, error))
        return false;
    g_autoptr(mb_launch_database) database = mb_launch_database_new(choices, request, error);
    if (!database)
        return false;
    g_autoptr(GString) tables = g_string_new("");
    append_tables(tables, database);
    g_autofree char *hash = mb_text_hash(tables->str);
    g_autofree char *export_id = g_strdup_printf("0x%.12s", hash);
    if (header)
        append_header(header, tables->str, export_id);
    return !source || append_source(source, database, export_id, error);
}

bool mb_ship_one(const mb_choice *choice, GString *source, mb_error *error)
{
    g_autofree char *text = mb_choice_source(choice);
    if (!begin_source(source, choice, text, error) || !mb_check_options(choice, error))
        return false;
    g_autoptr(GString) flags = g_string_new("");
    json_decref(mb_defines_in(choice->options, flags));
    g_autofree char *source_hash = mb_choice_source_hash(choice);
    append_comment(source, "device", choice->job->device_name);
    append_comment(source, "driver", mb_text(choice->job->device, "driver"));
    append_comment(source, "source", source_hash);
    append_comment(source, "kernel", mb_text(choice->candidate, "kernel"));
    append_comment(source, "build options", flags->str);
    g_autofree char *global = mb_choice_size(choice, "global", " x ");
    g_autofree char *local = mb_choice_size(choice, "local", " x ");
    g_string_append_printf(
        source, " * For %" PRId64 " walkers, the global size is %s and the local size %s. */\n",
        choice->walkers, global, local);
    mb_append_fixed_options(source, choice->options, text);
    g_string_append_printf(source, "\n%s", text);
    return true;
}
