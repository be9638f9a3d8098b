/* A variable of first order is a velocity without a position. A method suits it only if it treats positions and
 * velocities alike, as Runge-Kutta and Adams methods do. Such a method takes the same steps on a second-order equation
 * as on the pair of first-order ones that it stands for, and any other takes different ones. */
#include "analysis/internal/simulation.h"
#include "integrators/internal/kernels.h"

/* Both have the state x, vx. The force has no symmetry that could hide a difference. */
static const char *const TWO_FORMS[] = {"[model]\nx'' = cos(t + x) - x*vx - 0.3*vx",
                                        "[model]\nx' = vx\nvx' = cos(t + x) - x*vx - 0.3*vx"};

/* `end` is left alone if the method fails. */
static sb_status take_steps(const sb_method *method, const char *text, double end[2])
{
    sb_model *system;
    sb_status status = sb_model_create(text, NULL, 0, &system, &(model_error){0});
    sb_stepper_def def = sb_default_stepper_def();
    def.method = method;
    def.force = (sb_force){.kind = SB_FORCE_FORMULA, .formula = system ? system->force : NULL};
    double state[] = {0.7, 0.4};
    sb_stepper *stepper = NULL;
    if (status == SB_OK)
        status = sb_stepper_create_over(&def, (void *const[]){state, state + 1}, 1, SB_F64, &stepper);
    if (status == SB_OK && (status = sb_stepper_advance(stepper, 0.25, 0, 4)) == SB_OK)
        memcpy(end, state, sizeof state);
    sb_stepper_destroy(stepper);
    sb_model_destroy(system);
    return status == SB_NO_MEMORY ? status : SB_OK;
}

/* An engine's rule, which singles out the damping of a velocity, may equal Euler's where there is none. */
static bool singles_out_damping(const method_rule *rule)
{
    return rule && count_nodes(&rule->step, OP_DAMPING) + count_nodes(&rule->step, OP_UNDAMPED) > 0;
}

sb_status sb_method_fit(const sb_method *method, state_shape shape, method_fit *fit)
{
    const bool is_foreign = method->step != sb_has_scheme;
    *fit = is_foreign && shape.velocities > 3 ? METHOD_NEEDS_THREE_AXES : METHOD_FITS;
    if (shape.positions == shape.velocities)
        return SB_OK;
    *fit = METHOD_NEEDS_VELOCITIES;
    if (is_foreign || singles_out_damping(sb_rule_of(method)))
        return SB_OK;
    double ends[2][2] = {{NAN, NAN}, {NAN, NAN}};
    sb_status status = take_steps(method, TWO_FORMS[0], ends[0]);
    if (status == SB_OK)
        status = take_steps(method, TWO_FORMS[1], ends[1]);
    if (distance_over(2, ends[0], ends[1]) <= 1e-12)
        *fit = METHOD_FITS;
    return status;
}
