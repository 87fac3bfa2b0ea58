#include "physics/density_of_states/flatness.h"

#include <math.h>

mb_flatness mb_flatness_of(const mb_spectrum *spectrum, const uint64_t *histogram)
{
    double open = 0;
    double visited = 0;
    double total = 0;
    for (size_t bin = 0; bin < spectrum->bins; bin++) {
        open += spectrum->open[bin];
        visited += histogram[bin] > 0;
        total += (double)histogram[bin];
    }
    mb_flatness flatness = {0};
    for (size_t bin = 0; bin < spectrum->bins; bin++) {
        if (!spectrum->open[bin])
            continue;
        double share = (double)histogram[bin] / total;
        flatness.deviation = fmax(flatness.deviation, fabs(share * open - 1));
        if (share > 0)
            flatness.visited_kullback += share * log(share * visited);
        else
            flatness.unvisited++;
    }
    flatness.kullback = flatness.visited_kullback + log(open / visited);
    return flatness;
}
