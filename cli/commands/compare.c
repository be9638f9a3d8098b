#include <string.h>

#include "analysis/internal/measurement.h"
#include "cli/commands/commands.h"
#include "cli/input/model_input.h"
#include "cli/input/tolerance_input.h"
#include "cli/studies/convergence.h"
#include "cli/studies/cost.h"
#include "integrators/internal/arrays.h"

/* One method at one dt or tolerance. It has a row for each count of particles. */
typedef struct compared_run {
    const order_study *study;
    measurement run;
    size_t first_timing; /* in the benchmark; SIZE_MAX if it is not timed */
} compared_run;

typedef struct comparison {
    order_studies methods;
    order_studies contrasts; /* are only drawn */
    numbers counts;
    bool has_series; /* of dt or of tolerances */
    compared_run *items;
    size_t count, listed; /* the contrasts' runs come after those that the table lists */
    sb_benchmark *timed;
} comparison;

/* NULL if there is none. */
static const candidate *timing_of(const comparison *all, const compared_run *each, size_t count)
{
    return each->first_timing == SIZE_MAX ? NULL : &all->timed->items[each->first_timing + count];
}

static double cost_of(const compared_run *each, const candidate *entry)
{
    return !entry ? (double)NAN : each->run.rtol > 0 ? run_ns(entry) : entry->timing.ns * (double)each->run.steps;
}

/* A landing at y = 0 is found to round-off, and 1e-17 would only be noise to a reader. */
static double tidied(double value, double size)
{
    return fabs(value) <= 16 * DBL_EPSILON * size ? 0 : value;
}

/* Where the first particle's true motion ends: its first three variables, and the time. */
typedef struct true_end {
    const char *names[3];
    double place[3], t;
} true_end;

static true_end find_true_end(request *asked)
{
    const scene *world = &asked->trial.world;
    reference *truth = &asked->trial.truth;
    require_run(asked, NULL, sb_reference_seek_group(truth, 0, truth->t_end));
    true_end end = {{"", "", ""}, {NAN, NAN, NAN}, fmin(truth->stop_times[0], truth->t_end)};
    for (size_t k = 0; k < smaller(3, variable_count(world->shape)); k++) {
        end.names[k] = world->state_names[variable_place(world->shape, k)];
        end.place[k] = truth->states[variable_place(world->shape, k)];
    }
    return end;
}

static void describe_true_stop(const table *rows, const request *asked, const true_end *end, double size)
{
    words parts = {0};
    for (size_t k = 0; k < 3 && *end->names[k]; k++)
        if (k < 2 || end->place[k] != 0)
            APPEND(parts.items, parts.count, text_of("%s = %.6g", end->names[k], tidied(end->place[k], size)));
    put_paragraph(rows, "The true motion%s %s at t = %.6g, with %s. miss is the %sdistance between the ends.",
                  asked->trial.world.count > 1 ? " of the first particle" : "",
                  isinf(asked->trial.truth.stop_times[0]) ? "ends" : "stops", end->t, join(parts, ", "),
                  asked->trial.world.count > 1 ? "largest " : "");
}

static void explain_comparison(const table *rows, const request *asked, const comparison *all)
{
    explain_inconclusive(rows, asked, all->methods);
    words blown = {0};
    for (const compared_run *each = all->items; each < all->items + all->listed; each++)
        if (each->run.rtol == 0 && has_blown_up(&each->run))
            APPEND(blown.items, blown.count, text_of("%s at dt = %.4g", each->study->name, each->run.dt));
    if (blown.count > 0)
        put_paragraph(rows, "These blow up, and have their order only at shorter steps: %s.", join(blown, ", "));
    if (asked->methods.count == 0) {
        put_paragraph(rows, "error is the largest distance from the true path%s.",
                      asked->has_fixed_steps ? "; halving dt divides it by 2^order" : "");
        return;
    }
    put_paragraph(rows, "error is the largest distance from the true path%s is for one particle, on %s.",
                  asked->rtols.count > 0 ? ". ns/run" : "; halving dt divides it by 2^order. ns/step",
                  machine_text(asked));
}

static void put_row(table *rows, const request *asked, const compared_run *each, const candidate *entry,
                    const true_end *end)
{
    const measurement *run = &each->run;
    const order_fit *fit = &each->study->steps.fit;
    const bool is_fixed = run->rtol == 0;
    const bool tidies = is_for_people(asked->format);
    const char *verdict = is_fixed ? sb_verdict_name(fit->verdict) : NULL;
    put_text(rows, each->study->name);
    put_number(rows, run->dt);
    put_number(rows, 1 / run->dt);
    put_number(rows, is_fixed ? (double)NAN : run->rtol);
    put_number(rows, run->error);
    put_number(rows, is_fixed ? fit->order : (double)NAN);
    put_text(rows, verdict);
    put_text(rows, is_fixed && fit->verdict == SB_CONVERGES ? text_of("%.2f", fit->order) : verdict);
    put_number(rows, run->apex);
    /* A program that cannot cut its last step has no row at t_end. */
    const bool has_end = each->study->method || run->end_t == asked->trial.t_end;
    for (size_t k = 0; k < 3; k++)
        put_number(rows, has_end ? tidied(run->end.x[k], tidies ? run->size : 0) : (double)NAN);
    put_number(rows, run->end_t);
    put_number(rows, run->final_error);
    for (size_t k = 0; k < 3; k++)
        put_number(rows, end->place[k]);
    put_number(rows, end->t);
    put_number(rows, mean_steps(run));
    put_number(rows, is_fixed ? (double)NAN : run->adaptive.rejected);
    put_number(rows, run->force_evals);
    put_number(rows, entry ? entry->timing.ns : (double)NAN);
    put_number(rows, cost_of(each, entry));
    put_number(rows, entry ? entry->timing.spread_pct : (double)NAN);
    put_number(rows, cost_of(each, entry));
    put_number(rows, entry ? (double)particles_timed(entry) : (double)NAN);
    put_text(rows, entry ? isa_text(entry) : NULL);
    put_text(rows, reference_name(asked));
}

static void write_comparison(request *asked, const comparison *all)
{
    const bool projectile = asked->trial.world.problem->is_projectile;
    const bool stops = asked->trial.world.conditions[EVENT_STOP] != NULL;
    const true_end end = find_true_end(asked);
    const unsigned stop = stops ? 0 : COLUMN_OFF;
    const bool adapts = asked->rtols.count > 0;
    const unsigned adaptive = adapts ? 0 : COLUMN_OFF;
    const unsigned fixed = adapts ? COLUMN_DATA_ONLY : 0; /* people get the work in the place of these */
    const unsigned work = adapts || asked->options.cost.value == COST_EVALUATIONS ? 0 : COLUMN_OFF;
    const unsigned flight = stops ? 0 : !projectile ? COLUMN_OFF : all->has_series ? fixed : COLUMN_DATA_ONLY;
    const unsigned timed = asked->methods.count > 0 ? 0 : COLUMN_OFF; /* the --exec program is not */
    /* Its empty cells would keep these settings from folding above the table. */
    const unsigned setting = timed | (asked->options.exec.use ? COLUMN_DATA_ONLY : COLUMN_FOLDS);
    /* A long run is timed on fewer particles, which says little to a reader who did not ask for a number. */
    const unsigned counted = adapts && !asked->options.particles.use ? COLUMN_DATA_ONLY : 0;
    /* Several steps are shown as they were given. */
    const bool in_hertz = all->has_series && !adapts && strcasestr(asked->options.dt.use->text, "hz");
    const column columns[] = {
        {"method", TEXT},
        {"dt", 4, asked->has_fixed_steps && !in_hertz ? COLUMN_FOLDS : COLUMN_DATA_ONLY},
        {"hz", 4, in_hertz ? COLUMN_PEOPLE_ONLY | COLUMN_FOLDS : COLUMN_OFF, "Hz"},
        {"rtol", 4, adaptive | COLUMN_FOLDS},
        {"error", 3},
        {"order", 3, COLUMN_DATA_ONLY},
        {"verdict", TEXT, COLUMN_DATA_ONLY},
        {"fit", 3, COLUMN_PEOPLE_ONLY | fixed, "order"},
        {"apex", 6,
         !projectile ? COLUMN_OFF
         : stops     ? COLUMN_DATA_ONLY
                     : fixed},
        {text_of("end_%s", end.names[0]), 6, flight, text_of("end %s", end.names[0])},
        {text_of("end_%s", end.names[1]), 6, *end.names[1] ? flight : COLUMN_OFF, text_of("end %s", end.names[1])},
        {text_of("end_%s", end.names[2]), 6, (*end.names[2] ? stop : COLUMN_OFF) | COLUMN_DATA_ONLY},
        {"end_t", 6, stop, "end t"},
        {"final_error", 3, stops || !adapts ? stop : COLUMN_DATA_ONLY, "miss"},
        {text_of("true_end_%s", end.names[0]), 6, stop | COLUMN_DATA_ONLY},
        {text_of("true_end_%s", end.names[1]), 6, (*end.names[1] ? stop : COLUMN_OFF) | COLUMN_DATA_ONLY},
        {text_of("true_end_%s", end.names[2]), 6, (*end.names[2] ? stop : COLUMN_OFF) | COLUMN_DATA_ONLY},
        {"true_end_t", 6, stop | COLUMN_DATA_ONLY},
        {"steps", WHOLE, work | (stops ? COLUMN_DATA_ONLY : 0)},
        {"rejected", WHOLE, adaptive | (stops ? COLUMN_DATA_ONLY : 0)},
        {"force_evals", WHOLE, work, "evals"},
        {"ns_per_particle_step", 3, fixed | timed, "ns/step"},
        {"run", 3, adaptive | timed | COLUMN_PEOPLE_ONLY, "ns/run"},
        {"spread_pct", WHOLE, timed | COLUMN_SPARE, "spread %"},
        {"cost_ns", 3, timed | COLUMN_DATA_ONLY},
        {"particles", WHOLE, all->counts.count > 1 ? timed : setting | counted},
        {"isa", TEXT, setting},
        {"reference", TEXT, COLUMN_DATA_ONLY},
    };
    table rows = open_table(results, asked->format, columns, COUNT_OF(columns));
    if (asked->methods.count > 0)
        put_machine(&rows, asked);
    put_request(&rows, asked);
    for (const compared_run *each = all->items; each < all->items + all->listed; each++)
        for (size_t i = 0; i < (each->study->method ? all->counts.count : 1); i++)
            put_row(&rows, asked, each, timing_of(all, each, i), &end);
    close_table(&rows);
    if (stops)
        describe_true_stop(&rows, asked, &end, all->items->run.size);
    explain_comparison(&rows, asked, all);
}

/* What the methods' apex and end point should be. */
static void write_true_flight(request *asked)
{
    enum { SAMPLES = 100000 };
    error_accumulator gathered;
    require(sb_accumulator_begin(&asked->trial.truth, asked->trial.t_end / SAMPLES, NO_VELOCITIES, &gathered));
    for (int i = 0; i <= SAMPLES; i++) {
        require_run(asked, NULL, sb_reference_seek(&asked->trial.truth, asked->trial.t_end * i / SAMPLES));
        require_run(asked, NULL, sb_accumulator_add(&gathered, asked->trial.truth.t, asked->trial.truth.states));
    }
    const measurement truth = sb_accumulator_end(&gathered);
    const table after = {.out = results, .format = asked->format, .begun = true};
    put_paragraph(&after, "The true apex is %.6g, and the true end is at x = %.6g, y = %.6g.", truth.apex,
                  tidied(truth.end.x[0], truth.size), tidied(truth.end.x[1], truth.size));
}

/* The catalogue's colours would repeat between the methods and their contrasts, so there they go by place. */
static int style_in_figure(const comparison *all, const order_study *each)
{
    for (size_t i = 0; i < all->contrasts.count; i++)
        if (each == &all->contrasts.items[i])
            return (int)(all->methods.count + i);
    return all->contrasts.count > 0 ? (int)(each - all->methods.items) : each->style;
}

static figure comparison_figure(const request *asked, const comparison *all)
{
    const bool by_time = asked->options.cost.value == COST_TIME;
    figure plot = {.title = text_of("%s: error against cost", asked->label),
                   .x = {by_time ? "cost of the whole run, ns per particle" : "evaluations of the force", true},
                   .y = {"largest error", true}};
    series *line = NULL;
    const char *name = NULL;
    for (const compared_run *each = all->items; each < all->items + all->count; each++) {
        const measurement *run = &each->run;
        if (!each->study->method)
            continue;
        const bool is_contrast = asked->rtols.count > 0 && run->rtol == 0;
        if (!line || each->study != each[-1].study || (run->rtol > 0) != (each[-1].run.rtol > 0)) {
            name = is_contrast ? text_of("%s, fixed", each->study->name) : each->study->name;
            line = add_series(&plot, name, style_in_figure(all, each->study),
                              all->has_series ? STROKE_MARKED_LINE : STROKE_MARKS);
            line->variant = is_contrast;
        }
        add_point(line, by_time ? cost_of(each, timing_of(all, each, 0)) : run->force_evals,
                  has_blown_up(run) ? HUGE_VAL : run->error);
        if (run->error == 0 || (has_blown_up(run) && asked->rtols.count == 0))
            line->title = text_of("%s (%s)", name, run->error == 0 ? "no error" : "blows up");
    }
    return plot;
}

/* Refuses what could not be timed, before anything long is measured. */
static void check_candidates(const request *asked, numbers counts)
{
    const size_t paces = (asked->has_fixed_steps ? asked->dts.count : 0) + asked->rtols.count;
    const size_t rows = asked->methods.count * paces * counts.count;
    if (rows > MAX_CANDIDATES)
        fail(EXIT_BAD_INPUT, "the lists make %zu rows, which is past the limit of %d", rows, MAX_CANDIDATES);
    sb_benchmark *trial = open_benchmark(asked);
    for (size_t i = 0; i < asked->methods.count * counts.count; i++) {
        const sb_method *method = asked->methods.items[i / counts.count];
        const size_t particles = (size_t)counts.items[i % counts.count];
        const numbers rtols = tolerances_of(asked, method);
        if (asked->has_fixed_steps)
            add_candidate(asked, trial, stepping_with(asked, method), schedule_for(asked, asked->dts.items[0]).dt,
                          particles);
        for (size_t k = 0; k < rtols.count; k++)
            add_candidate(asked, trial, stepping_within(asked, method, rtols.items[k]), 0, particles);
    }
    check_memory(asked, trial);
    sb_benchmark_destroy(trial);
}

/* Returns whether the run has a result. */
static bool add_run(const request *asked, comparison *all, const order_study *each, const measurement *run)
{
    const bool is_timed = each->method && run->adaptive.failures == 0;
    APPEND(all->items, all->count, ((compared_run){each, *run, is_timed ? all->timed->count : SIZE_MAX}));
    for (size_t i = 0; is_timed && i < all->counts.count; i++)
        add_candidate(asked, all->timed, stepping_within(asked, each->method, run->rtol), run->dt,
                      (size_t)all->counts.items[i]);
    return report_unfinished(each->name, run);
}

/* Beside adaptive steps, --dt auto stands for the method's whole ladder, as far as that follows the motion. */
static bool add_runs(request *asked, comparison *all, const order_study *each)
{
    const bool takes_ladder = asked->rtols.count > 0 && !asked->has_own_dts;
    bool whole = true;
    for (size_t i = 0; takes_ladder && i < each->steps.count; i++)
        if (each->steps.rungs[i].error <= each->steps.rungs[i].extent || i + 1 == each->steps.count)
            whole &= add_run(asked, all, each, &each->steps.rungs[i]);
    for (size_t i = 0; !takes_ladder && each->steps.count > 0 && i < asked->dts.count; i++) {
        const measurement run = measure_one_run(asked, each, asked->dts.items[i]);
        whole &= add_run(asked, all, each, &run);
    }
    for (size_t i = 0; i < each->adaptive_count; i++)
        whole &= add_run(asked, all, each, &each->adaptive[i]);
    return whole;
}

/* The default adaptive methods alone would not show what adapting gains, or how a library compares. */
static order_studies choose_contrasts(const request *asked)
{
    order_studies chosen = {0};
    const options *all = &asked->options;
    if (!tolerances_are_auto(asked) || asked->has_fixed_steps || all->method.use || all->exec.use)
        return chosen;
    const words names = split(asked->trial.truth.is_stiff ? "radau5" : "gsl-rk8pd velocity-verlet rk4", ' ');
    for (size_t i = 0; i < names.count; i++) {
        const sb_method *method = find_method(names.items[i]);
        const bool adapts = sb_method_adapts(method);
        if (has_precision(method->precisions, asked->how.precision) && !misfit_text(&asked->trial.world, method))
            APPEND(chosen.items, chosen.count,
                   ((order_study){method->name, method, (int)method_index(method), .takes_fixed_steps = !adapts,
                                  .takes_tolerances = adapts}));
    }
    return chosen;
}

static void add_contrasts(request *asked, comparison *all)
{
    all->contrasts = choose_contrasts(asked);
    measure_orders(asked, all->contrasts, (numbers){0});
    measure_tolerances(asked, all->contrasts);
    words names = {0};
    for (const order_study *each = all->contrasts.items; names.count < all->contrasts.count; each++) {
        add_runs(asked, all, each);
        APPEND(names.items, names.count, each->name);
    }
    if (names.count > 0)
        note("for contrast, the figure also has %s. For such rows, use --method%s.", join(names, ", "),
             asked->trial.truth.is_stiff ? "" : " and --dt auto");
}

static exit_status compare(const options *command_line)
{
    request *asked = open_sole_request(command_line, (request_def){0});
    comparison all = {.counts = particle_counts(asked), .has_series = asked->dts.count > 1 || asked->rtols.count > 0};
    check_candidates(asked, all.counts);
    if (asked->options.plot.use && asked->methods.count == 0)
        refuse_option(asked->options.plot.use, "it draws error against cost, and a program under --exec has no known "
                                               "cost; converge --plot draws its error against dt");
    if (asked->options.plot.use && asked->options.exec.use)
        note("the --exec program has no known cost, so the figure leaves it out");
    const bool plots = wants_plot(&asked->options);

    open_reference(asked);
    all.methods = begin_order_studies(asked);
    measure_orders(asked, all.methods, (numbers){0});
    measure_tolerances(asked, all.methods);
    all.timed = open_benchmark(asked);
    bool whole = true;
    for (size_t i = 0; i < all.methods.count; i++)
        whole &= add_runs(asked, &all, &all.methods.items[i]);
    all.listed = all.count;
    if (plots)
        add_contrasts(asked, &all);
    if (all.timed->count > 0)
        time_all(asked, all.timed, fmin(3, 0.5 + 0.05 * (double)all.timed->count));

    write_comparison(asked, &all);
    if (asked->trial.world.problem->is_projectile && asked->trial.world.count == 1 && asked->dts.count > 1 &&
        asked->rtols.count == 0 && !asked->trial.world.conditions[EVENT_STOP] && is_for_people(asked->format))
        write_true_flight(asked);
    if (plots && whole) {
        figure plot = comparison_figure(asked, &all);
        save_plot(&asked->options, &plot);
    }
    sb_benchmark_destroy(all.timed);
    close_request(asked);
    return whole ? EXIT_DONE : EXIT_CANNOT_RUN;
}

const command compare_command = {
    "compare",
    IN_COMPARE,
    "[PROBLEM]",
    "How wrong, and how costly, is each method?",
    "Gives a row for each method and dt, with its error, measured order and cost. For a projectile it adds the apex, "
    "and "
    "with several dt the end point. With --rtol it has a row for each tolerance, and --plot is the work-precision "
    "diagram.",
    "compare\ncompare drop --set y=0,vy=12,gy=-30 --t-end 0.8 --dt 30hz,60hz,144hz\ncompare orbit --rtol auto "
    "--plot work.png",
    compare,
};
