#define _GNU_SOURCE /* for pthread_setattr_default_np */
#include "engine/base/os.h"

#ifdef __APPLE__
#  include <mach-o/dyld.h>

const char *mb_own_program(void)
{
    static char path[4096];
    uint32_t size = sizeof path;
    _NSGetExecutablePath(path, &size);
    return path;
}

void mb_name_process(const char *name)
{
    (void)name;
}

void mb_raise_thread_stack_size(void)
{
}

GArray *mb_kfd_gpus(void)
{
    return g_array_new(FALSE, FALSE, sizeof(mb_kfd_gpu));
}

#else
#  include <pthread.h>
#  include <stdbool.h>
#  include <stdio.h>
#  include <string.h>
#  include <sys/prctl.h>
#  include <unistd.h>

/* The link leads to the running image even after `make` has replaced the file. */
const char *mb_own_program(void)
{
    return "/proc/self/exe";
}

void mb_name_process(const char *name)
{
    (void)prctl(PR_SET_NAME, name);
}

void mb_raise_thread_stack_size(void)
{
    enum { USUAL_BYTES = 8 << 20 };
    pthread_attr_t defaults;
    if (pthread_getattr_default_np(&defaults) != 0)
        return;
    size_t bytes = 0;
    if (pthread_attr_getstacksize(&defaults, &bytes) == 0 && bytes < USUAL_BYTES &&
        pthread_attr_setstacksize(&defaults, USUAL_BYTES) == 0)
        (void)pthread_setattr_default_np(&defaults);
    pthread_attr_destroy(&defaults);
}

/* A node's properties, each as "\nname value", or NULL after the last node. The kernel gives none
 * for a GPU that the process's cgroup denies. */
static char *kfd_properties(unsigned node)
{
    enum { PAGE = 4096 };
    g_autofree char *path =
        g_strdup_printf("/sys/devices/virtual/kfd/kfd/topology/nodes/%u/properties", node);
    FILE *file = fopen(path, "re");
    if (!file)
        return NULL;
    char *text = g_malloc0(PAGE + 2);
    text[0] = '\n';
    text[1 + fread(text + 1, 1, PAGE, file)] = '\0';
    (void)fclose(file);
    return text;
}

static uint64_t kfd_property(const char *properties, const char *name)
{
    g_autofree char *start = g_strdup_printf("\n%s ", name);
    const char *line = strstr(properties, start);
    return line ? g_ascii_strtoull(line + strlen(start), NULL, 10) : 0;
}

static bool is_usable_gpu(const char *properties)
{
    g_autofree char *render_node = g_strdup_printf(
        "/dev/dri/renderD%u", (unsigned)kfd_property(properties, "drm_render_minor"));
    return kfd_property(properties, "simd_count") > 0 && access(render_node, R_OK | W_OK) == 0;
}

GArray *mb_kfd_gpus(void)
{
    GArray *gpus = g_array_new(FALSE, FALSE, sizeof(mb_kfd_gpu));
    for (unsigned node = 0;; node++) {
        g_autofree char *properties = kfd_properties(node);
        if (!properties)
            return gpus;
        const mb_kfd_gpu gpu = {(unsigned)kfd_property(properties, "domain"),
                                (unsigned)kfd_property(properties, "location_id"),
                                kfd_property(properties, "unique_id")};
        if (is_usable_gpu(properties))
            g_array_append_val(gpus, gpu);
    }
}

#endif
