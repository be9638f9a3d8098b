/* The problems of bodies that attract each other. */
#include "analysis/internal/problem.h"
#include "analysis/internal/vectors.h"

#define MUTUAL_GRAVITY                                        \
    .force = {.kind = SB_FORCE_N_BODY,                        \
              .value = {[SB_BODY_MASS] = 1, [SB_BODY_G] = 1}, \
              .ignores_velocity = true,                       \
              .coupled = true}

static double total_energy(const setup *bodies, size_t count, const sb_state *states)
{
    const double softening = bodies->value[SB_BODY_SOFTENING];
    double energy = 0;
    for (size_t i = 0; i < count; i++) {
        const double strength = bodies->value[SB_BODY_G] * bodies[i].value[SB_BODY_MASS];
        for (size_t j = 0; j < i; j++) {
            const double *from = states[i].x;
            const double d[3] = {states[j].x[0] - from[0], states[j].x[1] - from[1], states[j].x[2] - from[2]};
            energy -= strength * bodies[j].value[SB_BODY_MASS] / sqrt(dot(d, d) + softening * softening);
        }
    }
    for (size_t i = 0; i < count; i++)
        energy += bodies[i].value[SB_BODY_MASS] * dot(states[i].v, states[i].v) / 2;
    return energy;
}

enum { EIGHT_BODIES = 3 };

static const char *start_on_the_eight(setup *particle, size_t index)
{
    const double place[EIGHT_BODIES] = {1, -1, 0};
    const double velocity_share[EIGHT_BODIES] = {-0.5, -0.5, 1};
    derive(particle, SLOT_X, place[index] * 0.97000436);
    derive(particle, SLOT_Y, place[index] * -0.24308753 + 0.0);
    derive(particle, SLOT_VX, velocity_share[index] * -0.93240737);
    derive(particle, SLOT_VY, velocity_share[index] * -0.86473146);
    return NULL;
}

const problem sb_figure_eight_problem = {
    MUTUAL_GRAVITY,
    .name = "figure-eight",
    .summary = "three bodies that chase each other along an 8",
    .acceleration = "the attraction of three unit masses, with G = 1",
    .start = "on Chenciner and Montgomery's orbit",
    .reference = "GSL",
    .t_end = 6.32591398,
    .bodies = EIGHT_BODIES,
    .complete = start_on_the_eight,
    .total_energy = total_energy,
};

/* Between -1 and 1: the n-th number of the SplitMix64 generator, with the seed 0. */
static double seeded(uint64_t n)
{
    uint64_t bits = (n + 1) * 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return (double)((bits ^ bits >> 31) >> 11) * 0x1p-52 - 1;
}

/* A cluster is a ball that grows outward at one density, so the first n bodies of a large one are the cluster of n, and
 * all sizes move on one time scale. The directions step by the inverse powers of the plastic number, which spreads
 * them evenly: random ones would start some pairs so close that only tiny steps could follow them. The ball turns about
 * z, at about three quarters of the rate of a circular orbit within it. */
static void place_in_cluster(setup *body, size_t index)
{
    const double first_radius = 1.5, spin = 0.4, random_speed = 0.25;
    const double n = (double)index + 0.5;
    const double radius = first_radius * cbrt(n);
    const double height = 2 * fmod(n * 0.7548776662466927, 1) - 1;
    const double longitude = 2 * PI * fmod(n * 0.5698402909980532, 1);
    const double x = radius * sqrt(1 - height * height) * cos(longitude);
    const double y = radius * sqrt(1 - height * height) * sin(longitude);
    const sb_state start = {{x, y, radius * height}, {-spin * y, spin * x, 0}};
    for (int axis = 0; axis < 3; axis++) {
        derive(body, SLOT_X + axis, start.x[axis]);
        derive(body, SLOT_VX + axis, start.v[axis] + random_speed * seeded(3 * index + (size_t)axis));
    }
}

static const char *complete_body(setup *body, size_t index)
{
    if (body->value[SB_BODY_MASS] < 0)
        return "the mass m must not be negative; for bodies that repel, make G negative";
    if (body->value[SB_BODY_SOFTENING] < 0)
        return "softening is a length, and must not be negative";
    if (body->value[SLOT_BODIES] > 0)
        place_in_cluster(body, index);
    return NULL;
}

static const char *check_bodies(const setup *bodies, size_t count)
{
    for (const setup *body = bodies; body < bodies + count; body++) {
        const double *p = body->value;
        if (p[SB_BODY_G] != bodies->value[SB_BODY_G] || p[SB_BODY_SOFTENING] != bodies->value[SB_BODY_SOFTENING])
            return "all bodies share G and softening, so these cannot vary";
        const bool apart = p[SB_BODY_SOFTENING] > 0 || (p[SLOT_BODIES] > 0 && !is_given(body, SLOT_X));
        for (const setup *other = bodies; other < body && !apart; other++)
            if (other->value[SLOT_X] == p[SLOT_X] && other->value[SLOT_Y] == p[SLOT_Y] &&
                other->value[SLOT_Z] == p[SLOT_Z])
                return "two bodies start at the same place, where the force is infinite; vary x, y or z, or set "
                       "softening";
    }
    return NULL;
}

const problem sb_n_body_problem = {
    MUTUAL_GRAVITY,
    .name = "n-body",
    .summary = "any number of bodies that attract each other",
    .acceleration = "G*sum(m*d/(|d|^2 + softening^2)^1.5), where d leads to each other body",
    .start = "a body for each value that m, x, y, z, vx, vy or vz is varied over; otherwise a seeded cluster, of 8 "
             "unless bodies is set",
    .reference = "GSL",
    .t_end = 1,
    .own_names =
        (const char *const[]){
            [SB_BODY_MASS] = "m", [SB_BODY_G] = "G", [SB_BODY_SOFTENING] = "softening", [SLOT_BODIES] = "bodies", NULL},
    .cluster_size = 8,
    .complete = complete_body,
    .check = check_bodies,
    .total_energy = total_energy,
};
