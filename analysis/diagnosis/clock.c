/* How a force depends on the time. */
#include "analysis/diagnosis/observations.h"
#include "integrators/arrays.h"
#include "integrators/formula/program.h"

bool sb_force_reads_clock(const scene *world)
{
    const problem *kind = world->problem;
    for (int i = 0; world->formula && i < world->formula->count; i++)
        if (world->formula->operations[i].code == OP_TIME)
            return true;
    return kind->opens || kind->own_names || (kind == &sb_spring_problem && world->particles->value[SB_F] != 0);
}

bool sb_force_jumps_in_time(const scene *world)
{
    return world->problem->opens || (world->formula && world->formula->jumps && sb_force_reads_clock(world));
}

static sb_formula *copy_with_literal_jumps(const sb_formula *original)
{
    sb_formula *copy = malloc(sizeof *copy + (size_t)original->count * sizeof(operation));
    if (!copy)
        return NULL;
    *copy = *original;
    copy->operations = memcpy(copy + 1, original->operations, (size_t)original->count * sizeof(operation));
    for (int i = 0; i < copy->count; i++)
        if (copy->operations[i].code == OP_TIME_GAP)
            copy->operations[i].code = OP_SUBTRACT;
    return copy;
}

sb_status sb_simulate_literal_jumps(const scene *world, const sb_stepping *how, simulation *made, sb_formula **formula)
{
    scene literal = *world;
    setup particle = *world->particles;
    literal.particles = &particle;
    /* The skydiver multiplies t by this factor before it compares it with t_open. The same factor on t_open cancels it.
     */
    const double factor = 1 + SAME_TIME_EPSILONS * real_epsilon(how->precision);
    if (world->problem->opens)
        particle.value[SLOT_T_OPEN] = real_round(how->precision, particle.value[SLOT_T_OPEN]) * factor;
    if (world->formula && !(literal.formula = *formula = copy_with_literal_jumps(world->formula)))
        return SB_NO_MEMORY;
    return sb_simulation_create(&literal, how, made);
}
