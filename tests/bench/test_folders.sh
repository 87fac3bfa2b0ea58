#!/usr/bin/env bash
# What is made from tuning runs replaces no file of the user's, and mixes no runs.
source tests/support/lib.sh
source tests/support/journal.sh
source tests/support/folders.sh

journal "$tmp/A" name=Alpha
journal "$tmp/B" name=Beta sizes=8

# Its own files are replaced in silence, also once the folder has moved.
run 0 without_gnuplot bench report "$tmp/A"
mv "$tmp/A" "$tmp/moved"
run 0 without_gnuplot bench report "$tmp/moved" --columns 2
assert_nothing_aside "$tmp/moved"
assert_has "$tmp/moved/figures/scaling.gp" "columns = 2"
mv "$tmp/moved" "$tmp/A"

paper=$tmp/paper
plant "$paper" figures/scaling.pdf figures/photo.png tables/summary.tex
ln -s "$tmp/A/journal.jsonl" "$paper/best.csv"
run 0 without_gnuplot bench report "$tmp/A" --out "$paper"
assert_has "$err" "aside to $paper/set-aside-1"
assert_planted "$paper/set-aside-1" figures/scaling.pdf tables/summary.tex
assert test -L "$paper/set-aside-1/best.csv"

echo '# mine' >>"$paper/figures/knobs.gp"
run 0 without_gnuplot bench report "$tmp/A" --out "$paper"
assert_equal "$paper/set-aside-2/figures/knobs.gp" "$(find "$paper/set-aside-2" -type f)"
assert_has "$paper/set-aside-2/figures/knobs.gp" '# mine'

# Another run's report moves aside whole, whether or not the manifest is there.
cp -r "$paper" "$tmp/unlisted"
rm "$tmp/unlisted/.muca-bench.files"
for folder in "$paper" "$tmp/unlisted"; do
    run 0 without_gnuplot bench report "$tmp/B" --out "$folder"
    assert_equal "" "$(grep -rl Alpha --exclude-dir='set-aside-*' "$folder" || true)"
    assert cmp "$tmp/A/best.csv" "$folder/set-aside-3/best.csv"
    assert_has "$folder/set-aside-3/figures/scaling.csv" Alpha
    assert_planted "$folder" figures/photo.png
done

# A kill after a file is listed and before it is written, and another within a line of the list.
cp "$paper/figures/knobs.gp" "$tmp/before"
old=$(sha256sum <"$tmp/before" | cut -c1-64)
grep "$old" "$paper/.muca-bench.files" | tail -n 1 |
    sed 's/"sha256":/"sha256":"0","replaces":/' >"$tmp/entry"
printf '\n%s\n{"name":"fig' "$(<"$tmp/entry")" >>"$paper/.muca-bench.files"
run 0 without_gnuplot bench report "$tmp/B" --out "$paper"
assert test ! -e "$paper/set-aside-4"
assert_true "$(wc -l <"$paper/.muca-bench.files") < 400"

# A manifest reaches nothing outside its folder, and a newer one is refused.
sed 's|figures/knobs.gp|../before|' "$tmp/entry" | cat <(echo) - >>"$paper/.muca-bench.files"
run 0 without_gnuplot bench report "$tmp/B" --out "$paper"
assert test -s "$tmp/before"
sed -i '1s/1/2/' "$paper/.muca-bench.files"
run 2 bench report "$tmp/B" --out "$paper"
assert_has "$err" "has format 2"

# The folder of a run takes nothing of another.
for marker in scaling.json simulation.json journal.jsonl; do
    plant "$tmp/of-$marker" "$marker" report.html
    for command in report best export; do
        run 2 bench "$command" "$tmp/A" --out "$tmp/of-$marker"
        assert_has "$err" "holds a run of its own"
    done
    run 2 bench compare "$tmp/A" "$tmp/B" --out "$tmp/of-$marker"
    assert_planted "$tmp/of-$marker" report.html
done
cp "$tmp/B/journal.jsonl" "$tmp/A/other.jsonl"
run 2 bench report "$tmp/A/other.jsonl"
run 0 bench compare "$tmp/B" "$tmp/A" --out "$tmp/A"
assert_nothing_aside "$tmp/A"

plant "$tmp/source" best.h tables/comparison.tex
run 0 bench best "$tmp/A" --format header --out "$tmp/source"
run 0 bench best "$tmp/A" --format json --out "$tmp/source"
run 0 bench compare "$tmp/A" "$tmp/B" --out "$tmp/source"
assert_planted "$tmp/source/set-aside-1" best.h
assert_planted "$tmp/source/set-aside-2" tables/comparison.tex
assert_has "$tmp/source/best.h" Alpha
run 0 bench best "$tmp/B" --format json --out "$tmp/source"
assert_has "$tmp/source/set-aside-3/best.h" Alpha

run 0 bench export "$tmp/A" -L 8 --out "$tmp/spaces"
run 0 bench export "$tmp/A" -L 16 --out "$tmp/spaces"
assert_nothing_aside "$tmp/spaces"
run 0 bench export "$tmp/B" --out "$tmp/spaces"
assert_equal "1 2" "$(find "$tmp/spaces" -name 'beta*' | wc -l) $(find "$tmp/spaces/set-aside-1" -name 'alpha*' | wc -l)"

# Images are the run's too, until they are edited.
need gnuplot
journal "$tmp/small" sizes=8
run 0 bench report "$tmp/small"
plant "$tmp/small" figures/knobs.png
run 0 without_gnuplot bench report "$tmp/small"
assert_equal "$tmp/small/set-aside-1/figures/knobs.png" "$(find "$tmp/small" -name '*.png' -o -name '*.svg')"
