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

sb_status sb_measure_sampled(reference *truth, const sb_stepping *how, double dt, double give_up_at, uint64_t samples,
                             measurement *result)
{
    schedule plan;
    if (!make_schedule(dt, truth->t_end, &plan))
        return SB_INVALID;
    simulation running;
    sb_status status = sb_simulation_create(truth->world, how, &running);
    if (status != SB_OK)
        return status;

    double *states = alloc_scene_states(truth->world);
    error_accumulator gathered;
    status = sb_accumulator_begin(truth, dt, ALL_VELOCITIES, &gathered);
    if (status == SB_OK)
        status =
            states ? follow(&running, &plan, give_up_at, plan.steps / samples + 1, &gathered, states) : SB_NO_MEMORY;
    *result = sb_accumulator_end(&gathered);
    result->steps = plan.steps;
    result->remembers = method_remembers(how->method);
    result->cancellation = cancellation_in(sb_rule_of(how->method));
    result->force_evals = sb_simulation_evaluations(&running);
    if (status == SB_SOLVE_FAILED || status == SB_ENDLESS_IMPACTS) {
        result->status = status;
        result->error = result->final_error = result->energy_error = result->velocity_error = NAN;
        result->force_evals = result->apex = NAN;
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
    return sb_measure_sampled(truth, how, dt, give_up_at, UINT64_MAX, result);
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
