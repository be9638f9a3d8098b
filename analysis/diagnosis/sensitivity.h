/* Private to this folder: how far a program's log may be from our run of the very same method.
 *
 * The two differ because we know the program's start and times only as printed, and because it orders its arithmetic
 * in its own way. The motion may damp those differences, as drag does, or amplify them, as an orbit does. So the effect
 * of each is measured, by a run that is perturbed by that much beside one that is not. The sum of the effects is the
 * allowance. */
#pragma once

#include "analysis/diagnosis/observations.h"

typedef enum perturbation_kind {
    PERTURB_START,     /* one component of the first row is moved by its rounding */
    PERTURB_CLOCK,     /* the time that the force sees is shifted */
    PERTURB_ROUND_OFF, /* the position or the velocity is scaled a little, the same way at every step */
    PERTURB_JITTER     /* each of the uneven times is moved by its rounding, at random */
} perturbation_kind;

/* There is one for each component of the start, two for round-off, and one each for the clock and the jitter. In a
 * large system every START_GROUPS-th component moves in the same run, each up or down at random. The rounding errors
 * have random signs too, and the sum over the groups is about eight standard deviations of their effect. */
enum { START_GROUPS = 32, MOST_PERTURBATIONS = START_GROUPS + 4 };

typedef struct perturbation {
    perturbation_kind kind;
    int component; /* for the start, the first of its group; for round-off, 1 for the velocities and 0 for the variables
                    */
    double size;
    replay runs[2]; /* The second goes the opposite way. It is needed only where the motion is not smooth. */
    int run_count;
    double time_shift; /* how far a jittered run's clock is ahead */
    double *largest;   /* the largest effect so far */
} perturbation;

typedef struct sensitivity {
    const observations *data;
    replay unperturbed;
    perturbation perturbations[MOST_PERTURBATIONS];
    int count;
    uint64_t random;
    double *allowed; /* the allowance up to the row reached; it never shrinks */
} sensitivity;

enum { LOG_SEGMENTS = 512 };

/* Methods that have all followed a log for long amplify errors alike, so they can share the perturbed runs. The
 * allowance is stored for each of LOG_SEGMENTS equal parts of the log. The caller gives `allowed`, and zeroes the rest.
 */
typedef struct shared_sensitivity {
    sensitivity spread;
    size_t segments; /* computed so far */
    double *allowed; /* a state for each segment */
} shared_sensitivity;

/* How far another order of operations may move the state in one step, as a share of the state's size. */
double sb_drift_per_step(const sb_stepping *how);

/* `drifts` allows for round-off that builds up over the steps. Holds nothing after a failure. */
sb_status sb_sensitivity_create(const observations *data, const hypothesis *tried, bool drifts, sensitivity *made);

/* Leaves it all zero, and accepts one that is. */
void sb_sensitivity_destroy(sensitivity *spread);

/* Runs on to a row, and updates `allowed`. */
void sb_sensitivity_advance(sensitivity *spread, size_t row);

/* Returns the allowance of the segment that holds `*row`, and moves `*row` to that segment's end. `shared->spread`
 * must have been created. */
const double *sb_shared_allowance(shared_sensitivity *shared, size_t *row);
