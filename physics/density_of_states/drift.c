#include "physics/density_of_states/drift.h"

#include <math.h>

mb_drift mb_drift_of(const mb_result_table *table, double error)
{
    const size_t rows = mb_result_table_rows(table);
    double excess = 0;
    double sigmas = 0;
    for (size_t row = 0; row < rows; row++) {
        const double *cells = mb_result_table_row(table, row);
        excess += cells[1] * cells[1] - cells[2] * cells[2];
        sigmas += cells[1] != 0 ? pow(cells[1] / cells[2], 2) : 0;
    }
    return (mb_drift){error, sqrt(sigmas / (double)rows), sqrt(fmax(excess, 0) / (double)rows)};
}

bool mb_drifts(mb_drift drift, double limit)
{
    return drift.drift_sigma > limit && drift.bias > drift.error / 2;
}
