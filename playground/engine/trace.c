/* Looks inside the step that one particle of a lane is about to take, leaving out the walls. */
#include <math.h>

#include "integrators/internal/evaluator.h"
#include "integrators/internal/kernels.h"
#include "integrators/internal/worked_step.h"
#include "playground/engine/export.h"
#include "playground/engine/race.h"

/* src/engine/trace.ts reads this, and the parts, as doubles followed by 32-bit words. */
typedef struct trace {
    sb_state before;
    worked_step worked; /* of an implicit method, only `after` */
    tableau butcher;
} trace;

_Static_assert(sizeof(void *) != 4 ||
                   (sizeof(worked_part) == 48 && offsetof(trace, worked.text) == 96 && offsetof(trace, butcher) == 112),
               "the layout that trace.ts expects");

static void evaluate(void *force, force_term term, double t, sb_state at, double *result)
{
    evaluate_at(force, term, t, at, result);
}

static sb_status work_explicit(const race *heat, const lane *runner, size_t particle, trace *record)
{
    const sb_method *method = runner->how.method;
    double carried[3 * MAX_CARRIED_NAMES];
    for (int i = 0; i < method->carried; i++)
        carried[i] = ((const double *)sb_stepper_carried(runner->running.steppers[0], i))[particle];

    const sb_force force = sb_scene_force(&heat->posed, particle);
    const step_inputs inputs = {.t = race_time(heat),
                                .h = heat->dt,
                                .state = record->before,
                                .carried = heat->steps > 0 ? carried : NULL,
                                .evaluate = evaluate,
                                .force = sb_evaluator_create(&force, SB_F64, 1)};
    const sb_status status =
        inputs.force ? sb_work_step(method, sb_rule_of(method), &inputs, &record->worked) : SB_NO_MEMORY;
    sb_evaluator_destroy(inputs.force);
    return status;
}

static sb_status solve_implicit(const race *heat, const lane *runner, size_t particle, trace *record)
{
    sb_state *state = &record->worked.after;
    *state = record->before;
    const sb_particles copy = {
        1, SB_F64, {state->x, state->x + 1, state->x + 2}, {state->v, state->v + 1, state->v + 2}};
    sb_stepper_def def = sb_default_stepper_def();
    def.method = runner->how.method;
    def.force = sb_scene_force(&heat->posed, particle);
    sb_stepper *stepper = NULL;
    sb_status status = sb_stepper_create(&def, &copy, &stepper);
    if (status == SB_OK)
        status = sb_stepper_step(stepper, race_time(heat), heat->dt);
    sb_stepper_destroy(stepper);
    record->butcher = sb_rule_of(def.method)->butcher;
    return status;
}

/* NULL if the step fails; otherwise good until the next call. */
const trace *EXPORT(race_trace)(const race *heat, size_t index, size_t particle)
{
    static trace record;
    const lane *runner = &heat->lanes[index];
    sb_worked_step_free(&record.worked);
    record = (trace){0};
    get_state(&runner->running.particles, particle, (double *)&record.before);
    const sb_status status = is_explicit(sb_rule_of(runner->how.method))
                                 ? work_explicit(heat, runner, particle, &record)
                                 : solve_implicit(heat, runner, particle, &record);
    return status == SB_OK ? &record : NULL;
}

/* NaN if the force has no such parameter. */
double EXPORT(race_parameter)(const race *heat, size_t particle, const char *name)
{
    const int slot = sb_slot_named(&heat->posed.names, name);
    return slot >= 0 && slot < SB_MAX_PARAMETERS ? heat->posed.particles[particle].value[slot] : (double)NAN;
}
