# shellcheck shell=bash
# For tests of heisenberg2d. Source it in place of lib.sh.
source tests/support/simulate.sh

# assert_series FOLDER LARGEST_ERROR: at every temperature of a simulation, the energy lies within
# four errors of the high-temperature series, and its error is no larger than that.
assert_series() {
    numbers "$1/thermo.csv" beta energy energy_error | LC_ALL=C awk -v largest="$2" '
        {
            b = $1; energy = $2; error = $3
            series = -2 * (b / 3 + 7 * b^3 / 135 - 8 * b^5 / 2835 - 3439 * b^7 / 1913625)
            printf "beta %g: %.6f +- %.6f, series %.6f\n", b, energy, error, series
            bad += !(error > 0 && error <= largest && (energy - series)^2 <= 16 * error^2)
        }
        END { exit bad || NR == 0 }' || fail "$1 does not follow the series"
}
