/* The error of a run with adaptive steps. */
#include "analysis/internal/measurement.h"

typedef struct adaptive_gauge {
    error_accumulator gathered;
    double give_up_at;
    double *states;     /* every particle's: within a step, and then at its end */
    double *stop_times; /* the method's */
    double rise;        /* a projectile's velocity against gravity, at the start of the step */
    double apex;        /* the best y that was found within a step; NaN for none */
    sb_status status;
} adaptive_gauge;

static double upward(const scene *world, size_t particle)
{
    return world->particles[particle].value[SB_GY] > 0 ? -1 : 1;
}

/* A step may span most of a flight, so the apex is sought within it. An error in its time counts only squared. */
static void look_for_apex(adaptive_gauge *gauge, const adaptive_step *step)
{
    enum { HALVINGS = 26, Y = 1, VY = 4 };
    const scene *world = gauge->gathered.truth->world;
    const double up = upward(world, step->first);
    const double before = step->number == 1 ? up * start_state(world, step->first)[VY] : gauge->rise;
    gauge->rise = up * state_in(world, step->states, step->first)[VY];
    /* An impact within the step may have turned the velocity again. */
    if (!(before > 0 && (gauge->rise <= 0 || has_walls(world->particles))))
        return;
    double *state = state_in(world, gauge->states, step->first);
    double rising = step->t;
    double falling = step->end;
    for (int i = 0; i < HALVINGS; i++) {
        const double middle = (rising + falling) / 2;
        sb_states_within(step, middle, state);
        *(up * state[VY] > 0 ? &rising : &falling) = middle;
    }
    if (!(up * state[Y] <= up * gauge->apex))
        gauge->apex = state[Y];
}

static bool note_step(void *self, const adaptive_step *step)
{
    adaptive_gauge *gauge = self;
    error_accumulator *gathered = &gauge->gathered;
    const scene *world = gathered->truth->world;
    const double true_stop = gathered->truth->stop_times[step->first];
    if (!step->accepted)
        return true;
    if (world->problem->is_projectile)
        look_for_apex(gauge, step);
    if (step->end <= true_stop) {
        gauge->status = sb_accumulator_add_shared_end(gathered, step->first, step->end, step->states);
    } else if (step->t < true_stop) {
        sb_states_within(step, true_stop, state_in(world, gauge->states, step->first));
        gauge->status = sb_accumulator_add_shared_end(gathered, step->first, true_stop, gauge->states);
    }
    return gauge->status == SB_OK && !(gathered->result.error > gauge->give_up_at);
}

static void note_end(void *self, const group_end *end)
{
    adaptive_gauge *gauge = self;
    const scene *world = gauge->gathered.truth->world;
    for (size_t i = end->first; i < end->first + group_size(world); i++) {
        gauge->stop_times[i] = end->stopped ? end->report.t : HUGE_VAL;
        memcpy(state_in(world, gauge->states, i), state_in(world, end->states, i),
               state_size(world->shape) * sizeof(double));
    }
}

static sb_status follow(adaptive_gauge *gauge, const sb_stepping *how, adaptive_outcome *outcome)
{
    error_accumulator *gathered = &gauge->gathered;
    const scene *world = gathered->truth->world;
    const double t_end = gathered->truth->t_end;
    const size_t places = state_size(world->shape);
    for (size_t k = 0; k < world->count * places; k++)
        gauge->states[k] = real_round(how->precision, start_state(world, k / places)[k % places]);
    gathered->has_rows_at_impacts = true;
    sb_status status = sb_accumulator_add(gathered, 0, gauge->states);
    if (status == SB_OK)
        status = sb_run_adaptively(world, how, t_end, (adaptive_listener){note_step, note_end, NULL, gauge}, outcome);
    status = status == SB_OK ? gauge->status : status;
    if (status != SB_OK || outcome->failures > 0 || gathered->result.error > gauge->give_up_at)
        return status;
    if (!world->conditions[EVENT_STOP])
        return sb_accumulator_add(gathered, t_end, gauge->states);
    gathered->stop_times = gauge->stop_times;
    return sb_accumulator_add_stops(gathered, gauge->states);
}

static void mark_unfinished(const scene *world, measurement *result)
{
    result->error = result->final_error = HUGE_VAL;
    result->velocity_error = isnan(result->velocity_error) ? (double)NAN : HUGE_VAL;
    result->energy_error = isnan(result->energy_error) ? (double)NAN : HUGE_VAL;
    for (size_t i = 0; i < invariant_count(world); i++)
        result->invariant_errors[i] = HUGE_VAL;
    result->apex = result->end_t = NAN;
    result->end = (sb_state){{NAN, NAN, NAN}, {NAN, NAN, NAN}};
}

sb_status sb_measure_adaptive(reference *truth, const sb_stepping *how, double give_up_at, measurement *result)
{
    const scene *world = truth->world;
    adaptive_gauge gauge = {.give_up_at = give_up_at,
                            .states = alloc_scene_states(world),
                            .stop_times = calloc(world->count, sizeof(double)),
                            .apex = NAN};
    adaptive_outcome outcome = {0};
    sb_status status = sb_accumulator_begin(truth, 0, ALL_VELOCITIES, &gauge.gathered);
    if (status == SB_OK)
        status = gauge.states && gauge.stop_times ? follow(&gauge, how, &outcome) : SB_NO_MEMORY;
    *result = sb_accumulator_end(&gauge.gathered);
    result->dt = NAN;
    result->rtol = how->rtol;
    result->adaptive = outcome;
    result->status = outcome.failure;
    result->steps = (uint64_t)round(outcome.steps);
    result->force_evals = outcome.evaluations;
    if (upward(world, 0) * gauge.apex > upward(world, 0) * result->apex)
        result->apex = gauge.apex;
    if (outcome.failures > 0)
        mark_unfinished(world, result);
    free(gauge.states);
    free(gauge.stop_times);
    return status;
}
