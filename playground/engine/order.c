/* A method's order on a race's problem, from the ladder and the verdicts of `stepbench converge`.
 *
 * A whole ladder is too much work for one frame. So each call climbs it again over the runs that earlier calls have
 * kept, and makes one more. */
#include "analysis/internal/order.h"
#include "integrators/internal/order_conditions.h"
#include "playground/engine/export.h"
#include "playground/engine/race.h"

/* As many as the ladder needs before it trusts a slope. */
enum { MOST_STEPS = 4096 };

typedef struct order_study {
    double order; /* src/engine/theory.ts reads this */
    measurement runs[MAX_RUNGS];
    size_t count;
    bool may_run;
    reference truth;
    sb_stepping how;
} order_study;

static sb_status recall_or_run(const tested_integrator *self, double dt, measurement *result)
{
    order_study *study = self->context;
    size_t i = 0;
    while (i < study->count && study->runs[i].dt != dt)
        i++;
    if (i == study->count) {
        if (!study->may_run)
            return SB_TOO_MANY_STEPS;
        study->may_run = false;
        const sb_status status = sb_measure(self->truth, &self->how, dt, HUGE_VAL, &study->runs[i]);
        if (status != SB_OK)
            return status;
        study->count++;
    }
    *result = study->runs[i];
    return SB_OK;
}

/* The race and the method must outlast it. NULL if it cannot be made. */
order_study *EXPORT(order_create)(const race *heat, const sb_method *method)
{
    order_study *study = calloc(1, sizeof *study);
    if (!study || sb_reference_create(&heat->posed, REFERENCE_ANALYTIC, heat->plan.t_end, &study->truth) != SB_OK) {
        free(study);
        return NULL;
    }
    study->how.method = method;
    return study;
}

void EXPORT(order_destroy)(order_study *study)
{
    sb_reference_destroy(&study->truth);
    free(study);
}

/* Returns the verdict's name, or NULL if it has to be called again. */
const char *EXPORT(order_continue)(order_study *study)
{
    static ladder climbed;
    const tested_integrator tested = {
        .run = recall_or_run, .truth = &study->truth, .how = study->how, .context = study, .most_steps = MOST_STEPS};
    study->may_run = true;
    const sb_status status = sb_measure_ladder(&tested, NULL, 0, &climbed);
    study->order = climbed.fit.order;
    return status == SB_TOO_MANY_STEPS ? NULL
                                       : sb_verdict_name(status == SB_OK ? climbed.fit.verdict : SB_INCONCLUSIVE);
}

/* The highest order whose conditions all hold; -1 if it is no Runge-Kutta method, or they cannot decide. */
int EXPORT(method_proved_order)(const sb_method *method)
{
    const tableau *butcher = tableau_of(sb_rule_of(method));
    order_proof proof;
    return butcher && sb_prove_order(butcher, ROW_B, &proof) == SB_OK && !proof.is_lower_bound ? proof.order : -1;
}
