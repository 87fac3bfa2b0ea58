#!/usr/bin/env bash
# The manual's examples work as they are written.
# tests/support/example says how far the long ones are followed. docs/own-kernel.md has its own test.
# PAGES, a regular expression, picks some pages.
source tests/support/variants.sh
source tests/support/manual.sh
need jq gnuplot
need_shim
root=$PWD
mapfile -t pages < <(pages | grep -Ee "${PAGES:-.}")

mkdir -p "$tmp"/{bin,home/cudamuca/example}
ln -s "$root/tests/support/example" "$tmp/bin/muca-bench"
PATH=$tmp/bin:$PATH

mpirun() {
    while [[ $1 != muca-bench ]]; do shift; done
    "$@"
}

./my-program() {
    [[ $* == *-DL=* ]]
}

# What the examples take for granted.
choose muca-ising2d pinned walkers=64 L=16,32 --device=cpu
cd "$tmp/home"
cp -r "$root/configs" .
cp configs/simulate-muca.yaml my.yaml
mkdir results
cp -r "$root"/results/reference-suite-* results
cp -r results/reference-suite-intel results/suite
cp -r "$root"/tests/data/formats/simulation-1/{ising2d,swendsen-wang} results
printf 'L = 16\nNUM_WORKERS = 512\nAverage time per spin flip: 0.625 nsec\n' >cudamuca/example/stats.dat
run 0 "$MUCA_BENCH" configs/amd.yaml "${sets[@]}" --set budget=1ms --set floors=false
for copy in nvidia before after quick; do
    cp -r results/amd results/$copy
done
run 0 "$MUCA_BENCH" export results/amd --format space -L 16
cp "$out" space.csv
cp -r "$root/tests/data/formats/simulation-1/muca-ising2d" results/simulate-muca
for seed in 1 2; do
    cp -r "$root/tests/data/formats/seeds-1/ladder/$seed" results/seed-$seed
done

count=0
for page in "${pages[@]}"; do
    [[ $page != ./docs/own-kernel.md ]] || continue
    cp -r "$tmp/home" "$tmp/work"
    cd "$tmp/work"
    while read -r kind block line _; do
        case $kind in
        sh) examples "$block" ;;
        yaml) ! grep -qE '^(workload|methods|suite):' "$block" || echo "muca-bench tune '$block'" ;;
        csv) echo "muca-bench replay '$block'" ;;
        esac >"$tmp/commands"
        while read -r example; do
            [[ $example != oclgrind* ]] || have_runtime oclgrind || continue
            eval "$example" </dev/null >"$out" 2>"$err" || fail "$page:$line: $example"
            count=$((count + 1))
        done <"$tmp/commands"
        cd "$tmp/work"
    done < <(blocks "$root/$page" "$tmp/blocks")
    cd "$tmp"
    rm -r work
done
echo "$count examples"
[[ -n ${PAGES:-} ]] || assert test $count -ge 50
