# About five tics along x, whose values are in the column `x_column`: energies have long labels.
stats data using x_column nooutput
quarter = (STATS_max - STATS_min) / 4.0
if (quarter > 0) {
    decade = 10.0 ** floor(log10(quarter))
    set xtics decade * (quarter >= 4 * decade ? 5 : quarter >= 1.6 * decade ? 2 : 1)
    set xrange [STATS_min - quarter / 8 : STATS_max + quarter / 8]  # or an axis would hide a bar
}
