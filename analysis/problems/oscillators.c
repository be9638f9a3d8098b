/* The problems that swing or circle about a fixed place. */
#include "analysis/internal/closed_form.h"
#include "analysis/internal/problem.h"
#include "analysis/internal/vectors.h"

static double spring_energy(const problem *self, const double *parameters, const sb_state *state)
{
    (void)self;
    return parameters[SB_K] * dot(state->x, state->x) / 2;
}

const problem sb_spring_problem = {
    .name = "spring",
    .summary = "a damped, driven spring",
    .acceleration = "-k*x - c*v + (f*cos(omega*t), 0, 0)",
    .reference = "closed form",
    .t_end = 10,
    .parameters = "k c friction f omega",
    .defaults = {{"k", 1}, {"omega", 1}, {"x", 1}},
    .force = {.kind = SB_FORCE_SPRING},
    .damped_by_c = true,
    .potential = spring_energy,
    .closed_form = &sb_spring_form,
};

/* k (1 - cos x), without the cancellation. */
static double pendulum_energy(const problem *self, const double *parameters, const sb_state *state)
{
    (void)self;
    const double half_chord = sin(state->x[0] / 2);
    return 2 * parameters[SB_K] * half_chord * half_chord;
}

const problem sb_pendulum_problem = {
    .name = "pendulum",
    .summary = "a wide swing; x is the angle in radians",
    .acceleration = "(-k*sin(x), 0, 0)",
    .reference = "Jacobi's elliptic functions",
    .t_end = 10,
    .parameters = "k",
    .defaults = {{"k", 1}, {"x", 2}},
    .force = {.kind = SB_FORCE_FORMULA, .ignores_velocity = true},
    .force_name = "pendulum",
    .potential = pendulum_energy,
    .closed_form = &sb_pendulum_form,
};

static double no_work(const problem *self, const double *parameters, const sb_state *state)
{
    (void)self, (void)parameters, (void)state;
    return 0;
}

const problem sb_cyclotron_problem = {
    .name = "cyclotron",
    .summary = "a charge in a magnetic field",
    .acceleration = "v x (0, 0, bz)",
    .reference = "closed form",
    .t_end = 10,
    .parameters = "bz",
    .defaults = {{"bz", 1}, {"x", 1}, {"vy", -1}, {"vz", 0.1}},
    .force = {.kind = SB_FORCE_FORMULA},
    .force_name = "cyclotron",
    .potential = no_work,
    .closed_form = &sb_helix_form,
};
