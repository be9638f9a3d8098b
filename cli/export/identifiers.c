/* An identifier comes from a built-in name or from a number, never from a user's text. */
#include <ctype.h>

#include "analysis/internal/simulation.h"
#include "cli/base/memory.h"
#include "cli/export/c_file.h"
#include "integrators/internal/kernels.h"

static bool is_built_in(const problem *kind)
{
    return sb_problem_find(kind->name) == kind;
}

static const char *prefix_of(const request *asked)
{
    const problem *kind = asked->trial.world.problem;
    const sb_method *method = asked->methods.items[0];
    char *prefix = text_of("%s_%s%s", is_built_in(kind) ? kind->name : "model",
                           sb_method_find(method->name) == method ? method->name : "method",
                           asked->how.precision == SB_F32 ? "_f32" : "");
    for (char *c = prefix; *c; c++)
        *c = isalnum((unsigned char)*c) ? *c : '_';
    return prefix;
}

/* A particle's components are x, y and z. A model's are numbered. */
static const char *component_name(const problem *kind, int c)
{
    return is_built_in(kind) ? text_of("%c", 'x' + c) : text_of("%d", c);
}

static const char *const *array_names(const problem *kind, const method_rule *rule, state_shape shape)
{
    words names = {0};
    for (int c = 0; c < shape.positions; c++)
        APPEND(names.items, names.count, text_of("%s%s", is_built_in(kind) ? "" : "x", component_name(kind, c)));
    for (int c = 0; c < shape.velocities; c++)
        APPEND(names.items, names.count, text_of("v%s", component_name(kind, c)));
    for (int k = 2; k < 2 + rule->carried; k++) {
        const bool is_vector = rule->step.nodes[rule->step.results[k]].is_vector;
        for (int c = 0; c < (is_vector ? shape.velocities : 1); c++)
            APPEND(names.items, names.count,
                   text_of("kept_%d%s%s", k - 1, is_vector ? "_" : "", is_vector ? component_name(kind, c) : ""));
    }
    return names.items;
}

export_def name_exported_parts(const request *asked)
{
    const scene *world = &asked->trial.world;
    const problem *kind = world->problem;
    const sb_force force = sb_scene_force(world, 0);
    const sb_formula *formula = sb_formula_of(&force);
    const method_rule *rule = sb_rule_of(asked->methods.items[0]);

    words accelerations = {0};
    for (int c = 0; c < formula->shape.velocities; c++)
        APPEND(accelerations.items, accelerations.count, text_of("a%s", component_name(kind, c)));
    words parameters = {0};
    for (int slot = 0; slot < SB_MAX_PARAMETERS; slot++)
        APPEND(parameters.items, parameters.count,
               is_built_in(kind) && !kind->takes_formulas ? world->names.of[slot] : text_of("p%d", slot));
    return (export_def){rule,
                        formula,
                        asked->how.precision,
                        prefix_of(asked),
                        array_names(kind, rule, formula->shape),
                        accelerations.items,
                        parameters.items};
}
