/* What the files of the reference share: one group's true path, with no regard to its stop. */
#pragma once

#include "analysis/internal/reference.h"

/* From the closed form. `path` is the particle's own, or a copy of that. */
sb_status sb_exact_state(reference *truth, size_t index, struct exact_path *path, double t, double *state);

/* Takes the group's closed form, or its solver, back to t = 0. */
void sb_rewind_group(reference *truth, size_t first);

/* Fills in `stop_times`, `stop_states` and `duration`. Fails as sb_reference_seek does. */
sb_status sb_find_stops(reference *truth);

/* The largest distance between the reference and a run of another stiff method. `size` is the motion's. Fails as
 * sb_reference_seek does. */
sb_status sb_second_opinion(reference *truth, double size, double *apart);

static inline void tell_progress(const reference *truth, size_t particles_done)
{
    if (truth->progress.tell)
        truth->progress.tell(truth->progress.self, (double)particles_done / (double)truth->world->count);
}
