# Sets the axes of a panel.
# The y axis is logarithmic if it spans more than a factor of 4, and otherwise starts at zero.
bottom = y_lows[panel]
top = y_highs[panel]
if (exists('y_mark')) {
    bottom = y_mark < bottom ? y_mark : bottom
    top = y_mark > top ? y_mark : top
    set arrow from graph 0, first y_mark to graph 1, first y_mark nohead linecolor 'gray40'
}
decades = log10(top / bottom)
widest = 0
wider(tic) = larger(widest, inches(sprintf('%g', tic), font_size))
set ytics ()
if (decades > 0.6) {
    set logscale y
    bottom = bottom / 10**(0.07 * decades)
    top = top * 10**(0.07 * decades)
    do for [power = floor(log10(bottom)) : ceil(log10(top))] {
        do for [digit = 1:9] {
            tic = digit * 10.0**power
            # gnuplot 5.2 would draw a tic that lies below the axis.
            if (tic < bottom || tic > top) { continue }
            named = (digit == 1 && power % ceil(decades / 8) == 0) || \
                (decades < 2.5 && (digit == 2 || digit == 5)) || (decades < 1 && digit == 3)
            if (named) {
                set ytics add (sprintf('%g', tic) tic)
                widest = wider(tic)
            } else {
                set ytics add ('' tic 1)
            }
        }
    }
    set yrange [bottom : top]
} else {
    unset logscale y
    top = 1.12 * top
    step = 10.0**floor(log10(top / 3))
    step = step * (top / step > 15 ? 5 : top / step > 6 ? 2 : 1)
    do for [n = 0:floor(top / step)] {
        set ytics add (sprintf('%g', n * step) n * step)
        widest = wider(n * step)
    }
    set yrange [0 : top]
}

# The x axis is logarithmic. The last label of its tics must fit too.
label_width = inches(sprintf('%.0f', xs[|xs|]), font_size)
left = edge + line_height + widest + 0.15
right = panel_width - edge - (label_width > 0.2 ? label_width / 2 - 0.05 : 0.05)
set lmargin at screen x_at(left)
set rmargin at screen x_at(right)
set logscale x
set label x_label at screen x_at((left + right) / 2), below_tics center noenhanced
set label y_label at screen x_at(edge + 0.06), y_at(above_plot + plot_height / 2) \
    center rotate by 90 noenhanced
