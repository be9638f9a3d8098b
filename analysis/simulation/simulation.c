#include "analysis/internal/simulation.h"

#include "analysis/simulation/watched_run.h"
#include "integrators/internal/arrays.h"
#include "integrators/internal/kernels.h"

sb_stepper_def sb_stepper_def_of(const sb_stepping *how, const sb_force *force, sb_walls walls)
{
    walls.impact = how->impact;
    return (sb_stepper_def){.method = how->method,
                            .force = *force,
                            .walls = walls,
                            .snap = how->snap,
                            .isa = how->isa,
                            .math = how->math,
                            .mode = how->mode,
                            .threads = how->threads ? how->threads : 1};
}

sb_stepper_def sb_stepper_def_for(const scene *world, size_t index, const sb_stepping *how)
{
    const sb_force force = sb_scene_force(world, index);
    return sb_stepper_def_of(how, &force, walls_of(&world->particles[index], how->impact));
}

void *sb_vary_force(const scene *world, sb_precision precision, sb_force *force)
{
    const size_t arrays = (size_t)__builtin_popcountll(world->varied & SLOT_RANGE(0, SB_MAX_PARAMETERS - 1));
    void *block = alloc_lines(arrays * world->count * real_size(precision));
    void *array = block;
    for (int slot = 0; block && slot < SB_MAX_PARAMETERS; slot++) {
        if (!(world->varied & SLOT_BIT(slot)))
            continue;
        for (size_t i = 0; i < world->count; i++)
            real_set(array, precision, i, world->particles[i].value[slot]);
        force->each[slot] = array;
        array = real_at(array, precision, world->count);
    }
    return block;
}

static sb_status share_one_stepper(const scene *world, const sb_stepping *how, simulation *made)
{
    sb_stepper_def def = sb_stepper_def_for(world, 0, how);
    made->parameters = sb_vary_force(world, how->precision, &def.force);
    return made->parameters ? create_stepper(&def, &made->particles, made->steppers) : SB_NO_MEMORY;
}

static sb_status give_each_a_stepper(const scene *world, const sb_stepping *how, simulation *made)
{
    sb_status status = SB_OK;
    for (size_t i = 0; i < world->count && status == SB_OK; i++) {
        const sb_stepper_def def = sb_stepper_def_for(world, i, how);
        const state_arrays one = slice_states(&made->particles, i, 1);
        status = create_stepper(&def, &one, &made->steppers[i]);
    }
    return status;
}

/* Roughly what interpreting one step takes: a few ns to decode each operation, and a little for each particle. */
static double interpreted_ns(const sb_stepper_def *def, size_t particles)
{
    const sb_formula *force = sb_formula_of(&def->force);
    const method_rule *rule = sb_rule_of(def->method);
    if (!force)
        return 0;
    const double force_nodes = force->terms[TERM_ACCELERATION].count;
    if (!is_explicit(rule)) /* it evaluates the force about ten times, on one particle at a time */
        return 10 * force_nodes * 5 * (double)particles;
    const double nodes = def->method->evaluations * force_nodes + (double)rule->step.count * force->shape.velocities;
    return nodes * (5 + 0.2 * (double)particles);
}

/* A compiler takes about this long. If it fails, the interpreter goes on. */
static const double COMPILING_NS = 3e8;

bool sb_compiling_pays(const sb_stepper_def *def, size_t particles, double steps)
{
    return interpreted_ns(def, particles) * steps >= COMPILING_NS;
}

static void compile_if_it_pays(simulation *running, uint64_t steps)
{
    if (!running->compiler || running->interpreted_ns * (double)steps < COMPILING_NS)
        return;
    for (size_t i = 0; i < running->stepper_count; i++)
        (void)sb_stepper_compile(running->steppers[i], running->compiler);
    running->compiler = NULL;
}

sb_status sb_simulation_create(const scene *world, const sb_stepping *how, simulation *made)
{
    *made = (simulation){.stepper_count = walls_vary(world) ? world->count : 1, .compiler = how->compiler};
    made->remembers = method_remembers(how->method);
    const sb_stepper_def first = sb_stepper_def_for(world, 0, how);
    made->interpreted_ns = interpreted_ns(&first, world->count / made->stepper_count);
    made->steppers = calloc(made->stepper_count, sizeof(sb_stepper *));
    sb_status status =
        made->steppers ? alloc_states(&made->particles, world->shape, world->count, how->precision) : SB_NO_MEMORY;
    for (size_t i = 0; i < made->particles.count; i++)
        set_state(&made->particles, i, start_state(world, i));
    if (status == SB_OK)
        status = walls_vary(world) ? give_each_a_stepper(world, how, made) : share_one_stepper(world, how, made);
    if (status == SB_OK)
        status = sb_begin_watching(world, made);
    if (status != SB_OK)
        sb_simulation_destroy(made);
    return status;
}

void sb_simulation_destroy(simulation *running)
{
    sb_end_watching(running);
    for (size_t i = 0; running->steppers && i < running->stepper_count; i++)
        sb_stepper_destroy(running->steppers[i]);
    free(running->steppers);
    free(running->parameters);
    free(running->particles.block);
    *running = (simulation){0};
}

sb_status sb_simulation_step(simulation *running, double t, double h)
{
    sb_status status = SB_OK;
    for (size_t i = 0; i < running->stepper_count && status == SB_OK; i++)
        status = sb_stepper_step(running->steppers[i], t, h);
    return status;
}

/* Steps `from` to `to - 1`, with the carried values kept from one to the next. */
static sb_status take_steps(simulation *running, const schedule *plan, uint64_t from, uint64_t to)
{
    if (running->watched)
        return sb_advance_watched(running, plan, from, to);
    const bool one_by_one = plan->frames || (plan->is_cut && to == plan->steps);
    sb_status status = SB_OK;
    for (size_t i = 0; i < running->stepper_count && status == SB_OK; i++) {
        if (!one_by_one)
            status = sb_stepper_advance(running->steppers[i], plan->dt, from, to - from);
        for (uint64_t step = from; one_by_one && step < to && status == SB_OK; step++)
            status = sb_stepper_step_frame(running->steppers[i], time_after(plan, step), step_length(plan, step));
    }
    return status;
}

sb_status sb_simulation_advance(simulation *running, const schedule *plan, uint64_t from, uint64_t to)
{
    const bool cut = from < to && to == plan->steps && plan->is_cut;
    compile_if_it_pays(running, plan->steps - from);
    const sb_status status = take_steps(running, plan, from, to - cut);
    if (status != SB_OK || !cut)
        return status;
    /* The cut is ours, and no frame of the game's, so the method must not suffer for it. */
    for (size_t i = 0; i < running->stepper_count && running->remembers; i++)
        sb_stepper_restart(running->steppers[i]);
    return take_steps(running, plan, to - 1, to);
}

void sb_simulation_read(const simulation *running, double *states)
{
    for (size_t i = 0; i < running->particles.count; i++)
        get_state(&running->particles, i, states + i * state_size(running->particles.shape));
}

double sb_simulation_evaluations(const simulation *running)
{
    uint64_t total = 0;
    for (size_t i = 0; i < running->stepper_count; i++)
        total += sb_stepper_get_report(running->steppers[i]).evaluations;
    return (double)total / (double)running->particles.count;
}
