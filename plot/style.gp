reset
font_scale = format eq 'svg' ? 2 : 1
font = sprintf('Helvetica,%g', font_scale * font_size)
if (format eq 'svg') {
    set terminal svg size 144 * width, 144 * height font font linewidth 1.4 background 'white'
    point_size = 0.55
}
if (format eq 'pdf') {
    set terminal pdfcairo size width, height font font fontscale 0.75 linewidth 1.4
    point_size = 0.4
}
if (format eq 'png') {
    set terminal pngcairo size 300 * width, 300 * height font font fontscale 3.125 linewidth 2.9
    point_size = 1.75
}
set output name . '.' . format
set pointsize point_size

set datafile separator comma
set datafile missing NaN
set key autotitle columnheader  # the first row of the data holds names
set key below horizontal maxcols key_columns Left reverse samplen 2 width 0.5 height 0.9 \
    noenhanced spacing (format eq 'svg' ? 0.85 : 1.1)
set border 3 linewidth 0.7
set tics nomirror out scale 0.6, 0.3
set grid back linetype 1 linecolor '#E4E4E4' linewidth 0.5
set errorbars 0.6 dashtype solid
set pointintervalbox 0.001  # no white halo, which would hide short bars

# Series use `linestyle i`. Markers and dashes tell them apart in greyscale.
do for [i = 1:105] {
    set style line i linecolor rgb colour(i) pointtype marker(i) dashtype 1 + (i - 1) % 5
}
