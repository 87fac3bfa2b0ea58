/* What happens when a device or a rank stops answering. */
#ifndef MB_PARALLEL_DEADLINES_H
#define MB_PARALLEL_DEADLINES_H

/* Called on another thread when a device or a rank has missed its deadline or is lost. It must end
 * the process. */
typedef void mb_alarm(const char *text);

typedef struct {
    mb_alarm *alarm;                       /* NULL for no deadlines */
    double compile_deadline, run_deadline; /* seconds. Builds and transfers may take their sum */
} mb_deadlines;

#endif
