reset
font = sprintf('Helvetica,%g', font_size)
if (format eq 'svg') {
    set terminal svg size 144 * width, 144 * height font sprintf('Helvetica,%g', 2 * font_size) \
        linewidth 1.4 background 'white'
    set pointsize 0.8
}
if (format eq 'pdf') {
    set terminal pdfcairo size width, height font font fontscale 0.75 linewidth 1.4
    set pointsize 0.4
}
if (format eq 'png') {
    set terminal pngcairo size 300 * width, 300 * height font font fontscale 3.125 linewidth 2.9
    set pointsize 1.75
}
set output name . '.' . format

set datafile separator comma
set datafile missing NaN
set key autotitle columnheader  # the first row of the data holds names
set key below horizontal maxcols key_columns Left reverse samplen 2.5 spacing 1.1 height 0.6 \
    noenhanced
set border 3 linewidth 0.7
set tics nomirror out scale 0.6, 0.3
set grid back linetype 1 linecolor '#E4E4E4' linewidth 0.5
set errorbars 0.6 dashtype (1000, 1)  # solid; the SVG terminal ignores that word here

# Series use `linestyle i`. Markers and dashes tell them apart in greyscale.
do for [i = 1:105] {
    set style line i linecolor rgb colour(i) pointtype marker(i) dashtype 1 + (i - 1) % 5
}
