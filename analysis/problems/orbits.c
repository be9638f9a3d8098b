/* The problems of Newton's gravitation. */
#include "analysis/internal/closed_form.h"
#include "analysis/internal/problem.h"
#include "analysis/internal/vectors.h"

static const char *start_at_periapsis(setup *particle, size_t index)
{
    (void)index;
    const double ecc = particle->value[SLOT_ECC];
    const double mu = particle->value[SB_MU];
    if (!(ecc > -1 && ecc < 1))
        return "ecc must lie between -1 and 1; for an escape, set x and vy instead";
    if (mu < 0 && !is_given(particle, SLOT_VY))
        return "a negative mu has no orbit to start on; set vy too";
    derive(particle, SLOT_X, 1 - ecc);
    derive(particle, SLOT_VY, sqrt(mu * (1 + ecc) / (1 - ecc)));
    return length_of(&particle->value[SLOT_X]) == 0 ? "x, y and z are all 0, where the force is infinite" : NULL;
}

static double central_energy(const problem *self, const double *parameters, const sb_state *state)
{
    (void)self;
    return -parameters[SB_MU] / length_of(state->x);
}

const problem sb_orbit_problem = {
    .name = "orbit",
    .summary = "an ellipse around a fixed mass",
    .acceleration = "-mu*x/|x|^3",
    .start = "x = 1 - ecc, vy = sqrt(mu*(1 + ecc)/(1 - ecc))",
    .reference = "Kepler's equation",
    .t_end = 6.283185307179586,
    .parameters = "mu ecc",
    .defaults = {{"mu", 1}, {"ecc", 0.6}},
    .force = {.kind = SB_FORCE_CENTRAL, .ignores_velocity = true},
    .complete = start_at_periapsis,
    .potential = central_energy,
    .closed_form = &sb_kepler_form,
};

const problem sb_arenstorf_problem = {
    .name = "arenstorf",
    .summary = "a closed path around the earth and the moon",
    .acceleration = "the pull of masses 1 - mu at x = -mu and mu at x = 1 - mu, in the frame that turns with them",
    .reference = "GSL",
    .t_end = 17.0652165601579625588917206249,
    .parameters = "mu",
    .defaults = {{"mu", 0.012277471}, {"x", 0.994}, {"vy", -2.00158510637908252240537862224}},
    .force = {.kind = SB_FORCE_FORMULA},
    .force_name = "arenstorf",
};
