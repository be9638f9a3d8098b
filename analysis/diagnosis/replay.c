#include "analysis/diagnosis/observations.h"

sb_status sb_replay_create(const observations *data, const hypothesis *tried, replay *made)
{
    *made = (replay){.tried = *tried};
    sb_stepping how = tried->how;
    how.isa = SB_ISA_SCALAR; /* One particle fills no vector. */
    made->tried.substeps = tried->substeps > 0 ? tried->substeps : 1;
    const bool literal = sb_force_jumps_in_time(data->world) && tried->times.kind != TIMING_GRID_EDGES;
    const sb_status status = literal ? sb_simulate_literal_jumps(data->world, &how, &made->running, &made->formula)
                                     : sb_simulation_create(data->world, &how, &made->running);
    if (status == SB_OK)
        sb_replay_place(made, 0, as_row_state(data->world, start_state(data->world, 0)));
    else
        sb_replay_destroy(made);
    return status;
}

void sb_replay_destroy(replay *run)
{
    sb_simulation_destroy(&run->running);
    sb_formula_destroy(run->formula);
    run->formula = NULL;
}

void sb_replay_place(replay *run, size_t row, row_state state)
{
    set_state(&run->running.particles, 0, state.of);
    sb_stepper_restart(run->running.steppers[0]);
    sb_simulation_read(&run->running, run->state.of);
    run->row = row;
    run->t = time_of_row(&run->tried.times, row);
    run->stopped = false;
}

static double time_after_step(const replay *run, double h)
{
    const timeline *times = &run->tried.times;
    if (times->kind == TIMING_SUMMED_F32)
        return (double)((float)run->t + (float)h);
    return times->kind == TIMING_SUMMED_F64 ? run->t + h : time_of_row(times, run->row);
}

void sb_replay_step(replay *run, double extra)
{
    const double h = step_to_row(&run->tried.times, ++run->row) + extra;
    const double part = h / run->tried.substeps;
    for (int i = 0; i < run->tried.substeps && h > 0 && !run->stopped; i++)
        run->stopped = sb_simulation_step(&run->running, run->t + i * part, part) != SB_OK;
    run->t = time_after_step(run, h);
    sb_simulation_read(&run->running, run->state.of);
    for (int k = 0; k < MOST_COMPONENTS && run->stopped; k++)
        run->state.of[k] = (double)NAN;
}

sb_status sb_miss_at_row(const observations *data, const hypothesis *tried, size_t row, row_state *miss)
{
    replay run;
    const sb_status status = sb_replay_create(data, tried, &run);
    while (status == SB_OK && run.row < row)
        sb_replay_step(&run, 0);
    for (int k = 0; k < components(data); k++)
        miss->of[k] = logged(data, k) ? logged(data, k)[row] - run.state.of[k] : 0;
    sb_replay_destroy(&run);
    return status;
}
