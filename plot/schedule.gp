# The modification factor of each segment of the run, which ends at the work given.
set xlabel unit . 's so far' noenhanced
set ylabel 'ln {/:Italic f}'
unset key
plot data using 1:2 with fsteps linestyle 1
