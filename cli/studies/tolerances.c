/* Error against tolerance, for each method that adapts its steps. */
#include "cli/base/memory.h"
#include "cli/base/progress.h"
#include "cli/foreign/exec.h"
#include "cli/input/tolerance_input.h"
#include "cli/studies/convergence.h"

/* A tenth of the tolerance takes at most this many times the steps, for a method of order 2 or more. */
static const double GROWTH = 3.2;

/* Particle-steps that one run of the automatic ladder may take, and rows that a program may print: each is
 * a few seconds. */
static const double MOST_WORK = 4e6, MOST_ROWS = 1e5;

measurement measure_adaptive_run(request *asked, const order_study *each, double rtol, double atol)
{
    sb_stepping how = stepping_within(asked, each->method, rtol);
    how.atol = atol;
    return each->method ? measure_error(asked, &how, 0) : measure_adaptive_program(asked, rtol, atol);
}

/* Whether the automatic ladder has nothing to gain from a tighter tolerance, or cannot afford one. A step that has
 * vanished may have been led astray by the loose one. */
static bool ends_ladder(const request *asked, const order_study *each, const measurement *run)
{
    if (run->status != SB_OK)
        return run->status != SB_STEP_VANISHED;
    if (run->error <= 2 * sb_noise_floor(run, asked->how.precision))
        return true;
    const double next_steps = GROWTH * (double)run->steps;
    if (next_steps < asked->options.max_steps.value &&
        next_steps * (double)scene_weight(&asked->trial.world) < (each->method ? MOST_WORK : MOST_ROWS))
        return false;
    note("--rtol auto ends at %g for %s, since tighter runs would be long; a list can go further", run->rtol,
         each->name);
    return true;
}

void measure_tolerances(request *asked, order_studies all)
{
    for (size_t i = 0; i < all.count; i++) {
        order_study *each = &all.items[i];
        const numbers rtols = each->takes_tolerances ? asked->rtols : (numbers){0};
        for (size_t k = 0; k < rtols.count; k++) {
            show_progress(text_of("%s at rtol = %g", shortened(printable(each->name), 40), rtols.items[k]),
                          ((double)i + (double)k / (double)rtols.count) / (double)all.count);
            const measurement run = measure_adaptive_run(asked, each, rtols.items[k], atol_for(asked, rtols.items[k]));
            APPEND(each->adaptive, each->adaptive_count, run);
            if (tolerances_are_auto(asked) && k + 1 < rtols.count && ends_ladder(asked, each, &run))
                break;
        }
    }
}

void report_adaptive_runs(order_studies all)
{
    for (size_t i = 0; i < all.count; i++)
        for (size_t k = 0; k < all.items[i].adaptive_count; k++)
            report_unfinished(all.items[i].name, &all.items[i].adaptive[k]);
}

static int by_x(const void *a, const void *b)
{
    return (((const point *)a)->x > ((const point *)b)->x) - (((const point *)a)->x < ((const point *)b)->x);
}

/* Without a reference, the first invariant's drift stands for the error. */
static double error_of(const request *asked, const measurement *run)
{
    return asked->trial.truth.kind == REFERENCE_NONE ? run->invariant_errors[0] : run->error;
}

figure tolerance_figure(const request *asked, order_studies all)
{
    const bool both = asked->has_fixed_steps;
    const char *shown = asked->trial.truth.kind == REFERENCE_NONE
                            ? text_of("change in %s", invariant_name(&asked->trial.world, 0))
                            : "error";
    figure plot = {.title = text_of("%s: %s against %s", asked->label, shown, both ? "work" : "tolerance"),
                   .x = {both ? "evaluations of the force" : "rtol", true},
                   .y = {text_of("largest %s", shown), true}};
    for (const order_study *each = all.items; each < all.items + all.count; each++) {
        if (each->adaptive_count > 0) {
            series *line = add_series(&plot, each->name, each->style, STROKE_MARKED_LINE);
            for (const measurement *run = each->adaptive; run < each->adaptive + each->adaptive_count; run++)
                add_point(line, both ? run->force_evals : run->rtol, error_of(asked, run));
            if (!both)
                qsort(line->points, line->count, sizeof(point), by_x);
        }
        if (each->steps.count > 0) {
            series *line =
                add_series(&plot, text_of("%s, fixed", shortened(each->name, 40)), each->style, STROKE_MARKED_LINE);
            line->variant = 1;
            for (const measurement *run = each->steps.rungs; run < each->steps.rungs + each->steps.count; run++)
                add_point(line, run->force_evals, has_blown_up(run) ? HUGE_VAL : error_of(asked, run));
        }
    }
    return plot;
}
