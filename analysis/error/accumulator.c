#include "analysis/internal/measurement.h"

#include "analysis/internal/vectors.h"
#include "integrators/internal/arrays.h"
#include "integrators/internal/rules.h"

typedef struct particle_history {
    sb_state computed, truth; /* at the row before */
    /* Of each component of the true velocity. */
    double least[3], most[3], largest_change[3];
} particle_history;

sb_status sb_accumulator_begin(reference *truth, double dt, velocities_known known, error_accumulator *gathered)
{
    const scene *world = truth->world;
    *gathered = (error_accumulator){
        .truth = truth,
        .result = {.dt = dt,
                   .energy_error = known == ALL_VELOCITIES && world->problem->potential ? 0 : (double)NAN,
                   .velocity_error = known == NO_VELOCITIES ? (double)NAN : 0,
                   .force_evals = NAN,
                   .apex = NAN,
                   .uncertainty = truth->uncertainty,
                   .has_walls = has_walls(world->particles)},
        .histories = calloc(world->count, sizeof(particle_history)),
    };
    gathered->result.has_jumps =
        world->problem->opens || gathered->result.has_walls || (world->formula && world->formula->jumps);
    return gathered->histories ? SB_OK : SB_NO_MEMORY;
}

/* Quicker than fmax, which is a call. */
static void raise_to(double *largest, double value)
{
    if (value > *largest)
        *largest = value;
}

static void note_apex(measurement *result, const setup *particle, double y)
{
    const bool gravity_points_up = particle->value[SB_GY] > 0;
    if (isnan(result->apex) || (gravity_points_up ? y < result->apex : y > result->apex))
        result->apex = y;
}

/* The distance along an axis to the wall that a velocity points at: infinite if there is none. */
static double gap_ahead(const setup *particle, int axis, double x, double v)
{
    return v < 0 ? x - particle->value[SLOT_XMIN + axis] : v > 0 ? particle->value[SLOT_XMAX + axis] - x : HUGE_VAL;
}

/* Whether `late` is about to meet a wall from which `early` has already turned, or on which it has stopped. Their
 * positions may have been as far apart as `error`. One that stays on the wall with a velocity into it is not late, but
 * wrong. */
static bool is_late_at_wall(const measurement *run, const setup *particle, const sb_state *late,
                            const sb_state *late_before, const sb_state *early)
{
    for (int axis = 0; axis < 3; axis++) {
        const double v = late->v[axis];
        if (v * early->v[axis] <= 0 && gap_ahead(particle, axis, late_before->x[axis], v) > 0 &&
            gap_ahead(particle, axis, late->x[axis], v) <= 2 * run->error + fabs(v) * run->dt)
            return true;
    }
    return false;
}

/* Whether a particle may have met a wall along an axis, within `elapsed` of being in this state. */
static bool is_near_wall(const setup *particle, int axis, const sb_state *state, double elapsed)
{
    const double x = state->x[axis];
    const double reach = 2 * fabs(state->v[axis]) * elapsed;
    return x - particle->value[SLOT_XMIN + axis] <= reach || particle->value[SLOT_XMAX + axis] - x <= reach;
}

/* Compares a row with the one before. Walls change a velocity at once, which says nothing of how fast the force acts.
 */
static void note_changes(measurement *result, const setup *particle, particle_history *history, const sb_state *now,
                         const sb_state *truth, double elapsed)
{
    const double per_time = 1 / elapsed;
    for (int axis = 0; axis < 3; axis++) {
        if (result->has_walls &&
            (is_near_wall(particle, axis, truth, elapsed) || is_near_wall(particle, axis, &history->truth, elapsed)))
            continue;
        raise_to(&history->largest_change[axis], fabs(truth->v[axis] - history->truth.v[axis]) * per_time);
        if (result->has_walls && (now->v[axis] * truth->v[axis] <= 0 || is_near_wall(particle, axis, now, elapsed) ||
                                  is_near_wall(particle, axis, &history->computed, elapsed)))
            continue;
        const double growth = (now->x[axis] - truth->x[axis]) - (history->computed.x[axis] - history->truth.x[axis]);
        raise_to(&result->error_rate, fabs(growth) * per_time);
    }
}

static void note_particle(error_accumulator *gathered, size_t index, const sb_state *now, double elapsed)
{
    measurement *result = &gathered->result;
    const setup *particle = &gathered->truth->world->particles[index];
    const sb_state *truth = &gathered->truth->states[index];
    particle_history *history = &gathered->histories[index];

    raise_to(&result->final_error, distance(now->x, truth->x));
    raise_to(&result->error, result->final_error);
    raise_to(&result->extent, distance(truth->x, &particle->value[SLOT_X]));
    raise_to(&result->size, length_of(truth->x));
    raise_to(&result->top_speed, length_of(truth->v));
    if (gathered->truth->world->problem->is_projectile)
        note_apex(result, particle, now->x[1]);

    if (gathered->rows == 0) {
        history->computed = history->truth = start_of(particle);
        for (int axis = 0; axis < 3; axis++)
            history->least[axis] = history->most[axis] = history->truth.v[axis];
    }
    if (!result->has_walls || !(is_late_at_wall(result, particle, now, &history->computed, truth) ||
                                is_late_at_wall(result, particle, truth, &history->truth, now)))
        raise_to(&result->velocity_error, distance(now->v, truth->v));
    if (elapsed > result->dt / 2) /* over a last step that is cut short, round-off would pass for a rate */
        note_changes(result, particle, history, now, truth, elapsed);
    for (int axis = 0; axis < 3; axis++) {
        history->least[axis] = truth->v[axis] < history->least[axis] ? truth->v[axis] : history->least[axis];
        raise_to(&history->most[axis], truth->v[axis]);
    }
    history->computed = *now;
    history->truth = *truth;
}

sb_status sb_accumulator_add(error_accumulator *gathered, double t, const sb_state *states)
{
    const sb_status status = sb_reference_seek(gathered->truth, t);
    if (status != SB_OK)
        return status;
    const scene *world = gathered->truth->world;
    measurement *result = &gathered->result;
    const double elapsed = t - gathered->last_t;

    gathered->error_integral += result->error * elapsed;
    gathered->velocity_error_integral += result->velocity_error * elapsed;
    result->final_error = 0;
    for (size_t i = 0; i < world->count; i++)
        note_particle(gathered, i, &states[i], elapsed);

    for (size_t first = 0; !isnan(result->energy_error) && first < world->count; first += group_size(world)) {
        const double true_energy = sb_scene_energy(world, first, gathered->truth->states);
        const double apart = fabs(sb_scene_energy(world, first, states) - true_energy);
        raise_to(&result->energy_error, isnan(apart) ? HUGE_VAL : apart);
        raise_to(&result->energy_size, fabs(true_energy));
    }
    result->end = states[0];
    result->steps += elapsed > 0;
    gathered->rows++;
    gathered->last_t = t;
    return SB_OK;
}

/* A component whose range is below this share of the top speed may hold nothing but the reference's noise. */
static const double LEAST_RANGE = 1e-9;

measurement sb_accumulator_end(error_accumulator *gathered)
{
    measurement result = gathered->result;
    for (size_t i = 0; gathered->histories && i < gathered->truth->world->count; i++) {
        const particle_history *history = &gathered->histories[i];
        for (int axis = 0; axis < 3; axis++) {
            const double range = history->most[axis] - history->least[axis];
            raise_to(&result.top_acceleration, history->largest_change[axis]);
            if (range > LEAST_RANGE * result.top_speed)
                raise_to(&result.velocity_jump, history->largest_change[axis] * result.dt / range);
        }
    }
    free(gathered->histories);
    gathered->histories = NULL;

    const double t = gathered->last_t;
    result.stride = result.top_speed * result.dt;
    result.size += result.top_speed * t / 2;
    result.energy_size += result.top_speed * result.top_speed;
    result.lag = result.error > 0 ? 1 - gathered->error_integral / (result.error * t) : 0;
    result.velocity_lag =
        result.velocity_error > 0 ? 1 - gathered->velocity_error_integral / (result.velocity_error * t) : 0;
    return result;
}
