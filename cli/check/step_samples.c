#include "cli/check/step_samples.h"

#include "cli/check/probe.h"

/* Past this size a run has blown up, and its last rows would outweigh all the others. */
static const double RUNAWAY = 1e9;

typedef struct timed_state {
    double t;
    sb_state state, rounding;
} timed_state;

static evaluator *evaluator_for(const sb_force *force, size_t count)
{
    evaluator *made = sb_evaluator_create(force, SB_F64, count);
    require(made ? SB_OK : SB_NO_MEMORY);
    return made;
}

static void add_sample(step_samples *all, evaluator *force, double epsilon, const timed_state ends[2])
{
    if (ends[0].t == 0) {
        all->first_move += distance_over(3, ends[0].state.x, ends[1].state.x) + 2 * length_of(ends[1].rounding.x);
        all->first_due += all->h * length_of(ends[0].state.v);
        return;
    }
    step_sample sample = {0};
    for (int end = 0; end < 2; end++) {
        const timed_state *at = &ends[end];
        if (!(length_of(at->state.x) + length_of(at->state.v) < RUNAWAY))
            return;
        double a[3], frozen[3];
        evaluate_at(force, TERM_ACCELERATION, at->t, at->state, a);
        evaluate_at(force, TERM_DAMPING, at->t, at->state, &sample.damping);
        evaluate_at(force, TERM_ACCELERATION, 0, at->state, frozen);
        for (int k = 0; k < 3; k++) {
            sample.value[OF_POSITION][k][end] = at->state.x[k];
            sample.value[OF_VELOCITY][k][end] = sample.rate[OF_POSITION][k][end] = at->state.v[k];
            sample.rate[OF_VELOCITY][k][end] = a[k];
            sample.frozen[k] += frozen[k] / 2;
            sample.rounding[OF_POSITION][k] +=
                at->rounding.x[k] + all->h * at->rounding.v[k] + epsilon * fabs(at->state.x[k]);
            sample.rounding[OF_VELOCITY][k] += at->rounding.v[k] + epsilon * fabs(at->state.v[k]);
        }
    }
    APPEND(all->items, all->count, sample);
}

step_samples sample_probes(subject tested, double h, bool on_spring)
{
    enum { STARTS = 8, STEPS = 3 };
    const sb_stepping how = stepping_of(tested);
    step_samples all = {.h = h};
    for (size_t start = 0; start < STARTS; start++) {
        probe def = {on_spring ? probe_spring() : (sb_force){.kind = SB_FORCE_GRAVITY}, 0, h, STEPS};
        for (int k = 0; k < 3 && !on_spring; k++)
            def.force.value[SB_GX + k] = probe_start(STARTS + start).x[k];
        sb_state states[STEPS + 1] = {probe_start(start)};
        if (run_probe(&how, &def, states, 1) < 0)
            continue;
        evaluator *force = evaluator_for(&def.force, 1);
        for (int i = 0; i < STEPS; i++)
            add_sample(&all, force, real_epsilon(how.precision),
                       (timed_state[]){{i * h, states[i]}, {(i + 1) * h, states[i + 1]}});
        sb_evaluator_destroy(force);
    }
    return all;
}

static bool is_one_particles_force(const scene *world)
{
    return !world->model && !world->problem->force.coupled;
}

/* A position that a program leaves out does not move. A velocity comes from the rows on either side. */
static timed_state row_of(const scene *world, const trajectory *path, size_t row, bool *infers)
{
    timed_state at = {path->times[row], as_particle(path->states + 6 * row), as_particle(path->roundings + 6 * row)};
    for (size_t k = 0; k < 3; k++) {
        if (isnan(path->states[k])) {
            at.state.x[k] = start_state(world, 0)[k];
            at.state.v[k] = 0;
        } else if (isnan(path->states[3 + k])) {
            const bool is_inner = row > 0 && row + 1 < path->rows;
            const double span = is_inner ? path->times[row + 1] - path->times[row - 1] : (double)NAN;
            at.state.v[k] = is_inner    ? (path->states[6 * (row + 1) + k] - path->states[6 * (row - 1) + k]) / span
                            : at.t == 0 ? start_state(world, 0)[3 + k]
                                        : span;
            at.rounding.v[k] = 2 * (at.rounding.x[k] + DBL_EPSILON * fabs(at.state.x[k])) / span;
            *infers = true;
        }
    }
    return at;
}

step_samples sample_run(subject tested, double steps)
{
    const scene *world = &tested.asked->trial.world;
    step_samples all = {.h = ladder_span(&tested.asked->trial.truth) / steps};
    if (!is_one_particles_force(world) || has_walls(world->particles) || tested.asked->how.snap > 0)
        return all;
    tested.frames = NULL;
    const trajectory path = follow(tested, all.h);
    const sb_force own = sb_scene_force(world, 0);
    evaluator *force = evaluator_for(&own, 1);
    for (size_t row = 0; row + 1 < path.rows; row++) {
        const timed_state ends[] = {row_of(world, &path, row, &all.infers_velocity),
                                    row_of(world, &path, row + 1, &all.infers_velocity)};
        if (fabs(ends[1].t - ends[0].t - all.h) < all.h / 100)
            add_sample(&all, force, real_epsilon(tested.asked->how.precision), ends);
    }
    sb_evaluator_destroy(force);
    return all;
}

bool depends_on_time(const scene *world)
{
    if (world->problem->force.coupled)
        return false;
    const size_t size = state_size(world->shape);
    const size_t rates = variable_count(world->shape);
    double *values = keep(size + 2 * rates, sizeof *values);
    void **arrays = keep(size + rates, sizeof *arrays);
    memcpy(values, start_state(world, 0), size * sizeof *values);
    const sb_force own = sb_scene_force(world, 0);
    evaluator *force = evaluator_for(&own, 1);
    bool differs = false;
    for (int i = 0; i < 8; i++) {
        for (size_t k = 0; k < size + rates; k++)
            arrays[k] = &values[k < size || i == 0 ? k : k + rates];
        const sb_job job = force_job(force, arrays, 0, 1, world->problem->t_end * sqrt(i / 7.0));
        sb_evaluate(force, TERM_ACCELERATION, &job);
        differs |= i > 0 && distance_over(rates, values + size, values + size + rates) > 0;
    }
    sb_evaluator_destroy(force);
    return differs;
}
