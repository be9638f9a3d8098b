/* The driver around the methods: tiles, threads and the order of the loops. */
#include <math.h>

#include "integrators/explicit.h"
#include "integrators/stepper_state.h"
#include "integrators/team.h"
#include "integrators/walls/walls.h"

/* Step i of `steps` starts at start + (first + i) h. */
typedef struct schedule {
    double start, h;
    uint64_t first, steps;
    bool restart; /* the carried values must be made before the first step */
} schedule;

typedef struct range {
    size_t begin, end;
} range;

static size_t tile_size(const sb_stepper *stepper, bool batch)
{
    const sb_plan *plan = &stepper->plan;
    if (plan->force.coupled)
        return plan->group;
    if (plan->has_walls)
        return WALL_TILE;
    if (!plan->is_explicit)
        return METHOD_TILE;
    if (!batch && plan->snap == 0)
        return stepper->capacity;
    const size_t fit = BATCH_BYTES / (step_array_count(plan->method) * real_size(plan->precision));
    return fit / LARGEST_BLOCK * LARGEST_BLOCK;
}

static void describe_tile(sb_step *step, const sb_stepper *stepper, sb_engine *engine, size_t first, size_t count)
{
    const sb_plan *plan = &stepper->plan;
    step->particles = particles_slice(&stepper->particles, first, count);
    step->scratch = engine->scratch;
    step->workspace = engine->workspace;
    step->method = plan->method;
    step->first = first;
    step->coupled = plan->force.coupled;
    step->ignores_velocity = plan->force.ignores_velocity;
    step->accelerate = sb_accelerate;
    step->engine = engine;
    for (size_t i = 0; i < SB_MAX_CARRIED; i++)
        step->carried[i] = NULL;
    for (size_t i = 0; i < (size_t)plan->method->carried; i++)
        step->carried[i] = real_at(stepper->carried, plan->precision, i * stepper->carried_stride + first);
}

static sb_status step_tile(const sb_step *step, bool restart)
{
    const sb_plan *plan = step->engine->plan;
    sb_status status = restart && plan->method->start ? plan->method->start(step) : SB_OK;
    if (status == SB_OK)
        status = plan->has_walls ? sb_step_between_walls(step) : plan->method->step(step);
    if (plan->snap > 0)
        sb_snap_positions(&step->particles, plan->snap, &plan->walls);
    return status;
}

static bool can_pair_steps(const sb_plan *plan)
{
    return plan->is_explicit && !plan->has_walls && plan->snap == 0 &&
           steps_in_pairs(plan->force.kind, plan->method->evaluations);
}

static double start_of(const schedule *plan, uint64_t step)
{
    return plan->start + (double)(plan->first + step) * plan->h;
}

/* Takes steps `from` to `to - 1` of the schedule on each tile of the range in turn. */
static void run_range(const sb_stepper *stepper, sb_engine *engine, range particles, const schedule *plan,
                      uint64_t from, uint64_t to)
{
    const size_t tile = tile_size(stepper, stepper->mode == SB_MODE_BATCH);
    const bool pairs = to - from > 1 && can_pair_steps(&stepper->plan);
    for (size_t first = particles.begin; first < particles.end && engine->status == SB_OK; first += tile) {
        sb_step step;
        describe_tile(&step, stepper, engine, first, smaller(tile, particles.end - first));
        step.h = plan->h;
        for (uint64_t i = from; i < to && engine->status == SB_OK; i++) {
            step.t = start_of(plan, i);
            const bool restart = plan->restart && i == 0;
            if (pairs && !restart && i + 1 < to)
                sb_explicit_step_pair(&step, start_of(plan, ++i));
            else
                engine->status = step_tile(&step, restart);
        }
    }
}

static range share_of(const sb_stepper *stepper, int thread)
{
    const size_t count = stepper->particles.count;
    const size_t share = round_up((count - 1) / (size_t)stepper->threads + 1, LARGEST_BLOCK);
    return (range){smaller(count, (size_t)thread * share), smaller(count, (size_t)(thread + 1) * share)};
}

static void run_threads(sb_stepper *stepper, const schedule *plan, uint64_t steps_per_pass)
{
#ifdef _OPENMP
#pragma omp parallel num_threads(stepper->threads)
#endif
    for (uint64_t from = 0; from < plan->steps; from += steps_per_pass) {
        /* The barrier that ends this loop is what makes a frame: no particle starts a step before all end the last. */
#ifdef _OPENMP
#pragma omp for schedule(static)
#endif
        for (int thread = 0; thread < stepper->threads; thread++) {
            if (thread == 0 && from == 0)
                stepper->team = team_size();
            run_range(stepper, &stepper->engines[thread], share_of(stepper, thread), plan, from, from + steps_per_pass);
        }
    }
}

static sb_status run(sb_stepper *stepper, schedule plan)
{
    if (!(plan.h > 0 && isfinite(plan.h) && isfinite(plan.start)))
        return SB_INVALID;
    if (plan.steps == 0 || stepper->particles.count == 0)
        return SB_OK;

    const bool any_h = stepper->plan.method->flags & SB_METHOD_CARRIES_FOR_ANY_H;
    plan.restart = stepper->carried_for_h == 0 || (!any_h && stepper->carried_for_h != plan.h);
    stepper->carried_for_h = plan.h;

    const uint64_t steps_per_pass = stepper->mode == SB_MODE_BATCH ? plan.steps : 1;
    if (stepper->threads > 1) {
        run_threads(stepper, &plan, steps_per_pass);
    } else {
        const range all = {0, stepper->particles.count};
        for (uint64_t from = 0; from < plan.steps && stepper->engines->status == SB_OK; from += steps_per_pass)
            run_range(stepper, stepper->engines, all, &plan, from, from + steps_per_pass);
    }

    sb_status status = SB_OK;
    for (int thread = 0; thread < stepper->threads; thread++) {
        if (status == SB_OK)
            status = stepper->engines[thread].status;
        stepper->engines[thread].status = SB_OK;
    }
    if (status != SB_OK)
        sb_stepper_restart(stepper);
    return status;
}

sb_status sb_stepper_step(sb_stepper *stepper, double t, double h)
{
    return run(stepper, (schedule){.start = t, .h = h, .steps = 1});
}

sb_status sb_stepper_advance(sb_stepper *stepper, double dt, uint64_t first_step, uint64_t steps)
{
    return run(stepper, (schedule){.h = dt, .first = first_step, .steps = steps});
}
