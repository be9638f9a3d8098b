#include "analysis/internal/reference.h"

#include <float.h>
#include <stdlib.h>

#include "analysis/internal/closed_form.h"
#include "analysis/internal/vectors.h"
#include "analysis/reference/numerical.h"
#include "analysis/reference/paths.h"

/* A tolerance bounds one step's error, not the run's. So GSL runs again, with other steps, and the distance between the
 * runs, which is mostly the rough one's error, stands for the fine one's. Where round-off rules, the errors are alike
 * and may agree by chance: hence a second rough run, and a margin. */
static const double FINE_TOLERANCE = 1e-15;
static const double ROUGH_TOLERANCE = 2e-14;
static const double MARGIN = 2;

/* Likewise for bsimp. These bound the error of a whole step, though the run goes on from two halves. */
static const double FINE_STIFF_TOLERANCE = 3e-14;
static const double ROUGH_STIFF_TOLERANCE = 2e-13;

/* A run with more knots than this, over all its groups, is slow to repeat, and shows enough of its error at once. */
enum { LONG_RUN = 30000 };

/* No error estimate sees a pulse that falls between the stages of a step. So where the force is the user's own, a scout
 * takes at least this many steps, and if it finds another motion, so do all the runs. Without need they would only
 * gather round-off. */
enum { FEW_STEPS = 64, MANY_STEPS = 16384, SCOUTING_STEPS_IN_ALL = 1 << 17 };

/* As a share of how far the particles move. */
static const double LARGEST_UNCERTAINTY = 1e-6;

/* As shares of the run. */
static const double TINY_STEP = 1e-11, NEARBY = 1e-4;

static bool begin_paths(reference *truth)
{
    const problem *kind = truth->world->problem;
    if (truth->world->model) /* [exact] knows nothing of walls */
        return has_closed_form(truth->world) && !has_walls(truth->world->particles);
    for (size_t i = 0; i < truth->world->count; i++) {
        truth->paths[i] = (exact_path){.particle = &truth->world->particles[i], .opens = kind->opens};
        if (!kind->closed_form || !kind->closed_form->begin(&truth->paths[i]))
            return false;
    }
    return true;
}

/* Of the fine run and another, over one group's motion. */
typedef struct comparison {
    double apart;
    double moved, size;
    uint64_t knots;
} comparison;

static double allowance(const comparison *seen)
{
    return LARGEST_UNCERTAINTY * seen->moved + 1e4 * DBL_EPSILON * seen->size;
}

/* Compares at the fine run's knots; in a long run, at some of them. */
static sb_status compare_group(reference *truth, numerical *other, size_t group, double *others, comparison *seen)
{
    enum { MANY_KNOTS = 20000, SPARSELY = 13 };
    const size_t size = group_size(truth->world);
    const scene *world = truth->world;
    double *states = state_in(world, truth->states, group * size);
    truth->failure = (reference_failure){CHAOTIC, 0};
    double shrank_at = HUGE_VAL;
    const double end = fmin(truth->t_end, truth->stop_times[group * size]);
    for (double t = 0; t < end;) {
        const double before = t;
        sb_status status = sb_numerical_next_knot(truth->solver, group, &t, states);
        /* Runs that get through a singularity part there, where their steps shrink to nothing. */
        if (t - before < TINY_STEP * truth->t_end && t < truth->failure.t + NEARBY * truth->t_end)
            shrank_at = t;
        truth->failure.cause = fabs(shrank_at - truth->failure.t) < NEARBY * truth->t_end ? SINGULAR : CHAOTIC;
        const numerical *last_used = status == SB_OK ? other : truth->solver;
        if (status == SB_OK && ++seen->knots > MANY_KNOTS && seen->knots % SPARSELY != 0 && t < end)
            continue;
        if (status == SB_OK)
            status = sb_numerical_at(other, group, t, others);
        if (status != SB_OK) {
            truth->failure.cause = sb_numerical_failure(last_used);
            return status;
        }
        for (size_t i = 0; i < size; i++) {
            const double *state = state_in(world, states, i);
            seen->apart = fmax(seen->apart, state_distance(world->shape, state, state_in(world, others, i)));
            seen->moved = fmax(seen->moved, state_distance(world->shape, state, start_state(world, group * size + i)));
            seen->size = fmax(seen->size, state_distance(world->shape, state, NULL));
        }
        if (seen->apart <= allowance(seen))
            truth->failure.t = t;
        if (seen->knots * size * size > MANY_KNOTS && seen->apart > 1000 * allowance(seen))
            break; /* chaos: the rest could not mend it */
    }
    return SB_OK;
}

typedef struct agreement {
    double apart;
    double size;
    uint64_t knots;
    bool close; /* enough to be trusted, for every group */
} agreement;

/* Holds a rough run against the fine one, and adds what it shows to `found`. */
static sb_status cross_check(reference *truth, gsl_choice choice, double tolerance, int min_steps, agreement *found)
{
    const scene *world = truth->world;
    numerical *rough = sb_numerical_create(world, truth->t_end, choice, tolerance, min_steps);
    double *others = calloc(group_size(world), state_size(world->shape) * sizeof *others);
    sb_status status = rough && others ? SB_OK : SB_NO_MEMORY;
    sb_numerical_rewind(truth->solver);
    for (size_t group = 0; group < world->count / group_size(world) && status == SB_OK && found->close; group++) {
        comparison seen = {0};
        tell_progress(truth, group * group_size(world));
        status = compare_group(truth, rough, group, others, &seen);
        found->apart = fmax(found->apart, seen.apart);
        found->size = fmax(found->size, seen.size);
        found->knots += seen.knots;
        found->close = isfinite(seen.apart) && seen.apart <= allowance(&seen);
    }
    sb_numerical_destroy(rough);
    free(others);
    return status;
}

static double rough_tolerance(gsl_choice choice)
{
    return choice == BSIMP ? ROUGH_STIFF_TOLERANCE : ROUGH_TOLERANCE;
}

static sb_status run_and_check(reference *truth, gsl_choice choice, int min_steps, agreement *found)
{
    sb_numerical_destroy(truth->solver);
    truth->solver = sb_numerical_create(truth->world, truth->t_end, choice,
                                        choice == BSIMP ? FINE_STIFF_TOLERANCE : FINE_TOLERANCE, min_steps);
    *found = (agreement){.close = true};
    if (!truth->solver)
        return SB_NO_MEMORY;
    sb_numerical_keep_knots(truth->solver);
    sb_status status = sb_find_stops(truth);
    if (status == SB_OK)
        status = cross_check(truth, choice, rough_tolerance(choice), min_steps * 47 / 64, found);
    if (status != SB_OK || found->knots > LONG_RUN || choice == BSIMP)
        return status;
    return cross_check(truth, choice, ROUGH_TOLERANCE / 3, min_steps * 59 / 64, found);
}

static sb_status solve_with(reference *truth, gsl_choice choice)
{
    const scene *world = truth->world;
    truth->is_stiff = choice == BSIMP;
    agreement found = {0};
    sb_status status = run_and_check(truth, choice, FEW_STEPS, &found);

    const bool steps_are_short = found.knots / world->count > (uint64_t)8 * MANY_STEPS;
    if (status == SB_OK && !steps_are_short && (world->formula || is_from_plugin(world->problem))) {
        /* A step of bsimp's looks at the force at least 8 times as closely as one of rk8pd's. */
        const double affordable = fmin(MANY_STEPS, SCOUTING_STEPS_IN_ALL / (double)scene_weight(world));
        const int steps = (int)fmax(4 * FEW_STEPS, truth->is_stiff ? affordable / 8 : affordable);
        agreement scouted = {.close = found.close};
        status = cross_check(truth, choice, rough_tolerance(choice), steps - 3, &scouted);
        const double explained = 10 * found.apart + steps * DBL_EPSILON * found.size;
        if (status == SB_OK && (!scouted.close || scouted.apart > explained))
            status = run_and_check(truth, choice, steps, &found);
    }
    truth->uncertainty = MARGIN * found.apart;
    if (status != SB_OK || !found.close)
        return status == SB_OK ? SB_NO_REFERENCE : status;

    /* A polynomial may be as far from bsimp's own steps as those may be from the truth. */
    const double misfit = truth->is_stiff ? truth->uncertainty + 16 * DBL_EPSILON * found.size : 0;
    sb_numerical_allow_misfit(truth->solver, misfit);
    double apart = 0;
    if (truth->is_stiff)
        status = sb_second_opinion(truth, found.size, &apart);
    truth->uncertainty = fmax(truth->uncertainty + misfit, MARGIN * apart);
    return status;
}

/* Where bsimp fails, rk8pd may yet get through, however slowly. If both fail, the one that got farther knows why. */
static sb_status start_gsl(reference *truth)
{
    truth->kind = REFERENCE_GSL;
    sb_status status = solve_with(truth, RK8PD_UNLESS_STIFF);
    if (status != SB_NO_REFERENCE || truth->failure.cause != STIFF)
        return status;
    status = solve_with(truth, BSIMP);
    if (status != SB_NO_REFERENCE)
        return status;
    const reference_failure stiff_failure = truth->failure;
    status = solve_with(truth, RK8PD);
    if (status == SB_NO_REFERENCE && stiff_failure.t > truth->failure.t)
        truth->failure = stiff_failure;
    return status;
}

static sb_status allocate(reference *made)
{
    const scene *world = made->world;
    made->states = alloc_scene_states(world);
    made->stop_states = world->conditions[EVENT_STOP] ? alloc_scene_states(world) : NULL;
    made->stop_times = calloc(world->count, sizeof(double));
    made->reached = calloc(world->count, sizeof(double));
    made->paths = calloc(world->count, sizeof *made->paths);
    made->exact_results = calloc(2 * state_size(world->shape), sizeof(double));
    if (!made->states || !made->stop_times || !made->reached || !made->paths || !made->exact_results ||
        (world->conditions[EVENT_STOP] && !made->stop_states))
        return SB_NO_MEMORY;
    for (size_t i = 0; i < world->count; i++)
        made->stop_times[i] = made->reached[i] = HUGE_VAL;
    return SB_OK;
}

sb_status sb_reference_create(const scene *world, reference_kind kind, double t_end, reference *made)
{
    return sb_reference_create_with(world, kind, t_end, (progress_listener){0}, made);
}

sb_status sb_reference_create_with(const scene *world, reference_kind kind, double t_end, progress_listener progress,
                                   reference *made)
{
    *made = (reference){
        .world = world, .kind = REFERENCE_ANALYTIC, .t_end = t_end, .duration = t_end, .progress = progress};
    sb_status status = allocate(made);
    if (status == SB_OK && kind == REFERENCE_NONE) {
        made->kind = kind;
        for (size_t k = 0; k < world->count * state_size(world->shape); k++)
            made->states[k] = (double)NAN;
    } else if (status == SB_OK && (kind == REFERENCE_GSL || !begin_paths(made))) {
        status = kind == REFERENCE_ANALYTIC ? SB_UNSUPPORTED : start_gsl(made);
    } else if (status == SB_OK) {
        status = sb_find_stops(made);
    }
    if (status == SB_OK)
        status = sb_reference_seek(made, t_end); /* so that a failure comes now, and not halfway through a table */
    if (status != SB_OK)
        sb_reference_destroy(made);
    return status;
}

void sb_reference_destroy(reference *truth)
{
    sb_numerical_destroy(truth->solver);
    free(truth->states);
    free(truth->stop_states);
    free(truth->stop_times);
    free(truth->reached);
    free(truth->paths);
    free(truth->exact_results);
    *truth = (reference){.failure = truth->failure};
}

sb_status sb_exact_state(reference *truth, size_t index, exact_path *path, double t, double *state)
{
    const scene *world = truth->world;
    if (!world->model)
        return world->problem->closed_form->at(path, t, (sb_state *)state);
    sb_model_evaluate(world->model, &world->model->exact, t, NULL, world->particles[index].value, truth->exact_results);
    memcpy(state, truth->exact_results, state_size(world->shape) * sizeof *state);
    return SB_OK;
}

void sb_rewind_group(reference *truth, size_t first)
{
    if (truth->solver)
        sb_numerical_rewind_group(truth->solver, first / group_size(truth->world));
    else if (!truth->world->model)
        (void)truth->world->problem->closed_form->begin(&truth->paths[first]);
}

sb_status sb_reference_seek_group(reference *truth, size_t first, double t)
{
    const scene *world = truth->world;
    const size_t group = world->problem->force.coupled ? 0 : first;
    double *state = state_in(world, truth->states, first);
    truth->t = t;
    if (truth->kind == REFERENCE_NONE)
        return SB_OK;
    if (t >= truth->stop_times[first]) {
        memcpy(state, state_in(world, truth->stop_states, first),
               group_size(world) * state_size(world->shape) * sizeof *state);
    } else {
        if (t < truth->reached[group])
            sb_rewind_group(truth, first);
        truth->reached[group] = t;
        const sb_status status = truth->solver ? sb_numerical_at(truth->solver, group, t, state)
                                               : sb_exact_state(truth, first, &truth->paths[first], t, state);
        if (status != SB_OK)
            return status;
    }
    double sum = 0;
    for (size_t k = 0; k < state_size(world->shape); k++)
        sum += state[k];
    if (isfinite(sum))
        return SB_OK;
    truth->failure = (reference_failure){NOT_FINITE, t};
    return SB_NO_REFERENCE;
}

sb_status sb_reference_seek(reference *truth, double t)
{
    sb_status status = SB_OK;
    for (size_t first = 0; first < truth->world->count && status == SB_OK; first += group_size(truth->world))
        status = sb_reference_seek_group(truth, first, t);
    return status;
}

/* A closed form fails only at the time that it is asked about, and is cheap to ask again. */
static double time_of_overflow(const scene *world, double failed_at)
{
    double fine = 0;
    for (int halvings = 0; halvings < 40; halvings++) {
        const double middle = (fine + failed_at) / 2;
        reference trial;
        *(sb_reference_create(world, REFERENCE_ANALYTIC, middle, &trial) == SB_OK ? &fine : &failed_at) = middle;
        sb_reference_destroy(&trial);
    }
    return fine;
}

double sb_reference_horizon(const scene *world, reference_kind kind, reference_failure failure)
{
    enum { TRIES = 6 };
    double t = failure.cause == NOT_FINITE && kind != REFERENCE_GSL ? time_of_overflow(world, failure.t) : 0;
    t = t > 0 ? t : failure.t;
    for (int tries = 0; tries < TRIES && t > 1e-290; tries++) {
        const double unit = pow(10, floor(log10(t)) - 1); /* of the second digit */
        t = floor(0.99 * t / unit) * unit;
        reference trial;
        const sb_status status = sb_reference_create(world, kind, t, &trial);
        sb_reference_destroy(&trial);
        if (status != SB_NO_REFERENCE)
            return status == SB_OK ? t : 0;
        t = fmin(trial.failure.t, t * pow(0.8, tries * tries + 1));
    }
    return 0;
}
