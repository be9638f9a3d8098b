/* A force such as if(t >= 10, ...) jumps at a time that is known beforehand. No estimate of the error can be trusted
 * across a jump, so the steps stop just before it, and start anew just after. */
#include "integrators/adaptive/lanes.h"
#include "integrators/graph/graph.h"
#include "integrators/graph/operations.h"
#include "integrators/internal/real.h"

/* Far enough from the jump, in epsilons of its time, that no stage counts as being at it. */
enum { MARGIN = 2 * SAME_TIME_EPSILONS + 2 };

static int keep_node(graph *g, node n, void *unused)
{
    (void)g, (void)n, (void)unused;
    return -1;
}

sb_status sb_find_jumps(const sb_formula *force, program *jumps)
{
    program part = force->terms[TERM_ACCELERATION];
    int *results = calloc(2 * (size_t)part.count, sizeof *results);
    if (!results)
        return SB_NO_MEMORY;
    int *const changes = results + part.count; /* for each node: whether it depends on the time or the state */
    part.results = results;
    part.result_count = 0;
    for (int i = 0; i < part.count; i++) {
        const node *n = &part.nodes[i];
        changes[i] = n->op == OP_TIME || n->op == OP_INPUT;
        for (int k = 0; k < arity_of(n->op); k++)
            changes[i] |= changes[n->in[k]];
        if (n->op == OP_TIME_GAP && changes[n->in[0]] != changes[n->in[1]])
            results[part.result_count++] = n->in[changes[n->in[0]]];
    }
    const sb_status status = part.result_count > 0 ? sb_rewrite(&part, (graph){0}, keep_node, NULL, jumps) : SB_OK;
    free(results);
    return status;
}

static double margin_at(const sb_solver *solver, double t)
{
    return MARGIN * real_epsilon(solver->precision) * fabs(t) + solver->settings[SETTING_SMALLEST];
}

double sb_next_stop(solver_thread *thread, size_t particle, double t)
{
    const sb_solver *solver = thread->solver;
    double stop = solver->goal;
    if (solver->jumps.result_count == 0)
        return stop;
    const sb_job job = force_job(thread->force, thread->scratch, particle, 1, t);
    interpret(&thread->jump_times, &job);
    for (int i = 0; i < solver->jumps.result_count; i++) {
        const double jump = real_get(thread->scratch[state_size(solver->shape) + (size_t)i], solver->precision, 0);
        if (isfinite(jump) && t < jump + margin_at(solver, jump) / 2)
            stop = fmin(stop, fmax(t, jump - margin_at(solver, jump)));
    }
    return stop;
}

/* The gap is a few roundings of the time, and so one step of Euler's crosses it exactly enough. */
void sb_cross_jump(solver_thread *thread, size_t index)
{
    const sb_solver *solver = thread->solver;
    const lane_block *working = &thread->working;
    const double before = get_lane(solver, working, LANE_T, index);
    const double after = fmin(solver->goal, real_round(solver->precision, before + 2 * margin_at(solver, before)));
    for (int k = 0; k < solver->shape.positions + solver->shape.velocities; k++) {
        const void *slope =
            working->arrays[k + (k < solver->shape.positions ? solver->shape.positions : solver->shape.velocities)];
        real_set(working->arrays[k], solver->precision, index,
                 real_get(working->arrays[k], solver->precision, index) +
                     (after - before) * real_get(slope, solver->precision, index));
    }
    set_lane(solver, working, LANE_T, index, after);
    set_lane(solver, working, LANE_STOP, index, sb_next_stop(thread, thread->lanes[index].particle, after));
    set_lane(solver, working, LANE_WISH, index, 0);
    sb_start_lane(thread, index);
}
