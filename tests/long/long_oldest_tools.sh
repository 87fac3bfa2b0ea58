#!/usr/bin/env bash
# The program builds and works with RHEL 8's tools and libraries, as conda-forge has them.
source tests/support/lib.sh
source tests/support/conda.sh

conda_prefix rhel8 gcc_linux-64=8.5 sysroot_linux-64=2.28 make=4.2.1 bash=4.4 pkg-config glib=2.56 \
    jansson=2.14 yaml=0.1.7 gmp=6.1.2 libhwloc=2.4 ocl-icd opencl-headers

# Random123 alone, without the system's other headers.
# shellcheck disable=SC2016
run 0 env MAKEFLAGS= make -s MPICC= --eval 'where: ; @echo $(RANDOM123)' where
mkdir "$tmp/include"
ln -s "$(<"$out")/Random123" "$tmp/include"

export PATH=$prefix/bin:$PATH MAKEFLAGS='' PKG_CONFIG_LIBDIR=$prefix/lib/pkgconfig PKG_CONFIG_PATH=''
export OCL_ICD_VENDORS=${OCL_ICD_VENDORS:-/etc/OpenCL/vendors}
program=$tmp/muca-bench
run 0 make -s -j2 BUILD="$tmp/build" PROGRAM="$program" CC=x86_64-conda-linux-gnu-gcc MPICC= \
    CPPFLAGS=-Werror LDFLAGS="-Wl,-rpath,$prefix/lib" RANDOM123="$tmp/include"
assert_equal '' "$(<"$err")"
run 0 ldd "$program"
assert_has "$out" "$prefix/lib/libglib-2.0.so"
assert_has "$out" "$prefix/lib/libgmp.so"
run 0 "$program" configs/quick.yaml --out "$tmp/quick"
assert_true "$(numbers "$tmp/quick/best.csv" ns_per_flip) > 0"
for test in tests/bench/test_best.sh tests/physics/test_exact.sh; do
    MUCA_BENCH=$program run 0 bash "$test"
done
