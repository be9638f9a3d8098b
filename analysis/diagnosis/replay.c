#include "analysis/diagnosis/observations.h"

sb_status sb_replay_create(const observations *data, const hypothesis *tried, replay *made)
{
    *made = (replay){.tried = *tried};
    sb_stepping how = tried->how;
    how.isa = SB_ISA_SCALAR; /* One particle fills no vector. */
    made->tried.substeps = tried->substeps > 0 ? tried->substeps : 1;
    scene world = *data->world;
    if (data->literal && tried->times.kind != TIMING_GRID_EDGES)
        world.formula = data->literal;
    sb_status status = sb_simulation_create(&world, &how, &made->running);
    if (status == SB_OK && !(made->state = alloc_components(data, 1)))
        status = SB_NO_MEMORY;
    if (status == SB_OK)
        sb_replay_place(made, 0, start_state(data->world, 0));
    else
        sb_replay_destroy(made);
    return status;
}

void sb_replay_destroy(replay *run)
{
    sb_simulation_destroy(&run->running);
    free(run->state);
    run->state = NULL;
}

void sb_replay_place(replay *run, size_t row, const double *state)
{
    set_state(&run->running.particles, 0, state);
    sb_stepper_restart(run->running.steppers[0]);
    sb_simulation_read(&run->running, run->state);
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
    sb_simulation_read(&run->running, run->state);
    for (size_t k = 0; k < state_size(run->running.particles.shape) && run->stopped; k++)
        run->state[k] = (double)NAN;
}

sb_status sb_miss_at_row(const observations *data, const hypothesis *tried, size_t row, double *miss)
{
    replay run;
    const sb_status status = sb_replay_create(data, tried, &run);
    while (status == SB_OK && run.row < row)
        sb_replay_step(&run, 0);
    for (int k = 0; k < components(data) && status == SB_OK; k++)
        miss[k] = logged(data, k) ? logged(data, k)[row] - run.state[k] : 0;
    sb_replay_destroy(&run);
    return status;
}

double sb_cost_of_rows(const observations *data, const hypothesis *tried, size_t rows)
{
    enum { SETTING_UP = 30, IMPLICIT = 8 };
    const double weight = (double)scene_weight(data->world);
    const sb_method *method = tried->how.method;
    const double step = method->flags & SB_METHOD_IMPLICIT ? IMPLICIT * weight : 0.5 + 0.25 * method->evaluations;
    return weight * (SETTING_UP + step * (double)rows * fmax(1, tried->substeps));
}
