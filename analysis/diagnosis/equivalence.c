/* At a short step, many methods differ by less than a log can show. Only the first of them need run to the end of a
 * long log, and the others share its result. */
#include "analysis/diagnosis/comparison.h"
#include "analysis/internal/vectors.h"

enum { TRIAL_STEPS = 4 };

/* How far the trial steps may differ, so that at that rate the whole log would differ by a twentieth of its rounding.
 * A difference in velocity also moves the position, for up to the log's duration. */
static double negligible_difference(const observations *data, const timeline *times, size_t row, bool in_velocity)
{
    const size_t rows = data->log->rows;
    const double duration = time_of_row(times, rows - 1) - time_of_row(times, 0);
    double finest = HUGE_VAL;
    for (int k = 0; k < components(data); k++)
        if (logged(data, k) && (in_velocity || !is_rate(data, k)))
            finest = fmin(finest, sb_observed_rounding(data, k, row) / (in_velocity && k < axes(data) ? duration : 1));
    return 0.05 * finest * TRIAL_STEPS / (double)rows;
}

static bool steps_alike(const observations *data, size_t row, const double *state, replay *one, replay *other)
{
    sb_replay_place(one, row, state);
    sb_replay_place(other, row, state);
    for (int i = 0; i < TRIAL_STEPS && one->row + 1 < data->log->rows; i++) {
        sb_replay_step(one, 0);
        sb_replay_step(other, 0);
    }
    const double round_off = TRIAL_STEPS * sb_drift_per_step(&one->tried.how);
    const timeline *times = &one->tried.times;
    return state_distance(data->world->shape, one->state, other->state) <=
               round_off * length_in(data, one->state, false) + negligible_difference(data, times, row, false) &&
           velocity_distance(data->world->shape, one->state, other->state) <=
               round_off * length_in(data, one->state, true) + negligible_difference(data, times, row, true);
}

sb_status sb_is_equivalent(const observations *data, const comparison *known, const sb_method *method,
                           bool *is_equivalent)
{
    hypothesis changed = known->tried;
    changed.how.method = method;
    replay one;
    replay other = {0};
    sb_status status = sb_replay_create(data, &known->tried, &one);
    if (status == SB_OK)
        status = sb_replay_create(data, &changed, &other);
    *is_equivalent = status == SB_OK;
    for (size_t i = 0; i < known->checkpoint_count && *is_equivalent; i++)
        *is_equivalent =
            steps_alike(data, known->checkpoint_rows[i], state_in(data->world, known->checkpoints, i), &one, &other);
    sb_replay_destroy(&one);
    sb_replay_destroy(&other);
    return status;
}
