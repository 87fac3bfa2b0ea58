# Estimates with error bars, thinned in long tables. A line joins them all, unless there are exact
# values to draw instead.
stride = ceil(rows / 50.0)
set xlabel x_label
set ylabel y_label
if (has_exact) {
    plot data every stride using 1:2:3 with yerrorbars linestyle 1 pointsize 0.7 * point_size \
            title 'simulated', \
        data using 1:4 with lines linestyle exact title 'exact'
} else {
    plot data every stride using 1:2:3 with yerrorbars linestyle 1 pointsize 0.7 * point_size \
            title 'simulated', \
        data using 1:2 with lines linestyle 1 linewidth 0.7 notitle
}
