#include "cli/foreign/exec.h"

#include <string.h>

#include "cli/foreign/exec_run.h"
#include "cli/input/tolerance_input.h"

/* An interpreter takes about a second to print this many rows. */
enum { MOST_STEPS = 1 << 16 };

/* Which step a row belongs to. With a row for every step, or every few, its place says so even if the printed time is
 * coarse, or is a sum that has drifted in single precision. */
static double step_of(const exec_run *run, size_t row)
{
    const schedule *plan = &run->plan;
    const double t = run->log.value[LOG_T][row];
    const double rounding = sb_log_rounding(&run->log, LOG_T, row);
    const bool from_zero = run->log.value[LOG_T][0] < step_length(plan, 0) / 2 || run->log.rows > plan->steps;
    const double stride = fmax(1, round((double)plan->steps / fmax(1, (double)run->log.rows - from_zero)));
    const double place =
        stride > 1 ? fmin(((double)row + !from_zero) * stride, (double)plan->steps) : (double)row + !from_zero;
    if ((run->log.rows >= plan->steps || (stride > 1 && rounding > plan->dt / 2)) &&
        fabs(t - frame_start(plan->frames, (uint64_t)place) * plan->dt) <=
            rounding + place * t * (double)FLT_EPSILON / 2 + 1e-6 * t)
        return place;
    if (fabs(t - plan->t_end) <= fmin(rounding, plan->last_dt / 2) + 1e-9 * t)
        return (double)plan->steps;
    const bool in_range = t > -plan->dt / 2 && t / plan->dt <= 2 * MAX_STEPS;
    const uint64_t nearest = in_range ? frames_nearest(plan->frames, fmax(0, t / plan->dt)) : 0;
    const double step = (double)nearest;
    const double h = frame_length(plan->frames, nearest) * plan->dt;
    if (fabs(t - frame_start(plan->frames, nearest) * plan->dt) >
        fmin(rounding, h / 2) + fmin(h / 4, step * t * (double)FLT_EPSILON))
        refuse_run(run, text_of("printed the time %.10g in row %zu, which is %s", t, row + 1,
                                plan->frames ? "the end of none of its frames"
                                             : text_of("no multiple of dt = %.10g", plan->dt)));
    return step;
}

static bool could_be_floats(const sb_log *log)
{
    for (log_column which = LOG_X; which < log->columns; which++) {
        const double *x = is_velocity_column(log, which) ? NULL : log->value[which];
        for (size_t row = 0; x && row < log->rows; row++)
            if (fabs(x[row] - (double)(float)x[row]) > 1.01 * sb_log_rounding(log, which, row))
                return false;
    }
    return true;
}

static sb_status measure_log(const exec_run *run, reference *truth, measurement *result)
{
    const schedule *plan = &run->plan;
    error_accumulator gathered;
    require(sb_accumulator_begin(truth, longest_step(plan), velocities_in(&run->log), &gathered));
    double reached = -1;
    print_errors printed = {0};
    double *state = keep(state_size(truth->world->shape), sizeof *state);
    for (size_t row = 0; row < run->log.rows && reached < (double)plan->steps; row++) {
        const double step = step_of(run, row);
        if (step <= reached)
            refuse_run(run, text_of("printed the time %.10g twice", run->log.value[LOG_T][row]));
        reached = step;
        /* A program that knows nothing of a shortened last step overshoots, and that row has no reference. */
        const bool overshot = !plan->frames &&
                              fabs(run->log.value[LOG_T][row] - plan->t_end) > (plan->dt - plan->last_dt) / 2 &&
                              plan->dt - plan->last_dt > 1e-6 * plan->dt;
        if (step > (double)plan->steps || (step == (double)plan->steps && overshot))
            break;
        sb_status status = sb_reference_seek(truth, time_after(plan, (uint64_t)step));
        read_state(run, row, truth->states, state, &printed);
        if (run->kept)
            keep_row(run, (uint64_t)step, time_after(plan, (uint64_t)step), state);
        if (status != SB_OK || (status = sb_accumulator_add(&gathered, truth->t, state)) != SB_OK) {
            (void)sb_accumulator_end(&gathered);
            return status;
        }
    }
    if (reached < (double)plan->steps || gathered.last_t + 1.5 * plan->dt < plan->t_end || gathered.last_t == 0)
        refuse_run(run, text_of("stopped early: its trajectory ends at t = %g, and must reach t = %g", gathered.last_t,
                                plan->t_end));
    *result = sb_accumulator_end(&gathered);
    result->end_t = gathered.last_t;
    result->dt = plan->dt;
    result->steps = plan->steps;
    result->uncertainty += printed.position;
    result->velocity_uncertainty = printed.velocity;
    result->remembers = true;
    result->may_be_f32 = could_be_floats(&run->log);
    return SB_OK;
}

static sb_status run_once(const tested_integrator *self, double dt, measurement *result)
{
    exec_run run = {.asked = self->context, .plan = schedule_on(self->context, self->how.frames, dt)};
    run_program(&run);
    const sb_status status = measure_log(&run, self->truth, result);
    sb_log_free(&run.log);
    return status;
}

void exec_table(const request *asked, const schedule *plan, sb_log *log)
{
    exec_run run = {.asked = asked, .plan = *plan};
    run_program(&run);
    double *steps = keep(run.log.rows, sizeof *steps);
    size_t rows = 0;
    while (rows < run.log.rows && (steps[rows] = step_of(&run, rows)) <= (double)plan->steps)
        rows++;
    *log = run.log;
    log->rows = rows;
    for (size_t row = 0; row < rows; row++)
        log->value[LOG_T][row] = time_after(plan, (uint64_t)steps[row]);
}

tested_integrator exec_integrator(request *asked)
{
    const given *use = asked->options.exec.use;
    if (asked->options.arguments.count != 1)
        refuse_option(use, "name the one problem that the program solves, as in 'stepbench %s spring --exec ...'",
                      asked->options.command);
    if (asked->trial.world.count > 1)
        refuse_option(use, "a program prints one particle's trajectory, but %s has %zu", asked->label,
                      asked->trial.world.count);
    if (asked->how.frames && !exec_takes_frames(asked))
        refuse_option(
            use, "with --frames, the command needs {frames}: the path of a file with a step's length on each line");
    const options *all = &asked->options;
    if (exec_adapts(asked) && asked->rtols.count == 0 && !(all->baseline.use && !all->update.use))
        refuse_option(use, "the command has {rtol}, so give --rtol");
    if (!exec_adapts(asked) && !asked->has_fixed_steps)
        refuse_option(use, "with --rtol, the command needs {rtol}; or give --dt too, for a program with fixed steps");
    return (tested_integrator){run_once, &asked->trial.truth, asked->how, asked, MOST_STEPS};
}

const char *exec_name(const request *asked)
{
    const options *all = &asked->options;
    if (all->name.use && !all->name.use->file && !all->exec.use)
        refuse_option(all->name.use, "it names the program of --exec, and there is none");
    if (!all->exec.use)
        return NULL;
    const char *name = all->name.use ? all->name.text : "exec";
    for (size_t i = 0; all->name.use && i <= asked->methods.count; i++)
        if (i < asked->methods.count ? strcmp(name, asked->methods.items[i]->name) == 0 : !*name)
            refuse_option(all->name.use, "'%s' is empty, or is also one of the methods", name);
    return name;
}

exec_path exec_path_at(request *asked, double dt, double rtol)
{
    static struct printed_path {
        double pace;
        exec_path path;
    } * known;
    static size_t known_count;
    const double pace = rtol > 0 ? rtol : dt;
    for (size_t i = 0; i < known_count; i++)
        if (known[i].pace == pace)
            return known[i].path;

    const tested_integrator tested = exec_integrator(asked);
    exec_path path = {.unknown = keep(state_size(asked->trial.world.shape), sizeof(bool))};
    exec_run run = {asked, schedule_for(asked, rtol > 0 ? asked->dts.items[0] : dt), rtol, atol_for(asked, rtol),
                    .kept = &path};
    if (rtol > 0) {
        (void)run_adaptive_program(&run, tested.truth);
    } else {
        run_program(&run);
        const sb_status status = measure_log(&run, tested.truth, &(measurement){0});
        sb_log_free(&run.log);
        require_run(asked, NULL, status);
    }
    APPEND(known, known_count, ((struct printed_path){pace, path}));
    return path;
}
