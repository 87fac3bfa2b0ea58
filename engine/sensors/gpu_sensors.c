#include "engine/sensors/private.h"

#include <math.h>

/* NVML's counter moves every 20 to 100 ms. Intel gives no period, so the same is assumed. */
static const double GPU_PERIOD = 0.1;
static const char INTEL_INTEGRATED[] = "0000:00:02.0";

#define CARD "/sys/bus/pci/devices/%s"

/* Of a driver's files for one quantity, the first that it has counts. */
static const struct {
    const char *driver;
    mb_quantity quantity;
    const char *files[2];
    double scale;
} hwmon_files[] = {
    {"amdgpu", MB_CLOCK_MHZ, {"freq1_input"}, 1e-6},
    {"amdgpu", MB_MEMORY_CLOCK_MHZ, {"freq2_input"}, 1e-6},
    {"amdgpu", MB_POWER_LIMIT_W, {"power1_cap"}, 1e-6},
    {"amdgpu", MB_POWER_W, {"power1_average", "power1_input"}, 1e-6},
    {"amdgpu", MB_TEMPERATURE_C, {"temp2_input", "temp1_input"}, 1e-3}, /* junction, edge */
    {"i915", MB_POWER_LIMIT_W, {"power1_max"}, 1e-6},
    {"i915", MB_TEMPERATURE_C, {"temp1_input"}, 1e-3},
    {"xe", MB_POWER_LIMIT_W, {"power1_max", "power2_max"}, 1e-6}, /* card, package */
    {"xe", MB_TEMPERATURE_C, {"temp2_input"}, 1e-3},
};

/* Those outside hwmon, from the card's own folder. */
static const struct {
    mb_quantity quantity;
    const char *pattern;
    double scale;
} card_files[] = {
    {MB_DEVICE_LOAD, "gpu_busy_percent", 0.01},     /* amdgpu */
    {MB_CLOCK_MHZ, "drm/card*/gt_act_freq_mhz", 1}, /* i915 */
    {MB_CLOCK_MHZ, "tile0/gt0/freq0/act_freq", 1},  /* xe */
};

static void add_counter(mb_sensors *sensors, const char *chip, const char *name, const char *source)
{
    if (sensors->energy_source || isnan(mb_sysfs_number(chip, name)))
        return;
    mb_add_energy_counter(sensors, chip, name, NAN);
    mb_name_energy_source(sensors, source, GPU_PERIOD);
}

/* i915's further chips, such as i915_gt0, count parts of the same energy. */
static void add_hwmon(mb_sensors *sensors, const char *chip)
{
    g_autofree char *driver = mb_sysfs_text(chip, "name");
    for (size_t i = 0; i < G_N_ELEMENTS(hwmon_files); i++)
        for (size_t j = 0; j < 2 && g_str_equal(driver, hwmon_files[i].driver); j++)
            if (!hwmon_files[i].files[j] ||
                mb_add_sensor(sensors, hwmon_files[i].quantity, chip, hwmon_files[i].files[j],
                              hwmon_files[i].scale))
                break;
    if (g_str_equal(driver, "i915") || g_str_equal(driver, "xe"))
        add_counter(sensors, chip, "energy1_input", "the whole card, by hwmon");
    if (g_str_equal(driver, "xe"))
        add_counter(sensors, chip, "energy2_input", "the card's whole GPU package, by hwmon");
}

static void find_nvml(mb_sensors *sensors, const mb_device *device)
{
    sensors->nvml = mb_nvml_open(device, &sensors->no_energy);
    if (!sensors->nvml)
        return;
    if (isnan(mb_nvml_microjoules(sensors->nvml))) {
        mb_fail(&sensors->no_energy,
                "NVML has no energy counter for this card" MB_REMEDY "Use a Volta or a later one");
        return;
    }
    mb_add_energy_counter(sensors, NULL, NULL, NAN);
    mb_name_energy_source(sensors, "the whole board, by NVML", GPU_PERIOD);
}

static void find_in_sysfs(mb_sensors *sensors, const mb_device *device)
{
    g_autoptr(GPtrArray) chips = mb_sysfs_find(CARD "/hwmon/hwmon*", device->pci);
    for (guint i = 0; i < chips->len; i++)
        add_hwmon(sensors, chips->pdata[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(card_files); i++) {
        g_autoptr(GPtrArray) files = mb_sysfs_find(CARD "/%s", device->pci, card_files[i].pattern);
        if (files->len == 1)
            mb_add_sensor(sensors, card_files[i].quantity, files->pdata[0], NULL,
                          card_files[i].scale);
    }
    if (sensors->energy_source)
        return;
    if (g_str_equal(device->vendor, "intel") && g_str_equal(device->pci, INTEL_INTEGRATED))
        mb_find_rapl(sensors, device);
    else
        mb_fail(&sensors->no_energy,
                "the driver of the card at %s has no energy counter in hwmon" MB_REMEDY
                "Use an NVIDIA or Intel GPU, or a CPU",
                device->pci);
}

void mb_find_gpu_sensors(mb_sensors *sensors, const mb_device *device)
{
    if (!*device->pci && !(*device->uuid && g_str_equal(device->vendor, "nvidia")))
        mb_fail(&sensors->no_energy,
                "its driver gives no PCI address by which to find its sensors" MB_REMEDY
                "Use another driver or device");
    else if (g_str_equal(device->vendor, "nvidia"))
        find_nvml(sensors, device);
    else
        find_in_sysfs(sensors, device);
}
