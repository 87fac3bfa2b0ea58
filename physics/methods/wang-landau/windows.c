/* How the energy windows cover the spectrum. */
#include "physics/methods/wang-landau/wang_landau.h"

#include <math.h>

enum { FEWEST_SHARED_BINS = 2 }; /* one of them may be unreachable */

mb_windows mb_windows_cover(size_t bins, size_t width, double overlap)
{
    width = MIN(width, bins);
    size_t shared = (size_t)ceil(overlap * (double)width);
    size_t stride = width - CLAMP(shared, FEWEST_SHARED_BINS, width - 1);
    return (mb_windows){bins, width, 1 + (bins - width + stride - 1) / stride};
}

size_t mb_window_start(mb_windows windows, size_t window)
{
    return window == 0 ? 0 : window * (windows.bins - windows.width) / (windows.count - 1);
}
