#include "cli/commands/commands.h"
#include "cli/foreign/exec.h"
#include "cli/studies/motion.h"

static exit_status run(const options *command_line)
{
    request *asked = open_sole_request(
        command_line,
        (request_def){.default_methods = METHODS_RK4, .takes_reference = true, .runs_without_reference = true});
    const options *all = &asked->options;
    const bool is_section = all->conditions[EVENT_AT].use && state_size(asked->trial.world.shape) > 1;
    const motion_view view = is_section && !all->figure.use ? VIEW_PHASE : (motion_view)all->figure.value;
    check_motion_figure(asked, view);
    if (command_line->figure.use && !all->plot.use)
        refuse_option(all->figure.use, "it needs --plot FILE, or --plot - for the terminal");
    if (command_line->axes.use && !all->plot.use)
        refuse_option(all->axes.use, "it needs --plot FILE, or --plot - for the terminal");
    if (asked->has_fixed_steps)
        schedule_for(asked, asked->dts.items[0]);
    if (command_line->sample.use && all->conditions[EVENT_AT].use)
        refuse_option(all->sample.use, "give either --sample or --at, not both");
    if (all->exec.use && all->conditions[EVENT_AT].use)
        refuse_option(all->conditions[EVENT_AT].use,
                      "finding an event repeats a step with other lengths, which a program under --exec cannot do");
    if (all->exec.use && (command_line->sample.use || view == VIEW_STEPS))
        refuse_option(all->exec.use, "stepbench sees only the rows that a program prints, so it has no %s",
                      view == VIEW_STEPS ? "steps to draw" : "others to sample");
    const bool plots = wants_plot(all);

    open_reference(asked);
    /* A program that fails then leaves no half of a table. */
    if (all->exec.use)
        (void)exec_integrator(asked);
    const planned_runs runs = plan_runs(asked, asked->dts);
    for (const planned_run *each = runs.items; each < runs.items + runs.count && each->is_program; each++)
        exec_path_at(asked, each->dt, each->rtol);
    const bool whole = write_motion(results, asked->format, asked, asked->dts, (uint64_t)all->every.value);
    /* The steps show why a run could not go on. */
    if (plots && (whole || view == VIEW_STEPS)) {
        figure plot = view == VIEW_STEPS ? step_figure(asked) : motion_figure(asked, asked->dts, view);
        save_plot(all, &plot);
    }
    close_request(asked);
    return whole ? EXIT_DONE : EXIT_CANNOT_RUN;
}

const command run_command = {
    "run",
    IN_RUN,
    "[PROBLEM]",
    "Where does it go?",
    "Prints each step's state, and its distance from the true position. The default is rk4 at dt = 1/60; --method "
    "reference prints the true motion. With --rtol, dopri5 chooses its own steps.",
    "run cannon --method euler,trapezoid --dt 0.25 --plot shot.png\n"
    "run drag --vary c=0.01,8 --set vx=0,vy=0 --every 60\n"
    "run cannon --vary angle=30,45,60 --stop 'y < 0' --t-end 5 --final\n"
    "run orbit --set ecc=0.9 --rtol 1e-6 --final --plot - --figure steps\n"
    "run orbit --method euler,leapfrog --t-end 60 --every 600 --plot - --figure energy",
    run,
};
