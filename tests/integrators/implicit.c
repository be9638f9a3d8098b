/* Newton's method behind the implicit methods. */
#include <complex.h>

#include "integrators/internal/integrator.h"
#include "support.h"

SUITE(implicit);

#define FOR_EACH_IMPLICIT_METHOD(method) \
    FOR_EACH_METHOD (method)             \
        if (method->flags & SB_METHOD_IMPLICIT)

static sb_force spring(double k, double c)
{
    return (sb_force){.kind = SB_FORCE_SPRING, .value = {[SB_K] = k, [SB_C] = c}};
}

/* On x'' = -k x - c v a step multiplies each mode by R(h lambda), where R is a Pade approximant of exp. This is its
 * numerator if `own` is that one's degree, and with -z its denominator (Hairer and Wanner II, theorem IV.3.11). */
static long double complex pade(int own, int other, long double complex z)
{
    long double complex sum = 0;
    long double complex term = 1;
    for (int j = 0; j <= own; j++) {
        sum += term;
        term *= j < own ? z * (own - j) / ((own + other - j) * (j + 1)) : 0;
    }
    return sum;
}

/* The two degrees add up to the order, and differ by at most one. The spring must not be critically damped. */
static sb_state solved_by_hand(const sb_method *method, sb_state s, double k, double c, double h)
{
    const int top = method->order / 2;
    const int bottom = method->order - top;
    const long double complex fast = -c / 2.0L - csqrtl(c * c / 4.0L - k);
    const long double complex rates[] = {fast, k / fast};
    sb_state end = {0};
    for (int axis = 0; axis < 3; axis++) {
        long double complex x = 0;
        long double complex v = 0;
        for (int i = 0; i < 2; i++) {
            const long double complex mode = (s.v[axis] - rates[1 - i] * s.x[axis]) / (rates[i] - rates[1 - i]) *
                                             pade(top, bottom, h * rates[i]) / pade(bottom, top, -h * rates[i]);
            x += mode;
            v += mode * rates[i];
        }
        end.x[axis] = creall(x);
        end.v[axis] = creall(v);
    }
    return end;
}

Test(implicit, stiff_springs_are_solved_to_round_off)
{
    const double h = 0.125;
    const double springs[][2] = {{1, 0}, {3e4, 0}, {1e5, 2e3}, {2, 1e5}, {1e10, 50}};
    const sb_state start = {{1, -0.5, 0}, {0, 2, 0.25}};
    FOR_EACH_IMPLICIT_METHOD (method) {
        FOR_EACH_PRECISION (precision) {
            for (size_t i = 0; i < COUNT_OF(springs); i++) {
                const sb_stepper_def def = def_of(method, spring(springs[i][0], springs[i][1]));
                const flight result = try_to_fly(&def, precision, start, h, 1);
                const sb_state expected = solved_by_hand(method, start, springs[i][0], springs[i][1], h);
                const double miss = state_distance(result.end, expected);
                /* A velocity is known no better than a position over h. */
                cr_expect(result.status == SB_OK && miss <= 16 * epsilon_of(precision) / h,
                          "%s, %s, spring %zu: %s, off by %g", method->name, precision_name(precision), i,
                          sb_status_text(result.status), miss);
            }
        }
    }
}

Test(implicit, a_damped_spring_decays_through_the_subnormal_numbers)
{
    FOR_EACH_IMPLICIT_METHOD (method) {
        FOR_EACH_PRECISION (precision) {
            for (double k = 90; k < 3000; k *= 3) {
                const sb_stepper_def def = def_of(method, spring(k, 17));
                const double tiny = precision == SB_F64 ? DBL_MIN : FLT_MIN;
                const sb_state start = {{1e3 * tiny, -3e2 * tiny}, {0, 2e2 * tiny}};
                const flight result = try_to_fly(&def, precision, start, 0.1, 500);
                cr_expect_eq(result.status, SB_OK, "%s, %s, k = %g", method->name, precision_name(precision), k);
                EXPECT_NEAR(result.end.x[0], 0, tiny, method->name);
            }
        }
    }
}

/* At rest the force is the rounding left from terms that cancel, and no equation can be solved better than that. */
Test(implicit, a_hanging_weight_settles)
{
    const struct {
        const char *force;
        double rest;
    } cases[] = {
        {"-9.8 - 400*x - 15*vx", -0.0245}, {"-9.8 - 400*(x - 0.0245) - 15*vx", 0}, {"90*(1 - exp(x)) - 15*vx", 0}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const sb_force force = formula_force(cases[i].force, NULL, NULL);
        FOR_EACH_IMPLICIT_METHOD (method) {
            FOR_EACH_PRECISION (precision) {
                const sb_stepper_def def = def_of(method, force);
                const flight result = try_to_fly(&def, precision, (sb_state){.x = {0.5}}, 0.05, 400);
                cr_expect_eq(result.status, SB_OK, "%s, %s, %s", method->name, precision_name(precision),
                             cases[i].force);
                EXPECT_NEAR(result.end.x[0], cases[i].rest, 8 * epsilon_of(precision), method->name);
            }
        }
        free_formula_force(force);
    }
}

Test(implicit, a_stiff_nonlinear_equation_is_satisfied)
{
    const sb_force force = formula_force("-5000*x^3 - 40*vx*abs(vx)", NULL, NULL);
    const sb_stepper_def def = def_of(sb_method_find("backward-euler"), force);
    uint64_t seed = 6;
    for (int trial = 0; trial < 50; trial++) {
        const sb_state start = {{random_between(&seed, -3, 3)}, {random_between(&seed, -50, 50)}};
        const sb_state end = fly(&def, start, 0.2, 1);
        const double x = end.x[0], v = end.v[0];
        const double stiffness = 1 + 0.2 * (0.2 * 15000 * x * x + 80 * fabs(v)); /* of the residual, against v */
        EXPECT_NEAR(x, start.x[0] + 0.2 * v, 1e-15, "position");
        EXPECT_NEAR(v, start.v[0] + 0.2 * (-5000 * x * x * x - 40 * v * fabs(v)), 5e-14 * stiffness, "velocity");
    }
    free_formula_force(force);
}

/* Van der Pol's oscillator. At each jump the root near the old velocity vanishes, and only a distant one is left. */
Test(implicit, a_root_beyond_a_dip_in_the_residual_is_found)
{
    const double h = 0.02;
    const sb_stepper_def def =
        def_of(sb_method_find("backward-euler"), formula_force("80*(1 - x^2)*vx - x", NULL, NULL));
    sb_state before = {{1.1}, {-0.1}};
    for (int i = 0; i < 400; i++) {
        const sb_state after = fly(&def, before, h, 1);
        const double x = after.x[0], v = after.v[0];
        EXPECT_NEAR(v, before.v[0] + h * (80 * (1 - x * x) * v - x), 1e-12, "velocity");
        before = after;
    }
    cr_expect_lt(before.x[0], -1, "it has not jumped");
    free_formula_force(def.force);
}

/* The midpoint rule keeps every quadratic invariant, but only if its equation is really solved. */
Test(implicit, the_midpoint_rule_keeps_angular_momentum_and_magnetic_speed)
{
    const sb_force magnet = formula_force("300*vy", "-300*vx", NULL);
    const sb_stepper_def orbit =
        def_of(sb_method_find("implicit-midpoint"), (sb_force){SB_FORCE_CENTRAL, .value[SB_MU] = 1});
    const sb_stepper_def gyration = def_of(orbit.method, magnet);
    FOR_EACH_PRECISION (precision) {
        const sb_state a = try_to_fly(&orbit, precision, (sb_state){{1}, {0, 0.75}}, 0.05, 400).end;
        const sb_state b = try_to_fly(&gyration, precision, (sb_state){{1}, {0, 0.75}}, 0.05, 400).end;
        EXPECT_NEAR(a.x[0] * a.v[1] - a.x[1] * a.v[0], 0.75, 100 * epsilon_of(precision), precision_name(precision));
        EXPECT_NEAR(hypot(b.v[0], b.v[1]), 0.75, 100 * epsilon_of(precision), precision_name(precision));
    }
    free_formula_force(magnet);
}

static void joined_pair(const sb_force_batch *batch)
{
    for (int axis = 0; axis < 3; axis++) {
        const double *x = batch->at.x[axis];
        double *a = batch->a[axis];
        a[0] = batch->force->value[0] * (x[1] - x[0]);
        a[1] = -a[0];
    }
}

/* Two masses that mirror each other on a spring k move as one mass on a spring 2 k. */
Test(implicit, a_stiff_coupled_force)
{
    const sb_force pair = {.kind = SB_FORCE_CALLBACK, .accelerate = joined_pair, .value = {4e4}, .coupled = true};
    const sb_state starts[] = {{{1, -0.5, 0}, {0, 2, 0.25}}, {{-1, 0.5, 0}, {0, -2, -0.25}}};
    FOR_EACH_IMPLICIT_METHOD (method) {
        const sb_stepper_def def = def_of(method, pair);
        sb_particles particles = particles_from(starts, 2, SB_F64);
        advance(&def, &particles, 0.125, 1);
        for (size_t i = 0; i < 2; i++)
            EXPECT_NEAR(
                state_distance(sb_particles_get(&particles, i), solved_by_hand(method, starts[i], 8e4, 0, 0.125)), 0,
                1e-11, method->name);
        sb_particles_free(&particles);
    }
}

/* u = 5 + alpha u^2 has no real root for alpha > 1/20. */
Test(implicit, an_equation_without_a_solution_is_reported)
{
    const sb_force force = formula_force("vx^2", NULL, NULL);
    FOR_EACH_IMPLICIT_METHOD (method) {
        const sb_stepper_def def = def_of(method, force);
        FOR_EACH_PRECISION (precision)
            for (double x = 0; x < 1e9; x = 100 * x + 1)
                cr_expect_eq(try_to_fly(&def, precision, (sb_state){{x}, {5}}, 1, 1).status, SB_SOLVE_FAILED,
                             "%s, %s, at x = %g", method->name, precision_name(precision), x);
    }
    free_formula_force(force);
}

/* The new distance r must satisfy r + h^2 mu / r^2 = |x + h v|. Here that is at least 5.6 against at most 3.7. */
Test(implicit, a_step_into_a_pole_is_reported)
{
    const sb_stepper_def def =
        def_of(sb_method_find("backward-euler"), (sb_force){.kind = SB_FORCE_CENTRAL, .value[SB_MU] = 300});
    uint64_t seed = 12;
    FOR_EACH_PRECISION (precision)
        for (int trial = 0; trial < 200; trial++)
            cr_expect_eq(try_to_fly(&def, precision, random_state(&seed), 0.3, 1).status, SB_SOLVE_FAILED,
                         "%s, trial %d", precision_name(precision), trial);
}

Test(implicit, blowing_up_is_a_result)
{
    FOR_EACH_IMPLICIT_METHOD (method) {
        const sb_stepper_def def = def_of(method, spring(-30, 0));
        FOR_EACH_PRECISION (precision) {
            const flight result = try_to_fly(&def, precision, (sb_state){.x = {1}}, 0.1, 2000);
            cr_expect(result.status == SB_OK && !isfinite(result.end.x[0]), "%s, %s", method->name,
                      precision_name(precision));
        }
    }
}

static uint64_t careful_steps(const sb_stepper_def *def, const sb_particles *particles, double dt, uint64_t steps)
{
    sb_stepper *stepper = make_stepper(def, particles);
    cr_assert_eq(sb_stepper_advance(stepper, dt, 0, steps), SB_OK);
    const uint64_t careful = sb_count_careful_steps(stepper);
    sb_stepper_destroy(stepper);
    return careful;
}

/* One particle starts at rest in the air, where the speed has no derivative. */
Test(implicit, ordinary_steps_are_solved_across_lanes)
{
    FOR_EACH_IMPLICIT_METHOD (method) {
        FOR_EACH_PRECISION (precision) {
            const sb_force forces[] = {busy_force(SB_FORCE_SPRING),
                                       busy_force(SB_FORCE_CENTRAL),
                                       spring(1e8, 1e5),
                                       {.kind = SB_FORCE_QUADRATIC_DRAG, .value = {[SB_GY] = -9.8, [SB_C] = 0.3}}};
            for (size_t i = 0; i < COUNT_OF(forces); i++) {
                const sb_stepper_def def = def_of(method, forces[i]);
                sb_particles particles = random_particles(21, precision, 5);
                sb_particles_set(&particles, 3, (sb_state){.x = {1, 1, 1}});
                cr_expect_eq(careful_steps(&def, &particles, 0.02, 10), 0, "%s, %s, force %zu", method->name,
                             precision_name(precision), i);
                sb_particles_free(&particles);
            }
        }
    }
}

/* Plain iterations on an arctangent overshoot from afar. So these particles need from one iteration to the careful
 * solver. */
Test(implicit, a_particle_is_solved_alike_whatever_its_neighbours_need)
{
    const sb_force force = formula_force("-400*atan(vx) - x", NULL, NULL);
    sb_state starts[19] = {0};
    for (size_t i = 1; i < COUNT_OF(starts); i++)
        starts[i].v[0] = 1e-3 * pow(1.7, (double)(i * 7 % 19));
    FOR_EACH_IMPLICIT_METHOD (method) {
        const sb_stepper_def def = def_of(method, force);
        sb_particles together = particles_from(starts, COUNT_OF(starts), SB_F64);
        const uint64_t careful = careful_steps(&def, &together, 0.1, 1);
        cr_expect(careful > 0 && careful < COUNT_OF(starts) / 2, "%s: %d", method->name, (int)careful);
        for (size_t i = 0; i < COUNT_OF(starts); i++)
            cr_expect_eq(state_distance(sb_particles_get(&together, i), fly(&def, starts[i], 0.1, 1)), 0);
        sb_particles_free(&together);
    }
    free_formula_force(force);
}

/* With h = 1/4, u = h (1 - sqrt(u)) has the root ((sqrt(17) - 1)/8)^2. Near 0 the slope is so steep that Newton's first
 * corrections are far below the round-off of the other velocity. */
Test(implicit, a_tiny_correction_is_not_taken_for_a_root)
{
    const sb_force force = formula_force("1 - sqrt(abs(vx))", "-vy", NULL);
    const sb_stepper_def def = def_of(sb_method_find("backward-euler"), force);
    EXPECT_NEAR(fly(&def, (sb_state){.v = {1e-70, 1}}, 0.25, 1).v[0], pow((sqrt(17) - 1) / 8, 2), 1e-15, "vx");
    free_formula_force(force);
}

/* Lobatto IIIB cannot be solved for its stages' forces, and multiplies each mode as the trapezoid rule does. */
Test(implicit, a_singular_tableau)
{
    sb_method *lobatto;
    cr_assert_eq(sb_method_create("[tableau]\na1 = 1/2, 0\na2 = 1/2, 0\nb = 1/2, 1/2", "iiib", &lobatto, NULL), SB_OK);
    const sb_stepper_def def = def_of(lobatto, spring(9, 1));
    const sb_state start = {{1, -0.5, 0}, {0, 2, 0.25}};
    EXPECT_NEAR(state_distance(fly(&def, start, 0.125, 1), solved_by_hand(lobatto, start, 9, 1, 0.125)), 0, 1e-14,
                "iiib");
    sb_method_destroy(lobatto);
}
