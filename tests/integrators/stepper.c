/* The life of a stepper, and of the particles that it moves. */
#include <pthread.h>

#include "support.h"

SUITE(stepper);

Test(stepper, an_invalid_step_moves_nothing)
{
    const sb_stepper_def def = def_of(sb_method_find("euler"), gravity(-8));
    sb_particles particles = random_particles(5, SB_F64, 1);
    sb_particles start = random_particles(5, SB_F64, 1);
    sb_stepper *stepper = make_stepper(&def, &particles);
    const double lengths[] = {0, -0.1, NAN, HUGE_VAL};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        cr_expect_eq(sb_stepper_step(stepper, 0, lengths[i]), SB_INVALID);
        cr_expect_eq(sb_stepper_advance(stepper, lengths[i], 0, 1), SB_INVALID);
    }
    cr_expect_eq(sb_stepper_step(stepper, NAN, 0.1), SB_INVALID);
    cr_expect_eq(sb_stepper_advance(stepper, 0.1, 0, 0), SB_OK);
    cr_expect(same_bits(&particles, &start));
    sb_stepper_destroy(stepper);
    sb_particles_free(&particles);
    sb_particles_free(&start);
}

Test(stepper, the_report_says_what_runs)
{
    sb_particles particles = random_particles(5, SB_F64, 1);
    const sb_force formula = formula_force("-x", NULL, NULL);
    sb_stepper_def def = sb_default_stepper_def();
    const sb_isa chosen = advance(&def, &particles, 0.1, 1).isa;
    sb_isa widest = SB_ISA_AUTO;
    FOR_EACH_ISA (isa) {
        def.isa = widest = isa;
        def.force = gravity(0);
        const sb_stepper_report report = advance(&def, &particles, 0.1, 1);
        cr_expect(report.isa == isa && report.fused && report.threads == 1 && report.contacts == 0);
        def.force = formula;
        cr_expect_not(advance(&def, &particles, 0.1, 1).fused);
    }
    cr_expect_eq(chosen, widest);
    free_formula_force(formula);
    sb_particles_free(&particles);
}

static void note_time(const sb_force_batch *batch)
{
    *(double *)batch->force->user = batch->t;
    for (int axis = 0; axis < 3; axis++)
        *(double *)batch->a[axis] = 0;
}

Test(stepper, time_is_a_product_and_not_a_sum)
{
    double last = 0;
    const sb_stepper_def def =
        def_of(sb_method_find("euler"), (sb_force){SB_FORCE_CALLBACK, .accelerate = note_time, .user = &last});
    fly(&def, (sb_state){0}, 0.3, 1001);
    cr_expect_eq(last, 1000 * 0.3);
}

Test(stepper, a_run_may_be_taken_in_pieces)
{
    FOR_EACH_METHOD (method) {
        const sb_stepper_def def = def_of(method, busy_force(SB_FORCE_SPRING));
        sb_particles whole = random_particles(9, SB_F64, 1);
        sb_particles pieces = random_particles(9, SB_F64, 1);
        advance(&def, &whole, 0.1, 8);
        sb_stepper *stepper = make_stepper(&def, &pieces);
        cr_expect_eq(sb_stepper_advance(stepper, 0.1, 0, 3), SB_OK);
        cr_expect_eq(sb_stepper_step(stepper, 3 * 0.1, 0.1), SB_OK);
        cr_expect_eq(sb_stepper_advance(stepper, 0.1, 4, 4), SB_OK);
        cr_expect(same_bits(&whole, &pieces), "%s", method->name);
        sb_stepper_destroy(stepper);
        sb_particles_free(&whole);
        sb_particles_free(&pieces);
    }
}

Test(stepper, after_a_restart_or_a_new_parameter_it_steps_as_a_new_one_would)
{
    const sb_state moved = {{3, 2, 1}, {-1, 0, 1}};
    FOR_EACH_METHOD (method) {
        sb_stepper_def def = def_of(method, busy_force(SB_FORCE_CENTRAL));
        sb_particles particle = random_particles(1, SB_F64, 1);
        sb_stepper *stepper = make_stepper(&def, &particle);
        cr_expect_eq(sb_stepper_step(stepper, 0, 0.1), SB_OK);

        sb_particles_set(&particle, 0, moved);
        sb_stepper_restart(stepper);
        cr_expect_eq(sb_stepper_step(stepper, 0, 0.1), SB_OK);
        const sb_state middle = sb_particles_get(&particle, 0);
        cr_expect_eq(state_distance(middle, fly(&def, moved, 0.1, 1)), 0, "%s", method->name);

        def.force.value[SB_MU] = 5;
        cr_expect_eq(sb_stepper_set_parameter(stepper, SB_MU, 5), SB_OK);
        cr_expect_eq(sb_stepper_set_parameter(stepper, -1, 5), SB_INVALID);
        cr_expect_eq(sb_stepper_set_parameter(stepper, SB_MAX_PARAMETERS, 5), SB_INVALID);
        cr_expect_eq(sb_stepper_step(stepper, 0, 0.1), SB_OK);
        cr_expect_eq(state_distance(sb_particles_get(&particle, 0), fly(&def, middle, 0.1, 1)), 0, "%s", method->name);

        cr_expect_null(sb_stepper_carried(stepper, -1));
        cr_expect_null(sb_stepper_carried(stepper, method->carried));
        sb_stepper_destroy(stepper);
        sb_particles_free(&particle);
    }
}

Test(stepper, only_the_first_particles_move_after_set_count)
{
    const sb_stepper_def def = def_of(sb_method_find("verlet"), busy_force(SB_FORCE_CENTRAL));
    sb_particles particles = random_particles(100, SB_F64, 1);
    sb_stepper *stepper = make_stepper(&def, &particles);
    cr_expect_eq(sb_stepper_set_count(stepper, 101), SB_INVALID);
    const size_t counts[] = {0, 37, 100};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        cr_expect_eq(sb_stepper_set_count(stepper, counts[i]), SB_OK);
        cr_expect_eq(sb_stepper_step(stepper, 0, 0.1), SB_OK);
    }
    uint64_t seed = 1;
    for (size_t i = 0; i < 100; i++) {
        const sb_state expected = fly(&def, random_state(&seed), 0.1, i < 37 ? 2 : 1);
        cr_expect_eq(state_distance(sb_particles_get(&particles, i), expected), 0, "particle %zu", i);
    }
    sb_stepper_destroy(stepper);
    sb_particles_free(&particles);
}

static void pull_to_the_centre_of_mass(const sb_force_batch *batch)
{
    for (int axis = 0; axis < 3; axis++) {
        const double *x = batch->at.x[axis];
        double centre = 0;
        for (size_t i = 0; i < batch->at.count; i++)
            centre += x[i] / batch->at.count;
        for (size_t i = 0; i < batch->at.count; i++)
            ((double *)batch->a[axis])[i] = centre - x[i];
    }
}

/* With the centre of mass at rest at the origin, and only then, each particle hangs on a spring. */
Test(stepper, a_coupled_force_sees_all_particles_at_once)
{
    const sb_force force = {.kind = SB_FORCE_CALLBACK, .accelerate = pull_to_the_centre_of_mass, .coupled = true};
    FOR_EACH_METHOD (method) {
        const size_t count = method->flags & SB_METHOD_IMPLICIT ? 10 : 600;
        sb_stepper_def def = def_of(method, force);
        def.mode = SB_MODE_BATCH;
        sb_particles particles;
        cr_assert_eq(sb_particles_alloc(&particles, count, SB_F64), SB_OK);
        for (size_t i = 0; i < count; i++)
            sb_particles_set(&particles, i, (sb_state){.x = {i < count / 2 ? 1 : -1}});
        sb_stepper *stepper = make_stepper(&def, &particles);
        cr_expect_eq(sb_stepper_set_count(stepper, count - 1), SB_UNSUPPORTED);
        cr_expect_eq(sb_stepper_advance(stepper, 0.1, 0, 5), SB_OK);

        def.force = (sb_force){.kind = SB_FORCE_SPRING, .value[SB_K] = 1};
        EXPECT_NEAR(state_distance(sb_particles_get(&particles, count - 1), fly(&def, (sb_state){.x = {-1}}, 0.1, 5)),
                    0, 1e-13, method->name);
        sb_stepper_destroy(stepper);
        sb_particles_free(&particles);
    }
}

static void *run_for_a_while(void *stepper)
{
    return sb_stepper_advance(stepper, 0.01, 0, 300) == SB_OK ? stepper : NULL;
}

/* They share a method and a formula, which is all that they may share. */
Test(stepper, two_threads_step_two_systems)
{
    sb_stepper_def def = def_of(sb_method_find("rk4"), formula_force("-x*speed", "-8", "sin(t) - z"));
    def.walls.min[1] = 0;
    sb_particles particles[2];
    sb_stepper *steppers[2];
    pthread_t threads[2];
    for (int i = 0; i < 2; i++) {
        particles[i] = random_particles(200, SB_F64, i);
        steppers[i] = make_stepper(&def, &particles[i]);
        cr_assert_eq(pthread_create(&threads[i], NULL, run_for_a_while, steppers[i]), 0);
    }
    for (int i = 0; i < 2; i++) {
        sb_particles alone = random_particles(200, SB_F64, i);
        advance(&def, &alone, 0.01, 300);
        void *finished = NULL;
        cr_assert_eq(pthread_join(threads[i], &finished), 0);
        cr_expect(finished && same_bits(&particles[i], &alone));
        sb_stepper_destroy(steppers[i]);
        sb_particles_free(&particles[i]);
        sb_particles_free(&alone);
    }
    free_formula_force(def.force);
}

Test(stepper, particles_start_zeroed_and_round_to_their_precision)
{
    sb_particles particles;
    cr_expect_eq(sb_particles_alloc(&particles, 1, 99), SB_INVALID);
    cr_expect_eq(sb_particles_alloc(&particles, SIZE_MAX, SB_F64), SB_NO_MEMORY);
    cr_assert_eq(sb_particles_alloc(&particles, 1500, SB_F32), SB_OK);
    sb_particles_set(&particles, 1498, (sb_state){{0.1, 2, 3}, {4, 5, 6}});
    cr_expect_eq(state_distance(sb_particles_get(&particles, 1498), (sb_state){{0.1F, 2, 3}, {4, 5, 6}}), 0);
    cr_expect_eq(state_distance(sb_particles_get(&particles, 1499), (sb_state){0}), 0);
    sb_particles_free(&particles);
    cr_expect(particles.count == 0 && !particles.x[0]);
    sb_particles_free(&particles);
}

/* From rest under a = -8, position Verlet starts with the move d = h^2 * 8/2, and each step adds -8 h^2 to it. */
Test(stepper, a_frame_keeps_the_carried_values_that_a_step_makes_anew)
{
    const sb_stepper_def def = def_of(sb_method_find("stormer"), gravity(-8));
    for (int is_frame = 0; is_frame < 2; is_frame++) {
        sb_particles particles = particles_from(&(sb_state){{0}, {0}}, 1, SB_F64);
        sb_stepper *stepper = make_stepper(&def, &particles);
        cr_expect_eq(sb_stepper_step_frame(stepper, 0, 0), SB_INVALID);
        cr_expect_eq(sb_stepper_step_frame(stepper, 0, 1), SB_OK);
        cr_expect_eq((is_frame ? sb_stepper_step_frame : sb_stepper_step)(stepper, 1, 3), SB_OK);
        cr_expect_eq(sb_particles_get(&particles, 0).x[1], is_frame ? -4 + (-4 - 8 * 9) : -8 * 16 / 2);
        sb_stepper_destroy(stepper);
        sb_particles_free(&particles);
    }
}
