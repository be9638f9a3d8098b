/* How a force depends on the time. */
#include "analysis/diagnosis/observations.h"
#include "integrators/internal/rules.h"

bool sb_force_reads_clock(const scene *world)
{
    const problem *kind = world->problem;
    if (world->formula && world->formula->uses_time)
        return true;
    return kind->opens || is_from_plugin(kind) || (kind == &sb_spring_problem && world->particles->value[SB_F] != 0);
}

bool sb_force_jumps_in_time(const scene *world)
{
    return world->problem->opens || (world->formula && world->formula->jumps && sb_force_reads_clock(world));
}

sb_status sb_simulate_literal_jumps(const scene *world, const sb_stepping *how, simulation *made, sb_formula **formula)
{
    scene literal = *world;
    const sb_formula *original = sb_scene_force(world, 0).formula;
    if (original && sb_copy_with_literal_times(original, formula) != SB_OK)
        return SB_NO_MEMORY;
    literal.formula = original ? *formula : NULL;
    return sb_simulation_create(&literal, how, made);
}
