#include "engine/parallel/mpi_launcher.h"

#include <fcntl.h>
#include <glib.h>
#include <unistd.h>

/* The value of a variable, or -1 if it holds no count. */
static int count_in(const char *variable)
{
    const char *text = g_getenv(variable);
    gint64 count = 0;
    return text && g_ascii_string_to_signed(text, 10, 0, G_MAXINT - 1, &count, NULL) ? (int)count
                                                                                     : -1;
}

static bool has_controlling_terminal(void)
{
    int descriptor = open("/dev/tty", O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor >= 0)
        close(descriptor);
    return descriptor >= 0;
}

/* Whether the process descends from the shell of `srun --pty`, and so has that step's variables,
 * PMI's among them, but no peers. The tasks of an srun within that shell inherit SLURM_PTY_PORT,
 * but not the terminal. MPI_LOCALNRANKS shows Hydra, the mpirun of MPICH and its relatives. */
static bool is_in_interactive_step(void)
{
    return g_getenv("SLURM_PTY_PORT") && !g_getenv("MPI_LOCALNRANKS") &&
           count_in("SLURM_TASK_PID") != getpid() && has_controlling_terminal();
}

/* The variables of an mpirun within a Slurm step take precedence over Slurm's. SLURM_NTASKS is
 * ignored, because a batch script has it without any launcher. */
mb_launcher_info mb_launcher_find(void)
{
    static const struct {
        const char *variable;
        bool is_rank, from_srun;
    } indicators[] = {
        {.variable = "OMPI_COMM_WORLD_SIZE"},
        {.variable = "MV2_COMM_WORLD_SIZE"},
        {"PMI_SIZE", .from_srun = true},
        {"SLURM_STEP_NUM_TASKS", .from_srun = true},
        {"PMIX_RANK", .is_rank = true, .from_srun = true},
        {"PMI_RANK", .is_rank = true, .from_srun = true},
        {"PALS_RANKID", .is_rank = true, .from_srun = true},
        {"ALPS_APP_PE", .is_rank = true, .from_srun = true},
    };
    const mb_launcher_info alone = {.processes = 1};
    if (g_strcmp0(g_getenv("MUCA_BENCH_MPI"), "no") == 0)
        return alone;
    const bool interactive = is_in_interactive_step();
    for (size_t i = 0; i < G_N_ELEMENTS(indicators); i++) {
        const int processes = count_in(indicators[i].variable) + indicators[i].is_rank;
        if (processes > 0 && !(interactive && indicators[i].from_srun))
            return (mb_launcher_info){processes, indicators[i].is_rank};
    }
    return alone;
}
