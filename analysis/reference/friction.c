#include "analysis/reference/friction.h"

#include <math.h>

#include "integrators/internal/arrays.h"

/* Far below any speed that matters, yet its square is not zero. */
static const double CREEP = 1e-150;

bool sb_friction_alloc(dry_friction *friction, const gsl_system *system)
{
    const size_t n = system->velocities;
    double *memory = calloc(4 * n, sizeof(double));
    *friction = memory ? (dry_friction){system, memory, memory + 2 * n, memory + 3 * n} : (dry_friction){0};
    return memory != NULL;
}

void sb_friction_free(dry_friction *friction)
{
    free(friction->state);
    *friction = (dry_friction){0};
}

static void feel_creep(dry_friction *friction, double t, const double *state, double slow)
{
    const size_t first = friction->system->positions, end = first + friction->system->velocities;
    memcpy(friction->state, state, end * sizeof(double));
    for (int way = -1; way <= 1; way += 2) {
        for (size_t i = first; i < end; i++)
            if (fabs(state[i]) <= slow)
                friction->state[i] = way * CREEP;
        sb_gsl_system_force(friction->system, t, friction->state, way > 0 ? friction->forward : friction->backward);
    }
}

static bool is_held(const dry_friction *friction, size_t coordinate)
{
    return friction->forward[coordinate] <= 0 && friction->backward[coordinate] >= 0;
}

bool sb_friction_catch(dry_friction *friction, double t, double *state, double slow, double least_jump)
{
    const size_t n = friction->system->velocities;
    double *v = state + friction->system->positions;
    feel_creep(friction, t, state, slow);
    bool caught = false;
    for (size_t i = 0; i < n; i++) {
        const bool jumps = friction->backward[i] - friction->forward[i] > least_jump;
        if (fabs(v[i]) <= slow && jumps && is_held(friction, i)) {
            v[i] = 0;
            caught = true;
        }
    }
    return caught;
}

void sb_friction_hold(void *self, double t, const double *state, double *a)
{
    dry_friction *friction = self;
    const size_t n = friction->system->velocities;
    const double *v = state + friction->system->positions;
    feel_creep(friction, t, state, 0);
    for (size_t i = 0; i < n; i++) {
        if (v[i] == 0 && is_held(friction, i))
            a[i] = 0;
        else if (v[i] == 0 && friction->forward[i] < friction->backward[i])
            a[i] = friction->forward[i] > 0 ? friction->forward[i] : friction->backward[i];
    }
}
