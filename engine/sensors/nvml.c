/* The few calls of NVML that we need, declared as in nvml.h. Each returns 0 for success. */
#include "engine/sensors/private.h"

#include <dlfcn.h>
#include <math.h>

enum { CLOCK_SM = 1, CLOCK_MEMORY = 2, TEMPERATURE_OF_DIE = 0, MIG_ENABLED = 1 };
enum {
    SOFTWARE_POWER_CAP = 0x4,
    HARDWARE_SLOWDOWN = 0x8,
    SOFTWARE_THERMAL = 0x20,
    HARDWARE_THERMAL = 0x40,
    POWER_BRAKE = 0x80
};

typedef int plain_call(void);
typedef int card_finder(const char *name, void **card);
typedef int number_query(void *card, unsigned *value);
typedef int selective_query(void *card, int which, unsigned *value);
typedef int wide_query(void *card, unsigned long long *value);
typedef int mode_query(void *card, unsigned *current, unsigned *pending);

struct mb_nvml {
    void *library, *card;
};

/* Any function may be missing from an old or a new driver. */
#define FUNCTION(nvml, type, name) ((type *)dlsym((nvml)->library, name))

/* Indices differ between OpenCL and NVML, which ignores CUDA_VISIBLE_DEVICES. A UUID that NVML does
 * not know may be that of a part of the card, so the address is no substitute for it. */
static bool find_card(mb_nvml *nvml, const mb_device *device, mb_error *error)
{
    g_autofree char *name =
        *device->uuid ? g_strconcat("GPU-", device->uuid, NULL) : g_strdup(device->pci);
    card_finder *find =
        FUNCTION(nvml, card_finder,
                 *device->uuid ? "nvmlDeviceGetHandleByUUID" : "nvmlDeviceGetHandleByPciBusId_v2");
    if (!find || find(name, &nvml->card) != 0)
        return mb_fail(error,
                       "NVML does not know the card %s" MB_REMEDY
                       "Use a whole card that 'nvidia-smi -L' lists",
                       name);
    mode_query *mig_mode = FUNCTION(nvml, mode_query, "nvmlDeviceGetMigMode");
    unsigned current = 0;
    unsigned pending = 0;
    if (mig_mode && mig_mode(nvml->card, &current, &pending) == 0 && current == MIG_ENABLED)
        return mb_fail(error, "the card is divided by MIG, and its sensors cover all the "
                              "parts" MB_REMEDY "Use a whole card");
    return true;
}

/* The library is never unloaded, because it may leave threads behind. */
mb_nvml *mb_nvml_open(const mb_device *device, mb_error *error)
{
    const char *root = mb_sensor_root();
    g_autofree char *path = g_strconcat(root, *root ? "/" : "", "libnvidia-ml.so.1", NULL);
    g_autofree mb_nvml *nvml = g_new0(mb_nvml, 1);
    nvml->library = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
    if (!nvml->library) {
        mb_fail(error,
                "NVML cannot be loaded: %s" MB_REMEDY
                "Install the package of NVIDIA's driver that has libnvidia-ml",
                dlerror());
        return NULL;
    }
    plain_call *start = FUNCTION(nvml, plain_call, "nvmlInit_v2");
    const int status = start ? start() : -1;
    if (status != 0) {
        mb_fail(error, "NVML does not start (error %d)" MB_REMEDY "See what nvidia-smi says",
                status);
        return NULL;
    }
    if (!find_card(nvml, device, error))
        mb_nvml_free(g_steal_pointer(&nvml));
    return g_steal_pointer(&nvml);
}

void mb_nvml_free(mb_nvml *nvml)
{
    plain_call *stop = nvml ? FUNCTION(nvml, plain_call, "nvmlShutdown") : NULL;
    if (stop)
        stop();
    g_free(nvml);
}

/* The first number of the answer, which has at most two. */
static double number(const mb_nvml *nvml, const char *name)
{
    number_query *query = FUNCTION(nvml, number_query, name);
    unsigned answer[2] = {0};
    return query && query(nvml->card, answer) == 0 ? (double)answer[0] : NAN;
}

static double selected(const mb_nvml *nvml, const char *name, int which)
{
    selective_query *query = FUNCTION(nvml, selective_query, name);
    unsigned answer = 0;
    return query && query(nvml->card, which, &answer) == 0 ? (double)answer : NAN;
}

static bool wide(const mb_nvml *nvml, const char *name, unsigned long long *answer)
{
    wide_query *query = FUNCTION(nvml, wide_query, name);
    return query && query(nvml->card, answer) == 0;
}

unsigned mb_nvml_read(const mb_nvml *nvml, double values[MB_QUANTITIES])
{
    values[MB_CLOCK_MHZ] = selected(nvml, "nvmlDeviceGetClockInfo", CLOCK_SM);
    unsigned long long reasons = 0;
    if (!wide(nvml, "nvmlDeviceGetCurrentClocksEventReasons", &reasons))
        wide(nvml, "nvmlDeviceGetCurrentClocksThrottleReasons", &reasons);
    values[MB_MEMORY_CLOCK_MHZ] = selected(nvml, "nvmlDeviceGetClockInfo", CLOCK_MEMORY);
    values[MB_POWER_LIMIT_W] = 1e-3 * number(nvml, "nvmlDeviceGetEnforcedPowerLimit");
    values[MB_POWER_W] = 1e-3 * number(nvml, "nvmlDeviceGetPowerUsage");
    values[MB_TEMPERATURE_C] = selected(nvml, "nvmlDeviceGetTemperature", TEMPERATURE_OF_DIE);
    values[MB_DEVICE_LOAD] = 0.01 * number(nvml, "nvmlDeviceGetUtilizationRates");
    return (reasons & (SOFTWARE_POWER_CAP | POWER_BRAKE) ? MB_THROTTLED_BY_POWER : 0) |
           (reasons & (SOFTWARE_THERMAL | HARDWARE_THERMAL) ? MB_THROTTLED_BY_HEAT : 0) |
           (reasons & HARDWARE_SLOWDOWN ? MB_THROTTLED_BY_HARDWARE : 0);
}

double mb_nvml_microjoules(const mb_nvml *nvml)
{
    unsigned long long millijoules = 0;
    return wide(nvml, "nvmlDeviceGetTotalEnergyConsumption", &millijoules)
               ? 1e3 * (double)millijoules
               : NAN;
}
