/* The GSL reference: true within its stated uncertainty, or refused. */
#include "motion_support.h"

TestSuite(gsl_reference, .timeout = 120);

typedef struct known_x {
    const char *description;
    double t, x;
} known_x;

static void expect_positions(const known_x *cases, size_t count)
{
    for (const known_x *known = cases; known < cases + count; known++) {
        posed_motion motion;
        open_motion(&motion, known->description, REFERENCE_GSL, known->t);
        const double x = motion_at(&motion, known->t).x[0];
        expect_near(x, known->x, motion.truth.uncertainty + 50 * DBL_EPSILON * fabs(known->x), known->description);
        cr_expect_leq(motion.truth.uncertainty, 1e-10 * fmax(1, fabs(known->x)), "%s", known->description);
        close_motion(&motion);
    }
}

Test(gsl_reference, agrees_with_every_closed_form_at_sparse_and_dense_times)
{
    const char *descriptions[] = {
        "drop",
        "cannon angle=70 vz=1",
        "drag wx=3 wz=-2 c=0,1e-9,40,-1",
        "skydiver t_open=0,1.7,3.5,50",
        "spring f=1 x=0 c=0,2,2.000001,30",
        "spring k=-1 f=1 omega=2",
        "spring x=1e-200",
        "spring x=1e200",
        "spring k=1 f=1 omega=150 x=0",
        "orbit ecc=0,-0.5,0.9,0.99",
        "orbit x=0.3 y=-0.7 z=0.4 vx=0.5 vy=0.2 vz=-0.6",
        "pendulum x=0,1,-2,40 vx=-1,0,-0.3,0.2",
        "pendulum x=1,3 vx=2e-9,-1e-7",
        "orbit mu=3 ecc=0.4",
        "cyclotron bz=0,-3,20",
        "cyclotron vx=0.5 vz=-2",
    };
    for (size_t i = 0; i < COUNT_OF(descriptions); i++) {
        expect_references_agree(descriptions[i], 7, 10);
        expect_references_agree(descriptions[i], 7, 5000);
    }
    expect_references_agree("orbit mu=1.3e20 x=1.5e11 vy=3e4", 3e8, 100);
}

Test(gsl_reference, starts_from_rest_under_a_force_that_is_round_off_at_first)
{
    const known_x cases[] = {
        {"t^9", 1, 1.0 / 110},
        {"1-cos(t)", 6, 17 + cos(6)},
        {"exp(t)-1", 2, exp(2) - 5},
        {"max(0,t-2)", 5, 4.5},
    };
    expect_positions(cases, COUNT_OF(cases));
}

Test(gsl_reference, settles_away_from_the_origin)
{
    const known_x cases[] = {
        {"7-x-vx", 800, 7},
        {"-(x-1e6)-vx x=1000001", 100, 1e6},
        {"2-exp(x)-vx", 200, log(2)},
        {"golf gy=0 vy=0 gx=4 c=1 vx=0", 3000, 6000 - log(2)}, /* x = log(cosh(2 t)) */
    };
    expect_positions(cases, COUNT_OF(cases));
}

Test(gsl_reference, crosses_jumps_and_finds_short_pulses)
{
    const known_x cases[] = {
        {"-sign(x) x=2", 24, 2},
        {"(sign(t-3)-sign(t-3.001953125))/2", 8, (5 - 1.0 / 1024) / 512},
        {"exp(-((t-2.7)/0.001)^2)", 8, 0.0053 * sqrt(PI)},
    };
    expect_positions(cases, COUNT_OF(cases));
}

Test(gsl_reference, dry_friction_sticks_until_it_is_outweighed)
{
    const known_x cases[] = {
        {"-2*sign(vx) vx=3", 4, 2.25},
        {"0.5-sign(vx)", 4, 0},
        {"t-sign(vx)", 4, 4.5},
        {"-x-0.125*sign(vx) x=1.0625", 40, 0.0625}, /* each half swing loses 0.25 */
        {"-vx/speed ay=-vy/speed vx=3 vy=4", 9, 7.5},
    };
    expect_positions(cases, COUNT_OF(cases));
}

Test(gsl_reference, follows_a_stiff_force)
{
    expect_positions(&(known_x){"-1001*vx-1000*x x=999", 2, 1000 * exp(-2)}, 1);
}

/* Each starts on a periodic orbit, and runs for a whole number of its known periods. */
Test(gsl_reference, periodic_orbits_close)
{
    const sb_state moon_shot = end_of_motion("arenstorf", REFERENCE_GSL, 2 * 17.0652165601579626);
    cr_expect_lt(distance(moon_shot.x, (double[]){0.994, 0, 0}), 1e-8);
    const sb_state chaser = end_of_motion("figure-eight", REFERENCE_GSL, 3 * 6.32591398);
    cr_expect_lt(distance(chaser.x, (double[]){0.97000436, -0.24308753, 0}), 1e-6); /* given to eight digits */
    const sb_state cycle = end_of_motion("(1-x^2)*vx-x x=2.00861986087484314", REFERENCE_GSL, 5 * 6.66328685932313019);
    expect_near(cycle.x[0], 2.00861986087484314, 1e-13, "Van der Pol");
}

Test(gsl_reference, refuses_what_it_cannot_know)
{
    const char *hopeless[] = {
        "x^2 x=1",
        "orbit x=2 vy=0",
        "figure-eight vx=0,0,0 vy=0,0,0",
        "log(1-t)",
        "1/(t-2)",
        "sqrt(-1-x)",
        "1/x",
        "x-x^3-0.25*vx+0.4*cos(t)",
        "-1e14*x x=1",
    };
    for (size_t i = 0; i < COUNT_OF(hopeless); i++)
        cr_expect_eq(status_of_motion(hopeless[i], REFERENCE_GSL, 900), SB_NO_REFERENCE, "%s", hopeless[i]);
}

Test(gsl_reference, gives_the_same_bits_after_going_back)
{
    posed_motion motion;
    open_motion(&motion, "golf", REFERENCE_GSL, 4);
    const sb_state first = motion_at(&motion, 1.3);
    (void)motion_at(&motion, 3);
    const sb_state again = motion_at(&motion, 1.3);
    cr_expect_arr_eq(&first, &again, sizeof first);
    close_motion(&motion);
}
