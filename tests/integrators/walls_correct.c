/* What happens after a step: the policies `clamp` and `reflect`, and snapping. */
#include "support.h"

SUITE(walls_correct);

static sb_stepper_def in_a_slot(const sb_method *method, sb_force force, sb_impact impact, double restitution)
{
    sb_stepper_def def = def_of(method, force);
    def.walls.min[1] = 0.25;
    def.walls.max[1] = 1.75;
    def.walls.impact = impact;
    def.walls.restitution = restitution;
    return def;
}

/* The rule as a game would write it. Returns whether it applied. */
static bool correct_by_hand(const sb_walls *walls, double *y, double *v)
{
    const double wall = fmin(fmax(*y, walls->min[1]), walls->max[1]);
    if (wall == *y)
        return false;
    if ((*y - wall) * *v > 0)
        *v *= -walls->restitution;
    *y = walls->impact == SB_IMPACT_CLAMP ? wall : wall + walls->restitution * (wall - *y);
    return true;
}

Test(walls_correct, each_policy_is_a_free_step_and_then_its_rule)
{
    const sb_state start = {{0, 1, 0}, {1, 7, 0}};
    FOR_EACH_METHOD (method) {
        for (sb_impact impact = SB_IMPACT_CLAMP; impact <= SB_IMPACT_REFLECT; impact++) {
            const sb_stepper_def free = def_of(method, busy_force(SB_FORCE_LINEAR_DRAG));
            const sb_stepper_def walled = in_a_slot(method, free.force, impact, 0.9);
            sb_particles particle = particles_from(&start, 1, SB_F64);
            sb_stepper *stepper = make_stepper(&free, &particle);
            uint64_t impacts = 0;
            for (uint64_t i = 0; i < 40; i++) {
                cr_assert_eq(sb_stepper_advance(stepper, 0.04, i, 1), SB_OK);
                if (correct_by_hand(&walled.walls, particle.x[1], particle.v[1])) {
                    sb_stepper_restart(stepper);
                    impacts++;
                }
            }
            const flight result = try_to_fly(&walled, SB_F64, start, 0.04, 40);
            EXPECT_NEAR(state_distance(result.end, sb_particles_get(&particle, 0)), 0, 1e-14, method->name);
            cr_expect(impacts >= 3 && result.report.contacts == impacts, "%s", method->name);
            sb_stepper_destroy(stepper);
            sb_particles_free(&particle);
        }
    }
}

Test(walls_correct, a_reflection_stops_at_the_opposite_wall)
{
    FOR_EACH_METHOD (method) {
        const sb_stepper_def def = in_a_slot(method, gravity(0), SB_IMPACT_REFLECT, 2);
        const sb_state end = fly(&def, (sb_state){{0, 1}, {0, 10}}, 1, 1);
        cr_expect_eq(end.x[1], 0.25, "%s", method->name);
        EXPECT_NEAR(end.v[1], -20, 1e-14, method->name);
    }
}

/* Euler moves with the old velocity, and so ends below the floor although the force has turned it upward. */
Test(walls_correct, an_inward_velocity_is_kept)
{
    const sb_state start = {{0, 0.5}, {0, -1}};
    const sb_stepper_def clamp = in_a_slot(sb_method_find("euler"), gravity(4), SB_IMPACT_CLAMP, 0.5);
    const sb_stepper_def reflect = in_a_slot(clamp.method, gravity(4), SB_IMPACT_REFLECT, 0.5);
    cr_expect_eq(state_distance(fly(&clamp, start, 0.5, 1), (sb_state){{0, 0.25}, {0, 1}}), 0);
    cr_expect_eq(state_distance(fly(&reflect, start, 0.5, 1), (sb_state){{0, 0.375}, {0, 1}}), 0);
}

Test(walls_correct, snapping_rounds_positions_after_every_step)
{
    FOR_EACH_METHOD (method) {
        FOR_EACH_PRECISION (precision) {
            sb_stepper_def def = def_of(method, gravity(0));
            def.snap = 0.5;
            const sb_state end = try_to_fly(&def, precision, (sb_state){{0, 0, 0.125}, {2, 3, -8}}, 0.1, 10).end;
            /* Its velocity is a move divided by h, which rounds. */
            const double rounding = method == sb_method_find("stormer") ? 8 * epsilon_of(precision) : 0;
            EXPECT_NEAR(state_distance(end, (sb_state){{0, 5, -9.5}, {2, 3, -8}}), 0, rounding, method->name);
        }
    }
}

static double snapped(double x, double quantum, double min, double max, sb_precision precision)
{
    sb_stepper_def def = sb_default_stepper_def();
    def.snap = quantum;
    def.walls.min[0] = min;
    def.walls.max[0] = max;
    return try_to_fly(&def, precision, (sb_state){.x = {x}}, 1, 1).end.x[0];
}

Test(walls_correct, snapping_goes_inward_at_a_wall)
{
    FOR_EACH_PRECISION (precision) {
        cr_expect_eq(snapped(2.7, 1, -5, 2.75, precision), 2);
        cr_expect_eq(snapped(-2.7, 1, -2.75, 5, precision), -2);
        cr_expect_eq(snapped(2.7, 1, -5, 3, precision), 3);
        cr_expect_not(signbit(snapped(-0.2, 1, -5, 5, precision)));

        const double on_paper = snapped(0.29, 0.1, -5, 0.3, precision); /* 3 * 0.1 is above 0.3 */
        cr_expect(on_paper <= 0.3 && on_paper > 0.2999999, "%.17g", on_paper);
        const double no_multiple = snapped(0.5, 1, 0.25, 0.75, precision);
        cr_expect(no_multiple >= 0.25 && no_multiple <= 0.75, "%.17g", no_multiple);
    }
}
