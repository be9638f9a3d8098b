#include "analysis/reference/numerical.h"

#include "analysis/internal/simulation.h"
#include "analysis/reference/interpolant.h"
#include "integrators/internal/arrays.h"
#include "integrators/internal/real.h"
#include "integrators/internal/switches.h"

/* A fine run asks thousands of times between two knots. A polynomial is ten times as quick as a step of GSL's, and
 * fitting one takes about this many of those. */
enum { FITTING_STEPS = 11 };

/* The most memory for the knots that are kept, so that later runs need not find them again. */
enum { KEPT_BYTES = 32 << 20 };

/* A time that took more steps than this to reach, through jumps or impacts, becomes the first knot. */
enum { COSTLY = 32 };

/* One group, between two knots. */
typedef struct span {
    double from_t, to_t;
    double jump_t; /* when the force next jumps; may be infinite if that is after to_t, and NaN if unknown */
    controller_memory memory;
    bool smooth;   /* a polynomial can stand for it: nothing touches a wall, and one step of GSL's spans it */
    size_t points; /* of that polynomial, once it is fitted */
} span;

typedef struct kept_span {
    span at;
    struct kept_span *next;
    double values[]; /* the states at its end, and then the polynomial's terms */
} kept_span;

typedef struct track {
    span at;
    int asked;         /* times between these knots */
    kept_span *first;  /* of the list of this group's spans from t = 0 */
    kept_span *latest; /* this span, if it is in that list */
} track;

struct numerical {
    const scene *world;
    double t_end, longest;
    size_t size;  /* the particles in a group */
    size_t width; /* the numbers in their states */
    track *tracks;
    double *from, *to;   /* for each particle */
    double *node_states; /* of one group */
    double *terms;       /* for each group, of the polynomial for its change since `from`, unless the span is kept */
    size_t room;         /* the bytes left for spans to be kept in */
    double misfit;       /* the distance by which a polynomial may be off; 0 until that is known */
    program switches;    /* of the formula, if there is one */
    interval *bounds;    /* for the search of them */

    /* The groups take turns on one stepper. */
    adaptive_control control;
    sb_method method;
    state_arrays particles;
    sb_stepper *stepper;
    size_t bound_group;
    void *parameters; /* of each body, under a coupled force */
};

static bool find_switches(numerical *solver)
{
    const sb_formula *formula = solver->world->formula;
    if (formula && sb_find_jumps(formula, NULL, &solver->switches) != SB_OK)
        return false;
    solver->bounds = calloc(2 * (size_t)solver->switches.count + 1, sizeof(interval));
    return solver->bounds != NULL;
}

numerical *sb_numerical_create(const scene *world, double t_end, gsl_choice choice, double tolerance, int min_steps)
{
    numerical *solver = calloc(1, sizeof *solver);
    if (!solver)
        return NULL;
    *solver = (numerical){.world = world, .t_end = t_end, .longest = t_end / min_steps, .size = group_size(world)};
    solver->tracks = calloc(world->count / solver->size, sizeof(track));
    const size_t values = world->count * state_size(world->shape);
    solver->width = solver->size * state_size(world->shape);
    solver->from = calloc(2 * values + solver->width, sizeof(double));
    solver->terms = calloc(values * MAX_POINTS, sizeof(double));
    if (!solver->tracks || !solver->from || !solver->terms || !find_switches(solver) ||
        !sb_adaptive_alloc(&solver->control, world->shape, solver->size, choice) ||
        alloc_states(&solver->particles, world->shape, solver->size, SB_F64) != SB_OK) {
        sb_numerical_destroy(solver);
        return NULL;
    }
    solver->to = solver->from + values;
    solver->node_states = solver->to + values;
    solver->control.tolerance = tolerance;
    solver->control.t_end = t_end;
    solver->method = sb_adaptive_method(&solver->control);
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
    for (size_t group = 0; solver->tracks && group < solver->world->count / solver->size; group++) {
        for (kept_span *kept = solver->tracks[group].first, *next; kept; kept = next) {
            next = kept->next;
            free(kept);
        }
    }
    free(solver->tracks);
    free(solver->from);
    free(solver->terms);
    free(solver->bounds);
    sb_switches_free(&solver->switches);
    free(solver);
}

void sb_numerical_keep_knots(numerical *solver)
{
    solver->room = KEPT_BYTES;
}

void sb_numerical_allow_misfit(numerical *solver, double distance)
{
    solver->misfit = fmax(distance, DBL_MIN);
}

void sb_numerical_rewind_group(numerical *solver, size_t group)
{
    /* bsimp could step over a transient at the start, so it begins with its shortest step. */
    solver->tracks[group] = (track){.at.memory.next_h = solver->control.stiff ? 0 : solver->longest / 1000,
                                    .first = solver->tracks[group].first};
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

/* When the force next jumps after time t. A formula is searched no further than a step of h. */
static double next_jump(const numerical *solver, size_t group, double t, double h)
{
    const double t_open = solver->world->particles[group].value[SLOT_T_OPEN];
    if (solver->switches.result_count == 0)
        return solver->world->problem->opens && t < t_open ? t_open : HUGE_VAL;
    const sb_force force = sb_scene_force(solver->world, group);
    const switch_search search = {&solver->switches, &force, 0, SB_F64, solver->bounds};
    return sb_next_flip(&search, t + shortest_step(&solver->control, t), t + h, 0);
}

/* Takes the group from its first knot to a time h later, and leaves it in the solver's particles. */
static sb_status leave_knot(numerical *solver, size_t group, double h, controller_memory memory)
{
    const span *at = &solver->tracks[group].at;
    const sb_status status = bind(solver, group);
    for (size_t i = 0; i < solver->size; i++)
        set_state(&solver->particles, i, state_in(solver->world, solver->from, group * solver->size + i));
    solver->control.memory = memory;
    solver->control.memory.next_h = h;
    solver->control.free_h = 0;
    solver->control.system.latest_t = fmin(at->jump_t, HUGE_VAL) * (1 - 2 * SAME_TIME_EPSILONS * DBL_EPSILON);
    return status == SB_OK && h > 0 ? sb_stepper_step(solver->stepper, at->from_t, h) : status;
}

/* Likewise, for a time before the second knot. The way there has been paid for, so the count of steps starts anew, and
 * stiffness is no reason to give up. */
static sb_status revisit(numerical *solver, size_t group, double h, double *states)
{
    controller_memory memory = solver->tracks[group].at.memory;
    memory.steps = 1;
    memory.stiffness_tests = UINT64_MAX;
    const sb_status status = leave_knot(solver, group, h, memory);
    read_group(solver, states);
    return status;
}

/* Tries the step that the controller plans. */
static sb_status try_next_knot(numerical *solver, size_t group)
{
    span *at = &solver->tracks[group].at;
    const double h = fmax(fmin(at->memory.next_h, solver->longest), shortest_step(&solver->control, at->from_t));
    if (!isnan(at->jump_t)) /* a search that has failed would fail again, and is slow to */
        at->jump_t = next_jump(solver, group, at->from_t, h);
    const double stop = fmin(at->jump_t, at->from_t < solver->t_end ? solver->t_end : HUGE_VAL);
    at->to_t = fmin(stop, at->from_t + h);

    sb_status status = bind(solver, group);
    if (status != SB_OK || !(at->to_t > at->from_t))
        return status == SB_OK ? SB_NO_REFERENCE : status;
    const uint64_t contacts = sb_stepper_get_report(solver->stepper).contacts;
    status = leave_knot(solver, group, at->to_t - at->from_t, at->memory);
    read_group(solver, solver->to + group * solver->width);

    /* A particle that slides takes its step twice: once freely, and once held on the wall. */
    const uint64_t tries = solver->control.memory.steps - at->memory.steps;
    at->smooth = tries <= 2 && sb_stepper_get_report(solver->stepper).contacts == contacts;
    at->memory = solver->control.memory;
    if (status == SB_OK)
        at->memory.next_h = fmin(at->memory.next_h, solver->control.free_h);
    return status;
}

/* One long step of bsimp's may be followed by thousands of short ones. So where it is rejected, the knot comes sooner.
 */
static sb_status find_next_knot(numerical *solver, size_t group)
{
    span *at = &solver->tracks[group].at;
    at->from_t = at->to_t;
    at->points = 0;
    sb_status status;
    do {
        solver->control.rejection = solver->control.stiff ? REJECTION_FAILS : REJECTION_RETRIES;
        status = try_next_knot(solver, group);
    } while (solver->control.rejection == REJECTION_FAILED);
    solver->control.rejection = REJECTION_RETRIES;
    return status;
}

static sb_status advance(numerical *solver, size_t group)
{
    track *path = &solver->tracks[group];
    double *to = solver->to + group * solver->width;
    const size_t bytes = solver->width * sizeof(double);
    memcpy(solver->from + group * solver->width, to, bytes);
    kept_span **link = path->at.to_t == 0 ? &path->first : path->latest ? &path->latest->next : NULL;
    path->asked = 0;
    path->latest = link ? *link : NULL;
    if (path->latest) {
        path->at = path->latest->at;
        memcpy(to, path->latest->values, bytes);
        return SB_OK;
    }
    const sb_status status = find_next_knot(solver, group);
    const size_t needed = sizeof(kept_span) + (1 + MAX_POINTS) * bytes;
    if (status != SB_OK || !link || needed > solver->room)
        return status;
    if (!(path->latest = *link = malloc(needed)))
        return SB_NO_MEMORY;
    solver->room -= needed;
    *path->latest = (kept_span){.at = path->at};
    memcpy(path->latest->values, to, bytes);
    return SB_OK;
}

static interpolant curve_of(const numerical *solver, size_t group)
{
    const track *path = &solver->tracks[group];
    return (interpolant){solver->width, path->at.points,
                         path->latest ? path->latest->values + solver->width
                                      : solver->terms + group * solver->width * MAX_POINTS};
}

/* The size of a change in the group's states, as a share of their own size at the knots. Velocities count apart. */
static double relative_size(const numerical *solver, size_t group, const double *change)
{
    const double *from = solver->from + group * solver->width, *to = solver->to + group * solver->width;
    double changes[2] = {0};
    double sizes[2] = {DBL_MIN, DBL_MIN + LEAST_SPEED_SHARE * solver->tracks[group].at.memory.top_speed};
    for (size_t k = 0; k < solver->width; k++) {
        const bool kind = is_velocity(solver->world->shape, k % state_size(solver->world->shape));
        changes[kind] = fmax(changes[kind], fabs(change[k]));
        sizes[kind] = fmax(sizes[kind], fmax(fabs(from[k]), fabs(to[k])));
    }
    return fmax(changes[0] / sizes[0], changes[1] / sizes[1]);
}

/* Adds points until two in a row were predicted to round-off. Where a step of rk8pd is good to round-off, so is the
 * polynomial by then. A step of bsimp can be too long for it, and then every time is reached by a step. */
static sb_status fit_polynomial(numerical *solver, size_t group)
{
    track *path = &solver->tracks[group];
    const size_t first = group * solver->width;
    const size_t most = solver->control.stiff ? MAX_POINTS : FITTING_STEPS;
    interpolant curve = curve_of(solver, group);
    double *states = solver->node_states;
    double misfit = HUGE_VAL;
    for (double latest = HUGE_VAL;
         curve.points < most && (curve.points < 5 || misfit > solver->control.tolerance / 2);) {
        const double share = sb_next_share(&curve);
        sb_status status = SB_OK;
        if (curve.points < 2)
            memcpy(states, (share == 0 ? solver->from : solver->to) + first, solver->width * sizeof(double));
        else
            status = revisit(solver, group, share * (path->at.to_t - path->at.from_t), states);
        if (status != SB_OK)
            return status;
        for (size_t k = 0; k < solver->width; k++)
            states[k] -= solver->from[first + k];
        sb_add_point(&curve, states);
        const double before = latest;
        latest = relative_size(solver, group, states);
        misfit = fmax(before, latest);
    }
    path->at.points = curve.points;
    path->at.smooth = !solver->control.stiff || misfit <= solver->control.tolerance ||
                      misfit * state_distance(solver->world->shape, solver->to + first, NULL) <= solver->misfit;
    if (path->latest)
        path->latest->at = path->at;
    return SB_OK;
}

sb_status sb_numerical_peek(numerical *solver, size_t group, double t, double *states)
{
    track *path = &solver->tracks[group];
    const span *at = &path->at;
    if (t >= at->to_t) {
        memcpy(states, solver->to + group * solver->width, solver->width * sizeof(double));
        return SB_OK;
    }
    const bool will_repay = path->latest && solver->misfit > 0;
    if (at->smooth && at->points == 0 && (will_repay || ++path->asked > FITTING_STEPS)) {
        const sb_status status = fit_polynomial(solver, group);
        if (status != SB_OK)
            return status;
    }
    if (!at->smooth || at->points == 0)
        return revisit(solver, group, t - at->from_t, states);
    const interpolant curve = curve_of(solver, group);
    sb_interpolate(&curve, (t - at->from_t) / (at->to_t - at->from_t), states);
    for (size_t k = 0; k < solver->width; k++)
        states[k] += solver->from[group * solver->width + k];
    return SB_OK;
}

sb_status sb_numerical_at(numerical *solver, size_t group, double t, double *states)
{
    span *at = &solver->tracks[group].at;
    sb_status status = SB_OK;
    while (at->to_t < t && status == SB_OK)
        status = advance(solver, group);
    if (status == SB_OK)
        status = sb_numerical_peek(solver, group, t, states);
    if (status == SB_OK && t < at->to_t && !at->smooth && solver->control.memory.steps > COSTLY) {
        memcpy(solver->from + group * solver->width, states, solver->width * sizeof(double));
        at->from_t = t;
    }
    return status;
}

sb_status sb_numerical_next_knot(numerical *solver, size_t group, double *t, double *states)
{
    const sb_status status = advance(solver, group);
    *t = solver->tracks[group].at.to_t;
    return status == SB_OK ? sb_numerical_at(solver, group, *t, states) : status;
}

no_reference_cause sb_numerical_failure(const numerical *solver)
{
    return solver->control.failure;
}
