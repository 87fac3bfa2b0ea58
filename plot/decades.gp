# The axes that have `x_decades` or `y_decades` are logarithmic, from one power of ten to another.
# Left to themselves, gnuplot 5.2 names no tic within a decade, and 6.0 names all with one power.
do for [axis in exists('x_decades') ? 'x y' : 'y'] {
    lowest = axis eq 'x' ? x_decades[1] : y_decades[1]
    highest = axis eq 'x' ? x_decades[2] : y_decades[2]
    stride = ceil((highest - lowest) / 8.0)
    # gnuplot 5.2 leaves too little room beside the axis for a power.
    padding = axis eq 'y' && GPVAL_VERSION < 5.3 ? '  ' : ''
    tics = ''
    do for [power = lowest:highest] {
        label = power % stride ? '' : sprintf('%s10^{%d}', padding, power)
        tics = tics . sprintf(", '%s' 1e%d %d", label, power, label eq '')
        do for [digit = 2:(power < highest && stride == 1 ? 9 : 1)] {
            tics = tics . sprintf(", '' %de%d 1", digit, power)
        }
    }
    # A tic at the very end of the range may be lost to rounding.
    eval sprintf('set logscale %s; set %srange [0.9999e%d:1.0001e%d]', axis, axis, lowest, highest)
    eval sprintf('set %stics (', axis) . tics[2:*] . ')'
}
