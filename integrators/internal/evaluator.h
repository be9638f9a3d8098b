/* A force as an object that can be evaluated, whether it is built in, a formula or a callback. It serves one thread. */
#pragma once

#include "integrators/internal/job.h"
#include "integrators/internal/rules.h"

typedef struct evaluator {
    const sb_force *force; /* its parameters */
    state_shape shape;
    sb_precision precision;
    bool coupled; /* every job must hold all the particles */
    bool ignores_velocity;
    uint64_t evaluations;   /* so far, summed over the particles */
    uint64_t careful_steps; /* of particles, that an implicit method could not take across lanes */
    bool uses_simd;         /* whatever the method does */
    struct team *team;      /* on which a coupled force may start this many threads itself; or NULL and 0 */
    int threads;
} evaluator;

static inline void lend_team(evaluator *force, struct team *lent, int threads)
{
    force->team = lent;
    force->threads = threads;
}

/* A force with a graph has both. */
SB_INTERNAL bool sb_force_has_precision(const sb_force *force, sb_precision precision);

/* For jobs of up to `capacity` particles. `force` must outlast it. NULL when out of memory. */
SB_INTERNAL evaluator *sb_evaluator_create(const sb_force *force, sb_precision precision, size_t capacity);

/* Accepts NULL. */
SB_INTERNAL void sb_evaluator_destroy(evaluator *self);

/* The job's arrays are the state, and then one for each of the term's results. Its parameters must be the force's. */
SB_INTERNAL void sb_evaluate(evaluator *self, force_term term, const sb_job *job);

/* How many particles must be stepped together. */
static inline size_t group_of(const evaluator *self, size_t particles)
{
    return self->coupled && particles > 0 ? particles : 1;
}

/* The count was `before` when a call began that treated `count` particles alike. Only `wanted` of them mattered, and
 * the rest filled its registers. Leaving those out keeps a particle's count independent of its neighbours. */
static inline void count_only(evaluator *self, uint64_t before, size_t wanted, size_t count)
{
    if (wanted < count)
        self->evaluations = before + (self->evaluations - before) * wanted / count;
}

/* A job for the force at time t on particles from `first` on, whose arrays start at element 0. */
static inline sb_job force_job(const evaluator *self, void *const *arrays, size_t first, size_t count, double t)
{
    return (sb_job){.arrays = arrays,
                    .count = count,
                    .value = self->force->value,
                    .each = self->force->each,
                    .first = first,
                    .t = t,
                    .tail_may_differ = true};
}

/* One term for one particle in f64, from an evaluator of that precision. The damping has one result. */
static inline void evaluate_at(evaluator *self, force_term term, double t, sb_state at, double *result)
{
    double *const second = term == TERM_DAMPING ? result : result + 1;
    double *const third = term == TERM_DAMPING ? result : result + 2;
    void *const arrays[] = {at.x, at.x + 1, at.x + 2, at.v, at.v + 1, at.v + 2, result, second, third};
    const sb_job job = force_job(self, arrays, 0, 1, t);
    sb_evaluate(self, term, &job);
}
