/* A motion is stiff when it has a mode that dies away far faster than anything that is left to follow. An explicit
 * method must still keep h times that mode's rate within its stability limit, which is between 2 and 7. */
#include "integrators/adaptive/lanes.h"

/* Steps that accuracy limits keep this product well below 1, except at the loosest tolerances. */
static const double STIFF_PRODUCT = 1.5;

enum { WARM_UP = 4, ITERATIONS = 12 };

/* Power iteration: a small nudge is multiplied by the Jacobian again and again, and in the end grows at the fastest
 * mode's rate. `scratch` holds the nudged state and its accelerations, and then the nudge. */
static double fastest_rate(solver_thread *thread, size_t index)
{
    const sb_solver *solver = thread->solver;
    const sb_precision precision = solver->precision;
    const size_t positions = (size_t)solver->shape.positions;
    const size_t velocities = (size_t)solver->shape.velocities;
    const size_t elements = state_size(solver->shape) * solver->group;
    void *const *state = thread->working.arrays;
    void *const *nudged = thread->scratch;
    void *const *nudge = nudged + positions + 2 * velocities;
    sb_job job = force_job(thread->force, nudged, thread->lanes[index].particle, solver->group,
                           get_lane(solver, &thread->working, LANE_T, index));
    job.held = thread->held;
    job.held_stride = solver->group;

    double size = 0;
    for (size_t e = 0; e < elements; e++) {
        size = hypot(size, real_get(state[e / solver->group], precision, index + e % solver->group));
        real_set(nudge[e / solver->group], precision, e % solver->group, (double)(e * 37 % 11) - 4.6);
    }
    const double length = sqrt(real_epsilon(precision)) * (size > 0 ? size : 1);
    double log_growth = 0;
    for (int iteration = 0; iteration <= WARM_UP + ITERATIONS; iteration++) {
        double now = 0;
        for (size_t e = 0; e < elements; e++)
            now = hypot(now, real_get(nudge[e / solver->group], precision, e % solver->group));
        if (!(now > 0))
            return 0;
        log_growth += iteration > WARM_UP ? log(now / length) : 0;
        for (size_t e = 0, k = 0, i = 0; e < elements; e++, k = e / solver->group, i = e % solver->group)
            real_set(nudged[k], precision, i,
                     real_get(state[k], precision, index + i) + length / now * real_get(nudge[k], precision, i));
        sb_evaluate(thread->force, TERM_ACCELERATION, &job);
        thread->force->evaluations -= solver->group;
        for (size_t e = 0, k = 0, i = 0; e < elements; e++, k = e / solver->group, i = e % solver->group) {
            const size_t slope = k + (k < positions ? positions : velocities);
            real_set(nudge[k], precision, i,
                     real_get(nudged[slope], precision, i) - real_get(state[slope], precision, index + i));
        }
    }
    return exp(log_growth / ITERATIONS);
}

bool sb_step_is_stiff(solver_thread *thread, size_t index)
{
    return fastest_rate(thread, index) * get_lane(thread->solver, &thread->working, LANE_WISH, index) > STIFF_PRODUCT;
}
