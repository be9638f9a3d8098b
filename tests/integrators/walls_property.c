/* Seeded boxes, forces and step lengths: whatever happens, no particle ends a step beyond a wall. */
#include "support.h"

SUITE(walls_property);

enum { TRIALS = 40, COUNT = 9, STEPS = 25 };

static int random_index(uint64_t *seed, int count)
{
    return (int)random_between(seed, 0, count);
}

static sb_stepper_def random_def(const sb_method *method, uint64_t *seed)
{
    const double restitutions[] = {0, 0.3, 0.8, 1, 1.02};
    const double rest_speeds[] = {0, 1e-6, 1e-6, 0.2};
    sb_stepper_def def = def_of(method, busy_force(random_index(seed, SB_FORCE_FORMULA)));
    def.force.value[SB_MU] *= -1; /* a long implicit step toward an attracting centre has no solution */
    for (int axis = 0; axis < 3; axis++) {
        def.walls.min[axis] = random_between(seed, 0.3, 0.5);
        def.walls.max[axis] = random_index(seed, 4) ? random_between(seed, 1.5, 1.7) : HUGE_VAL;
    }
    def.walls.restitution = restitutions[random_index(seed, COUNT_OF(restitutions))];
    def.walls.rest_speed = rest_speeds[random_index(seed, COUNT_OF(rest_speeds))];
    def.walls.impact = random_index(seed, 2) ? SB_IMPACT_LOCATE : random_index(seed, 3);
    def.snap = random_index(seed, 5) ? 0 : 0.07;
    def.math = random_index(seed, 2);
    return def;
}

static bool all_inside(const sb_particles *particles, const sb_walls *walls)
{
    bool inside = true;
    for (size_t i = 0; i < particles->count; i++) {
        const sb_state state = sb_particles_get(particles, i);
        for (int axis = 0; axis < 3; axis++)
            inside = inside && state.x[axis] >= walls->min[axis] && state.x[axis] <= walls->max[axis];
    }
    return inside;
}

Test(walls_property, no_particle_ends_beyond_a_wall)
{
    uint64_t seed = 7;
    FOR_EACH_METHOD (method) {
        for (int trial = 0; trial < TRIALS; trial++) {
            const sb_stepper_def def = random_def(method, &seed);
            const sb_precision precision = random_index(&seed, 2);
            const double dt = random_between(&seed, 0.01, 0.2);
            sb_particles particles = random_particles(COUNT, precision, seed);
            sb_stepper *stepper = make_stepper(&def, &particles);
            sb_status status = SB_OK;
            bool inside = true;
            for (uint64_t i = 0; i < STEPS && status == SB_OK && inside; i++) {
                status = sb_stepper_advance(stepper, dt, i, 1);
                inside = all_inside(&particles, &def.walls);
            }
            cr_expect(status == SB_OK && inside, "%s, trial %d, %s, force %d, policy %d, e %g, rest speed %g: %s",
                      method->name, trial, precision_name(precision), def.force.kind, def.walls.impact,
                      def.walls.restitution, def.walls.rest_speed, sb_status_text(status));
            sb_stepper_destroy(stepper);
            sb_particles_free(&particles);
        }
    }
}
