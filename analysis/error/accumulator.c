#include "analysis/internal/measurement.h"

#include "analysis/internal/vectors.h"
#include "integrators/internal/arrays.h"
#include "integrators/internal/rules.h"

/* One variable at one time. `v` is its rate of change, which for a position is the velocity. */
typedef struct motion {
    double x, v;
} motion;

typedef struct variable_history {
    motion computed, truth;             /* at the row before */
    double least, most, largest_change; /* of the true rate */
} variable_history;

sb_status sb_accumulator_begin(reference *truth, double dt, velocities_known known, error_accumulator *gathered)
{
    const scene *world = truth->world;
    const bool has_velocities = known != NO_VELOCITIES && world->shape.positions > 0;
    const bool is_alone = truth->kind == REFERENCE_NONE;
    *gathered = (error_accumulator){
        .truth = truth,
        .result = {.dt = dt,
                   .velocity_error = has_velocities ? 0 : (double)NAN,
                   .force_evals = NAN,
                   .apex = NAN,
                   .uncertainty = truth->uncertainty,
                   .has_walls = has_walls(world->particles)},
        .histories = calloc(world->count * variable_count(world->shape), sizeof(variable_history)),
        .rates = calloc(variable_count(world->shape), sizeof(double)),
        .first_invariants = calloc(is_alone ? world->count * invariant_count(world) + 1 : 1, sizeof(double)),
        .measures_invariants = known == ALL_VELOCITIES && invariant_count(world) > 0,
    };
    gathered->result.has_jumps =
        world->problem->opens || gathered->result.has_walls || (world->formula && world->formula->jumps);
    return gathered->histories && gathered->rates && gathered->first_invariants ? SB_OK : SB_NO_MEMORY;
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
static double gap_ahead(const setup *particle, size_t axis, double x, double v)
{
    return v < 0 ? x - particle->value[SLOT_XMIN + axis] : v > 0 ? particle->value[SLOT_XMAX + axis] - x : HUGE_VAL;
}

/* Whether `late` is about to meet a wall from which `early` has already turned, or on which it has stopped. Their
 * positions may have been as far apart as `error`. One that stays on the wall with a velocity into it is not late, but
 * wrong. */
static bool is_late_at_wall(const error_accumulator *gathered, const setup *particle, size_t axis, motion late,
                            motion late_before, motion early)
{
    const measurement *run = &gathered->result;
    /* Where the rows are at impacts, a whole flight may lie between two that are on the wall. */
    const bool arrives = gathered->has_rows_at_impacts || gap_ahead(particle, axis, late_before.x, late.v) > 0;
    return late.v * early.v <= 0 && arrives &&
           gap_ahead(particle, axis, late.x, late.v) <= 2 * run->error + fabs(late.v) * run->dt;
}

/* Whether a particle may have met a wall along an axis, within `elapsed` of being in this state. */
static bool is_near_wall(const setup *particle, size_t axis, motion at, double elapsed)
{
    const double reach = 2 * fabs(at.v) * elapsed;
    return at.x - particle->value[SLOT_XMIN + axis] <= reach || particle->value[SLOT_XMAX + axis] - at.x <= reach;
}

/* Compares a row with the one before. Walls change a velocity at once, which says nothing of how fast the force acts.
 * `walled` is the particle if the variable is one of the `axis` that walls bound, and otherwise NULL. */
static void note_changes(measurement *result, const setup *walled, size_t axis, variable_history *history, motion now,
                         motion truth, double elapsed)
{
    const double per_time = 1 / elapsed;
    if (walled && (is_near_wall(walled, axis, truth, elapsed) || is_near_wall(walled, axis, history->truth, elapsed)))
        return;
    raise_to(&history->largest_change, fabs(truth.v - history->truth.v) * per_time);
    if (walled && (now.v * truth.v <= 0 || is_near_wall(walled, axis, now, elapsed) ||
                   is_near_wall(walled, axis, history->computed, elapsed)))
        return;
    const double growth = (now.x - truth.x) - (history->computed.x - history->truth.x);
    raise_to(&result->error_rate, fabs(growth) * per_time);
}

/* The rate of each variable in a state. That of a first-order one is not in the state, so the model gives it. */
static const double *rates_in(error_accumulator *gathered, size_t index, double t, const double *state)
{
    const scene *world = gathered->truth->world;
    const size_t positions = position_count(world->shape);
    if (positions == variable_count(world->shape))
        return state + positions;
    sb_model_evaluate(world->model, world->formula->terms, t, state, world->particles[index].value, gathered->rates);
    memcpy(gathered->rates, state + positions, positions * sizeof(double));
    return gathered->rates;
}

static void begin_histories(error_accumulator *gathered, size_t index, variable_history *histories)
{
    const scene *world = gathered->truth->world;
    const double *start = start_state(world, index);
    const double *rates = rates_in(gathered, index, 0, start);
    for (size_t i = 0; i < variable_count(world->shape); i++) {
        const motion first = {start[variable_place(world->shape, i)], rates[i]};
        histories[i] = (variable_history){first, first, first.v, first.v, 0};
    }
}

/* Returns whether the particle and its reference are on opposite sides of an impact. */
static bool note_particle(error_accumulator *gathered, size_t index, const double *state, double elapsed)
{
    measurement *result = &gathered->result;
    const scene *world = gathered->truth->world;
    const state_shape shape = world->shape;
    const setup *particle = &world->particles[index];
    const double *true_state = state_in(world, gathered->truth->states, index);
    variable_history *histories = gathered->histories + index * variable_count(shape);
    if (gathered->rows == 0)
        begin_histories(gathered, index, histories);
    const double *rates = rates_in(gathered, index, gathered->truth->t, true_state);

    raise_to(&result->final_error, state_distance(shape, state, true_state));
    raise_to(&result->error, result->final_error);
    raise_to(&result->extent, state_distance(shape, true_state, start_state(world, index)));
    raise_to(&result->size, state_distance(shape, true_state, NULL));
    raise_to(&result->top_speed, distance_over(variable_count(shape), rates, NULL));
    if (world->problem->is_projectile)
        note_apex(result, particle, state[1]);

    bool straddles_impact = false;
    for (size_t i = 0; i < variable_count(shape); i++) {
        variable_history *history = &histories[i];
        const size_t place = variable_place(shape, i);
        const motion truth = {true_state[place], rates[i]};
        const motion now = {state[place], place == i ? state[position_count(shape) + i] : truth.v};
        const setup *walled = result->has_walls && i < walled_axes(world) ? particle : NULL;
        straddles_impact |= walled && (is_late_at_wall(gathered, walled, i, now, history->computed, truth) ||
                                       is_late_at_wall(gathered, walled, i, truth, history->truth, now));
        if (elapsed > result->dt / 2) /* over a last step that is cut short, round-off would pass for a rate */
            note_changes(result, walled, i, history, now, truth, elapsed);
        history->least = truth.v < history->least ? truth.v : history->least;
        raise_to(&history->most, truth.v);
        history->computed = now;
        history->truth = truth;
    }
    if (!straddles_impact)
        raise_to(&result->velocity_error, velocity_distance(shape, state, true_state));
    return straddles_impact;
}

static void note_invariants(error_accumulator *gathered, size_t first, double t, const double *states)
{
    const scene *world = gathered->truth->world;
    const size_t count = invariant_count(world);
    double found[MAX_INVARIANTS];
    double on_reference[MAX_INVARIANTS];
    double *wanted = on_reference;
    sb_scene_invariants(world, first, t, states, found);
    if (gathered->truth->kind != REFERENCE_NONE)
        sb_scene_invariants(world, first, t, gathered->truth->states, wanted);
    else
        wanted = gathered->first_invariants + first * count;
    for (size_t i = 0; i < count; i++) {
        if (wanted != on_reference && gathered->rows == 0)
            wanted[i] = found[i];
        const double apart = fabs(found[i] - wanted[i]);
        raise_to(&gathered->result.invariant_errors[i], isnan(apart) ? HUGE_VAL : apart);
        raise_to(&gathered->result.energy_size, fabs(wanted[i]));
    }
}

static sb_status note_group(error_accumulator *gathered, size_t first, double t, const double *states, double elapsed)
{
    const scene *world = gathered->truth->world;
    const sb_status status = sb_reference_seek_group(gathered->truth, first, t);
    if (status != SB_OK)
        return status;
    bool straddles_impact = false;
    for (size_t i = first; i < first + group_size(world) && gathered->truth->kind != REFERENCE_NONE; i++)
        straddles_impact |= note_particle(gathered, i, state_in(world, states, i), elapsed);
    if (gathered->measures_invariants && !(straddles_impact && gathered->has_rows_at_impacts))
        note_invariants(gathered, first, t, states);
    raise_to(&gathered->shared_t, t);
    return SB_OK;
}

sb_status sb_accumulator_add(error_accumulator *gathered, double t, const double *states)
{
    const scene *world = gathered->truth->world;
    measurement *result = &gathered->result;
    const double elapsed = t - gathered->last_t;
    const double error = result->error;
    const double velocity_error = result->velocity_error;

    result->final_error = 0;
    for (size_t first = 0; first < world->count; first += group_size(world)) {
        const bool runs = !gathered->stop_times || t <= gathered->stop_times[first];
        const bool is_shared = runs && t <= gathered->truth->stop_times[first];
        const sb_status status = is_shared ? note_group(gathered, first, t, states, elapsed) : SB_OK;
        if (status != SB_OK)
            return status;
        if (runs && !is_shared && world->problem->is_projectile)
            note_apex(result, &world->particles[first], state_in(world, states, first)[1]);
    }
    const double shared = fmax(0, gathered->shared_t - gathered->last_t);
    gathered->error_integral += error * shared;
    gathered->velocity_error_integral += velocity_error * shared;
    if (!world->model)
        result->end = as_particle(states);
    result->steps += elapsed > 0;
    gathered->rows++;
    gathered->last_t = t;
    return SB_OK;
}

sb_status sb_accumulator_add_shared_end(error_accumulator *gathered, size_t first, double t, const double *states)
{
    return note_group(gathered, first, t, states, 0);
}

sb_status sb_accumulator_add_stops(error_accumulator *gathered, const double *states)
{
    reference *truth = gathered->truth;
    const scene *world = truth->world;
    measurement *result = &gathered->result;
    const sb_status status = sb_reference_seek(truth, truth->t_end);
    result->final_error = 0;
    for (size_t i = 0; i < world->count; i++) {
        const double *state = state_in(world, states, i);
        raise_to(&result->final_error, state_distance(world->shape, state, state_in(world, truth->states, i)));
        result->missed_stops +=
            isinf(gathered->stop_times[i]) && (truth->kind == REFERENCE_NONE || isfinite(truth->stop_times[i]));
        if (world->problem->is_projectile)
            note_apex(result, &world->particles[i], state[1]);
    }
    for (size_t k = 0; k < 3; k++)
        result->end.x[k] = k < variable_count(world->shape) ? states[variable_place(world->shape, k)] : (double)NAN;
    result->end_t = fmin(gathered->stop_times[0], truth->t_end);
    return status;
}

/* A component whose range is below this share of the top speed may hold nothing but the reference's noise. */
static const double LEAST_RANGE = 1e-9;

measurement sb_accumulator_end(error_accumulator *gathered)
{
    measurement result = gathered->result;
    const scene *world = gathered->truth->world;
    for (size_t i = 0; gathered->histories && i < world->count * variable_count(world->shape); i++) {
        const variable_history *history = &gathered->histories[i];
        const double range = history->most - history->least;
        raise_to(&result.top_acceleration, history->largest_change);
        if (range > LEAST_RANGE * result.top_speed)
            raise_to(&result.velocity_jump, history->largest_change * result.dt / range);
    }
    free(gathered->histories);
    free(gathered->rates);
    free(gathered->first_invariants);
    gathered->histories = NULL;
    gathered->rates = gathered->first_invariants = NULL;

    result.energy_error = (double)NAN;
    for (size_t i = 0; i < invariant_count(world); i++) {
        if (!gathered->measures_invariants)
            result.invariant_errors[i] = (double)NAN;
        if (strcmp(invariant_name(world, i), "energy") == 0)
            result.energy_error = result.invariant_errors[i];
    }
    if (gathered->truth->kind == REFERENCE_NONE)
        result.error = result.final_error = result.velocity_error = (double)NAN;

    const double t = gathered->shared_t;
    result.stride = result.top_speed * result.dt;
    result.size += result.top_speed * t / 2;
    result.energy_size += result.top_speed * result.top_speed;
    result.lag = result.error > 0 ? 1 - gathered->error_integral / (result.error * t) : 0;
    result.velocity_lag =
        result.velocity_error > 0 ? 1 - gathered->velocity_error_integral / (result.velocity_error * t) : 0;
    return result;
}
