/* Looks inside the step that one particle of a lane is about to take, leaving out the walls. */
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

/* A model of up to three variables is worked as a particle whose other components are zero. */
static sb_state as_padded(state_shape shape, const double *state)
{
    sb_state padded = {0};
    memcpy(padded.x, state, position_count(shape) * sizeof *state);
    memcpy(padded.v, state + shape.positions, variable_count(shape) * sizeof *state);
    return padded;
}

static void evaluate(void *self, force_term term, double t, sb_state at, double *result)
{
    evaluator *force = self;
    void *arrays[STATE_ARRAYS + 3];
    void **next = arrays;
    for (int i = 0; i < force->shape.positions; i++)
        *next++ = at.x + i;
    for (int i = 0; i < force->shape.velocities; i++)
        *next++ = at.v + i;
    for (int i = 0; i < 3; i++)
        *next++ = term == TERM_DAMPING ? result : result + i;
    const sb_job job = force_job(force, arrays, 0, 1, t);
    sb_evaluate(force, term, &job);
}

static void read_carried(const lane *runner, state_shape shape, size_t particle, double *carried)
{
    const method_rule *rule = sb_rule_of(runner->how.method);
    for (int k = 2, array = 0; k < 2 + rule->carried; k++) {
        const bool is_vector = rule->step.nodes[rule->step.results[k]].is_vector;
        for (int i = 0; i < (is_vector ? 3 : 1); i++)
            *carried++ = i < shape.velocities
                             ? ((const double *)sb_stepper_carried(runner->running.steppers[0], array++))[particle]
                             : 0;
    }
}

static sb_status work_explicit(const race *heat, const lane *runner, size_t particle, trace *record)
{
    const sb_method *method = runner->how.method;
    double carried[3 * MAX_CARRIED_NAMES];
    read_carried(runner, heat->posed.shape, particle, carried);

    const sb_force force = sb_scene_force(&heat->posed, particle);
    const step_inputs inputs = {.t = race_time(heat),
                                .h = heat->plan.dt,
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
    double state[STATE_ARRAYS];
    get_state(&runner->running.particles, particle, state);
    const state_arrays copy = {heat->posed.shape, 1, SB_F64, state, 1};
    sb_stepper_def def = sb_default_stepper_def();
    def.method = runner->how.method;
    def.force = sb_scene_force(&heat->posed, particle);
    sb_stepper *stepper = NULL;
    sb_status status = create_stepper(&def, &copy, &stepper);
    if (status == SB_OK)
        status = sb_stepper_step(stepper, race_time(heat), heat->plan.dt);
    sb_stepper_destroy(stepper);
    record->worked.after = as_padded(copy.shape, state);
    record->butcher = sb_rule_of(def.method)->butcher;
    return status;
}

/* NULL if the step fails, or there are more than three variables; otherwise good until the next call. */
const trace *EXPORT(race_trace)(const race *heat, size_t index, size_t particle)
{
    static trace record;
    const lane *runner = &heat->lanes[index];
    if (runner->failure || heat->posed.shape.velocities > 3)
        return NULL;
    sb_worked_step_free(&record.worked);
    record = (trace){0};
    double state[STATE_ARRAYS];
    get_state(&runner->running.particles, particle, state);
    record.before = as_padded(heat->posed.shape, state);
    const sb_status status = is_explicit(sb_rule_of(runner->how.method))
                                 ? work_explicit(heat, runner, particle, &record)
                                 : solve_implicit(heat, runner, particle, &record);
    return status == SB_OK ? &record : NULL;
}
