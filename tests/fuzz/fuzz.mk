# `make fuzz` runs each tests/fuzz/<name>.c under libFuzzer and the sanitizers; it needs clang.
# A harness starts from tests/fuzz/seeds/<name>/. Findings are left in $(BUILD)/fuzz/.
FUZZERS := $(basename $(notdir $(wildcard tests/fuzz/*.c)))
FUZZ_SECONDS := 20
FUZZ_PROGRAMS := $(FUZZERS:%=$(BUILD)/tests/fuzz/%)

.PHONY: fuzz run-fuzzers
fuzz:
	@$(MAKE) BUILD=$(BUILD)/fuzz CC=clang run-fuzzers \
	    CFLAGS='-O1 -g -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all'

$(FUZZ_PROGRAMS): %: %.o $(ARCHIVE)
	@$(CC) $(CFLAGS) -fsanitize=fuzzer $(LDFLAGS) -o $@ $^ $(LIBS)

run-fuzzers: $(FUZZ_PROGRAMS)
	@set -e; for name in $(FUZZERS); do \
	    echo "FUZZ $$name"; \
	    mkdir -p $(BUILD)/corpus/$$name; \
	    G_SLICE=always-malloc G_DEBUG=fatal-criticals $(BUILD)/tests/fuzz/$$name -verbosity=0 \
	        -print_final_stats=1 -print_funcs=0 -timeout=20 -max_total_time=$(FUZZ_SECONDS) \
	        -artifact_prefix=$(BUILD)/$$name- $(BUILD)/corpus/$$name tests/fuzz/seeds/$$name; \
	done

-include $(FUZZ_PROGRAMS:=.d)
