/* Both references between walls. */
#include <stdio.h>

#include <gsl/gsl_rng.h>

#include "motion_support.h"

TestSuite(reference_walls, .timeout = 120);

typedef struct known_height {
    const char *description;
    double t, y, vy;
} known_height;

static void expect_heights(const known_height *cases, size_t count, reference_kind kind)
{
    for (const known_height *known = cases; known < cases + count; known++) {
        const sb_state end = end_of_motion(known->description, kind, known->t);
        expect_near(end.x[1], known->y, 1e-12, known->description);
        expect_near(end.v[1], known->vy, known->vy == 0 ? 0 : 1e-12, known->description);
    }
}

/* With gy=-2, a ball from y=1 lands at t = 1 with speed 2, and a hop at speed v lasts v. */
Test(reference_walls, flights_match_the_arithmetic)
{
    const known_height cases[] = {
        {"bounce gy=-2 restitution=0.5", 2.125, 3.0 / 64, 0.25},
        {"bounce gy=-2 restitution=0.5 rest_speed=0", 3.001, 0, 0},
        {"bounce gy=-2 restitution=0.5 rest_speed=0.75", 2.125, 0, 0},
        {"bounce gy=-2 restitution=0", 1.5, 0, 0},
        {"bounce gy=-2 restitution=0.98 rest_speed=0", 100, 0, 0},
        {"bounce gy=-2 restitution=0.9 rest_speed=0 y=1000001 ymin=1e6", 20, 1e6, 0},
        {"bounce gy=-2 restitution=2", 6, 7, 6},
        {"bounce y=0", 50, 0, 0},
        {"bounce gy=-2 y=0 vy=-4 restitution=0.5", 0.5, 0.75, 1},
        {"bounce gy=-2 y=0 vy=4", 0.5, 1.75, 3},
        {"bounce gy=2 y=0", 2, 4, 4},
        {"drop gy=-2 y=0 vy=4 ymax=3", 2, 0, -4},
        {"billiards c=0 x=1.5 vx=1 vy=1 restitution=0.5", 1, 0.75, -0.5},
        {"skydiver gy=-2 y=0 ymin=0 c=0 c_open=1 wy=3 t_open=2", 3, exp(-1), 1 - exp(-1)},
    };
    expect_heights(cases, COUNT_OF(cases), REFERENCE_ANALYTIC);
    expect_heights(cases, COUNT_OF(cases), REFERENCE_GSL);
}

Test(reference_walls, a_ceiling_that_is_only_touched_changes_nothing)
{
    const double fall = sqrt(2 / 9.81);
    const known_height touching = {"bounce restitution=1 ymax=1", 40.5 * fall, 0.75, -9.81 * fall / 2};
    expect_heights(&touching, 1, REFERENCE_ANALYTIC);
}

Test(reference_walls, other_forces_bounce_rest_and_let_go)
{
    const known_height cases[] = {
        {"spring y=1 ymin=0 restitution=0.5", 2, -cos(2) / 2, sin(2) / 2},
        {"spring y=1 ymin=0.5 restitution=0.7", 30, 0.5, 0},
        {"orbit x=0 y=2 vy=0 ymin=1 restitution=0.5", 30, 1, 0},
        {"golf ymin=0 restitution=0.4", 30, 0, 0},
        {"0 ay=t-1 ymin=0", 4, 4.5, 4.5},
        /* Pushed off for 1/256 of a time unit, which gives a speed of 4 and a height of 1/128. */
        {"0 ay=-1+512.5*(sign(t-3)-sign(t-3.00390625)) ymin=0", 4.00390625, 3.5 + 1.0 / 128, 3},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const sb_state end = end_of_motion(cases[i].description, REFERENCE_GSL, cases[i].t);
        expect_near(end.x[1], cases[i].y, 1e-10, cases[i].description);
        expect_near(end.v[1], cases[i].vy, 1e-10, cases[i].description);
    }
}

Test(reference_walls, impacts_without_end_are_refused)
{
    const char *pumped = "bounce ymax=1.5 restitution=1.3";
    cr_expect_eq(status_of_motion(pumped, REFERENCE_ANALYTIC, 50), SB_ENDLESS_IMPACTS);
    const sb_status status = status_of_motion(pumped, REFERENCE_GSL, 50);
    cr_expect(status == SB_ENDLESS_IMPACTS || status == SB_NO_REFERENCE);
}

Test(reference_walls, dense_times_agree_while_sliding_and_after_letting_go)
{
    expect_references_agree("skydiver y=1 ymin=0 restitution=0.4 vx=5 wy=8 t_open=3.3", 6, 20000);
    expect_references_agree("bounce c=0.3 vx=2 restitution=0,0.5,0.9 xmax=1,2,30", 8, 5000);
}

static double one_of_four(gsl_rng *random, const double choices[4])
{
    return choices[gsl_rng_uniform_int(random, 4)];
}

Test(reference_walls, the_references_agree_in_random_boxes)
{
    gsl_rng *random = gsl_rng_alloc(gsl_rng_mt19937);
    for (int i = 0; i < 40; i++) {
        const double c = one_of_four(random, (double[]){0, 0.3, 4, -0.1});
        const double restitution = one_of_four(random, (double[]){0, 0.3, 0.7, 0.9});
        const double rest_speed = one_of_four(random, (double[]){0, 1e-6, 1e-3, 0.5});
        const double wind = one_of_four(random, (double[]){0, 0, 9, -2});
        double share[4];
        for (size_t k = 0; k < COUNT_OF(share); k++)
            share[k] = gsl_rng_uniform(random);
        char description[300];
        snprintf(description, sizeof description,
                 "skydiver xmin=-1 xmax=2 ymin=-3 ymax=-1 c=%g restitution=%g rest_speed=%g wy=%g y=%.4f vx=%.4f "
                 "vy=%.4f t_open=%.4f",
                 c, restitution, rest_speed, wind, 2 * share[0] - 3, 18 * share[1] - 9, 18 * share[2] - 9,
                 6 * share[3]);
        expect_references_agree(description, 6, 200);
    }
    gsl_rng_free(random);
}
