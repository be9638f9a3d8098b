/* A stepper's particles and force, as a system of first-order equations for one of GSL's steppers. */
#pragma once

#include <gsl/gsl_odeiv2.h>

#include "analysis/internal/state.h"

/* The arrays hold each place of the state in turn, for `count` particles. */
typedef struct gsl_system {
    gsl_odeiv2_step *stepper;
    size_t count;
    size_t positions, velocities; /* over all the particles */
    state_shape shape;
    void **arrays; /* room for a job's */
    double *state;
    double *error;   /* GSL's estimate for the last step */
    double latest_t; /* the force is never asked about a later time; infinite unless it is about to jump */
    evaluator *force;
    const sb_job *job;
    size_t offset; /* of the particles within the job */
    /* Optional: corrects the accelerations that a step is about to use. */
    void (*amend)(void *amender, double t, const double *state, double *a);
    void *amender;
} gsl_system;

/* False when out of memory. The system may be freed either way. */
bool sb_gsl_system_alloc(gsl_system *system, const gsl_odeiv2_step_type *type, state_shape shape, size_t count);
void sb_gsl_system_free(gsl_system *system);

/* Copy the system's particles from the job, starting at `offset`, and back. */
void sb_gsl_system_load(gsl_system *system, evaluator *force, const sb_job *job, size_t offset);
void sb_gsl_system_store(const gsl_system *system);

/* The accelerations in any state of the loaded particles, without `amend`. */
void sb_gsl_system_force(const gsl_system *system, double t, const double *state, double *a);

/* The rate of change of every number in such a state, with `amend`. */
void sb_gsl_system_slopes(const gsl_system *system, double t, const double *state, double *slope);

/* One gsl_odeiv2_step_apply. */
void sb_gsl_system_step(gsl_system *system, double t, double h);

/* Likewise, where the slope at the start is known. */
void sb_gsl_system_step_from(gsl_system *system, double t, double h, const double *slope);
