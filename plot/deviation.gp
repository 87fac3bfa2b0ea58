# The estimate less the exact value, in a band of one standard error, with some of the bars.
set xlabel x_label
set ylabel y_label
plot data using 1:($2 - $4 - $3):($2 - $4 + $3) with filledcurves fillcolor rgb '#C6E2F2' \
        title '± error', \
    data every ceil(rows / 32.0) using 1:($2 - $4 - $3):(0):(2 * $3) with vectors nohead \
        linestyle 1 linewidth 0.6 notitle, \
    data using 1:($2 - $4) with lines linestyle 1 title 'simulated', \
    0 with lines linestyle exact title 'exact'
