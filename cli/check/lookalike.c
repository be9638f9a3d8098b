#include "cli/check/lookalike.h"

/* Long enough steps that methods differ by far more than round-off. Beyond a few particles, implicit ones are slow. */
enum { STEPS = 64, MOST_WEIGHT = 16 };

/* Two methods are alike if they are this much nearer to each other than to the true motion. Different ones of the same
 * order are about as far from each other as from that. */
static const double NEARER = 1e-3;

typedef struct distances {
    double position, velocity;
} distances;

static void widen(distances *so_far, const scene *world, const trajectory *path, size_t row, const double *other)
{
    for (size_t k = 0; k < state_size(world->shape); k++) {
        const double apart = fabs(state_in(world, path->states, row)[k] - other[k]);
        double *largest = is_velocity(world->shape, k) ? &so_far->velocity : &so_far->position;
        if (!isnan(path->states[k]))
            *largest = isnan(apart) ? HUGE_VAL : fmax(*largest, apart);
    }
}

/* A program may print only some of the steps. */
static distances apart_from(const scene *world, const trajectory *path, const trajectory *known)
{
    distances apart = {0};
    for (size_t row = 0, step = 0; row < path->rows; row++) {
        while (step < known->rows && known->times[step] < path->times[row])
            step++;
        if (step == known->rows)
            return (distances){HUGE_VAL, HUGE_VAL};
        widen(&apart, world, path, row, state_in(world, known->states, step));
    }
    return apart;
}

const likeness *compare_with_catalogue(subject tested)
{
    const scene *world = &tested.asked->trial.world;
    reference *truth = &tested.asked->trial.truth;
    size_t count = 0;
    while (sb_catalogue_method_at(count))
        count++;
    likeness *found = keep(count, sizeof *found);
    if (scene_weight(world) > MOST_WEIGHT)
        return found;

    const double dt = ladder_span(truth) / STEPS;
    const trajectory path = follow(tested, dt);
    distances error = {0};
    for (size_t row = 0; row < path.rows; row++) {
        require_run(tested.asked, NULL, sb_reference_seek(truth, path.times[row]));
        widen(&error, world, &path, row, truth->states);
    }
    order_study *known = keep(1, sizeof *known);
    for (size_t i = 0; i < count && isfinite(error.position); i++) {
        known->method = sb_catalogue_method_at(i);
        method_fit fit;
        require(sb_method_fit(known->method, world->shape, &fit));
        if (fit != METHOD_FITS)
            continue;
        const trajectory theirs = follow((subject){tested.asked, known, tested.frames}, dt);
        const distances apart = apart_from(world, &path, &theirs);
        if (apart.position < NEARER * error.position)
            found[i] = apart.velocity <= NEARER * error.velocity ? SAME_STATES : SAME_POSITIONS;
    }
    return found;
}
