# A curve per series, over a logarithmic x axis with tics at the measured values.
span = log(xs[|xs|] / xs[1]) + 0.01
set logscale x
set xrange [xs[1] / exp(0.05 * span) : xs[|xs|] * exp(0.05 * span)]
set xtics ()
label_width = (strlen(sprintf('%.0f', xs[|xs|])) + 1) * 0.6 * font_size / 72
if (label_width > 0.4) { set rmargin at screen 1 - (label_width / 2 - 0.06) / width }
room = span * label_width / (width - 0.9)
last = 0.0
do for [i = 1:|xs|] {
    if (xs[i] > last * exp(room)) {
        set xtics add (sprintf('%.0f', xs[i]) xs[i])
        last = xs[i]
    } else {
        set xtics add ('' xs[i] 1)
    }
}

# A series' kind is 0 for its own, 1 for its baseline (open markers) and 2 for its floor (crosses).
point_of(i) = kinds[i] == 0 ? marker(styles[i]) : kinds[i] == 1 ? marker(styles[i]) - 1 : styles[i]
dash_of(i) = kinds[i] == 0 ? 1 : kinds[i] + 1
first_of_kind(i) = (sum [j = 1:i] (kinds[j] == kinds[i])) == 1
title_of(i) = kinds[i] == 0 ? titles[i] : first_of_kind(i) ? word('baseline floor', kinds[i]) : ''

plot for [i = 1:|titles|] data using 2:(of_series(i, $3)):(bound(4)):(bound(5)) with yerrorbars \
        linecolor rgb colour(styles[i]) pointtype 0 notitle, \
    for [i = 1:|titles|] data using 2:(of_series(i, $3)) with linespoints \
        linecolor rgb colour(styles[i]) pointtype point_of(i) dashtype dash_of(i) \
        title title_of(i), \
    data using 2:($6 == 1 ? $3 : NaN) with points \
        linecolor 'gray30' pointtype 6 pointsize 2 * point_size \
        title (ringed ? 'other knobs differ' : '')
