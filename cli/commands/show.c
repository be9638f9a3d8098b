#include "cli/base/memory.h"
#include "cli/commands/commands.h"
#include "cli/input/catalogue.h"
#include "cli/input/method_file.h"
#include "cli/input/request.h"
#include "cli/input/scenario.h"
#include "cli/studies/description.h"

enum { LABEL_WIDTH = 15 };

static void print_description(const char *name, const char *summary, description all)
{
    print_wrapped(results, 0, summary ? text_of("%s: %s", name, summary) : name);
    fputc('\n', results);
    for (const paragraph *each = all.items; each < all.items + all.count; each++) {
        const words lines = split(each->text, '\n');
        for (size_t i = 0; i < lines.count; i++) {
            fprintf(results, "%-*s", LABEL_WIDTH, i == 0 ? each->label : "");
            print_wrapped(results, LABEL_WIDTH, lines.items[i]);
        }
    }
}

static exit_status show(const options *command_line)
{
    const char *name = sole_argument(command_line, "the name of a method or a problem", (words){0});
    const sb_method *method = find_method(name);
    const problem *kind = find_problem(name);
    if (!method && !kind && is_scenario_file(name)) {
        options as_run = *command_line; /* so that the file's t_end counts */
        as_run.command_bit = IN_RUN;
        request *asked = open_request(
            &as_run, name,
            (request_def){.default_methods = METHODS_RK4, .takes_reference = true, .keeps_default_methods = true});
        const scene *world = &asked->trial.world;
        print_description(asked->label, world->problem->summary,
                          describe_problem(world->problem, world, asked->trial.t_end));
        close_request(asked);
        return EXIT_DONE;
    }
    if (!method && !kind && is_method_path(name))
        method = load_method_file(NULL, name);
    if (method) {
        print_description(method->name, method->summary, describe_method(method));
        fputs("\nx is the position, v the velocity, h the step, and f the acceleration.\n", results);
    } else if (kind) {
        print_description(kind->name, kind->summary, describe_problem(kind, NULL, kind->t_end));
    } else {
        const char *hint =
            suggestion(name, split(text_of("%s\n%s", join(method_names(), "\n"), join(problem_names(), "\n")), '\n'));
        fail(EXIT_BAD_INPUT, "'%s' is neither a method nor a problem%s", shortened(name, 60),
             *hint ? hint : "; see 'stepbench list methods' and 'stepbench list problems'");
    }
    return EXIT_DONE;
}

const command show_command = {
    "show",
    IN_SHOW,
    "NAME",
    "What exactly does this method or problem compute?",
    "Gives a method's update, order, source and uses, or a problem's force, parameters and defaults. NAME may be a "
    "method's file, a scenario or a model.",
    "show euler-richardson\nshow orbit",
    show,
};
