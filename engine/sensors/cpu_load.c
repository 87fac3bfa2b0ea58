/* The CPU time that others take: all of our cores' time that is neither idle nor this process's. A
 * tickless kernel measures idle time exactly, whereas it only samples who was busy. */
#include "engine/base/clock.h"
#include "engine/sensors/private.h"

#include <math.h>
#include <stdio.h>
#include <unistd.h>

/* The numbers in a line of /proc/stat, from the processor's own on. */
enum { CPU, USER, NICE, SYSTEM, IDLE, IO_WAIT, IRQ, SOFT_IRQ, STEAL, COLUMNS };

static bool parse_cpu_line(char *line, double column[COLUMNS])
{
    char *at = line + sizeof "cpu" - 1;
    if (!g_ascii_isdigit(*at))
        return false;
    for (size_t i = 0; i < COLUMNS; i++)
        column[i] = (double)g_ascii_strtoull(at, &at, 10);
    return true;
}

mb_cpu_times mb_cpu_times_read(hwloc_const_bitmap_t cpus)
{
    g_autofree char *path = g_strconcat(mb_sensor_root(), "/proc/stat", NULL);
    FILE *file = fopen(path, "re");
    double sum[COLUMNS] = {0};
    int listed = 0;
    char line[512];
    while (file && fgets(line, sizeof line, file) && g_str_has_prefix(line, "cpu")) {
        double column[COLUMNS];
        if (!parse_cpu_line(line, column) || !hwloc_bitmap_isset(cpus, (unsigned)column[CPU]))
            continue;
        listed++;
        for (size_t i = 0; i < COLUMNS; i++)
            sum[i] += column[i];
    }
    if (file)
        (void)fclose(file);
    /* A container may list other processors than ours, and a sandbox only zeros. */
    const bool known = listed == hwloc_bitmap_weight(cpus) && sum[USER] + sum[IDLE] > 0;
    const double tick = known ? 1 / (double)sysconf(_SC_CLK_TCK) : NAN;
    struct timespec own = {0};
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &own);
    return (mb_cpu_times){mb_now(), (double)own.tv_sec + 1e-9 * (double)own.tv_nsec,
                          tick * (sum[IDLE] + sum[IO_WAIT]), tick * sum[STEAL]};
}

void mb_add_cpu_load(json_t *reading, int cores, mb_cpu_times before, mb_cpu_times after)
{
    const double wall = after.wall - before.wall;
    const double other = cores * wall - (after.idle - before.idle) - (after.own - before.own);
    if (isnan(other))
        return;
    json_auto_t *load = json_pack("{sf sf sf sf}", "wall_s", wall, "core_s", cores * wall,
                                  "other_s", other, "steal_s", after.steal - before.steal);
    json_object_update(reading, load);
}
