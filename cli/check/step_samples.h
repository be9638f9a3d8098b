/* Single steps that an integrator took, each beside what the equations of motion ask of it. */
#pragma once

#include "cli/check/subject.h"

/* The equations x' = v and v' = a. */
typedef enum equation { OF_POSITION, OF_VELOCITY, EQUATIONS } equation;

typedef struct step_sample {
    /* [equation][axis][0] is at the start of the step, and [1] at its end. NaN where a program prints none. */
    double value[EQUATIONS][3][2];
    double rate[EQUATIONS][3][2];
    double rounding[EQUATIONS][3]; /* of the change in the value */
    double damping;                /* the c of a term -c v in the force */
    double frozen[3];              /* the acceleration, had the time stayed at 0 */
} step_sample;

typedef struct step_samples {
    double h;
    step_sample *items; /* without each run's first step, in which a method may stagger its velocity */
    size_t count;
    double first_move, first_due; /* how far those first steps went, and how far the start's velocity would */
    bool infers_velocity;         /* from differences of positions */
} step_samples;

/* From several starts, under a spring, or else under constant forces. The method must take any force. */
step_samples sample_probes(subject tested, double h, bool on_spring);

/* From a run of the subject's own problem. There are none unless that is one particle's free flight. */
step_samples sample_run(subject tested, double steps);

/* Whether the problem's force on its first particle changes with the time. */
bool depends_on_time(const scene *world);
