#!/usr/bin/env bash
# No kernel uses a type name that OpenCL C 1.2 reserves (section 6.1.4). Most compilers let them pass,
# but Apple's defines some.
source tests/support/lib.sh

scalar='(u?(char|short|int|long)|float|double)'
reserved="(bool|half)[0-9]+|quad[0-9]*|complex|imaginary|(float|double)[0-9]+x[0-9]+"
reserved+="|u?long\\s+(long|double)[0-9]*|$scalar([015679]|1[0-57-9]|[2-9][0-9]|[0-9]{3,})"

# reserved_in FILE...: prints "FILE: NAME" for each use outside comments.
reserved_in() {
    local file
    for file; do
        sed -zE 's@/\*([^*]|\*+[^*/])*\*+/|//[^\n]*@ @g' "$file" |
            { grep -owE "$reserved" || true; } | sed "s|^|$file: |"
    done
}

for name in quad quad4 bool2 half8 complex imaginary float4x4 'long long' 'ulong long2' \
    'long double' uint1 float5 char32; do
    printf '/* a\n * quad */ %s a; // quad\nuint16 quads; float3 b; half *c; uint32_t d;\n' "$name" >"$tmp/a.cl"
    assert_equal "$tmp/a.cl: $name" "$(reserved_in "$tmp/a.cl")"
done

mapfile -t kernels < <(find kernels library bench examples -name '*.cl')
# shellcheck disable=SC2016
run 0 env MAKEFLAGS= make -s MPICC= --eval 'embedded: ; @printf "%s\n" $(filter %.h,$(EMBEDDED))' embedded
mapfile -t headers <"$out"
assert_true "${#kernels[@]} > 50 && ${#headers[@]} > 5"
assert_equal '' "$(reserved_in "${kernels[@]}" "${headers[@]}")"
