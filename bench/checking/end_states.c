#include "bench/internal/end_states.h"

#include <float.h>

#include "analysis/internal/simulation.h"
#include "bench/timing/spread.h"
#include "bench/timing/stepping_job.h"

enum {
    WORK = 1 << 20, /* particle-steps in the coarsest run */
    FEWEST_STEPS = 4,
    MOST_STEPS = 1024,
    EULER_STEPS = 16, /* from rest, n steps of Euler fall short by 1/n of the way, however short they are */
    MOST_CUTS = 10,   /* each leaves a quarter of the run */
    MOST_HALVINGS = 6 /* of dt */
};

/* As in `check`. */
static const double ORDER_SLACK = 0.3;

/* Two slopes in a row that are this close show the true order, and not a passing cancellation. */
static const double SETTLED = 0.1;

/* Errors are shares of the way that a particle goes. If Euler's is below this, the leading term of any method's error
 * outweighs the rest, within a few halvings. */
static const double EULER_SHARE = 0.1;

/* A jump in the force leaves far more than this between two runs of an eighth-order method. */
static const double SMOOTH_SHARE = 1e-7;

/* The part of the run that is checked. */
typedef struct stretch {
    const workload *load;
    const candidate *entry;
    double t;
    uint64_t steps;     /* of the coarsest run */
    state_arrays start; /* the pattern that the timed particles repeat, in f64 */
    state_arrays truth; /* its end */
    double *states;     /* room for three */
} stretch;

/* Steps `count` repeats of the pattern to the end of the stretch. Free `ends->block` either way. `evaluations`, if not
 * NULL, gets those of one particle in one step. */
static sb_status run_to_end(const stretch *part, sb_stepping how, size_t count, uint64_t steps, state_arrays *ends,
                            double *evaluations)
{
    const workload *load = part->load;
    how.snap = 0;
    sb_stepper_def def = sb_stepper_def_of(&how, &load->force, sb_default_stepper_def().walls);
    void *parameters[SB_MAX_PARAMETERS] = {0};
    sb_status status = alloc_states(ends, part->start.shape, count, how.precision);
    for (size_t i = 0; i < count && status == SB_OK; i++)
        copy_state(ends, i, &part->start, i % part->start.count);
    for (size_t slot = 0; slot < SB_MAX_PARAMETERS && status == SB_OK; slot++) {
        if (!load->varied[slot])
            continue;
        def.force.each[slot] = parameters[slot] = alloc_lines(count * real_size(how.precision));
        status = parameters[slot] ? SB_OK : SB_NO_MEMORY;
        for (size_t i = 0; i < count && status == SB_OK; i++)
            real_set(parameters[slot], how.precision, i, varied_value(load, slot, i));
    }
    sb_stepper *stepper = NULL;
    if (status == SB_OK)
        status = sb_create_for_timing(&def, ends, how.compiler, &stepper);
    if (status == SB_OK)
        status = sb_stepper_advance(stepper, part->t / (double)steps, 0, steps);
    if (status == SB_OK && evaluations)
        *evaluations = (double)sb_stepper_get_report(stepper).evaluations / (double)(count * steps);
    sb_stepper_destroy(stepper);
    for (size_t slot = 0; slot < SB_MAX_PARAMETERS; slot++)
        free(parameters[slot]);
    return status;
}

/* The most that rounding can do, as a share of the size of the coordinates. A method that works from its previous
 * position turns each rounding into a velocity. */
static double rounding_share(const sb_stepping *how, uint64_t steps)
{
    const double n = (double)steps;
    return real_epsilon(how->precision) * (64 + n + (method_remembers(how->method) ? n * n / 8 : 0));
}

/* Fills in `worst`, `share` and the unmoved. An error within `least_share`, or within rounding, counts as none. */
static end_check compare_ends(const stretch *part, const state_arrays *ends, double rounding, double least_share)
{
    const state_shape shape = ends->shape;
    double *start = part->states, *truth = start + state_size(shape), *end = truth + state_size(shape);
    end_check found = {.verdict = ENDS_UNKNOWN, .t = part->t};
    for (size_t i = 0; i < ends->count; i++) {
        get_state(&part->start, i % part->start.count, start);
        get_state(&part->truth, i % part->start.count, truth);
        get_state(ends, i, end);
        const double way = state_distance(shape, truth, start);
        const double size = state_distance(shape, start, NULL) + way + part->t * velocity_distance(shape, start, NULL);
        const double error = state_distance(shape, end, truth);
        found.sees_motion |= way > 2 * rounding * size;
        if (isfinite(error) && error <= rounding * size + least_share * way)
            continue;
        if (state_distance(shape, end, start) <= real_epsilon(ends->precision) * size && found.unmoved++ == 0)
            found.first_unmoved = i;
        const double share = isfinite(error) ? error / fmax(way, DBL_EPSILON * size) : HUGE_VAL;
        if (share > found.share) {
            found.share = share;
            found.worst = i;
        }
    }
    return found;
}

static sb_stepping built_in(const char *name)
{
    return (sb_stepping){.method = sb_method_find(name), .mode = SB_MODE_BATCH, .threads = 1};
}

/* The largest error of a built-in method. */
static sb_status error_of(const stretch *part, const char *name, uint64_t steps, double *share)
{
    const sb_stepping how = built_in(name);
    state_arrays ends;
    const sb_status status = run_to_end(part, how, part->start.count, steps, &ends, NULL);
    *share = status == SB_OK ? compare_ends(part, &ends, rounding_share(&how, steps), 0).share : HUGE_VAL;
    free(ends.block);
    return status;
}

/* Cuts the run until its true end is known, and the steps are short enough to show an order. `uncertainty` is that of
 * the true end, as a share of the way; it is infinite if no cut serves. */
static sb_status choose_stretch(stretch *part, double *uncertainty)
{
    for (int cut = 0; cut <= MOST_CUTS; cut++) {
        double euler = HUGE_VAL;
        *uncertainty = HUGE_VAL;
        free(part->truth.block);
        sb_status status = run_to_end(part, built_in("dop853"), part->start.count, part->steps / 2, &part->truth, NULL);
        if (status == SB_OK)
            status = error_of(part, "euler", part->steps > EULER_STEPS ? part->steps : EULER_STEPS, &euler);
        if (status == SB_OK && euler <= EULER_SHARE)
            status = error_of(part, "dop853", part->steps / 4, uncertainty);
        if (status != SB_OK || *uncertainty <= SMOOTH_SHARE)
            return status;
        part->t /= 4;
        part->steps = part->steps / 4 > FEWEST_STEPS ? part->steps / 4 : FEWEST_STEPS;
    }
    *uncertainty = HUGE_VAL;
    return SB_OK;
}

static sb_status halve_steps(const stretch *part, int order, double uncertainty, end_check *result)
{
    const candidate *entry = part->entry;
    end_check coarser = {.slope = NAN};
    double evaluations = 0;
    for (int halvings = 0; halvings <= MOST_HALVINGS; halvings++) {
        const uint64_t steps = part->steps << halvings;
        const double rounding = rounding_share(&entry->how, steps);
        const double coarser_evaluations = evaluations;
        state_arrays ends;
        const sb_status status = run_to_end(part, entry->how, entry->particles, steps, &ends, &evaluations);
        if (status == SB_OK)
            *result = compare_ends(part, &ends, rounding, 10 * uncertainty);
        free(ends.block);
        if (status != SB_OK || (!result->sees_motion && isfinite(result->share)))
            return status;
        result->dt = part->t / (double)steps;
        result->slope = halvings > 0 ? log2(coarser.share / result->share) : (double)NAN;
        const bool is_steep = result->slope >= order - ORDER_SLACK;
        const bool was_steep = coarser.slope >= order - ORDER_SLACK;
        /* A method that splits its step into short ones of its own shows no order until dt is shorter than those. */
        const bool splits_steps = evaluations >= 1 && coarser_evaluations >= 1.5 * evaluations && result->unmoved == 0;
        const bool has_settled = !splits_steps && fabs(result->slope - coarser.slope) < SETTLED;
        /* An error above the whole way needs no settled slope: with these steps even Euler's is a few percent of it. */
        const bool is_far_off = result->share > 1;
        result->verdict = result->share == 0 || (is_steep && was_steep && !is_far_off) ? ENDS_RIGHT
                          : halvings >= 3 && !is_steep && (has_settled || is_far_off)  ? ENDS_WRONG
                                                                                       : ENDS_UNKNOWN;
        if (result->verdict != ENDS_UNKNOWN)
            break;
        coarser = *result;
    }
    return SB_OK;
}

/* In f32, few enough that rounding hides no mistake after three halvings. */
static uint64_t steps_to_check(const workload *load, const candidate *entry)
{
    const double work = (double)entry->particles * (load->force.coupled ? (double)entry->particles : 1);
    const double most = entry->how.precision == SB_F64 ? MOST_STEPS : method_remembers(entry->how.method) ? 16 : 64;
    return (uint64_t)fmin(fmin((double)entry->steps, most), fmax(FEWEST_STEPS, WORK / work));
}

sb_status check_end_states(const workload *load, const candidate *entry, int order, end_check *result)
{
    const state_shape shape = shape_of_force(&load->force);
    const uint64_t steps = steps_to_check(load, entry);
    stretch part = {.load = load,
                    .entry = entry,
                    .t = entry->dt * (double)steps,
                    .steps = steps > FEWEST_STEPS ? steps : FEWEST_STEPS,
                    .states = calloc(3 * state_size(shape), sizeof(double))};
    double uncertainty = HUGE_VAL;
    *result = (end_check){.verdict = ENDS_UNKNOWN};
    sb_status status =
        part.states ? alloc_states(&part.start, shape, smaller(entry->particles, sb_pattern_length(load)), SB_F64)
                    : SB_NO_MEMORY;
    if (status == SB_OK) {
        sb_spread_starts(load, &part.start);
        status = choose_stretch(&part, &uncertainty);
    }
    if (status == SB_OK && isfinite(uncertainty))
        status = halve_steps(&part, order, uncertainty, result);
    free(part.start.block);
    free(part.truth.block);
    free(part.states);
    return status;
}
