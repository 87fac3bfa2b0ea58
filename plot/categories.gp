# Named places along x, in shaded groups. The series stand side by side within each place.
set xrange [0.5 : |labels| + 0.5]
unset grid
set grid ytics back linetype 1 linecolor '#D8D8D8' linewidth 0.5
characters = (width - 0.9) / |labels| / (0.58 * font_size / 72)  # that fit across a place
start(g) = g == 1 ? 0 : group_ends[g - 1]

set xtics () noenhanced scale 0
if ((sum [i = 1:|labels|] (strlen(labels[i]) > characters)) > 0) { set xtics rotate by 90 right offset 0, 0 }
small_font = sprintf(',%g', font_scale * font_size * characters / 1.6)
if (characters < 1.6) { set xtics font small_font }
do for [i = 1:|labels|] { set xtics add (labels[i] i) }

# The groups' names go above them, on two lines in turn if they would collide.
crowded = (sum [g = 1:|groups|] (strlen(groups[g]) > characters * (group_ends[g] - start(g)))) > 0
set tmargin at screen 1 - (headroom + (1 + crowded) * line_height) / height
last = |groups|
overhang = (strlen(groups[last]) - characters * (group_ends[last] - start(last))) * 0.33 * font_size / 72
if (overhang > 0.05) { set rmargin at screen 1 - (0.09 + overhang) / width }
do for [g = 1:|groups|] {
    set label groups[g] at (start(g) + group_ends[g] + 1) / 2.0, graph 1 center noenhanced \
        offset screen 0, (0.55 + (crowded && g % 2 == 0)) * line_height / height
    if (g % 2 == 1) {
        set object rectangle from start(g) + 0.5, graph 0 to group_ends[g] + 0.5, graph 1 \
            behind fillcolor '#F1F1F1' fillstyle solid noborder
    }
}

shift(i) = 0.7 * (i - (|titles| + 1) / 2.0) / |titles|
size = (characters / |titles| < 0.6 ? 0.65 : 1) * point_size
plot for [i = 1:|titles|] data using ($2 + shift(i)):(of_series(i, $3)):(bound(4)):(bound(5)) \
        with yerrorbars linecolor rgb colour(styles[i]) pointtype marker(styles[i]) \
        pointsize size title titles[i], \
    data using ($2 + shift($1)):($6 == 1 ? $3 : NaN) with points \
        linecolor 'gray30' pointtype 6 pointsize 2 * size \
        title (ringed ? 'other knobs differ' : '')
