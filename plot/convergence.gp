# Two measures of the distance from flat, against the work done so far.
set xlabel unit . 's so far' noenhanced
set ylabel 'distance from flat'
plot data using 2:3 with linespoints linestyle 1 pointsize 0.7 * point_size \
        title 'largest deviation', \
    data using 2:4 with linespoints linestyle 2 pointsize 0.7 * point_size title 'Kullback–Leibler'
