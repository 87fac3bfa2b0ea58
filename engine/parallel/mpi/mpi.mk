# MPI is used if its compiler wrapper works. `make MPICC=mpicc.mpich` chooses one, `make MPICC=` none.
# It must link with our compiler: the system's MPI does not with conda's.
mpi_works = $(shell echo 'int main(void) { return MPI_Init(0, 0); }' | OMPI_CC='$(CC)' MPICH_CC='$(CC)' \
    $(1) $(LDFLAGS) -include mpi.h -o /dev/null -x c - -x none >/dev/null 2>&1 && echo $(1))
ifeq ($(origin MPICC),undefined)
MPICC := $(call mpi_works,mpicc)
endif

# One file knows of MPI. The wrappers of Open MPI and MPICH are told to call our compiler.
mpi_cc = $(if $(1),OMPI_CC='$(CC)' MPICH_CC='$(CC)' $(1),$(CC))
mpi_source = engine/parallel/mpi/$(if $(1),mpi,none).c
MPI_INCLUDES = $(patsubst -I%,-isystem %,$(filter -I%,$(shell $(or $(MPICC),mpicc) -show 2>/dev/null)))

# link_program WRAPPER
link_program = $(call mpi_cc,$(1)) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $(call mpi_source,$(1)) \
    $(BUILD)/bench/cli/main.o $(ARCHIVE) $(LIBS)
PROGRAM_PARTS = $(BUILD)/bench/cli/main.o $(ARCHIVE) $(wildcard engine/parallel/mpi/*)

# It changes when the choice does, so that the program is linked again.
$(BUILD)/mpi-choice: FORCE
	@mkdir -p $(@D)
	@echo '$(MPICC) $(shell $(or $(MPICC),true) -show 2>/dev/null)' >$@.new
	@if cmp -s $@.new $@; then rm $@.new; else mv $@.new $@; fi
.PHONY: FORCE

$(PROGRAM): $(PROGRAM_PARTS) $(BUILD)/mpi-choice
	@echo "LINK $@ $(if $(MPICC),with $(MPICC),without MPI)"
	@$(call link_program,$(MPICC))
