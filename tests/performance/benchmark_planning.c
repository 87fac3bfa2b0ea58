/* What planning and searching cost in a constrained space of over a million points. */
#include "engine/base/clock.h"
#include "engine/tune/search/search.h"

#include <math.h>
#include <stdio.h>

static json_t *description(void)
{
    json_t *made = json_pack("{s{}s[sssss]}", "knobs", "constraints", "a * b <= 64",
                             "(c * d) % 4 == 0 || a == 1", "e + f > c", "g != a && g * d <= 72",
                             "(a + b + c + d + e + f + g) % 5 < 2");
    for (char name[] = "a"; name[0] <= 'g'; name[0]++) {
        json_t *values = json_array();
        for (int value = 1; value <= 10; value++)
            json_array_append_new(values, json_integer(value == 10 ? 32 : value));
        json_object_set_new(json_object_get(made, "knobs"), name, values);
    }
    return made;
}

static double seconds_per_proposal(mb_search *search, const mb_space *space, int count)
{
    double start = mb_now();
    for (int i = 0; i < count; i++) {
        size_t point = (size_t)mb_search_next(search);
        const uint16_t *indices = mb_space_indices(space, point);
        mb_search_tell(search, point, 3 + sin(indices[0] * indices[3]) + cos((double)point));
    }
    return (mb_now() - start) / count;
}

int main(void)
{
    json_auto_t *described = description();
    mb_error error = {0};
    double start = mb_now();
    g_autoptr(mb_space) space = mb_space_new(described, NULL, &error);
    if (!space) {
        puts(error.text);
        return 1;
    }
    g_autoptr(mb_search) search = mb_search_new(space, MB_SEARCH_LEARNING, 1);
    double planning = mb_now() - start;
    double early = seconds_per_proposal(search, space, 1000);
    seconds_per_proposal(search, space, 2000);
    double late = seconds_per_proposal(search, space, 1000);
    printf("%zu points planned in %.3f s (target: under 1 s)\n", mb_space_size(space), planning);
    printf("a proposal takes %.2f ms in the first thousand and %.2f ms in the fourth "
           "(target: at most twice as long)\n",
           1e3 * early, 1e3 * late);
    return mb_space_size(space) < 1000000 || planning >= 1 || late > 2 * early;
}
