#include "cli/commands/commands.h"
#include "cli/input/tolerance_input.h"
#include "cli/studies/advice.h"

static void check_adaptive(const request *asked)
{
    const options *all = &asked->options;
    if (!all->adaptive.use) {
        if (all->atol.use && !all->atol.use->file)
            refuse_option(all->atol.use, "it is for adaptive steps, so give --adaptive too");
        return;
    }
    if (all->budget.use || (all->dt.values.count > 0 && !all->dt.use->file))
        refuse_option(all->adaptive.use, "adaptive steps keep to no tick, so it does not go with %s",
                      all->budget.use ? "--budget" : "--dt");
    require_adaptive_steps(asked, all->adaptive.use);
}

static exit_status advise(const options *command_line)
{
    request *asked =
        open_sole_request(command_line, (request_def){.default_methods = METHODS_ALL, .mixes_precisions = true});
    const options *all = &asked->options;
    if (!all->tolerance.use == !all->budget.use)
        fail(EXIT_BAD_INPUT,
             "advise needs one, and only one, of --tolerance E, the largest error allowed, and --budget TIME, the most "
             "that a tick may take");
    check_adaptive(asked);
    const bool has_tick = (all->dt.values.count > 0 || all->budget.use) && !all->adaptive.use;
    const search_def goal = {all->tolerance.value, has_tick ? asked->dts.items[0] : 0, (uint64_t)all->max_steps.value};
    if (goal.tick > 0)
        schedule_for(asked, goal.tick);
    const choice_list precisions =
        all->precision.use ? all->precision : (choice_list){.items = (int[]){SB_F64, SB_F32}, .count = 2};
    const bool plots = wants_plot(all);

    open_reference(asked);
    const advice plan =
        give_advice(asked, (advice_def){goal, 1e9 * all->budget.value, precisions,
                                        .adaptive = all->adaptive.use != NULL, .drops_slow = !all->method.use});
    const char *hint = adaptive_hint(asked, &plan);
    write_advice(results, asked->format, asked, &plan, hint);
    const words exclusions = advice_exclusions(&plan);
    for (size_t i = 0; !is_for_people(asked->format) && i < exclusions.count; i++)
        note("%s", exclusions.items[i]);
    if (plan.ranked == 0)
        note("%s", advice_sentence(&plan));
    if (hint && !is_for_people(asked->format))
        note("%s", hint);
    if (plots) {
        const work_diagram diagram = measure_work(asked, &plan, !all->method.use);
        if (diagram.undrawn.count > 0)
            note("%s", undrawn_text(&diagram));
        figure plot = work_figure(asked, &plan, &diagram);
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
    "measured cost. With --adaptive, runs that choose their own steps compete too. With --dt it keeps your tick, and "
    "gives a number of sub-steps. --budget asks for the least error that fits a tick.",
    "advise orbit --tolerance 1e-6\nadvise arenstorf --tolerance 1e-6 --adaptive\nadvise golf --tolerance 0.01 --dt "
    "60hz\nadvise drag --budget 2ms --particles 100k --dt 60hz",
    advise,
};
