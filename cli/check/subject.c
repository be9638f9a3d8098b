#include "cli/check/subject.h"

#include "cli/foreign/exec.h"
#include "cli/input/arguments.h"
#include "cli/input/method_file.h"
#include "integrators/internal/arrays.h"

sb_stepping stepping_of(subject tested)
{
    sb_stepping how = stepping_with(tested.asked, tested.each->method);
    how.frames = tested.frames;
    how.threads = 1;
    return how;
}

order_study *climb_again(subject tested)
{
    order_study *copy = memcpy(keep(1, sizeof *copy), tested.each, sizeof *copy);
    const sb_stepping how = stepping_of(tested);
    tested_integrator runs = copy->method ? sb_method_integrator(&tested.asked->trial.truth, &how) : copy->program;
    runs.how = how;
    runs.observer = (run_observer){0};
    require_run(tested.asked, copy->method, sb_measure_ladder(&runs, NULL, 0, &copy->steps));
    return copy;
}

const char *converge_line(subject tested)
{
    const request *asked = tested.asked;
    const options *all = &asked->options;
    const given *const kept[] = {all->plugin.use,      all->set.use,         all->vary.use,   all->formulas[0].use,
                                 all->formulas[1].use, all->formulas[2].use, all->impact.use, all->snap.use,
                                 all->reference.use,   all->precision.use,   all->math.use,   all->cflags.use};
    const char *line = text_of("stepbench converge %s%s", shell_quoted(asked->word),
                               all->dt.values.count > 0 && all->dt.use->file ? " --dt auto" : "");
    for (size_t i = 0; i < COUNT_OF(kept); i++)
        line = text_of("%s%s", line, retyped(kept[i]));
    if (tested.frames == asked->how.frames)
        line = text_of("%s%s%s", line, retyped(all->frames.use), retyped(all->frame_column.use));
    for (size_t i = 0; tested.frames != asked->how.frames && i < tested.frames->count; i++)
        line = text_of("%s%s%g", line, i ? "," : " --frames ", tested.frames->lengths[i] * tested.frames->mean);
    if (all->t_end.use || all->steps.use)
        line = text_of("%s --t-end %.15g", line, asked->trial.t_end);
    return tested.each->method ? text_of("%s --method %s", line, shell_quoted(method_word(tested.each->method)))
                               : text_of("%s%s%s", line, retyped(all->exec.use), retyped(all->columns.use));
}

subject move_to(subject tested, own_problem other)
{
    const options *usual = &tested.asked->options;
    options *all = keep(1, sizeof *all);
    *all = (options){.command = usual->command, .command_bit = usual->command_bit};
    all->plugin.use = usual->plugin.use;
    all->cflags.use = usual->cflags.use;
    all->precision.use = usual->precision.use;
    all->math.use = usual->math.use;
    all->isa.use = usual->isa.use;
    /* Any method will do here. A request with none named would warn of the defaults that lack the precision. */
    add_given(all, option_named("method"), (given){.text = "euler"});
    add_given(all, option_named("set"), (given){.text = other.set});
    if (other.ax)
        add_given(all, option_named("ax"), (given){.text = other.ax});
    for (const option *row = option_table; row->name; row++)
        read_option(all, row);

    request *asked = open_request(all, other.name, (request_def){0});
    asked->label = other.label;
    open_reference(asked);
    order_study *each = keep(1, sizeof *each);
    *each = (order_study){.name = tested.each->name, .method = tested.each->method};
    return (subject){asked, each, NULL};
}

static trajectory make_trajectory(size_t rows, size_t size)
{
    return (trajectory){0, keep(rows, sizeof(double)), keep(rows * size, sizeof(double)),
                        keep(rows * size, sizeof(double))};
}

static trajectory follow_program(const request *asked, const schedule *plan)
{
    const size_t size = state_size(asked->trial.world.shape);
    sb_log *log = keep(1, sizeof *log);
    exec_table(asked, plan, log);
    trajectory path = make_trajectory(log->rows + 1, size);
    for (; path.rows < log->rows; path.rows++) {
        path.times[path.rows] = log->value[LOG_T][path.rows];
        for (size_t k = 0; k < size; k++) {
            const double *values = log->value[LOG_X + k];
            path.states[path.rows * size + k] = values ? values[path.rows] : (double)NAN;
            path.roundings[path.rows * size + k] = values ? sb_log_rounding(log, LOG_X + (int)k, path.rows) : 0;
        }
    }
    sb_log_free(log);
    return path;
}

trajectory follow(subject tested, double dt)
{
    const scene *world = &tested.asked->trial.world;
    const schedule plan = schedule_on(tested.asked, tested.frames, dt);
    if (!tested.each->method)
        return follow_program(tested.asked, &plan);
    const sb_stepping how = stepping_of(tested);
    trajectory path = make_trajectory(plan.steps + 1, state_size(world->shape));
    simulation running;
    sb_status status = sb_simulation_create(world, &how, &running);
    for (; status == SB_OK && !(running.stop_times && isfinite(running.stop_times[0])); path.rows++) {
        path.times[path.rows] = time_after(&plan, path.rows);
        get_state(&running.particles, 0, state_in(world, path.states, path.rows));
        status = path.rows < plan.steps ? sb_simulation_advance(&running, &plan, path.rows, path.rows + 1) : SB_FAILED;
    }
    sb_simulation_destroy(&running);
    return path;
}
