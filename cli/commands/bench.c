#include "bench/internal/sampler.h"
#include "cli/base/memory.h"
#include "cli/commands/commands.h"
#include "cli/input/arguments.h"
#include "cli/input/method_list.h"
#include "cli/input/scene_input.h"
#include "cli/input/tolerance_input.h"
#include "cli/studies/slow_paths.h"
#include "cli/studies/speed_gate.h"
#include "integrators/internal/arrays.h"
#include "integrators/internal/kernels.h"

static const char *why_unsupported(const candidate *entry)
{
    if (entry->layout == LAYOUT_AOS && has_precision(entry->how.method->precisions, entry->how.precision))
        return "the layout aos has only explicit methods, under a built-in force or a formula, without walls, --snap "
               "or "
               "--vary; for your own method or formula it needs a C compiler";
    return "it lacks that precision";
}

static sb_isa widest_of(choice_list isas)
{
    sb_isa widest = SB_ISA_SCALAR;
    for (size_t i = 0; i < isas.count && widest != SB_ISA_AUTO; i++)
        if ((sb_isa)isas.items[i] == SB_ISA_AUTO || (sb_isa)isas.items[i] > widest)
            widest = (sb_isa)isas.items[i];
    return widest;
}

/* Reads `rest` as a number whose digits are places in lists. This takes off the last digit, for a list of `count`. */
static size_t take_place(size_t *rest, size_t count)
{
    const size_t place = *rest % count;
    *rest /= count;
    return place;
}

/* The first n bodies of a cluster are the cluster of n, so the largest one serves all the counts. */
static void grow_cluster(request *asked)
{
    scene *world = &asked->trial.world;
    options grown = asked->options;
    double most = 0;
    for (size_t i = 0; i < grown.particles.values.count; i++)
        most = fmax(most, grown.particles.values.items[i]);
    given *use = keep(1, sizeof *use);
    *use = (given){.name = "particles", .text = text_of("bodies=%.0f", most)};
    read_assignments(use, false, &grown.set);
    const problem *kind = world->problem;
    sb_scene_destroy(world);
    read_scene(kind, &grown, world);
}

static numbers timed_counts(const request *asked)
{
    const bool is_sized = asked->trial.world.is_cluster && asked->options.particles.use;
    return is_sized ? asked->options.particles.values : particle_counts(asked);
}

/* Gives the entry adaptive steps. Returns false if it has no such row: they have one layout, and no modes. */
static bool adapt(const request *asked, double rtol, candidate *entry)
{
    const sb_stepping how = stepping_within(asked, entry->how.method, rtol);
    entry->how.rtol = how.rtol;
    entry->how.atol = how.atol;
    entry->how.max_steps = how.max_steps;
    return tolerances_of(asked, how.method).count > 0 && entry->layout == LAYOUT_SOA &&
           (int)entry->how.mode == asked->options.mode.items[0];
}

/* Every combination of the lists, but for those that cannot run. */
static sb_benchmark *sweep(const request *asked)
{
    const options *all = &asked->options;
    const numbers threads = all->threads.values;
    const numbers counts = timed_counts(asked);
    const size_t paces = asked->has_fixed_steps + asked->rtols.count;
    const size_t combinations = asked->methods.count * paces * counts.count * all->precision.count * all->isa.count *
                                all->math.count * threads.count * all->layout.count * all->mode.count;
    if (combinations > MAX_CANDIDATES)
        fail(EXIT_BAD_INPUT, "the lists make %zu rows, which is past the limit of %d", combinations, MAX_CANDIDATES);

    const sb_method *passed_over = NULL;
    sb_benchmark *runnable = open_benchmark(asked);
    for (size_t n = 0; n < combinations; n++) {
        size_t rest = n;
        candidate entry = {.how = asked->how};
        entry.how.mode = (sb_mode)all->mode.items[take_place(&rest, all->mode.count)];
        entry.layout = (layout)all->layout.items[take_place(&rest, all->layout.count)];
        entry.how.threads = (int)threads.items[take_place(&rest, threads.count)];
        entry.how.math = (sb_math)all->math.items[take_place(&rest, all->math.count)];
        entry.how.isa = (sb_isa)all->isa.items[take_place(&rest, all->isa.count)];
        entry.how.precision = (sb_precision)all->precision.items[take_place(&rest, all->precision.count)];
        entry.particles = (size_t)counts.items[take_place(&rest, counts.count)];
        const size_t pace = take_place(&rest, paces);
        entry.how.method = asked->methods.items[rest];
        if (pace >= asked->has_fixed_steps && !adapt(asked, asked->rtols.items[pace - asked->has_fixed_steps], &entry))
            continue;
        if (!has_isa_variants(entry.how.method) && entry.how.isa != widest_of(all->isa))
            continue;
        const sb_status status = entry.layout == LAYOUT_AOS && !has_aos_kernel(&runnable->load, &entry)
                                     ? SB_UNSUPPORTED
                                     : sb_benchmark_add(runnable, &entry.how, asked->dts.items[0], entry.particles);
        if (status != SB_UNSUPPORTED) {
            require_run(asked, entry.how.method, status);
            runnable->items[runnable->count - 1].layout = entry.layout;
            runnable->items[runnable->count - 1].particles = entry.particles;
        } else if (passed_over != entry.how.method) {
            passed_over = entry.how.method;
            note("rows of %s are left out: %s", entry.how.method->name, why_unsupported(&entry));
        }
    }
    if (runnable->count == 0)
        fail(EXIT_BAD_INPUT, "nothing is left to time");
    return runnable;
}

static void put_ratio(table *rows, const candidate *entry, const judged_row *judged)
{
    const time_ratio ratio = judged->ratio;
    put_number(rows, entry->rival ? entry->rival->timing.ns : (double)NAN);
    put_number(rows, ratio.value);
    put_number(rows, ratio.low);
    put_number(rows, ratio.high);
    put_text(rows, isnan(ratio.value) || (entry->rival == entry && is_for_people(rows->format)) ? NULL
                   : !differs_clearly(ratio)                                                    ? "no clear difference"
                   : ratio.value > 1                                                            ? "slower"
                                                                                                : "faster");
    put_text(rows, gate_text(judged->result));
}

static void put_row(table *rows, const workload *load, const candidate *entry, const judged_row *judged)
{
    put_text(rows, entry->how.method->name);
    const bool adapts = is_adaptive(&entry->how);
    put_number(rows, entry->dt);
    put_number(rows, adapts ? entry->how.rtol : (double)NAN);
    put_number(rows, (double)particles_timed(entry));
    put_text(rows, choice_name(PRECISIONS, (int)entry->how.precision));
    put_text(rows, isa_text(entry));
    put_text(rows, choice_name(MATHS, (int)entry->how.math));
    put_number(rows, entry->threads_used > 0 ? entry->threads_used : (double)NAN);
    put_text(rows, choice_name(LAYOUTS, (int)entry->layout));
    put_text(rows, adapts ? NULL : choice_name(MODES, (int)entry->how.mode));
    put_number(rows, entry->status == SB_OK ? steps_per_run(entry) : (double)NAN);
    put_number(rows, adapts && entry->status == SB_OK ? entry->adaptive.rejected : (double)NAN);
    put_number(rows, entry->status == SB_OK ? entry->evaluations * steps_per_run(entry) : (double)NAN);
    put_number(rows, run_ns(entry));
    put_number(rows, entry->timing.ns);
    put_number(rows, entry->timing.spread_pct);
    put_number(rows, entry->status == SB_OK ? 100 * entry->contacts : (double)NAN);
    put_ratio(rows, entry, judged);
    put_text(rows, entry->status == SB_OK ? limit_name(entry->roof.binding) : NULL);
    put_number(rows, entry->roof.share_pct);
    for (int i = 0; i < LIMITS; i++)
        put_number(rows, entry->roof.ns[i]);
    for (int i = 0; i < COUNTERS; i++)
        put_number(rows, entry->timing.events[i]);
    put_text(rows, kernel_text(entry));
    put_text(rows, slow_path_of(load, entry));
    put_text(rows, rows->format == FORMAT_JSON ? toolchain_of(entry->how.method).compiler : NULL);
    put_text(rows, rows->format == FORMAT_JSON ? toolchain_of(entry->how.method).flags : NULL);
    put_list(rows, entry->timing.samples, (size_t)entry->timing.rounds);
}

static void put_old_build(table *rows, const request *asked, const sb_benchmark *all)
{
    const candidate *entry = all->items;
    if (rows->format != FORMAT_JSON || !asked->options.against_plugin.use)
        return;
    while (!entry->rival)
        entry++;
    put_fact(rows, "against_compiler", toolchain_of(entry->rival->how.method).compiler);
    put_fact(rows, "against_flags", toolchain_of(entry->rival->how.method).flags);
}

static void write_timings(const request *asked, const sb_benchmark *all, const judged_row *judged,
                          const counters *events)
{
    const bool has_old_build = asked->options.against_plugin.use;
    const bool is_gated = asked->options.max_ratio.use;
    const unsigned ratio = asked->options.against.use || has_old_build ? 0 : COLUMN_OFF;
    const unsigned roof = asked->options.roofline.use ? 0 : COLUMN_OFF;
    const unsigned counted = events->refusal ? COLUMN_DATA_ONLY : 0;
    const unsigned adaptive = asked->rtols.count > 0 ? 0 : COLUMN_OFF;
    const unsigned fixed = asked->has_fixed_steps ? 0 : COLUMN_DATA_ONLY;
    const column columns[] = {
        {"method", TEXT},
        {"dt", 4, adaptive | fixed},
        {"rtol", 4, adaptive | COLUMN_FOLDS},
        {"particles", WHOLE, COLUMN_FOLDS},
        {"precision", TEXT, COLUMN_FOLDS},
        {"isa", TEXT, COLUMN_FOLDS},
        {"math", TEXT, COLUMN_FOLDS},
        {"threads", WHOLE, COLUMN_FOLDS},
        {"layout", TEXT, COLUMN_FOLDS},
        {"mode", TEXT, adaptive ? COLUMN_FOLDS : COLUMN_DATA_ONLY},
        {"steps", WHOLE, adaptive},
        {"rejected", WHOLE, adaptive | COLUMN_DATA_ONLY},
        {"force_evals", WHOLE, adaptive | COLUMN_DATA_ONLY},
        {"cost_ns", 3, adaptive, "ns/run"},
        {"ns_per_particle_step", 3, .heading = "ns/step"},
        {"spread_pct", WHOLE, .heading = "spread %"},
        {"impacts_pct", 2, has_walls(asked->trial.world.particles) ? 0 : COLUMN_DATA_ONLY, "hit %"},
        {"against_ns", 3, has_old_build ? 0 : COLUMN_OFF, "against"},
        {"ratio", 3, ratio},
        {"ratio_low", 3, ratio, "from"},
        {"ratio_high", 3, ratio, "to"},
        {"difference", TEXT, ratio | (is_gated ? COLUMN_DATA_ONLY : 0)},
        {"gate", TEXT, is_gated ? 0 : COLUMN_OFF},
        {"limit", TEXT, roof},
        {"limit_pct", WHOLE, roof, "% of it"},
        {"arithmetic_ns", 3, roof, "arithmetic"},
        {"divider_ns", 3, roof, "divider"},
        {"memory_ns", 3, roof, "memory"},
        {"cycles", 3, counted},
        {"instructions", 3, counted},
        {"cache_misses", 3, counted},
        {"kernel", TEXT, COLUMN_DATA_ONLY},
        {"slow_path", TEXT, COLUMN_DATA_ONLY},
        {"compiler", TEXT, COLUMN_JSON_ONLY},
        {"flags", TEXT, COLUMN_JSON_ONLY},
        {"samples", 3, COLUMN_JSON_ONLY},
    };
    table rows = open_table(results, asked->format, columns, COUNT_OF(columns));
    put_fact(&rows, "problem", asked->label);
    put_machine(&rows, asked);
    put_old_build(&rows, asked, all);
    put_paragraph(&rows, "%s: median ns per particle-step, on %s", asked->label, machine_text(asked));
    bool partial = false;
    for (const candidate *entry = all->items; entry < all->items + all->count; entry++) {
        put_row(&rows, &all->load, entry, &judged[entry - all->items]);
        partial |= entry->roof.partial;
    }
    close_table(&rows);
    if (!roof)
        put_paragraph(&rows,
                      "arithmetic, divider and memory are the ns that the step would take if only that limit held.");
    note_slow_paths(all);
    if (partial)
        note("libm, callbacks, plug-ins and solvers have arithmetic that is not counted, so for them limit_pct is a "
             "lower bound");
    if (events->refusal)
        note("no cycles, instructions or cache misses: %s", events->refusal);
}

static figure roofline_figure(const request *asked, const sb_benchmark *all)
{
    figure plot = {.title = text_of("%s: share of the binding hardware limit", asked->label),
                   .x = {"% of the limit's speed", .max = 100}};
    for (const candidate *entry = all->items; entry < all->items + all->count; entry++)
        APPEND(plot.bars, plot.bar_count,
               ((bar){candidate_label(all, entry, true),
                      text_of("%.0f%% of %s", entry->roof.share_pct, limit_name(entry->roof.binding)),
                      entry->roof.share_pct, (int)method_index(entry->how.method)}));
    add_landmark(&plot, (landmark){"", false, 100});
    return plot;
}

static int by_x(const void *a, const void *b)
{
    return (((const point *)a)->x > ((const point *)b)->x) - (((const point *)a)->x < ((const point *)b)->x);
}

static figure scaling_figure(const request *asked, const sb_benchmark *all)
{
    figure plot = {.title = text_of("%s: cost against number of particles", asked->label),
                   .x = {"particles", true},
                   .y = {"ns per particle-step", true}};
    int variant = 0;
    for (const candidate *entry = all->items; entry < all->items + all->count; entry++) {
        if (entry->particles != all->items->particles)
            continue;
        variant = entry > all->items && entry[-1].how.method == entry->how.method ? variant + 1 : 0;
        series *line = add_series(&plot, candidate_label(all, entry, false), (int)method_index(entry->how.method),
                                  STROKE_MARKED_LINE);
        line->variant = variant;
        for (const candidate *other = entry; other < all->items + all->count; other++)
            if (other->how.method == entry->how.method && differ_only_in_method(entry, other, true))
                add_point(line, (double)other->particles, other->timing.ns);
        qsort(line->points, line->count, sizeof(point), by_x);
    }
    const machine here = describe_machine();
    const sb_precision precision = all->items->how.precision;
    for (int level = 0; level < CACHE_LEVELS; level++)
        add_landmark(&plot,
                     (landmark){text_of("L%d full (%s)", level + 1, choice_name(PRECISIONS, (int)precision)), false,
                                here.cache_bytes[level] /
                                    (double)(state_size(asked->trial.world.shape) * real_size(precision))});
    return plot;
}

static exit_status bench(const options *command_line)
{
    request *asked = open_sole_request(command_line, (request_def){0});
    const options *all = &asked->options;
    check_ratio_options(all);
    refuse_list(command_line, command_line->dt.use, command_line->dt.values.count);
    const sb_method *against = all->against.use ? named_method(all->against.use, all->against.text) : NULL;
    if (against && keeps_method(asked, against, all->against.use))
        include_method(&asked->methods, against, all->against.use);
    if (all->roofline.use && asked->rtols.count > 0)
        refuse_option(all->roofline.use, "it counts the arithmetic of fixed steps only, so leave --rtol out");
    const scene *world = &asked->trial.world;
    if (world->is_cluster && (all->particles.use || !is_given(world->particles, SLOT_BODIES)))
        grow_cluster(asked);
    sb_benchmark *timed = sweep(asked);
    const size_t rows = timed->count;
    find_rivals(asked, timed, against);
    const bool plots = wants_plot(all);

    counters events = sb_counters_open();
    timed->def = (bench_def){.sampler = {.counters = &events, .max_ratio = all->max_ratio.value},
                             .use_aos = use_aos_layout,
                             .sample = all->roofline.use ? sample_with_roofline : NULL};
    time_all(asked, timed, fmin(6, 1 + 0.1 * (double)timed->count));
    const judged_row *judged = judge_rows(asked, timed, rows);
    bool whole = true;
    for (size_t i = 0; i < timed->count; i++)
        whole &= timed->items[i].status == SB_OK;
    timed->count = rows; /* the entries of --against-plugin get no rows or bars of their own */
    write_timings(asked, timed, judged, &events);
    sb_counters_close(&events);
    const bool fails = report_gate(asked, timed, judged);
    if (plots && whole) {
        figure plot = (all->roofline.use               ? roofline_figure
                       : timed_counts(asked).count > 1 ? scaling_figure
                                                       : cost_figure)(asked, timed);
        save_plot(all, &plot);
    }
    sb_benchmark_destroy(timed);
    close_request(asked);
    return !whole ? EXIT_CANNOT_RUN : fails ? EXIT_CHECK_FAILED : EXIT_DONE;
}

const command bench_command = {
    "bench",
    IN_BENCH,
    "[PROBLEM]",
    "What does a step cost?",
    "Times every combination of the lists, interleaved. --particles, --precision, --isa, --math, --threads, --mode and "
    "--layout all take lists here.",
    "bench golf --method euler,rk4 --against euler\n"
    "bench orbit --method rk4 --math strict,fast --roofline\n"
    "bench drag --method euler --particles 256,4k,64k,1M --plot caches.png",
    bench,
};
