#include <stdlib.h>

#include "cli/base/memory.h"
#include "cli/commands/commands.h"
#include "cli/export/c_file.h"
#include "cli/input/model_input.h"
#include "cli/studies/convergence.h"
#include "integrators/internal/kernels.h"

/* NULL if there is none. */
static const char *obstacle_in_method(const sb_method *method)
{
    if (!sb_rule_of(method))
        return "it is written in C, as GSL's and plug-ins' methods are, so there is no text to generate code from";
    if (!is_explicit(sb_rule_of(method)))
        return "it is implicit, so each step needs Newton's method and a matrix; the library has those";
    return NULL;
}

static const char *obstacle_in_problem(const request *asked)
{
    const scene *world = &asked->trial.world;
    const sb_force force = sb_scene_force(world, 0);
    if (force.coupled)
        return "its force is coupled: the bodies act on each other, and an exported loop steps each by itself";
    if (!sb_formula_of(&force))
        return "its force is written in C, so there is no formula to generate code from";
    for (size_t i = 0; i < world->count; i++)
        if (has_walls(&world->particles[i]))
            return "it has walls, and an exported step is one of free flight; the library handles impacts";
    if (asked->how.snap > 0)
        return "it rounds positions with snap, which is no part of a step";
    if (world->varied & sb_formula_of(&force)->parameters_used)
        return "it varies a parameter of the force, and an exported function takes one value for all particles";
    return NULL;
}

/* In f64, since f32's round-off hides a high order. The code is worth having even without a measurement. */
static const char *measured_order(request *asked)
{
    sb_trial *trial = &asked->trial;
    check_exact(&trial->world, asked->options.scenario, trial->t_end);
    const sb_status status = sb_trial_open_reference(trial);
    if (status == SB_NO_REFERENCE)
        return text_of("Its order was not measured: there is no trustworthy reference up to t = %g.", trial->t_end);
    require_run(asked, NULL, status);
    asked->how.precision = SB_F64;
    const order_studies all = begin_order_studies(asked);
    measure_orders(asked, all, (numbers){0});
    return text_of("Measured in f64 on %s: %s.", describe_request(asked), fit_text(&all.items->steps.fit));
}

static exit_status export_kernel(const options *command_line)
{
    request *asked =
        open_sole_request(command_line, (request_def){.default_methods = METHODS_RK4, .keeps_default_methods = true});
    if (asked->methods.count > 1)
        fail(EXIT_BAD_INPUT, "export takes one method, and there are %zu; choose one with --method",
             asked->methods.count);
    const sb_method *method = asked->methods.items[0];
    if (obstacle_in_method(method))
        fail(EXIT_BAD_INPUT, "cannot export %s: %s", method->name, obstacle_in_method(method));
    if (obstacle_in_problem(asked))
        fail(EXIT_BAD_INPUT, "cannot export %s: %s", asked->label, obstacle_in_problem(asked));

    c_file file = {asked, name_exported_parts(asked)};
    char *functions;
    const sb_status status = sb_export_functions(&file.def, &functions);
    if (status == SB_UNSUPPORTED)
        fail(EXIT_BAD_INPUT, "cannot export %s: under %s, its step is past the limit of %d operations", method->name,
             asked->label, MAX_EXPORTED_OPERATIONS);
    require(status);
    file.order = measured_order(asked);
    print_c_file(results, &file, functions);
    free(functions);
    close_request(asked);
    return EXIT_DONE;
}

const command export_command = {
    "export",
    IN_EXPORT,
    "[PROBLEM]",
    "How do I take it home?",
    "Prints one C file that needs only libm: an explicit method under the problem's force, as a loop over arrays. Its "
    "opening comment has the equations, the measured order, and how to compile it. The default method is rk4.",
    "export golf --method rk4 > kernel.c\nexport orbit --method leapfrog --precision f32 > kernel.c",
    export_kernel,
};
