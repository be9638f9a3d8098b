#include "bench/timing/stepping_job.h"

#include <math.h>

#include "analysis/internal/simulation.h"
#include "bench/timing/solving_job.h"
#include "bench/timing/spread.h"
#include "integrators/internal/integrator.h"
#include "integrators/internal/kernels.h"

/* Evaluations that a burst covers at least in batch mode, where a tile's first step waits for memory. */
static const double BATCH_WORK = 64e6;

double sb_block_bytes(const workload *load, const candidate *entry)
{
    size_t arrays = arrays_stepped(entry->how.method, shape_of_force(&load->force));
    for (int i = 0; i < SB_MAX_PARAMETERS; i++)
        arrays += load->varied[i] != NULL;
    return (double)arrays * (double)array_stride(entry->particles, entry->how.precision) *
           (double)real_size(entry->how.precision);
}

sb_stepper_def sb_candidate_def(const workload *load, const candidate *entry)
{
    return sb_stepper_def_of(&entry->how, &load->force, load->walls);
}

sb_status sb_check_candidate(const workload *load, const candidate *entry, sb_stepper_report *report)
{
    const sb_stepper_def def = sb_candidate_def(load, entry);
    const state_arrays none = {shape_of_force(&load->force), .precision = entry->how.precision};
    if (is_adaptive(&entry->how))
        return sb_check_solver(&def, entry, &none, report);
    sb_stepper *stepper = NULL;
    const sb_status status = create_stepper(&def, &none, &stepper);
    if (status == SB_OK)
        *report = sb_stepper_get_report(stepper);
    sb_stepper_destroy(stepper);
    return status;
}

static sb_status open_soa(void *self)
{
    stepping_job *job = self;
    const workload *load = job->load;
    const size_t count = job->entry->particles;
    const sb_precision precision = job->entry->how.precision;
    const size_t stride = array_stride(count, precision);
    sb_stepper_def def = sb_candidate_def(load, job->entry);
    const state_shape shape = shape_of_force(&load->force);
    size_t arrays = state_size(shape);
    for (size_t slot = 0; slot < SB_MAX_PARAMETERS; slot++) {
        if (!load->varied[slot])
            continue;
        void *each = real_at(job->block, precision, arrays++ * stride);
        for (size_t i = 0; i < count; i++)
            real_set(each, precision, i,
                     varied_value(load, slot, job->sample.count ? sb_pilot_source(&job->sample, i) : i));
        def.force.each[slot] = each;
    }
    job->particles = (state_arrays){shape, count, precision, job->block, stride};
    job->steps_taken = 0;
    return sb_create_for_timing(&def, &job->particles, job->entry->how.compiler, &job->stepper);
}

/* A method that carries values makes them in its first step, which is not a typical one, and so is not timed. */
static sb_status restore_soa(void *self)
{
    stepping_job *job = self;
    sb_repeat_pattern(job->pattern, &job->particles);
    sb_stepper_restart(job->stepper);
    job->first_step = job->entry->how.method->carried > 0;
    job->steps_taken += job->first_step;
    return sb_stepper_advance(job->stepper, job->entry->dt, 0, job->first_step);
}

static sb_status run_soa(void *self, uint64_t steps)
{
    stepping_job *job = self;
    job->steps_taken += steps;
    return sb_stepper_advance(job->stepper, job->entry->dt, job->first_step, steps);
}

void sb_inspect_values(candidate *entry, const void *values, size_t count)
{
    const double least_normal = entry->how.precision == SB_F64 ? DBL_MIN : (double)FLT_MIN;
    for (size_t i = 0; i < count; i++) {
        const double size = fabs(real_get(values, entry->how.precision, i));
        entry->saw_non_finite |= !isfinite(size);
        entry->saw_subnormal |= size > 0 && size < least_normal;
    }
}

static void inspect_particles(candidate *entry, const state_arrays *particles, size_t count)
{
    for (size_t k = 0; k < state_size(particles->shape); k++)
        sb_inspect_values(entry, state_array(particles, k), count);
}

static void inspect_pilot(candidate *entry, const run_sample *sample)
{
    for (size_t i = 0; i < sample->count; i++)
        sb_inspect_values(entry, sample->segments[i].state, state_size(sample->pilot.shape) * sample->particles);
    inspect_particles(entry, &sample->pilot, sample->pilot.count);
}

static void close_soa(void *self)
{
    stepping_job *job = self;
    candidate *entry = job->entry;
    if (!job->stepper)
        return;
    const sb_stepper_report report = sb_stepper_get_report(job->stepper);
    entry->isa_used = report.isa;
    entry->fused = report.fused;
    record_threads(entry, report.threads);
    entry->evaluations = (double)report.evaluations / ((double)entry->particles * (double)job->steps_taken);
    entry->careful_share =
        (double)sb_count_careful_steps(job->stepper) / ((double)entry->particles * (double)job->steps_taken);
    inspect_particles(entry, &job->particles, smaller(entry->particles, job->pattern->count));
    sb_stepper_destroy(job->stepper);
    job->stepper = NULL;
}

static sb_status prepare_segments(void *self, size_t *parts, uint64_t *steps)
{
    stepping_job *job = self;
    candidate *entry = job->entry;
    const sb_status status =
        sb_sample_run(job->load, entry, sb_candidate_def(job->load, entry), job->pattern, &job->sample);
    *parts = job->sample.count;
    *steps = job->sample.length;
    entry->contacts = job->sample.contacts;
    entry->is_cut_short = job->sample.is_cut_short;
    inspect_pilot(entry, &job->sample);
    return status;
}

static void release_segments(void *self)
{
    sb_free_run_sample(&((stepping_job *)self)->sample);
}

/* Takes the run's first step, untimed, as sb_load_segment needs. */
static sb_status open_segments(void *self)
{
    stepping_job *job = self;
    job->part = NULL;
    job->evaluations = 0;
    job->parts_run = 0;
    const sb_status status = open_soa(job);
    if (status != SB_OK)
        return status;
    for (size_t i = 0; i < job->sample.particles; i++)
        copy_state(&job->particles, i, job->pattern, sb_pilot_source(&job->sample, i));
    const state_arrays starts = slice_states(&job->particles, 0, job->sample.particles);
    const state_arrays rest = slice_states(&job->particles, starts.count, job->particles.count - starts.count);
    sb_repeat_pattern(&starts, &rest);
    job->steps_taken++;
    return sb_stepper_advance(job->stepper, job->sample.dt, 0, 1);
}

static void count_last_segment(stepping_job *job)
{
    const uint64_t seen = sb_stepper_get_report(job->stepper).evaluations;
    if (job->part) {
        job->evaluations += job->part->weight * (double)(seen - job->evaluations_seen);
        job->parts_run++;
    }
    job->evaluations_seen = seen;
}

static double select_segment(void *self, size_t part)
{
    stepping_job *job = self;
    count_last_segment(job);
    job->part = &job->sample.segments[part];
    return job->part->weight;
}

static sb_status restore_segment(void *self)
{
    stepping_job *job = self;
    sb_load_segment(&job->sample, job->part, &job->particles, job->stepper);
    return SB_OK;
}

static sb_status run_segment(void *self, uint64_t steps)
{
    (void)steps; /* the run's last segment has fewer */
    stepping_job *job = self;
    job->steps_taken += job->part->steps;
    return sb_stepper_advance(job->stepper, job->sample.dt, job->part->first_step, job->part->steps);
}

static void close_segments(void *self)
{
    stepping_job *job = self;
    if (!job->stepper)
        return;
    count_last_segment(job);
    close_soa(job);
    const double bursts = (double)job->parts_run / (double)job->sample.count;
    job->entry->evaluations = job->evaluations / (bursts * (double)job->sample.length * (double)job->entry->particles);
}

/* A longer dt could make the run unstable, and a coupled pilot would have to step every body. */
static bool pilot_is_cheap(const stepping_job *job)
{
    return job->entry->steps > 0 && job->entry->steps <= MAX_PILOT_STEPS && !job->load->force.coupled;
}

/* Impacts, sliding and a solver's iterations make some steps cost more than others. So may libm, and code that we did
 * not write. */
static bool has_uneven_steps(const stepping_job *job)
{
    const sb_method *method = job->entry->how.method;
    if (any_wall(&job->load->walls) || method->flags & SB_METHOD_IMPLICIT)
        return true;
    const sb_stepper_def def = sb_candidate_def(job->load, job->entry);
    const kernel_recipe recipe = sb_recipe_for(&def, job->entry->how.precision);
    operation_counts work;
    const bool is_plain_arithmetic = sb_count_operations(&recipe, TASK_STEP, &work) == SB_OK && work.calls == 0;
    return job->subnormal_run || (!is_plain_arithmetic && pilot_is_cheap(job));
}

bool sb_meets_subnormals(const stepping_job *job)
{
    if (job->entry->layout != LAYOUT_SOA || !pilot_is_cheap(job) || has_uneven_steps(job))
        return false;
    candidate trial = *job->entry;
    run_sample sample;
    if (sb_sample_run(job->load, &trial, sb_candidate_def(job->load, &trial), job->pattern, &sample) == SB_OK)
        inspect_pilot(&trial, &sample);
    sb_free_run_sample(&sample);
    return trial.saw_subnormal;
}

timed_job sb_describe_stepping(stepping_job *job)
{
    const candidate *entry = job->entry;
    const double particles = (double)entry->particles;
    if (has_uneven_steps(job))
        return (timed_job){
            .self = job,
            .prepare = prepare_segments,
            .select = select_segment,
            .release = release_segments,
            .open = open_segments,
            .restore = restore_segment,
            .run = run_segment,
            .close = close_segments,
            .items = particles,
        };
    double least = 1;
    if (entry->how.mode == SB_MODE_BATCH)
        least = fmin(256, fmax(16, BATCH_WORK / particles / evaluations_expected(entry->how.method)));
    return (timed_job){
        .self = job,
        .open = open_soa,
        .restore = restore_soa,
        .run = run_soa,
        .close = close_soa,
        .items = particles,
        .min_steps = (uint64_t)least,
        .max_steps = entry->steps > 0 ? entry->steps : 1,
    };
}
