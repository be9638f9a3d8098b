#include "cli/commands/commands.h"
#include "cli/studies/advice.h"

static exit_status advise(const options *command_line)
{
    request *asked =
        open_sole_request(command_line, (request_def){.default_methods = METHODS_ALL, .mixes_precisions = true});
    const options *all = &asked->options;
    if (!all->tolerance.use == !all->budget.use)
        fail(EXIT_BAD_INPUT,
             "advise needs one, and only one, of --tolerance E, the largest error allowed, and --budget TIME, the most "
             "that a tick may take");
    const double budget_ns = 1e9 * all->budget.value;
    const double tick = all->dt.values.count > 0 || all->budget.use ? asked->dts.items[0] : 0;
    const search_def goal = {all->tolerance.value, tick, (uint64_t)all->max_steps.value};
    if (goal.tick > 0)
        schedule_for(asked, goal.tick);
    const choice_list precisions =
        all->precision.use ? all->precision : (choice_list){.items = (int[]){SB_F64, SB_F32}, .count = 2};
    const bool plots = wants_plot(all);

    open_reference(asked);
    const advice plan = give_advice(asked, goal, budget_ns, precisions);
    write_advice(results, asked->format, asked, &plan);
    const words exclusions = advice_exclusions(&plan);
    for (size_t i = 0; !is_for_people(asked->format) && i < exclusions.count; i++)
        note("%s", exclusions.items[i]);
    if (plan.ranked == 0)
        note("%s", advice_sentence(&plan));
    if (plots) {
        figure plot = advice_figure(asked, &plan);
        save_plot(all, &plot);
    }
    close_request(asked);
    return plan.ranked > 0 ? EXIT_DONE : EXIT_CHECK_FAILED;
}

const command advise_command = {
    "advise",
    IN_ADVISE,
    "[PROBLEM] --tolerance E",
    "What is the cheapest way to an error of E?",
    "For every method and precision, finds the longest step that meets the tolerance, runs it to be sure, and ranks by "
    "measured cost. With --dt it keeps your tick, and gives a number of sub-steps. --budget asks for the least error "
    "that "
    "fits a tick.",
    "advise orbit --tolerance 1e-6\nadvise golf --tolerance 0.01 --dt 60hz\nadvise drag --budget 2ms --particles 100k "
    "--dt 60hz",
    advise,
};
