# Ratios of times along x, in named rows and shaded groups of rows. The axis is linear near 1 and
# ever more compressed beyond, so that a few per cent and a factor of 100 both show.
stretch(ratio) = asinh(log(ratio) / 0.1)
least = 0.97
most = 1.12
do for [p = 1:|headings|] {
    least = y_lows[p] < least ? y_lows[p] : least
    most = larger(most, y_highs[p])
}
span = stretch(most) - stretch(least)
set xrange [stretch(least) - 0.04 * span : stretch(most) + 0.05 * span]
set yrange [|labels| + 0.5 : 0.5]
unset ytics
set border 1
unset grid
set grid xtics back linetype 1 linecolor '#D0D0D0' linewidth 0.5

longer(text, so_far) = larger(so_far, inches(text, font_size))
groups_width = inches(groups_name, font_size)
do for [g = 1:|groups|] { groups_width = longer(groups[g], groups_width) }
labels_width = inches(labels_name, font_size)
do for [row = 1:|labels|] { labels_width = longer(labels[row], labels_width) }
left = edge + groups_width + labels_width + 0.15
right = panel_width - edge - 0.06
set lmargin at screen x_at(left)
set rmargin at screen x_at(right)
row_at(row) = y_at(above_plot + (row - 0.5) * plot_height / |labels|)

set label groups_name at screen x_at(edge + 0.02), y_at(above_plot - 0.07) \
    noenhanced textcolor 'gray40'
set label labels_name at screen x_at(left - 0.05), y_at(above_plot - 0.07) right \
    noenhanced textcolor 'gray40'
do for [row = 1:|labels|] {
    set label labels[row] at screen x_at(left - 0.05), row_at(row) right noenhanced
    set arrow from graph 0, first row + 0.5 to graph 1, first row + 0.5 nohead back \
        linecolor '#E0E0E0' linewidth 0.4
}
do for [g = 1:|groups|] {
    start = g == 1 ? 1 : group_ends[g - 1] + 1
    set label groups[g] at screen x_at(edge + 0.02), row_at(start) noenhanced
    if (g % 2 == 1) {
        set object rectangle from screen x_at(edge), row_at(start - 0.5) \
            to screen x_at(right), row_at(group_ends[g] + 0.5) \
            behind fillcolor '#F1F1F1' fillstyle solid noborder
    }
}
set arrow from 0, graph 0 to 0, graph 1 nohead linecolor 'gray40'
middle = (left + right) / 2
if (middle + inches(y_label, font_size) / 2 > panel_width - edge) {
    middle = panel_width - edge - inches(y_label, font_size) / 2
}
set label y_label at screen x_at(middle), below_tics center noenhanced

# Each of these tics gets its label if that leaves room for the ones before it.
tics = '1 1.1 2 10 0.9 0.5 1.2 1.5 5 100 3 1.05 0.8 0.95 1.3 20 0.1 1000'
half(tic) = (inches(tic, font_size) / 2 + 0.03) * 1.09 * span / (right - left)
named = ''
set xtics ()
do for [tic in tics] {
    clashes = sum [n = 1:words(named)] \
        (abs(stretch(real(tic)) - stretch(real(word(named, n)))) < half(tic) + half(word(named, n)))
    if (clashes == 0) {
        set xtics add (tic stretch(real(tic)))
        named = named . ' ' . tic
    }
}

from = first_series[panel]
to = last_series[panel]
place(i) = $2 + 0.8 * (i - (from + to) / 2.0) / (to - from + 1)
size = (to - from > 1 ? 0.9 : 1) * point_size
set errorbars small
plot for [i = from:to] data \
        using (stretch($3)):(timed(i, place(i))):(stretch(bound(4))):(stretch(bound(5))) \
        with xerrorbars linecolor rgb colour(styles[i]) pointtype 0, \
    for [i = from:to] data using (stretch($3)):(screened(i, place(i))) with points \
        linecolor rgb colour(styles[i]) pointtype marker(styles[i]) pointsize size, \
    for [i = from:to] data using (stretch($3)):(screened(i, place(i))) with points \
        linecolor 'white' pointtype marker(styles[i]) pointsize hole_size * size, \
    for [i = from:to] data using (stretch($3)):(timed(i, place(i))) with points \
        linecolor rgb colour(styles[i]) pointtype marker(styles[i]) pointsize size, \
    for [i = from:to] data using (stretch($3)):(winning(i, place(i))) with points \
        linecolor rgb colour(styles[i]) pointtype 6 pointsize ring_size * size
