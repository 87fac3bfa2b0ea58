# shellcheck shell=bash
# For tests of heisenberg2d. Source it in place of lib.sh.
source tests/support/lib.sh

# choose KNOB=VALUE... problem.KEY=VALUE...: fills the array `chosen` with options that leave one
# variant. What is not named has its value from here.
choose() {
    local setting
    chosen=(--set workload=heisenberg2d)
    for setting in layout=planes memory=global work_group=1 lanes=8 depth=1 group_width=64 \
        group_height=16 "$@"; do
        [[ $setting == problem.* || $setting == simulation.* ]] || setting=knobs.$setting
        chosen+=(--set "$setting")
    done
}

# assert_series FOLDER LARGEST_ERROR: at every temperature of a simulation, the energy lies within
# four errors of the high-temperature series, and its error is no larger than that.
assert_series() {
    LC_ALL=C awk -F, -v largest="$2" '
        NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; next }
        {
            b = $at["beta"]; energy = $at["energy"]; error = $at["energy_error"]
            series = -2 * (b / 3 + 7 * b^3 / 135 - 8 * b^5 / 2835 - 3439 * b^7 / 1913625)
            printf "beta %g: %.6f +- %.6f, series %.6f\n", b, energy, error, series
            bad += !(error > 0 && error <= largest && (energy - series)^2 <= 16 * error^2)
        }
        END { exit bad || NR < 2 }' "$1/thermo.csv" || fail "$1 does not follow the series"
}
