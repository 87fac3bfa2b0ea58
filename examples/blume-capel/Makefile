# Needs an installed muca-bench: add PREFIX/lib/pkgconfig to PKG_CONFIG_PATH.
PKG_CONFIG ?= pkg-config
CFLAGS ?= -O2 -Wall -Wextra

blume-capel: blume-capel.c
	$(CC) $(CFLAGS) -o $@ $< $$($(PKG_CONFIG) --cflags --libs muca-bench) -lm \
	    -Wl,-rpath,$$($(PKG_CONFIG) --variable=libdir muca-bench)
