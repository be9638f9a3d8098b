/* Looks inside a step. The kernels keep their stages in registers, so the step is rehearsed on a copy of one particle,
 * without walls, under a callback that asks the scene's real force and records each answer. */
#include "integrators/internal/evaluator.h"
#include "playground/engine/export.h"
#include "playground/engine/race.h"

enum { MAX_EVALUATIONS = 8 };

/* src/engine/trace.ts reads these two as rows of doubles. */
typedef struct evaluation {
    double t;
    sb_state at;
    double a[3];
    double undamped[3]; /* the engines' b */
    double damping;     /* and their c */
} evaluation;

typedef struct trace {
    sb_state before, after;
    double carried[3];
    double count; /* of evaluations; an implicit method may make more than are kept */
    evaluation evaluations[MAX_EVALUATIONS];
} trace;

typedef struct probe {
    evaluator *force;
    trace *record;
} probe;

static sb_particles view_of(sb_state *state)
{
    return (sb_particles){1, SB_F64, {state->x, state->x + 1, state->x + 2}, {state->v, state->v + 1, state->v + 2}};
}

static evaluation ask(const probe *real, double t, sb_state at)
{
    evaluation answer = {.t = t, .at = at};
    evaluate_at(real->force, TERM_ACCELERATION, t, at, answer.a);
    evaluate_at(real->force, TERM_UNDAMPED, t, at, answer.undamped);
    evaluate_at(real->force, TERM_DAMPING, t, at, &answer.damping);
    return answer;
}

static void recording_force(const sb_force_batch *batch)
{
    const probe *real = batch->force->user;
    const evaluation answer = ask(real, batch->t, sb_particles_get(&batch->at, 0));
    for (int axis = 0; axis < 3; axis++)
        *(double *)batch->a[axis] = answer.a[axis];
    if (real->record->count < MAX_EVALUATIONS)
        real->record->evaluations[(int)real->record->count] = answer;
    real->record->count++;
}

static double real_damping(const sb_force *force, sb_precision precision, size_t particle, double t)
{
    (void)precision, (void)particle;
    const probe *real = force->user;
    return ask(real, t, real->record->before).damping;
}

/* Gives the rehearsal the acceleration that the lane's method kept from its last step. */
static void hand_over_carried(const race *heat, const lane *runner, size_t particle, sb_stepper *rehearsal,
                              trace *record)
{
    /* A new stepper computes its carried values in its first step, so it takes one that is thrown away. */
    (void)sb_stepper_step(rehearsal, race_time(heat), heat->dt);
    for (int axis = 0; axis < 3; axis++) {
        const double *kept = sb_stepper_carried(runner->running.steppers[0], axis);
        record->carried[axis] = heat->steps > 0 ? kept[particle] : record->evaluations[0].a[axis];
        *(double *)sb_stepper_carried(rehearsal, axis) = record->carried[axis];
    }
    record->after = record->before;
    record->count = 0;
}

/* The step that a lane is about to take. NULL if it fails; otherwise good until the next call. */
const trace *EXPORT(race_trace)(const race *heat, size_t index, size_t particle)
{
    static trace record;
    const lane *runner = &heat->lanes[index];
    const sb_state now = sb_particles_get(&runner->running.particles, particle);
    record = (trace){.before = now, .after = now};

    const sb_force force = sb_scene_force(&heat->posed, particle);
    probe real = {sb_evaluator_create(&force, SB_F64, 1), &record};
    sb_status status = real.force ? SB_OK : SB_NO_MEMORY;
    sb_stepper_def def = sb_default_stepper_def();
    sb_stepper *rehearsal = NULL;
    const sb_particles copy = view_of(&record.after);
    def.method = runner->how.method;
    def.force =
        (sb_force){.kind = SB_FORCE_CALLBACK, .accelerate = recording_force, .damping = real_damping, .user = &real};
    if (status == SB_OK)
        status = sb_stepper_create(&def, &copy, &rehearsal);
    if (status == SB_OK && def.method->carried == 3)
        hand_over_carried(heat, runner, particle, rehearsal, &record);
    if (status == SB_OK)
        status = sb_stepper_step(rehearsal, race_time(heat), heat->dt);
    sb_stepper_destroy(rehearsal);
    sb_evaluator_destroy(real.force);
    return status == SB_OK ? &record : NULL;
}
