/* Private to this folder: the values of some parameters that bring one method's run closest to a log. */
#pragma once

#include "analysis/internal/explanation.h"

typedef struct fit_task {
    variant *on; /* its parameters are changed as the fit goes */
    hypothesis tried;
    size_t rows;      /* from the first; of a long log, only evenly spaced ones are compared */
    double *scale;    /* for each component: a miss of this size counts as 1 */
    double *budget;   /* the steps taken are subtracted from this */
    bool seeks_match; /* so that a fit may stop early where it is clear that there is none */
} fit_task;

/* Sets `scale` to how far each component may be from the run of the program that wrote the first `rows` rows. */
void sb_scale_by_rounding(const variant *on, size_t rows, double *scale);

/* Gives the root mean square of the scaled misses, which is infinite if the run fails or overflows. If `by_component`
 * is not NULL, it gets that of each component, unscaled. */
sb_status sb_misfit(const fit_task *task, const parameter_values *at, double *misfit, double *by_component);

/* Improves the values by Levenberg and Marquardt's method, and gives their misfit. */
sb_status sb_minimise_misfit(const fit_task *task, parameter_values *values, double *misfit);

/* Gives each value's standard error. It is infinite if the rows do not determine that value, and NaN if they are too
 * few to tell. The misses are taken as independent, with a standard deviation of at least `least_misfit`. */
sb_status sb_standard_errors(const fit_task *task, const parameter_values *at, double least_misfit, double *errors);

/* How many numbers the task compares. */
size_t sb_numbers_compared(const fit_task *task);
