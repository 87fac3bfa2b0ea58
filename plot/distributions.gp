# P(E) at each of the inverse temperatures in `runs`, with one standard error.
set xlabel '{/:Italic E}'
set ylabel '{/:Italic P}({/:Italic E})'
set yrange [0:*]
set autoscale xfix
set errorbars small  # so many caps would hide the curves
shown(i) = abs($1 - runs[i]) < 1e-8 && $3 > 1e-5 ? $3 : NaN
plot for [i = 1:|runs|] data using 2:(shown(i)):4 with yerrorbars linecolor rgb colour(i) \
        pointtype 0 notitle, \
    for [i = 1:|runs|] data using 2:(shown(i)) with linespoints linestyle i \
        pointinterval ceil(rows / 25.0 / |runs|) pointsize 0.7 * point_size \
        title sprintf('β = %.4f', runs[i])
