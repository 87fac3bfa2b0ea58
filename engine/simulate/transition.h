/* The kind of a model's phase transition, which decides what finite-size scaling may fit. */
#ifndef MB_SIMULATE_TRANSITION_H
#define MB_SIMULATE_TRANSITION_H

typedef enum {
    MB_UNKNOWN_TRANSITION,
    MB_NO_TRANSITION, /* at any finite β */
    MB_CONTINUOUS,
    MB_FIRST_ORDER,
    MB_KOSTERLITZ_THOULESS,
    MB_TRANSITION_KINDS
} mb_transition_kind;

/* As in a record's `results.transition`. */
extern const char *const mb_transition_names[MB_TRANSITION_KINDS];

/* Of the Potts model on the square lattice. */
static inline mb_transition_kind mb_potts_transition_kind(unsigned q)
{
    return q > 4 ? MB_FIRST_ORDER : MB_CONTINUOUS;
}

#endif
