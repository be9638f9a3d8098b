#include "analysis/diagnosis/observations.h"

/* This step only evaluates the force, and leaves the acceleration in place of the velocity. */
static sb_status probe_force(const sb_step *step)
{
    step->accelerate(step, step->t, 0, &step->particles, step->scratch);
    for (int axis = 0; axis < 3; axis++)
        *(double *)step->particles.v[axis] = *(const double *)step->scratch[axis];
    return SB_OK;
}

static void shifted_force(const sb_force_batch *batch)
{
    const shifted_scene *shifted = batch->force->user;
    for (size_t i = 0; i < batch->at.count; i++) {
        sb_particles_set(&shifted->probed, 0, sb_particles_get(&batch->at, i));
        (void)sb_stepper_step(shifted->stepper, shifted->start + batch->t, 1);
        for (int axis = 0; axis < 3; axis++)
            ((double *)batch->a[axis])[i] = *(const double *)shifted->probed.v[axis];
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

    made->kind.force = (sb_force){.kind = SB_FORCE_CALLBACK, .accelerate = shifted_force, .user = made};
    made->kind.closed_form = NULL;
    made->world.problem = &made->kind;
    made->world.formula = NULL;
    made->probe = (sb_method){.name = "probe", .step = probe_force, .scratch = 3};
    sb_stepper_def def = sb_default_stepper_def();
    def.method = &made->probe;
    def.force = sb_scene_force(original, 0);
    def.isa = SB_ISA_SCALAR;
    sb_status status = sb_particles_alloc(&made->probed, 1, SB_F64);
    if (status == SB_OK)
        status = sb_stepper_create(&def, &made->probed, &made->stepper);
    if (status != SB_OK)
        sb_shifted_scene_destroy(made);
    return status;
}

void sb_shifted_scene_destroy(shifted_scene *shifted)
{
    sb_stepper_destroy(shifted->stepper);
    sb_particles_free(&shifted->probed);
    shifted->stepper = NULL;
}
