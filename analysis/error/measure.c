#include "analysis/internal/measurement.h"

#include "integrators/internal/arrays.h"
#include "integrators/internal/kernels.h"

/* The sum of |b_i| |a_ij|. Without the signs it would be 1/2; for tsit5 it is 160. */
static double cancellation_in(const method_rule *rule)
{
    double sum = 0;
    for (int i = 0; rule && i < rule->butcher.stages; i++)
        for (int j = 0; j < rule->butcher.stages; j++)
            sum += fabs(rule->butcher.b[i] * rule->butcher.a[i * rule->butcher.stages + j]);
    return sum;
}

static sb_status follow(simulation *running, const schedule *plan, double give_up_at, uint64_t interval,
                        error_accumulator *gathered, double *states)
{
    sb_status status = SB_OK;
    for (uint64_t step = 0, next = 0; status == SB_OK; step = next) {
        sb_simulation_read(running, states);
        status = sb_accumulator_add(gathered, time_after(plan, step), states);
        if (status != SB_OK || step == plan->steps || gathered->result.error > give_up_at)
            break;
        /* What has overflowed stays so. The rest of the run is only for the count of evaluations. */
        next = isinf(gathered->result.final_error) || plan->steps - step < interval ? plan->steps : step + interval;
        status = sb_simulation_advance(running, plan, step, next);
    }
    return status;
}

/* The time that a group shares with its reference may end within the step just taken. The method's state there is its
 * stop, or else the end of its own step of that length. */
static sb_status add_shared_ends(simulation *running, double from, double to, error_accumulator *gathered,
                                 double *states)
{
    const reference *truth = gathered->truth;
    const scene *world = truth->world;
    sb_status status = SB_OK;
    for (size_t first = 0; first < world->count && status == SB_OK; first += group_size(world)) {
        const bool stops_first = running->stop_times[first] <= truth->stop_times[first];
        const double t = stops_first ? running->stop_times[first] : truth->stop_times[first];
        if (!(t > from && t <= to))
            continue;
        for (size_t i = first; i < first + group_size(world); i++)
            get_state(&running->particles, i, state_in(world, states, i));
        if (!stops_first)
            status = sb_simulation_retake(running, first, t - from, state_in(world, states, first));
        if (status == SB_OK)
            status = sb_accumulator_add_shared_end(gathered, first, t, states);
    }
    return status;
}

static sb_status follow_to_stops(simulation *running, const schedule *plan, double give_up_at, uint64_t interval,
                                 error_accumulator *gathered, double *states)
{
    gathered->stop_times = running->stop_times;
    sb_simulation_read(running, states);
    sb_status status = sb_accumulator_add(gathered, 0, states);
    for (uint64_t step = 1; step <= plan->steps && running->stopped < running->particles.count && status == SB_OK &&
                            !(gathered->result.error > give_up_at);
         step++) {
        status = sb_simulation_advance(running, plan, step - 1, step);
        if (status == SB_OK)
            status = add_shared_ends(running, time_after(plan, step - 1), time_after(plan, step), gathered, states);
        if (status == SB_OK && (step % interval == 0 || step == plan->steps)) {
            sb_simulation_read(running, states);
            status = sb_accumulator_add(gathered, time_after(plan, step), states);
        }
    }
    sb_simulation_read(running, states);
    return status == SB_OK ? sb_accumulator_add_stops(gathered, states) : status;
}

sb_status sb_measure_sampled(reference *truth, const sb_stepping *how, double dt, double give_up_at, uint64_t samples,
                             double runs, measurement *result)
{
    if (is_adaptive(how))
        return sb_measure_adaptive(truth, how, give_up_at, result);
    schedule plan;
    if (!make_schedule(dt, how->frames, truth->t_end, &plan))
        return SB_INVALID;
    simulation running;
    sb_status status = sb_simulation_create(truth->world, how, &running);
    if (status != SB_OK)
        return status;

    running.interpreted_ns *= runs;
    double *states = alloc_scene_states(truth->world);
    error_accumulator gathered;
    status = sb_accumulator_begin(truth, longest_step(&plan), ALL_VELOCITIES, &gathered);
    const bool stops = truth->world->conditions[EVENT_STOP] != NULL;
    const uint64_t interval = (stops ? (uint64_t)(truth->duration / dt) : plan.steps) / samples + 1;
    if (status == SB_OK && !states)
        status = SB_NO_MEMORY;
    if (status == SB_OK)
        status = (stops ? follow_to_stops : follow)(&running, &plan, give_up_at, interval, &gathered, states);
    *result = sb_accumulator_end(&gathered);
    result->dt = dt;
    /* A run that was given up would have gone on for about as long as the reference. */
    const bool gave_up = result->error > give_up_at;
    result->steps = !stops ? plan.steps : gave_up ? (uint64_t)ceil(truth->duration / dt) : running.steps;
    result->remembers = method_remembers(how->method);
    result->cancellation = cancellation_in(sb_rule_of(how->method));
    result->force_evals = sb_simulation_evaluations(&running);
    if (status == SB_SOLVE_FAILED || status == SB_ENDLESS_IMPACTS) {
        result->status = status;
        result->error = result->final_error = result->energy_error = result->velocity_error = NAN;
        result->force_evals = result->apex = result->end_t = NAN;
        for (size_t i = 0; i < MAX_INVARIANTS; i++)
            result->invariant_errors[i] = NAN;
        result->end = (sb_state){{NAN, NAN, NAN}, {NAN, NAN, NAN}};
        status = SB_OK;
    }
    free(states);
    sb_simulation_destroy(&running);
    return status;
}

sb_status sb_measure(reference *truth, const sb_stepping *how, double dt, double give_up_at, measurement *result)
{
    return sb_measure_sampled(truth, how, dt, give_up_at, UINT64_MAX, 1, result);
}

measurement sb_velocity_view(const measurement *run, sb_precision precision)
{
    /* The force turns a slip in position into one in velocity at about this rate, per time unit. */
    const double rate = run->top_speed > 0 ? run->top_acceleration / run->top_speed : 0;
    const double rounding = real_epsilon(precision) * run->size;
    measurement view = *run;
    view.error = run->velocity_error;
    view.lag = run->velocity_lag;
    view.error_rate = 0;
    view.extent = run->top_speed;
    view.stride = run->top_acceleration * run->dt;
    view.size = run->top_speed + rate * run->size;
    view.uncertainty = run->velocity_uncertainty + rate * run->uncertainty;
    /* A velocity that is a difference of positions has their rounding over dt. */
    if (run->remembers)
        view.uncertainty += rounding / run->dt;
    /* A hop as low as one rounding has the speed sqrt(2 a rounding), and may or may not happen. */
    if (run->has_walls)
        view.uncertainty += 4 * sqrt(rounding * run->top_acceleration);
    return view;
}

static double one_rounding(const measurement *run, sb_precision precision)
{
    return real_epsilon(precision) * run->size * fmax(1, run->amplification);
}

double sb_noise_floor(const measurement *run, sb_precision precision)
{
    return one_rounding(run, precision) * (1 + sqrt((double)run->steps)) / 4 + run->uncertainty;
}

double sb_noise_ceiling(const measurement *run, sb_precision precision)
{
    const double steps = (double)run->steps;
    const double in_state = one_rounding(run, precision) * (8 + steps + (run->remembers ? steps * steps / 8 : 0));
    const double in_stages = real_epsilon(precision) * run->cancellation * run->stride;
    return fmax(in_state, in_stages) + 2 * run->uncertainty;
}
