/* A whole run at adaptive steps, of a race's one particle. It is made in one call, as the command line makes it, since
 * a solver that is stopped on the way takes other steps. */
#include "integrators/internal/solver.h"
#include "playground/engine/export.h"
#include "playground/engine/race.h"

enum { MAX_ATTEMPTS = 12000, STEP_NUMBERS = 2 + STATE_ARRAYS + 2 };

/* src/engine/adaptive.ts reads this as doubles. */
typedef struct adaptive_record {
    double count; /* of the steps, with the start */
    double evaluations;
    double steps[MAX_ATTEMPTS + 1][STEP_NUMBERS]; /* the time, the rejections so far, and the row */
} adaptive_record;

static adaptive_record record;
static double rejected;

static void note_step(race *heat, double t, const double *state)
{
    double *step = record.steps[(size_t)record.count];
    seek_truth(&heat->truth, t);
    step[0] = t;
    step[1] = rejected;
    fill_row(heat, 0, t, state, step + 2);
    record.count++;
}

static bool observe(void *heat, attempted_step *step)
{
    if (step->accepted)
        note_step(heat, step->end, step->after);
    rejected += !step->accepted;
    return true;
}

/* Returns NULL if the run reached t_end, and otherwise the reason. Either way the record has the steps so far. */
const char *EXPORT(race_adapt)(race *heat, const sb_method *method, double rtol)
{
    static sb_solver *solver; /* kept, so that one which the meter stopped is freed too */
    record.count = record.evaluations = rejected = 0;
    if (heat->posed.count != 1 || row_size(heat) != STEP_NUMBERS - 2)
        return sb_status_text(SB_UNSUPPORTED);
    sb_state state = as_particle(start_state(&heat->posed, 0));
    note_step(heat, 0, start_state(&heat->posed, 0));

    const sb_stepper_def def = sb_stepper_def_for(&heat->posed, 0, &(sb_stepping){.method = method});
    const sb_tolerance tolerance = {.rtol = rtol, .atol = rtol, .max_steps = MAX_ATTEMPTS};
    void *const arrays[] = {state.x, state.x + 1, state.x + 2, state.v, state.v + 1, state.v + 2};
    sb_solver_destroy(solver);
    solver = NULL;
    sb_status status = sb_solver_create_over(&def, &tolerance, arrays, 1, SB_F64, observe, heat, &solver);
    if (status == SB_OK) {
        status = sb_solver_advance(solver, heat->plan.t_end);
        record.evaluations = (double)sb_solver_get_report(solver, 0).evaluations;
    }
    return status == SB_OK ? NULL : sb_status_text(status);
}

const adaptive_record *EXPORT(race_adaptive_steps)(void)
{
    return &record;
}
