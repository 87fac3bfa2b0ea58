#!/usr/bin/env bash
# What compute nodes often have: a home that cannot be written, and an unlimited stack.
source tests/support/simulate.sh
source tests/support/journal.sh
have_runtime pocl || exit 77
export OCL_ICD_VENDORS=/etc/OpenCL/vendors/pocl.icd

# Not even root can make a folder in a file.
touch "$tmp/file"
mkdir "$tmp/scratch"
homeless=(env -u XDG_CACHE_HOME -u XDG_DATA_HOME -u POCL_CACHE_DIR -u MESA_SHADER_CACHE_DIR
    HOME="$tmp/file/home" TMPDIR="$tmp/scratch")
litter() {
    find "$tmp/scratch" -mindepth 1 -maxdepth 1
}

pin work_group=1
small=(simulate configs/simulate-muca.yaml --set problem.L=4 --set problem.walkers=64
    --set simulation.production=2e6 --set compile_deadline=10m --no-figures "${variant[@]}")
run 0 "$MUCA_BENCH" "${small[@]}" --out "$tmp/usual"
run 0 "${homeless[@]}" "$MUCA_BENCH" "${small[@]}" --set 'knobs.work_group=[1,2]' --out "$tmp/homeless"
assert_matches "$err" "the winner is not stored.*Set XDG_DATA_HOME"
assert cmp "$tmp"/{usual,homeless}/dos.csv
assert_equal "" "$(litter)"

run 0 "${homeless[@]}" HOME="$tmp" POCL_CACHE_DIR="$tmp/file/pocl" "$MUCA_BENCH" devices --device pocl
assert_equal "" "$(litter)"

# A killed run leaves nothing either.
"${homeless[@]}" "$MUCA_BENCH" "${small[@]}" --set simulation.production=1e13 --out "$tmp/killed" \
    >"$out" 2>"$err" &
until [[ $(find "$tmp/scratch" -name kcache) ]] || ! kill -0 $!; do sleep 0.05; done
assert kill -KILL $!
wait $! 2>/dev/null || true
deadline=$((SECONDS + 60))
while [[ $(litter) ]] && ((SECONDS < deadline)); do sleep 0.05; done
assert_equal "" "$(litter)"

# With nowhere to write at all, the cause is named.
run 1 "${homeless[@]}" TMPDIR="$tmp/file" "$MUCA_BENCH" devices
assert_has "$err" "Set POCL_CACHE_DIR"
assert_lacks "$err" Install

# Exact tables in a read-only cache are still read. Root is held back only by a mount.
run 0 "$MUCA_BENCH" exact 4
journal "$XDG_CACHE_HOME/tuned"
chmod -R a-w "$XDG_CACHE_HOME"
# shellcheck disable=SC2016
mounted=(unshare -m bash -c 'mount --bind -o ro "$0" "$0" && exec "$@"' "$XDG_CACHE_HOME")
[[ -w $XDG_CACHE_HOME ]] || mounted=(env)
if "${mounted[@]}" true 2>/dev/null; then
    run 0 "${mounted[@]}" "$MUCA_BENCH" exact 4
    assert_lacks "$err" "not cached"
    run 0 "${mounted[@]}" "$MUCA_BENCH" exact 6
    assert_has "$err" "not cached"
    run 1 "${mounted[@]}" "$MUCA_BENCH" report "$XDG_CACHE_HOME/tuned"
    assert_matches "$err" "cannot write in the folder .* Choose another with --out"
else
    skip_part "no folder can be made read-only"
fi
chmod -R u+w "$XDG_CACHE_HOME"

# This variant keeps 2.4 MiB on the stack of a thread, to which glibc would give 2 MiB.
if (ulimit -s unlimited) 2>/dev/null; then
    pin histogram=private counting=quads work_group=1
    ulimit -s unlimited
    run 0 "$MUCA_BENCH" verify configs/quick.yaml --set problem.L=72 --set problem.walkers=8 \
        --set compile_deadline=10m "${variant[@]}"
else
    skip_part "the stack's limit cannot be lifted"
fi
