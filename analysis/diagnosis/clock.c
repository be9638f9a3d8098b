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
