/* The damped, driven spring x'' = -k x - c x' + f cos(omega t), in one formula for every kind of damping.
 *
 * With a and b the roots of r^2 + c r + k, and E[...] the divided differences of r -> exp(r t),
 *
 *     x = x0 (exp(a t) - a E[a, b]) + v0 E[a, b] + f Re E[a, b, i omega].
 *
 * Critical damping is a = b, and resonance is a = i omega. Divided differences are smooth there, where the textbook's
 * separate cases divide by nearly zero. */
#include <complex.h>

#include "analysis/internal/closed_form.h"

typedef double complex number;

static number rectangular(double real, double imaginary)
{
    return real + imaginary * (number)I;
}

/* (exp(z) - 1)/z */
static number phi(number z)
{
    if (z == 0)
        return 1;
    const double half_sine = sin(cimag(z) / 2);
    const double versine = 2 * half_sine * half_sine;
    const double grown = expm1(creal(z));
    return rectangular(grown * (1 - versine) - versine, (grown + 1) * sin(cimag(z))) / z;
}

static number first_difference(number a, number b, double t)
{
    return creal(a) >= creal(b) ? t * cexp(a * t) * phi((b - a) * t) : t * cexp(b * t) * phi((a - b) * t);
}

/* exp(a t) t^2 sum of h_n(p, q)/(n + 2)!, where h_n is the sum of all products p^i q^(n - i). */
static number close_second_difference(number a, number b, number c, double t)
{
    const number p = (b - a) * t;
    const number q = (c - a) * t;
    number power = 1;
    number products = 1;
    number sum = 0;
    double factorial = 2;
    for (int n = 0; n < 22; n++) {
        sum += products / factorial;
        power *= p;
        products = products * q + power;
        factorial *= n + 3;
    }
    return t * t * cexp(a * t) * sum;
}

/* Divides by the widest of the three gaps. */
static number second_difference(number a, number b, number c, double t)
{
    const number nodes[] = {a, b, c, a, b};
    int first = 0;
    for (int i = 1; i < 3; i++)
        if (cabs(nodes[i] - nodes[i + 2]) > cabs(nodes[first] - nodes[first + 2]))
            first = i;
    const number *n = nodes + first;
    if (cabs(n[0] - n[2]) * t < 1)
        return close_second_difference(a, b, c, t);
    return (first_difference(n[0], n[1], t) - first_difference(n[1], n[2], t)) / (n[0] - n[2]);
}

/* `slow` is the smaller in size, and comes from the product of the roots, where their sum would cancel. */
static void find_roots(double k, double c, number *slow, number *fast)
{
    const double discriminant = fma(c / 2, c / 2, -k);
    if (discriminant < 0) {
        *slow = rectangular(-c / 2, sqrt(-discriminant));
        *fast = conj(*slow);
    } else {
        const double root = -c / 2 - copysign(sqrt(discriminant), c);
        *fast = root;
        *slow = root == 0 ? 0 : k / root;
    }
}

static bool begin(exact_path *path)
{
    return !has_walls(path->particle);
}

static sb_status at(exact_path *path, double t, sb_state *state)
{
    const double *p = path->particle->value;
    number slow;
    number fast;
    find_roots(p[SB_K], p[SB_C], &slow, &fast);
    const double response = creal(first_difference(slow, fast, t)); /* to a unit velocity */
    const double held = creal(cexp(slow * t)) - creal(slow) * response;
    const double response_rate = creal(cexp(fast * t)) + creal(slow) * response;
    for (int axis = 0; axis < 3; axis++) {
        state->x[axis] = p[SLOT_X + axis] * held + p[SLOT_VX + axis] * response + 0.0;
        state->v[axis] = p[SLOT_VX + axis] * response_rate - p[SB_K] * p[SLOT_X + axis] * response + 0.0;
    }
    if (p[SB_F] != 0) {
        const number drive = rectangular(0, p[SB_OMEGA]);
        const number driven = second_difference(slow, fast, drive, t);
        state->x[0] += p[SB_F] * creal(driven);
        state->v[0] += p[SB_F] * (creal(drive * driven) + response);
    }
    return SB_OK;
}

const closed_form sb_spring_form = {begin, at};
