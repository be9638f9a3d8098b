/* Results that follow from a line of algebra, through the built-in forces. */
#include "support.h"

SUITE(known_values);

static void expect_acceleration(sb_force force, sb_state at, double t, const double expected[3])
{
    FOR_EACH_PRECISION (precision) {
        const sb_stepper_def def = def_of(sb_method_find("euler"), force);
        sb_particles particle = particles_from(&at, 1, precision);
        sb_stepper *stepper = make_stepper(&def, &particle);
        cr_assert_eq(sb_stepper_step(stepper, t, 1), SB_OK);
        for (int axis = 0; axis < 3; axis++)
            EXPECT_NEAR(sb_particles_get(&particle, 0).v[axis] - at.v[axis], expected[axis], 32 * epsilon_of(precision),
                        precision_name(precision));
        sb_stepper_destroy(stepper);
        sb_particles_free(&particle);
    }
}

Test(known_values, built_in_forces)
{
    /* |x| = 3, and v - w = (2, -3, 6), of length 7. */
    const sb_state at = {{1, -2, 2}, {3, -1, 5}};
    sb_force force = {
        .value = {1, -4, 2, 1, 2, -1, [SB_C] = 0.25, [SB_K] = 2, [SB_F] = 3, [SB_OMEGA] = 0.5, [SB_MU] = 54}};
    const double expected[][3] = {
        [SB_FORCE_GRAVITY] = {1, -4, 2},
        [SB_FORCE_LINEAR_DRAG] = {0.5, -3.25, 0.5},
        [SB_FORCE_QUADRATIC_DRAG] = {-2.5, 1.25, -8.5},
        [SB_FORCE_SPRING] = {-2.75 + 3 * cos(1), 4.25, -5.25},
        [SB_FORCE_CENTRAL] = {-2, 4, -4},
    };
    FOR_EACH_BUILT_IN_FORCE (kind) {
        force.kind = kind;
        expect_acceleration(force, at, 2, expected[kind]);
    }
}

/* After n steps the two Eulers have fallen g h^2 n (n -+ 1)/2, either side of the truth. */
Test(known_values, free_fall)
{
    FOR_EACH_METHOD (method) {
        const sb_stepper_def def = def_of(method, gravity(-8));
        const double lead = exact_under_constant_force(method)   ? 0
                            : method == sb_method_find("ab2")    ? -1.0 / 12 /* only its first step is Euler's */
                            : method == sb_method_find("rapier") ? 1.0 / 4   /* it takes four sub-steps */
                            : starts_as_euler(method)            ? -1
                                                                 : 1;
        const sb_state end = fly(&def, (sb_state){0}, 0.25, 12);
        EXPECT_NEAR(end.x[1], -8 * 0.25 * 0.25 * 12 * (12 + lead) / 2, 1e-13, method->name);
        EXPECT_NEAR(end.v[1], -24, 1e-13, method->name);
    }
}

/* On x'' = -x, a Runge-Kutta step multiplies x^2 + v^2 by |R(ih)|^2, where R is its stability function. */
Test(known_values, energy_of_a_spring)
{
    const double h = 0.5;
    const struct {
        const char *name;
        double growth;
    } cases[] = {
        {"euler", 1 + h * h},
        {"heun", 1 + pow(h, 4) / 4},
        {"euler-richardson", 1 + pow(h, 4) / 4},
        {"rk3", 1 - pow(h, 4) / 12 + pow(h, 6) / 36},
        {"rk4", 1 - pow(h, 6) / 72 + pow(h, 8) / 576},
        {"backward-euler", 1 / (1 + h * h)},
        {"implicit-trapezoid", 1},
        {"implicit-midpoint", 1},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const sb_stepper_def def = def_of(sb_method_find(cases[i].name), (sb_force){SB_FORCE_SPRING, .value[SB_K] = 1});
        const sb_state end = fly(&def, (sb_state){{0.6}, {0.8}}, h, 10);
        EXPECT_NEAR((end.x[0] * end.x[0] + end.v[0] * end.v[0]) / pow(cases[i].growth, 10), 1, 1e-14, cases[i].name);
    }
}

/* The fixed point of each rule's velocity, under a push b and a damping c. */
Test(known_values, terminal_speeds_of_the_engine_rules)
{
    const double h = 0.05, c = 4, b = 6 + c * 0.5;
    const struct {
        const char *name;
        double speed;
    } cases[] = {
        {"box2d", b * (1 + h * c) / c},     {"box2d-v2", b / c},
        {"bullet", h * b / -expm1(-h * c)}, {"godot", b / c},
        {"jolt", b * (1 - h * c) / c},      {"frame-friction", h * b / expm1(h * c)},
    };
    const sb_force drag = {.kind = SB_FORCE_LINEAR_DRAG, .value = {[SB_GX] = 6, [SB_WX] = 0.5, [SB_C] = c}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const sb_stepper_def def = def_of(sb_method_find(cases[i].name), drag);
        EXPECT_NEAR(fly(&def, (sb_state){0}, h, 300).v[0], cases[i].speed, 1e-14, cases[i].name);
    }
}

Test(known_values, single_precision_rounds_as_a_loop_over_floats_does)
{
    float x = 3;
    float v = 0.1F;
    for (int i = 0; i < 2000; i++) {
        x += 0.004F * v;
        v += 0.004F * 7.3F;
    }
    const sb_stepper_def def = def_of(sb_method_find("euler"), gravity(7.3));
    const sb_state end = try_to_fly(&def, SB_F32, (sb_state){{0, 3}, {0, 0.1}}, 0.004, 2000).end;
    cr_expect_eq(end.x[1], x);
    cr_expect_eq(end.v[1], v);
}

/* The car of Glenn Fiedler's "Integration Basics", which should have gone 500 m. */
Test(known_values, published_single_precision_result)
{
    const sb_stepper_def def = def_of(sb_method_find("euler"), gravity(10));
    const sb_state end = try_to_fly(&def, SB_F32, (sb_state){0}, 0.01, 1000).end;
    EXPECT_NEAR(end.x[1], 499.497070, 5e-7, "position");
    EXPECT_NEAR(end.v[1], 99.999046, 5e-7, "velocity");
}

/* Floats near 2^24 are 2 apart, so a move of less than 1 is lost. */
Test(known_values, single_precision_stalls_far_from_the_origin)
{
    FOR_EACH_METHOD (method) {
        const sb_stepper_def def = def_of(method, gravity(0));
        const sb_state start = {{0x1.8p24}, {5}};
        cr_expect_eq(try_to_fly(&def, SB_F32, start, 0.1, 100).end.x[0], start.x[0], "%s", method->name);
        EXPECT_NEAR(fly(&def, start, 0.1, 100).x[0], start.x[0] + 50, 1e-5, method->name);
    }
}
