#include "analysis/simulation/watched_run.h"

typedef struct watched_stepper {
    event_watch *watch;
    sb_force force; /* in f64 */
} watched_stepper;

typedef struct watched_run {
    void *parameters;   /* in f64, of those that vary */
    double *stop_times; /* gathered, if each particle has a stepper of its own */
    size_t current;     /* the stepper that is at work */
    watched_stepper steppers[];
} watched_run;

sb_status sb_begin_watching(const scene *world, simulation *running)
{
    if (!world->conditions[EVENT_STOP] && !world->conditions[EVENT_AT])
        return SB_OK;
    const size_t count = running->stepper_count;
    watched_run *run = running->watched = calloc(1, sizeof *run + count * sizeof(watched_stepper));
    if (!run || !(run->stop_times = calloc(count, sizeof(double))))
        return SB_NO_MEMORY;
    for (size_t i = 0; i < count; i++) {
        watched_stepper *one = &run->steppers[i];
        one->force = sb_scene_force(world, i);
        if (count == 1 && !(run->parameters = sb_vary_force(world, SB_F64, &one->force)))
            return SB_NO_MEMORY;
        const event_watch_def def = {world->conditions[EVENT_STOP], world->conditions[EVENT_AT], &one->force};
        const sb_status status = sb_watch_create(running->steppers[i], &def, &one->watch);
        if (status != SB_OK)
            return status;
        run->stop_times[i] = HUGE_VAL;
    }
    running->stop_times = count == 1 ? sb_watch_stop_times(run->steppers->watch) : run->stop_times;
    return SB_OK;
}

void sb_end_watching(simulation *running)
{
    watched_run *run = running->watched;
    if (!run)
        return;
    for (size_t i = 0; i < running->stepper_count; i++)
        sb_watch_destroy(run->steppers[i].watch);
    free(run->parameters);
    free(run->stop_times);
    free(run);
}

/* A stepper numbers its own particles from 0. */
static void pass_on(void *self, size_t particle, double t, const double *states)
{
    const simulation *running = self;
    running->listener.hear(running->listener.self, running->watched->current + particle, t, states);
}

sb_status sb_advance_watched(simulation *running, const schedule *plan, uint64_t from, uint64_t to)
{
    watched_run *run = running->watched;
    const event_listener listener = {running->listener.hear ? pass_on : NULL, running};
    for (uint64_t step = from; step < to && running->stopped < running->particles.count; step++) {
        const double h = step_length(plan, step);
        size_t moving = 0;
        for (run->current = 0; run->current < running->stepper_count; run->current++) {
            event_watch *watch = run->steppers[run->current].watch;
            const sb_status status =
                sb_watch_step(watch, time_after(plan, step), h, time_after(plan, step + 1), listener);
            if (status != SB_OK)
                return status;
            run->stop_times[run->current] = *sb_watch_stop_times(watch);
            moving += sb_watch_running(watch);
        }
        running->stopped = running->particles.count - moving;
        running->steps = step + 1;
    }
    return SB_OK;
}

sb_status sb_simulation_retake(simulation *running, size_t first, double s, double *states)
{
    const size_t stepper = running->stepper_count > 1 ? first : 0;
    return sb_watch_retake(running->watched->steppers[stepper].watch, first - stepper, s, states);
}
