# The shared library, the man page, `make install`, `make uninstall` and `make dist`.
PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
MANDIR ?= $(PREFIX)/share/man
DOCDIR ?= $(PREFIX)/share/doc/muca-bench

VERSION := $(shell sed -n 's/.*MB_VERSION "\(.*\)"/\1/p' engine/base/version.h)
# Raise it when library/muca-bench.h changes in a way that breaks compiled programs.
ABI := 0
MAN_PAGE := $(BUILD)/muca-bench.1

ifeq ($(SYSTEM),Darwin)
LIBRARY := $(BUILD)/libmuca-bench.$(ABI).dylib
LIBRARY_FLAGS = -dynamiclib -install_name @rpath/$(@F) -Wl,-dead_strip,-dead_strip_dylibs
else
LIBRARY := $(BUILD)/libmuca-bench.so.$(ABI)
LIBRARY_FLAGS = -shared -Wl,-soname,$(@F),--gc-sections,--as-needed,--no-undefined
endif

all: $(LIBRARY) $(MAN_PAGE)

$(LIBRARY): $(filter $(BUILD)/library/%,$(OBJECTS)) $(ARCHIVE)
	@echo "LINK $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) $(LIBRARY_FLAGS) -o $@ $^ $(LIBS)

$(MAN_PAGE): docs/muca-bench.1.in tools/man-page $(PROGRAM)
	@tools/man-page $(dir $(PROGRAM))$(notdir $(PROGRAM)) <$< >$@

.PHONY: install uninstall dist
install uninstall: export PLACES = $(BINDIR):$(LIBDIR):$(INCLUDEDIR):$(MANDIR):$(DOCDIR)
install uninstall: export STAGE = $(DESTDIR)
install: all
install uninstall:
	@tools/install $@ $(VERSION) $(PROGRAM) $(LIBRARY) $(MAN_PAGE) '$(RANDOM123)'

PACKAGE := muca-bench-$(VERSION)
dist:
	@test -e .git || { echo "make dist packs a commit, so it needs a git checkout."; exit 1; }
	@git diff --quiet HEAD || echo "The package leaves out your uncommitted changes."
	git archive --prefix=$(PACKAGE)/ --output=$(PACKAGE).tar.gz HEAD
