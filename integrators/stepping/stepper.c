/* Making, inspecting and destroying steppers. advance.c runs them. */
#include <math.h>

#include "integrators/internal/team.h"
#include "integrators/stepping/checks.h"
#include "integrators/stepping/force_object.h"
#include "integrators/stepping/plan.h"
#include "integrators/stepping/schemes.h"

sb_stepper_def sb_default_stepper_def(void)
{
    return (sb_stepper_def){
        .method = sb_method_find("rk4"),
        .walls = {.min = {-HUGE_VAL, -HUGE_VAL, -HUGE_VAL},
                  .max = {HUGE_VAL, HUGE_VAL, HUGE_VAL},
                  .restitution = 1,
                  .rest_speed = 1e-6},
        .threads = 1,
    };
}

kernel_recipe sb_recipe_for(const sb_stepper_def *def, sb_precision precision)
{
    kernel_recipe recipe = {.method = sb_rule_of(def->method),
                            .force = sb_formula_of(&def->force),
                            .isa = def->isa == SB_ISA_AUTO ? sb_best_isa() : def->isa,
                            .precision = precision,
                            .math = def->math};
    for (int i = 0; i < SB_MAX_PARAMETERS; i++)
        recipe.varying |= def->force.each[i] ? 1U << i : 0;
    recipe.varying &= sb_parameters_read(&def->force);
    return recipe;
}

sb_status sb_equip_worker(sb_stepper *stepper, worker *one)
{
    const bool has_walls = any_wall(&stepper->walls);
    one->force = sb_evaluator_with_kernels(&stepper->force, &stepper->kernels, stepper->capacity);
    if (!one->force)
        return SB_NO_MEMORY;
    const integrator_setup setup = {stepper->method, one->force, &stepper->kernels, stepper->capacity, has_walls};
    const sb_status status = sb_scheme_of(stepper->method)->create(&setup, &one->method);
    if (status != SB_OK || !has_walls)
        return status;
    one->walls = sb_wall_solver_create(&stepper->walls, &setup, one->method);
    return one->walls ? SB_OK : SB_NO_MEMORY;
}

void sb_free_worker(worker *one)
{
    sb_wall_solver_destroy(one->walls);
    if (one->method)
        one->method->destroy(one->method);
    sb_evaluator_destroy(one->force);
}

/* Threads share the particles out in whole blocks. */
static sb_status equip_workers(sb_stepper *stepper, int wanted)
{
    const bool coupled = sb_describe_force(&stepper->force, SB_F64).coupled;
    const size_t blocks = coupled || stepper->count == 0 ? 1 : (stepper->count - 1) / LARGEST_BLOCK + 1;
    const size_t threads = smaller((size_t)wanted, blocks);
    stepper->workers = alloc_lines(threads * sizeof(worker));
    stepper->threads = stepper->workers ? (int)threads : 0;
    stepper->team = sb_team_create(wanted);
    sb_status status = stepper->workers && stepper->team ? SB_OK : SB_NO_MEMORY;
    for (int i = 0; i < stepper->threads && status == SB_OK; i++)
        status = sb_equip_worker(stepper, &stepper->workers[i]);
    if (status == SB_OK && coupled)
        lend_team(stepper->workers->force, stepper->team, wanted);
    return status;
}

static sb_status list_arrays(sb_stepper *stepper, void *const *state)
{
    const evaluator *force = stepper->workers->force;
    const size_t own = state_size(force->shape);
    const size_t carried = stepper->workers->method->carried;
    const size_t stride = array_stride(stepper->capacity, force->precision);
    stepper->arrays = calloc(own + carried, sizeof(void *));
    stepper->carried = carried > 0 ? alloc_lines(carried * stride * real_size(force->precision)) : NULL;
    if (!stepper->arrays || (carried > 0 && !stepper->carried))
        return SB_NO_MEMORY;
    for (size_t i = 0; i < own + carried; i++)
        stepper->arrays[i] = i < own ? state[i] : real_at(stepper->carried, force->precision, (i - own) * stride);
    return SB_OK;
}

sb_status sb_stepper_create_over(const sb_stepper_def *def, void *const *arrays, size_t count, sb_precision precision,
                                 sb_stepper **stepper)
{
    *stepper = NULL;
    sb_status status = sb_check_stepper(def, arrays, count, precision);
    sb_stepper *made = status == SB_OK ? calloc(1, sizeof *made) : NULL;
    if (!made)
        return status == SB_OK ? SB_NO_MEMORY : status;

    const kernel_recipe recipe = sb_recipe_for(def, precision);
    made->method = def->method;
    made->force = def->force;
    made->snap = def->snap;
    made->mode = def->mode;
    made->kernels = sb_make_kernel_table(&recipe, sb_lanes_of(&recipe));
    made->count = made->capacity = count;
    status = sb_round_walls(&def->walls, precision, &made->walls);
    if (status == SB_OK)
        status = equip_workers(made, def->threads);
    if (status == SB_OK)
        status = list_arrays(made, arrays);
    if (status == SB_OK)
        *stepper = made;
    else
        sb_stepper_destroy(made);
    return status;
}

sb_status sb_stepper_create(const sb_stepper_def *def, const sb_particles *particles, sb_stepper **stepper)
{
    *stepper = NULL;
    void *arrays[STATE_ARRAYS];
    return sb_arrays_of_particles(def, particles, arrays)
               ? sb_stepper_create_over(def, arrays, particles->count, particles->precision, stepper)
               : SB_INVALID;
}

void sb_stepper_destroy(sb_stepper *stepper)
{
    if (!stepper)
        return;
    for (int i = 0; i < stepper->threads; i++)
        sb_free_worker(&stepper->workers[i]);
    free(stepper->workers);
    free(stepper->team);
    free(stepper->arrays);
    free(stepper->carried);
    free(stepper);
}

/* Walls, and methods that are solved or written in C, work on one particle at a time. */
sb_status sb_stepper_compile(sb_stepper *stepper, const sb_compiler *compiler)
{
    if (!compiler || !compiler->load)
        return SB_INVALID;
    const bool singly = stepper->workers->walls || !stepper->workers->method->uses_simd;
    if (!stepper->workers->method->compile)
        return sb_fill_kernel_table(&stepper->kernels, compiler, stepper->capacity, singly);
    sb_status status = SB_OK;
    for (const worker *one = stepper->workers; one < stepper->workers + stepper->threads && status == SB_OK; one++)
        status = one->method->compile(one->method, compiler, stepper->capacity, singly);
    /* What such a method leaves to the force itself, it asks of one particle. */
    return status == SB_OK ? sb_fill_kernel_table(&stepper->kernels, compiler, 1, true) : status;
}

void sb_stepper_restart(sb_stepper *stepper)
{
    stepper->carried_for_h = 0;
}

sb_status sb_stepper_set_parameter(sb_stepper *stepper, int index, double value)
{
    if (index < 0 || index >= SB_MAX_PARAMETERS || !sb_parameter_is_valid(&stepper->force, index, value))
        return SB_INVALID;
    stepper->force.value[index] = value;
    sb_stepper_restart(stepper);
    return SB_OK;
}

sb_status sb_stepper_set_count(sb_stepper *stepper, size_t count)
{
    if (count > stepper->capacity)
        return SB_INVALID;
    if (stepper->workers->force->coupled && count != stepper->capacity)
        return SB_UNSUPPORTED;
    stepper->count = count;
    sb_stepper_restart(stepper);
    return SB_OK;
}

void *sb_stepper_carried(sb_stepper *stepper, int index)
{
    if (index < 0 || (size_t)index >= stepper->workers->method->carried)
        return NULL;
    return stepper->arrays[state_size(stepper->workers->force->shape) + (size_t)index];
}

sb_stepper_report sb_stepper_get_report(const sb_stepper *stepper)
{
    const evaluator *force = stepper->workers->force;
    const int given = sb_team_size(stepper->team);
    sb_stepper_report report = {
        .isa = stepper->workers->method->uses_simd || force->uses_simd ? stepper->kernels.recipe.isa : SB_ISA_SCALAR,
        .fused = has_kernel(&stepper->kernels, TASK_STEP) || stepper->workers->method->has_own_kernel,
        .threads = given ? given : stepper->threads,
    };
    for (const worker *one = stepper->workers; one < stepper->workers + stepper->threads; one++) {
        report.evaluations += one->force->evaluations;
        report.contacts += one->walls ? sb_count_contacts(one->walls) : 0;
    }
    return report;
}

uint64_t sb_count_careful_steps(const sb_stepper *stepper)
{
    uint64_t steps = 0;
    for (const worker *one = stepper->workers; one < stepper->workers + stepper->threads; one++)
        steps += one->force->careful_steps;
    return steps;
}
