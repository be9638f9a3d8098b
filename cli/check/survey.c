#include "cli/check/survey.h"

#include "cli/base/memory.h"
#include "cli/input/tolerance_input.h"
#include "integrators/internal/arrays.h"

/* Coarse enough that a method of high order is above round-off, and fine enough to show a small mistake. */
enum { COARSE_STEPS = 32, FINER = 8, MOST_STEPS = 1 << 16 };

record record_order(const request *asked, const order_study *each)
{
    const order_fit *fit = &each->steps.fit;
    const bool inconclusive = fit->verdict == SB_INCONCLUSIVE;
    return (record){.problem = printable(asked->label),
                    .method = printable(each->name),
                    .verdict = fit->verdict,
                    .order = fit->order,
                    .slope = fit->slope,
                    .met_round_off = inconclusive && fit->cause == CAUSE_ROUND_OFF,
                    .explanation = inconclusive ? inconclusive_text(asked, each) : NULL};
}

/* The file keeps 15 digits of a dt, and one that divided the run evenly must do so again. */
static double restored(const request *asked, double dt)
{
    const double steps = round(asked->trial.t_end / dt);
    return fabs(steps * dt - asked->trial.t_end) <= 1e-13 * asked->trial.t_end ? asked->trial.t_end / steps : dt;
}

static measurement run_at(request *asked, const order_study *each, double dt)
{
    return measure_one_run(asked, each, schedule_for(asked, restored(asked, dt)).dt);
}

static void add_run(const request *asked, const measurement *run, record *now)
{
    const sb_precision precision = asked->how.precision;
    const double noise =
        now->verdict == SB_EXACT ? sb_noise_ceiling(run, precision) : 4 * sb_noise_floor(run, precision);
    const double energy_noise = run->size > 0 ? 4 * noise * run->energy_size / run->size : 0;
    const recorded_run recorded = {
        run->dt, {run->error, run->final_error, run->energy_error}, {noise, noise, energy_noise}};
    APPEND(now->runs, now->run_count, recorded);
}

void record_new_runs(request *asked, const order_study *each, record *now)
{
    for (size_t i = 0; asked->has_own_dts && i < asked->dts.count; i++) {
        const measurement run = run_at(asked, each, asked->dts.items[i]);
        add_run(asked, &run, now);
    }
    if (now->run_count > 0)
        return;
    /* An error as large as the motion is chaotic, and would not repeat on another machine. */
    double steps = COARSE_STEPS;
    measurement run = run_at(asked, each, ladder_span(&asked->trial.truth) / steps);
    while (steps * FINER < MOST_STEPS && !(run.error <= run.extent) &&
           (now->verdict == SB_CONVERGES || !isfinite(run.error)))
        run = run_at(asked, each, ladder_span(&asked->trial.truth) / (steps *= 2));
    add_run(asked, &run, now);
    run = run_at(asked, each, ladder_span(&asked->trial.truth) / (steps * FINER));
    add_run(asked, &run, now);
}

void record_runs_like(request *asked, const order_study *each, const record *before, record *now)
{
    const number_list *chosen = &asked->options.dt;
    for (const recorded_run *old = before->runs; old < before->runs + before->run_count; old++) {
        bool asked_for = false;
        for (size_t i = 0; i < asked->dts.count; i++)
            asked_for |= fabs(asked->dts.items[i] - old->dt) <= 1e-12 * old->dt;
        if (chosen->values.count > 0 && (!asked_for || asked->dts.count != before->run_count))
            refuse_option(chosen->use,
                          "the baseline was made with other settings: it has %zu dt, among them %g. Leave --dt out, or "
                          "--update it.",
                          before->run_count, old->dt);
        const measurement run = run_at(asked, each, old->dt);
        report_unfinished(each->name, &run);
        add_run(asked, &run, now);
    }
}

/* To the 15 digits that the file keeps. */
static bool is_same(double a, double b)
{
    return fabs(a - b) <= 1e-12 * b;
}

static void require_same_tolerances(const request *asked, const order_study *each, const record *before)
{
    const options *all = &asked->options;
    const numbers wanted = each->takes_tolerances ? asked->rtols : (numbers){0};
    if (wanted.count > 0 && before->adaptive_count == 0)
        refuse_option(all->rtol.use, "the baseline has no adaptive runs of %s. Leave --rtol out, or --update it.",
                      each->name);
    for (size_t k = 0; k < before->adaptive_count; k++) {
        const recorded_tolerance *old = &before->adaptive[k];
        bool asked_for = false;
        for (size_t i = 0; i < wanted.count; i++)
            asked_for |= is_same(wanted.items[i], old->rtol);
        if (wanted.count > 0 && !tolerances_are_auto(asked) && (!asked_for || wanted.count != before->adaptive_count))
            refuse_option(
                all->rtol.use,
                "the baseline was made with other settings: it has %zu rtol, among them %g. Leave --rtol out, "
                "or --update it.",
                before->adaptive_count, old->rtol);
        if (wanted.count > 0 && all->atol.use && !is_same(all->atol.value, old->atol))
            refuse_option(all->atol.use, "the baseline was made with other settings: its atol is %g", old->atol);
    }
}

static void add_tolerance(const request *asked, const order_study *each, const measurement *run, double atol,
                          record *now)
{
    const double noise = 4 * sb_noise_floor(run, asked->how.precision);
    report_unfinished(each->name, run);
    APPEND(now->adaptive, now->adaptive_count,
           ((recorded_tolerance){run->rtol, atol, run->error, noise, run->force_evals}));
}

void record_tolerances(request *asked, order_study *each, const record *before, record *now)
{
    if (before)
        require_same_tolerances(asked, each, before);
    else
        measure_tolerances(asked, (order_studies){each, 1});
    for (size_t i = 0; i < each->adaptive_count; i++)
        add_tolerance(asked, each, &each->adaptive[i], atol_for(asked, each->adaptive[i].rtol), now);
    for (size_t i = 0; before && each->takes_tolerances && i < before->adaptive_count; i++) {
        const recorded_tolerance *old = &before->adaptive[i];
        APPEND(each->adaptive, each->adaptive_count, measure_adaptive_run(asked, each, old->rtol, old->atol));
        add_tolerance(asked, each, &each->adaptive[i], old->atol, now);
    }
}
