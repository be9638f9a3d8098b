#include <stdlib.h>

#include "analysis/internal/reference.h"
#include "analysis/internal/vectors.h"

/* A prime, so that the times do not keep step with a period that divides the run. */
enum { SAMPLES = 257 };

/* Toward zero, unless that leads through a wall. */
static void nudge_start(const scene *world, size_t index, double nudge)
{
    const double *p = world->particles[index].value;
    double *start = start_state(world, index);
    for (size_t k = 0; k < state_size(world->shape); k++)
        start[k] *= 1 - nudge;
    for (size_t axis = 0; axis < walled_axes(world); axis++)
        start[axis] = fmin(fmax(start[axis], p[SLOT_XMIN + axis]), p[SLOT_XMAX + axis]);
}

sb_status sb_reference_sensitivity(reference *truth, double nudge, double *moved)
{
    const scene *world = truth->world;
    scene changed = *world;
    changed.particles = calloc(changed.count, sizeof(setup));
    changed.starts = world->starts ? alloc_scene_states(world) : NULL;
    if (!changed.particles || (world->starts && !changed.starts)) {
        free(changed.particles);
        free(changed.starts);
        return SB_NO_MEMORY;
    }
    for (size_t i = 0; i < changed.count; i++) {
        changed.particles[i] = world->particles[i];
        memcpy(start_state(&changed, i), start_state(world, i), state_size(world->shape) * sizeof(double));
        nudge_start(&changed, i, nudge);
    }

    /* A model's [exact] holds for one start only. */
    reference other;
    sb_status status =
        sb_reference_create(&changed, world->model ? REFERENCE_GSL : REFERENCE_AUTO, truth->t_end, &other);
    *moved = 0;
    for (int sample = 1; sample <= SAMPLES && status == SB_OK; sample++) {
        const double t = truth->duration * ((double)sample / SAMPLES);
        status = sb_reference_seek(truth, t);
        if (status == SB_OK)
            status = sb_reference_seek(&other, t);
        for (size_t i = 0; i < changed.count && status == SB_OK; i++)
            *moved = fmax(*moved, state_distance(world->shape, state_in(world, truth->states, i),
                                                 state_in(world, other.states, i)));
    }
    sb_reference_destroy(&other);
    free(changed.starts);
    free(changed.particles);
    if (status != SB_OK && status != SB_NO_MEMORY)
        *moved = HUGE_VAL;
    return status == SB_NO_MEMORY ? status : SB_OK;
}
