# The files test_* are `make check`, those in tests/long `make check-long`, and those in
# tests/performance `make benchmark`. tests/support/*.c is linked into every C program here.
TEST_SUPPORT := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/support/*.c))
programs = $(patsubst %.c,$(BUILD)/%,$(call files_in,tests,$(1)_*.c)) $(call files_in,tests,$(1)_*.sh)
LEFT_OUT :=
TESTS := $(filter-out $(addprefix %/,$(LEFT_OUT)),$(call programs,test))
# These start first, so that no core is idle while the last test ends.
SLOWEST := $(filter %_variants.sh %_runs.sh %_resume.sh %/test_blume_capel.sh,$(TESTS))
LONG_TESTS := $(call programs,long)
BENCHMARKS := $(call programs,benchmark)
# Programs that test scripts run.
TEST_TOOLS := $(BUILD)/tests/tools/gpu_starts $(BUILD)/tests/tools/work_groups
TEST_TOOLS += $(BUILD)/tests/tools/blume_capel_counts
TEST_BINARIES := $(filter $(BUILD)/%,$(TESTS) $(LONG_TESTS) $(BENCHMARKS)) $(TEST_TOOLS)

.PHONY: test-dependencies
test-dependencies:
	@$(call check_libraries,cmocka)
$(TEST_SUPPORT) $(TEST_BINARIES:=.o): | test-dependencies
$(BUILD)/tests/%.o: ALL_CFLAGS += $(call system_cflags,cmocka)

$(TEST_BINARIES): %: %.o $(TEST_SUPPORT) $(ARCHIVE)
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS) $(shell $(PKG_CONFIG) --libs cmocka)

SHIM_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/shim/*.c))
SHIM := $(BUILD)/tests/shim.so
$(SHIM_OBJECTS): ALL_CFLAGS += -fvisibility=default
$(SHIM): $(SHIM_OBJECTS)
	@$(CC) $(CFLAGS) $(LDFLAGS) -shared -o $@ $^ $(shell $(PKG_CONFIG) --libs OpenCL glib-2.0) -ldl -lm
$(BUILD)/tests/engine/test_drivers: $(SHIM_OBJECTS)
$(BUILD)/tests/engine/test_drivers: LIBS += -ldl

# A cluster's file systems and MPI libraries, to be preloaded.
$(BUILD)/tests/cluster.so: tests/shim/compute_node/imitation.c
	@mkdir -p $(@D)
	@$(CC) $(ALL_CFLAGS) -fvisibility=default $(LDFLAGS) -shared -o $@ $< -ldl -pthread
check check-long test-programs: $(BUILD)/tests/cluster.so

# The program without MPI, and with each of Debian's two that is installed.
MPI_PROGRAMS := $(addprefix $(BUILD)/tests/muca-bench-,plain \
    $(foreach mpi,openmpi mpich,$(if $(shell command -v mpicc.$(mpi) 2>/dev/null),$(mpi))))
$(MPI_PROGRAMS): $(BUILD)/tests/muca-bench-%: $(PROGRAM_PARTS)
	@mkdir -p $(@D)
	@$(call link_program,$(if $(filter-out plain,$*),mpicc.$*))
check check-long benchmark test-programs: $(MPI_PROGRAMS)

run_tests = MUCA_BENCH=$(abspath $(PROGRAM)) BUILD=$(abspath $(BUILD)) tests/run $(1)

.PHONY: check check-long benchmark test-programs check-sanitized
check: $(PROGRAM) $(SHIM) $(TEST_TOOLS) $(TESTS)
	@$(call run_tests,$(SLOWEST) $(filter-out $(SLOWEST),$(TESTS)))
check-long: $(PROGRAM) $(SHIM) $(TEST_TOOLS) $(LONG_TESTS) \
    $(BUILD)/tests/kernels/swendsen-wang/test_cluster_labels
	@$(call run_tests,--serial $(LONG_TESTS))
benchmark: $(PROGRAM) $(SHIM) $(BENCHMARKS)
	@$(call run_tests,--serial $(BENCHMARKS))
# The tests of installing take these as they are.
check test-programs: $(if $(findstring -fsanitize,$(CFLAGS)),,$(LIBRARY) $(MAN_PAGE))

# Static analysis of the GPU starting variants: what AMD's compiler and Oclgrind make of them.
.PHONY: gpu-analysis
gpu-analysis: $(PROGRAM) $(TEST_TOOLS)
	@BUILD=$(BUILD) tools/amd-resources 16 64
	@BUILD=$(BUILD) tools/memory-operations

# Regenerates the manual's key tables.
.PHONY: docs
docs: $(BUILD)/tests/docs/test_config_page
	@$< --write

test-programs: $(PROGRAM) $(SHIM) $(TEST_BINARIES)

# `make check` again, in a build of its own, less the tests that spend their time in kernels, in
# compilers, in waiting, or in long sums over code that quicker tests also run.
UNSANITIZED := $(notdir $(filter %_variants.sh %_runs.sh,$(TESTS))) \
    test_all_devices test_amd_node.sh test_amd_scratch.sh test_blume_capel.sh test_cluster_labels \
    test_cluster_physics test_examples.sh test_first_order test_install.sh test_local_memory.sh \
    test_mpi_ranks.sh test_muca_chain test_multicanonical test_new_workload.sh test_own_kernel.sh \
    test_released_names.sh test_search test_several_devices.sh test_signals.sh test_spin_physics \
    test_spinglass test_standalone test_suspension.sh test_thresholds test_vector_physics \
    test_vendors.sh test_walltime.sh test_xy
# A sanitizer's finding exits with a status that no test expects.
check-sanitized: export ASAN_OPTIONS := exitcode=99:verify_asan_link_order=0:allocator_may_return_null=1:intercept_tls_get_addr=0
check-sanitized: export UBSAN_OPTIONS := exitcode=99:print_stacktrace=1
check-sanitized: export LSAN_OPTIONS := suppressions=$(abspath tests/leaks.supp):print_suppressions=0
# hwloc and Mesa unload their plugins, so that their leaks have no name to be suppressed by.
check-sanitized: export OCL_ICD_VENDORS := /etc/OpenCL/vendors/pocl.icd
check-sanitized: export HWLOC_PLUGINS_PATH := /dev/null
check-sanitized: export G_SLICE := always-malloc
# Intel's runtime needs a newer C++ library than the one that the sanitizers load first.
check-sanitized: export INTEL_OPENCL := none
check-sanitized:
	@$(MAKE) BUILD=$(BUILD)/sanitized PROGRAM=$(BUILD)/sanitized/muca-bench \
	    CFLAGS='-O1 -g1 -fno-omit-frame-pointer -fsanitize=address,undefined -fno-sanitize-recover=all' \
	    LEFT_OUT='$(UNSANITIZED)' check

-include $(TEST_BINARIES:=.d) $(TEST_SUPPORT:.o=.d) $(SHIM_OBJECTS:.o=.d)
