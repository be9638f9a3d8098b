/* A scenario never starts code or writes a file, and its values either pose a problem or are refused. */
#include "cli/input/scenario.h"

#include "cli/input/values.h"
#include "tests/fuzz/refusals.h"

static void parse(buffer text)
{
    const options all = read_scenario("fuzz.ini", text, &(options){.command = "fuzz", .command_bit = ~0U});
    for (option_id id = 0; id < OPTIONS; id++)
        HOLDS(!all.of[id] || !(option_table[id].flags & OPTION_COMMAND_LINE_ONLY));
    HOLDS(list_option(&all, OPT_DT, 1).items[0] > 0);

    const problem *kind = sb_problem_find(option_text(&all, OPT_PROBLEM));
    const assignments settings = read_assignments(&all);
    const scene_def def = {kind, settings.items, settings.count, {option_text(&all, OPT_AX)}};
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
