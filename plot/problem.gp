# Heads the figure with what was simulated.
set label heading at screen 0.5, 1 - 0.11 / height center noenhanced
set tmargin at screen 1 - 0.26 / height
