/* Coming to rest on a wall, sliding along it, and leaving it. */
#include "support.h"

SUITE(walls_resting);

static sb_stepper_def above_a_floor(const sb_method *method, sb_force force, double floor, double restitution)
{
    sb_stepper_def def = def_of(method, force);
    def.walls.min[1] = floor;
    def.walls.restitution = restitution;
    return def;
}

/* Dropped from 1 under a gravity of 8, the true ball stops bouncing at t = (1 + e) / (2 (1 - e)). */
static void expect_rest(const sb_method *method, sb_precision precision, double floor, double e, double rest_speed)
{
    sb_stepper_def def = above_a_floor(method, gravity(-8), floor, e);
    def.walls.rest_speed = rest_speed;
    const double t_end = (1 + e) / (1 - e) + 0.5;
    const flight result = try_to_fly(&def, precision, (sb_state){{0, floor + 1}, {1}}, t_end / 50, 50);
    cr_expect(result.status == SB_OK && result.end.x[1] == floor && result.end.v[1] == 0 && result.end.v[0] == 1,
              "%s, %s, floor %g, e %g, rest speed %g: %s, %g above it at %g after %d contacts", method->name,
              precision_name(precision), floor, e, rest_speed, sb_status_text(result.status), result.end.x[1] - floor,
              result.end.v[1], (int)result.report.contacts);
    EXPECT_NEAR(result.end.x[0], t_end, 2000 * epsilon_of(precision) * t_end, method->name);
}

static void expect_rest_on_any_floor(const sb_method *method, double e, double rest_speed)
{
    const double floors[] = {0, -3, 640};
    FOR_EACH_PRECISION (precision)
        for (size_t i = 0; i < COUNT_OF(floors); i++)
            expect_rest(method, precision, floors[i], e, rest_speed);
}

/* Euler gains speed in every flight, and so may jitter for ever. */
Test(walls_resting, accumulating_bounces_end)
{
    FOR_EACH_METHOD (method) {
        expect_rest_on_any_floor(method, 0, 1e-6);
        if (!starts_as_euler(method)) {
            expect_rest_on_any_floor(method, 0.6, 1e-6);
            expect_rest_on_any_floor(method, 0.6, 0);
        }
    }
}

Test(walls_resting, nearly_elastic_bounces_end)
{
    FOR_EACH_METHOD (method)
        if (exact_under_constant_force(method))
            expect_rest_on_any_floor(method, 0.99, 1e-6);
}

Test(walls_resting, nearly_elastic_bounces_end_when_only_rounding_stops_them)
{
    const char *const names[] = {"trapezoid", "rk4", "verlet", "forest-ruth"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        expect_rest_on_any_floor(sb_method_find(names[i]), 0.99, 0);
    expect_rest(sb_method_find("rk4"), SB_F64, 0, 0.999, 0);
}

Test(walls_resting, a_rebound_slower_than_the_rest_speed_becomes_zero)
{
    FOR_EACH_METHOD (method) {
        FOR_EACH_IMPACT (impact) {
            sb_stepper_def def = above_a_floor(method, gravity(0), 0, 0.5);
            def.walls.rest_speed = 1;
            def.walls.impact = impact;
            const sb_state slow = fly(&def, (sb_state){{0, 1}, {0, -1.9}}, 1, 2);
            cr_expect(slow.x[1] == 0 && slow.v[1] == 0, "%s, policy %d", method->name, impact);
            EXPECT_NEAR(fly(&def, (sb_state){{0, 1}, {0, -2.1}}, 1, 2).v[1], 1.05, 1e-15, method->name);
        }
    }
}

Test(walls_resting, a_rebound_too_small_to_leave_the_wall_becomes_zero)
{
    FOR_EACH_METHOD (method) {
        const sb_stepper_def def = above_a_floor(method, gravity(-8), 4096, 1);
        const flight result = try_to_fly(&def, SB_F32, (sb_state){{0, 4096}, {0, -1e-3}}, 0.01, 3);
        cr_expect(result.status == SB_OK && result.end.x[1] == 4096 && result.end.v[1] == 0, "%s: %g above at %g",
                  method->name, result.end.x[1] - 4096, result.end.v[1]);
    }
}

/* Quadratic drag would carry any motion into the floor over to the other axes. */
Test(walls_resting, sliding_is_the_motion_without_the_normal_force)
{
    const sb_state start = {{0, 0, 0}, {3, 0, -1}};
    FOR_EACH_METHOD (method) {
        FOR_EACH_IMPACT (impact) {
            sb_stepper_def def = def_of(method, (sb_force){SB_FORCE_QUADRATIC_DRAG, .value[SB_C] = 0.5});
            /* On a wall stormer starts afresh in every step, and its first step is trapezoid's. */
            const sb_stepper_def unwalled =
                def_of(method == sb_method_find("stormer") ? sb_method_find("trapezoid") : method, def.force);
            const sb_state expected = fly(&unwalled, start, 0.1, 10);
            def.force.value[SB_GY] = -8;
            def.walls.min[1] = 0;
            def.walls.impact = impact;
            EXPECT_NEAR(state_distance(fly(&def, start, 0.1, 10), expected), 0, 1e-14, method->name);
        }
    }
}

Test(walls_resting, a_ball_slides_into_a_corner_and_stays)
{
    FOR_EACH_METHOD (method) {
        const sb_force tilted = {SB_FORCE_GRAVITY, .value = {[SB_GX] = 3, [SB_GY] = -8}};
        sb_stepper_def def = above_a_floor(method, tilted, 0, 0);
        def.walls.max[0] = 2;
        FOR_EACH_PRECISION (precision) {
            const flight result = try_to_fly(&def, precision, (sb_state){.x = {0, 1}}, 0.07, 40);
            cr_expect(state_distance(result.end, (sb_state){.x = {2, 0}}) == 0 && result.report.contacts == 2,
                      "%s, %s: %d contacts", method->name, precision_name(precision), (int)result.report.contacts);
        }
    }
}

/* Under a = sin(t - 1), which lets go at t = 1. */
static sb_state lift_off(double t)
{
    const double s = fmax(0, t - 1);
    return (sb_state){{0, 2 + s - sin(s)}, {0, 1 - cos(s)}};
}

Test(walls_resting, leaving_a_wall_keeps_the_order)
{
    const sb_force force = formula_force(NULL, "sin(t - 1)", NULL);
    FOR_EACH_METHOD (method) {
        const sb_stepper_def def = above_a_floor(method, force, 2, 0.5);
        if (method == sb_method_find("stormer")) {
            /* Starting afresh costs it up to h^2/2 in velocity, by where in a step it lets go, so its errors scatter.
             */
            for (uint64_t steps = 64; steps <= 2048; steps *= 2)
                EXPECT_NEAR(fly(&def, lift_off(0), 9.7 / steps, steps).x[1], lift_off(9.7).x[1],
                            9.7 * pow(9.7 / steps, 2), method->name);
            continue;
        }
        const double order = measured_order(&def, lift_off, 9.7);
        cr_expect_geq(order, method->order - 0.3, "%s has order %g", method->name, order);
    }
    free_formula_force(force);
}

Test(walls_resting, every_policy_lets_go_when_the_force_does)
{
    const sb_force force = formula_force(NULL, "sin(t - 1)", NULL);
    FOR_EACH_METHOD (method) {
        FOR_EACH_IMPACT (impact) {
            FOR_EACH_PRECISION (precision) {
                sb_stepper_def def = above_a_floor(method, force, 2, 0.5);
                def.walls.impact = impact;
                cr_expect_eq(try_to_fly(&def, precision, lift_off(0), 0.03, 33).end.x[1], 2, "%s", method->name);
                EXPECT_NEAR(try_to_fly(&def, precision, lift_off(0), 0.03, 100).end.v[1], lift_off(3).v[1], 0.03,
                            method->name);
            }
        }
    }
    free_formula_force(force);
}

/* A first step too short to move a float must not be taken for a wall that holds. */
Test(walls_resting, a_weak_force_pulls_a_particle_off_a_distant_wall)
{
    FOR_EACH_METHOD (method) {
        sb_stepper_def def = def_of(method, gravity(0.5));
        const sb_state start = {.x = {0, 4096}};
        const sb_state free = try_to_fly(&def, SB_F32, start, 0.01, 100).end;
        def.walls.min[1] = 4096;
        EXPECT_NEAR(state_distance(try_to_fly(&def, SB_F32, start, 0.01, 100).end, free), 0, 0.01, method->name);
    }
}
