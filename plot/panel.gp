# The heading, key and note of one panel. x_at and y_at take inches from its top left corner.
unset label
unset arrow
unset object
set key off
x_at(inch) = ((panel - 1) % across * panel_width + inch) / width
y_at(inch) = 1 - ((panel - 1) / across * panel_height + inch) / height
set tmargin at screen y_at(above_plot)
set bmargin at screen y_at(above_plot + plot_height)

do for [n = first_line[panel] : first_line[panel + 1] - 1] {
    set label lines[n] center noenhanced \
        at screen x_at(panel_width / 2), y_at(edge + (n - first_line[panel] + 0.4) * line_height)
}
do for [n = after_notes(panel - 1) : after_notes(panel) - 1] {
    set label lines[n] noenhanced textcolor 'gray20' font sprintf(',%g', font_scale * note_size) \
        at screen x_at(edge), y_at(above_note + (n - after_notes(panel - 1) + 0.5) * note_height)
}
do for [e = 1:|key_names|] {
    if (key_panels[e] == panel) {
        kind = key_kinds[e]
        start = edge + key_x[e]
        middle = y_at(above_key + (key_row[e] - 0.5) * line_height)
        ink = key_styles[e] ? colour(key_styles[e]) : 'gray30'
        set label key_names[e] at screen x_at(start + sample(e)), middle noenhanced
        set label '' at screen x_at(start + sample(e) / 2 - 0.02), middle point linecolor rgb ink \
            pointtype point_of(kind, key_styles[e] ? key_styles[e] : 1) \
            pointsize (kind == 4 ? ring_size : 1) * point_size
        if (kind == 3) {
            set label '' at screen x_at(start + sample(e) / 2 - 0.02), middle front \
                point linecolor 'white' pointtype marker(1) pointsize hole_size * point_size
        }
        # Only a change of width makes the SVG terminal use new dashes in the same colour.
        if (sample(e) > 0.2) {
            set arrow from screen x_at(start), middle to screen x_at(start + sample(e) - 0.04), middle \
                nohead linecolor rgb ink dashtype dash_of(kind) linewidth 1 + 0.01 * kind
        }
    }
}

below_tics = y_at(above_plot + plot_height + 0.29)
