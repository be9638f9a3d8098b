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
    /* A run in f32 is allowed more round-off, which also covers a parameter that is slightly off. So a match in f32
     * does not prove that the program used it; this says whether something else does. */
    bool f32_is_proven;

    /* With no match, one under another impact policy or with several steps to a row; its method is NULL if none. */
    theory otherwise;
} identity;

static inline bool precision_is_unknown(const identity *found)
{
    return found->match_count > 0 && found->best.how.precision == SB_F32 && !found->f32_is_proven;
}

/* Fails only as sb_simulation_create does, and then `best` names the method. */
sb_status sb_identify(const evidence *seen, const timeline *times, const lineup *suspects, identity *found);
