/* Another program, with its output read through a pipe, a time limit, and no survivors. */
#pragma once

#include <sys/types.h>

#include "cli/base/memory.h"

typedef struct process {
    pid_t pid;
    int output, errors; /* pipes; negative once they have ended */
    double deadline;
    bool timed_out;
    int wait_status;
    char complaints[6000]; /* its standard error; the start and the end, if it is longer */
    size_t complaint_size;
    guard tidy;
} process;

/* Starts argv[0], found on the PATH, with no shell, and with `input` on its standard input. Returns an errno, or 0.
 * `child` must stay where it is until `end_process`. */
int start_process(process *child, const char *const argv[], buffer input, double seconds);

/* Its standard output, which ends early at the deadline. Close it before `end_process`. */
FILE *output_of(process *child);

/* Waits for it until the deadline, unless `patient` is false, and then ends it and whatever it started. Returns whether
 * it exited with 0. */
bool end_process(process *child, bool patient);

/* Reads all of its output, and ends it. */
bool collect_output(process *child, buffer *output);

/* "exited with status 7", "was killed by signal 11 (Segmentation fault)" or "ran past its time limit". */
const char *fate_of(const process *child);
