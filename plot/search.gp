# A staircase per series, with a marker at each improvement.
set xlabel 'candidates tried'
set logscale x
set xrange [0.9 : 1.1 * xs[|xs|]]
set xtics ()
do for [power = 0:6] {
    do for [digit in xs[|xs|] < 500 ? '1 2 5' : '1'] {
        set xtics add (sprintf('%d', digit * 10**power) digit * 10**power)
    }
}

plot for [i = 1:|titles|] data using 2:(of_series(i, $3)) with steps \
        linecolor rgb colour(styles[i]) notitle, \
    for [i = 1:|titles|] data using 2:(valid(4) ? of_series(i, $3) : NaN):4:5 with yerrorbars \
        linecolor rgb colour(styles[i]) pointtype marker(styles[i]) title titles[i]
