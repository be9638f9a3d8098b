#include "analysis/measure.h"

#include "analysis/vectors.h"
#include "integrators/arrays.h"
#include "integrators/formula/program.h"

gauge sb_gauge_begin(reference *truth, double dt, bool knows_velocity)
{
    const bool has_energy = knows_velocity && truth->posed->problem->potential;
    return (gauge){
        .truth = truth,
        .result = {.dt = dt,
                   .energy_error = has_energy ? 0 : (double)NAN,
                   .force_evals = NAN,
                   .apex = NAN,
                   .blur = truth->uncertainty},
        .knows_velocity = has_energy,
    };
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

sb_status sb_gauge_add(gauge *meter, double t, const sb_state *states)
{
    const sb_status status = sb_reference_seek(meter->truth, t);
    if (status != SB_OK)
        return status;
    const scene *posed = meter->truth->posed;
    const sb_state *true_states = meter->truth->states;
    measurement *result = &meter->result;

    meter->error_integral += result->error * (t - meter->last_t);
    result->final_error = 0;
    for (size_t i = 0; i < posed->count; i++) {
        raise_to(&result->final_error, distance(states[i].x, true_states[i].x));
        raise_to(&result->extent, distance(true_states[i].x, &posed->particles[i].value[SLOT_X]));
        raise_to(&result->size, length_of(true_states[i].x));
        raise_to(&meter->top_speed, length_of(true_states[i].v));
        if (posed->problem->is_projectile)
            note_apex(result, &posed->particles[i], states[i].x[1]);
    }
    raise_to(&result->error, result->final_error);

    for (size_t first = 0; meter->knows_velocity && first < posed->count; first += group_size(posed)) {
        const double true_energy = sb_scene_energy(posed, first, true_states);
        const double apart = fabs(sb_scene_energy(posed, first, states) - true_energy);
        raise_to(&result->energy_error, isnan(apart) ? HUGE_VAL : apart);
        raise_to(&result->energy_size, fabs(true_energy));
    }
    result->end = states[0];
    result->steps += t > meter->last_t;
    meter->last_t = t;
    return SB_OK;
}

measurement sb_gauge_end(const gauge *meter)
{
    measurement result = meter->result;
    const scene *posed = meter->truth->posed;
    result.has_jumps =
        posed->problem->opens || has_walls(posed->particles) || (posed->formula && posed->formula->jumps);
    result.stride = meter->top_speed * result.dt;
    result.size += meter->top_speed * meter->last_t / 2;
    result.energy_size += meter->top_speed * meter->top_speed;
    result.lag = result.error > 0 ? 1 - meter->error_integral / (result.error * meter->last_t) : 0;
    return result;
}

static sb_status follow(simulation *running, const schedule *plan, double give_up_at, gauge *meter, sb_state *states)
{
    sb_status status = SB_OK;
    for (uint64_t step = 0; status == SB_OK; step++) {
        sb_simulation_read(running, states);
        status = sb_gauge_add(meter, time_after(plan, step), states);
        if (status != SB_OK || step == plan->steps || meter->result.error > give_up_at)
            break;
        /* What has overflowed stays so. The rest of the run is only for the count of evaluations. */
        if (isinf(meter->result.final_error))
            step = plan->steps - 1;
        status = sb_simulation_advance(running, plan, meter->result.steps, step + 1);
    }
    return status;
}

sb_status sb_measure(reference *truth, const stepping *how, double dt, double give_up_at, measurement *result)
{
    schedule plan;
    if (!make_schedule(dt, truth->t_end, &plan))
        return SB_INVALID;
    simulation running;
    sb_status status = sb_simulation_create(truth->posed, how, &running);
    if (status != SB_OK)
        return status;

    sb_state *states = calloc(truth->posed->count, sizeof *states);
    gauge meter = sb_gauge_begin(truth, dt, true);
    status = states ? follow(&running, &plan, give_up_at, &meter, states) : SB_NO_MEMORY;
    *result = sb_gauge_end(&meter);
    result->steps = plan.steps;
    result->remembers = method_remembers(how->method);
    result->force_evals = sb_simulation_evaluations(&running);
    if (status == SB_SOLVE_FAILED || status == SB_ENDLESS_IMPACTS) {
        result->status = status;
        result->error = result->final_error = result->energy_error = result->force_evals = result->apex = NAN;
        result->end = (sb_state){{NAN, NAN, NAN}, {NAN, NAN, NAN}};
        status = SB_OK;
    }
    free(states);
    sb_simulation_destroy(&running);
    return status;
}

double sb_noise_floor(const measurement *run, sb_precision precision)
{
    return real_epsilon(precision) * run->size * (1 + sqrt((double)run->steps)) / 4 + run->blur;
}

double sb_noise_ceiling(const measurement *run, sb_precision precision)
{
    const double steps = (double)run->steps;
    return real_epsilon(precision) * run->size * (8 + steps + (run->remembers ? steps * steps / 8 : 0)) + 2 * run->blur;
}
