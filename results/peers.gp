# Draws the peer benchmark. scripts/results sets `data` to a file of labels, ratios and floors.
set terminal pngcairo size 900,560 font 'DejaVu Sans,11' noenhanced
set title "RK4: the peer's time over ours"
set border 3 linecolor rgb '#555555'
set tics nomirror out scale 0.5,0
set logscale x
set xrange [0.8:60]
set xtics (1, 1.5, 2, 3, 5, 7, 10, 20)
set yrange [14.7:-0.7]
set grid xtics linetype 1 linecolor rgb '#E8E8E8'
set key below right
plot data using 2:0:($2 < 1 ? $2 : 1):($2 < 1 ? 1 : $2):($0 - 0.35):($0 + 0.35):ytic(1) with boxxyerror fillstyle solid noborder linecolor rgb '#CC79A7' notitle, \
     data using ($2 > $3 ? $2 : $3):0:(sprintf('%.2f', $2)) with labels left offset 2,0 notitle, \
     data using ($3 > 0 ? $3 : NaN):0 with points pointtype 13 linecolor rgb '#000000' title 'our floor'
