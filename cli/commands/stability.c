#include "analysis/internal/stability.h"

#include "cli/commands/commands.h"
#include "integrators/internal/arrays.h"

static const column columns[] = {
    {"method", TEXT},       {"max_stable_dt", 6}, {"dt", 4, COLUMN_FOLDS}, {"stable", TEXT, .heading = "stable at dt"},
    {"amplitude_error", 3}, {"phase_error", 3},
};

static void draw_growth(figure *plot, stability_probe *probe, const sb_method *method, double limit)
{
    enum { POINTS = 600 };
    const char *remark = limit == 0     ? "never stable"
                         : isinf(limit) ? "always stable"
                                        : text_of("stable to %.4g", limit);
    series *line = add_series(plot, text_of("%s: %s", shortened(method->name, 30), remark), (int)method_index(method),
                              STROKE_LINE);
    for (int i = 1; i <= POINTS; i++)
        add_point(line, plot->x.max * i / POINTS, sb_spectrum_at(probe, plot->x.max * i / POINTS).radius);
}

static exit_status stability(const options *command_line)
{
    request *asked = open_sole_request(command_line, (request_def){.default_problem = "spring", .ignores_t_end = true});
    if (asked->trial.world.problem != &sb_spring_problem || has_walls(asked->trial.world.particles))
        fail(EXIT_BAD_INPUT, "stability is defined on spring without walls, not on '%s'; give its k and c with --set",
             asked->word);
    const double k = asked->trial.world.particles->value[SB_K];
    const double c = asked->trial.world.particles->value[SB_C];
    const double rate = k != 0 || c != 0 ? fmax(sqrt(fabs(k)), fabs(c)) : 1;
    const bool plots = wants_plot(&asked->options);
    figure plot = {.title = text_of("spring, k = %g, c = %g: growth in one step", k, c),
                   .x = {"dt", .max = 4 / rate},
                   .y = {"spectral radius", false, 0, 2}};
    add_landmark(&plot, (landmark){"unstable above", true, 1});

    table rows = open_table(results, asked->format, columns, COUNT_OF(columns));
    put_number_fact(&rows, "k", k);
    put_number_fact(&rows, "c", c);
    put_paragraph(&rows,
                  "x'' = -k*x - c*v with k = %g and c = %g. The errors are over one true period, and the phase is a "
                  "lead in radians.",
                  k, c);
    for (size_t i = 0; i < asked->methods.count; i++) {
        const sb_method *method = asked->methods.items[i];
        stability_probe *probe;
        require_run(asked, method, sb_probe_create(method, k, c, &probe));
        const double limit = sb_max_stable_dt(probe, k, c);
        for (const double *dt = asked->dts.items; dt < asked->dts.items + asked->dts.count; dt++) {
            const spectrum at = sb_spectrum_at(probe, *dt);
            put_text(&rows, method->name);
            put_number(&rows, limit);
            put_number(&rows, *dt);
            put_text(&rows, sb_is_stable(probe, k, c, limit, *dt) ? "yes" : "no");
            put_number(&rows, at.amplitude_error);
            put_number(&rows, at.phase_error);
        }
        if (plots)
            draw_growth(&plot, probe, method, limit);
        sb_probe_destroy(probe);
    }
    close_table(&rows);
    if (plots)
        save_plot(&asked->options, &plot);
    close_request(asked);
    return EXIT_DONE;
}

const command stability_command = {
    "stability",
    IN_STABILITY,
    "[spring]",
    "How large may dt be on a spring?",
    "Finds the largest dt at which a step does not amplify the motion of x'' = -k*x - c*v, and the errors in amplitude "
    "and phase over one period at --dt (default 1/60).",
    "stability --method all\nstability --set k=20000,c=40 --dt 60hz --plot growth.png",
    stability,
};
