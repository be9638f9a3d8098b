/* One run of the --exec program, with fixed steps or its own: starting it, and reading what it prints. */
#pragma once

#include "cli/base/process.h"
#include "cli/foreign/exec.h"

typedef struct exec_run {
    const request *asked;
    schedule plan;
    double rtol, atol; /* 0 for fixed steps */
    const char *command;
    process child;
    sb_log log;
    exec_path *kept; /* if not NULL, gets the rows */
} exec_run;

/* Fills in `log`, which is to be freed. Fails with status 3 if the program does. */
void run_program(exec_run *run);

/* Fails with status 3. `fault` is a sentence without its subject. */
_Noreturn void refuse_run(const exec_run *run, const char *fault);

/* How far the printed digits may put a position, and a velocity, from what the program computed. */
typedef struct print_errors {
    double position, velocity;
} print_errors;

/* Gives a row's state, and raises `largest` to its roundings. */
void read_state(const exec_run *run, size_t row, const double *truth, double *state, print_errors *largest);

velocities_known velocities_in(const sb_log *log);

/* Adds to `kept`. */
void keep_row(const exec_run *run, uint64_t step, double t, const double *state);

/* Runs a program that chooses its own steps, and measures it. */
measurement run_adaptive_program(exec_run *run, reference *truth);
