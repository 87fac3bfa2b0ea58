/* NVML, for two cards on the buses 1 and 2. A link named libnvidia-ml.so.1 makes the shim serve as
 * that library. A card draws 100 W times its bus number, and its counter moves every 50 ms. */
#include "engine/base/clock.h"
#include "tests/shim/shim.h"

#include <math.h>

enum { NOT_SUPPORTED = 3, NOT_FOUND = 6, CARDS = 2, HUNGER = 20 };
static const double PERIOD = 0.05;

static GMutex mutex;
static double slowdown = 1, watts = 100;
static double joules, counted_until; /* of the first card */

int nvmlInit_v2(void);
int nvmlDeviceGetHandleByUUID(const char *uuid, void **card);
int nvmlDeviceGetHandleByPciBusId_v2(const char *address, void **card);
int nvmlDeviceGetMigMode(void *card, unsigned *current, unsigned *pending);
int nvmlDeviceGetClockInfo(void *card, int which, unsigned *mhz);
int nvmlDeviceGetTemperature(void *card, int which, unsigned *celsius);
int nvmlDeviceGetEnforcedPowerLimit(void *card, unsigned *milliwatts);
int nvmlDeviceGetUtilizationRates(void *card, unsigned *percent);
int nvmlDeviceGetCurrentClocksThrottleReasons(void *card, unsigned long long *reasons);
int nvmlDeviceGetTotalEnergyConsumption(void *card, unsigned long long *millijoules);

static void count_energy(void)
{
    const double now = PERIOD * floor(mb_now() / PERIOD);
    joules += watts * (now - counted_until);
    counted_until = now;
}

void shim_nvml_note_launch(double launch_slowdown, bool hungry)
{
    g_mutex_lock(&mutex);
    count_energy();
    slowdown = launch_slowdown;
    watts = hungry ? 100 * HUNGER : 100;
    g_mutex_unlock(&mutex);
}

int nvmlInit_v2(void)
{
    return 0;
}

static int find_card(const char *name, const char *before, const char *after, void **card)
{
    for (unsigned bus = 1; bus <= CARDS; bus++) {
        g_autofree char *own = g_strdup_printf("%s%02x%s", before, bus, after);
        *card = GUINT_TO_POINTER(bus);
        if (g_str_equal(name, own))
            return 0;
    }
    return NOT_FOUND;
}

int nvmlDeviceGetHandleByUUID(const char *uuid, void **card)
{
    return find_card(uuid, "GPU-ab000000-0000-0000-0000-0000000000", "", card);
}

int nvmlDeviceGetHandleByPciBusId_v2(const char *address, void **card)
{
    return find_card(address, "0000:", ":00.0", card);
}

int nvmlDeviceGetMigMode(void *card G_GNUC_UNUSED, unsigned *current, unsigned *pending)
{
    *current = *pending = shim_fault("mig", NULL);
    return 0;
}

int nvmlDeviceGetClockInfo(void *card G_GNUC_UNUSED, int which, unsigned *mhz)
{
    *mhz = which == 2 ? 9750 : (unsigned)(1980 / slowdown);
    return 0;
}

int nvmlDeviceGetTemperature(void *card, int which, unsigned *celsius)
{
    *celsius = 60 + GPOINTER_TO_UINT(card);
    return which == 0 ? 0 : NOT_SUPPORTED;
}

int nvmlDeviceGetEnforcedPowerLimit(void *card G_GNUC_UNUSED, unsigned *milliwatts)
{
    *milliwatts = 350000;
    return 0;
}

int nvmlDeviceGetUtilizationRates(void *card G_GNUC_UNUSED, unsigned *percent)
{
    percent[0] = 97;
    percent[1] = 12; /* of the memory */
    return 0;
}

int nvmlDeviceGetCurrentClocksThrottleReasons(void *card G_GNUC_UNUSED, unsigned long long *reasons)
{
    *reasons = slowdown > 1 ? 0x20 : 0x1; /* too hot, or idle */
    return 0;
}

int nvmlDeviceGetTotalEnergyConsumption(void *card, unsigned long long *millijoules)
{
    g_mutex_lock(&mutex);
    count_energy();
    *millijoules = (unsigned long long)llround(1e3 * joules * GPOINTER_TO_UINT(card));
    g_mutex_unlock(&mutex);
    if (shim_fault("stuck-counter", NULL))
        *millijoules = 1;
    return shim_fault("no-counter", NULL) ? NOT_SUPPORTED : 0;
}
