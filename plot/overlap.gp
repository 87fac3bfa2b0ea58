# P(q) at up to six of the inverse temperatures in `runs`, each with a band of one standard error.
set xlabel '{/:Italic q}'
set ylabel '{/:Italic P}({/:Italic q})'
set xrange [-1:1]
set yrange [0:*]
curves = |runs| < 6 ? |runs| : 6
beta_of(i) = runs[curves > 1 ? 1 + (i - 1) * (|runs| - 1) / (curves - 1) : 1]
# Each temperature is a run of rows, of equal length.
points = rows / |runs|
first(i) = points * (curves > 1 ? (i - 1) * (|runs| - 1) / (curves - 1) : 0)
plot for [i = 1:curves] data every ::first(i)::first(i) + points - 1 \
        using 2:($3 - (valid(4) ? $4 : 0)):($3 + (valid(4) ? $4 : 0)) with filledcurves \
        fillcolor rgb colour(i) fillstyle transparent solid 0.3 noborder notitle, \
    for [i = 1:curves] data every ::first(i)::first(i) + points - 1 using 2:3 with linespoints \
        linestyle i linewidth 0.7 pointinterval ceil(points / 16.0) pointsize 0.6 * point_size \
        title sprintf('β = %.4g', beta_of(i))
