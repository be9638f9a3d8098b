/* Which moments of an adaptive run an observer sees: steps, samples between them, stops, or the events of --at. */
#include "cli/base/memory.h"
#include "cli/base/progress.h"
#include "cli/input/tolerance_input.h"
#include "cli/studies/tracer.h"

/* The least pieces of a curve: in each of the first SMOOTHED_STEPS, past which steps are short anyway, and in all. */
enum { PIECES_OF_STEP = 12, SMOOTHED_STEPS = 2000, PIECES_OF_RUN = 1000 };

static bool shows_steps(const tracer *run)
{
    return !run->watcher.last_only && !run->world->conditions[EVENT_AT];
}

/* `states` are every particle's, or NULL if the tracer's own hold the group's already. */
static void show_group(tracer *run, size_t first, double t, const double *states, bool is_last)
{
    const size_t size = group_size(run->world);
    if (states)
        memcpy(state_in(run->world, run->states, first), state_in(run->world, states, first),
               size * state_size(run->world->shape) * sizeof(double));
    show_moment(run, first, size, run->step, t, is_last);
    run->last_shown = t;
}

static void begin_group(tracer *run, size_t first)
{
    if (first < run->begun)
        return;
    run->begun = first + group_size(run->world);
    run->step = run->rejected = 0;
    run->next_sample = run->watcher.every;
    run->last_shown = -1;
    for (size_t i = first; i < run->begun; i++)
        for (size_t k = 0; k < state_size(run->world->shape); k++)
            state_in(run->world, run->states, i)[k] =
                real_round(run->asked->how.precision, start_state(run->world, i)[k]);
    if (shows_steps(run))
        show_group(run, first, 0, NULL, false);
}

static void show_within(tracer *run, const adaptive_step *step, double t)
{
    sb_states_within(step, t, state_in(run->world, run->states, step->first));
    show_group(run, step->first, t, NULL, false);
}

static void show_samples(tracer *run, const adaptive_step *step)
{
    for (; run->next_sample < run->plan.steps; run->next_sample += run->watcher.every) {
        const double t = time_after(&run->plan, run->next_sample);
        if (step->is_last ? t >= step->end * (1 - 4 * DBL_EPSILON) : t > step->end)
            break;
        show_within(run, step, t);
    }
}

static void show_pieces(tracer *run, const adaptive_step *step)
{
    const double h = step->end - step->t;
    const int pieces = (int)fmax(step->number <= SMOOTHED_STEPS ? PIECES_OF_STEP : 1,
                                 fmin(1, h / run->asked->trial.truth.duration) * PIECES_OF_RUN);
    for (int i = 1; i < pieces; i++)
        show_within(run, step, step->t + h * i / pieces);
}

static bool see_step(void *self, const adaptive_step *step)
{
    tracer *run = self;
    begin_group(run, step->first);
    run->step = step->number;
    run->rejected += !step->accepted;
    if (!run->watcher.last_only)
        show_events(run);
    if (step->number % 256 == 1)
        show_progress(printable(run->method->name),
                      ((double)step->first + (double)group_size(run->world) * step->t / run->asked->trial.t_end) /
                          (double)run->world->count);
    if (!step->accepted || !shows_steps(run))
        return true;
    if (run->watcher.sample > 0) {
        show_samples(run, step);
        return true;
    }
    if (run->watcher.smooth)
        show_pieces(run, step);
    if (!step->is_last && step->number % run->watcher.every == 0)
        show_group(run, step->first, step->end, step->states, false);
    return true;
}

static void see_event(void *self, const adaptive_step *step, size_t particle, double t, const double *states)
{
    tracer *run = self;
    begin_group(run, step->first);
    run->step = step->number;
    keep_event(run, particle, t, states);
}

/* A group that cannot go on is shown where it got to. */
static void see_end(void *self, const group_end *end)
{
    tracer *run = self;
    begin_group(run, end->first);
    run->step = end->report.steps;
    run->rejected = end->report.rejected;
    for (size_t i = end->first; i < run->begun; i++)
        run->own_stop_times[i] = end->stopped ? end->report.t : HUGE_VAL;
    if (!run->world->conditions[EVENT_AT] && end->report.t > run->last_shown)
        show_group(run, end->first, end->report.t, end->states, end->report.status == SB_OK);
}

adaptive_outcome trace_adaptive(request *asked, const sb_method *method, double rtol, observer watcher)
{
    const scene *world = &asked->trial.world;
    const sb_stepping how = stepping_within(asked, method, rtol);
    tracer run = begin_trace(asked, method, watcher);
    run.rtol = rtol;
    run.stop_times = run.own_stop_times = keep(world->count, sizeof(double));
    if (watcher.sample > 0)
        run.plan = schedule_on(asked, NULL, watcher.sample);
    const bool needs_steps = shows_steps(&run) || world->conditions[EVENT_AT];
    const adaptive_listener listener = {needs_steps ? see_step : NULL, see_end, see_event, &run};
    adaptive_outcome outcome;
    require_run(asked, method, sb_run_adaptively(world, &how, asked->trial.t_end, listener, &outcome));
    show_events(&run);
    if (outcome.failures == 0)
        warn_of_events(&run);
    return outcome;
}
