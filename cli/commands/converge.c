#include "cli/commands/commands.h"
#include "cli/studies/convergence.h"

static exit_status converge(const options *command_line)
{
    request *asked = open_sole_request(command_line, (request_def){.runs_without_reference = true});
    const bool plots = wants_plot(&asked->options);
    if (plots && asked->trial.wanted_reference == REFERENCE_NONE && invariant_count(&asked->trial.world) == 0)
        refuse_option(asked->options.plot.use, "without a reference or an invariant there is nothing to draw");
    open_reference(asked);
    const order_studies all = begin_order_studies(asked);
    measure_orders(asked, all, asked->options.dt.values);
    measure_tolerances(asked, all);
    const bool whole = write_convergence(results, asked->format, asked, all);
    if (plots && whole) {
        figure plot = (asked->rtols.count > 0 ? tolerance_figure : convergence_figure)(asked, all);
        save_plot(&asked->options, &plot);
    }
    close_request(asked);
    return whole ? EXIT_DONE : EXIT_CANNOT_RUN;
}

const command converge_command = {
    "converge",
    IN_CONVERGE,
    "[PROBLEM]",
    "How does the error fall with dt?",
    "Measures the error at each dt, and fits the order. Without --dt it halves the step from t_end/8 for as long as "
    "the "
    "fit needs. With --rtol the methods choose their own steps, and there is a row for each tolerance.",
    "converge orbit --plot orders.png\nconverge spring --method verlet,rk4 --dt 0.1,0.05,0.025\nconverge arenstorf "
    "--rtol 1e-6,1e-9",
    converge,
};
