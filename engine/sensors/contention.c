/* Work on the other thread of a physical core slows ours by up to half. In a virtual machine no
 * counter shows that, but a fixed loop does, if it keeps the core's arithmetic units busy. */
#include "engine/base/clock.h"
#include "engine/sensors/private.h"

#include <math.h>

enum { ROUNDS = 300000 /* about 0.2 ms */, MOST_THREADS = 16 };

typedef struct {
    double seconds, fastest;
} probe;

static double loop_seconds(void)
{
    volatile uint64_t unknown = 1;
    const double began = mb_now();
    uint64_t a = unknown, b = a + 1, c = a + 2, d = a + 3, e = a + 4, f = a + 5, g = a + 6,
             h = a + 7;
    for (int i = 0; i < ROUNDS; i++) {
        a += b, c ^= d, e -= f, g += h;
        b ^= c, d += e, f ^= g, h -= a;
    }
    unknown = a ^ b ^ c ^ d ^ e ^ f ^ g ^ h;
    return mb_now() - began;
}

/* The median of three, as any one may have been interrupted. */
static void *probe_one_core(void *result)
{
    const double a = loop_seconds(), b = loop_seconds(), c = loop_seconds();
    *(probe *)result =
        (probe){.seconds = fmax(fmin(a, b), fmin(fmax(a, b), c)), .fastest = fmin(fmin(a, b), c)};
    return NULL;
}

/* Only recent runs set the standard, so that a clock that has fallen is not taken for contention.
 */
double mb_contention_of(mb_probes *probes, double mean, double fastest)
{
    probes->fastest[probes->count++ % MB_RECENT_PROBES] = fastest;
    for (size_t i = 0; i < MIN(probes->count, MB_RECENT_PROBES); i++)
        fastest = fmin(fastest, probes->fastest[i]);
    return mean / fastest - 1;
}

/* They run together, because the host may have put two virtual cores on one physical core. */
double mb_probe_contention(mb_probes *probes, int cores)
{
    const int count = CLAMP(cores, 1, MOST_THREADS);
    probe found[MOST_THREADS];
    GThread *threads[MOST_THREADS];
    for (int i = 1; i < count; i++)
        threads[i] = g_thread_new("probe", probe_one_core, &found[i]);
    probe_one_core(&found[0]);
    probe all = found[0];
    for (int i = 1; i < count; i++) {
        g_thread_join(threads[i]);
        all = (probe){all.seconds + found[i].seconds, fmin(all.fastest, found[i].fastest)};
    }
    return mb_contention_of(probes, all.seconds / count, all.fastest);
}
