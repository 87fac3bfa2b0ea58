/* The program's commands. main parses the options that all share, and prints errors. */
#ifndef MB_CLI_COMMAND_H
#define MB_CLI_COMMAND_H

#include "bench/config/options.h"
#include "engine/base/error.h"

enum { MB_OUT = 1, MB_DEVICE = 2, MB_SET = 4 };

typedef struct {
    const char *name;
    const char *usage;           /* what follows the name: "CONFIG" */
    const char *summary;         /* one line; NULL hides the command from --help */
    const GOptionEntry *options; /* its own, or NULL */
    unsigned unused_options;     /* the shared options that it has no use for */
    int min_words, max_words;    /* max_words is −1 for any number */
    bool (*run)(const mb_arguments *arguments, mb_error *error);
} mb_command;

/* Each is defined in bench/cli/<name>.c. */
extern const mb_command mb_command_tune;
extern const mb_command mb_command_devices;
extern const mb_command mb_command_verify;
extern const mb_command mb_command_new;
extern const mb_command mb_command_simulate;
extern const mb_command mb_command_merge;
extern const mb_command mb_command_cudamuca;
extern const mb_command mb_command_cuda;
extern const mb_command mb_command_scale;
extern const mb_command mb_command_exact;
extern const mb_command mb_command_best;
extern const mb_command mb_command_retime;
extern const mb_command mb_command_compare;
extern const mb_command mb_command_report;
extern const mb_command mb_command_export;
extern const mb_command mb_command_replay;
extern const mb_command mb_command_worker;

#endif
