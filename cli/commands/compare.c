#include "analysis/internal/measurement.h"
#include "cli/commands/commands.h"
#include "cli/studies/convergence.h"
#include "cli/studies/cost.h"
#include "integrators/internal/arrays.h"

/* Row (method * dts + dt) * counts + count. */
typedef struct comparison {
    order_studies methods;
    size_t dts, counts;
    measurement *runs; /* one for each method and dt */
    sb_benchmark *timed;
} comparison;

/* A stop at y < 0 is found to round-off, and 1e-17 would only be noise to a reader. */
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
    for (size_t i = 0; i < all->methods.count * all->dts; i++)
        if (has_blown_up(&all->runs[i]))
            APPEND(blown.items, blown.count,
                   text_of("%s at dt = %.4g", all->methods.items[i / all->dts].name, all->runs[i].dt));
    if (blown.count > 0)
        put_paragraph(rows, "These blow up, and have their order only at shorter steps: %s.", join(blown, ", "));
    put_paragraph(rows,
                  "error is the largest distance from the true path; halving dt divides it by 2^order. ns/step is for "
                  "one particle, on %s.",
                  machine_text(asked));
}

static void write_comparison(request *asked, const comparison *all)
{
    const bool projectile = asked->trial.world.problem->is_projectile;
    const bool stops = asked->trial.world.conditions[EVENT_STOP] != NULL;
    const true_end end = find_true_end(asked);
    const unsigned stop = stops ? 0 : COLUMN_OFF;
    const unsigned flight = stops ? 0 : !projectile ? COLUMN_OFF : all->dts > 1 ? 0 : COLUMN_DATA_ONLY;
    const column columns[] = {
        {"method", TEXT},
        {"dt", 4, COLUMN_FOLDS},
        {"hz", 4, all->dts > 1 ? COLUMN_PEOPLE_ONLY : COLUMN_OFF, "Hz"},
        {"error", 3},
        {"order", 3, COLUMN_DATA_ONLY},
        {"verdict", TEXT, COLUMN_DATA_ONLY},
        {"fit", 3, COLUMN_PEOPLE_ONLY, "order"},
        {"apex", 6,
         !projectile ? COLUMN_OFF
         : stops     ? COLUMN_DATA_ONLY
                     : 0},
        {text_of("end_%s", end.names[0]), 6, flight, text_of("end %s", end.names[0])},
        {text_of("end_%s", end.names[1]), 6, *end.names[1] ? flight : COLUMN_OFF, text_of("end %s", end.names[1])},
        {text_of("end_%s", end.names[2]), 6, (*end.names[2] ? stop : COLUMN_OFF) | COLUMN_DATA_ONLY},
        {"end_t", 6, stop, "end t"},
        {"final_error", 3, stop, "miss"},
        {text_of("true_end_%s", end.names[0]), 6, stop | COLUMN_DATA_ONLY},
        {text_of("true_end_%s", end.names[1]), 6, (*end.names[1] ? stop : COLUMN_OFF) | COLUMN_DATA_ONLY},
        {text_of("true_end_%s", end.names[2]), 6, (*end.names[2] ? stop : COLUMN_OFF) | COLUMN_DATA_ONLY},
        {"true_end_t", 6, stop | COLUMN_DATA_ONLY},
        {"ns_per_particle_step", 3, .heading = "ns/step"},
        {"spread_pct", WHOLE, .heading = "spread %"},
        {"cost_ns", 3, COLUMN_DATA_ONLY},
        {"particles", WHOLE, COLUMN_FOLDS},
        {"isa", TEXT, COLUMN_FOLDS},
        {"reference", TEXT, COLUMN_DATA_ONLY},
    };
    table rows = open_table(results, asked->format, columns, COUNT_OF(columns));
    put_machine(&rows, asked);
    put_request(&rows, asked);
    for (size_t i = 0; i < all->timed->count; i++) {
        const candidate *entry = &all->timed->items[i];
        const measurement *run = &all->runs[i / all->counts];
        const order_fit *fit = &all->methods.items[i / all->counts / all->dts].steps.fit;
        put_text(&rows, entry->how.method->name);
        put_number(&rows, run->dt);
        put_number(&rows, 1 / run->dt);
        put_number(&rows, run->error);
        put_number(&rows, fit->order);
        put_text(&rows, sb_verdict_name(fit->verdict));
        put_text(&rows, fit->verdict == SB_CONVERGES ? text_of("%.2f", fit->order) : sb_verdict_name(fit->verdict));
        put_number(&rows, run->apex);
        for (size_t k = 0; k < 3; k++)
            put_number(&rows, tidied(run->end.x[k], stops && is_for_people(asked->format) ? run->size : 0));
        put_number(&rows, run->end_t);
        put_number(&rows, run->final_error);
        for (size_t k = 0; k < 3; k++)
            put_number(&rows, end.place[k]);
        put_number(&rows, end.t);
        put_number(&rows, entry->timing.ns);
        put_number(&rows, entry->timing.spread_pct);
        put_number(&rows, entry->timing.ns * (double)run->steps);
        put_number(&rows, (double)entry->particles);
        put_text(&rows, isa_text(entry));
        put_text(&rows, reference_name(asked));
    }
    close_table(&rows);
    if (stops)
        describe_true_stop(&rows, asked, &end, all->runs->size);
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
                  truth.end.x[0], truth.end.x[1]);
}

static figure comparison_figure(const request *asked, const comparison *all)
{
    figure plot = {.title = text_of("%s: error against cost", asked->label),
                   .x = {"cost of the whole run, ns per particle", true},
                   .y = {"largest error", true}};
    for (size_t m = 0; m < all->methods.count; m++) {
        const order_study *each = &all->methods.items[m];
        series *line = add_series(&plot, each->name, each->style, all->dts > 1 ? STROKE_MARKED_LINE : STROKE_MARKS);
        for (size_t i = m * all->dts; i < (m + 1) * all->dts; i++) {
            const measurement *run = &all->runs[i];
            add_point(line, all->timed->items[i * all->counts].timing.ns * (double)run->steps,
                      has_blown_up(run) ? HUGE_VAL : run->error);
            if (run->error == 0 || has_blown_up(run))
                line->title = text_of("%s (%s)", each->name, run->error == 0 ? "no error" : "blows up");
        }
    }
    return plot;
}

static exit_status compare(const options *command_line)
{
    request *asked = open_sole_request(command_line, (request_def){0});
    const numbers counts = particle_counts(asked);
    comparison all = {.dts = asked->dts.count, .counts = counts.count};
    const size_t runs = asked->methods.count * all.dts;
    if (runs * all.counts > MAX_CANDIDATES)
        fail(EXIT_BAD_INPUT, "the lists make %zu rows, which is past the limit of %d", runs * all.counts,
             MAX_CANDIDATES);
    all.timed = open_benchmark(asked);
    for (size_t i = 0; i < runs * all.counts; i++)
        add_candidate(asked, all.timed, stepping_with(asked, asked->methods.items[i / all.counts / all.dts]),
                      schedule_for(asked, asked->dts.items[i / all.counts % all.dts]).dt,
                      (size_t)counts.items[i % all.counts]);
    check_memory(asked, all.timed);
    const bool plots = wants_plot(&asked->options);

    open_reference(asked);
    all.methods = begin_order_studies(asked);
    measure_orders(asked, all.methods, (numbers){0});
    all.runs = keep(runs, sizeof *all.runs);
    bool whole = true;
    for (size_t i = 0; i < runs; i++) {
        const order_study *each = &all.methods.items[i / all.dts];
        all.runs[i] = measure_one_run(asked, each, asked->dts.items[i % all.dts]);
        whole &= report_unfinished(each->name, &all.runs[i]);
    }
    time_all(asked, all.timed, fmin(3, 0.5 + 0.05 * (double)all.timed->count));

    write_comparison(asked, &all);
    if (asked->trial.world.problem->is_projectile && asked->trial.world.count == 1 && all.dts > 1 &&
        !asked->trial.world.conditions[EVENT_STOP] && is_for_people(asked->format))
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
    "with several dt the end point.",
    "compare\ncompare drop --set y=0,vy=12,gy=-30 --t-end 0.8 --dt 30hz,60hz,144hz",
    compare,
};
