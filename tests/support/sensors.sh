# shellcheck shell=bash
# Tuning on an imitated NVIDIA card, with the shim as its NVML. Source it in place of lib.sh.
source tests/support/imitated.sh

export MUCA_BENCH_SENSORS=$tmp/sensors
mkdir "$MUCA_BENCH_SENSORS"
ln -s /proc "$MUCA_BENCH_SENSORS/proc"
ln -s "$BUILD/tests/shim.so" "$MUCA_BENCH_SENSORS/libnvidia-ml.so.1"
