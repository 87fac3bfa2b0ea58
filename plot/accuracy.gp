# The error of ln g against the work done so far.
set xlabel unit . 's so far' noenhanced
set ylabel 'RMS over {/:Italic E}, in ln {/:Italic g}'
plot data using 1:2 with linespoints linestyle 1 pointsize 0.7 * point_size title 'stated error', \
    data using 1:3 with linespoints linestyle 2 pointsize 0.7 * point_size title 'off the exact'
