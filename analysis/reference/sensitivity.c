#include <stdlib.h>

#include "analysis/internal/reference.h"
#include "analysis/internal/vectors.h"

/* A prime, so that the times do not keep step with a period that divides the run. */
enum { SAMPLES = 257 };

/* Toward zero, unless that leads through a wall. */
static setup nudged(setup particle, double nudge)
{
    double *p = particle.value;
    for (int axis = 0; axis < 3; axis++) {
        p[SLOT_X + axis] = fmin(fmax(p[SLOT_X + axis] * (1 - nudge), p[SLOT_XMIN + axis]), p[SLOT_XMAX + axis]);
        p[SLOT_VX + axis] *= 1 - nudge;
    }
    return particle;
}

sb_status sb_reference_sensitivity(reference *truth, double nudge, double *moved)
{
    scene changed = *truth->world;
    changed.particles = calloc(changed.count, sizeof(setup));
    if (!changed.particles)
        return SB_NO_MEMORY;
    for (size_t i = 0; i < changed.count; i++)
        changed.particles[i] = nudged(truth->world->particles[i], nudge);

    reference other;
    sb_status status = sb_reference_create(&changed, REFERENCE_AUTO, truth->t_end, &other);
    *moved = 0;
    for (int sample = 1; sample <= SAMPLES && status == SB_OK; sample++) {
        const double t = truth->t_end * ((double)sample / SAMPLES);
        status = sb_reference_seek(truth, t);
        if (status == SB_OK)
            status = sb_reference_seek(&other, t);
        for (size_t i = 0; i < changed.count && status == SB_OK; i++)
            *moved = fmax(*moved, distance(truth->states[i].x, other.states[i].x));
    }
    sb_reference_destroy(&other);
    free(changed.particles);
    if (status != SB_OK && status != SB_NO_MEMORY)
        *moved = HUGE_VAL;
    return status == SB_NO_MEMORY ? status : SB_OK;
}
