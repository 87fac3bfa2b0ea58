#include "engine/tune/worker/build_pool.h"

#include "engine/device/topology.h"

/* Each of a GPU's build workers holds a context on it, and a few are enough to keep ahead of the
 * timing. */
enum { MAX_CPU_WORKERS = 8, MAX_GPU_WORKERS = 4 };

typedef struct {
    json_t *request, *answer;
    double deadline_s;
    bool done;
} build_task;

struct mb_build_pool {
    const mb_device *device;
    GPtrArray *clients;
    GAsyncQueue *idle;
    GThreadPool *threads;
    GHashTable *tasks; /* build options → build_task */

    GMutex mutex; /* guards `pending`, and each task's `answer` and `done` */
    GCond progress;
    unsigned pending;
    atomic_int unreachable; /* the device allows no second process, or is gone */
};

static void free_task(void *pointer)
{
    build_task *build = pointer;
    json_decref(build->request);
    json_decref(build->answer);
    g_free(build);
}

static void free_client(void *client)
{
    mb_client_free(client);
}

static void run_task(void *pointer, void *context)
{
    build_task *build = pointer;
    mb_build_pool *build_pool = context;
    json_t *answer = NULL;
    if (!build_pool->unreachable) {
        mb_client *client = g_async_queue_pop(build_pool->idle);
        answer = mb_client_call(client, build->request, build->deadline_s);
        g_async_queue_push_front(build_pool->idle, client);
    }
    if (mb_flag(answer, "unreachable")) {
        build_pool->unreachable = 1;
        json_decref(g_steal_pointer(&answer));
    }
    g_mutex_lock(&build_pool->mutex);
    build->answer = answer;
    build->done = true;
    build_pool->pending--;
    g_cond_broadcast(&build_pool->progress);
    g_mutex_unlock(&build_pool->mutex);
}

static unsigned wanted_workers(const mb_device *device)
{
    json_auto_t *host = mb_host_json();
    int64_t threads = mb_int(host, "threads");
    if (threads < 2)
        return 0;
    return (unsigned)(device->type == MB_CPU ? MIN(threads, MAX_CPU_WORKERS)
                                             : MIN(threads - 1, MAX_GPU_WORKERS));
}

mb_build_pool *mb_build_pool_new(const mb_worker_setup *setup, const mb_device *device)
{
    mb_build_pool *build_pool = g_new0(mb_build_pool, 1);
    unsigned count = setup->in_process ? 0 : wanted_workers(device);
    build_pool->device = device;
    build_pool->clients = g_ptr_array_new_with_free_func(free_client);
    build_pool->idle = g_async_queue_new();
    build_pool->threads = g_thread_pool_new(run_task, build_pool, (int)MAX(count, 1), TRUE, NULL);
    build_pool->tasks = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_task);
    g_mutex_init(&build_pool->mutex);
    g_cond_init(&build_pool->progress);
    for (unsigned i = 0; build_pool->threads && i < count; i++) {
        g_ptr_array_add(build_pool->clients, mb_client_new(setup, device, false));
        g_async_queue_push(build_pool->idle, build_pool->clients->pdata[i]);
    }
    return build_pool;
}

void mb_build_pool_free(mb_build_pool *build_pool)
{
    if (!build_pool)
        return;
    for (guint i = 0; i < build_pool->clients->len; i++)
        mb_client_abandon(build_pool->clients->pdata[i]);
    if (build_pool->threads)
        g_thread_pool_free(build_pool->threads, TRUE, TRUE);
    g_ptr_array_unref(build_pool->clients);
    g_async_queue_unref(build_pool->idle);
    g_hash_table_unref(build_pool->tasks);
    g_mutex_clear(&build_pool->mutex);
    g_cond_clear(&build_pool->progress);
    g_free(build_pool);
}

unsigned mb_build_pool_size(const mb_build_pool *build_pool)
{
    return build_pool->unreachable ? 0 : build_pool->clients->len;
}

/* NULL if the device declines the variant. */
static char *key_of(const mb_build_pool *build_pool, const mb_workload *workload,
                    const json_t *problem, const json_t *knobs)
{
    mb_plan plan;
    return mb_workload_plan(workload, problem, knobs, build_pool->device, &plan, NULL)
               ? g_strconcat(workload->name, plan.options, NULL)
               : NULL;
}

void mb_build_pool_submit(mb_build_pool *build_pool, const mb_workload *workload,
                          const json_t *problem, const json_t *knobs, double deadline_s)
{
    g_autofree char *key = key_of(build_pool, workload, problem, knobs);
    if (!key || mb_build_pool_size(build_pool) == 0 ||
        g_hash_table_contains(build_pool->tasks, key))
        return;
    build_task *build = g_new0(build_task, 1);
    build->request = mb_request("build", workload, problem, knobs);
    build->deadline_s = deadline_s;
    /* A launch would disturb the timings on a device that is measured meanwhile. */
    json_object_set_new(build->request, "launch", json_boolean(build_pool->device->type == MB_CPU));
    g_hash_table_insert(build_pool->tasks, g_steal_pointer(&key), build);
    g_mutex_lock(&build_pool->mutex);
    build_pool->pending++;
    g_mutex_unlock(&build_pool->mutex);
    g_thread_pool_push(build_pool->threads, build, NULL);
}

json_t *mb_build_pool_collect(mb_build_pool *build_pool, const mb_workload *workload,
                              const json_t *problem, const json_t *knobs)
{
    g_autofree char *key = key_of(build_pool, workload, problem, knobs);
    build_task *build = key ? g_hash_table_lookup(build_pool->tasks, key) : NULL;
    if (!build)
        return NULL;
    g_mutex_lock(&build_pool->mutex);
    while (!build->done)
        g_cond_wait(&build_pool->progress, &build_pool->mutex);
    g_mutex_unlock(&build_pool->mutex);
    return g_steal_pointer(&build->answer);
}

void mb_build_pool_wait(mb_build_pool *build_pool)
{
    g_mutex_lock(&build_pool->mutex);
    while (build_pool->pending > 0)
        g_cond_wait(&build_pool->progress, &build_pool->mutex);
    g_mutex_unlock(&build_pool->mutex);
}
