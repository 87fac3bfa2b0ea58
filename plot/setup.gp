# The sizes (in inches), formats and colours that all figures share.
# The key goes under the plot, where it can cover no data.
width = columns == 1 ? 3.375 : 7.0
font_size = 8
line_height = 1.3 * font_size / 72
key_columns = int(width / (0.55 + key_length * 0.62 * font_size / 72))
key_columns = key_columns < 1 ? 1 : key_columns
key_rows = ceil(real(key_entries) / key_columns)
height = width * (columns == 1 ? 0.72 : 0.42) + key_rows * line_height
if (exists('square')) { height = width * (columns == 1 ? 0.88 : 0.7) }

formats = 'svg'
if (strstrt(GPVAL_TERMINALS, 'pdfcairo')) { formats = formats . ' pdf' }
if (strstrt(GPVAL_TERMINALS, 'pngcairo')) { formats = formats . ' png' }

# Okabe and Ito's colour-blind-safe palette.
colour(i) = word('#0072B2 #E69F00 #009E73 #D55E00 #CC79A7 #56B4E9 #000000', (i - 1) % 7 + 1)
marker(i) = int(word('7 5 9 13 11 15', (i - 1) % 6 + 1))

# The value, in the rows of series i (the first column); other rows are passed over.
of_series(i, value) = column(1) == i ? value : NaN
