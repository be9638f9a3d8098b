/* The driver around the methods: tiles, threads and the order of the loops. */
#include <math.h>

#include "integrators/internal/team.h"
#include "integrators/stepping/plan.h"

/* Step i of `steps` starts at start + (first + i) h. */
typedef struct schedule {
    double start, h;
    uint64_t first, steps;
    bool restart; /* the carried values must be made before the first step */
} schedule;

typedef struct range {
    size_t begin, end;
} range;

static size_t tile_size(const sb_stepper *stepper, const worker *one)
{
    if (one->force->coupled)
        return stepper->count;
    size_t tile = smaller(one->method->tile, one->walls ? WALL_TILE : stepper->count);
    if (stepper->mode == SB_MODE_BATCH || stepper->snap > 0) {
        const size_t arrays = state_size(one->force->shape) + one->method->carried;
        const size_t blocks = BATCH_BYTES / (arrays * real_size(one->force->precision) * LARGEST_BLOCK);
        tile = smaller(tile, (blocks > 0 ? blocks : 1) * LARGEST_BLOCK);
    }
    return tile;
}

static sb_status step_tile(const sb_stepper *stepper, const worker *one, sb_job *job, bool restart)
{
    const sb_status status = step_with_walls(one, job, restart);
    if (stepper->snap > 0)
        sb_snap_positions(job, one->force, stepper->kernels.recipe.isa, stepper->snap, &stepper->walls);
    return status;
}

static double start_of(const schedule *plan, uint64_t step)
{
    return plan->start + (double)(plan->first + step) * plan->h;
}

/* The next particles that can be stepped as one job: at most a tile, of which none has stopped. */
static range next_tile(const bool *stopped, size_t tile, size_t from, size_t end)
{
    if (!stopped)
        return (range){from, from + smaller(tile, end - from)};
    const bool *first = memchr(stopped + from, false, end - from);
    if (!first)
        return (range){end, end};
    from = (size_t)(first - stopped);
    const size_t most = smaller(tile, end - from);
    const bool *past = memchr(first, true, most);
    return (range){from, past ? (size_t)(past - stopped) : from + most};
}

/* Takes steps `from` to `to - 1` of the schedule on each tile of the range in turn. */
static void run_range(const sb_stepper *stepper, worker *one, range particles, const schedule *plan, uint64_t from,
                      uint64_t to)
{
    const size_t tile = tile_size(stepper, one);
    const bool may_pair = has_kernel(&stepper->kernels, TASK_STEP_PAIR) && !one->walls && stepper->snap == 0;
    /* Where nothing reads a tile again, its few impacts wait for those of the next tiles, and are found with them. */
    const bool may_wait = one->walls && to - from == 1 && stepper->snap == 0;
    sb_job job = {.arrays = stepper->arrays, .value = stepper->force.value, .each = stepper->force.each, .h = plan->h};
    for (size_t done = particles.begin; done < particles.end && one->status == SB_OK;) {
        const range next = next_tile(stepper->stopped, tile, done, particles.end);
        job.offset = job.first = next.begin;
        job.count = next.end - next.begin;
        done = next.end;
        for (uint64_t i = from; i < to && job.count > 0 && one->status == SB_OK; i++) {
            const bool restart = plan->restart && i == 0;
            job.t = start_of(plan, i);
            if (may_pair && !restart && i + 1 < to) {
                job.second_t = start_of(plan, ++i);
                one->method->step_pair(one->method, &job);
            } else {
                one->status = may_wait ? begin_step(one, &job, restart) : step_tile(stepper, one, &job, restart);
            }
        }
    }
    if (may_wait)
        one->status = finish_step(one, &job, one->status);
}

static range share_of(const sb_stepper *stepper, int thread)
{
    const size_t count = stepper->count;
    const size_t share = round_up((count - 1) / (size_t)stepper->threads + 1, LARGEST_BLOCK);
    return (range){smaller(count, (size_t)thread * share), smaller(count, (size_t)(thread + 1) * share)};
}

typedef struct shared_run {
    sb_stepper *stepper;
    const schedule *plan;
    uint64_t steps_per_pass;
} shared_run;

static void run_share(void *context, int share, uint64_t pass)
{
    const shared_run *run = context;
    run_range(run->stepper, &run->stepper->workers[share], share_of(run->stepper, share), run->plan,
              pass * run->steps_per_pass, (pass + 1) * run->steps_per_pass);
}

/* A pass of one step is a frame: no particle starts a step before all end the last. */
static void run_threads(sb_stepper *stepper, const schedule *plan, uint64_t steps_per_pass)
{
    const team_work work = {.run = run_share,
                            .context = &(shared_run){stepper, plan, steps_per_pass},
                            .shares = stepper->threads,
                            .passes = plan->steps / steps_per_pass,
                            .size = (double)stepper->count * (double)steps_per_pass};
    sb_team_run(stepper->team, &work);
}

static sb_status run(sb_stepper *stepper, schedule plan, bool is_frame)
{
    if (!(plan.h > 0 && isfinite(plan.h) && isfinite(plan.start)))
        return SB_INVALID;
    if (plan.steps == 0 || stepper->count == 0)
        return SB_OK;

    const bool any_h = is_frame || stepper->method->flags & SB_METHOD_CARRIES_FOR_ANY_H;
    plan.restart = stepper->carried_for_h == 0 || (!any_h && stepper->carried_for_h != plan.h);
    stepper->carried_for_h = plan.h;

    const uint64_t steps_per_pass = stepper->mode == SB_MODE_BATCH ? plan.steps : 1;
    if (stepper->threads > 1) {
        run_threads(stepper, &plan, steps_per_pass);
    } else {
        const range all = {0, stepper->count};
        for (uint64_t from = 0; from < plan.steps && stepper->workers->status == SB_OK; from += steps_per_pass)
            run_range(stepper, stepper->workers, all, &plan, from, from + steps_per_pass);
    }

    sb_status status = SB_OK;
    for (int thread = 0; thread < stepper->threads; thread++) {
        if (status == SB_OK)
            status = stepper->workers[thread].status;
        stepper->workers[thread].status = SB_OK;
    }
    if (status != SB_OK)
        sb_stepper_restart(stepper);
    return status;
}

sb_status sb_stepper_step(sb_stepper *stepper, double t, double h)
{
    return run(stepper, (schedule){.start = t, .h = h, .steps = 1}, false);
}

sb_status sb_stepper_step_frame(sb_stepper *stepper, double t, double h)
{
    return run(stepper, (schedule){.start = t, .h = h, .steps = 1}, true);
}

sb_status sb_stepper_advance(sb_stepper *stepper, double dt, uint64_t first_step, uint64_t steps)
{
    return run(stepper, (schedule){.h = dt, .first = first_step, .steps = steps}, false);
}
