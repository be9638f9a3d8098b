#include "cli/studies/convergence.h"

#include <string.h>

#include "cli/base/memory.h"
#include "cli/base/progress.h"
#include "cli/foreign/exec.h"
#include "cli/input/tolerance_input.h"
#include "integrators/internal/arrays.h"
#include "integrators/internal/names.h"

order_studies begin_order_studies(request *asked)
{
    order_studies entered = {keep(asked->methods.count + 1, sizeof(order_study)), 0};
    const char *name = exec_name(asked);
    if (name)
        entered.items[entered.count++] = (order_study){.name = name,
                                                       .style = STYLE_DATA,
                                                       .program = exec_integrator(asked),
                                                       .takes_fixed_steps = !exec_adapts(asked),
                                                       .takes_tolerances = exec_adapts(asked)};
    for (size_t i = 0; i < asked->methods.count; i++) {
        const sb_method *method = asked->methods.items[i];
        entered.items[entered.count++] = (order_study){.name = method->name,
                                                       .method = method,
                                                       .style = (int)method_index(method),
                                                       .takes_fixed_steps = asked->has_fixed_steps,
                                                       .takes_tolerances = sb_method_adapts(method)};
    }
    return entered;
}

typedef struct ladder_progress {
    const char *name;
    double done;
} ladder_progress;

static void show_rung(void *self, double dt)
{
    const ladder_progress *progress = self;
    char what[80];
    snprintf(what, sizeof what, "%.40s at dt = %.3g", printable(progress->name), dt);
    show_progress(what, progress->done);
}

static sb_status measure_order(request *asked, order_study *each, numbers dts)
{
    sb_trial *trial = &asked->trial;
    if (!each->method) {
        each->program.observer = trial->observer;
        return sb_measure_ladder(&each->program, dts.items, dts.count, &each->steps);
    }
    const sb_stepping how = stepping_with(asked, each->method);
    const sb_status status = sb_trial_measure_order(trial, &how, dts.items, dts.count, &(sb_convergence){0});
    each->steps = trial->last_ladder;
    return status;
}

void measure_orders(request *asked, order_studies all, numbers dts)
{
    for (size_t i = 0; i < all.count; i++) {
        order_study *each = &all.items[i];
        if (!each->takes_fixed_steps)
            continue;
        ladder_progress progress = {each->name, (double)i / (double)all.count};
        asked->trial.observer = (run_observer){show_rung, &progress};
        each->user_chose_steps = dts.count > 0;
        require_run(asked, each->method, measure_order(asked, each, dts));
        asked->trial.observer = (run_observer){0};
    }
}

measurement measure_one_run(request *asked, const order_study *each, double dt)
{
    const sb_stepping how = stepping_with(asked, each->method);
    if (each->method)
        return measure_error(asked, &how, dt);
    measurement run;
    require_run(asked, NULL, each->program.run(&each->program, dt, &run));
    return run;
}

const char *fit_text(const order_fit *fit)
{
    return fit->verdict == SB_CONVERGES ? text_of("order %.2f", fit->order) : sb_verdict_name(fit->verdict);
}

const char *inconclusive_text(const request *asked, const order_study *each)
{
    const order_fit *fit = &each->steps.fit;
    const double shortest = each->steps.rungs[each->steps.count - 1].dt;
    const char *slope = isnan(fit->slope) ? "" : text_of(" (it was last %.2f)", fit->slope);
    switch (fit->cause) {
    case CAUSE_UNRESOLVED:
        return text_of("Even dt = %.3g is too long for the motion's quickest change. Try a shorter --t-end.", shortest);
    case CAUSE_ROUND_OFF:
        return text_of("The error meets round-off before its slope settles%s. Try %s.", slope,
                       !each->method                    ? "printing more digits"
                       : asked->how.precision == SB_F32 ? "--precision f64"
                                                        : "another --t-end, or another problem");
    case CAUSE_FEW_STEPS: return "An order takes several values of dt. With --dt auto, converge chooses them.";
    case CAUSE_LONG_STEPS:
        return text_of("The slope has not settled at these steps%s. Try shorter ones, or --dt auto.", slope);
    case CAUSE_NO_REFERENCE: return "Without a reference there is no error in position, and so no order.";
    case CAUSE_UNSETTLED: break;
    }
    return text_of("The slope has not settled by dt = %.3g%s. Try a shorter --t-end.", shortest, slope);
}

void explain_inconclusive(const table *rows, const request *asked, order_studies all)
{
    const char *previous = "";
    for (const order_study *each = all.items; each < all.items + all.count; each++) {
        if (each->steps.fit.verdict != SB_INCONCLUSIVE || each->steps.count == 0)
            continue;
        const char *why = inconclusive_text(asked, each);
        const bool for_all = each->steps.fit.cause == CAUSE_FEW_STEPS || each->steps.fit.cause == CAUSE_NO_REFERENCE;
        const char *sentence = for_all ? why : text_of("%s is inconclusive. %s", each->name, why);
        if (is_for_people(rows->format) && strcmp(sentence, previous) != 0)
            put_paragraph(rows, "%s", sentence);
        else if (!for_all && rows->out == results)
            note("%s", sentence);
        previous = sentence;
    }
}

static const column usual_columns[] = {
    {"method", TEXT},
    {"dt", 4},
    {"rtol", 4},
    {"steps", WHOLE},
    {"rejected", WHOLE},
    {"force_evals", WHOLE, .heading = "evals"},
    {"error", 3},
    {"slope", 3, COLUMN_PEOPLE_ONLY},
    {"final_error", 3, COLUMN_SPARE},
    {"energy_error", 3},
    {"order", 3, COLUMN_DATA_ONLY},
    {"verdict", TEXT, COLUMN_DATA_ONLY},
    {"reference", TEXT, COLUMN_DATA_ONLY},
    {"velocity_error", 3, COLUMN_DATA_ONLY},
    {"velocity_order", 3, COLUMN_DATA_ONLY},
};

/* The invariant that is called energy has its column among the usual ones. */
static bool has_own_column(const scene *world, size_t invariant)
{
    return strcmp(invariant_name(world, invariant), "energy") != 0;
}

static table open_rungs(FILE *out, table_format format, const request *asked, order_studies all)
{
    bool adapts = false;
    for (size_t i = 0; i < all.count; i++)
        adapts |= all.items[i].adaptive_count > 0;
    const scene *world = &asked->trial.world;
    column *columns = keep(COUNT_OF(usual_columns) + MAX_INVARIANTS, sizeof *columns);
    size_t count = COUNT_OF(usual_columns);
    memcpy(columns, usual_columns, sizeof usual_columns);
    bool has_energy_column = !world->model;
    for (size_t i = 0; i < invariant_count(world); i++) {
        has_energy_column |= !has_own_column(world, i);
        if (has_own_column(world, i))
            columns[count++] = (column){text_of("%s_error", invariant_name(world, i)), 3};
    }
    for (size_t i = 0; i < COUNT_OF(usual_columns) && !has_energy_column; i++)
        columns[i].flags |= strcmp(columns[i].name, "energy_error") == 0 ? COLUMN_DATA_ONLY : 0;
    for (size_t i = 0; i < COUNT_OF(usual_columns) && asked->trial.truth.kind == REFERENCE_NONE; i++)
        columns[i].flags |= list_has_word("error slope final_error", columns[i].name) ? COLUMN_DATA_ONLY : 0;
    for (size_t i = 0; i < COUNT_OF(usual_columns) && !adapts; i++)
        columns[i].flags |= list_has_word("rtol rejected", columns[i].name) ? COLUMN_OFF : 0;
    for (size_t i = 0; i < COUNT_OF(usual_columns) && !asked->has_fixed_steps; i++)
        columns[i].flags |= list_has_word("dt slope", columns[i].name) ? COLUMN_DATA_ONLY : 0;
    return open_table(out, format, columns, count);
}

static bool is_round_off(const request *asked, const measurement *run)
{
    return run->error <= 2 * sb_noise_floor(run, asked->how.precision);
}

/* The slope of log error on log dt from the row above, or why it would mean nothing. */
static const char *slope_text(const request *asked, const order_study *each, const measurement *run)
{
    if (has_blown_up(run))
        return "blows up";
    if (is_round_off(asked, run))
        return "round-off";
    if (run == each->steps.rungs || has_blown_up(run - 1) || is_round_off(asked, run - 1))
        return NULL;
    const double slope = sb_slope_between(run - 1, run);
    return isfinite(slope) ? text_of("%.2f", fabs(slope) < 0.005 ? 0 : slope) : NULL;
}

static void put_run(table *rows, const request *asked, const order_study *each, const measurement *run)
{
    const bool is_fixed = run->rtol == 0;
    put_text(rows, each->name);
    put_number(rows, run->dt);
    put_number(rows, is_fixed ? (double)NAN : run->rtol);
    put_number(rows, mean_steps(run));
    put_number(rows, is_fixed ? (double)NAN : run->adaptive.rejected);
    put_number(rows, run->force_evals);
    put_number(rows, run->error);
    put_text(rows, is_fixed ? slope_text(asked, each, run) : NULL);
    put_number(rows, run->final_error);
    put_number(rows, run->energy_error);
    put_number(rows, is_fixed ? each->steps.fit.order : (double)NAN);
    put_text(rows, is_fixed ? sb_verdict_name(each->steps.fit.verdict) : NULL);
    put_text(rows, reference_name(asked));
    put_number(rows, run->velocity_error);
    put_number(rows, is_fixed ? each->steps.velocity_fit.order : (double)NAN);
    for (size_t i = 0; i < invariant_count(&asked->trial.world); i++)
        if (has_own_column(&asked->trial.world, i))
            put_number(rows, run->invariant_errors[i]);
}

/* On the automatic ladder nobody asked for that dt, so a step too long to solve is only left out. */
static bool write_rungs(table *rows, const request *asked, const order_study *each)
{
    const bool chosen = each->user_chose_steps;
    size_t finished = 0;
    for (const measurement *run = each->steps.rungs; run < each->steps.rungs + each->steps.count; run++) {
        finished += run->status == SB_OK;
        if (run->status == SB_OK || chosen)
            put_run(rows, asked, each, run);
    }
    for (size_t i = 0; i < each->adaptive_count; i++)
        put_run(rows, asked, each, &each->adaptive[i]);
    return finished == each->steps.count || (!chosen && finished > 0);
}

/* For people: each ladder's verdict, once. */
static void write_verdicts(const table *rungs, order_studies all)
{
    bool has_ladders = false;
    bool has_velocities = false;
    for (const order_study *each = all.items; each < all.items + all.count; each++) {
        has_ladders |= each->steps.count > 1;
        has_velocities |= each->steps.count > 0 && !isnan(each->steps.rungs[each->steps.count - 1].velocity_error);
    }
    if (!has_ladders)
        return;
    put_paragraph(
        rungs, "From the row above, halving dt divides the error by 2^slope. The order is what the slope settles to.");
    fputc('\n', rungs->out);
    const column columns[] = {{"method", TEXT},
                              {"verdict", TEXT},
                              {"order", 3},
                              {"velocity", TEXT, has_velocities ? 0 : COLUMN_OFF, "in velocity"}};
    table rows = open_table(rungs->out, rungs->format, columns, COUNT_OF(columns));
    for (const order_study *each = all.items; each < all.items + all.count; each++) {
        if (each->steps.count == 0)
            continue;
        put_text(&rows, each->name);
        put_text(&rows, sb_verdict_name(each->steps.fit.verdict));
        put_number(&rows, each->steps.fit.order);
        put_text(&rows, fit_text(&each->steps.velocity_fit));
    }
    close_table(&rows);
}

bool write_convergence(FILE *out, table_format format, const request *asked, order_studies all)
{
    table rows = open_rungs(out, format, asked, all);
    put_request(&rows, asked);
    bool whole = true;
    for (size_t i = 0; i < all.count; i++)
        whole &= write_rungs(&rows, asked, &all.items[i]);
    close_table(&rows);
    if (asked->trial.truth.kind != REFERENCE_NONE && is_for_people(format))
        write_verdicts(&rows, all);
    explain_inconclusive(&rows, asked, all);
    for (size_t i = 0; i < all.count; i++)
        for (size_t k = 0; k < all.items[i].steps.count; k++)
            report_unfinished(all.items[i].name, &all.items[i].steps.rungs[k]);
    report_adaptive_runs(all);
    return whole;
}

static figure drift_figure(const request *asked, order_studies all)
{
    const scene *world = &asked->trial.world;
    figure plot = {.title = text_of("%s: drift of the invariants against step", asked->label),
                   .x = {"dt", true},
                   .y = {"largest change from the start", true}};
    for (const order_study *each = all.items; each < all.items + all.count; each++) {
        for (size_t i = 0; i < invariant_count(world); i++) {
            series *line = add_series(&plot, text_of("%s: %s", shortened(each->name, 40), invariant_name(world, i)),
                                      each->style, STROKE_MARKED_LINE);
            line->variant = (int)i;
            for (const measurement *run = each->steps.rungs; run < each->steps.rungs + each->steps.count; run++)
                add_point(line, run->dt, run->invariant_errors[i]);
        }
    }
    return plot;
}

figure convergence_figure(const request *asked, order_studies all)
{
    if (asked->trial.truth.kind == REFERENCE_NONE)
        return drift_figure(asked, all);
    figure plot = {
        .title = text_of("%s: error against step", asked->label), .x = {"dt", true}, .y = {"largest error", true}};
    double least = HUGE_VAL;
    double most = 0;
    double scale = 0;
    for (const order_study *each = all.items; each < all.items + all.count; each++) {
        series *line = add_series(&plot, text_of("%s: %s", shortened(each->name, 40), fit_text(&each->steps.fit)),
                                  each->style, STROKE_MARKED_LINE);
        for (const measurement *run = each->steps.rungs; run < each->steps.rungs + each->steps.count; run++) {
            add_point(line, run->dt, run->error);
            plot.x.min = fmin(plot.x.min > 0 ? plot.x.min : HUGE_VAL, run->dt / 1.5);
            plot.x.max = fmax(plot.x.max, run->dt * 1.5);
            least = fmin(least, run->error > 0 ? run->error : HUGE_VAL);
            most = fmax(most, isfinite(run->error) ? run->error : 0);
            scale = fmax(scale, run->size);
        }
    }
    /* An unstable coarse end would otherwise squeeze the slopes flat. */
    if (most > 1e4 * scale && least < scale)
        plot.y = (plot_axis){plot.y.label, true, fmax(least, 1e-290) / 10, 1e3 * scale};
    if (most == 0)
        plot.y = (plot_axis){"largest error (zero and infinity cannot be drawn)", true, 1e-16, 1};
    return plot;
}
