#!/usr/bin/env bash
# cuda/kernel.cu follows the reference's chain when it is run on the CPU, and nvcc compiles it.
source tests/support/cuda.sh

run 0 "$imitated" verify
assert_equal 24 "$(grep -c ': ok$' "$out")"

# A texture that is read one place too early, and a shared histogram without its first barrier.
# Only L = 8 is built.
plant 's/(texture, index) :/(texture, index - (index > 20 \&\& index < 60)) :/; 0,/__syncthreads();/s///
    /^    VARIANTS/s/VARIANTS(\(16\|32\), [a-z]*),//g'
run 1 "$planted" verify
assert_equal 2 "$(grep -c 'weights=global, histogram=global: ok$' "$out")"
assert_equal 2 "$(grep -c 'weights=image2d, histogram=global: wrong: ' "$out")"
assert_equal 4 "$(grep -c 'histogram=local: wrong: wrong totals' "$out")"

SHIM_CUDA=no-driver run 1 "$imitated" verify
assert_has "$err" "no CUDA driver"
run 2 "$imitated"
assert_has "$err" "muca-bench cuda"

if ! have nvcc; then
    skip_part "nvcc is not installed"
    exit 0
fi
make_there BUILD="$tmp/build" CPPFLAGS=-Werror CFLAGS=-O0 "$tmp/build/cuda/"{card,walkers}.o
# Only L = 32 is compiled here, and every L in tests/long/long_cuda.sh.
sed '/^    VARIANTS/s/VARIANTS(\(8\|16\), [a-z]*),//g' cuda/kernel.cu >"$tmp/kernel.cu"
run 0 nvcc -Werror all-warnings -Wno-deprecated-gpu-targets -I. -I"${RANDOM123:-.}" -ptx \
    -o "$tmp/kernel.ptx" "$tmp/kernel.cu"
assert_equal 8 "$(grep -c '\.entry' "$tmp/kernel.ptx")"

# Each kernel has the acceptance and the memories that its template arguments name.
for kind in {0,1}{0,1}{0,1}; do
    assert_equal "$kind" "$(awk -v name="ILj32ELb${kind:0:1}ELb${kind:1:1}ELb${kind:2:1}E" '
        /\.entry/ { inside = index($0, name) }
        inside { floats += /ex2\./; texture += /tex\.1d/; shared += /(atom|red)\.shared/ }
        END { printf "%d%d%d", (floats == 0), (texture > 0), (shared > 0) }' "$tmp/kernel.ptx")"
done
