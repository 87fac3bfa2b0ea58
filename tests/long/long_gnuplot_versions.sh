#!/usr/bin/env bash
# The tests of the figures, with conda-forge's gnuplot 5.2 and 6.0.
source tests/support/lib.sh
source tests/support/conda.sh

for version in 5.2 6.0; do
    conda_prefix "gnuplot-$version" "gnuplot=$version"
    ln -sf "$prefix/bin/gnuplot" "$tmp"
    PATH=$tmp:$PATH run 0 gnuplot --version
    assert_has "$out" "gnuplot $version"
    PATH=$tmp:$PATH run 0 bash tests/bench/test_figures.sh
done
