#include "cli/studies/cost.h"

#include <string.h>

#include "analysis/internal/simulation.h"
#include "cli/base/memory.h"
#include "cli/base/progress.h"
#include "cli/foreign/plugins.h"
#include "cli/input/tolerance_input.h"
#include "integrators/internal/kernels.h"
#include "integrators/internal/team.h"

/* Beyond this interquartile range, the median says little. */
static const double LARGE_SPREAD_PCT = 20;

numbers particle_counts(const request *asked)
{
    if (!asked->trial.world.problem->force.coupled)
        return asked->options.particles.values;
    double *bodies = keep(1, sizeof *bodies);
    *bodies = (double)asked->trial.world.count;
    return (numbers){bodies, 1};
}

sb_benchmark *open_benchmark(const request *asked)
{
    sb_benchmark *all;
    require(sb_benchmark_create(&asked->trial, &all));
    return all;
}

void add_candidate(const request *asked, sb_benchmark *all, sb_stepping how, double dt, size_t particles)
{
    require_run(asked, how.method, sb_benchmark_add(all, &how, dt, particles));
}

void check_memory(const request *asked, const sb_benchmark *all)
{
    const double needed = sb_benchmark_bytes(all);
    const double available = available_bytes();
    if (needed + 16e6 > available)
        fail(EXIT_BAD_INPUT,
             "--particles: %s particles need %.3g GB of memory, which is past the limit of the %.3g GB available",
             asked->options.particles.use ? asked->options.particles.use->text : "the", needed / 1e9, available / 1e9);
}

void check_memory_for(const request *asked, sb_stepping how)
{
    sb_benchmark *one = open_benchmark(asked);
    add_candidate(asked, one, how, asked->trial.t_end, particle_count(asked));
    check_memory(asked, one);
    sb_benchmark_destroy(one);
}

static void add_once(words *list, const char *text)
{
    for (size_t i = 0; i < list->count; i++)
        if (strcmp(list->items[i], text) == 0)
            return;
    APPEND(list->items, list->count, text);
}

static void warn_of(const sb_benchmark *all, bool (*applies)(const candidate *), const char *what)
{
    words names = {0};
    for (const candidate *entry = all->items; entry < all->items + all->count; entry++)
        if (applies(entry))
            add_once(&names, entry->how.method->name);
    if (names.count > 0)
        note("warning: %s: %s", what, shortened(join(names, ", "), 200));
}

static bool saw_subnormal(const candidate *entry)
{
    return entry->saw_subnormal;
}

static bool saw_non_finite(const candidate *entry)
{
    return entry->saw_non_finite;
}

static bool is_cut_short(const candidate *entry)
{
    return entry->is_cut_short;
}

bool was_interpreted(const candidate *entry)
{
    /* An adaptive implicit method is written in C, and so is never fused. */
    const method_rule *rule = sb_rule_of(entry->how.method);
    return entry->status == SB_OK && !entry->fused && rule && entry->careful_share < 1 &&
           (is_explicit(rule) || !is_adaptive(&entry->how));
}

const char *kernel_text(const candidate *entry)
{
    return entry->fused ? "fused" : was_interpreted(entry) ? "interpreted" : NULL;
}

static bool is_spread(const candidate *entry)
{
    return entry->timing.spread_pct > LARGE_SPREAD_PCT;
}

static void warn(const request *asked, const sb_benchmark *all)
{
    const machine here = describe_machine();
    int threads = 1;
    for (const candidate *entry = all->items; entry < all->items + all->count; entry++) {
        threads = entry->threads_used > threads ? entry->threads_used : threads;
        if (entry->adaptive.failures > 0) {
            note("%s at rtol = %g has no timing, since it %s", entry->how.method->name, entry->how.rtol,
                 adaptive_failure_text(&entry->adaptive));
            continue;
        }
        if (entry->status != SB_OK && entry->status != SB_SOLVE_FAILED && entry->status != SB_ENDLESS_IMPACTS)
            require_run(asked, entry->how.method, entry->status);
        if (entry->status != SB_OK)
            note("%s has no timing at dt = %g: %s", entry->how.method->name, entry->dt, sb_status_text(entry->status));
    }
    if (!here.optimised)
        note("warning: this build is unoptimised or sanitized, so its timings say nothing about the methods");
    if (threads > here.cores)
        note("warning: %d threads on %d cores take turns, so the timings show the scheduler", threads, here.cores);
    if (asked->trial.world.problem->force.coupled && asked->options.particles.use &&
        (double)all->items->particles != asked->options.particles.values.items[0])
        note("warning: the bodies of %s act on each other, so it is timed with its own %zu", asked->label,
             asked->trial.world.count);
    if (walls_vary(&asked->trial.world))
        note("warning: the walls vary, and all timed particles are like the first");
    if (sb_formula_of(&all->load.force))
        warn_of(all, was_interpreted,
                "interpreted, and so several times too slow, for want of a working C compiler (cc, or $CC) or because "
                "the step is very long");
    warn_of(all, is_cut_short, "the implicit solve fails before t_end, so only the steps before that were timed");
    warn_of(all, saw_subnormal, "states became subnormal, which many CPUs handle far more slowly");
    warn_of(all, saw_non_finite, "states became non-finite (inf or NaN), so the timing is not that of a real run");
    warn_of(all, is_spread, text_of("a spread above %g%% suggests a busy machine", LARGE_SPREAD_PCT));
}

static void show_timing(double done)
{
    show_progress("timing", done);
}

void time_all(const request *asked, sb_benchmark *all, double seconds)
{
    check_memory(asked, all);
    all->def.sampler.progress = show_timing;
    all->def.may_time_fewer = !asked->options.particles.use;
    const uint64_t alone_before = sb_passes_run_alone();
    require(sb_benchmark_run(all, seconds));
    warn(asked, all);
    if (sb_passes_run_alone() > alone_before)
        note("warning: other work kept threads from their cores, so at times one thread took all the particles");
}

toolchain toolchain_of(const sb_method *method)
{
    if (plugin_of_method(method))
        return toolchain_of_plugin(method);
    const machine here = describe_machine();
    return (toolchain){here.compiler, here.flags};
}

/* Ours, unless every method that is asked about comes from a plug-in. */
static toolchain main_toolchain(const request *asked)
{
    for (size_t i = 0; i < asked->methods.count; i++)
        if (!plugin_of_method(asked->methods.items[i]))
            return toolchain_of(asked->methods.items[i]);
    const toolchain first = toolchain_of(asked->methods.items[0]);
    for (size_t i = 1; i < asked->methods.count; i++)
        if (strcmp(toolchain_of(asked->methods.items[i]).compiler, first.compiler) != 0)
            return (toolchain){"unknown", "unknown"};
    return first;
}

const char *machine_text(const request *asked)
{
    const machine here = describe_machine();
    words builds = {0};
    for (size_t i = 0; i < asked->methods.count; i++) {
        const sb_method *method = asked->methods.items[i];
        add_once(&builds, plugin_of_method(method) ? build_text(method) : here.compiler);
        if (rival_named(method->name))
            add_once(&builds, build_text(rival_named(method->name)));
    }
    if (plugin_of_problem(asked->trial.world.problem))
        add_once(&builds, build_text(asked->trial.world.problem));
    return text_of("%s, %d core%s, %s", here.cpu, here.cores, here.cores == 1 ? "" : "s", join(builds, ", "));
}

void put_machine(table *rows, const request *asked)
{
    if (rows->format != FORMAT_JSON)
        return;
    const machine here = describe_machine();
    put_fact(rows, "cpu", here.cpu);
    put_number_fact(rows, "cores", here.cores);
    put_fact(rows, "compiler", main_toolchain(asked).compiler);
    put_fact(rows, "flags", main_toolchain(asked).flags);
    const problem *force = asked->trial.world.problem;
    if (plugin_of_problem(force)) {
        put_fact(rows, "force_compiler", toolchain_of_plugin(force).compiler);
        put_fact(rows, "force_flags", toolchain_of_plugin(force).flags);
    }
}

bool has_isa_variants(const sb_method *method)
{
    return sb_rule_of(method) != NULL;
}

const char *isa_text(const candidate *entry)
{
    const bool foreign = !sb_catalogue_method_at(method_index(entry->how.method));
    return foreign && !sb_rule_of(entry->how.method) ? "plugin" : sb_isa_name(entry->isa_used);
}

const char *candidate_label(const sb_benchmark *all, const candidate *entry, bool with_particles)
{
    const char *label = shortened(entry->how.method->name, 30);
    candidate differs = {0};
    for (const candidate *other = all->items; other < all->items + all->count; other++) {
        differs.particles |= other->particles ^ entry->particles;
        differs.how.precision |= other->how.precision ^ entry->how.precision;
        differs.how.isa |= other->how.isa ^ entry->how.isa;
        differs.how.math |= other->how.math ^ entry->how.math;
        differs.how.mode |= other->how.mode ^ entry->how.mode;
        differs.layout |= other->layout ^ entry->layout;
        differs.how.threads |= other->how.threads ^ entry->how.threads;
    }
    const char *const parts[] = {
        is_adaptive(&entry->how) ? pace_text(entry->dt, entry->how.rtol) : NULL,
        differs.particles && with_particles ? text_of("%zu", entry->particles) : NULL,
        differs.how.precision ? choice_name(PRECISIONS, (int)entry->how.precision) : NULL,
        differs.how.isa ? isa_text(entry) : NULL,
        differs.how.math ? choice_name(MATHS, (int)entry->how.math) : NULL,
        differs.how.mode ? choice_name(MODES, (int)entry->how.mode) : NULL,
        differs.layout ? choice_name(LAYOUTS, (int)entry->layout) : NULL,
        differs.how.threads ? text_of("%d thread%s", entry->threads_used, entry->threads_used == 1 ? "" : "s") : NULL,
    };
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        label = parts[i] ? text_of("%s, %s", label, parts[i]) : label;
    return label;
}

figure cost_figure(const request *asked, const sb_benchmark *all)
{
    const bool whole_runs = asked->rtols.count > 0;
    figure plot = {.title = whole_runs
                                ? text_of("%s: cost of a run", asked->label)
                                : text_of("%s: cost of a step, %zu particles", asked->label, all->items->particles),
                   .x = {text_of("ns per %s (median, and spread)", whole_runs ? "particle" : "particle-step")}};
    for (const candidate *entry = all->items; entry < all->items + all->count; entry++) {
        const double ns = whole_runs ? run_ns(entry) : entry->timing.ns;
        const char *value = entry->status == SB_OK ? text_of("%.3g (%.0f%%)", ns, entry->timing.spread_pct) : "failed";
        APPEND(plot.bars, plot.bar_count,
               ((bar){candidate_label(all, entry, true), value, ns, (int)method_index(entry->how.method)}));
    }
    return plot;
}

void write_costs(FILE *out, const sb_benchmark *all)
{
    static const column columns[] = {
        {"method", TEXT}, {"particles", WHOLE}, {"isa", TEXT}, {"ns_per_particle_step", 3}, {"spread_pct", 3}};
    table rows = open_table(out, FORMAT_CSV, columns, sizeof columns / sizeof *columns);
    for (const candidate *entry = all->items; entry < all->items + all->count; entry++) {
        put_text(&rows, entry->how.method->name);
        put_number(&rows, (double)entry->particles);
        put_text(&rows, isa_text(entry));
        put_number(&rows, entry->timing.ns);
        put_number(&rows, entry->timing.spread_pct);
    }
    close_table(&rows);
}
