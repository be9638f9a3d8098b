/* Making, running and destroying solvers. */
#include "integrators/adaptive/lanes.h"
#include "integrators/graph/graph.h"
#include "integrators/implicit/estimator.h"
#include "integrators/internal/team.h"
#include "integrators/stepping/checks.h"
#include "integrators/stepping/force_object.h"
#include "integrators/stepping/schemes.h"

/* A step that is interleaved takes two registers at once. A thread has six, which fill the loops of a step that is cut
 * into stages, and share the work between attempts. */
enum { INTERLEAVE = 2, BLOCKS = 3 };

/* A step must move the clock by this many epsilons, or its stages could not be told apart. */
enum { LEAST_STEP_EPSILONS = 10 };

sb_tolerance sb_default_tolerance(void)
{
    return (sb_tolerance){.rtol = 1e-6, .atol = 1e-6, .max_steps = 1000000};
}

double sb_least_rtol(sb_precision precision)
{
    return 4 * real_epsilon(precision);
}

/* The estimate of a step's error is proportional to h to this power. 0 if the method has none. Only Radau IIA has the
 * order 2s - 1 with its weights as its last row, and it needs no second weights (implicit/estimator.c). */
static int estimate_order_of(const sb_method *method)
{
    const method_rule *rule = sb_rule_of(method);
    if (!rule || rule->butcher.stages == 0)
        return 0;
    const tableau *butcher = &rule->butcher;
    if (!butcher->embedded)
        return !is_explicit(rule) && butcher->stages >= 3 && method->order == 2 * butcher->stages - 1 &&
                       last_stage_is_the_end(butcher)
                   ? butcher->stages + 1
                   : 0;
    if (memcmp(butcher->b, butcher->embedded, (size_t)butcher->stages * sizeof(double)) == 0)
        return 0;
    const int lower = butcher->embedded_order < method->order ? butcher->embedded_order : method->order;
    return butcher->embedded_low && method->order > 0 ? method->order : lower + 1;
}

bool sb_method_adapts(const sb_method *method)
{
    return sb_scheme_of(method)->create_estimator || estimate_order_of(method) > 0;
}

static sb_status check(const sb_stepper_def *def, const sb_tolerance *tolerance, sb_precision precision)
{
    if (!tolerance || !(tolerance->rtol >= sb_least_rtol(precision) && isfinite(tolerance->rtol)) ||
        !(tolerance->atol >= 0 && isfinite(tolerance->atol)) || tolerance->max_steps == 0 ||
        !is_unused(tolerance->reserved))
        return SB_INVALID;
    const bool corrects = any_wall(&def->walls) && def->walls.impact != SB_IMPACT_LOCATE;
    return sb_method_adapts(def->method) && def->snap == 0 && !corrects ? SB_OK : SB_UNSUPPORTED;
}

/* One allocation: the addresses, and then the arrays. */
static void **alloc_arrays(size_t arrays, size_t width, sb_precision precision)
{
    const size_t table = round_up(arrays * sizeof(void *), CACHE_LINE);
    const size_t stride = array_stride(width, precision);
    void **made = alloc_lines(table + arrays * stride * real_size(precision));
    for (size_t i = 0; made && i < arrays; i++)
        made[i] = real_at((char *)made + table, precision, i * stride);
    return made;
}

static bool alloc_block(const sb_solver *solver, size_t width, lane_block *made)
{
    *made = (lane_block){.arrays = alloc_arrays(solver->lane_arrays, width, solver->precision), .width = width};
    for (size_t i = 0, next = solver->own_arrays; made->arrays && next < solver->lane_arrays; i++)
        if (solver->kernels.recipe.varying >> i & 1U)
            made->each[i] = made->arrays[next++];
    return made->arrays != NULL;
}

static sb_status make_estimator(const sb_solver *solver, const integrator_setup *setup, error_estimator **made)
{
    const sb_scheme *scheme = sb_scheme_of(solver->method);
    if (scheme->create_estimator)
        return scheme->create_estimator(setup, &solver->tolerance, made);
    if (!solver->is_implicit)
        return SB_OK;
    return (solver->precision == SB_F64 ? sb_create_estimator_f64 : sb_create_estimator_f32)(setup, &solver->tolerance,
                                                                                             made);
}

/* What the rule depends on. */
static sb_status begin_thread(sb_solver *solver, solver_thread *thread)
{
    const size_t capacity = solver->shares_lanes ? QUEUE : solver->group;
    thread->solver = solver;
    thread->force = sb_evaluator_with_kernels(&solver->force, &solver->fixed_kernels, capacity);
    if (!thread->force)
        return SB_NO_MEMORY;
    const integrator_setup setup = {solver->method, thread->force, &solver->fixed_kernels, capacity, true};
    sb_status status = make_estimator(solver, &setup, &thread->estimator);
    if (status != SB_OK || (!any_wall(&solver->walls) && !solver->observe))
        return status;
    status = sb_scheme_of(solver->method)->create(&setup, &thread->fixed);
    if (status == SB_OK && any_wall(&solver->walls) &&
        !(thread->walls = sb_wall_solver_create(&solver->walls, &setup, thread->fixed)))
        status = SB_NO_MEMORY;
    return status;
}

static sb_status finish_thread(const sb_solver *solver, solver_thread *thread)
{
    const size_t state = state_size(solver->shape);
    const size_t capacity = solver->shares_lanes ? QUEUE : solver->group;
    const size_t scratch = 2 * (state + (size_t)solver->shape.velocities) + (size_t)solver->jumps.result_count;
    thread->jump_times = (interpreter){.code = &solver->jumps,
                                       .scalar = sb_find_isa_code(SB_ISA_SCALAR, solver->precision),
                                       .shape = solver->shape,
                                       .tile = 1};
    thread->scratch = alloc_arrays(scratch, solver->group, solver->precision);
    thread->states = calloc(2 * state * solver->group, sizeof(double));
    thread->results = calloc(state, sizeof(void *));
    thread->bounds = calloc(2 * (size_t)solver->switches.count + 1, sizeof(interval));
    if (!thread->scratch || !thread->states || !thread->bounds || !thread->results ||
        (solver->jumps.count > 0 && !sb_equip_interpreter(&thread->jump_times, solver->precision, false)) ||
        !alloc_block(solver, solver->shares_lanes ? BLOCKS * solver->block : solver->group, &thread->working) ||
        !alloc_block(solver, capacity, &thread->queue) || !alloc_block(solver, solver->group, &thread->before) ||
        !alloc_block(solver, solver->group, &thread->trial))
        return SB_NO_MEMORY;
    /* A carried vector has an array for each velocity, so with variables of first order new_x has some to spare. */
    const int positions = solver->shape.positions;
    for (int k = 0; thread->estimator && k < (int)state; k++)
        thread->results[k] = thread->working.arrays[k < positions ? solver->first_array[LANE_NEW_X] + k
                                                                  : solver->first_array[LANE_NEW_V] + k - positions];
    const integrator_setup setup = {solver->method, thread->force, &solver->kernels, capacity, true};
    return sb_create_explicit(&setup, &thread->attempts);
}

static sb_status make_rule(sb_solver *solver, kernel_recipe recipe, size_t lanes)
{
    const error_estimator *estimator = solver->workers->estimator;
    const tableau *butcher = estimator ? NULL : &recipe.method->butcher;
    const sb_status status = sb_make_attempt_rule(
        butcher, estimator && estimator->order ? estimator->order : estimate_order_of(solver->method),
        solver->workers->force->coupled, &solver->rule);
    if (status != SB_OK)
        return status;
    for (int k = 0; k <= 2 + solver->rule.carried; k++)
        solver->own_arrays = (size_t)(solver->first_array[k] = first_array_of(&solver->rule, solver->shape, k));
    solver->lane_arrays = solver->own_arrays + (solver->shares_lanes ? (size_t)__builtin_popcount(recipe.varying) : 0);
    solver->start_evaluations = (uint64_t)count_evaluations(&solver->rule.start);
    solver->attempt_evaluations = (uint64_t)count_evaluations(&solver->rule.step);
    solver->block = INTERLEAVE * lanes;
    recipe.method = &solver->rule;
    recipe.interleave = solver->shares_lanes ? INTERLEAVE : 1;
    solver->kernels = sb_make_kernel_table(&recipe, lanes);
    return recipe.force ? sb_find_jumps(recipe.force, &solver->jumps, &solver->switches) : SB_OK;
}

static sb_status equip(sb_solver *solver, const sb_stepper_def *def, void *const *arrays)
{
    kernel_recipe recipe = sb_recipe_for(def, solver->precision);
    const evaluator force = sb_describe_force(&solver->force, solver->precision);
    solver->shape = force.shape;
    solver->group = group_of(&force, solver->count);
    solver->is_implicit = solver->method->flags & SB_METHOD_IMPLICIT;
    solver->shares_lanes = recipe.force && is_explicit(recipe.method) && !force.coupled && !any_wall(&solver->walls) &&
                           !solver->observe && solver->count > 1;
    if (!solver->shares_lanes && !force.coupled)
        recipe.isa = SB_ISA_SCALAR;
    const size_t lanes = sb_find_isa_code(recipe.isa, solver->precision)->lanes;
    solver->fixed_kernels = sb_make_kernel_table(&recipe, lanes);

    const size_t shares = force.coupled || solver->observe ? 1 : solver->count / (solver->shares_lanes ? QUEUE : 1);
    const size_t threads = smaller((size_t)def->threads, shares > 0 ? shares : 1);
    solver->arrays = calloc(state_size(solver->shape), sizeof(void *));
    solver->records = calloc(solver->count + 1, sizeof(particle_record));
    solver->team = sb_team_create(def->threads);
    solver->workers = alloc_lines(threads * sizeof(solver_thread));
    if (!solver->team || !solver->arrays || !solver->records || !solver->workers)
        return SB_NO_MEMORY;
    memcpy(solver->arrays, arrays, state_size(solver->shape) * sizeof(void *));
    solver->threads = (int)threads;

    sb_status status = SB_OK;
    for (size_t i = 0; i < threads && status == SB_OK; i++)
        status = begin_thread(solver, &solver->workers[i]);
    if (status == SB_OK && force.coupled)
        lend_team(solver->workers->force, solver->team, def->threads);
    if (status == SB_OK)
        status = make_rule(solver, recipe, lanes);
    for (size_t i = 0; i < threads && status == SB_OK; i++)
        status = finish_thread(solver, &solver->workers[i]);
    return status;
}

sb_status sb_solver_create_over(const sb_stepper_def *def, const sb_tolerance *tolerance, void *const *arrays,
                                size_t count, sb_precision precision, step_observer *observe, void *user,
                                sb_solver **solver)
{
    *solver = NULL;
    sb_status status = sb_check_stepper(def, arrays, count, precision);
    status = status == SB_OK ? check(def, tolerance, precision) : status;
    sb_solver *made = status == SB_OK ? malloc(sizeof *made) : NULL;
    if (!made)
        return status == SB_OK ? SB_NO_MEMORY : status;

    /* With no atol, a component that stays at 0 would have the error 0/0. */
    const double smallest = precision == SB_F64 ? DBL_MIN : (double)FLT_MIN;
    *made = (sb_solver){.method = def->method,
                        .force = def->force,
                        .tolerance = *tolerance,
                        .precision = precision,
                        .observe = observe,
                        .user = user,
                        .count = count};
    made->tolerance.atol = fmax(tolerance->atol, sqrt(smallest));
    made->settings[SETTING_RTOL] = tolerance->rtol;
    made->settings[SETTING_ATOL] = made->tolerance.atol;
    made->settings[SETTING_SHARE] = 1 / (double)state_size(sb_describe_force(&def->force, precision).shape);
    made->settings[SETTING_LEAST_H] = LEAST_STEP_EPSILONS * real_epsilon(precision);
    made->settings[SETTING_SMALLEST] = smallest;
    status = sb_round_walls(&def->walls, precision, &made->walls);
    if (status == SB_OK)
        status = equip(made, def, arrays);
    if (status == SB_OK)
        *solver = made;
    else
        sb_solver_destroy(made);
    return status;
}

sb_status sb_solver_create(const sb_stepper_def *def, const sb_tolerance *tolerance, const sb_particles *particles,
                           sb_solver **solver)
{
    *solver = NULL;
    void *arrays[STATE_ARRAYS];
    return sb_arrays_of_particles(def, particles, arrays)
               ? sb_solver_create_over(def, tolerance, arrays, particles->count, particles->precision, NULL, NULL,
                                       solver)
               : SB_INVALID;
}

static void strip_thread(solver_thread *thread)
{
    sb_wall_solver_destroy(thread->walls);
    if (thread->attempts)
        thread->attempts->destroy(thread->attempts);
    if (thread->fixed)
        thread->fixed->destroy(thread->fixed);
    if (thread->estimator)
        thread->estimator->destroy(thread->estimator);
    sb_evaluator_destroy(thread->force);
    void *const blocks[] = {thread->working.arrays,    thread->queue.arrays, thread->before.arrays,
                            thread->trial.arrays,      thread->states,       thread->scratch,
                            thread->jump_times.memory, thread->results,      thread->bounds};
    for (size_t i = 0; i < COUNT_OF(blocks); i++)
        free(blocks[i]);
}

void sb_solver_destroy(sb_solver *solver)
{
    if (!solver)
        return;
    for (int i = 0; i < solver->threads; i++)
        strip_thread(&solver->workers[i]);
    sb_program_free(&solver->rule.start);
    sb_program_free(&solver->rule.step);
    sb_program_free(&solver->jumps);
    sb_switches_free(&solver->switches);
    free(solver->workers);
    free(solver->team);
    free(solver->records);
    free(solver->arrays);
    free(solver);
}

sb_status sb_solver_compile(sb_solver *solver, const sb_compiler *compiler)
{
    if (!compiler || !compiler->load)
        return SB_INVALID;
    const sb_status status = sb_fill_kernel_table(&solver->kernels, compiler, solver->shares_lanes ? QUEUE : 1, false);
    const bool needs_more = solver->workers->fixed || solver->workers->estimator;
    return status == SB_OK && needs_more ? sb_fill_kernel_table(&solver->fixed_kernels, compiler, 1, true) : status;
}

static void evolve_share(void *solver, int share, uint64_t pass)
{
    (void)pass;
    sb_evolve(&((sb_solver *)solver)->workers[share]);
}

sb_status sb_solver_advance(sb_solver *solver, double t)
{
    solver->goal = real_round(solver->precision, t);
    solver->unclaimed = 0;
    if (!isfinite(solver->goal))
        return SB_INVALID;
    enum { LEAST_NS = 100 }; /* for a particle */
    const team_work work = {evolve_share, solver, solver->threads, .passes = 1,
                            .size = LEAST_NS * (double)solver->count};
    sb_team_run(solver->team, &work);
    for (size_t i = 0; i < solver->count; i++)
        if (solver->records[i].status != SB_OK)
            return solver->records[i].status;
    return SB_OK;
}

void sb_solver_restart(sb_solver *solver, double t)
{
    for (size_t i = 0; i < solver->count; i++)
        solver->records[i] = (particle_record){.t = real_round(solver->precision, t)};
}

sb_solver_report sb_solver_get_report(const sb_solver *solver, size_t particle)
{
    const particle_record *record = &solver->records[particle - particle % solver->group];
    return (sb_solver_report){.status = record->status,
                              .t = record->t,
                              .steps = record->steps,
                              .rejected = record->rejected,
                              .evaluations = record->evaluations};
}

sb_stepper_report sb_describe_solver(const sb_solver *solver)
{
    sb_stepper_report report = {.isa = solver->kernels.recipe.isa,
                                .fused = !solver->workers->estimator && has_kernel(&solver->kernels, TASK_STEP),
                                .threads = sb_team_size(solver->team) ? sb_team_size(solver->team) : solver->threads};
    for (size_t i = 0; i < solver->count; i++)
        report.evaluations += sb_solver_get_report(solver, i).evaluations;
    for (int i = 0; i < solver->threads; i++)
        report.contacts += solver->workers[i].walls ? sb_count_contacts(solver->workers[i].walls) : 0;
    return report;
}

size_t sb_solver_width(const sb_solver *solver, size_t threads)
{
    enum { TURNS = 8 }; /* of each thread at the queue, so that little time is lost waiting for the last one */
    if (threads > 1)
        return TURNS * threads * (solver->shares_lanes ? QUEUE : 1);
    return solver->shares_lanes ? solver->workers->working.width : 1;
}
