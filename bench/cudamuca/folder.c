#include "bench/cudamuca/folder.h"

#include "bench/cudamuca/resume.h"
#include "bench/folders/manifest.h"
#include "bench/folders/report_folder.h"
#include "engine/base/files.h"
#include "physics/methods/multicanonical/cudamuca.h"
#include "physics/methods/multicanonical/muca.h"

#include <glib/gstdio.h>
#include <string.h>

enum { LARGEST_STATS = 1 << 20 };

static char *statistics_in(const char *folder)
{
    g_autofree char *path = g_build_filename(folder, MB_CUDAMUCA_STATS, NULL);
    return mb_read_regular_file(path, LARGEST_STATS, NULL, NULL);
}

/* Whether the last histogram of the folder's iterations is flat, with no energy unvisited. */
static bool converged_in(const char *folder)
{
    g_autofree char *path = g_build_filename(folder, MB_CUDAMUCA_HISTORY, NULL);
    g_autoptr(GMappedFile) file =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_mapped_file_new(path, FALSE, NULL) : NULL;
    const char *text = file ? g_mapped_file_get_contents(file) : NULL;
    const size_t size = text ? g_mapped_file_get_length(file) : 0;
    const char *distance = text ? g_strrstr_len(text, (gssize)size, " dk=") : NULL;
    g_autofree char *last = distance ? g_strndup(distance, (size_t)(text + size - distance)) : NULL;
    return last && g_ascii_strtod(last + strlen(" dk="), NULL) < MB_CUDAMUCA_FLAT &&
           !strstr(last, " 0\n");
}

bool mb_cudamuca_folder_finished(const mb_run *run, const char *folder)
{
    g_autofree char *checkpoints = g_build_filename(folder, MB_CUDAMUCA_CHECKPOINTS, NULL);
    g_autofree char *statistics = statistics_in(folder);
    g_autofree char *parameters = mb_cudamuca_parameters(run);
    return statistics && !mb_folder_run(checkpoints) && strstr(statistics, parameters) &&
           (!mb_cudamuca_produces(run) || strstr(statistics, MB_CUDAMUCA_PRODUCED)) &&
           converged_in(folder);
}

static void remove_in(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    (void)g_unlink(path);
}

/* A run that gave up keeps its checkpoint, for more iterations. A new run may replace it, such as
 * one that starts from its weights. */
static bool is_replaced_by_new_run(const mb_session *session, const char *folder, bool resume)
{
    g_autofree char *statistics = statistics_in(folder);
    if (!statistics || converged_in(folder))
        return false;
    json_auto_t *identity = mb_checkpoint_identity(session->folder->path);
    const char *start = mb_text(session->run->settings, mb_muca_method.start_setting);
    return !resume || (*start && !mb_is(identity, "simulation.start_from", start));
}

static bool starts_from_own_file(const mb_run *run, const char *folder)
{
    g_auto(GStrv) names = mb_cudamuca_names();
    for (char **name = names; *name; name++) {
        g_autofree char *path = g_build_filename(folder, *name, NULL);
        if (mb_same_file(path, mb_text(run->settings, mb_muca_method.start_setting)))
            return true;
    }
    return false;
}

/* A start file that is about to be set aside is preserved in a first checkpoint. */
static bool begin(mb_run *run, const char *checkpoints, mb_output *output, mb_error *error)
{
    if (!mb_output_discard(output, MB_CUDAMUCA_CHECKPOINTS "/" MB_PREVIOUS_CHECKPOINT_FILE,
                           error) ||
        !mb_output_discard(output, MB_CUDAMUCA_CHECKPOINTS "/" MB_CHECKPOINT_FILE, error))
        return false;
    if (!starts_from_own_file(run, mb_output_folder(output)))
        return true;
    json_decref(run->checkpoint.notes);
    run->checkpoint.notes = json_object(); /* all of the loop's counters are zero */
    return mb_checkpoint_write(&run->checkpoint, checkpoints, error);
}

/* Whether stats.dat has this run's flags, whatever its -p. */
static bool has_flags_of(const mb_run *run, const char *statistics)
{
    g_autofree char *parameters = mb_cudamuca_parameters(run);
    g_auto(GStrv) lines = g_strsplit(parameters, "\n", -1);
    for (char **line = lines; *line && **line; line++) {
        g_autofree char *whole = g_strconcat(*line, "\n", NULL);
        if (!strstr(whole, "PRODUCTION") && !strstr(statistics, whole))
            return false;
    }
    return true;
}

/* Make a checkpoint from the files of this run, if it has ended. One that was killed in production
 * before its first checkpoint begins again, and so gives the files of an unbroken run. */
static bool checkpoint_from_files(mb_session *session, const char *folder, GArray *clock,
                                  bool *rebuilt, mb_error *error)
{
    mb_run *run = session->run;
    g_autofree char *statistics = statistics_in(folder);
    if (!statistics || !has_flags_of(run, statistics))
        return true;
    *rebuilt = converged_in(folder) ? strstr(statistics, MB_CUDAMUCA_PRODUCED) ||
                                          strstr(statistics, "PRODUCTION = OFF")
                                    : !*mb_text(run->settings, mb_muca_method.start_setting);
    if (!*rebuilt)
        return true;
    if (!mb_cudamuca_resume(run, clock, folder, statistics, error) ||
        !run->method->resume(run->method_data, &run->checkpoint, &run->segment, error))
        return false;
    json_decref(run->checkpoint.notes);
    run->checkpoint.notes =
        json_pack("{sf}", "wall_s", g_array_index(clock, double, clock->len - 1));
    return mb_checkpoint_write(&run->checkpoint, session->folder->path, error);
}

static bool claim(mb_session *session, const char *folder, bool *busy, mb_error *error)
{
    g_autofree char *checkpoints = g_build_filename(folder, MB_CUDAMUCA_CHECKPOINTS, NULL);
    if (g_strcmp0(mb_folder_run(folder), MB_CUDAMUCA_STATS) != 0 &&
        !mb_report_folder_check_vacant(folder, error))
        return false;
    session->folder = mb_folder_try(checkpoints, MB_CHECKPOINT_FILE, busy, error);
    return session->folder;
}

static char *claim_fresh(mb_session *session, mb_error *error)
{
    g_autoptr(mb_folder) fresh = mb_folder_claim(NULL, "cudamuca", NULL, false, error);
    g_autofree char *checkpoints =
        fresh ? g_build_filename(fresh->path, MB_CUDAMUCA_CHECKPOINTS, NULL) : NULL;
    session->folder =
        fresh ? mb_folder_claim(checkpoints, NULL, MB_CHECKPOINT_FILE, true, error) : NULL;
    if (!session->folder)
        return NULL;
    fprintf(stderr, "Another run is using this folder, so this one continues as with --out %s\n",
            fresh->path);
    return g_strdup(fresh->path);
}

char *mb_cudamuca_folder_claim(mb_session *session, const char *out, bool resume, mb_error *error)
{
    const char *folder = out ? out : ".";
    bool busy = false;
    if (claim(session, folder, &busy, error))
        return g_strdup(folder);
    if (busy && !out && !resume)
        return claim_fresh(session, error);
    if (busy)
        mb_folder_refuse_busy(folder, error);
    return NULL;
}

bool mb_cudamuca_folder_open(mb_session *session, const char *folder, bool resume,
                             mb_cudamuca_files *files, mb_error *error)
{
    const char *checkpoints = session->folder->path;
    bool resuming = session->folder->resumed && !is_replaced_by_new_run(session, folder, resume);
    if (resuming && !resume)
        return mb_refuse(error,
                         "%s holds an earlier run" MB_REMEDY
                         "Choose another folder with --out, or continue with --resume",
                         folder);
    if (resuming && !mb_session_adopt_recorded_settings(session, error))
        return false;
    *files = mb_cudamuca_files_of(session->run);
    if (resume && !session->folder->resumed &&
        !checkpoint_from_files(session, folder, files->clock, &resuming, error))
        return false;
    if (!mb_session_restore(session, resume && (resuming || !session->folder->resumed), error))
        return false;
    if (!resuming)
        remove_in(checkpoints, MB_MANIFEST_FILE); /* so that the new run owns nothing */
    files->output = mb_output_open(folder, checkpoints, "cudamuca", "", mb_standard_error, error);
    return files->output && (resuming || begin(session->run, checkpoints, files->output, error));
}

void mb_cudamuca_folder_tidy(mb_session *session, bool finished)
{
    static const char *const names[] = {MB_PREVIOUS_CHECKPOINT_FILE, MB_CHECKPOINT_FILE,
                                        MB_PARTIAL_CHECKPOINT_FILE, MB_MANIFEST_FILE, MB_LOCK_FILE};
    if (!session->folder || (!finished && mb_folder_run(session->folder->path)))
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        remove_in(session->folder->path, names[i]);
    g_autofree char *path = g_strdup(session->folder->path);
    g_clear_pointer(&session->folder, mb_folder_release);
    (void)g_rmdir(path);
}
