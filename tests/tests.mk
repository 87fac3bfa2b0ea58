# tests/test_*.c and tests/test_*.sh are `make check`; tests/long_* are `make check-long`;
# tests/benchmark_* are `make benchmark`. tests/support/*.c is linked into every C program here.
TEST_SUPPORT := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/support/*.c))
programs = $(patsubst %.c,$(BUILD)/%,$(wildcard tests/$(1)_*.c)) $(wildcard tests/$(1)_*.sh)
TESTS := $(call programs,test)
LONG_TESTS := $(call programs,long)
BENCHMARKS := $(call programs,benchmark)
TEST_BINARIES := $(filter $(BUILD)/%,$(TESTS) $(LONG_TESTS) $(BENCHMARKS))

$(BUILD)/tests/%.o: ALL_CFLAGS += $(call system_cflags,cmocka)

$(TEST_BINARIES): %: %.o $(TEST_SUPPORT) $(ARCHIVE)
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS) $(shell $(PKG_CONFIG) --libs cmocka)

run_tests = MUCA_BENCH=$(abspath $(PROGRAM)) BUILD=$(abspath $(BUILD)) tests/run $(1)

.PHONY: check check-long benchmark
check: $(PROGRAM) $(TESTS)
	@$(call run_tests,$(TESTS))
check-long: $(PROGRAM) $(LONG_TESTS)
	@$(call run_tests,--serial $(LONG_TESTS))
benchmark: $(PROGRAM) $(BENCHMARKS)
	@$(call run_tests,--serial $(BENCHMARKS))

-include $(TEST_BINARIES:=.d) $(TEST_SUPPORT:.o=.d)
