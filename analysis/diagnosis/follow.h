/* Whether one theory reproduces a log, and if not, where it departs. */
#pragma once

#include "analysis/diagnosis/leeway.h"

enum {
    LONG_LOG = 20000, /* rows, beyond which work is shared or left out */
    SPREAD_BOOKMARKS = 64,
    MOST_BOOKMARKS = 2 * SPREAD_BOOKMARKS
};

typedef struct bookmark {
    size_t row;
    sb_state state;
} bookmark;

typedef struct pursuit {
    theory tried; /* with its dt, if that had to be fitted */
    size_t rows;  /* that it reproduces, from the first */
    /* Along the way, and just before each place where methods may part: an impact, a jump, the departure. */
    bookmark bookmarks[MOST_BOOKMARKS];
    size_t bookmark_count;
} pursuit;

/* `drifts` allows for round-off that builds up. `shared` serves past LONG_LOG rows, for theories that differ only in
 * their method; its room is the caller's to destroy. Fails only as sb_simulation_create does. */
sb_status sb_follow(const evidence *seen, const theory *tried, bool drifts, shared_leeway *shared, pursuit *result);

/* Whether a method takes the same steps as the one pursued, as far as the log could show. Tries only the bookmarks. */
sb_status sb_is_twin(const evidence *seen, const pursuit *leader, const sb_method *method, bool *is_twin);
