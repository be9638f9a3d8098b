/* What one long frame does to an integrator. Its error there is no fault, but a NaN is, and so is time that is lost. */
#include "cli/check/probe.h"

/* In time units, which a game takes as seconds: a step that no code would cap, and a stall under a debugger. */
static const double SHORT_STEP = 1.0 / 1024, LONGEST_STEP = 16;

/* Under this damping, even Euler's method is stable up to a step of 2, so a correct one has no reason to overflow. */
static const double DAMPING = 0.9, LONGEST_DAMPED_STEP = 2;

static bool is_finite_state(sb_state state)
{
    return isfinite(length_of(state.x) + length_of(state.v));
}

/* A body coasts along x at speed 1, and falls along y at acceleration 1. So each of x and vy tells the time. */
static sb_state coast(const sb_stepping *how, double h)
{
    const probe def = {{.kind = SB_FORCE_GRAVITY, .value = {[SB_GY] = 1}}, 0, h, 1};
    return probe_end(how, &def, (sb_state){.v = {1, 0, 0}});
}

static bool tells_time(double told, double h, double share)
{
    return fabs(told - h) <= share * h;
}

static const char *find_not_finite(const sb_stepping *how)
{
    probe def = {{.kind = SB_FORCE_SPRING, .value = {[SB_K] = 0.05, [SB_C] = DAMPING}}, 0, SHORT_STEP, 1};
    for (int doublings = 0; (def.h = ldexp(SHORT_STEP, doublings)) <= LONGEST_STEP; doublings++) {
        def.force.value[SB_C] = def.h <= LONGEST_DAMPED_STEP ? DAMPING : 0;
        def.force.value[SB_K] = def.h <= LONGEST_DAMPED_STEP ? 0.05 : 0;
        sb_state states[2] = {probe_start(0)};
        /* A method that says that it cannot solve a step has not hidden anything. */
        if (run_probe(how, &def, states, 1) >= 0 && !is_finite_state(states[1]))
            return doublings == 0
                       ? NULL
                       : text_of("a step of %g gives NaN or infinity, and one of %g does not", def.h, def.h / 2);
    }
    return NULL;
}

static const char *find_lost_time(const sb_stepping *how, bool *is_wrong)
{
    const sb_state at_once = coast(how, SHORT_STEP);
    if (!tells_time(at_once.x[0], SHORT_STEP, 1e-6) || !tells_time(at_once.v[1], SHORT_STEP, 1e-6))
        return NULL; /* it is wrong at any step, which the orders show */
    double h = SHORT_STEP;
    for (sb_state end = at_once; tells_time(end.x[0], h, 0.01) && tells_time(end.v[1], h, 0.01); end = coast(how, h)) {
        h *= 2;
        if (h > LONGEST_STEP)
            return NULL;
    }
    const sb_state end = coast(how, h);
    *is_wrong = is_finite_state(end);
    const sb_state longer = coast(how, 2 * h);
    const bool in_position = !tells_time(end.x[0], h, 0.01);
    const double told = in_position ? end.x[0] : end.v[1];
    if (told == 0 && end.v[1] == 0)
        return text_of("a step of %g or so is skipped, and nothing moves", h);
    const sb_state at_cap = told > 0 && told < h ? coast(how, told) : end;
    const bool is_capped = told > 0 && told < h && tells_time(in_position ? longer.x[0] : longer.v[1], told, 1e-5) &&
                           tells_time(in_position ? at_cap.x[0] : at_cap.v[1], told, 1e-5);
    if (!is_capped)
        return NULL;
    /* A limit on the speed would stop vy at the same value however it got there, but would leave x its time. */
    const sb_state in_two = probe_end(how, &(probe){{.kind = SB_FORCE_GRAVITY, .value = {[SB_GY] = 1}}, 0, h, 2},
                                      (sb_state){.v = {1, 0, 0}});
    return !in_position && tells_time(in_two.v[1], told, 1e-5)
               ? text_of("the velocity is capped at %.4g", told)
               : text_of("dt is capped at %.4g, so a longer frame loses time", told);
}

/* Only the problem's own force can be tried, so a cap shows as two long steps that give the same rows. */
static const char *try_own_problem(subject tested)
{
    const scene *world = &tested.asked->trial.world;
    const size_t size = state_size(world->shape);
    const double dt = ladder_span(&tested.asked->trial.truth) / 4;
    tested.frames = NULL;
    const trajectory runs[] = {follow(tested, dt), follow(tested, dt / 2), follow(tested, dt / 64)};
    const double *rows[3][2] = {{NULL}};
    for (size_t i = 0; i < 3; i++)
        for (size_t row = 0; row < runs[i].rows; row++)
            for (size_t step = 1; step <= 2; step++)
                if (runs[i].times[row] == (double)step * (i == 0 ? dt : i == 1 ? dt / 2 : dt / 64))
                    rows[i][step - 1] = state_in(world, runs[i].states, row);
    bool same = rows[0][1] && rows[1][1];
    bool moves = false;
    for (size_t k = 0; k < size; k++) {
        if (rows[0][0] && rows[2][0] && isfinite(rows[2][0][k]) && !isfinite(rows[0][0][k]))
            return text_of("its first step gives NaN or infinity at dt = %g, and not at %g", dt, dt / 64);
        if (same && !isnan(rows[1][1][k])) {
            same = rows[0][1][k] == rows[1][1][k];
            moves |= rows[0][1][k] != start_state(world, 0)[k];
        }
    }
    return same && moves ? text_of("dt is capped: its first steps are the same at dt = %g as at %g", dt, dt / 2) : NULL;
}

const char *probe_long_steps(subject tested, bool *is_wrong)
{
    const sb_stepping how = stepping_of(tested);
    *is_wrong = false;
    const bool is_general = takes_any_force(tested);
    const char *cause = is_general ? find_not_finite(&how) : try_own_problem(tested);
    if (!cause && is_general)
        cause = find_lost_time(&how, is_wrong);
    *is_wrong |= cause != NULL;
    return cause;
}
