# A lattice. After the header, the data has a row for each y and a column for each x, at every
# `stride`th site. `values` says what they are, and a Potts model has `states` of them.
set size ratio -1
set border 15
unset grid
unset key
set key noautotitle
set xlabel '{/:Italic x}'
set label '{/:Italic y}' at graph 0, 0.5 offset -5 - (side > 999), 0 center
set xrange [-0.5 : side - 0.5]
set yrange [-0.5 : side - 0.5]
set xtics 2 ** (floor(log(side - 1) / log(2) + 1e-9) - (side > 2))
set ytics 2 ** (floor(log(side - 1) / log(2) + 1e-9) - (side > 2))
set lmargin at screen 0.5 - 0.5 * (height - 0.72) / width
set rmargin at screen 0.5 + 0.5 * (height - 0.72) / width
set cbtics offset -0.5, 0
if (values eq 'spins') {
    set palette defined (0 '#E69F00', 1 '#003F63') maxcolors 2
    set cbrange [-2:2]
    set cbtics ('−1' -1, '+1' 1) scale 0
}
if (values eq 'states') {
    set palette defined (0 '#000000', 1 '#0072B2', 2 '#56B4E9', 3 '#009E73', 4 '#F0E442', \
        5 '#E69F00', 6 '#D55E00', 7 '#CC79A7', 8 '#F4F4F4') maxcolors states
    set cbrange [-0.5 : states - 0.5]
    set cbtics 0, ceil(states / 10.0) scale 0
}
if (values eq 'angles') {
    set palette defined (0 '#F4F4F4', 1 '#0072B2', 2 '#1A1A1A', 3 '#D55E00', 4 '#F4F4F4')
    set cbrange [-pi:pi]
    set cbtics ('−π' -pi, '0' 0, 'π' pi)
}
if (values eq 'vectors') {
    set palette defined (0 '#D55E00', 1 '#F4F4F4', 2 '#0072B2')
    set cbrange [-1:1]
    set cbtics 1
}
place(index) = (index + 0.5) * stride - 0.5
# Browsers blur a small image that they enlarge, so its sites are drawn as squares.
if (format eq 'svg' && side <= 48) {
    plot data skip 1 matrix using (place($1)):(place($2)):3 with image pixels
} else {
    plot data skip 1 matrix using (place($1)):(place($2)):3 with image
}
