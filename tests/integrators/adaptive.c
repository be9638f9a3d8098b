/* Solvers, interpreted. tests/analysis/compiler.c holds their kernels to these bits. */
#include <stdlib.h>

#include <stepbench/adaptive.h>

#include "support.h"

SUITE(adaptive);

static const double PI = 3.14159265358979323846;
static const char *const methods[] = {"bs3", "dopri5", "tsit5", "dop853", "radau5"};

static sb_tolerance tolerance_of(double rtol)
{
    sb_tolerance tolerance = sb_default_tolerance();
    tolerance.rtol = tolerance.atol = rtol;
    return tolerance;
}

static sb_solver *make_solver(const sb_stepper_def *def, sb_tolerance tolerance, const sb_particles *particles)
{
    sb_solver *solver = NULL;
    cr_assert_eq(sb_solver_create(def, &tolerance, particles, &solver), SB_OK, "%s", def->method->name);
    return solver;
}

typedef struct solved {
    sb_solver_report report;
    sb_state end;
} solved;

static solved solve_in(const sb_stepper_def *def, sb_tolerance tolerance, sb_precision precision, sb_state start,
                       double t)
{
    sb_particles particle = particles_from(&start, 1, precision);
    sb_solver *solver = make_solver(def, tolerance, &particle);
    const sb_status status = sb_solver_advance(solver, t);
    const solved run = {sb_solver_get_report(solver, 0), sb_particles_get(&particle, 0)};
    cr_expect_eq(status, run.report.status);
    sb_solver_destroy(solver);
    sb_particles_free(&particle);
    return run;
}

static solved solve(const sb_stepper_def *def, double rtol, sb_state start, double t)
{
    const solved run = solve_in(def, tolerance_of(rtol), SB_F64, start, t);
    cr_expect(run.report.status == SB_OK && run.report.t == t, "%s: status %d at %g", def->method->name,
              run.report.status, run.report.t);
    return run;
}

/* With mu = 1 and a semi-major axis of 1, it is back here after 2 pi. */
static sb_state near_pass(double eccentricity)
{
    return (sb_state){{1 - eccentricity}, {0, sqrt((1 + eccentricity) / (1 - eccentricity))}};
}

static const sb_force sun = {.kind = SB_FORCE_CENTRAL, .value[SB_MU] = 1};

Test(adaptive, an_orbit_closes_ever_better_as_the_tolerance_shrinks)
{
    for (size_t i = 0; i < COUNT_OF(methods); i++) {
        const sb_stepper_def def = def_of(sb_method_find(methods[i]), sun);
        for (double rtol = 1e-6; rtol > 1e-11; rtol /= 100)
            EXPECT_NEAR(state_distance(solve(&def, rtol, near_pass(0.6), 2 * PI).end, near_pass(0.6)), 0, 2000 * rtol,
                        methods[i]);
        const solved single = solve_in(&def, tolerance_of(1e-6), SB_F32, near_pass(0.6), 2 * PI);
        cr_expect_eq(single.report.status, SB_OK);
        EXPECT_NEAR(state_distance(single.end, near_pass(0.6)), 0, 5e-3, methods[i]);
    }
}

static uint64_t calls;

static void count_pulls(const sb_force_batch *batch)
{
    calls += batch->at.count;
    for (size_t i = 0; i < batch->at.count; i++) {
        const sb_state s = sb_particles_get(&batch->at, i);
        const double inverse = 1 / (s.x[0] * s.x[0] + s.x[1] * s.x[1] + s.x[2] * s.x[2]);
        for (int axis = 0; axis < 3; axis++)
            ((double *)batch->a[axis])[i] = -1 * inverse * sqrt(inverse) * s.x[axis];
    }
}

/* The first step takes two evaluations to choose. Each attempt then reuses the last stage of the one before. */
Test(adaptive, the_counts_are_those_that_a_callback_sees)
{
    const uint64_t per_attempt[] = {3, 6, 6, 12};
    for (size_t i = 0; i < COUNT_OF(methods); i++) {
        sb_stepper_def def =
            def_of(sb_method_find(methods[i]), (sb_force){.kind = SB_FORCE_CALLBACK, .accelerate = count_pulls});
        calls = 0;
        const solved run = solve(&def, 1e-5, near_pass(0.9), 2 * PI);
        cr_expect_eq(run.report.evaluations, calls, "%s", methods[i]);
        if (i == COUNT_OF(per_attempt))
            continue;
        cr_expect_eq(calls, 2 + per_attempt[i] * (run.report.steps + run.report.rejected), "%s", methods[i]);
        def.force = sun;
        cr_expect_eq(state_distance(solve(&def, 1e-5, near_pass(0.9), 2 * PI).end, run.end), 0, "%s", methods[i]);
    }
}

/* Particle 5 starts at the centre, and particle 9 falls into it. */
static sb_state one_of_many(size_t i)
{
    return i == 5 ? (sb_state){0} : i == 9 ? (sb_state){.x = {1}} : near_pass((double)(i * 37 % 90) / 100);
}

static void expect_as_if_alone(sb_stepper_def def, sb_precision precision)
{
    enum { COUNT = 139 };
    sb_particles particles = random_particles(COUNT, precision, 1);
    sb_particles own = random_particles(COUNT, precision, 2);
    for (size_t i = 0; i < COUNT; i++)
        sb_particles_set(&particles, i, one_of_many(i));
    def.force.each[SB_MU] = own.x[0];
    const sb_tolerance tolerance = tolerance_of(1e-4);
    sb_solver *solver = make_solver(&def, tolerance, &particles);
    cr_expect_eq(sb_solver_advance(solver, 3), SB_STEP_VANISHED);

    def.force.each[SB_MU] = NULL;
    def.isa = SB_ISA_SCALAR;
    for (size_t i = 0; i < COUNT; i += 1 + 4 * (i > 10)) {
        def.force.value[SB_MU] = sb_particles_get(&own, i).x[0];
        const solved alone = solve_in(&def, tolerance, precision, one_of_many(i), 3);
        const sb_solver_report report = sb_solver_get_report(solver, i);
        cr_expect(state_distance(sb_particles_get(&particles, i), alone.end) == 0 && report.t == alone.report.t &&
                      report.steps == alone.report.steps && report.rejected == alone.report.rejected &&
                      report.evaluations == alone.report.evaluations && report.status == alone.report.status,
                  "%s, particle %zu", def.method->name, i);
        cr_expect(i == 5 ? report.status != SB_OK : i == 9 || report.status == SB_OK, "particle %zu", i);
    }
    sb_solver_destroy(solver);
    sb_particles_free(&particles);
    sb_particles_free(&own);
}

Test(adaptive, a_particle_fares_as_it_would_alone_even_beside_ones_that_fail)
{
    FOR_EACH_ISA (isa) {
        sb_stepper_def def = def_of(sb_method_find(isa % 2 ? "dop853" : "tsit5"), sun);
        def.isa = isa;
        FOR_EACH_PRECISION (precision)
            expect_as_if_alone(def, precision);
    }
    sb_stepper_def def = def_of(sb_method_find("dopri5"), sun);
    sb_stepper *probe = NULL;
    def.threads = 2;
    if (sb_stepper_create(&def, &(sb_particles){0}, &probe) == SB_OK)
        expect_as_if_alone(def, SB_F64);
    sb_stepper_destroy(probe);
}

/* From rest at distance 1, the fall takes pi/sqrt(8). */
Test(adaptive, a_run_that_cannot_go_on_says_when_and_why)
{
    sb_stepper_def def = def_of(sb_method_find("dopri5"), sun);
    solved run = solve_in(&def, tolerance_of(1e-10), SB_F64, (sb_state){.x = {1}}, 2);
    cr_expect_eq(run.report.status, SB_STEP_VANISHED);
    EXPECT_NEAR(run.report.t, PI / sqrt(8), 1e-8, "the fall");

    sb_tolerance few = tolerance_of(1e-9);
    few.max_steps = 1700;
    run = solve_in(&def, few, SB_F64, near_pass(0.2), 1e4);
    cr_expect(run.report.status == SB_TOO_MANY_STEPS && run.report.steps + run.report.rejected == 1700);
}

/* v relaxes onto cos t in a microsecond, and then lags it by sin(t)/1e6. */
Test(adaptive, stiffness_stops_an_explicit_method_soon_and_costs_radau_nothing)
{
    sb_stepper_def def = def_of(NULL, formula_force("1e6*(cos(t) - vx)", NULL, NULL));
    for (size_t i = 0; i < COUNT_OF(methods) - 1; i++) {
        def.method = sb_method_find(methods[i]);
        const solved run = solve_in(&def, tolerance_of(1e-5), SB_F64, (sb_state){0}, 10);
        cr_expect(run.report.status == SB_STIFF && run.report.steps < 3000, "%s", methods[i]);
    }
    def.method = sb_method_find("radau5");
    const solved run = solve(&def, 1e-8, (sb_state){0}, 10);
    EXPECT_NEAR(run.end.v[0], cos(10) + sin(10) / 1e6, 1e-7, "v");
    EXPECT_NEAR(run.end.x[0], sin(10) - cos(10) / 1e6, 1e-7, "x");
    cr_expect_lt(run.report.steps, 300);
    free_formula_force(def.force);
}

/* Nothing happens until t = 50, so the steps have grown long. The push lasts for 0.01. */
Test(adaptive, a_known_jump_is_not_leapt_over)
{
    sb_stepper_def def = def_of(NULL, formula_force("if(t > 50, 100, 0)*(t < 50.01)", "sign(t - 0)", NULL));
    for (size_t i = 0; i < COUNT_OF(methods); i++) {
        def.method = sb_method_find(methods[i]);
        const solved run = solve(&def, 1e-6, (sb_state){0}, 80);
        EXPECT_NEAR(run.end.x[0], 0.005 + 29.99, 1e-8, methods[i]);
        EXPECT_NEAR(run.end.x[1], 3200, 1e-8, methods[i]);
    }
    free_formula_force(def.force);
}

/* From 5 m under g = 10, the ball lands at t = 1 with 10 m/s. The next flight lasts 1 s, and all of them 2 s. */
Test(adaptive, a_ball_bounces_and_comes_to_rest)
{
    for (size_t i = 0; i < COUNT_OF(methods); i++) {
        sb_stepper_def def = def_of(sb_method_find(methods[i]), gravity(-10));
        def.walls.min[1] = 0;
        def.walls.restitution = 0.5;
        const sb_state start = {{0, 5}, {2}};
        EXPECT_NEAR(state_distance(solve(&def, 1e-8, start, 1.5).end, (sb_state){{3, 1.25}, {2}}), 0, 1e-9, methods[i]);
        const solved run = solve(&def, 1e-8, start, 1000);
        cr_expect(run.end.x[1] == 0 && run.end.v[1] == 0 && run.report.steps < 200, "%s", methods[i]);
    }
}

/* The force -cos t holds the ball down until pi/2. From then on y = cos t + t - pi/2. */
Test(adaptive, a_resting_particle_leaves_when_the_force_lets_go)
{
    sb_stepper_def def = def_of(NULL, formula_force(NULL, "-cos(t)", NULL));
    def.walls.min[1] = 0;
    for (size_t i = 0; i < COUNT_OF(methods); i++) {
        def.method = sb_method_find(methods[i]);
        EXPECT_NEAR(solve(&def, 1e-9, (sb_state){0}, 7).end.x[1], cos(7) + 7 - PI / 2, 1e-6, methods[i]);
    }
    free_formula_force(def.force);
}

static void pull_together(const sb_force_batch *batch)
{
    for (int axis = 0; axis < 3; axis++)
        for (size_t i = 0; i < 2; i++)
            ((double *)batch->a[axis])[i] =
                2 * (((double *)batch->at.x[axis])[1 - i] - ((double *)batch->at.x[axis])[i]);
}

Test(adaptive, coupled_particles_share_their_steps)
{
    for (size_t i = 0; i < COUNT_OF(methods); i++) {
        const sb_stepper_def def =
            def_of(sb_method_find(methods[i]),
                   (sb_force){.kind = SB_FORCE_CALLBACK, .accelerate = pull_together, .coupled = true});
        sb_particles pair = particles_from((sb_state[]){{.x = {1}}, {.x = {3}}}, 2, SB_F64);
        sb_solver *solver = make_solver(&def, tolerance_of(1e-9), &pair);
        cr_assert(sb_solver_advance(solver, 1) == SB_OK && sb_solver_advance(solver, 4) == SB_OK);
        EXPECT_NEAR(sb_particles_get(&pair, 1).x[0], 2 + cos(8), 1e-6, methods[i]);
        cr_expect(sb_solver_get_report(solver, 1).steps == sb_solver_get_report(solver, 0).steps &&
                  sb_solver_get_report(solver, 1).t == 4);
        sb_solver_destroy(solver);
        sb_particles_free(&pair);
    }
}

Test(adaptive, a_restart_sets_the_clock_and_forgets_the_counts)
{
    const sb_stepper_def def = def_of(sb_method_find("bs3"), formula_force("t", NULL, NULL));
    sb_particles particles = particles_from((sb_state[]){{.x = {0}}, {.x = {1}}, {.x = {2}}}, 3, SB_F64);
    sb_solver *solver = make_solver(&def, sb_default_tolerance(), &particles);
    cr_assert_eq(sb_solver_advance(solver, 2), SB_OK);
    sb_solver_restart(solver, 10);
    cr_expect(sb_solver_advance(solver, 9) == SB_OK && sb_solver_get_report(solver, 2).steps == 0);
    cr_assert_eq(sb_solver_advance(solver, 12), SB_OK);
    EXPECT_NEAR(sb_particles_get(&particles, 2).v[0], 2 + (144 - 100) / 2.0, 1e-12, "v");
    sb_solver_destroy(solver);
    sb_particles_free(&particles);
    free_formula_force(def.force);
}

Test(adaptive, an_implicit_tableau_with_second_weights_adapts)
{
    sb_method *trapezoid;
    cr_assert_eq(sb_method_create("[tableau]\na2 = 1/2, 1/2\nb = 1/2, 1/2\nembedded = 0, 1", "t", &trapezoid, NULL),
                 SB_OK);
    const sb_stepper_def def = def_of(trapezoid, (sb_force){.kind = SB_FORCE_SPRING, .value[SB_K] = 1});
    EXPECT_NEAR(solve(&def, 1e-5, (sb_state){.x = {1}}, 3).end.x[0], cos(3), 1e-4, "x");
    sb_method_destroy(trapezoid);
}

Test(adaptive, what_cannot_adapt_is_refused)
{
    sb_particles particles = random_particles(2, SB_F32, 1);
    sb_stepper_def def = def_of(sb_method_find("dopri5"), sun);
    sb_tolerance tolerance = tolerance_of(1e-8);
    sb_solver *solver;
    cr_expect_eq(sb_solver_create(&def, &tolerance, &particles, &solver), SB_INVALID);
    tolerance = sb_default_tolerance();
    def.snap = 1;
    cr_expect_eq(sb_solver_create(&def, &tolerance, &particles, &solver), SB_UNSUPPORTED);
    FOR_EACH_METHOD (method) {
        bool listed = false;
        for (size_t i = 0; i < COUNT_OF(methods); i++)
            listed |= strcmp(method->name, methods[i]) == 0;
        cr_expect_eq(sb_method_adapts(method), listed, "%s", method->name);
    }
    sb_particles_free(&particles);
}
