/* Knobs reach a kernel as macros in capitals. `work_group: 64` gives -DWORK_GROUP=64, and
 * `weights: local` gives -DWEIGHTS=WEIGHTS_LOCAL. */
#ifndef MB_WORKLOAD_KNOB_MACROS_H
#define MB_WORKLOAD_KNOB_MACROS_H

#include "engine/base/error.h"
#include "engine/base/json.h"

/* The macro of a knob or, unless `word` is NULL, of one of its words. Release with g_free. */
char *mb_knob_macro(const char *knob, const char *word);

/* Append an option for each knob of a variant. */
void mb_define_knobs(GString *options, const json_t *variant);

/* Append an option that numbers each word among the knobs' values, for a kernel that does not do
 * so itself: in `#if LAYOUT == LAYOUT_ROWS`, undefined macros would all be equal. */
void mb_define_words(GString *options, const json_t *knobs);

/* The number of one of a knob's words: 0 for false, no and off, and 1 for true, yes and on. */
int mb_word_number(const json_t *words, size_t index);

/* The index of the first of a knob's words that means `truth`, or −1. */
int mb_find_truth(const json_t *values, bool truth);

/* Whether the compiler or muca-bench defines this macro. */
bool mb_macro_is_reserved(const char *macro);

/* Add a knob's macros to `owners`, which is {macro: what it stands for, in words}. It refuses a
 * macro that is taken, and values that the kernel could not tell apart. */
bool mb_claim_macros(json_t *owners, const char *knob, const json_t *values, mb_error *error);

/* The owners of the macros of knobs that have passed that check: a new reference. */
json_t *mb_macro_owners(const json_t *knobs);

#endif
