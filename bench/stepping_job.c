#include "bench/stepping_job.h"

#include <math.h>

#include "bench/spread.h"
#include "bench/walls.h"
#include "integrators/arrays.h"

/* Evaluations that a burst covers at least in batch mode, where a tile's first step waits for memory. */
static const double BATCH_WORK = 64e6;

/* Between walls, a run's first steps may come before any impact. */
static const double WALLS_PATIENCE = 0.04;

double block_bytes(const population *crowd, const candidate *entry)
{
    int arrays = STATE_ARRAYS + entry->method->carried;
    for (int i = 0; i < SB_MAX_PARAMETERS; i++)
        arrays += crowd->varied[i] != NULL;
    return arrays * (double)array_stride(entry->particles, entry->precision) * (double)real_size(entry->precision);
}

sb_stepper_def stepper_def_of(const population *crowd, const candidate *entry)
{
    sb_stepper_def def = sb_default_stepper_def();
    def.method = entry->method;
    def.force = crowd->force;
    def.walls = crowd->walls;
    def.snap = crowd->snap;
    def.isa = entry->isa;
    def.math = entry->math;
    def.mode = entry->mode;
    def.threads = entry->threads;
    return def;
}

static sb_status open_soa(void *self)
{
    stepping_job *job = self;
    const population *crowd = job->crowd;
    const size_t count = job->entry->particles;
    const sb_precision precision = job->entry->precision;
    const size_t stride = array_stride(count, precision);
    sb_stepper_def def = stepper_def_of(crowd, job->entry);
    size_t arrays = STATE_ARRAYS;
    for (int slot = 0; slot < SB_MAX_PARAMETERS; slot++) {
        if (!crowd->varied[slot])
            continue;
        void *each = real_at(job->block, precision, arrays++ * stride);
        for (size_t i = 0; i < count; i++)
            real_set(each, precision, i, crowd->varied[slot][i % crowd->start_count * crowd->varied_stride]);
        def.force.each[slot] = each;
    }
    job->particles = particles_in_block(job->block, stride, count, precision);
    job->steps_taken = 0;
    return sb_stepper_create(&def, &job->particles, &job->stepper);
}

/* A method that carries values makes them in its first step, which is not a typical one, and so is not timed. */
static sb_status restore_soa(void *self)
{
    stepping_job *job = self;
    repeat_pattern(job->pattern, &job->particles);
    sb_stepper_restart(job->stepper);
    job->first_step = job->entry->method->carried > 0;
    job->steps_taken += job->first_step;
    return sb_stepper_advance(job->stepper, job->entry->dt, 0, job->first_step);
}

static sb_status run_soa(void *self, uint64_t steps)
{
    stepping_job *job = self;
    job->steps_taken += steps;
    return sb_stepper_advance(job->stepper, job->entry->dt, job->first_step, steps);
}

static void inspect(candidate *entry, const void *values, size_t count)
{
    const double least_normal = entry->precision == SB_F64 ? DBL_MIN : (double)FLT_MIN;
    for (size_t i = 0; i < count; i++) {
        const double size = fabs(real_get(values, entry->precision, i));
        entry->saw_non_finite |= !isfinite(size);
        entry->saw_subnormal |= size > 0 && size < least_normal;
    }
}

static void close_soa(void *self)
{
    stepping_job *job = self;
    candidate *entry = job->entry;
    if (!job->stepper)
        return;
    const sb_stepper_report report = sb_stepper_get_report(job->stepper);
    const double work = (double)entry->particles * (double)job->steps_taken;
    entry->isa_used = report.isa;
    entry->threads_used = report.threads;
    entry->evaluations = (double)report.evaluations / work;
    entry->contacts = (double)report.contacts / work;
    for (int axis = 0; axis < 3; axis++) {
        inspect(entry, job->particles.x[axis], smaller(entry->particles, job->pattern->count));
        inspect(entry, job->particles.v[axis], smaller(entry->particles, job->pattern->count));
    }
    sb_stepper_destroy(job->stepper);
    job->stepper = NULL;
}

static sb_status open_aos(void *self)
{
    stepping_job *job = self;
    const sb_stepper_def def = stepper_def_of(job->crowd, job->entry);
    return aos_create(&def, job->entry->precision, job->block, job->entry->particles, &job->aos);
}

static sb_status restore_aos(void *self)
{
    stepping_job *job = self;
    aos_load(&job->aos, job->pattern);
    return SB_OK;
}

static sb_status run_aos(void *self, uint64_t steps)
{
    stepping_job *job = self;
    aos_advance(&job->aos, job->entry->dt, steps);
    return SB_OK;
}

static void close_aos(void *self)
{
    stepping_job *job = self;
    candidate *entry = job->entry;
    entry->isa_used = job->aos.isa;
    entry->threads_used = job->aos.threads;
    entry->evaluations = entry->method->evaluations;
    inspect(entry, job->block, job->aos.width * smaller(entry->particles, job->pattern->count));
}

timed_job describe_stepping(stepping_job *job)
{
    const candidate *entry = job->entry;
    const double particles = (double)entry->particles;
    const double weight = entry->method->evaluations ? entry->method->evaluations : 50;
    double least = 1;
    if (entry->mode == SB_MODE_BATCH)
        least = fmin(256, fmax(16, BATCH_WORK / particles / weight));
    const bool soa = entry->layout == LAYOUT_SOA;
    return (timed_job){
        .self = job,
        .open = soa ? open_soa : open_aos,
        .restore = soa ? restore_soa : restore_aos,
        .run = soa ? run_soa : run_aos,
        .close = soa ? close_soa : close_aos,
        .items = particles,
        .min_steps = (uint64_t)least,
        .max_steps = entry->steps > 0 ? entry->steps : 1,
        .patience = any_wall(&job->crowd->walls) ? WALLS_PATIENCE : 0,
    };
}
