/* Impacts under the policy `locate`. */
#include "support.h"

SUITE(walls_locate);

static sb_stepper_def on_a_table(const sb_method *method, double restitution)
{
    sb_stepper_def def = def_of(method, gravity(0));
    def.walls = (sb_walls){{-1, 0, -HUGE_VAL}, {3, 2, HUGE_VAL}, restitution, 1e-6, SB_IMPACT_LOCATE};
    return def;
}

static void expect_flight(const sb_stepper_def *def, sb_state start, double dt, uint64_t steps, sb_state end,
                          uint64_t contacts, double ulps)
{
    FOR_EACH_PRECISION (precision) {
        const flight result = try_to_fly(def, precision, start, dt, steps);
        const double miss = state_distance(result.end, end) / epsilon_of(precision);
        cr_expect(result.status == SB_OK && miss <= ulps && result.report.contacts == contacts,
                  "%s, %s: %s, off by %g epsilons after %d contacts", def->method->name, precision_name(precision),
                  sb_status_text(result.status), miss, (int)result.report.contacts);
    }
}

Test(walls_locate, one_bounce_turns_only_the_normal_velocity)
{
    FOR_EACH_METHOD (method) {
        const sb_stepper_def def = on_a_table(method, 0.5);
        expect_flight(&def, (sb_state){{2.5, 1, 0}, {2, 0.5, 1}}, 1, 1, (sb_state){{2.25, 1.5, 1}, {-1, 0.5, 1}}, 1,
                      32);
    }
}

/* The crossings take 0.05, 0.2 and 0.4, which leaves 0.35 at a speed of 5. */
Test(walls_locate, several_impacts_in_one_step)
{
    FOR_EACH_METHOD (method) {
        const sb_stepper_def def = on_a_table(method, 0.5);
        expect_flight(&def, (sb_state){{1, 1}, {40}}, 1, 1, (sb_state){{1.25, 1}, {-5}}, 3, 256);
    }
}

Test(walls_locate, a_corner_turns_both_components)
{
    FOR_EACH_METHOD (method) {
        const sb_stepper_def def = on_a_table(method, 1);
        FOR_EACH_PRECISION (precision) {
            const flight result = try_to_fly(&def, precision, (sb_state){{2.1, 0.3}, {3, -1}}, 0.5, 1);
            EXPECT_NEAR(state_distance(result.end, (sb_state){{2.4, 0.2}, {-3, 1}}), 0, 32 * epsilon_of(precision),
                        method->name);
        }
    }
}

Test(walls_locate, an_impact_at_the_end_of_a_step_happens_once)
{
    FOR_EACH_METHOD (method) {
        const sb_stepper_def def = on_a_table(method, 0.5);
        expect_flight(&def, (sb_state){{2, 1}, {2}}, 0.25, 4, (sb_state){{2.5, 1}, {-1}}, 1, 32);
    }
}

Test(walls_locate, a_start_on_a_wall_moving_outward_bounces_at_once)
{
    FOR_EACH_METHOD (method) {
        const sb_stepper_def def = on_a_table(method, 0.5);
        expect_flight(&def, (sb_state){{1, 0}, {0, -2}}, 0.5, 1, (sb_state){{1, 0.5}, {0, 1}}, 1, 32);
    }
}

/* Thrown at 5 under a gravity of 2, the ball would peak at 6.25. The ceiling is only just lower in the last cases. */
Test(walls_locate, a_ceiling_touched_and_left_within_a_step)
{
    FOR_EACH_METHOD (method) {
        for (double speed = 3; exact_under_constant_force(method) && speed > 1e-3; speed /= 4) {
            for (double h = 4.1; h < 30; h *= 1.7) {
                sb_stepper_def def = def_of(method, gravity(-2));
                def.walls.max[1] = (25 - speed * speed) / 4;
                const double after = h - (5 - speed) / 2;
                const sb_state end = fly(&def, (sb_state){.v = {0, 5}}, h, 1);
                EXPECT_NEAR(end.v[1], -speed - 2 * after, 1e-12 / speed, method->name);
            }
        }
    }
}

Test(walls_locate, a_near_miss_changes_nothing)
{
    FOR_EACH_METHOD (method) {
        sb_stepper_def def = def_of(method, gravity(-2));
        const sb_state free = fly(&def, (sb_state){.v = {0, 5}}, 0.7, 7);
        def.walls.max[1] = starts_as_euler(method) ? 8.2 : 6.2501;
        cr_expect_eq(state_distance(fly(&def, (sb_state){.v = {0, 5}}, 0.7, 7), free), 0, "%s", method->name);
    }
}

static sb_state one_step(const sb_stepper_def *def, sb_state start, double t, double h)
{
    sb_particles particle = particles_from(&start, 1, SB_F64);
    sb_stepper *stepper = make_stepper(def, &particle);
    cr_expect_eq(sb_stepper_step(stepper, t, h), SB_OK);
    const sb_state end = sb_particles_get(&particle, 0);
    sb_stepper_destroy(stepper);
    sb_particles_free(&particle);
    return end;
}

/* The definition, by bisection over steps without walls, under a force of time, position and velocity. */
Test(walls_locate, the_impact_is_where_the_methods_own_step_reaches_the_wall)
{
    const double t = 0.7, h = 0.2;
    const sb_state start = {{0.8, 0.3, -0.2}, {2.1, -1, 0.5}};
    FOR_EACH_METHOD (method) {
        sb_stepper_def def = def_of(method, busy_force(SB_FORCE_SPRING));
        double s = h / 2;
        for (double reach = h / 4; reach > 1e-17; reach /= 2)
            s += one_step(&def, start, t, s).x[0] < 1 ? reach : -reach;
        sb_state impact = one_step(&def, start, t, s);
        impact.v[0] *= -0.6;
        const sb_state expected = one_step(&def, impact, t + s, h - s);

        def.walls.max[0] = 1;
        def.walls.restitution = 0.6;
        EXPECT_NEAR(state_distance(one_step(&def, start, t, h), expected), 0, 1e-14, method->name);
    }
}

/* A spring through a wall at x = 1/2: it arrives at phase pi/6, and leaves as if it had swung out and come back. */
static sb_state spring_against_a_wall(double t)
{
    const double period = 4 * M_PI / 3;
    const double phase = 5 * M_PI / 6 + fmod(t + period - M_PI / 6, period);
    return (sb_state){{sin(phase), cos(t)}, {cos(phase), -sin(t)}};
}

Test(walls_locate, every_method_keeps_its_order)
{
    FOR_EACH_METHOD (method) {
        sb_stepper_def def = def_of(method, (sb_force){.kind = SB_FORCE_SPRING, .value[SB_K] = 1});
        def.walls.max[0] = 0.5;
        const double order = measured_order(&def, spring_against_a_wall, 7);
        cr_expect_geq(order, method->order - 0.3, "%s has order %g", method->name, order);
    }
}

/* Dropped from 1 under a gravity of 2, the ball lands at t = 1 with speed 2, and each flight then lasts its speed. */
Test(walls_locate, bounces_under_gravity_are_exact)
{
    const double restitutions[] = {0.75, 1, 1.25};
    for (size_t i = 0; i < COUNT_OF(restitutions); i++) {
        double left = 5.7 - 1;
        double speed = 2 * restitutions[i];
        for (; left > speed; speed *= restitutions[i])
            left -= speed;
        const sb_state expected = {{0, (speed - left) * left}, {0, speed - 2 * left}};
        FOR_EACH_METHOD (method) {
            sb_stepper_def def = def_of(method, gravity(-2));
            def.walls.min[1] = 0;
            def.walls.restitution = restitutions[i];
            for (uint64_t steps = 1; exact_under_constant_force(method) && steps < 100; steps *= 7)
                EXPECT_NEAR(state_distance(fly(&def, (sb_state){.x = {0, 1}}, 5.7 / steps, steps), expected), 0, 1e-12,
                            method->name);
        }
    }
}

/* Each crossing is quicker than the last by the restitution, so infinitely many fit into a finite time. */
Test(walls_locate, impacts_without_end_are_reported)
{
    FOR_EACH_PRECISION (precision) {
        const double restitutions[] = {1.0001, 1.5, 10};
        for (size_t i = 0; i < COUNT_OF(restitutions); i++) {
            const sb_stepper_def def = on_a_table(sb_method_find("rk4"), restitutions[i]);
            const flight result = try_to_fly(&def, precision, (sb_state){{1, 1}, {1e5}}, 1, 1);
            cr_expect_eq(result.status, SB_ENDLESS_IMPACTS, "%s, restitution %g: %s at x = %g",
                         precision_name(precision), restitutions[i], sb_status_text(result.status), result.end.x[0]);
        }
    }
}

Test(walls_locate, blowing_up_beside_a_wall_is_a_result)
{
    FOR_EACH_METHOD (method) {
        sb_stepper_def def = def_of(method, (sb_force){.kind = SB_FORCE_SPRING, .value[SB_K] = -30});
        def.walls.min[0] = 0;
        FOR_EACH_PRECISION (precision) {
            const flight result = try_to_fly(&def, precision, (sb_state){.x = {1}}, 0.1, 3000);
            cr_expect(result.status == SB_OK && !isfinite(result.end.x[0]), "%s, %s: %s at x = %g", method->name,
                      precision_name(precision), sb_status_text(result.status), result.end.x[0]);
        }
    }
}

/* Each particle pulls the other along x with a force of 1, whatever their distance. */
static void mutual_pull(const sb_force_batch *batch)
{
    for (int axis = 0; axis < 3; axis++)
        for (size_t i = 0; i < 2; i++)
            ((double *)batch->a[axis])[i] = axis == 0 ? (i == 0 ? 1 : -1) : 0;
}

Test(walls_locate, coupled_particles_bounce_and_rest_each_on_its_own)
{
    const sb_force force = {.kind = SB_FORCE_CALLBACK, .accelerate = mutual_pull, .coupled = true};
    const sb_state starts[] = {{{0.5, 0.5}, {0, 0.25}}, {{0, 0.5}, {0, -0.5}}};
    const sb_state ends[] = {{{0.625, 0.875}, {-0.5, 0.25}}, {{0, 0.25}, {0, 0.5}}};
    FOR_EACH_METHOD (method) {
        if (!exact_under_constant_force(method))
            continue;
        sb_stepper_def def = def_of(method, force);
        def.walls = (sb_walls){{0, 0, -1}, {1, 1, 1}, 1, 1e-6, SB_IMPACT_LOCATE};
        sb_particles particles = particles_from(starts, 2, SB_F64);
        advance(&def, &particles, 0.3, 5);
        for (size_t i = 0; i < 2; i++)
            EXPECT_NEAR(state_distance(sb_particles_get(&particles, i), ends[i]), 0, 1e-13, method->name);
        sb_particles_free(&particles);
    }
}
