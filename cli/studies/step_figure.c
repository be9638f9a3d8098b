/* The figure of the steps that an adaptive run takes. */
#include "cli/input/tolerance_input.h"
#include "cli/studies/motion.h"

/* Particles that are drawn, when there is one run. With several, it is the first. */
enum { MOST_GROUPS = 4 };

typedef struct step_painter {
    figure *plot;
    const char *title;
    size_t groups; /* that are drawn */
    int style, variant;
    size_t begun;
    double reached; /* the latest time that is drawn */
    series *accepted, *rejected;
} step_painter;

static bool paint_step(void *self, const adaptive_step *step)
{
    step_painter *brush = self;
    if (step->first >= brush->groups)
        return false;
    if (step->first >= brush->begun) {
        const char *title = brush->groups > 1 ? text_of("particle %zu", step->first) : brush->title;
        brush->begun = step->first + 1;
        brush->accepted = add_series(brush->plot, title, brush->style + (int)step->first, STROKE_LINE);
        brush->accepted->variant = brush->variant;
    }
    brush->reached = fmax(brush->reached, step->end);
    /* The last step is as long as what is left of the run, which says nothing of the motion. */
    if (!step->is_last || step->number == 1)
        add_point(step->accepted ? brush->accepted : brush->rejected, step->t, step->end - step->t);
    return true;
}

figure step_figure(request *asked)
{
    const scene *world = &asked->trial.world;
    const planned_runs all = plan_runs(asked, asked->dts);
    const size_t groups = world->count / group_size(world);
    figure plot = {.x = {"t"}, .y = {"length of the step", true}};
    step_painter brush = {.plot = &plot, .groups = all.count == 1 ? smaller(groups, MOST_GROUPS) : 1};
    brush.rejected = add_series(&plot, "rejected", STYLE_DATA, STROKE_MARKS);
    for (const planned_run *run = all.items; run < all.items + all.count; run++) {
        if (run->rtol == 0)
            continue;
        const sb_stepping how = stepping_within(asked, run->method, run->rtol);
        brush.title = text_of("%s, %s", run->method->name, pace_text(run->dt, run->rtol));
        brush.style = (int)method_index(run->method);
        brush.variant = (int)run->place;
        brush.begun = 0;
        require_run(asked, run->method,
                    sb_run_adaptively(world, &how, asked->trial.t_end, (adaptive_listener){paint_step, .self = &brush},
                                      &(adaptive_outcome){0}));
    }
    for (size_t i = 0; asked->has_fixed_steps && i < asked->dts.count; i++)
        add_landmark(&plot, (landmark){"dt", true, asked->dts.items[i]});
    plot.x = (plot_axis){plot.x.label, false, -0.02 * brush.reached, 1.02 * brush.reached};
    brush.rejected->variant = 23; /* an X, in a terminal */
    if (brush.rejected->count == 0)
        brush.rejected->title = NULL;
    plot.title =
        text_of("%s: steps against time%s%s", asked->label, brush.groups > 1 ? text_of(", %s", brush.title) : "",
                groups == brush.groups ? ""
                : brush.groups == 1    ? ", first particle"
                                       : text_of(", first %zu particles", brush.groups));
    return plot;
}
