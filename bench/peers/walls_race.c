#include "bench/peers/walls_race.h"

#include <math.h>
#include <stdio.h>

#include "bench/peers/pair_race.h"

static bool race_with(const char *what, runner open, sb_walls walls, double at_most)
{
    runner walled = open;
    walled.load.walls = walls;
    char label[200];
    (void)snprintf(label, sizeof label, "%s, %s", what, sb_isa_name(open.entry.how.isa));
    return race_pair(label, walled, open, -at_most);
}

static bool race_throws(const race_problem *drag, sb_isa isa)
{
    runner open = runner_for(drag, "rk4", 4000);
    open.entry.how.isa = isa;
    sb_walls walls = open.load.walls;
    walls.min[1] = -1000;
    bool holds = race_with("drag above a floor that nothing reaches", open, walls, 1.3);
    for (int axis = 0; axis < 3; axis++) {
        walls.min[axis] = -1000;
        walls.max[axis] = 1000;
    }
    holds &= race_with("drag between six walls that nothing reaches", open, walls, 1.3);
    /* The throw covers 34.6 along x in its 240 steps, and so meets these walls two or three times. */
    walls.min[0] = -6.92;
    walls.max[0] = 6.92;
    return race_with("drag with hits in each step", open, walls, 3) && holds;
}

/* The problem `bounce` for 20 s, with no restitution: a ball lands after half a second, and then slides. */
static bool race_slides(sb_isa isa, double damping)
{
    const race_problem ball = {
        "bounce", {.kind = SB_FORCE_LINEAR_DRAG, .value = {[SB_GY] = -9.81, [SB_C] = damping}}, {.x = {0, 1, 0}}};
    runner open = runner_for(&ball, "rk4", 4000);
    open.entry.how.isa = isa;
    open.entry.steps = (uint64_t)lround(20 / RACE_DT);
    sb_walls floor = open.load.walls;
    floor.min[1] = 0;
    floor.restitution = 0;
    return race_with(damping > 0 ? "balls that slide to rest" : "balls that slide without friction", open, floor, 4);
}

static bool race_on(const race_problem *drag, sb_isa isa)
{
    bool holds = race_throws(drag, isa);
    holds &= race_slides(isa, 0);
    return race_slides(isa, 0.5) && holds;
}

bool race_walls(const race_problem *drag)
{
    puts(
        "| rk4 on 4000 between walls | ns | free ns | ratio | 95% interval | bound | |\n|---|--:|--:|--:|---|---|---|");
    if (!sb_isa_available(SB_ISA_AVX2) && !sb_isa_available(SB_ISA_AVX512))
        return race_on(drag, SB_ISA_AUTO);
    bool holds = true;
    for (sb_isa isa = SB_ISA_AVX2; isa <= SB_ISA_AVX512; isa++)
        holds &= !sb_isa_available(isa) || race_on(drag, isa);
    return holds;
}
