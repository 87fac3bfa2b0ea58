# A curve per series, with tics at the measured values.
span = log(xs[|xs|] / xs[1]) + 0.01
set xrange [xs[1] / exp(0.05 * span) : xs[|xs|] * exp(0.05 * span)]
set xtics ()
half(x) = (inches(sprintf('%.0f', x), font_size) / 2 + 0.02) * 1.1 * span / (right - left)
last = 0
do for [i = 1:|xs|] {
    if (last == 0 || log(xs[i] / last) > half(xs[i]) + half(last)) {
        set xtics add (sprintf('%.0f', xs[i]) xs[i])
        last = xs[i]
    } else {
        set xtics add ('' xs[i] 1)
    }
}

from = first_series[panel]
to = last_series[panel]
plot for [i = from:to] data using 2:(of_series(i, $3)) with lines \
        linecolor rgb colour(styles[i]) dashtype dash_of(kinds[i]), \
    for [i = from:to] data using 2:(timed(i, $3)):(bound(4)):(bound(5)) with yerrorbars \
        linecolor rgb colour(styles[i]) pointtype 0, \
    for [i = from:to] data using 2:(screened(i, $3)) with points \
        linecolor rgb colour(styles[i]) pointtype marker(styles[i]), \
    for [i = from:to] data using 2:(screened(i, $3)) with points \
        linecolor 'white' pointtype marker(styles[i]) pointsize hole_size * point_size, \
    for [i = from:to] data using 2:(timed(i, $3)) with points \
        linecolor rgb colour(styles[i]) pointtype point_of(kinds[i], styles[i]), \
    for [i = from:to] data using 2:(winning(i, $3)) with points \
        linecolor rgb colour(styles[i]) pointtype 6 pointsize ring_size * point_size
