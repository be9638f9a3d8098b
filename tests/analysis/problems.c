/* How settings become a scene. */
#include "motion_support.h"

TestSuite(problems, .timeout = 120);

Test(problems, starts_are_derived_unless_they_are_given)
{
    const struct {
        const char *description;
        double x, vx, vy;
    } cases[] = {
        {"cannon speed=2 angle=30", 0, sqrt(3), 1},
        {"cannon speed=2 angle=30 vx=7", 0, 7, 1},
        {"cannon speed=10 x=1 y=1 aim_x=-2 aim_y=5", 1, -6, 8},
        {"orbit mu=3 ecc=0.5", 0.5, 0, 3},
        {"orbit mu=3 ecc=0.5 x=4", 4, 0, 3},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        posed_motion motion;
        pose_motion(&motion, cases[i].description);
        const sb_state start = start_of(motion.world.particles);
        expect_near(start.x[0], cases[i].x, 0, cases[i].description);
        expect_near(start.v[0], cases[i].vx, 1e-15, cases[i].description);
        expect_near(start.v[1], cases[i].vy, 1e-15, cases[i].description);
        close_motion(&motion);
    }
}

Test(problems, bad_settings_are_refused_by_name)
{
    const char *cases[][2] = {
        {"drop mass=1", "mass"},
        {"drag c=1 friction=0.5", "friction"},
        {"drag friction=0", "friction"},
        {"drag c=nan", "'c'"},
        {"drag c=1,2 vx=1,2,3", "vx"},
        {"orbit ecc=1", "ecc"},
        {"orbit x=0", "infinite"},
        {"cannon aim_x=0", "aim_x"},
        {"bounce y=-2", "ymin"},
        {"bounce ymax=0", "ymax"},
        {"bounce restitution=-1", "restitution"},
        {"figure-eight x=1,2", "bodies"},
        {"-x pi=3", "pi"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        posed_motion motion;
        cr_assert_eq(try_to_pose(&motion, cases[i][0]), SB_INVALID, "%s", cases[i][0]);
        cr_expect_not_null(strstr(motion.error.message, cases[i][1]), "%s: %s", cases[i][0], motion.error.message);
    }
}

Test(problems, each_potential_belongs_to_its_force)
{
    const char *conservative[] = {"drop gx=1 gz=2", "golf c=0",  "spring k=3 y=2", "orbit mu=2",
                                  "pendulum k=3",   "cyclotron", "figure-eight"};
    for (size_t i = 0; i < COUNT_OF(conservative); i++) {
        posed_motion motion;
        open_motion(&motion, conservative[i], REFERENCE_GSL, 1.3);
        const double at_end = sb_scene_energy(&motion.world, 0, (sb_state *)motion.truth.states);
        (void)motion_at(&motion, 0);
        const double at_start = sb_scene_energy(&motion.world, 0, (sb_state *)motion.truth.states);
        expect_near(at_end, at_start, 1e-13 * fabs(at_start), conservative[i]);
        close_motion(&motion);
    }
}

Test(problems, a_formula_moves_like_the_force_that_it_spells)
{
    const char *pairs[][2] = {
        {"golf", "-0.005*speed*vx ay=-9.81-0.005*speed*vy vx=60 vy=25"},
        {"orbit x=1 vy=2", "-x/r^3 ay=-y/r^3 x=1 vy=2"},
        {"pendulum vx=3", "-sin(x) x=2 vx=3"},
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        const sb_state built_in = end_of_motion(pairs[i][0], REFERENCE_AUTO, 4);
        const sb_state spelt = end_of_motion(pairs[i][1], REFERENCE_AUTO, 4);
        cr_expect_lt(distance(built_in.x, spelt.x), 1e-14 * length_of(built_in.x), "%s", pairs[i][0]);
    }
}
