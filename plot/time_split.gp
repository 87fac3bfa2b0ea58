# A stacked bar for each count of devices: one alone, then strong scaling, then weak.
set xrange [-0.6 : rows - 0.4]
set yrange [0 : 100]
set ylabel '% of the wall-clock time'
set xlabel 'devices'
unset grid
set xtics scale 0 noenhanced
set style fill solid noborder
set boxwidth 0.7
set tmargin 2
half = (rows - 1) / 2
set label 'strong' at (1 + half) / 2.0, graph 1 center offset 0, 0.7
set label 'weak' at (1 + 3 * half) / 2.0, graph 1 center offset 0, 0.7
do for [edge = 0:1] {
    set arrow from edge * half + 0.5, 0 to edge * half + 0.5, 100 nohead linecolor 'gray60'
}
plot data using 0:(100):xtic(2) with boxes linecolor rgb colour(3) title 'host', \
    data using 0:(100 * ($9 + $10)) with boxes linecolor rgb colour(2) title 'reduction', \
    data using 0:(100 * $9) with boxes linecolor rgb colour(1) title 'kernel'
