#include "analysis/reference/numerical.h"

#include <gsl/gsl_poly.h>

#include "analysis/internal/simulation.h"
#include "analysis/reference/adaptive.h"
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
    size_t size; /* of a group */
    track *tracks;
    sb_state *from, *to;  /* for each particle */
    double *coefficients; /* for each particle and component, of its change since `from` */
    double nodes[NODES];  /* in [0, 1] */

    /* The groups take turns on one stepper. */
    adaptive_control control;
    sb_method method;
    sb_particles particles;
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
    solver->from = calloc(2 * world->count, sizeof(sb_state));
    solver->coefficients = calloc(world->count * STATE_ARRAYS * NODES, sizeof(double));
    if (!solver->tracks || !solver->from || !solver->coefficients ||
        !sb_adaptive_alloc(&solver->control, solver->size) ||
        sb_particles_alloc(&solver->particles, solver->size, SB_F64) != SB_OK) {
        sb_numerical_destroy(solver);
        return NULL;
    }
    solver->to = solver->from + world->count;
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
    sb_particles_free(&solver->particles);
    sb_adaptive_free(&solver->control);
    free(solver->parameters);
    free(solver->tracks);
    free(solver->from);
    free(solver->coefficients);
    free(solver);
}

void sb_numerical_rewind(numerical *solver)
{
    for (size_t i = 0; i < solver->world->count; i++) {
        solver->tracks[i / solver->size] = (track){.memory.next_h = solver->longest / 1000};
        solver->to[i] = start_of(&solver->world->particles[i]);
    }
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
    const sb_stepping how = {.method = &solver->method, .isa = SB_ISA_SCALAR};
    sb_stepper_def def = sb_stepper_def_for(world, group, &how);
    if (solver->size > 1) {
        free(solver->parameters);
        if (!(solver->parameters = sb_vary_force(world, SB_F64, &def.force)))
            return SB_NO_MEMORY;
    }
    return sb_stepper_create(&def, &solver->particles, &solver->stepper);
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
        sb_particles_set(&solver->particles, i, solver->from[group * solver->size + i]);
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
    const size_t first = group * solver->size;
    memcpy(solver->from + first, solver->to + first, solver->size * sizeof(sb_state));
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
    for (size_t i = 0; i < solver->size; i++)
        solver->to[first + i] = sb_particles_get(&solver->particles, i);

    /* A particle that slides takes its step twice: once freely, and once held on the wall. */
    const uint64_t tries = solver->control.memory.steps - path->memory.steps;
    path->smooth = tries <= 2 && sb_stepper_get_report(solver->stepper).contacts == contacts;
    path->memory = solver->control.memory;
    path->memory.next_h = fmin(path->memory.next_h, solver->control.free_h);
    path->asked = 0;
    return status;
}

static double *component(sb_state *state, size_t k)
{
    return (k < 3 ? state->x : state->v) + k % 3;
}

static double *coefficients_of(const numerical *solver, size_t particle, size_t k)
{
    return solver->coefficients + (particle * STATE_ARRAYS + k) * NODES;
}

static sb_status fit_polynomials(numerical *solver, size_t group)
{
    const track *path = &solver->tracks[group];
    const size_t first = group * solver->size;
    for (size_t node = 0; node < NODES; node++) {
        const sb_status status = revisit(solver, group, solver->nodes[node] * (path->to_t - path->from_t));
        if (status != SB_OK)
            return status;
        for (size_t i = 0; i < solver->size; i++) {
            sb_state state = sb_particles_get(&solver->particles, i);
            for (size_t k = 0; k < STATE_ARRAYS; k++)
                coefficients_of(solver, first + i, k)[node] =
                    *component(&state, k) - *component(&solver->from[first + i], k);
        }
    }
    for (size_t i = 0; i < solver->size * STATE_ARRAYS; i++) {
        double values[NODES];
        memcpy(values, coefficients_of(solver, first, i), sizeof values);
        gsl_poly_dd_init(coefficients_of(solver, first, i), solver->nodes, values, NODES);
    }
    return SB_OK;
}

static void interpolate(const numerical *solver, size_t group, double t, sb_state *states)
{
    const track *path = &solver->tracks[group];
    const double share = (t - path->from_t) / (path->to_t - path->from_t);
    for (size_t i = 0; i < solver->size; i++) {
        const size_t particle = group * solver->size + i;
        states[i] = solver->from[particle];
        for (size_t k = 0; k < STATE_ARRAYS; k++)
            *component(&states[i], k) +=
                gsl_poly_dd_eval(coefficients_of(solver, particle, k), solver->nodes, NODES, share);
    }
}

sb_status sb_numerical_at(numerical *solver, size_t group, double t, sb_state *states)
{
    track *path = &solver->tracks[group];
    sb_status status = SB_OK;
    while (path->to_t < t && status == SB_OK)
        status = advance(solver, group);
    if (status != SB_OK || t == path->to_t) {
        memcpy(states, solver->to + group * solver->size, solver->size * sizeof(sb_state));
        return status;
    }

    if (path->smooth && path->asked <= NODES && ++path->asked > NODES)
        status = fit_polynomials(solver, group);
    if (path->asked > NODES) {
        interpolate(solver, group, t, states);
        return status;
    }
    status = revisit(solver, group, t - path->from_t);
    for (size_t i = 0; i < solver->size; i++)
        states[i] = sb_particles_get(&solver->particles, i);
    if (status == SB_OK && !path->smooth && solver->control.memory.steps > COSTLY) {
        memcpy(solver->from + group * solver->size, states, solver->size * sizeof(sb_state));
        path->from_t = t;
    }
    return status;
}

sb_status sb_numerical_next_knot(numerical *solver, size_t group, double *t, sb_state *states)
{
    const sb_status status = advance(solver, group);
    *t = solver->tracks[group].to_t;
    return status == SB_OK ? sb_numerical_at(solver, group, *t, states) : status;
}
