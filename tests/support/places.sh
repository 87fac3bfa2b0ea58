# shellcheck shell=bash
# Where tests find things. Sourced from the repository root, before the cache folder is replaced.
export MUCA_BENCH=${MUCA_BENCH:-$PWD/muca-bench}
export BUILD=${BUILD:-$PWD/build}
# The conda prefix that holds Intel's CPU runtime. tools/setup puts it here.
export INTEL_OPENCL=${INTEL_OPENCL:-${XDG_CACHE_HOME:-$HOME/.cache}/muca-bench/intel-opencl}
