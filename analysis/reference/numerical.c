#include "analysis/reference/numerical.h"

#include <gsl/gsl_poly.h>

#include "analysis/internal/simulation.h"
#include "analysis/reference/error_control.h"
#include "integrators/internal/arrays.h"
#include "integrators/internal/real.h"

/* A fine run asks thousands of times between two knots. Where one step of order 8 is good to round-off, so is a
 * polynomial through this many points, and it is ten times as quick. */
enum { NODES = 11 };

/* A time that took more steps than this to reach, through jumps or impacts, becomes the first knot. */
enum { COSTLY = 32 };

/* One group, between two knots. */
typedef struct track {
    double from_t, to_t;
    controller_memory memory;
    bool smooth; /* one step of GSL's spans the knots, and nothing touches a wall */
    int asked;   /* times between these knots */
} track;

struct numerical {
    const scene *world;
    double t_end, longest;
    size_t size;  /* the particles in a group */
    size_t width; /* the numbers in their states */
    track *tracks;
    double *from, *to;    /* for each particle */
    double *node_states;  /* of one group */
    double *coefficients; /* for each particle and component, of its change since `from` */
    double nodes[NODES];  /* in [0, 1] */

    /* The groups take turns on one stepper. */
    adaptive_control control;
    sb_method method;
    state_arrays particles;
    sb_stepper *stepper;
    size_t bound_group;
    void *parameters; /* of each body, under a coupled force */
};

numerical *sb_numerical_create(const scene *world, double t_end, double tolerance, int min_steps)
{
    numerical *solver = calloc(1, sizeof *solver);
    if (!solver)
        return NULL;
    *solver = (numerical){.world = world, .t_end = t_end, .longest = t_end / min_steps, .size = group_size(world)};
    solver->tracks = calloc(world->count / solver->size, sizeof(track));
    const size_t values = world->count * state_size(world->shape);
    solver->width = solver->size * state_size(world->shape);
    solver->from = calloc(2 * values + solver->width, sizeof(double));
    solver->coefficients = calloc(values * NODES, sizeof(double));
    if (!solver->tracks || !solver->from || !solver->coefficients ||
        !sb_adaptive_alloc(&solver->control, world->shape, solver->size) ||
        alloc_states(&solver->particles, world->shape, solver->size, SB_F64) != SB_OK) {
        sb_numerical_destroy(solver);
        return NULL;
    }
    solver->to = solver->from + values;
    solver->node_states = solver->to + values;
    solver->control.tolerance = tolerance;
    solver->control.t_end = t_end;
    solver->method = sb_adaptive_method(&solver->control);
    for (int i = 0; i < NODES; i++)
        solver->nodes[i] = (1 - cos(PI * i / (NODES - 1))) / 2; /* Chebyshev's */
    sb_numerical_rewind(solver);
    return solver;
}

void sb_numerical_destroy(numerical *solver)
{
    if (!solver)
        return;
    sb_stepper_destroy(solver->stepper);
    free(solver->particles.block);
    sb_adaptive_free(&solver->control);
    free(solver->parameters);
    free(solver->tracks);
    free(solver->from);
    free(solver->coefficients);
    free(solver);
}

void sb_numerical_rewind_group(numerical *solver, size_t group)
{
    solver->tracks[group] = (track){.memory.next_h = solver->longest / 1000};
    for (size_t i = group * solver->size; i < (group + 1) * solver->size; i++)
        memcpy(state_in(solver->world, solver->to, i), start_state(solver->world, i),
               state_size(solver->world->shape) * sizeof(double));
}

void sb_numerical_rewind(numerical *solver)
{
    for (size_t group = 0; group < solver->world->count / solver->size; group++)
        sb_numerical_rewind_group(solver, group);
}

static sb_status bind(numerical *solver, size_t group)
{
    const scene *world = solver->world;
    if (solver->stepper && solver->bound_group == group)
        return SB_OK;
    solver->bound_group = group;
    if (solver->stepper && !walls_vary(world)) {
        for (int slot = 0; slot < SB_MAX_PARAMETERS; slot++)
            if (world->varied & SLOT_BIT(slot))
                (void)sb_stepper_set_parameter(solver->stepper, slot, world->particles[group].value[slot]);
        return SB_OK;
    }
    sb_stepper_destroy(solver->stepper);
    solver->stepper = NULL;
    const sb_stepping how = {.method = &solver->method, .isa = solver->size > 1 ? SB_ISA_AUTO : SB_ISA_SCALAR};
    sb_stepper_def def = sb_stepper_def_for(world, group, &how);
    if (solver->size > 1) {
        free(solver->parameters);
        if (!(solver->parameters = sb_vary_force(world, SB_F64, &def.force)))
            return SB_NO_MEMORY;
    }
    return create_stepper(&def, &solver->particles, &solver->stepper);
}

static void read_group(const numerical *solver, double *states)
{
    for (size_t i = 0; i < solver->size; i++)
        get_state(&solver->particles, i, state_in(solver->world, states, i));
}

/* When the force next jumps after time t. */
static double next_jump(const numerical *solver, size_t group, double t)
{
    const double t_open = solver->world->particles[group].value[SLOT_T_OPEN];
    return solver->world->problem->opens && t < t_open ? t_open : HUGE_VAL;
}

/* Takes the group from its first knot to a time h later, and leaves it in the solver's particles. */
static sb_status leave_knot(numerical *solver, size_t group, double h, uint64_t steps_so_far)
{
    const track *path = &solver->tracks[group];
    const sb_status status = bind(solver, group);
    for (size_t i = 0; i < solver->size; i++)
        set_state(&solver->particles, i, state_in(solver->world, solver->from, group * solver->size + i));
    solver->control.memory = path->memory;
    solver->control.memory.next_h = h;
    solver->control.memory.steps = steps_so_far;
    solver->control.free_h = 0;
    solver->control.system.latest_t =
        next_jump(solver, group, path->from_t) * (1 - 2 * SAME_TIME_EPSILONS * DBL_EPSILON);
    return status == SB_OK && h > 0 ? sb_stepper_step(solver->stepper, path->from_t, h) : status;
}

/* Likewise, for a time before the second knot. The way there has been paid for, so the count of steps starts anew. */
static sb_status revisit(numerical *solver, size_t group, double h)
{
    return leave_knot(solver, group, h, 1);
}

static sb_status advance(numerical *solver, size_t group)
{
    track *path = &solver->tracks[group];
    const size_t first = group * solver->width;
    memcpy(solver->from + first, solver->to + first, solver->width * sizeof(double));
    path->from_t = path->to_t;
    const double stop =
        fmin(next_jump(solver, group, path->from_t), path->from_t < solver->t_end ? solver->t_end : HUGE_VAL);
    const double h = fmax(fmin(path->memory.next_h, solver->longest), shortest_step(&solver->control));
    path->to_t = fmin(stop, path->from_t + h);

    sb_status status = bind(solver, group);
    if (status != SB_OK || !(path->to_t > path->from_t))
        return status == SB_OK ? SB_NO_REFERENCE : status;
    const uint64_t contacts = sb_stepper_get_report(solver->stepper).contacts;
    status = leave_knot(solver, group, path->to_t - path->from_t, path->memory.steps);
    read_group(solver, solver->to + first);

    /* A particle that slides takes its step twice: once freely, and once held on the wall. */
    const uint64_t tries = solver->control.memory.steps - path->memory.steps;
    path->smooth = tries <= 2 && sb_stepper_get_report(solver->stepper).contacts == contacts;
    path->memory = solver->control.memory;
    path->memory.next_h = fmin(path->memory.next_h, solver->control.free_h);
    path->asked = 0;
    return status;
}

/* Of value k among the group's states. */
static double *coefficients_of(const numerical *solver, size_t group, size_t k)
{
    return solver->coefficients + (group * solver->width + k) * NODES;
}

static sb_status fit_polynomials(numerical *solver, size_t group)
{
    const track *path = &solver->tracks[group];
    const size_t first = group * solver->width;
    for (size_t i = 0; i < NODES; i++) {
        const sb_status status = revisit(solver, group, solver->nodes[i] * (path->to_t - path->from_t));
        if (status != SB_OK)
            return status;
        read_group(solver, solver->node_states);
        for (size_t k = 0; k < solver->width; k++)
            coefficients_of(solver, group, k)[i] = solver->node_states[k] - solver->from[first + k];
    }
    for (size_t k = 0; k < solver->width; k++) {
        double values[NODES];
        memcpy(values, coefficients_of(solver, group, k), sizeof values);
        gsl_poly_dd_init(coefficients_of(solver, group, k), solver->nodes, values, NODES);
    }
    return SB_OK;
}

static void interpolate(const numerical *solver, size_t group, double t, double *states)
{
    const track *path = &solver->tracks[group];
    const double share = (t - path->from_t) / (path->to_t - path->from_t);
    for (size_t k = 0; k < solver->width; k++)
        states[k] = solver->from[group * solver->width + k] +
                    gsl_poly_dd_eval(coefficients_of(solver, group, k), solver->nodes, NODES, share);
}

sb_status sb_numerical_peek(numerical *solver, size_t group, double t, double *states)
{
    track *path = &solver->tracks[group];
    sb_status status = SB_OK;
    if (t >= path->to_t) {
        memcpy(states, solver->to + group * solver->width, solver->width * sizeof(double));
        return status;
    }
    if (path->smooth && path->asked <= NODES && ++path->asked > NODES)
        status = fit_polynomials(solver, group);
    if (path->asked > NODES) {
        interpolate(solver, group, t, states);
        return status;
    }
    status = revisit(solver, group, t - path->from_t);
    read_group(solver, states);
    return status;
}

sb_status sb_numerical_at(numerical *solver, size_t group, double t, double *states)
{
    track *path = &solver->tracks[group];
    sb_status status = SB_OK;
    while (path->to_t < t && status == SB_OK)
        status = advance(solver, group);
    if (status == SB_OK)
        status = sb_numerical_peek(solver, group, t, states);
    if (status == SB_OK && t < path->to_t && !path->smooth && solver->control.memory.steps > COSTLY) {
        memcpy(solver->from + group * solver->width, states, solver->width * sizeof(double));
        path->from_t = t;
    }
    return status;
}

sb_status sb_numerical_next_knot(numerical *solver, size_t group, double *t, double *states)
{
    const sb_status status = advance(solver, group);
    *t = solver->tracks[group].to_t;
    return status == SB_OK ? sb_numerical_at(solver, group, *t, states) : status;
}

no_reference_cause sb_numerical_failure(const numerical *solver)
{
    return solver->control.failure;
}
