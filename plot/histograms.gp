# A curve per iteration, coloured by its number.
set xlabel '{/:Italic E}'
set ylabel 'visits, {/:Italic H}({/:Italic E})'
set cblabel 'iteration'
set cbrange [0:runs[|runs|] > 0 ? runs[|runs|] : 1]
set palette defined (0 '#E69F00', 1 '#56B4E9', 2 '#0072B2')
set rmargin at screen 1 - 0.8 / width
unset key
plot for [i = 1:|runs|] data \
    using 2:($1 == runs[i] && $3 > 0 ? $3 : NaN):1 with lines linewidth 0.7 linecolor palette
