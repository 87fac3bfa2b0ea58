# shellcheck shell=bash
# For tests of spinglass. Source it in place of lib.sh.
source tests/support/lib.sh

# choose KNOB=VALUE... problem.KEY=VALUE...: fills the array `chosen` with options that leave one
# variant. What is not named has its value from here.
choose() {
    local setting
    chosen=(--set workload=spinglass)
    for setting in word=32 lanes=1 work_group=1 home=global tiles=1 order=rows "$@"; do
        [[ $setting == *.*=* ]] || setting=knobs.$setting
        chosen+=(--set "$setting")
    done
}

# racing COMMAND...: run it under Oclgrind, which reports on stderr.
racing() {
    oclgrind --data-races "$@"
}
