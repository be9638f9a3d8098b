#include "analysis/diagnosis/observations.h"
#include "integrators/internal/evaluator.h"

static void shifted_force(const sb_force_batch *batch)
{
    const shifted_scene *shifted = batch->force->user;
    for (size_t i = 0; i < batch->at.count; i++) {
        double a[3];
        evaluate_at(shifted->original, TERM_ACCELERATION, shifted->start + batch->t, sb_particles_get(&batch->at, i),
                    a);
        for (int axis = 0; axis < 3; axis++)
            ((double *)batch->a[axis])[i] = a[axis];
    }
}

sb_status sb_shifted_scene_create(const scene *original, double start, shifted_scene *made)
{
    *made = (shifted_scene){
        .world = *original, .start = start, .kind = *original->problem, .particle = *original->particles};
    made->world.particles = &made->particle;
    if (made->kind.opens)
        made->particle.value[SLOT_T_OPEN] -= start;
    if (start == 0 || made->kind.opens || !sb_force_reads_clock(original))
        return SB_OK;

    if (original->model) {
        const sb_status status = sb_copy_with_later_time(original->formula, start, &made->formula);
        made->world.formula = made->formula;
        return status;
    }
    made->kind.force = (sb_force){.kind = SB_FORCE_CALLBACK, .accelerate = shifted_force, .user = made};
    made->kind.closed_form = NULL;
    made->world.problem = &made->kind;
    made->world.formula = NULL;
    made->force = sb_scene_force(original, 0);
    made->original = sb_evaluator_create(&made->force, SB_F64, 1);
    return made->original ? SB_OK : SB_NO_MEMORY;
}

void sb_shifted_scene_destroy(shifted_scene *shifted)
{
    sb_evaluator_destroy(shifted->original);
    sb_formula_destroy(shifted->formula);
    shifted->original = NULL;
    shifted->formula = NULL;
}
