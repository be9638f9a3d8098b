/* The --exec program as a solver that chooses its own steps. Its rows may be at any times. */
#include "cli/foreign/exec_run.h"

/* A solver in f32 ends on its own rounding of t_end. */
static double time_of(const exec_run *run, size_t row, double rounding)
{
    const double t = run->log.value[LOG_T][row];
    const double t_end = run->plan.t_end;
    const bool is_last = row + 1 == run->log.rows && fabs(t - t_end) <= rounding + (double)FLT_EPSILON * t_end;
    return is_last ? fmin(t, t_end) : t;
}

static void require_end(const exec_run *run, double reached, double rounding)
{
    const double t_end = run->plan.t_end;
    if (t_end - reached > rounding + (double)FLT_EPSILON * t_end)
        refuse_run(run, text_of("has its last row up to t_end at t = %.10g, and needs one at t = %.10g; {t_end} in the "
                                "command gives that",
                                reached, t_end));
}

measurement run_adaptive_program(exec_run *run, reference *truth)
{
    run_program(run);
    error_accumulator gathered;
    require(sb_accumulator_begin(truth, 0, velocities_in(&run->log), &gathered));
    gathered.has_rows_at_impacts = true;
    print_errors printed = {0};
    double rounding = 0; /* of the times */
    double *state = keep(state_size(truth->world->shape), sizeof *state);
    for (size_t row = 0; row < run->log.rows; row++) {
        rounding = fmax(rounding, sb_log_rounding(&run->log, LOG_T, row));
        const double t = time_of(run, row, rounding);
        if (t > truth->t_end)
            break;
        if (!(t >= gathered.last_t))
            refuse_run(run, text_of("printed the time %.10g after %.10g", t, gathered.last_t));
        require_run(run->asked, NULL, sb_reference_seek(truth, t));
        read_state(run, row, truth->states, state, &printed);
        require_run(run->asked, NULL, sb_accumulator_add(&gathered, t, state));
        if (run->kept)
            keep_row(run, gathered.result.steps, t, state);
    }
    measurement result = sb_accumulator_end(&gathered);
    require_end(run, gathered.last_t, fmin(rounding, truth->t_end / 100));
    sb_log_free(&run->log);

    const double from_digits = printed.position + rounding * result.top_speed;
    if (result.error < 2 * from_digits && from_digits > 100 * DBL_EPSILON * result.size)
        note("warning: at rtol = %g, the digits that the --exec program prints could explain its error of %.2g; print "
             "17, also of the time",
             run->rtol, result.error);
    result.uncertainty += from_digits;
    result.dt = NAN;
    result.rtol = run->rtol;
    result.end_t = truth->t_end;
    result.adaptive = (adaptive_outcome){(double)result.steps, NAN, NAN};
    return result;
}

measurement measure_adaptive_program(request *asked, double rtol, double atol)
{
    exec_run run = {.asked = asked, .plan = schedule_for(asked, asked->dts.items[0]), .rtol = rtol, .atol = atol};
    return run_adaptive_program(&run, &asked->trial.truth);
}
