/* A Swendsen-Wang step, in the order of its launches. README.md has the method. */

#include "kernels/swendsen-wang/activate.cl"

#include "kernels/swendsen-wang/label.cl"

#include "kernels/swendsen-wang/join.cl"

#include "kernels/swendsen-wang/flip.cl"

#include "kernels/swendsen-wang/measure.cl"
