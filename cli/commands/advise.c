#include "cli/commands/commands.h"
#include "cli/output/gnuplot.h"
#include "cli/studies/advice.h"

static exit_status advise(const options *command_line)
{
    request *asked = open_sole_request(command_line, "drag");
    const options *all = &asked->options;
    if (!all->of[OPT_TOLERANCE] == !all->of[OPT_BUDGET])
        fail(EXIT_BAD_INPUT,
             "advise needs one, and only one, of --tolerance E, the largest error allowed, and --budget TIME, the most "
             "that a tick may take");
    const double budget_ns = 1e9 * one_option(all, OPT_BUDGET, 0);
    const search_def goal = {one_option(all, OPT_TOLERANCE, 0), one_option(all, OPT_DT, budget_ns > 0 ? 1.0 / 60 : 0),
                             (uint64_t)one_option(all, OPT_MAX_STEPS, 1e6)};
    if (goal.tick > 0)
        schedule_for(asked, goal.tick);
    const numbers precisions =
        all->of[OPT_PRECISION] ? list_option(all, OPT_PRECISION, SB_F64) : (numbers){(double[]){SB_F64, SB_F32}, 2};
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
