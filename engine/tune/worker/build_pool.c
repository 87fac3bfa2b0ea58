#include "engine/tune/worker/build_pool.h"

#include "engine/device/topology.h"

/* A GPU's builders each hold a context on it, and few keep ahead of the timing. */
enum { MAX_CPU_BUILDERS = 8, MAX_GPU_BUILDERS = 4 };

typedef struct {
    json_t *request, *answer;
    double patience;
    bool done;
} order;

struct mb_build_pool {
    const mb_device *device;
    GPtrArray *clients;
    GAsyncQueue *idle;
    GThreadPool *threads;
    GHashTable *orders; /* build options → order */

    GMutex mutex; /* guards `pending`, and each order's `answer` and `done` */
    GCond progress;
    unsigned pending;
    atomic_int unreachable; /* the device allows no second process, or is gone */
};

static void free_order(void *pointer)
{
    order *build = pointer;
    json_decref(build->request);
    json_decref(build->answer);
    g_free(build);
}

static void free_client(void *client)
{
    mb_client_free(client);
}

static void carry_out(void *pointer, void *context)
{
    order *build = pointer;
    mb_build_pool *build_pool = context;
    json_t *answer = NULL;
    if (!build_pool->unreachable) {
        mb_client *client = g_async_queue_pop(build_pool->idle);
        answer = mb_client_call(client, build->request, build->patience);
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

static unsigned wanted_build_pool(const mb_device *device)
{
    json_auto_t *host = mb_host_json();
    int64_t threads = mb_int(host, "threads");
    if (threads < 2)
        return 0;
    return (unsigned)(device->type == MB_CPU ? MIN(threads, MAX_CPU_BUILDERS)
                                             : MIN(threads - 1, MAX_GPU_BUILDERS));
}

mb_build_pool *mb_build_pool_new(const mb_worker_setup *setup, const mb_device *device)
{
    mb_build_pool *build_pool = g_new0(mb_build_pool, 1);
    unsigned count = setup->in_process ? 0 : wanted_build_pool(device);
    build_pool->device = device;
    build_pool->clients = g_ptr_array_new_with_free_func(free_client);
    build_pool->idle = g_async_queue_new();
    build_pool->threads = g_thread_pool_new(carry_out, build_pool, (int)MAX(count, 1), TRUE, NULL);
    build_pool->orders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_order);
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
    g_hash_table_unref(build_pool->orders);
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
                          const json_t *problem, const json_t *knobs, double patience)
{
    g_autofree char *key = key_of(build_pool, workload, problem, knobs);
    if (!key || mb_build_pool_size(build_pool) == 0 ||
        g_hash_table_contains(build_pool->orders, key))
        return;
    order *build = g_new0(order, 1);
    build->request = mb_request("build", workload, problem, knobs);
    build->patience = patience;
    /* A launch would disturb the timings on a device that is measured meanwhile. */
    json_object_set_new(build->request, "launch", json_boolean(build_pool->device->type == MB_CPU));
    g_hash_table_insert(build_pool->orders, g_steal_pointer(&key), build);
    g_mutex_lock(&build_pool->mutex);
    build_pool->pending++;
    g_mutex_unlock(&build_pool->mutex);
    g_thread_pool_push(build_pool->threads, build, NULL);
}

json_t *mb_build_pool_collect(mb_build_pool *build_pool, const mb_workload *workload,
                              const json_t *problem, const json_t *knobs)
{
    g_autofree char *key = key_of(build_pool, workload, problem, knobs);
    order *build = key ? g_hash_table_lookup(build_pool->orders, key) : NULL;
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
