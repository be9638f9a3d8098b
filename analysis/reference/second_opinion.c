/* Where its steps are far longer than a fast mode's lifetime, bsimp has a small error that does not shrink with them.
 * Runs at different tolerances share it, so only a different method can show it. Here that is radau5. It can make the
 * reference's uncertainty larger, but has no part in its values. */
#include "analysis/internal/adaptive_run.h"
#include "analysis/reference/paths.h"

/* The first that radau5 can meet is used. The round-off of a very stiff force rules out the tighter ones. */
static const double TOLERANCES[] = {1e-13, 1e-11, 1e-9};

/* Of the motion's size. A variable below this share is held to the error of one that large. */
static const double SMALL_SHARE = 1e-3;

enum { MOST_STEPS = 100000 };

typedef struct opinion {
    reference *truth;
    double apart;
    sb_status status;
} opinion;

static bool compare_step(void *self, const adaptive_step *step)
{
    opinion *seen = self;
    reference *truth = seen->truth;
    const scene *world = truth->world;
    if (!step->accepted || step->end > truth->stop_times[step->first])
        return true;
    seen->status = sb_reference_seek_group(truth, step->first, step->end);
    for (size_t i = step->first; i < step->first + group_size(world) && seen->status == SB_OK; i++)
        seen->apart = fmax(seen->apart, state_distance(world->shape, state_in(world, step->states, i),
                                                       state_in(world, truth->states, i)));
    return seen->status == SB_OK;
}

sb_status sb_second_opinion(reference *truth, double size, double *apart)
{
    for (size_t i = 0; i < sizeof TOLERANCES / sizeof *TOLERANCES; i++) {
        const sb_stepping how = {.method = sb_method_find("radau5"),
                                 .rtol = TOLERANCES[i],
                                 .atol = TOLERANCES[i] * SMALL_SHARE * size,
                                 .max_steps = MOST_STEPS};
        opinion seen = {.truth = truth};
        adaptive_outcome outcome = {0};
        const sb_status status = sb_run_adaptively(truth->world, &how, truth->t_end,
                                                   (adaptive_listener){.step = compare_step, .self = &seen}, &outcome);
        *apart = seen.apart;
        if (status != SB_OK || seen.status != SB_OK || outcome.failures == 0)
            return status != SB_OK ? status : seen.status;
        truth->failure = (reference_failure){TOO_MANY_STEPS, outcome.failed_at};
    }
    return SB_NO_REFERENCE;
}
