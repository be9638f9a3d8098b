/* The figures of a run. */
#include "cli/base/memory.h"
#include "cli/input/tolerance_input.h"
#include "cli/studies/motion.h"
#include "integrators/internal/arrays.h"

enum {
    MOST_PARTICLES = 40,
    MOST_NAMED = 6,          /* particles that get their own line in the key */
    REFERENCE_POINTS = 4000, /* at least; more if the methods take more steps */
    MOST_SAMPLES = 400000,
    MOST_CURVES = 6 /* variables or invariants in one figure */
};

/* What an axis shows: one of the columns of run. */
typedef struct quantity {
    enum { OF_TIME, OF_STEP, OF_STATE, OF_INVARIANT, OF_ERROR, OF_SETTING } kind;
    size_t index; /* the place in the state, the invariant, or the slot */
} quantity;

typedef struct painter {
    const request *asked;
    const scene *world;
    quantity across, up[MOST_CURVES];
    size_t curves, particles; /* there is a line for each curve of each particle */
    series *lines[MOST_PARTICLES];
    bool blew_up;
    bool lacks_values;  /* that the --exec program did not print */
    double *low, *high; /* how far each variable gets from its start, on the reference */
    double extent;
} painter;

static const char *label_of(const scene *world, quantity shown)
{
    switch (shown.kind) {
    case OF_TIME: return "t";
    case OF_STEP: return "step";
    case OF_STATE: return world->state_names[shown.index];
    case OF_INVARIANT: return invariant_name(world, shown.index);
    case OF_SETTING: return world->names.of[shown.index];
    case OF_ERROR: break;
    }
    return "error";
}

static double value_at(const painter *brush, quantity shown, const moment *now, size_t particle)
{
    const scene *world = brush->world;
    double invariants[MAX_INVARIANTS];
    switch (shown.kind) {
    case OF_TIME: return now->t;
    case OF_STEP: return (double)now->step;
    case OF_STATE: return state_in(world, now->states, particle)[shown.index];
    case OF_SETTING: return world->particles[particle].value[shown.index];
    case OF_ERROR: return error_at(brush->asked, now, particle);
    case OF_INVARIANT: break;
    }
    sb_scene_invariants(world, particle - particle % group_size(world), now->t, now->states, invariants);
    return invariants[shown.index];
}

static quantity quantity_named(const request *asked, const char *name)
{
    const scene *world = &asked->trial.world;
    const size_t counts[] = {[OF_TIME] = 1,
                             [OF_STEP] = 1,
                             [OF_STATE] = state_size(world->shape),
                             [OF_INVARIANT] = invariant_count(world),
                             [OF_ERROR] = asked->trial.wanted_reference != REFERENCE_NONE,
                             [OF_SETTING] = SLOTS};
    words names = {0};
    for (quantity each = {OF_TIME, 0}; each.kind <= OF_SETTING; each.kind++) {
        for (each.index = 0; each.index < counts[each.kind]; each.index++) {
            if (each.kind == OF_SETTING && !(world->varied & world->particles->given & SLOT_BIT(each.index)))
                continue;
            if (strcmp(label_of(world, each), name) == 0)
                return each;
            APPEND(names.items, names.count, label_of(world, each));
        }
    }
    const char *hint = suggestion(name, names);
    refuse_option(asked->options.axes.use, "there is no column '%s'%s", shortened(name, 60),
                  *hint ? hint : text_of("; there are %s", shortened(join(names, " "), 300)));
}

static void read_axes(const request *asked, quantity *across, quantity *up)
{
    const words names = split(asked->options.axes.text, ',');
    if (names.count != 2)
        refuse_option(asked->options.axes.use, "give two columns, as in t,x");
    *across = quantity_named(asked, names.items[0]);
    *up = quantity_named(asked, names.items[1]);
}

void check_motion_figure(const request *asked, motion_view view)
{
    const scene *world = &asked->trial.world;
    const options *all = &asked->options;
    if (all->axes.use && all->figure.use)
        refuse_option(all->axes.use, "give either --axes or --figure, not both");
    if (all->axes.use)
        read_axes(asked, &(quantity){0}, &(quantity){0});
    if (view == VIEW_STEPS && asked->rtols.count == 0)
        refuse_option(all->figure.use, "fixed steps all have one length; give --rtol");
    if (view == VIEW_ENERGY && invariant_count(world) == 0)
        refuse_option(all->figure.use, "%s has no %s to draw", world->problem->name,
                      world->model ? "invariants" : "energy");
    if (view == VIEW_ERROR && asked->trial.wanted_reference == REFERENCE_NONE)
        refuse_option(all->figure.use, "without a reference there is no error to draw");
    if (view == VIEW_PHASE && world->shape.positions == 0 && world->shape.velocities < 2)
        refuse_option(all->figure.use, "a phase portrait needs a velocity, or two variables");
}

static void widen(void *self, const moment *now)
{
    painter *brush = self;
    const scene *world = brush->world;
    for (size_t i = now->first; i < smaller(now->first + now->count, brush->particles); i++) {
        for (size_t k = 0; k < variable_count(world->shape); k++) {
            const size_t place = variable_place(world->shape, k);
            const double moved = state_in(world, now->states, i)[place] - start_state(world, i)[place];
            brush->low[k] = fmin(brush->low[k], moved);
            brush->high[k] = fmax(brush->high[k], moved);
        }
    }
}

/* Shows a figure at most about that many steps. Returns whether the run finished. */
static bool trace_for_figure(request *asked, const planned_run *run, observer watcher, uint64_t most)
{
    watcher.smooth = true;
    watcher.every = run->rtol > 0 ? 1 : (uint64_t)(asked->trial.truth.duration / run->dt) / most + 1;
    if (run->is_program) {
        trace_program(asked, run, watcher);
        return true;
    }
    return run->rtol > 0 ? trace_adaptive(asked, run->method, run->rtol, watcher).failures == 0
                         : trace(asked, run->method, run->dt, watcher) == SB_OK;
}

/* Without a reference, the first run stands in for it. */
static void survey(request *asked, painter *brush, const planned_run *first)
{
    const size_t variables = variable_count(brush->world->shape);
    brush->low = keep(variables, sizeof(double));
    brush->high = keep(variables, sizeof(double));
    const bool is_section = brush->world->conditions[EVENT_AT] != NULL;
    for (size_t k = 0; is_section && k < variables; k++) { /* the start need not lie on it */
        brush->low[k] = HUGE_VAL;
        brush->high[k] = -HUGE_VAL;
    }
    if (asked->trial.truth.kind != REFERENCE_NONE)
        require_run(asked, NULL,
                    trace(asked, &reference_method, asked->trial.truth.duration / 257, (observer){widen, brush, 1}));
    else if (!brush->world->model || is_section)
        (void)trace_for_figure(asked, first, (observer){widen, brush}, 257);
    brush->extent = distance_over(variables, brush->low, brush->high);
}

/* The two components of a particle that move most; or the one that moves, against time. */
static void choose_plane(painter *brush, motion_view view)
{
    double range[3];
    size_t most = 0;
    size_t least = 2;
    for (size_t axis = 0; axis < 3; axis++)
        range[axis] = brush->high[axis] - brush->low[axis];
    for (size_t axis = 0; axis < 3; axis++)
        most = range[axis] > range[most] ? axis : most;
    for (size_t axis = 3; axis-- > 0;)
        least = least == most || (axis != most && range[axis] < range[least]) ? axis : least;
    const size_t second = 3 - most - least;
    const bool planar = range[second] > 0 && view == VIEW_TRAJECTORY;
    /* Height stays up. */
    brush->up[0] = (quantity){OF_STATE, !planar ? most : most == 1 || second == 1 ? 1 : 2};
    if (planar)
        brush->across = (quantity){OF_STATE, most + second - brush->up[0].index};
}

/* Of the first `count` variables but one, that which moves most. */
static size_t widest(const painter *brush, size_t count, size_t but)
{
    size_t most = but == 0 ? 1 : 0;
    for (size_t k = 0; k < count; k++)
        if (k != but && brush->high[k] - brush->low[k] > brush->high[most] - brush->low[most])
            most = k;
    return most;
}

/* One variable is often the same all over a section. So this is the widest position and its velocity, or two variables.
 */
static void choose_section_plane(painter *brush)
{
    const size_t positions = position_count(brush->world->shape);
    const size_t variables = variable_count(brush->world->shape);
    const size_t across = widest(brush, positions > 0 ? positions : variables, SIZE_MAX);
    brush->across = (quantity){OF_STATE, across};
    brush->up[0] = (quantity){OF_STATE, positions > 0 ? positions + across : widest(brush, variables, across)};
}

static void choose_axes(const request *asked, painter *brush, motion_view view)
{
    const scene *world = brush->world;
    brush->curves = 1;
    if (asked->options.axes.use) {
        read_axes(asked, &brush->across, brush->up);
        return;
    }
    if (view == VIEW_PHASE && world->conditions[EVENT_AT]) {
        choose_section_plane(brush);
        return;
    }
    if (view == VIEW_ERROR) {
        brush->up[0] = (quantity){OF_ERROR, 0};
    } else if (view == VIEW_ENERGY || (world->model && view == VIEW_TRAJECTORY)) {
        brush->curves =
            smaller(MOST_CURVES, view == VIEW_ENERGY ? invariant_count(world) : variable_count(world->shape));
        for (size_t i = 0; i < brush->curves; i++)
            brush->up[i] = view == VIEW_ENERGY ? (quantity){OF_INVARIANT, i}
                                               : (quantity){OF_STATE, variable_place(world->shape, i)};
    } else if (world->model) {
        brush->up[0] = (quantity){OF_STATE, 0};
    } else {
        choose_plane(brush, view);
    }
    if (view == VIEW_PHASE) { /* the velocity, or where there is none the next variable */
        brush->across = brush->up[0];
        brush->up[0].index += world->shape.positions > 0 ? position_count(world->shape) : 1;
    }
}

static void paint(void *self, const moment *now)
{
    painter *brush = self;
    const scene *world = brush->world;
    for (size_t i = now->first; i < smaller(now->first + now->count, brush->particles); i++) {
        const double size = state_distance(world->shape, state_in(world, now->truth, i), NULL);
        brush->blew_up |= error_at(brush->asked, now, i) > 100 * (brush->extent + size) ||
                          (!now->unknown && isinf(state_distance(world->shape, state_in(world, now->states, i), NULL)));
        for (size_t k = 0; k < brush->curves; k++) {
            const double across = value_at(brush, brush->across, now, i), up = value_at(brush, brush->up[k], now, i);
            brush->lacks_values |= now->unknown && !brush->blew_up && (isnan(across) || isnan(up));
            add_point(brush->lines[i * brush->curves + k], across, up);
        }
    }
}

static const char *particle_name(const scene *world, size_t index)
{
    for (int slot = SLOTS; slot-- > 0;) /* what the user gave, before what was derived from it */
        if (world->varied & world->particles[index].given & SLOT_BIT(slot))
            return text_of("%s = %g", world->names.of[slot], world->particles[index].value[slot]);
    for (size_t k = 0; world->model && k < state_size(world->shape); k++)
        if (start_state(world, 0)[k] != start_state(world, world->count - 1)[k])
            return text_of("%s = %g", world->state_names[k], start_state(world, index)[k]);
    return text_of("body %zu", index);
}

static const char *pace_label(const planned_run *run)
{
    return run->rtol > 0 ? pace_text(run->dt, run->rtol) : text_of("dt = %.4g", run->dt);
}

/* Whether all the runs choose their steps alike, so that the title can say how. */
static bool share_a_pace(planned_runs all)
{
    bool alike = all.most <= 1;
    for (size_t i = 0; i < all.count; i++)
        alike &= all.items[i].rtol == all.items->rtol;
    return alike;
}

static void paint_run(request *asked, figure *plot, painter *brush, planned_runs all, const planned_run *run)
{
    const sb_method *method = run->method;
    const size_t which = run->place;
    const bool is_reference = method == &reference_method;
    const bool named = !is_reference && brush->particles > 1 && brush->particles * all.count <= MOST_NAMED;
    const char *title =
        is_reference || share_a_pace(all) ? method->name : text_of("%s, %s", method->name, pace_label(run));
    const bool is_alone = all.count == 1;
    for (size_t line = 0; line < brush->particles * brush->curves; line++) {
        const size_t i = line / brush->curves, curve = line % brush->curves;
        const char *own = named ? text_of("%s, %s", title, particle_name(brush->world, i)) : i == 0 ? title : NULL;
        if (brush->curves > 1 && own)
            own = is_reference && curve > 0 ? NULL
                  : is_reference            ? own
                                            : text_of("%s: %s", own, label_of(brush->world, brush->up[curve]));
        /* One run can spend the colours on its curves. Several keep their methods' colours, and differ in dashes. */
        const bool by_particle = is_alone && named && brush->curves == 1 && brush->world->model;
        const int colour = run->is_program ? STYLE_DATA : (int)method_index(method);
        const int style = by_particle ? (int)i : brush->curves > 1 && is_alone ? (int)curve : colour;
        series *made = brush->lines[line] = add_series(plot, own, is_reference ? STYLE_REFERENCE : style,
                                                       brush->world->conditions[EVENT_AT] ? STROKE_MARKS : STROKE_LINE);
        made->variant = (int)(named && !by_particle ? which * brush->particles + i : which);
        if (!is_alone && !is_reference)
            made->variant = made->variant * (int)brush->curves + (int)curve;
        made->keeps_peaks = brush->up[0].kind == OF_ERROR;
    }
    brush->blew_up = brush->lacks_values = false;
    const bool finished = trace_for_figure(asked, run, (observer){paint, brush}, MOST_SAMPLES);
    bool any_error = brush->up[0].kind != OF_ERROR;
    for (size_t i = 0; i < brush->lines[0]->count; i++)
        any_error |= brush->lines[0]->points[i].y > 0;
    const char *remark = !finished             ? "stops"
                         : brush->blew_up      ? "blows up"
                         : brush->lacks_values ? "not printed"
                         : !any_error          ? "no error"
                                               : NULL;
    if (remark)
        brush->lines[0]->title = text_of("%s (%s)", brush->lines[0]->title, remark);
}

static bool shows_axis(quantity shown, size_t axis)
{
    return shown.kind == OF_STATE && shown.index == axis;
}

static void mark_walls(figure *plot, const painter *brush)
{
    for (int slot = SLOT_XMIN; slot <= SLOT_ZMAX && !walls_vary(brush->world); slot++) {
        const size_t axis = (size_t)(slot - SLOT_XMIN) % 3;
        const double at = brush->world->particles->value[slot];
        if (isfinite(at) && (shows_axis(brush->up[0], axis) || shows_axis(brush->across, axis)))
            add_landmark(plot, (landmark){"", shows_axis(brush->up[0], axis), at});
    }
}

static const char *subject_of(const painter *brush, motion_view view, const char *curves)
{
    static const char *const titles[] = {"trajectory", "error against time", "energy against time", "phase portrait"};
    const bool is_cut =
        view == VIEW_TRAJECTORY && brush->curves == MOST_CURVES && variable_count(brush->world->shape) > MOST_CURVES;
    if (brush->world->conditions[EVENT_AT])
        return text_of("where %s turns true", shortened(brush->asked->options.conditions[EVENT_AT].text, 40));
    if (!brush->asked->options.axes.use && !brush->world->model)
        return titles[view];
    return text_of("%s against %s", is_cut ? text_of("the first %d variables", MOST_CURVES) : curves,
                   label_of(brush->world, brush->across));
}

figure motion_figure(request *asked, numbers dts, motion_view view)
{
    const scene *world = &asked->trial.world;
    painter brush = {.asked = asked, .world = world, .particles = smaller(world->count, MOST_PARTICLES)};
    if (view == VIEW_ENERGY && world->problem->force.coupled)
        brush.particles = 1;
    const planned_runs all = plan_runs(asked, dts);
    survey(asked, &brush, all.items);
    choose_axes(asked, &brush, view);
    brush.particles = smaller(brush.particles, MOST_PARTICLES / brush.curves);

    words labels = {0};
    for (size_t i = 0; i < brush.curves; i++)
        APPEND(labels.items, labels.count, label_of(world, brush.up[i]));
    const char *curves = shortened(join(labels, ", "), 50);
    const bool is_picture = view == VIEW_TRAJECTORY && !world->model && !asked->options.axes.use;
    const bool is_cut = world->count > brush.particles && !(view == VIEW_ENERGY && world->problem->force.coupled);
    figure plot = {
        .title = text_of("%s: %s%s%s", asked->label, subject_of(&brush, view, curves),
                         share_a_pace(all) ? text_of(", %s", pace_label(all.items)) : "",
                         is_cut ? text_of(", first %zu particles", brush.particles) : ""),
        .x = {label_of(world, brush.across)},
        .y = {view == VIEW_ENERGY && world->problem->potential ? "energy per unit mass" : curves,
              brush.up[0].kind == OF_ERROR},
        .equal_scales = is_picture && brush.across.kind != OF_TIME,
        .y_points_down = is_picture && shows_axis(brush.up[0], 1) && world->problem->is_projectile &&
                         world->particles->value[SB_GY] > 0,
    };
    if (view == VIEW_TRAJECTORY)
        mark_walls(&plot, &brush);
    if (brush.up[0].kind != OF_ERROR && brush.across.kind != OF_ERROR && brush.up[0].kind != OF_STEP &&
        brush.across.kind != OF_STEP && asked->trial.truth.kind != REFERENCE_NONE) {
        const double duration = asked->trial.truth.duration;
        const double fine = duration / fmin(MOST_SAMPLES, fmax(REFERENCE_POINTS, duration / dts.items[0]));
        paint_run(asked, &plot, &brush, all, &(planned_run){&reference_method, fine});
    }
    for (const planned_run *run = all.items; run < all.items + all.count; run++)
        if (run->method != &reference_method)
            paint_run(asked, &plot, &brush, all, run);
    return plot;
}
