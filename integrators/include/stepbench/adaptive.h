/* A solver moves particles through time with steps that each of them chooses for itself, to meet a tolerance.
 *
 * Each particle has its own time and step, in its own SIMD lane. In strict math its result does not depend on the other
 * particles, the ISA or the threads. Coupled particles share their steps. Advancing allocates nothing. */
#ifndef STEPBENCH_ADAPTIVE_H
#define STEPBENCH_ADAPTIVE_H

#include "compiler.h"

/* A step is accepted if the root mean square, over the state's components, of its estimated error over
 * atol + rtol max(|old|, |new|) is at most 1. That bounds the error of one step, not of the run. Start from
 * sb_default_tolerance. */
typedef struct sb_tolerance {
    double rtol;        /* default 1e-6; at least sb_least_rtol */
    double atol;        /* default 1e-6, in the state's own units; may be 0 */
    uint64_t max_steps; /* accepted and rejected, of one particle in one call; default a million */

    void *reserved[4]; /* anything but zero is SB_INVALID */
} sb_tolerance;

/* How one particle has fared since the solver was made or restarted. */
typedef struct sb_solver_report {
    /* SB_STEP_VANISHED, SB_TOO_MANY_STEPS or SB_STIFF if it could not go on. It then stays as it was at `t`. */
    sb_status status;
    double t;
    uint64_t steps, rejected;
    uint64_t evaluations; /* of the force */

    uint64_t reserved[4];
} sb_solver_report;

typedef struct sb_solver sb_solver;

SB_API sb_tolerance sb_default_tolerance(void);

/* Below this, rounding alone would reject the steps. */
SB_API double sb_least_rtol(sb_precision precision);

/* Whether the method can estimate its error: bs3, dopri5, tsit5, dop853, radau5, and any tableau with second weights.
 */
SB_API bool sb_method_adapts(const sb_method *method);

/* Like sb_stepper_create. The particles are at time 0. `mode` is not used. Returns SB_UNSUPPORTED also for a method
 * that does not adapt, for `snap`, and for walls with any policy but SB_IMPACT_LOCATE. */
SB_API sb_status sb_solver_create(const sb_stepper_def *def, const sb_tolerance *tolerance,
                                  const sb_particles *particles, sb_solver **solver);

/* Accepts NULL. */
SB_API void sb_solver_destroy(sb_solver *solver);

/* Like sb_stepper_compile. The library has no kernels of its own for a solver, so this makes it several times faster.
 */
SB_API sb_status sb_solver_compile(sb_solver *solver, const sb_compiler *compiler);

/* Takes every particle from its own time to `t`, on which its last step lands. You may change the particles between
 * calls. Returns SB_INVALID for a time that is not finite, and otherwise the status of the first particle that has
 * failed, now or before. One that fails does not disturb the others. */
SB_API sb_status sb_solver_advance(sb_solver *solver, double t);

/* Says that all the particles are at time t, and forgets their steps, counts and failures. */
SB_API void sb_solver_restart(sb_solver *solver, double t);

/* `particle` must be below their count. */
SB_API sb_solver_report sb_solver_get_report(const sb_solver *solver, size_t particle);

#endif
