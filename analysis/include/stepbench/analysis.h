/* Measures a method's error and order on a problem whose true motion is known: what `stepbench converge` prints, for
 * a test of your own.
 *
 * This library links GSL, and so a program that uses it falls under the GPL. GSL's default error handler aborts when
 * GSL runs out of memory; call gsl_set_error_handler_off to get SB_NO_MEMORY instead. */
#ifndef STEPBENCH_ANALYSIS_H
#define STEPBENCH_ANALYSIS_H

#include <stepbench/compiler.h>

/* A parameter, a start value or a wall, by the name that `stepbench show PROBLEM` lists. */
typedef struct sb_setting {
    const char *name;
    double value;
} sb_setting;

/* Start from sb_default_trial_def. Nothing that it points to is kept after a call. */
typedef struct sb_trial_def {
    const sb_method *method; /* default rk4 */
    const char *problem;     /* default "drag" */
    const sb_setting *settings;
    size_t setting_count;
    const char *formulas[3]; /* the acceleration of the problem "custom" */
    double t_end;            /* in time units; 0 for the problem's own */
    sb_precision precision;
    sb_impact impact;

    void *reserved[4]; /* anything but zero is SB_INVALID */
} sb_trial_def;

/* A pattern of uneven frames. The steps' lengths repeat in its proportions, and dt is their mean. */
typedef struct sb_frames sb_frames;

/* How a run takes its steps. Start from zero and set the method. The members mean what they do in sb_stepper_def. */
typedef struct sb_stepping {
    const sb_method *method;
    sb_precision precision;
    sb_isa isa;
    sb_math math;
    sb_mode mode;
    int threads; /* 0 counts as 1 */
    sb_impact impact;
    double snap;
    /* If rtol is not 0, each particle chooses its own steps, and the dt that goes with this stepping is not used. The
     * three mean what they do in sb_tolerance, but a max_steps of 0 stands for the default. */
    double rtol, atol;
    uint64_t max_steps;
    /* Optional. Formulas and methods that were read at run time are compiled with it when they are timed, or when a run
     * is long enough to repay that. */
    const sb_compiler *compiler;
    const sb_frames *frames; /* NULL for even steps. Timing ignores it. */

    void *reserved[8]; /* anything but zero is SB_INVALID */
} sb_stepping;

/* An error that is not finite is infinite. */
typedef struct sb_errors {
    double error;        /* the largest distance from the true position, in length units */
    double final_error;  /* that distance at t_end */
    double energy_error; /* the largest, per unit mass; NaN where the problem defines no energy */
    double force_evals;  /* per particle */

    double reserved[4];
} sb_errors;

typedef enum sb_verdict {
    SB_INCONCLUSIVE,
    SB_CONVERGES,
    SB_EXACT,       /* round-off only, at every dt */
    SB_WRONG_LIMIT, /* the motion is resolved, and the error settles above zero */
    SB_DIVERGES,    /* finite, but growing like a power of 1/dt */
    SB_UNSTABLE     /* blows up at every dt tried */
} sb_verdict;

typedef struct sb_convergence {
    sb_verdict verdict;
    double order; /* the slope of log error on log dt; NaN unless the verdict is SB_CONVERGES */

    double reserved[4];
} sb_convergence;

SB_API sb_trial_def sb_default_trial_def(void);

/* One run with steps of dt. Returns SB_INVALID for an unknown name or a value out of range, SB_NO_REFERENCE, or a
 * failure of the stepper's. A method that blows up is a result, not a failure. */
SB_API sb_status sb_measure_error(const sb_trial_def *def, double dt, sb_errors *errors);

/* Halves dt until the slope settles. Fails like sb_measure_error. */
SB_API sb_status sb_measure_order(const sb_trial_def *def, sb_convergence *convergence);

/* A problem that is set up once, for many measurements: its true motion is prepared only for the first that needs it.
 * One thread at a time may use a trial. */
typedef struct sb_trial sb_trial;

/* The def's method, precision and impact are not used, since each measurement has an sb_stepping of its own. Returns
 * SB_INVALID for an unknown name or a value out of range, or SB_NO_MEMORY, and then sets `trial` to NULL. */
SB_API sb_status sb_trial_create(const sb_trial_def *def, sb_trial **trial);

/* Accepts NULL. */
SB_API void sb_trial_destroy(sb_trial *trial);

/* Like sb_measure_error. Adaptive steps may also fail as sb_solver_advance does, and the errors are then infinite. */
SB_API sb_status sb_trial_measure_error(sb_trial *trial, const sb_stepping *stepping, double dt, sb_errors *errors);

/* Like sb_measure_order if `dt_count` is 0. Otherwise the order is fitted to the errors at `dts`: up to 64 different
 * steps, in any order. The verdict is then SB_INCONCLUSIVE where shorter steps would not bear it out. Adaptive
 * steps have no order, and are SB_INVALID. */
SB_API sb_status sb_trial_measure_order(sb_trial *trial, const sb_stepping *stepping, const double *dts,
                                        size_t dt_count, sb_convergence *convergence);

/* The lengths may be in any unit, and are copied. Returns SB_NO_MEMORY, or SB_INVALID unless there are some, all are
 * finite and above zero, and the longest is at most 10^9 times the shortest. */
SB_API sb_status sb_frames_create(const double *lengths, size_t count, sb_frames **frames);

/* Accepts NULL. */
SB_API void sb_frames_destroy(sb_frames *frames);

/* A compiler for sb_stepper_compile and sb_stepping. It runs $CC, or cc, and keeps up to 64 MB of kernels in
 * $XDG_CACHE_HOME/stepbench or ~/.cache/stepbench, which processes may share. One thread at a time may use it. Returns
 * SB_NO_MEMORY. */
SB_API sb_status sb_compiler_create(sb_compiler **compiler);

/* Only for what sb_compiler_create made. Destroy the steppers that used it first. Accepts NULL. */
SB_API void sb_compiler_destroy(sb_compiler *compiler);

/* "converges", "wrong-limit" and so on: static, and never NULL. */
SB_API const char *sb_verdict_name(sb_verdict verdict);

#endif
