#include "bench/timing/solving_job.h"

#include "bench/timing/stepping_job.h"

/* A burst that takes this long gains nothing from more particles, once they fill every thread's lanes: a solver's time
 * does not depend on how many wait for their turn. */
static const double AMPLE_SECONDS = 4e-3;

sb_status sb_check_solver(const sb_stepper_def *def, const candidate *entry, const state_arrays *none,
                          sb_stepper_report *report)
{
    const sb_tolerance tolerance = sb_tolerance_of(&entry->how);
    sb_solver *solver;
    const sb_status status = sb_create_solver(def, &tolerance, none, NULL, NULL, &solver);
    if (status == SB_OK)
        *report = sb_describe_solver(solver);
    sb_solver_destroy(solver);
    return status;
}

/* The other jobs overwrite the block, so the parameters are written with the starts. */
static sb_status restore(void *self)
{
    solving_job *job = self;
    const workload *load = job->load;
    const state_arrays *all = &job->particles;
    for (size_t i = 0; i < all->count; i++)
        set_state(all, i, (const double *)load->starts + i % load->start_count * state_size(all->shape));
    for (size_t slot = 0; slot < SB_MAX_PARAMETERS; slot++)
        for (size_t i = 0; load->varied[slot] && i < all->count; i++)
            real_set((void *)job->force.each[slot], all->precision, i, varied_value(load, slot, i));
    sb_solver_restart(job->solver, 0);
    return SB_OK;
}

static sb_status run(void *self, uint64_t steps)
{
    (void)steps;
    const solving_job *job = self;
    return sb_solver_advance(job->solver, job->load->duration);
}

static sb_status make_solver(solving_job *job, size_t count)
{
    const sb_stepping *how = &job->entry->how;
    const sb_tolerance tolerance = sb_tolerance_of(how);
    sb_stepper_def def = sb_candidate_def(job->load, job->entry);
    job->particles = (state_arrays){shape_of_force(&def.force), count, how->precision, job->block,
                                    array_stride(count, how->precision)};
    for (size_t slot = 0, arrays = state_size(job->particles.shape); slot < SB_MAX_PARAMETERS; slot++)
        if (job->load->varied[slot])
            def.force.each[slot] = state_array(&job->particles, arrays++);
    job->force = def.force;
    sb_solver_destroy(job->solver);
    const sb_status status = sb_create_solver(&def, &tolerance, &job->particles, NULL, NULL, &job->solver);
    if (status == SB_OK && how->compiler)
        (void)sb_solver_compile(job->solver, how->compiler);
    return status;
}

/* Returns the seconds that it took. */
static double take_trial_run(solving_job *job, size_t count)
{
    job->status = make_solver(job, count);
    if (job->status != SB_OK)
        return 0;
    (void)restore(job);
    const double start = sb_seconds_now();
    job->status = run(job, 1);
    const double seconds = sb_seconds_now() - start;
    adaptive_outcome *outcome = &job->entry->adaptive;
    *outcome = (adaptive_outcome){0};
    for (size_t i = 0; i < count; i++)
        count_in_outcome(outcome, i, 1, sb_solver_get_report(job->solver, i));
    take_means(outcome, count);
    return seconds;
}

/* Starts with few particles, so that a run which fails, or is long, is not made thousands of times. Every count is a
 * multiple of the starts, until it is the one that was asked for. */
static void take_trial_runs(solving_job *job)
{
    const candidate *entry = job->entry;
    const size_t starts = job->load->start_count;
    const size_t threads = entry->how.threads > 1 ? (size_t)entry->how.threads : 1;
    for (size_t count = smaller(round_up(2, starts), entry->particles);;) {
        const double seconds = take_trial_run(job, count);
        if (job->status != SB_OK || count == entry->particles)
            return;
        const size_t least = sb_solver_width(job->solver, threads);
        if (job->may_time_fewer && count >= least && seconds >= AMPLE_SECONDS)
            return;
        const size_t next = count < least ? round_up(least, starts) : 4 * count;
        count = job->may_time_fewer ? smaller(next, entry->particles) : entry->particles;
    }
}

static sb_status open_job(void *self)
{
    return ((const solving_job *)self)->status;
}

static void close_job(void *self)
{
    const solving_job *job = self;
    if (job->status == SB_OK)
        record_threads(job->entry, sb_describe_solver(job->solver).threads);
}

timed_job sb_describe_solving(solving_job *job)
{
    candidate *entry = job->entry;
    take_trial_runs(job);
    if (job->solver) {
        const sb_stepper_report report = sb_describe_solver(job->solver);
        entry->isa_used = report.isa;
        entry->fused = report.fused;
    }
    if (job->status == SB_OK) {
        entry->fewer_particles = job->particles.count < entry->particles ? job->particles.count : 0;
        entry->evaluations = entry->adaptive.evaluations / entry->adaptive.steps;
        entry->contacts =
            (double)sb_describe_solver(job->solver).contacts / (double)particles_timed(entry) / entry->adaptive.steps;
        for (size_t k = 0; k < state_size(job->particles.shape); k++)
            sb_inspect_values(entry, state_array(&job->particles, k),
                              smaller(job->particles.count, job->load->start_count));
    }
    return (timed_job){.self = job,
                       .open = open_job,
                       .restore = restore,
                       .run = run,
                       .close = close_job,
                       .items = (double)particles_timed(entry) * entry->adaptive.steps,
                       .min_steps = 1,
                       .max_steps = 1};
}
