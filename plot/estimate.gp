# Estimates with error bars, thinned in long tables. The curve is exact, or else joins them all.
stride = ceil(rows / 50.0)
set xlabel x_label
set ylabel y_label
if (!has_exact) { unset key }
plot data every stride using 1:2:3 with yerrorbars linestyle 1 dashtype solid \
        pointsize 0.7 * point_size title 'simulation', \
    data using 1:(has_exact ? $4 : $2) with lines linecolor rgb colour(3) linewidth 0.7 \
        title 'exact'
