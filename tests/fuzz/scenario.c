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

    const problem *kind =
        all.scenario->model_text ? &sb_model_problem : sb_problem_find(all.scenario->problem.use->text);
    assignment_list settings = assignments_of(&all);
    compute_settings(&settings, all.scenario->model_text != NULL);
    const scene_def def = {kind, settings.items, settings.count, {all.formulas[0].text}, all.scenario->model_text};
    scene world;
    scene_error error;
    if (!kind || sb_scene_create(&def, &world, &error) != SB_OK)
        return;
    const double *last = world.particles[world.count - 1].value;
    const double *start = start_state(&world, world.count - 1);
    for (size_t axis = 0; axis < walled_axes(&world); axis++)
        HOLDS(last[SLOT_XMIN + axis] <= start[axis] && start[axis] <= last[SLOT_XMAX + axis]);
    sb_scene_destroy(&world);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    return try_parser(parse, data, size);
}
