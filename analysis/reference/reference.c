#include "analysis/reference/reference.h"

#include <float.h>
#include <stdlib.h>

#include "analysis/vectors.h"

/* A tolerance bounds one step's error, not the run's. So GSL runs twice, with other steps, and the distance between the
 * two runs, which is mostly the rough one's error, stands for the fine one's. */
static const double FINE_TOLERANCE = 1e-15;
static const double ROUGH_TOLERANCE = 2e-14;
enum { FINE_MIN_STEPS = 64, ROUGH_MIN_STEPS = 47 };

/* As a share of how far the particles move. */
static const double LARGEST_UNCERTAINTY = 1e-6;

static bool begin_paths(reference *truth)
{
    const problem *kind = truth->posed->problem;
    for (size_t i = 0; i < truth->posed->count; i++) {
        truth->paths[i] = (exact_path){.particle = &truth->posed->particles[i], .opens = kind->opens};
        if (!kind->closed_form || !kind->closed_form->begin(&truth->paths[i]))
            return false;
    }
    return true;
}

/* Compares the two runs of one group at each of the fine one's knots. */
static sb_status compare_runs(reference *truth, numerical *rough, size_t group, sb_state *others)
{
    const size_t size = group_size(truth->posed);
    sb_state *states = truth->states + group * size;
    double apart = 0;
    double allowed = 0;
    for (double t = 0; t < truth->t_end;) {
        sb_status status = sb_numerical_at(truth->solver, group, nextafter(t, HUGE_VAL), states);
        t = sb_numerical_next_knot(truth->solver, group);
        if (status == SB_OK)
            status = sb_numerical_at(truth->solver, group, t, states);
        if (status == SB_OK)
            status = sb_numerical_at(rough, group, t, others);
        if (status != SB_OK)
            return status;
        for (size_t i = 0; i < size; i++) {
            const sb_state start = start_of(&truth->posed->particles[group * size + i]);
            apart = fmax(apart, distance(states[i].x, others[i].x));
            allowed = fmax(allowed, LARGEST_UNCERTAINTY * distance(states[i].x, start.x) +
                                        1000 * DBL_EPSILON * length_of(states[i].x));
        }
    }
    truth->uncertainty = fmax(truth->uncertainty, apart);
    return isfinite(apart) && apart <= allowed ? SB_OK : SB_NO_REFERENCE;
}

static sb_status start_gsl(reference *truth)
{
    const scene *posed = truth->posed;
    truth->kind = REFERENCE_GSL;
    truth->solver = sb_numerical_create(posed, truth->t_end, FINE_TOLERANCE, FINE_MIN_STEPS);
    numerical *rough = sb_numerical_create(posed, truth->t_end, ROUGH_TOLERANCE, ROUGH_MIN_STEPS);
    sb_state *others = calloc(group_size(posed), sizeof *others);
    sb_status status = truth->solver && rough && others ? SB_OK : SB_NO_MEMORY;
    for (size_t group = 0; group < posed->count / group_size(posed) && status == SB_OK; group++)
        status = compare_runs(truth, rough, group, others);
    sb_numerical_destroy(rough);
    free(others);
    truth->t = truth->t_end;
    return status;
}

sb_status sb_reference_create(const scene *posed, reference_kind kind, double t_end, reference *made)
{
    *made = (reference){.posed = posed, .kind = REFERENCE_ANALYTIC, .t_end = t_end};
    made->states = calloc(posed->count, sizeof *made->states);
    made->paths = calloc(posed->count, sizeof *made->paths);
    sb_status status = made->states && made->paths ? SB_OK : SB_NO_MEMORY;
    if (status == SB_OK && (kind == REFERENCE_GSL || !begin_paths(made)))
        status = kind == REFERENCE_ANALYTIC ? SB_UNSUPPORTED : start_gsl(made);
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
    free(truth->paths);
    *truth = (reference){0};
}

sb_status sb_reference_seek(reference *truth, double t)
{
    const scene *posed = truth->posed;
    if (t < truth->t && truth->solver)
        sb_numerical_rewind(truth->solver);
    else if (t < truth->t)
        (void)begin_paths(truth);
    truth->t = t;

    const size_t size = group_size(posed);
    for (size_t i = 0; i < posed->count; i += size) {
        sb_state *state = &truth->states[i];
        const sb_status status = truth->solver ? sb_numerical_at(truth->solver, i / size, t, state)
                                               : posed->problem->closed_form->at(&truth->paths[i], t, state);
        if (status != SB_OK)
            return status;
        if (!isfinite(state->x[0] + state->x[1] + state->x[2] + state->v[0] + state->v[1] + state->v[2]))
            return SB_NO_REFERENCE;
    }
    return SB_OK;
}
