/* Conditions, and the instants at which they turn true. */
#include "integrators/internal/event_watch.h"
#include "support.h"

SUITE(events);

enum { MOST_HEARD = 16 };

static const double PI = 3.14159265358979323846;

typedef struct outcome {
    double stop_time; /* of particle 0 */
    sb_state end;
    size_t heard;
    double times[MOST_HEARD];
} outcome;

static void hear(void *self, size_t particle, double t, const double *states)
{
    (void)particle;
    (void)states;
    outcome *seen = self;
    cr_assert(seen->heard < MOST_HEARD);
    seen->times[seen->heard++] = t;
}

static condition *condition_of(const char *text)
{
    condition *when = NULL;
    cr_assert(!text || sb_condition_create(text, NULL, 0, &when, NULL) == SB_OK, "%s", text);
    return when;
}

static outcome watch_all(const sb_stepper_def *def, const sb_particles *particles, const char *stop, const char *at,
                         double dt, int steps)
{
    condition *conditions[] = {condition_of(stop), condition_of(at)};
    sb_stepper *stepper = make_stepper(def, particles);
    event_watch *watch;
    cr_assert_eq(sb_watch_create(stepper, &(event_watch_def){conditions[0], conditions[1], &def->force}, &watch),
                 SB_OK);
    outcome seen = {0};
    for (int i = 0; i < steps; i++)
        cr_assert_eq(sb_watch_step(watch, i * dt, dt, (i + 1) * dt, (event_listener){hear, &seen}), SB_OK);
    seen.stop_time = sb_watch_stop_times(watch)[0];
    seen.end = sb_particles_get(particles, 0);
    sb_watch_destroy(watch);
    sb_stepper_destroy(stepper);
    sb_condition_destroy(conditions[0]);
    sb_condition_destroy(conditions[1]);
    return seen;
}

static outcome watch_one(const sb_stepper_def *def, sb_state start, const char *stop, const char *at, double dt,
                         int steps)
{
    sb_particles one = particles_from(&start, 1, SB_F64);
    const outcome seen = watch_all(def, &one, stop, at, dt, steps);
    sb_particles_free(&one);
    return seen;
}

/* y = 4t - t^2, which is 4 at its top, and lands at t = 4. */
static const sb_state SHOT = {{0, 0, 0}, {3, 4, 0}};

static sb_stepper_def rk4_shot(void)
{
    return def_of(sb_method_find("rk4"), gravity(-2));
}

/* x = cos t */
static const sb_state SWING = {{1, 0, 0}, {0, 0, 0}};

static sb_force unit_spring(void)
{
    return (sb_force){.kind = SB_FORCE_SPRING, .value = {[SB_K] = 1}};
}

Test(events, only_one_comparison_is_a_condition)
{
    const char *const wrong[] = {"y", "y = 0", "y == 0", "0 < y < 1", "(y < 0)*(x > 1)", "y < 0 && x > 1", "q < 0", ""};
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        condition *when;
        sb_formula_error error = {0};
        cr_expect(sb_condition_create(wrong[i], NULL, 0, &when, &error) == SB_INVALID && !when && error.message, "%s",
                  wrong[i]);
    }
}

Test(events, a_method_that_is_exact_lands_exactly_at_any_step)
{
    FOR_EACH_METHOD (method) {
        FOR_EACH_PRECISION (precision) {
            for (double dt = 0.3; dt < 10 && exact_under_constant_force(method); dt *= 4) {
                const sb_stepper_def def = def_of(method, gravity(-2));
                sb_particles one = particles_from(&SHOT, 1, precision);
                const outcome seen = watch_all(&def, &one, "y < 0", NULL, dt, 20);
                /* tsit5 adds up terms that are 160 times as large as a step's move, which is up to 12 here. */
                const double tolerance = (method == sb_method_find("tsit5") ? 160 * 12 : 256) * epsilon_of(precision);
                EXPECT_NEAR(seen.stop_time, 4, tolerance, method->name);
                EXPECT_NEAR(state_distance(seen.end, (sb_state){{12, 0, 0}, {3, -4, 0}}), 0, tolerance, method->name);
                sb_particles_free(&one);
            }
        }
    }
}

Test(events, euler_lands_where_its_own_step_does)
{
    /* With dt = 1.5 its heights are 0, 6, 7.5 and 4.5, and it then falls at 5 for 0.9 more. */
    const sb_stepper_def def = def_of(sb_method_find("euler"), gravity(-2));
    const outcome seen = watch_one(&def, SHOT, "y < 0", NULL, 1.5, 9);
    EXPECT_NEAR(seen.stop_time, 5.4, 1e-14, "");
    EXPECT_NEAR(seen.end.v[1], 4 - 2 * 5.4, 1e-14, "");
}

Test(events, an_event_keeps_the_order)
{
    const char *const names[] = {"euler", "heun", "velocity-verlet", "implicit-midpoint", "rk3", "rk4", "pefrl"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const sb_stepper_def def = def_of(sb_method_find(names[i]), unit_spring());
        /* cos t rises through 1/2 at t = 5 pi/3. */
        const double coarse = watch_one(&def, SWING, "x > 0.5", NULL, 1.0 / 32, 200).stop_time - 5 * PI / 3;
        const double fine = watch_one(&def, SWING, "x > 0.5", NULL, 1.0 / 128, 800).stop_time - 5 * PI / 3;
        EXPECT_NEAR(log2(coarse / fine) / 2, def.method->order, 0.1, names[i]);
    }
}

Test(events, two_crossings_within_a_step_are_found)
{
    const sb_stepper_def shot = rk4_shot();
    /* The step from 1.5 to 3 holds the top. The shot is above 4 - 1e-6 for 0.001 to either side of it. */
    EXPECT_NEAR(watch_one(&shot, SHOT, "y > 4 - 1e-6", NULL, 1.5, 3).stop_time, 1.999, 1e-11, "into it");
    EXPECT_NEAR(watch_one(&shot, SHOT, "y < 4 - 1e-6", NULL, 1.5, 3).stop_time, 2.001, 1e-11, "out, and in again");
    cr_expect(isinf(watch_one(&shot, SHOT, "y > 4 + 1e-9", NULL, 1.5, 3).stop_time));

    const sb_stepper_def straight = def_of(shot.method, gravity(0));
    EXPECT_NEAR(watch_one(&straight, SHOT, "hypot(x - 3, y - 4) < 0.005", NULL, 7, 1).stop_time, 0.999, 1e-13,
                "target");

    /* vx = -sin t is below -cos(0.01) from pi/2 - 0.01 on, and the steps end at 1.55 and 1.6. */
    const sb_stepper_def spring = def_of(sb_method_find("dopri5"), unit_spring());
    EXPECT_NEAR(watch_one(&spring, SWING, "vx < -cos(0.01)", NULL, 0.05, 40).stop_time, PI / 2 - 0.01, 1e-6,
                "velocity");
}

Test(events, a_start_on_the_edge_counts_only_if_it_is_false)
{
    const sb_stepper_def def = rk4_shot();
    cr_expect_eq(watch_one(&def, SHOT, "y > 0", NULL, 0.3, 20).stop_time, 0);
    cr_expect(isinf(watch_one(&def, SHOT, "y >= 0", NULL, 0.3, 20).stop_time));
    EXPECT_NEAR(watch_one(&def, SHOT, "y <= 0", NULL, 5, 1).stop_time, 4, 1e-14, "true, false, true");
    cr_expect_eq(watch_one(&def, (sb_state){0}, "y < 0", NULL, 0.3, 1).stop_time, 0);
}

Test(events, an_event_at_the_end_of_a_step_is_heard_once)
{
    const sb_stepper_def def = rk4_shot();
    const char *const texts[] = {"vy < 0", "vy <= 0", "t > 2", "t >= 2"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        const outcome seen = watch_one(&def, SHOT, NULL, texts[i], 0.5, 8);
        cr_expect(seen.heard == 1 && seen.times[0] == 2, "%s", texts[i]);
    }
}

Test(events, listening_changes_no_bit)
{
    FOR_EACH_METHOD (method) {
        const sb_stepper_def def = def_of(method, unit_spring());
        const outcome seen = watch_one(&def, SWING, NULL, "x > 0", 0.05, 400);
        cr_expect_eq(state_distance(seen.end, fly(&def, SWING, 0.05, 400)), 0, "%s", method->name);
        cr_expect_eq(seen.heard, 3, "%s", method->name);
        EXPECT_NEAR(seen.times[2], 5.5 * PI, 0.1, method->name);
    }
}

Test(events, walls_are_a_part_of_the_step)
{
    /* The first flight takes 4, and each takes half as long as the last, until the ball lies still at t = 8. */
    sb_stepper_def def = rk4_shot();
    def.walls.min[1] = 0;
    def.walls.restitution = 0.5;
    def.walls.rest_speed = 0.7;
    EXPECT_NEAR(watch_one(&def, SHOT, "y <= 0", NULL, 0.3, 40).stop_time, 4, 1e-13, "touch");
    EXPECT_NEAR(watch_one(&def, SHOT, "vy > 0", NULL, 0.3, 40).end.v[1], 2, 1e-13, "leaves");
    for (double dt = 0.01; dt < 1; dt *= 1.3)
        EXPECT_NEAR(watch_one(&def, SHOT, "y <= 0", NULL, dt, 500).end.v[1], -4, 1e-12, "arrives");
    EXPECT_NEAR(watch_one(&def, SHOT, "vy > 0", NULL, 0.3, 40).stop_time, 4, 1e-13, "jump");
    cr_expect(isinf(watch_one(&def, SHOT, "y < 0", NULL, 0.3, 40).stop_time));
    const outcome tops = watch_one(&def, SHOT, NULL, "vy < 0", 0.3, 40);
    cr_assert_eq(tops.heard, 3);
    EXPECT_NEAR(tops.times[1], 5, 1e-13, "");
    EXPECT_NEAR(tops.times[2], 6.5, 1e-13, "");
}

Test(events, each_particle_stops_by_itself_on_any_isa)
{
    enum { COUNT = 301 };
    sb_state starts[COUNT];
    uint64_t seed = 5;
    for (size_t i = 0; i < COUNT; i++)
        starts[i] = (sb_state){.v = {1, random_between(&seed, 0.1, 4), 0}};
    FOR_EACH_ISA (isa) {
        sb_stepper_def def = def_of(sb_method_find("velocity-verlet"), gravity(-2));
        def.isa = isa;
        sb_particles all = particles_from(starts, COUNT, SB_F64);
        (void)watch_all(&def, &all, "y < 0", NULL, 0.25, 20);
        for (size_t i = 0; i < COUNT; i++)
            EXPECT_NEAR(sb_particles_get(&all, i).x[0], starts[i].v[1], 1e-14, sb_isa_name(isa));
        sb_particles_free(&all);
    }
}
