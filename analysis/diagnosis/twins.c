/* A short step makes many methods one, as far as a log can show. Only the first of them need run all the way. */
#include "analysis/diagnosis/follow.h"
#include "analysis/vectors.h"

enum { TRIAL_STEPS = 4 };

/* What the trial steps may differ by, so that all steps together stay well within the printed digits. */
static double unseen_difference(const evidence *seen, const timeline *times, size_t row, bool in_velocity)
{
    const size_t rows = seen->log->rows;
    const double duration = time_of_row(times, rows - 1) - time_of_row(times, 0);
    double finest = HUGE_VAL;
    for (int k = 0; k < (in_velocity ? COMPONENTS : 3); k++)
        if (logged(seen, k))
            finest = fmin(finest, sb_evidence_rounding(seen, k, row) / (in_velocity && k < 3 ? duration : 1));
    return 0.05 * finest * TRIAL_STEPS / (double)rows;
}

static bool steps_alike(const evidence *seen, const bookmark *from, replay *one, replay *other)
{
    sb_replay_place(one, from->row, from->state);
    sb_replay_place(other, from->row, from->state);
    for (int i = 0; i < TRIAL_STEPS && one->row + 1 < seen->log->rows; i++) {
        sb_replay_step(one, 0);
        sb_replay_step(other, 0);
    }
    const double round_off = TRIAL_STEPS * sb_drift_per_step(&one->tried.how);
    const timeline *times = &one->tried.times;
    return distance(one->state.x, other->state.x) <=
               round_off * length_of(one->state.x) + unseen_difference(seen, times, from->row, false) &&
           distance(one->state.v, other->state.v) <=
               round_off * length_of(one->state.v) + unseen_difference(seen, times, from->row, true);
}

sb_status sb_is_twin(const evidence *seen, const pursuit *leader, const sb_method *method, bool *is_twin)
{
    theory rival = leader->tried;
    rival.how.method = method;
    replay one;
    replay other = {0};
    sb_status status = sb_replay_create(seen, &leader->tried, &one);
    if (status == SB_OK)
        status = sb_replay_create(seen, &rival, &other);
    *is_twin = status == SB_OK;
    for (size_t i = 0; i < leader->bookmark_count && *is_twin; i++)
        *is_twin = steps_alike(seen, &leader->bookmarks[i], &one, &other);
    sb_replay_destroy(&one);
    sb_replay_destroy(&other);
    return status;
}
