#!/usr/bin/env bash
# cuda/kernel.cu follows the reference's chain when it is run on the CPU, and nvcc compiles it.
source tests/support/cuda.sh

run 0 "$imitated" verify
assert_equal 24 "$(grep -c ': ok$' "$out")"

# A texture that is read one place too early, and a shared histogram without its first barrier.
plant 's/(texture, index) :/(texture, index - (index > 40)) :/; 0,/__syncthreads();/s///'
run 1 "$planted" verify
assert_equal 6 "$(grep -c 'weights=global, histogram=global: ok$' "$out")"
assert_equal 6 "$(grep -c 'weights=image2d, histogram=global: wrong: ' "$out")"
assert_equal 12 "$(grep -c 'histogram=local: wrong: wrong totals' "$out")"

SHIM_CUDA=no-driver run 1 "$imitated" verify
assert_has "$err" "no CUDA driver"
run 2 "$imitated"
assert_has "$err" "muca-bench cuda"

if ! have nvcc; then
    skip_part "nvcc is not installed"
    exit 0
fi
mkdir "$tmp/ptx"
make_there BUILD="$tmp/build" CPPFLAGS=-Werror CUDA_ARCH= "$tmp/build/cuda/"{kernel,card,walkers}.o \
    NVCCFLAGS="-Werror all-warnings -Xcompiler -Wall,-Wextra,-Werror --keep --keep-dir $tmp/ptx"
assert_equal 24 "$(grep -c '\.entry' "$tmp"/ptx/*.ptx)"

# Each kernel has the acceptance and the memories that its template arguments name.
for kind in {0,1}{0,1}{0,1}; do
    assert_equal "$kind" "$(awk -v name="ILj32ELb${kind:0:1}ELb${kind:1:1}ELb${kind:2:1}E" '
        /\.entry/ { inside = index($0, name) }
        inside { floats += /ex2\./; texture += /tex\.1d/; shared += /(atom|red)\.shared/ }
        END { printf "%d%d%d", (floats == 0), (texture > 0), (shared > 0) }' "$tmp"/ptx/*.ptx)"
done
