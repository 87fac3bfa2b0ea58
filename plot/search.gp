# A staircase of screening times per series, and the winner's published time at its end.
set xrange [0.85 : 1.25 * xs[|xs|]]
set xtics ()
do for [power = 0:6] {
    do for [digit in xs[|xs|] < 500 ? '1 2 5' : '1'] {
        set xtics add (sprintf('%d', digit * 10**power) digit * 10**power)
    }
}

from = first_series[panel]
to = last_series[panel]
plot for [i = from:to] data using 2:($6 == 1 ? of_series(i, $3) : NaN) with steps \
        linecolor rgb colour(styles[i]), \
    for [i = from:to] data using 2:(screened(i, $3)) with points \
        linecolor rgb colour(styles[i]) pointtype marker(styles[i]), \
    for [i = from:to] data using 2:(screened(i, $3)) with points \
        linecolor 'white' pointtype marker(styles[i]) pointsize hole_size * point_size, \
    for [i = from:to] data using 2:(timed(i, $3)):(bound(4)):(bound(5)) with yerrorbars \
        linecolor rgb colour(styles[i]) pointtype 0, \
    for [i = from:to] data using 2:(timed(i, $3)) with points \
        linecolor rgb colour(styles[i]) pointtype marker(styles[i]), \
    for [i = from:to] data using 2:(winning(i, $3)) with points \
        linecolor rgb colour(styles[i]) pointtype 6 pointsize ring_size * point_size
