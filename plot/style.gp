# The terminal, output file and common style, set anew for each format.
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
set key at screen 0.5, 0.03 / height bottom center horizontal maxcols key_columns Left reverse \
    samplen 2 noenhanced spacing (format eq 'svg' ? 0.85 : 1.1)
set bmargin at screen (0.46 + key_rows * line_height) / height
set border 3 linewidth 0.7
set tics nomirror out scale 0.6, 0.3
# The SVG terminal sets labels further out than the others do.
loose = format eq 'svg'
set xtics offset 0, 0.25 + 0.2 * loose
set ytics offset 0.4 + 0.2 * loose, 0
set xlabel offset 0, 0.6 + 0.3 * loose
set ylabel offset 0.8 * loose, 0
set grid back linetype 1 linecolor '#E4E4E4' linewidth 0.5
set errorbars 0.6 dashtype solid
set pointintervalbox 0.001  # no white halo, which would hide short bars

# Whatever is simulated or measured has a solid line in colour, `linestyle i`, and markers tell such
# series apart in greyscale. Exact values alone have a dashed black line, `linestyle exact`.
do for [i = 1:6] { set style line i linecolor rgb colour(i) pointtype marker(i) dashtype solid }
exact = 7
set style line exact linecolor 'black' linewidth 0.8 dashtype 2
