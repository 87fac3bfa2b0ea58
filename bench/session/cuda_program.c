#include "bench/session/cuda_program.h"

#include "engine/base/os.h"
#include "engine/base/version.h"

#include <stdlib.h>
#include <string.h>

static void describe_under_cuda(mb_cuda_program *program, const mb_device *opencl)
{
    mb_device *device = &program->device;
    *device = *opencl;
    g_strlcpy(device->runtime, MB_CUDA_RUNTIME, sizeof device->runtime);
    g_snprintf(device->platform, sizeof device->platform, "CUDA %s",
               mb_text(program->card, "toolkit"));
    g_autofree char *ending = g_strdup_printf("(%s)", opencl->runtime);
    const char *at = g_strrstr(opencl->label, ending);
    g_snprintf(device->label, sizeof device->label, "%.*s(" MB_CUDA_RUNTIME ")%s",
               (int)(at - opencl->label), opencl->label, at + strlen(ending));
    device->handle = NULL;
}

bool mb_cuda_program_find(const mb_device *opencl, const mb_worker_setup *like,
                          mb_cuda_program *program, mb_error *reason)
{
    if (opencl->type != MB_GPU || !g_str_equal(opencl->vendor, "nvidia"))
        return mb_fail(reason, "OpenCL ran on %s, which is not an NVIDIA card", opencl->label);
    g_autofree char *own = realpath(mb_own_program(), NULL);
    g_autofree char *path = own ? g_strconcat(own, "-cuda", NULL) : NULL;
    if (!path || !g_file_test(path, G_FILE_TEST_IS_EXECUTABLE))
        return mb_fail(reason,
                       "the program muca-bench-cuda does not lie beside muca-bench" MB_REMEDY
                       "Build it with 'make cuda', which needs nvcc");
    json_auto_t *identity = json_pack("{ss ss sI}", "uuid", opencl->uuid, "pci", opencl->pci,
                                      "units", (json_int_t)opencl->units);
    g_autofree char *card = mb_json_text(identity);
    program->argv = g_strdupv((char *[]){path, "worker", card, NULL});
    program->worker = *like;
    program->worker.program = program->argv[0];
    program->worker.argv = (const char *const *)program->argv;

    g_autoptr(mb_client) client = mb_client_new(&program->worker, opencl, false);
    json_auto_t *request = json_pack("{ss}", "op", "describe");
    json_auto_t *answer = mb_client_call(client, request, 0);
    if (!mb_succeeded(answer))
        return mb_fail(reason, "%s%s%s", mb_text(answer, "reason"),
                       *mb_text(answer, "log") ? ". It printed: " : "", mb_text(answer, "log"));
    if (!mb_is(answer, "version", MB_VERSION))
        return mb_fail(reason, "muca-bench-cuda is of another version than muca-bench" MB_REMEDY
                               "Build it again with 'make cuda'");
    program->card = json_incref(answer);
    describe_under_cuda(program, opencl);
    return true;
}

void mb_cuda_program_clear(mb_cuda_program *program)
{
    json_decref(program->card);
    g_strfreev(program->argv);
}
