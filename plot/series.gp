# Series of estimates and curves. The columns of the data are the piece, x, y, and the errors of x
# and y. Each piece has one of the `kinds` and one of the `styles`, of which 0 is grey.
set xlabel x_label
if (plain_y_label) { set ylabel y_label noenhanced } else { set ylabel y_label }
if (x_log) { set logscale x }
if (y_log) { set logscale y }
set xrange [x_low : x_high]
set yrange [y_low : y_high]
set xtics ()
set ytics ()
do for [i = 1:|x_tics|] { set xtics add (x_names[i] x_tics[i]) }
do for [i = 1:|y_tics|] { set ytics add (y_names[i] y_tics[i]) }
set rmargin at screen 1 - 0.2 / width
if (key_entries == 0) { unset key }

# Black is kept for exact values and marks, so further series take colours of Paul Tol's.
hue(s) = s == 0 ? '#707070' : s <= 6 ? colour(s) : word('#882255 #999933 #332288 #44AA99', (s - 7) % 4 + 1)
ink(p) = hue(styles[p])
shape(p) = marker(styles[p] ? styles[p] : 1)
size = 0.8 * point_size
set errorbars 0.35

# With `has_estimates`, the markers have a file of their own, and a long one is thinned.
pieces = has_estimates ? name . '-curves.csv' : data
x_of(p) = column(1) == p ? column(2) : NaN
markers = has_estimates ? 'data every ceil(rows / 50.0) using 1:2:3' : 'pieces using (x_of(p)):3:5'

# Each layer is a kind of piece, and what is drawn of it. They go from the back to the front.
array layers[8]
layers[1] = 'curve  pieces using (x_of(p)):($3 - $5):($3 + $5) with filledcurves ' . \
    'fillcolor rgb ink(p) fillstyle transparent solid 0.25 noborder'
layers[2] = 'curve  pieces using (x_of(p)):3 with lines linecolor rgb ink(p) linewidth 0.8'
layers[3] = 'line   pieces using (x_of(p)):3 with lines linecolor rgb ink(p) linewidth 0.5'
layers[4] = 'points ' . markers . ' with yerrorbars linecolor rgb ink(p) pointtype shape(p) pointsize size'
layers[5] = 'open   ' . markers . ' with yerrorbars linecolor rgb ink(p) pointtype shape(p) pointsize size'
layers[6] = "open   pieces using (x_of(p)):3 with points linecolor 'white' pointtype shape(p) pointsize size / 2"
layers[7] = 'exact  pieces using (x_of(p)):3 with lines linestyle exact linewidth 0.5'
layers[8] = "marks  pieces using (x_of(p)):3:4:5 with xyerrorbars linecolor 'black' linewidth 0.5 " . \
    'pointtype 6 pointsize 2 * size'
clauses = ''
do for [layer = 1:|layers|] {
    do for [n = 1:|kinds|] {
        if (kinds[n] eq word(layers[layer], 1)) {
            clauses = clauses . sprintf(', for [p = %d:%d] %s notitle', n, n, layers[layer][8:*])
        }
    }
}

# The key's entries draw nothing in the plot.
sample(kind) = kind eq 'points' ? 'points linecolor rgb ink(p) pointtype shape(p) pointsize 1.2 * size' : \
    kind eq 'open' ? 'points linecolor rgb ink(p) pointtype shape(p) - 1 pointsize 1.2 * size' : \
    kind eq 'marks' ? "points linecolor 'black' linewidth 0.5 pointtype 6 pointsize 2 * size" : \
    kind eq 'exact' ? 'lines linestyle exact linewidth 0.5' : 'lines linecolor rgb ink(p)'
do for [e = 1:key_entries] {
    n = key_pieces[e]
    clauses = clauses . sprintf(', for [p = %d:%d] NaN with %s title titles[%d]', n, n, sample(kinds[n]), e)
}
eval 'plot' . clauses[2:*]
