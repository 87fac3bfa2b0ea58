# `make` builds ./muca-bench and the library, and installs nothing; see docs/install.md.
# Libraries are found through pkg-config; tools/dependencies has their oldest versions.
PACKAGES := glib-2.0 jansson yaml-0.1 hwloc
SYSTEM := $(shell uname -s)
SYSTEM_CFLAGS :=
ifeq ($(SYSTEM),Darwin)
SYSTEM_CFLAGS := -D_DARWIN_C_SOURCE -DCL_SILENCE_DEPRECATION
OPENCL_LIBS ?= -framework OpenCL
endif
PACKAGES += $(if $(OPENCL_LIBS),,OpenCL)
PKG_CONFIG ?= pkg-config
# GMP has had a pkg-config file only since 6.2.
GMP_LIBS := $(if $(shell $(PKG_CONFIG) --modversion gmp 2>/dev/null),,-lgmp)
PACKAGES += $(if $(GMP_LIBS),,gmp)
# `make clean` deletes these two, so only the command line may change them, and never the environment.
BUILD := build
PROGRAM := muca-bench
CFLAGS ?= -O2 -g

system_cflags = $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(1)))

# Random123 has no pkg-config file: look beside the libraries that do.
RANDOM123 ?= $(patsubst %/Random123/philox.h,%,$(firstword $(wildcard $(addsuffix \
    /Random123/philox.h,$(subst :, ,$(CPATH)) $(CONDA_PREFIX)/include \
    $(shell $(PKG_CONFIG) --variable=includedir hwloc 2>/dev/null) /usr/local/include /usr/include))))

WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wvla
# The same objects make the shared library, which keeps only what its public functions reach.
SHAREABLE := -fPIC -fvisibility=hidden -ffunction-sections -fdata-sections
# With these, the compiler warns of whatever GLib has gained since its oldest version that we support.
OLDEST_GLIB := -DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_56 -DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_56
PACKAGE_CFLAGS := $(call system_cflags,$(PACKAGES) 2>/dev/null) $(OPENCL_CFLAGS) $(OLDEST_GLIB)
# Without -ffp-contract=off, thresholds would depend on the compiler's use of fused multiply-add.
ALL_CFLAGS = -std=c11 -ffp-contract=off -D_XOPEN_SOURCE=700 -DCL_TARGET_OPENCL_VERSION=120 -I. \
    $(SYSTEM_CFLAGS) $(SHAREABLE) $(PACKAGE_CFLAGS) -idirafter $(RANDOM123) $(WARNINGS) \
    $(CPPFLAGS) $(CFLAGS)
LIBS := $(shell $(PKG_CONFIG) --libs $(PACKAGES) 2>/dev/null) $(GMP_LIBS) $(OPENCL_LIBS) -lm -ldl -pthread

files_in = $(sort $(shell find $(1) -type f -name '$(2)' ! -name '.*'))
# The program is linked with one of the files that know of MPI; see mpi.mk.
SOURCES := $(filter-out engine/parallel/mpi/%,$(call files_in,engine physics kernels bench library,*.c))
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o) $(BUILD)/embedded.o
ARCHIVE := $(BUILD)/everything.a

# The kernels, with the headers that they include and those that these include.
headers_of = $(shell sed -n 's|^. *include "\(.*\.h\)".*|\1|p' $(1))
KERNELS := $(call files_in,kernels,*.cl) library/muca-bench.cl
KERNEL_HEADERS := $(call headers_of,$(KERNELS))
EMBEDDED := $(sort $(filter kernels/%,$(KERNELS)) $(KERNEL_HEADERS) \
    $(call headers_of,$(KERNEL_HEADERS)) $(wildcard variants/*.yaml configs/*.yaml plot/*.gp \
    bench/report/*/*.css bench/report/*/*.js bench/report/*/*.in bench/cli/templates/* \
    cuda/*.cu))
EMBEDDED_RANDOM123 := $(addprefix Random123/,philox.h threefry.h u01fixedpt.h array.h features/compilerfeatures.h \
    features/openclfeatures.h features/sse.h)

.DELETE_ON_ERROR:
.PHONY: all clean dependencies lint
all: $(PROGRAM)

check_libraries = PKG_CONFIG='$(PKG_CONFIG)' RANDOM123='$(RANDOM123)' tools/dependencies $(1) -- \
    $(CC) $(PACKAGE_CFLAGS) $(CPPFLAGS) $(CFLAGS)
dependencies:
	@$(call check_libraries,$(sort $(PACKAGES) gmp) Random123)

include engine/parallel/mpi/mpi.mk

$(ARCHIVE): $(filter-out $(BUILD)/bench/cli/main.o,$(OBJECTS))
	@rm -f $@
	@$(AR) qcs $@ $^

$(BUILD)/%.o: %.c Makefile | dependencies
	@mkdir -p $(@D)
	@echo "CC $<"
	@$(CC) $(ALL_CFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/embedded.c: tools/embed Makefile $(EMBEDDED) library/muca-bench.cl | dependencies
	@mkdir -p $(@D)
	@tools/embed $(foreach f,$(EMBEDDED),$(f)=$(f)) muca-bench.cl=library/muca-bench.cl \
	    $(foreach f,$(EMBEDDED_RANDOM123),$(f)=$(RANDOM123)/$(f)) >$@

$(BUILD)/embedded.o: $(BUILD)/embedded.c
	@$(CC) $(ALL_CFLAGS) -c -o $@ $<

# `make lint FILES='a.c b.sh'` checks only those.
FILES :=
lint: | dependencies
	@TIDY_FLAGS='$(ALL_CFLAGS) -Ilibrary -Itests/shim/cuda $(call system_cflags,cmocka) $(MPI_INCLUDES)' tools/lint $(FILES)

clean:
	rm -rf '$(BUILD)'
	rm -f '$(PROGRAM)' '$(PROGRAM)-cuda'

include install.mk
-include cuda/cuda.mk
-include tests/tests.mk
-include tests/fuzz/fuzz.mk
-include $(OBJECTS:.o=.d)
