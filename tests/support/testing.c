#include "tests/support/testing.h"

#include "engine/device/select.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

G_GNUC_NORETURN static void give_up(const mb_error *error)
{
    fprintf(stderr, "%s\n", error->text);
    exit(1);
}

const mb_device *mb_test_device(void)
{
    static mb_device chosen;
    if (chosen.handle)
        return &chosen;
    const char *selector = g_getenv("MUCA_BENCH_TEST_DEVICE");
    const char *const selectors[] = {selector ? selector : "any", NULL};
    mb_error error = {0};
    g_auto(mb_devices) devices = {0};
    g_auto(mb_selection) selection = {0};
    if (!mb_devices_find(&devices, &error) || !mb_select(&devices, selectors, &selection, &error))
        give_up(&error);
    chosen = *(const mb_device *)g_ptr_array_index(selection.devices, 0);
    mb_device_probe_images(&chosen);
    return &chosen;
}

mb_queue *mb_test_queue(void)
{
    mb_error error = {0};
    mb_queue *queue = mb_queue_open(mb_test_device(), &error);
    if (!queue)
        give_up(&error);
    return queue;
}

const mb_field *mb_state_field(const mb_state *state, const char *name)
{
    size_t i = 0;
    while (i < state->field_count && strcmp(state->fields[i].name, name) != 0)
        i++;
    g_assert(i < state->field_count);
    return &state->fields[i];
}

double mb_test_gaussian(GRand *random)
{
    const double radius = sqrt(-2 * log(1 - g_rand_double(random)));
    return radius * cos(2 * G_PI * g_rand_double(random));
}

void mb_test_near(double value, double expected, double tolerance, const char *file, int line)
{
    if (isfinite(tolerance) && fabs(value - expected) <= tolerance)
        return;
    print_error("%.10g should be %.10g, within %.2g\n", value, expected, tolerance);
    _fail(file, line);
}

void mb_test_contains(const char *text, const char *part, const char *file, int line)
{
    if (text && strstr(text, part))
        return;
    print_error("\"%s\" lacks \"%s\"\n", text ? text : "(null)", part);
    _fail(file, line);
}
