/* Closed forms. All but the pendulum's need only libm, so that they compile to WebAssembly. */
#pragma once

#include "analysis/internal/setup.h"

/* One coordinate of a flight, since its last impact. The time is a sum of many short hops, so it keeps the part that
 * rounding would lose. */
typedef struct flight_leg {
    double t, t_lost;
    double x, v;
} flight_leg;

/* One particle's true motion, and what its closed form remembers between calls. */
typedef struct exact_path {
    const setup *particle;
    bool opens; /* c becomes c_open at t_open */
    union {
        flight_leg legs[3];
        struct {
            double radius, outward, inverse_axis;
            long double period;
        } ellipse;
        struct {
            double modulus, complement; /* sqrt(m) and sqrt(1 - m) */
            double phase, centre;
        } swing;
    };
} exact_path;

typedef struct closed_form {
    /* Starts the path at t = 0. False if the setup is outside the form. */
    bool (*begin)(exact_path *path);
    /* `t` must not decrease between calls. Fails only with SB_ENDLESS_IMPACTS. */
    sb_status (*at)(exact_path *path, double t, sb_state *state);
} closed_form;

extern const closed_form sb_flight_form;   /* gravity and linear drag, between walls */
extern const closed_form sb_spring_form;   /* damped and driven */
extern const closed_form sb_kepler_form;   /* an ellipse */
extern const closed_form sb_pendulum_form; /* a swing that does not go over the top */
extern const closed_form sb_helix_form;    /* a charge in a magnetic field */
