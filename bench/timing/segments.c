#include "bench/timing/segments.h"

#include <math.h>

#include "bench/sampling/random.h"
#include "integrators/internal/arrays.h"

enum {
    QUARTERS = 4,
    /* Each class of work spans a factor of 2^(1/4), up to 2^16 times that of plain steps. */
    CLASSES_PER_DOUBLING = 4,
    WORK_CLASSES = 16 * CLASSES_PER_DOUBLING,
    STRATA = QUARTERS * WORK_CLASSES,
    /* The pilot has as many particles as fit in this many particle-steps, which take some tens of milliseconds. */
    PILOT_WORK = 1 << 17,
    MOST_PILOT_PARTICLES = 512,
    /* It may go this far to include every start. */
    MOST_PILOT_WORK = MAX_PILOT_STEPS,
    /* Evaluations in a segment: some tens of microseconds on the SIMD path, which is long against the clock's cost. */
    SEGMENT_WORK = 1 << 15,
    /* Past this many particles one step is slow, so half as many segments are timed. */
    MANY_PARTICLES = 100000
};

/* Rough costs, in evaluations on the SIMD path. They only steer the choice of segments: the times are measured. */
static const double SCALAR_EVALUATION_COST = 30, CONTACT_COST = 100;

typedef struct stratum {
    double work;       /* of all its segments; 0 if it has none */
    double drawn_work; /* of the one that stands for them */
    segment drawn;
} stratum;

typedef struct pilot_run {
    run_sample *sample;
    const sb_method *method;
    sb_stepper *stepper;
    void *before; /* the state at the start of the current segment */
    uint64_t seed;
    stratum strata[STRATA]; /* by class of work, and then by quarter */
} pilot_run;

size_t sb_pilot_source(const run_sample *sample, size_t index)
{
    return (2 * (index % sample->particles) + 1) * sample->drawn_from / (2 * sample->particles);
}

static void size_pilot(const workload *load, const candidate *entry, uint64_t steps, run_sample *sample)
{
    const size_t starts = smaller(load->start_count, entry->particles);
    const size_t affordable = smaller(MOST_PILOT_PARTICLES, PILOT_WORK / steps);
    if (load->force.coupled || entry->particles <= affordable)
        sample->particles = entry->particles;
    else if (starts <= affordable)
        sample->particles = affordable / starts * starts;
    else
        sample->particles = smaller(starts, smaller(MOST_PILOT_PARTICLES, MOST_PILOT_WORK / steps));
    sample->drawn_from = sample->particles > starts ? sample->particles : starts;
}

static uint64_t segment_length(const candidate *entry, uint64_t steps)
{
    const double step_work = (double)entry->particles * evaluations_expected(entry->how.method);
    const double least = entry->how.mode == SB_MODE_BATCH ? 16 : 1; /* a tile's first step waits for memory */
    /* A solve may fail on the way, and only whole segments before that are timed. */
    const double most = entry->how.method->flags & SB_METHOD_IMPLICIT ? fmax(least, (double)steps / 16) : HUGE_VAL;
    return (uint64_t)fmin(fmin((double)steps, most), fmax(least, SEGMENT_WORK / step_work));
}

/* NULL past the last of the method's arrays. */
static void *array_of(const state_arrays *particles, sb_stepper *stepper, int index)
{
    const int own = (int)state_size(particles->shape);
    return index < own ? state_array(particles, (size_t)index) : sb_stepper_carried(stepper, index - own);
}

static bool save_state(pilot_run *run)
{
    const state_arrays *pilot = &run->sample->pilot;
    const size_t bytes = pilot->count * real_size(pilot->precision);
    const int arrays = (int)arrays_stepped(run->method, pilot->shape);
    if (!run->before)
        run->before = alloc_lines((size_t)arrays * bytes);
    for (int i = 0; run->before && i < arrays; i++)
        memcpy((char *)run->before + (size_t)i * bytes, array_of(pilot, run->stepper, i), bytes);
    return run->before != NULL;
}

void sb_load_segment(const run_sample *sample, const segment *part, const state_arrays *particles, sb_stepper *stepper)
{
    const sb_precision precision = particles->precision;
    for (int i = 0; array_of(particles, stepper, i); i++) {
        void *array = array_of(particles, stepper, i);
        for (size_t first = 0; first < particles->count; first += sample->particles)
            memcpy(real_at(array, precision, first), real_at(part->state, precision, (size_t)i * sample->particles),
                   smaller(sample->particles, particles->count - first) * real_size(precision));
    }
    if (part->first_step == 0) /* the pilot had not made its carried values yet */
        sb_stepper_restart(stepper);
}

/* Weighted reservoir sampling: `from` wins with its share of the joint work. It is left with the state that lost. */
static void merge(stratum *into, stratum *from, uint64_t *seed)
{
    into->work += from->work;
    if (random_unit(seed) * into->work < from->work) {
        void *const spare = into->drawn.state;
        into->drawn = from->drawn;
        into->drawn_work = from->drawn_work;
        from->drawn.state = spare;
    }
    from->work = 0;
}

static sb_status pilot_segment(pilot_run *run, uint64_t first_step, uint64_t steps, uint64_t all_steps)
{
    if (!save_state(run))
        return SB_NO_MEMORY;
    const sb_stepper_report before = sb_stepper_get_report(run->stepper);
    const sb_status status = sb_stepper_advance(run->stepper, run->sample->dt, first_step, steps);
    if (status != SB_OK)
        return status;
    const sb_stepper_report after = sb_stepper_get_report(run->stepper);

    const double particle_steps = (double)run->sample->particles * (double)steps;
    const double plain = particle_steps * fmax(1, run->method->evaluations);
    const double work = plain +
                        SCALAR_EVALUATION_COST * fmax(0, (double)(after.evaluations - before.evaluations) - plain) +
                        CONTACT_COST * (double)(after.contacts - before.contacts);
    const size_t work_class = smaller(WORK_CLASSES - 1, (size_t)(CLASSES_PER_DOUBLING * log2(work / plain)));
    stratum one = {work, work, {.first_step = first_step, .steps = steps, .state = run->before}};
    merge(&run->strata[work_class * QUARTERS + first_step * QUARTERS / all_steps], &one, &run->seed);
    run->before = one.drawn.state;
    return SB_OK;
}

/* Merges the stratum with the least work into the one most like it, until at most `most` are left. */
static void merge_small_strata(pilot_run *run, size_t most)
{
    stratum *const all = run->strata;
    for (;;) {
        size_t count = 0;
        int least = -1;
        for (int i = 0; i < STRATA; i++) {
            count += all[i].work > 0;
            if (all[i].work > 0 && (least < 0 || all[i].work < all[least].work))
                least = i;
        }
        if (count <= most)
            return;
        int nearest = -1;
        for (int i = 0; i < STRATA; i++)
            if (i != least && all[i].work > 0 && (nearest < 0 || abs(i - least) < abs(nearest - least)))
                nearest = i;
        merge(&all[nearest], &all[least], &run->seed);
    }
}

static sb_status draw_segments(pilot_run *run, const candidate *entry, uint64_t steps)
{
    run_sample *sample = run->sample;
    sb_status status = SB_OK;
    uint64_t done = 0;
    while (done < steps && status == SB_OK) {
        const uint64_t length = smaller(sample->length, steps - done);
        status = pilot_segment(run, done, length, steps);
        done += status == SB_OK ? length : 0;
    }
    sample->is_cut_short = status == SB_SOLVE_FAILED && done > 0;
    sample->contacts =
        (double)sb_stepper_get_report(run->stepper).contacts / ((double)sample->particles * (double)entry->steps);

    merge_small_strata(run, entry->particles > MANY_PARTICLES ? MAX_SEGMENTS / 2 : MAX_SEGMENTS);
    for (stratum *each = run->strata; each < run->strata + STRATA; each++) {
        if (each->work > 0) {
            each->drawn.weight = each->work / each->drawn_work * (double)sample->length / (double)done;
            sample->segments[sample->count++] = each->drawn;
        } else {
            free(each->drawn.state);
        }
    }
    free(run->before);
    return sample->is_cut_short ? SB_OK : status;
}

sb_status sb_sample_run(const workload *load, const candidate *entry, sb_stepper_def def, const state_arrays *pattern,
                        run_sample *made)
{
    *made = (run_sample){0};
    if (entry->particles == 0 || load->start_count == 0 || entry->steps == 0)
        return SB_INVALID;
    const uint64_t steps = smaller(entry->steps, MAX_PILOT_STEPS);
    const sb_precision precision = entry->how.precision;
    made->length = segment_length(entry, steps);
    made->dt = entry->dt * ((double)entry->steps / (double)steps);
    size_pilot(load, entry, steps, made);
    const size_t count = made->particles;
    void *parameters = malloc(SB_MAX_PARAMETERS * count * real_size(precision));
    sb_status status = parameters ? alloc_states(&made->pilot, pattern->shape, count, precision) : SB_NO_MEMORY;
    for (size_t i = 0; i < count && status == SB_OK; i++) {
        const size_t source = sb_pilot_source(made, i);
        copy_state(&made->pilot, i, pattern, source);
        for (size_t slot = 0; slot < SB_MAX_PARAMETERS; slot++) {
            if (!load->varied[slot])
                continue;
            def.force.each[slot] = real_at(parameters, precision, slot * count);
            real_set(parameters, precision, slot * count + i, varied_value(load, slot, source));
        }
    }

    pilot_run run = {.sample = made, .method = entry->how.method, .seed = 1};
    def.threads = 1;
    if (status == SB_OK)
        status = sb_create_for_timing(&def, &made->pilot, entry->how.compiler, &run.stepper);
    if (status == SB_OK)
        status = draw_segments(&run, entry, steps);
    sb_stepper_destroy(run.stepper);
    free(parameters);
    return status;
}

void sb_free_run_sample(run_sample *sample)
{
    for (size_t i = 0; i < sample->count; i++)
        free(sample->segments[i].state);
    free(sample->pilot.block);
    *sample = (run_sample){0};
}
