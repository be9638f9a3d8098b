/* Which methods wrote a log. */
#pragma once

#include "analysis/diagnosis/replay.h"

typedef struct lineup {
    const sb_method *const *methods;
    size_t count;
    unsigned precisions; /* to try: SB_HAS_F64, SB_HAS_F32 or both */
    stepping how;        /* its walls and snap */
} lineup;

typedef struct identity {
    bool *matches; /* the caller's, with room for each method of the lineup */
    size_t match_count;
    /* The first match, in f64 if there is one. With no match, the theory that comes nearest. */
    theory best;
    size_t rows; /* that `best` reproduces */

    /* With no match, one under another impact policy or with several steps to a row; its method is NULL if none. */
    theory otherwise;
} identity;

/* Fails only as sb_simulation_create does, and then `best` names the method. */
sb_status sb_identify(const evidence *seen, const timeline *times, const lineup *suspects, identity *found);
