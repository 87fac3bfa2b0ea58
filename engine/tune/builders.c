#include "engine/tune/builders.h"

#include "engine/device/topology.h"

/* A GPU's builders each hold a context on it, and few keep ahead of the timing. */
enum { MAX_CPU_BUILDERS = 8, MAX_GPU_BUILDERS = 4 };

typedef struct {
    json_t *request, *answer;
    double patience;
    bool done;
} order;

struct mb_builders {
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
    mb_builders *builders = context;
    json_t *answer = NULL;
    if (!builders->unreachable) {
        mb_client *client = g_async_queue_pop(builders->idle);
        answer = mb_client_call(client, build->request, build->patience);
        g_async_queue_push_front(builders->idle, client);
    }
    if (mb_flag(answer, "unreachable")) {
        builders->unreachable = 1;
        json_decref(g_steal_pointer(&answer));
    }
    g_mutex_lock(&builders->mutex);
    build->answer = answer;
    build->done = true;
    builders->pending--;
    g_cond_broadcast(&builders->progress);
    g_mutex_unlock(&builders->mutex);
}

static unsigned wanted_builders(const mb_device *device)
{
    json_auto_t *host = mb_host_json();
    int64_t threads = mb_int(host, "threads");
    if (threads < 2)
        return 0;
    return (unsigned)(device->type == MB_CPU ? MIN(threads, MAX_CPU_BUILDERS)
                                             : MIN(threads - 1, MAX_GPU_BUILDERS));
}

mb_builders *mb_builders_new(const mb_worker_setup *setup, const mb_device *device)
{
    mb_builders *builders = g_new0(mb_builders, 1);
    unsigned count = setup->in_process ? 0 : wanted_builders(device);
    builders->device = device;
    builders->clients = g_ptr_array_new_with_free_func(free_client);
    builders->idle = g_async_queue_new();
    builders->threads = g_thread_pool_new(carry_out, builders, (int)MAX(count, 1), TRUE, NULL);
    builders->orders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_order);
    g_mutex_init(&builders->mutex);
    g_cond_init(&builders->progress);
    for (unsigned i = 0; builders->threads && i < count; i++) {
        g_ptr_array_add(builders->clients, mb_client_new(setup, device, false));
        g_async_queue_push(builders->idle, builders->clients->pdata[i]);
    }
    return builders;
}

void mb_builders_free(mb_builders *builders)
{
    if (!builders)
        return;
    for (guint i = 0; i < builders->clients->len; i++)
        mb_client_abandon(builders->clients->pdata[i]);
    if (builders->threads)
        g_thread_pool_free(builders->threads, TRUE, TRUE);
    g_ptr_array_unref(builders->clients);
    g_async_queue_unref(builders->idle);
    g_hash_table_unref(builders->orders);
    g_mutex_clear(&builders->mutex);
    g_cond_clear(&builders->progress);
    g_free(builders);
}

unsigned mb_builders_count(const mb_builders *builders)
{
    return builders->unreachable ? 0 : builders->clients->len;
}

/* NULL if the device declines the variant. */
static char *key_of(const mb_builders *builders, const mb_workload *workload, const json_t *problem,
                    const json_t *knobs)
{
    mb_plan plan;
    return mb_workload_plan(workload, problem, knobs, builders->device, &plan, NULL)
               ? g_strconcat(workload->name, plan.options, NULL)
               : NULL;
}

void mb_builders_order(mb_builders *builders, const mb_workload *workload, const json_t *problem,
                       const json_t *knobs, double patience)
{
    g_autofree char *key = key_of(builders, workload, problem, knobs);
    if (!key || mb_builders_count(builders) == 0 || g_hash_table_contains(builders->orders, key))
        return;
    order *build = g_new0(order, 1);
    build->request = mb_request("build", workload, problem, knobs);
    build->patience = patience;
    /* A launch would disturb the timings on a device that is measured meanwhile. */
    json_object_set_new(build->request, "launch", json_boolean(builders->device->type == MB_CPU));
    g_hash_table_insert(builders->orders, g_steal_pointer(&key), build);
    g_mutex_lock(&builders->mutex);
    builders->pending++;
    g_mutex_unlock(&builders->mutex);
    g_thread_pool_push(builders->threads, build, NULL);
}

json_t *mb_builders_collect(mb_builders *builders, const mb_workload *workload,
                            const json_t *problem, const json_t *knobs)
{
    g_autofree char *key = key_of(builders, workload, problem, knobs);
    order *build = key ? g_hash_table_lookup(builders->orders, key) : NULL;
    if (!build)
        return NULL;
    g_mutex_lock(&builders->mutex);
    while (!build->done)
        g_cond_wait(&builders->progress, &builders->mutex);
    g_mutex_unlock(&builders->mutex);
    return g_steal_pointer(&build->answer);
}

void mb_builders_rest(mb_builders *builders)
{
    g_mutex_lock(&builders->mutex);
    while (builders->pending > 0)
        g_cond_wait(&builders->progress, &builders->mutex);
    g_mutex_unlock(&builders->mutex);
}
