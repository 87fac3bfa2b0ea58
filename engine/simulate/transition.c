#include "engine/simulate/transition.h"

const char *const mb_transition_names[MB_TRANSITION_KINDS] = {[MB_UNKNOWN_TRANSITION] = "unknown",
                                                              [MB_NO_TRANSITION] = "none",
                                                              [MB_CONTINUOUS] = "continuous",
                                                              [MB_FIRST_ORDER] = "first-order",
                                                              [MB_KOSTERLITZ_THOULESS] =
                                                                  "kosterlitz-thouless"};
