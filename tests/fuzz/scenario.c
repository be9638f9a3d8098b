/* A scenario never starts code or writes a file, and its values either make a scene or are refused. */
#include "cli/input/scenario.h"

#include "cli/input/scene_input.h"
#include "cli/input/set_formulas.h"
#include "tests/fuzz/refusals.h"

static void parse(buffer text)
{
    const options all = read_scenario("fuzz.ini", text, &(options){.command = "fuzz", .command_bit = ~0U});
    for (const option *row = option_table; row->name; row++)
        HOLDS(!*use_of(&all, row) || !(row->flags & OPTION_COMMAND_LINE_ONLY));
    HOLDS(all.dt.values.count == 0 || all.dt.values.items[0] > 0);

    const problem *kind = sb_problem_find(all.scenario->problem.use->text);
    assignment_list settings = assignments_of(&all);
    compute_settings(&settings, false);
    const scene_def def = {kind, settings.items, settings.count, {all.formulas[0].text}};
    scene world;
    scene_error error;
    if (!kind || sb_scene_create(&def, &world, &error) != SB_OK)
        return;
    const double *last = world.particles[world.count - 1].value;
    for (int axis = 0; axis < 3; axis++)
        HOLDS(last[SLOT_XMIN + axis] <= last[SLOT_X + axis] && last[SLOT_X + axis] <= last[SLOT_XMAX + axis]);
    sb_scene_destroy(&world);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    return try_parser(parse, data, size);
}
