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

/* What a node depends on. */
enum { ON_TIME = 1, ON_STATE = 2 };

static sb_status extract(program part, const int *results, int count, program *made)
{
    part.results = results;
    part.result_count = count;
    return count > 0 ? sb_rewrite(&part, (graph){0}, keep_node, NULL, made) : SB_OK;
}

/* Whether the node is t - a or a - t, for a constant a. */
static bool states_a_time(const node *n, const int *depends)
{
    return n->op == OP_TIME_GAP && !depends[n->in[0]] != !depends[n->in[1]];
}

sb_status sb_find_jumps(const sb_formula *force, program *jumps, program *switches)
{
    const program whole = force->terms[TERM_ACCELERATION];
    int *const depends = calloc(3 * (size_t)whole.count, sizeof *depends);
    if (!depends)
        return SB_NO_MEMORY;
    int *const times = depends + whole.count, *const flipping = times + whole.count;
    int time_count = 0, switch_count = 0;
    for (int i = 0; i < whole.count; i++) {
        const node *n = &whole.nodes[i];
        depends[i] = n->op == OP_TIME ? ON_TIME : n->op == OP_INPUT ? ON_STATE : 0;
        for (int k = 0; k < arity_of(n->op); k++)
            depends[i] |= depends[n->in[k]];
        const bool has_steps = n->op == OP_LESS || n->op == OP_AT_MOST || n->op == OP_SIGN || n->op == OP_FLOOR;
        if (jumps && states_a_time(n, depends))
            times[time_count++] = n->in[depends[n->in[0]] != 0];
        else if (has_steps && depends[i] == ON_TIME && !(jumps && states_a_time(&whole.nodes[n->in[0]], depends)))
            flipping[switch_count++] = i;
    }
    sb_status status = jumps ? extract(whole, times, time_count, jumps) : SB_OK;
    if (status == SB_OK)
        status = extract(whole, flipping, switch_count, switches);
    free(depends);
    return status;
}

void sb_switches_free(program *switches)
{
    sb_program_free(switches);
}

static double margin_at(const sb_solver *solver, double t)
{
    return MARGIN * real_epsilon(solver->precision) * fabs(t) + solver->settings[SETTING_SMALLEST];
}

static double next_stated_stop(solver_thread *thread, size_t particle, double t)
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

/* The search leaves room for a step, so that the limit on steps ends a run in which the flips come without a pause. */
double sb_next_stop(solver_thread *thread, size_t particle, double t)
{
    const sb_solver *solver = thread->solver;
    const double stop = next_stated_stop(thread, particle, t);
    if (solver->switches.result_count == 0)
        return stop;
    const switch_search search = {&solver->switches, &solver->force, particle, solver->precision, thread->bounds};
    const double flip = sb_next_flip(&search, t + 2 * margin_at(solver, t), stop, margin_at(solver, 0) / MARGIN);
    return isfinite(flip) ? flip - margin_at(solver, flip) : stop;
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
