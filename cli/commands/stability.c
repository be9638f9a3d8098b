#include "analysis/internal/stability.h"

#include "analysis/internal/simulation.h"
#include "cli/base/progress.h"
#include "cli/commands/commands.h"
#include "cli/studies/theory.h"
#include "integrators/internal/arrays.h"

static const column columns[] = {
    {"method", TEXT},       {"max_stable_dt", 6}, {"dt", 4, COLUMN_FOLDS}, {"stable", TEXT, .heading = "stable at dt"},
    {"amplitude_error", 3}, {"phase_error", 3},
};

enum { POINTS = 600 };

/* One method on all the modes. */
typedef struct finding {
    double limit; /* NaN if the modes do not tell */
    bool unstable[MAX_LIST_LENGTH];
    spectrum fastest[MAX_LIST_LENGTH]; /* at each dt, of the fastest mode that oscillates */
    double radii[POINTS];
} finding;

static double frequency_squared(spring_mode mode)
{
    return mode.k - mode.c * mode.c / 4;
}

/* The spring is its own mode, and is judged even where its true motion grows. */
static linear_modes *modes_of(const request *asked)
{
    const scene *world = &asked->trial.world;
    const double *p = world->particles->value;
    linear_modes *modes = keep(1, sizeof *modes);
    if (has_walls(world->particles) || world->problem->opens || (world->formula && world->formula->jumps))
        fail(EXIT_BAD_INPUT, "stability needs a smooth problem, such as spring, but '%s' has %s", asked->word,
             has_walls(world->particles) ? "walls" : "a jump in its force");
    if (world->problem == &sb_spring_problem) {
        *modes = (linear_modes){{{p[SB_K], p[SB_C], false}}, .count = 1, .separate = true, .stated_c = p[SB_C]};
        return modes;
    }
    if (state_size(world->shape) * group_size(world) > MAX_LINEARISED)
        fail(EXIT_BAD_INPUT, "%s has %zu variables and velocities, past the limit of %d for stability", asked->label,
             state_size(world->shape) * group_size(world), MAX_LINEARISED);
    const sb_status status = sb_find_modes(world, modes);
    if (status == SB_UNSUPPORTED)
        fail(EXIT_BAD_INPUT, "stability needs a smooth problem, but the force of %s has no derivative at its start",
             asked->label);
    require(status);
    if (modes->growing > 0)
        note("left out %zu mode%s that grow%s in the true motion", modes->growing, modes->growing > 1 ? "s" : "",
             modes->growing > 1 ? "" : "s");
    return modes;
}

static finding examine_whole(const request *asked, const linear_modes *modes, const sb_method *method, double reach)
{
    spring_mode fastest = modes->items[0];
    for (size_t i = 1; i < modes->count; i++)
        fastest = frequency_squared(modes->items[i]) > frequency_squared(fastest) ? modes->items[i] : fastest;
    coupled_probe *probe;
    require_run(asked, method, sb_coupled_probe_create(method, modes, &probe));
    finding found = {.limit = sb_coupled_max_stable_dt(probe, modes)};
    for (size_t i = 0; i < asked->dts.count; i++) {
        found.unstable[i] = asked->dts.items[i] >= found.limit;
        found.fastest[i] = sb_coupled_spectrum_at(probe, fastest, asked->dts.items[i]);
    }
    for (int i = 0; i < POINTS && reach > 0; i++)
        found.radii[i] = sb_coupled_spectrum_at(probe, fastest, reach * (i + 1) / POINTS).radius;
    sb_coupled_probe_destroy(probe);
    return found;
}

/* `reach` is the longest dt to draw, or 0. */
static finding examine(const request *asked, const linear_modes *modes, const sb_method *method, double reach)
{
    method_fit fit;
    require(sb_method_fit(method, (state_shape){0, 1}, &fit));
    const bool is_general = fit == METHOD_FITS;
    if (!is_general && modes->coupled_positions > 0)
        return examine_whole(asked, modes, method, reach);
    finding found = {.limit = is_general || modes->separate ? HUGE_VAL : (double)NAN};
    for (size_t i = 0; i < asked->dts.count; i++)
        found.fastest[i] = (spectrum){.amplitude_error = NAN, .phase_error = NAN};
    double fastest = 0;
    for (const spring_mode *mode = modes->items; mode < modes->items + modes->count && !isnan(found.limit); mode++) {
        if (mode->is_half && !is_general)
            continue;
        const bool states_all = is_general || fabs(modes->stated_c - mode->c) <= 1e-9 * fabs(mode->c);
        stability_probe *probe;
        require_run(asked, method,
                    sb_probe_create_stating(method, mode->k, mode->c, states_all ? mode->c : modes->stated_c, &probe));
        const double limit = sb_max_stable_dt(probe, mode->k, mode->c);
        found.limit = fmin(found.limit, limit);
        for (size_t i = 0; i < asked->dts.count; i++) {
            found.unstable[i] |= !sb_is_stable(probe, mode->k, mode->c, limit, asked->dts.items[i]);
            if (frequency_squared(*mode) > fastest)
                found.fastest[i] = sb_spectrum_at(probe, asked->dts.items[i]);
        }
        fastest = fmax(fastest, frequency_squared(*mode));
        for (int i = 0; i < POINTS && reach > 0; i++)
            found.radii[i] = fmax(found.radii[i], sb_spectrum_at(probe, reach * (i + 1) / POINTS).radius);
        sb_probe_destroy(probe);
        show_progress(printable(method->name), (double)(mode - modes->items) / (double)modes->count);
    }
    return found;
}

static void draw_growth(figure *plot, const finding *found, const sb_method *method)
{
    const char *remark = found->limit == 0     ? "never stable"
                         : isinf(found->limit) ? "always stable"
                                               : text_of("stable to %.4g", found->limit);
    series *line = add_series(plot, text_of("%s: %s", shortened(method->name, 30), remark), (int)method_index(method),
                              STROKE_LINE);
    for (int i = 0; i < POINTS; i++)
        add_point(line, plot->x.max * (i + 1) / POINTS, found->radii[i]);
}

/* Returns the subject of the figure. */
static const char *introduce(table *rows, const request *asked, const linear_modes *modes)
{
    const double k = modes->items->k, c = modes->items->c;
    if (asked->trial.world.problem != &sb_spring_problem) {
        put_fact(rows, "problem", asked->label);
        put_number_fact(rows, "growing_modes", (double)modes->growing);
        put_paragraph(rows,
                      "%s, linearised at its start. The errors are over one true period of the fastest mode that "
                      "oscillates, and the phase is a lead in radians.",
                      asked->label);
        return text_of("%s at its start", asked->label);
    }
    put_number_fact(rows, "k", k);
    put_number_fact(rows, "c", c);
    put_paragraph(rows,
                  "x'' = -k*x - c*v with k = %g and c = %g. The errors are over one true period, and the phase is a "
                  "lead in radians.",
                  k, c);
    return text_of("spring, k = %g, c = %g", k, c);
}

static theories regions_to_draw(const request *asked)
{
    const given *use = asked->options.regions.use;
    if (!asked->options.plot.use)
        refuse_option(use, "it needs --plot FILE");
    const theories all = work_out_theories(asked->methods);
    if (all.count == 0)
        refuse_option(use, "only a Runge-Kutta method with a tableau has a region, and none is given");
    if (all.left_out.count > 0)
        note("not drawn, for want of a tableau: %s", join(all.left_out, ", "));
    return all;
}

static exit_status stability(const options *command_line)
{
    request *asked = open_sole_request(command_line, (request_def){.default_problem = "spring", .ignores_t_end = true});
    const linear_modes *modes = modes_of(asked);
    double rate = 0;
    for (size_t i = 0; i < modes->count; i++)
        rate = fmax(rate, fmax(sqrt(fabs(modes->items[i].k)), fabs(modes->items[i].c)));
    const bool plots = wants_plot(&asked->options);
    const theories regions = asked->options.regions.use ? regions_to_draw(asked) : (theories){0};
    table rows = open_table(results, asked->format, columns, COUNT_OF(columns));
    figure plot = {.title = text_of("%s: growth in one step", introduce(&rows, asked, modes)),
                   .x = {"dt", .max = 4 / (rate > 0 ? rate : 1)},
                   .y = {"spectral radius", false, 0, 2}};
    add_landmark(&plot, (landmark){"unstable above", true, 1});

    words unknown = {0};
    for (size_t i = 0; i < asked->methods.count; i++) {
        const sb_method *method = asked->methods.items[i];
        const finding found = examine(asked, modes, method, plots ? plot.x.max : 0);
        clear_progress();
        for (size_t k = 0; k < asked->dts.count; k++) {
            put_text(&rows, method->name);
            put_number(&rows, found.limit);
            put_number(&rows, asked->dts.items[k]);
            put_text(&rows, isnan(found.limit) ? NULL : found.unstable[k] ? "no" : "yes");
            put_number(&rows, found.fastest[k].amplitude_error);
            put_number(&rows, found.fastest[k].phase_error);
        }
        if (isnan(found.limit))
            APPEND(unknown.items, unknown.count, method->name);
        else if (plots)
            draw_growth(&plot, &found, method);
    }
    close_table(&rows);
    if (unknown.count > 0)
        note(
            "cannot tell for %s: the velocities couple the modes of %s, and only a Runge-Kutta method keeps them apart",
            join(unknown, ", "), asked->label);
    if (regions.count > 0)
        plot = region_figure(regions, modes, asked->dts);
    if (plots)
        save_plot(&asked->options, &plot);
    close_request(asked);
    return EXIT_DONE;
}

const command stability_command = {
    "stability",
    IN_STABILITY,
    "[PROBLEM]",
    "How large may dt be?",
    "Finds the largest dt at which a step does not amplify the motion of x'' = -k*x - c*v, and the errors in amplitude "
    "and phase over one period at --dt (default 1/60). Any other smooth problem is linearised at its start.",
    "stability --method all\nstability --set k=20000,c=40 --dt 60hz --plot growth.png\n"
    "stability --set k=20000,c=40 --dt 60hz --regions --plot regions.png",
    stability,
};
