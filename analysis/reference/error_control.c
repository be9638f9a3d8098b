#include "analysis/reference/error_control.h"

#include <math.h>

#include <gsl/gsl_statistics_double.h>

#include "integrators/internal/arrays.h"

enum {
    /* A run may try this many steps at first, and the second number more in proportion to the time that it has covered.
     * So a run that makes no headway is refused early. */
    STEPS_AT_START = 250000,
    STEPS_EARNED = 3000000,
    /* Among more bodies than this number's root, the allowance shrinks as the cost of a step grows. */
    PAIRS_AT_FULL_ALLOWANCE = 256,
    /* A step that is accepted only because it can be no shorter counts as this many. A jump in the force needs a few
     * such steps. A singularity needs them without end, and so soon uses up the allowance. */
    FORCED_STEP_COST = 100,
    /* A test for stiffness costs about as much as a step. */
    STEPS_BETWEEN_TESTS = 500
};

/* The usual controller (Hairer, Norsett and Wanner, Solving ODEs I, section II.4). The estimate of rk8pd's error grows
 * as h^8, so the step that would just meet the tolerance is h/ratio^(1/8). The next step aims a little below that, and
 * changes by a bounded factor, since one estimate can be small or large by chance. */
static const double SAFETY = 0.85, LEAST_FACTOR = 0.2, MOST_FACTOR = 4, ERROR_EXPONENT = -1.0 / 8;

/* Likewise for bsimp, whose error grows as h^13 at best, and more slowly on a stiff force. */
static const double STIFF_SAFETY = 0.9, MOST_STIFF_FACTOR = 2, STIFF_ERROR_EXPONENT = -1.0 / 10;

/* Steps within this factor of the shortest have shrunk to nothing, as they do toward a singularity. */
static const double NEARLY_SHORTEST = 1e3;

bool sb_adaptive_alloc(adaptive_control *control, state_shape shape, size_t group, gsl_choice choice)
{
    *control = (adaptive_control){.choice = state_size(shape) * group <= MAX_STIFF_STATE ? choice : RK8PD,
                                  .before = calloc(state_size(shape) * group, sizeof(double)),
                                  .probe = calloc(3 * state_size(shape) * group, sizeof(double))};
    return control->before && control->probe &&
           sb_gsl_system_alloc(&control->system, gsl_odeiv2_step_rk8pd, shape, group) &&
           sb_friction_alloc(&control->friction, &control->system) &&
           (choice != BSIMP || (control->stiff = sb_stiff_stepper_create(&control->system)));
}

void sb_adaptive_free(adaptive_control *control)
{
    sb_stiff_stepper_destroy(control->stiff);
    control->stiff = NULL;
    sb_friction_free(&control->friction);
    sb_gsl_system_free(&control->system);
    free(control->before);
    free(control->probe);
    control->before = control->probe = NULL;
}

/* Infinite if any value is not finite. */
static double largest(const double *values, size_t count)
{
    double result = 0;
    for (size_t i = 0; i < count; i++)
        if (!(fabs(values[i]) <= result))
            result = isnan(values[i]) ? HUGE_VAL : fabs(values[i]);
    return result;
}

/* Evaluates the force twice near the state `before`, and returns the largest difference. Evaluation k is at times[k],
 * and its arguments are changed by about the share nudges[k]. Each argument gets a slightly different share, or a term
 * such as x - y would hardly change where x and y are close. */
static double force_change(const adaptive_control *control, const double times[2], const double nudges[2])
{
    const size_t n = control->system.velocities, size = control->system.positions + n;
    double *a = control->probe + size;
    for (size_t k = 0; k < 2; k++) {
        for (size_t i = 0; i < size; i++)
            control->probe[i] = control->before[i] * (1 + nudges[k] * (1 + (double)(i * 3 % 7) / 4));
        sb_gsl_system_force(&control->system, times[k] * (1 - 3 * nudges[k]), control->probe, a + k * n);
    }
    for (size_t i = 0; i < n; i++)
        a[i] -= a[n + i];
    return largest(a, n);
}

/* Returns how much the force typically changes with time alone, over the whole run. Near t = 0 the force 1 - cos(t) is
 * tiny, yet it has the round-off of terms of size 1, and only later times reveal that size. The samples are unevenly
 * spaced, so that they cannot all fall on a period. The median ignores one that lands near a pole. */
static double measure_force_variation(const adaptive_control *control)
{
    enum { SAMPLES = 7 };
    double changes[SAMPLES];
    size_t count = 0;
    for (int i = 1; i <= SAMPLES; i++) {
        const double t = control->t_end * sqrt((i - 0.1) / SAMPLES);
        changes[count] = force_change(control, (const double[]){0, t}, (const double[]){0, 0});
        count += changes[count] > 0 && isfinite(changes[count]);
    }
    return count ? gsl_stats_median(changes, 1, count) : 0;
}

/* Returns the force's change, divided by the relative change in its arguments that caused it. Times epsilon, that is
 * how much of the arguments' round-off reaches the force. A jump in the force would spoil the figure, but it can lie on
 * only one side of the state, so this tries both sides and takes the smaller change. */
static double sensitivity(const adaptive_control *control, double t)
{
    const double nudge = 16 * DBL_EPSILON;
    const double times[] = {t, t};
    const double change = fmin(force_change(control, times, (const double[]){nudge, 2 * nudge}),
                               force_change(control, times, (const double[]){-nudge, -2 * nudge}));
    return isfinite(change) ? change / nudge : 0;
}

/* The speed that errors in the state are set against. */
static double speed_scale(const adaptive_control *control, const double *state)
{
    return fmax(largest(state + control->system.positions, control->system.velocities),
                LEAST_SPEED_SHARE * control->memory.top_speed);
}

/* Returns the last step's estimated error, divided by the error that is allowed: at most 1 for a good step. The error
 * allowed is the tolerance times the size of the positions, or of the velocities. Those sizes include what the step
 * adds, because no shorter step can remove its round-off. `force_terms` is the size of the terms in the force. */
static double error_ratio(const adaptive_control *control, double h, double force_terms)
{
    const size_t p = control->system.positions, n = control->system.velocities;
    const double *after = control->system.state;
    double gain = 0; /* the change in velocity, to which the estimate's own round-off is proportional */
    for (size_t i = p; i < p + n; i++)
        gain = fmax(gain, fabs(after[i] - control->before[i]));
    const double speed =
        fmax(speed_scale(control, control->before), speed_scale(control, after)) + 2 * gain + h * force_terms / 4;
    const double reach =
        fmax(largest(control->before, p), largest(after, p)) + h * (control->stiff ? largest(after + p, n) : speed);
    const double x_error = largest(control->system.error, p);
    const double v_error = largest(control->system.error + p, n);
    if (!isfinite(reach + x_error + v_error))
        return HUGE_VAL;
    return fmax(x_error > 0 ? x_error / reach : 0, v_error > 0 ? v_error / speed : 0) / control->tolerance;
}

/* On a stiff force, bsimp's own estimate can be a million times too small. So its error is taken to be the difference
 * between one step and two half steps, from which the run goes on.
 *
 * Such a force is also a small difference of large terms, whose round-off can exceed the tolerance. So where the error
 * would keep the next step short, the step is taken from a start that is a few roundings away too. What those two
 * differ by is round-off, which no shorter steps would remove. */
static double try_stiff_step(adaptive_control *control, double t, double h)
{
    gsl_system *system = &control->system;
    const size_t size = system->positions + system->velocities;
    double *whole = control->probe, *nudged = control->probe + size;
    memcpy(whole, control->before, size * sizeof(double));
    sb_stiff_step(control->stiff, t, h, 1, whole);
    sb_stiff_step(control->stiff, t, h, 2, system->state);
    for (size_t i = 0; i < size; i++)
        system->error[i] = whole[i] - system->state[i];
    const double force_terms = control->memory.force_variation * DBL_EPSILON / control->tolerance;
    const double ratio = error_ratio(control, h, force_terms);
    if (ratio <= 0.1 || !isfinite(ratio))
        return ratio;

    for (size_t i = 0; i < size; i++)
        nudged[i] = control->before[i] * (1 + (double)(2 + i * 3 % 7) * DBL_EPSILON);
    sb_stiff_step(control->stiff, t, h, 1, nudged);
    for (size_t i = 0; i < size; i++)
        if (isfinite(nudged[i]))
            system->error[i] = fmax(0, fabs(system->error[i]) - 4 * fabs(nudged[i] - whole[i]));
    return error_ratio(control, h, force_terms);
}

/* Takes a step from `before`, and returns its error ratio. Finding the force's sensitivity takes four evaluations, so
 * it is allowed for only where the ratio is large enough to keep the next step short. */
static double try_step(adaptive_control *control, double t, double h)
{
    gsl_system *system = &control->system;
    system->amend = control->memory.sticks ? sb_friction_hold : NULL;
    system->amender = &control->friction;
    if (control->stiff)
        return try_stiff_step(control, t, h);
    sb_gsl_system_step(system, t, h);
    const double ratio = error_ratio(control, h, control->memory.force_variation);
    const bool limits_step = ratio > 0.1 && isfinite(ratio);
    return limits_step ? error_ratio(control, h, control->memory.force_variation + sensitivity(control, t)) : ratio;
}

/* Asks whether dry friction is why a step was rejected. Under such friction the steps make the velocity chatter about
 * zero, by a few times the error allowed, or by a few times what the jump in the force adds in the shortest step. A
 * coordinate that is slower than 100 times their sum may therefore be stuck. */
static void look_for_friction(adaptive_control *control, double t, double h)
{
    const size_t p = control->system.positions, n = control->system.velocities;
    const double allowed = control->tolerance * speed_scale(control, control->before);
    const double jump = largest(control->system.error + p, n) / h;
    const double slow = 100 * (allowed + jump * shortest_step(control, t));
    if (isfinite(slow))
        control->memory.sticks |= sb_friction_catch(&control->friction, t, control->system.state, slow, allowed / h);
}

/* How many steps of rk8pd cost as much as one of bsimp, which solves hundreds of linear systems of the state's size. */
static double stiff_step_cost(const gsl_system *system)
{
    return 64 + 4 * (double)(system->positions + system->velocities);
}

/* Whether rk8pd's steps, of length h, are kept short by a fast mode, and so many that bsimp would be quicker. Where
 * they follow a mode to this tolerance, h times its rate is about 0.1. Toward a singularity the product is large too,
 * but there the steps have shrunk to nothing beside t. */
static bool is_stiff(const adaptive_control *control, double t, double h)
{
    enum { USUAL_STIFF_STEPS = 400 };
    const gsl_system *system = &control->system;
    return h > NEARLY_SHORTEST * DBL_EPSILON * t &&
           (control->t_end - t) / h > USUAL_STIFF_STEPS * stiff_step_cost(system) &&
           h * sb_fastest_rate(system, t, control->before, control->probe) > 0.5;
}

static double next_length(const adaptive_control *control, double h, double ratio)
{
    const double factor =
        control->stiff ? STIFF_SAFETY * pow(ratio, STIFF_ERROR_EXPONENT) : SAFETY * pow(ratio, ERROR_EXPONENT);
    return h * fmin(control->stiff ? MOST_STIFF_FACTOR : MOST_FACTOR, fmax(LEAST_FACTOR, factor));
}

static sb_status give_up(adaptive_control *control, no_reference_cause cause)
{
    control->failure = cause;
    return SB_NO_REFERENCE;
}

static sb_status step(integrator *self, const sb_job *step)
{
    adaptive_control *control = (adaptive_control *)((char *)self - offsetof(adaptive_control, running));
    gsl_system *system = &control->system;
    controller_memory *memory = &control->memory;
    const size_t p = system->positions, n = system->velocities;
    const size_t bytes = (p + n) * sizeof(double);
    const double bodies = (double)step->count;
    const double budget = (STEPS_AT_START + STEPS_EARNED * ((step->t + step->h) / control->t_end)) *
                          fmin(1, PAIRS_AT_FULL_ALLOWANCE / (bodies * bodies)) /
                          (control->stiff ? stiff_step_cost(system) : 1);
    sb_gsl_system_load(system, control->force, step, 0);

    for (double done = 0; done < step->h;) {
        const double shortest = shortest_step(control, step->t + done);
        memcpy(control->before, system->state, bytes);
        if (memory->steps == 0)
            memory->force_variation = measure_force_variation(control);
        if ((double)++memory->steps > budget)
            return give_up(control, memory->next_h < NEARLY_SHORTEST * shortest ? SINGULAR : TOO_MANY_STEPS);
        memory->top_speed = fmax(memory->top_speed, largest(control->before + p, n));
        const double planned = fmax(memory->next_h, shortest);
        const bool last = planned >= step->h - done;
        const double h = last ? step->h - done : planned;
        if (control->choice == RK8PD_UNLESS_STIFF && memory->steps / STEPS_BETWEEN_TESTS > memory->stiffness_tests) {
            memory->stiffness_tests++;
            if (is_stiff(control, step->t + done, planned))
                return give_up(control, STIFF);
        }

        const double ratio = try_step(control, step->t + done, h);
        const bool forced = ratio > 1 && h <= shortest;
        const double ideal = next_length(control, h, ratio);
        /* A last step that was cut short to fit says nothing against the length that was planned. */
        memory->next_h = last && ratio <= 1 && h < planned ? fmax(ideal, planned) : ideal;
        /* Gravitation has no jumps, so only bodies that collide need a step this short. */
        if (forced && control->force->force->kind == SB_FORCE_N_BODY)
            return give_up(control, SINGULAR);
        /* In a very long run, even the shortest step may be too long for a stiff start. */
        if (forced && !isfinite(ratio) && control->choice == RK8PD_UNLESS_STIFF &&
            step->t + done < NEARLY_SHORTEST * shortest)
            return give_up(control, STIFF);
        if (forced && !isfinite(ratio))
            return give_up(control, NOT_FINITE);
        memory->steps += forced ? FORCED_STEP_COST : 0;
        if (ratio <= 1 || forced)
            done = last ? step->h : done + h;
        else
            memcpy(system->state, control->before, bytes);
        if (ratio > 1)
            look_for_friction(control, step->t + done, h);
        /* What friction has caught would be lost with the step. */
        if (ratio > 1 && h > 2 * shortest && control->rejection == REJECTION_FAILS && !memory->sticks) {
            control->rejection = REJECTION_FAILED;
            return SB_FAILED;
        }
    }
    if (control->free_h == 0)
        control->free_h = memory->next_h;
    sb_gsl_system_store(system);
    return SB_OK;
}

/* The control outlasts its steppers. */
static void leave_control(integrator *self)
{
    (void)self;
}

static sb_status create(const integrator_setup *given, integrator **made)
{
    adaptive_control *control = (adaptive_control *)given->method->user;
    control->force = given->force;
    control->running = (integrator){.step = step, .destroy = leave_control, .tile = WALL_TILE};
    *made = &control->running;
    return SB_OK;
}

sb_method sb_adaptive_method(adaptive_control *control)
{
    control->scheme = (sb_scheme){.create = create};
    return (sb_method){.name = "reference", .step = sb_has_scheme, .user = control};
}
