# Lays out a figure of several panels.
# Each panel has a heading, a plot, a key and a note, in that order. They are placed here, in inches,
# because gnuplot's own guess at the width of text is too small for some fonts.
note_size = 7
note_height = 1.25 * note_size / 72
edge = 0.06
across = columns == 2 && |headings| > 1 ? 2 : 1
panel_width = width / across
room = panel_width - 2 * edge

# The widths of DejaVu Sans, the widest of the usual stand-ins for Helvetica. Browsers round them up.
ems(c) = strstrt(' .,:;iljI', c) ? 0.32 : strstrt('()[]-/tfr', c) ? 0.41 : \
    strstrt('abcdeghknopqsuvxyz0123456789_', c) ? 0.63 : \
    strstrt('ABCDEFGHJKLNOPQRSTUVXYZ', c) ? 0.74 : strstrt('=+×w', c) ? 0.84 : 1
inches(text, size) = (sum [k = 1:strlen(text)] ems(text[k:k])) * 1.03 * size / 72

# The headings and then the notes, broken into lines.
texts = |headings| + |notes|
text_of(t) = t <= |headings| ? headings[t] : notes[t - |headings|]
array lines[int(sum [t = 1:texts] (2 + strlen(text_of(t)) / 10))]
array first_line[texts + 1]
line = 1
do for [t = 1:texts] {
    first_line[t] = line
    rest = text_of(t)
    size = t <= |headings| ? font_size : note_size
    while (rest ne '') {
        fit = 0
        space = 0
        used = 0
        while (fit < strlen(rest) && used <= room) {
            fit = fit + 1
            used = used + inches(rest[fit:fit], size)
            space = rest[fit:fit] eq ' ' ? fit : space
        }
        fit = used <= room ? fit : space > 1 ? space : fit - 1
        lines[line] = rest[1:fit]
        rest = rest[fit + 1:*]
        line = line + 1
    }
}
first_line[texts + 1] = line
after_notes(p) = first_line[|headings| + (p ? last_notes[p] : 0) + 1]
heading_lines = 0
note_lines = 0
larger(a, b) = a > b ? a : b
do for [p = 1:|headings|] {
    heading_lines = larger(heading_lines, first_line[p + 1] - first_line[p])
    note_lines = larger(note_lines, after_notes(p) - after_notes(p - 1))
}

# A key's entries run on like words. Lines need a longer sample than markers do.
sample(e) = exists('labels') || key_kinds[e] >= 3 ? 0.14 : key_kinds[e] ? 0.42 : 0.28
array key_x[|key_names|]
array key_row[|key_names|]
key_rows = 0
do for [p = 1:|headings|] {
    used = 0
    row = 1
    do for [e = 1:|key_names|] {
        if (key_panels[e] == p) {
            needed = sample(e) + inches(key_names[e], font_size)
            if (used > 0 && used + needed > room) { used = 0; row = row + 1 }
            key_x[e] = used
            key_row[e] = row
            used = used + needed + 0.1
            key_rows = larger(key_rows, row)
        }
    }
}

above_plot = edge + heading_lines * line_height + 0.06
if (exists('labels')) {
    above_plot = above_plot + (groups_name . labels_name eq '' ? 0 : 0.1)
    plot_height = |labels| * (0.115 + 0.017 * most_series)
} else {
    plot_height = larger(panel_width > 4 ? 2.4 : 1.8, inches(y_label, font_size))
}
above_key = above_plot + plot_height + 0.4
above_note = above_key + key_rows * line_height + 0.03
panel_height = above_note + note_lines * note_height + edge
height = panel_height * ceil(real(|headings|) / across)

# Columns of the data: 1 series, 2 x, 3 y, 4 and 5 its interval, 6 screening time, 7 winner.
# Other points are put off the plot: with NaN, gnuplot would warn of every series that has none.
only(wanted, value) = wanted ? value : 1e30
timed(i, value) = only($1 == i && $6 == 0, value)
screened(i, value) = only($1 == i && $6 == 1, value)
winning(i, value) = only($1 == i && $7 == 1 && ringed, value)
bound(c) = valid(c) ? column(c) : column(3)

# Kinds of series and of entries in a key: 0 plain, 1 baseline, 2 floor, 3 screening time, 4 winner.
point_of(kind, style) = kind == 2 ? 2 : kind == 4 ? 6 : marker(style)
dash_of(kind) = kind + 1
ring_size = 2.1
hole_size = 0.5  # an open marker is a white one on a filled one, as SVG draws outlines too faintly
