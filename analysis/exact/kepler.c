/* An ellipse from any start, by Kepler's equation in the universal variable u:
 *
 *     sqrt(mu) t = r0 U1 + sigma U2 + U3,     r = r0 U0 + sigma U1 + U2,
 *
 * where, with alpha = 1/a and E = sqrt(alpha) u, U0 = cos E, U1 = sin E / sqrt(alpha), U2 = (1 - U0)/alpha,
 * U3 = (u - U1)/alpha, and sigma = x0.v0 / sqrt(mu). Unlike E - e sin E, nothing here cancels as e nears 1. */
#include <float.h>

#include "analysis/internal/closed_form.h"

typedef struct universal {
    double u0, u1, u2, u3;
} universal;

static universal universal_at(double alpha, double u)
{
    const double root = sqrt(alpha);
    const double angle = root * u;
    const double half_sine = sin(angle / 2);
    const double sine = 2 * half_sine * cos(angle / 2);
    const double versine = 2 * half_sine * half_sine;
    double excess = angle - sine;
    if (fabs(angle) < 1) {
        double series = 1;
        for (int n = 18; n >= 4; n -= 2)
            series = 1 - angle * angle / (n * (n + 1)) * series;
        excess = angle * angle * angle / 6 * series;
    }
    return (universal){1 - versine, sine / root, versine / alpha, excess / (alpha * root)};
}

/* The energy is a small difference of large terms on a long ellipse, and the period multiplies its error by the number
 * of turns: both get extended precision. */
static bool begin(exact_path *path)
{
    const sb_state start = start_of(path->particle);
    const long double mu = (long double)path->particle->value[SB_MU];
    long double radius_squared = 0;
    long double speed_squared = 0;
    long double outward = 0;
    bool turns = false;
    for (int axis = 0; axis < 3; axis++) {
        const long double x = (long double)start.x[axis];
        const long double v = (long double)start.v[axis];
        radius_squared += x * x;
        speed_squared += v * v;
        outward += x * v;
        turns |= start.x[axis] * start.v[(axis + 1) % 3] != start.v[axis] * start.x[(axis + 1) % 3];
    }
    const long double alpha = 2 / sqrtl(radius_squared) - speed_squared / mu;
    if (!(mu > 0 && alpha > 0 && turns) || has_walls(path->particle))
        return false;
    path->ellipse.radius = (double)sqrtl(radius_squared);
    path->ellipse.outward = (double)(outward / sqrtl(mu));
    path->ellipse.inverse_axis = (double)alpha;
    path->ellipse.period = 6.283185307179586476925286766559L / (alpha * sqrtl(alpha * mu));
    return true;
}

/* Halley's method, kept inside a bracket: E differs from the mean anomaly by less than 2. */
static universal solve(const exact_path *path, double scaled_time)
{
    const double r0 = path->ellipse.radius;
    const double sigma = path->ellipse.outward;
    const double alpha = path->ellipse.inverse_axis;
    double u = alpha * scaled_time;
    double low = u - 2 / sqrt(alpha);
    double high = u + 2 / sqrt(alpha);
    universal f = universal_at(alpha, u);
    for (int i = 0; i < 200; i++) {
        const double late = r0 * f.u1 + sigma * f.u2 + f.u3 - scaled_time;
        const double r = r0 * f.u0 + sigma * f.u1 + f.u2;
        const double r_rate = sigma * f.u0 + (1 - alpha * r0) * f.u1;
        *(late > 0 ? &high : &low) = u;
        const double next = u - late / (r - late * r_rate / (2 * r));
        const bool inside = next >= low && next <= high;
        const bool last = inside && fabs(next - u) <= 1e-7 * fabs(u); /* cubic convergence: this step is enough */
        u = inside ? next : (low + high) / 2;
        f = universal_at(alpha, u);
        if (last || high - low <= DBL_EPSILON * fabs(u))
            break;
    }
    return f;
}

static sb_status at(exact_path *path, double t, sb_state *state)
{
    const sb_state start = start_of(path->particle);
    const double root_mu = sqrt(path->particle->value[SB_MU]);
    const double r0 = path->ellipse.radius;
    const double sigma = path->ellipse.outward;
    const long double turns = (long double)round(t / (double)path->ellipse.period);
    const universal f = solve(path, root_mu * (double)((long double)t - turns * path->ellipse.period));

    /* Lagrange's coefficients. */
    const double r = r0 * f.u0 + sigma * f.u1 + f.u2;
    for (int axis = 0; axis < 3; axis++) {
        state->x[axis] = (1 - f.u2 / r0) * start.x[axis] + (r0 * f.u1 + sigma * f.u2) / root_mu * start.v[axis] + 0.0;
        state->v[axis] =
            -root_mu * f.u1 / (r * r0) * start.x[axis] + (r0 * f.u0 + sigma * f.u1) / r * start.v[axis] + 0.0;
    }
    return SB_OK;
}

const closed_form sb_kepler_form = {begin, at};
