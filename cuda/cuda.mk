# The CUDA program; see docs/cuda.md. `make` builds it if it finds nvcc, and only says so if that
# fails. `make cuda` insists. `make NVCC=/path/to/nvcc` chooses a compiler, and `make NVCC=` none.
ifeq ($(origin NVCC),undefined)
NVCC := $(shell command -v nvcc 2>/dev/null)
endif
CUDA_PROGRAM := $(PROGRAM)-cuda
CUDA_SOURCES := $(wildcard cuda/*.c)
CUDA_OBJECTS := $(BUILD)/cuda/kernel.o $(CUDA_SOURCES:%.c=$(BUILD)/%.o)

# Machine code for every generation of cards that nvcc knows, and PTX for later ones. Before CUDA
# 11.5 there is no such option, and the driver compiles the PTX of nvcc's default architecture.
CUDA_ARCH = $(findstring all-major,$(shell $(NVCC) --help))
NVCCFLAGS :=
nvcc_threads = $(if $(findstring --threads,$(shell $(NVCC) --help)),--threads 0)

# The folders that nvcc would pass to the host's compiler as its INCLUDES or LIBRARIES.
nvcc_folders = $(shell $(NVCC) $(NVCCFLAGS) --dryrun -c cuda/kernel.cu 2>&1 | sed -n 's/^.. $(1)=//p')
$(BUILD)/cuda/%.o: ALL_CFLAGS += $(subst "-I,-isystem ",$(call nvcc_folders,INCLUDES))

KERNEL_CU := cuda/kernel.cu cuda/kernel.h physics/random/stream.h cuda/cuda.mk
$(BUILD)/cuda/kernel.o: $(KERNEL_CU) | dependencies
	@mkdir -p $(@D)
	@echo "NVCC $<"
	@$(NVCC) $(addprefix -arch=,$(CUDA_ARCH)) $(nvcc_threads) -I. \
	    -Xcompiler -fPIC,-idirafter,$(RANDOM123) $(NVCCFLAGS) -c -o $@ $<

$(CUDA_PROGRAM): $(CUDA_OBJECTS) $(ARCHIVE)
	@echo "LINK $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS) $(call nvcc_folders,LIBRARIES) -lcudart_static \
	    -lstdc++ -ldl -lrt

.PHONY: cuda
cuda: $(if $(NVCC),$(CUDA_PROGRAM))
	@test -n '$(NVCC)' || { echo "There is no nvcc. Put it in PATH, or name it with NVCC=."; exit 1; }

# The log is also the mark of the last attempt, so that a failure is not repeated by every `make`.
# `make -n` would run this recipe too, as it calls make.
DRY_RUN := $(findstring n,$(firstword -$(MAKEFLAGS)))
all: $(if $(NVCC),$(if $(DRY_RUN)$(filter cuda,$(MAKECMDGOALS)),,$(BUILD)/cuda.log))
$(BUILD)/cuda.log: $(wildcard cuda/*) $(ARCHIVE)
	@echo "CUDA $(CUDA_PROGRAM)"
	@$(MAKE) -s cuda >$@ 2>&1 || { rm -f '$(CUDA_PROGRAM)'; echo \
	    "Only $(CUDA_PROGRAM) could not be built, so 'muca-bench cuda' will time OpenCL alone. See $@"; }

-include $(CUDA_OBJECTS:.o=.d)

# For the tests: the same program on an imitation of CUDA, which needs only a C++ compiler. Another
# IMITATED_KERNEL and IMITATED_CUDA give a program with a planted bug.
IMITATED_KERNEL := cuda/kernel.cu
IMITATED_CUDA := $(BUILD)/tests/muca-bench-cuda
IMITATED_OBJECTS := $(CUDA_SOURCES:%.c=$(BUILD)/tests/imitated/%.o) $(BUILD)/tests/shim/cuda/runtime.o
$(BUILD)/tests/imitated/%.o: %.c Makefile | dependencies
	@mkdir -p $(@D)
	@$(CC) -Itests/shim/cuda $(ALL_CFLAGS) -MMD -MP -c -o $@ $<

$(IMITATED_CUDA).o: $(IMITATED_KERNEL) $(KERNEL_CU) $(wildcard tests/shim/cuda/*.h)
	@mkdir -p $(@D)
	@$(CXX) -x c++ -include tests/shim/cuda/language.h -I. -idirafter $(RANDOM123) -fPIC \
	    -ffp-contract=off -DR123_USE_SSE=0 -Wall -Wextra -Wno-unknown-pragmas $(CPPFLAGS) -O1 -c -o $@ $<

$(IMITATED_CUDA): $(IMITATED_CUDA).o $(IMITATED_OBJECTS) $(ARCHIVE)
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS) -lstdc++
check check-long test-programs: $(if $(shell command -v $(CXX) 2>/dev/null),$(IMITATED_CUDA))

-include $(IMITATED_OBJECTS:.o=.d)
