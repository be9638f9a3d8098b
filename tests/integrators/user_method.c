/* Methods written against the vtable, as a plug-in's are. */
#include <stdlib.h>

#include "support.h"

SUITE(user_method);

static sb_status remember_previous_position(const sb_step *step)
{
    step->accelerate(step, step->t, 0, &step->particles, step->scratch);
    for (int axis = 0; axis < 3; axis++) {
        const double *x = step->particles.x[axis], *v = step->particles.v[axis], *a = step->scratch[axis];
        double *previous = step->carried[axis];
        for (size_t i = 0; i < step->particles.count; i++)
            previous[i] = x[i] - step->h * v[i] + step->h * step->h * a[i] / 2;
    }
    return SB_OK;
}

static sb_status step_from_two_positions(const sb_step *step)
{
    const double h = step->h;
    step->accelerate(step, step->t, 0, &step->particles, step->scratch);
    for (int axis = 0; axis < 3; axis++) {
        double *x = step->particles.x[axis], *v = step->particles.v[axis], *previous = step->carried[axis];
        const double *a = step->scratch[axis];
        for (size_t i = 0; i < step->particles.count; i++) {
            const double move = x[i] - previous[i] + h * h * a[i];
            previous[i] = x[i];
            x[i] += move;
            v[i] = move / h + h * a[i] / 2;
        }
    }
    return SB_OK;
}

/* Exact under a constant force, provided that its previous position suits the step's length. */
static const sb_method position_verlet = {
    .name = "position-verlet",
    .carried = 3,
    .scratch = 3,
    .start = remember_previous_position,
    .step = step_from_two_positions,
};

Test(user_method, carried_values_last_across_steps_and_tiles)
{
    enum { COUNT = 600 };
    for (sb_mode mode = SB_MODE_FRAME; mode <= SB_MODE_BATCH; mode++) {
        sb_stepper_def def = def_of(&position_verlet, gravity(-2));
        def.mode = mode;
        sb_particles particles = random_particles(COUNT, SB_F64, 8);
        const sb_stepper_report report = advance(&def, &particles, 0.1, 10);
        cr_expect(report.evaluations == 11 * COUNT && report.isa == SB_ISA_SCALAR && !report.fused);
        uint64_t seed = 8;
        for (size_t i = 0; i < COUNT; i++) {
            const sb_state start = random_state(&seed);
            EXPECT_NEAR(sb_particles_get(&particles, i).x[1], start.x[1] + start.v[1] - 1, 1e-13, "height");
        }
        sb_particles_free(&particles);
    }
}

Test(user_method, a_new_step_length_starts_it_anew)
{
    const sb_stepper_def def = def_of(&position_verlet, gravity(-2));
    sb_particles particle = particles_from(&(sb_state){.v = {0, 3}}, 1, SB_F64);
    sb_stepper *stepper = make_stepper(&def, &particle);
    cr_assert_eq(sb_stepper_advance(stepper, 0.3, 0, 3), SB_OK);
    cr_assert_eq(sb_stepper_step(stepper, 0.9, 0.1), SB_OK);
    EXPECT_NEAR(sb_particles_get(&particle, 0).x[1], 2, 1e-14, "height");
    EXPECT_NEAR(*(double *)sb_stepper_carried(stepper, 1), 2.7 - 0.81, 1e-14, "previous height");
    sb_stepper_destroy(stepper);
    sb_particles_free(&particle);
}

Test(user_method, it_meets_walls_as_a_built_in_method_does)
{
    FOR_EACH_IMPACT (impact) {
        for (double floor = 0; floor < 200; floor += 100) {
            /* The last runs go on until the ball has stopped bouncing. */
            for (uint64_t steps = 20; steps <= 500; steps *= 5) {
                sb_stepper_def def =
                    def_of(sb_method_find("velocity-verlet"), gravity(-8.137)); /* no step ends on the floor */
                def.walls.min[1] = floor;
                def.walls.restitution = 0.7;
                def.walls.impact = impact;
                const sb_state start = {{1, floor + 1}, {2}};
                const sb_state expected = fly(&def, start, 0.07, steps);
                def.method = &position_verlet;
                /* Its velocity is a difference of positions, which loses digits in the shortest hops. */
                EXPECT_NEAR(state_distance(fly(&def, start, 0.07, steps), expected), 0, steps == 20 ? 1e-10 : 1e-5,
                            "position Verlet");
            }
        }
    }
}

static sb_status fail_after_time_one(const sb_step *step)
{
    ++*(int *)step->workspace;
    return step->t > 1 ? SB_FAILED : SB_OK;
}

static void *lend_counter(const sb_method *method, size_t coupled_count)
{
    cr_expect_eq(coupled_count, 1);
    return (void *)method->user;
}

static void negate_counter(void *workspace)
{
    *(int *)workspace *= -1;
}

Test(user_method, its_failure_stops_the_stepper_and_its_workspace_is_destroyed)
{
    int calls = 0;
    const sb_method failing = {.name = "failing",
                               .step = fail_after_time_one,
                               .create = lend_counter,
                               .destroy = negate_counter,
                               .user = &calls};
    const sb_stepper_def def = def_of(&failing, gravity(0));
    cr_expect_eq(try_to_fly(&def, SB_F64, (sb_state){0}, 0.3, 100).status, SB_FAILED);
    cr_expect_eq(calls, -5);
}

Test(user_method, what_it_cannot_do_is_refused)
{
    const sb_method without_memory = {.name = "greedy", .step = fail_after_time_one, .create = lend_counter};
    sb_stepper_def def = def_of(&without_memory, gravity(0));
    sb_stepper *stepper = NULL;
    cr_expect_eq(sb_stepper_create(&def, &(sb_particles){0}, &stepper), SB_NO_MEMORY);
    def.method = &position_verlet;
    cr_expect_eq(sb_stepper_create(&def, &(sb_particles){.precision = SB_F32}, &stepper), SB_UNSUPPORTED);
    cr_expect_null(stepper);
}
