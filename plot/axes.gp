# Columns of the data: 1 series, 2 x, 3 y, 4 and 5 its interval, 6 whether it is ringed.
bound(c) = valid(c) ? column(c) : column(3)

# The SVG terminal sets text more loosely than the others, so some places are given in inches.
loose = format eq 'svg'
headroom = 0.08
if (heading ne '') {
    set label heading at screen 0.5, 1 - 0.1 / height center noenhanced
    headroom = 0.23
}
set tmargin at screen 1 - headroom / height
set rmargin at screen 1 - 0.14 / width
set xtics offset 0, 0.2 + 0.2 * loose
set ytics offset 0.3 + 0.2 * loose, 0
set xlabel x_label noenhanced offset 0, 0.6 + 0.3 * loose
set ylabel y_label noenhanced offset 0.8 * loose, 0

# The y axis is logarithmic if it spans more than a factor of 4, and otherwise starts at zero.
bottom = y_low
top = y_high
if (exists('y_mark')) {
    bottom = y_mark < bottom ? y_mark : bottom
    top = y_mark > top ? y_mark : top
    set arrow from graph 0, first y_mark to graph 1, first y_mark nohead linecolor 'gray40'
}
decades = log10(top / bottom)
if (decades > 0.6) {
    set logscale y
    set yrange [bottom / 10**(0.07 * decades) : top * 10**(0.07 * decades)]
    set ytics ()
    do for [power = floor(log10(bottom)) - 1 : ceil(log10(top))] {
        do for [digit = 1:9] {
            tic = digit * 10.0**power
            named = digit == 1 || (decades < 2.5 && (digit == 2 || digit == 5)) || \
                (decades < 1 && digit == 3)
            if (named) { set ytics add (sprintf('%g', tic) tic) } else { set ytics add ('' tic 1) }
        }
    }
} else {
    set yrange [0 : 1.12 * top]
}
