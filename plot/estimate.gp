# Estimates with error bars, and the exact curve if there is one. Long tables are thinned.
stride = ceil(rows / 50.0)
set xlabel x_label
set ylabel y_label
set autoscale xfix
if (!has_exact) { unset key }
plot data every stride using 1:2:3 with yerrorbars linestyle 1 dashtype solid \
        pointsize 0.7 * point_size title 'simulation', \
    for [i = 1:has_exact] data using 1:4 with lines linecolor rgb colour(3) linewidth 0.7 \
        title 'exact'
