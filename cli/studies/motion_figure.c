/* The four figures of a run. */
#include "analysis/internal/vectors.h"
#include "cli/base/memory.h"
#include "cli/studies/motion.h"
#include "integrators/internal/arrays.h"

enum {
    MOST_PARTICLES = 40,
    MOST_NAMED = 6,          /* particles that get their own line in the key */
    REFERENCE_POINTS = 4000, /* at least; more if the methods take more steps */
    MOST_SAMPLES = 400000,
    TIME = -1
};

typedef struct painter {
    const scene *world;
    motion_view view;
    int across, up; /* position components, or TIME */
    size_t particles;
    series *lines[MOST_PARTICLES];
    bool blew_up;
    double low[3], high[3]; /* of the reference */
} painter;

static void widen(void *self, const moment *now)
{
    painter *brush = self;
    for (size_t i = 0; i < brush->particles; i++) {
        for (int axis = 0; axis < 3; axis++) {
            const double moved = now->truth[i].x[axis] - brush->world->particles[i].value[SLOT_X + axis];
            brush->low[axis] = fmin(brush->low[axis], moved);
            brush->high[axis] = fmax(brush->high[axis], moved);
        }
    }
}

/* The two components that move most; or the one that moves, against time. */
static void choose_axes(request *asked, painter *brush)
{
    require_run(asked, NULL, trace(asked, &reference_method, asked->trial.t_end / 257, (observer){widen, brush, 1}));
    double range[3];
    int most = 0;
    int least = 2;
    for (int axis = 0; axis < 3; axis++)
        range[axis] = brush->high[axis] - brush->low[axis];
    for (int axis = 0; axis < 3; axis++)
        most = range[axis] > range[most] ? axis : most;
    for (int axis = 2; axis >= 0; axis--)
        least = least == most || (axis != most && range[axis] < range[least]) ? axis : least;
    const int second = 3 - most - least;
    const bool planar = range[second] > 0 && brush->view == VIEW_TRAJECTORY;
    /* Height stays up. */
    brush->up = !planar ? most : most == 1 || second == 1 ? 1 : 2;
    brush->across = !planar ? TIME : most + second - brush->up;
}

static void paint(void *self, const moment *now)
{
    painter *brush = self;
    for (size_t i = 0; i < brush->particles; i++) {
        const sb_state *state = &now->states[i];
        brush->blew_up |= !(distance(state->x, now->truth[i].x) <=
                            100 * (distance(brush->low, brush->high) + length_of(now->truth[i].x)));
        if (brush->view == VIEW_TRAJECTORY)
            add_point(brush->lines[i], brush->across == TIME ? now->t : state->x[brush->across], state->x[brush->up]);
        else if (brush->view == VIEW_PHASE)
            add_point(brush->lines[i], state->x[brush->up], state->v[brush->up]);
        else if (brush->view == VIEW_ERROR)
            add_point(brush->lines[i], now->t, distance(state->x, now->truth[i].x));
        else
            add_point(brush->lines[i], now->t, sb_scene_energy(brush->world, i, now->states));
    }
}

static const char *particle_name(const scene *world, size_t index)
{
    for (int slot = SLOTS; slot-- > 0;) /* what the user gave, before what was derived from it */
        if (world->varied & world->particles[index].given & SLOT_BIT(slot))
            return text_of("%s = %g", world->names.of[slot], world->particles[index].value[slot]);
    return text_of("body %zu", index);
}

static void paint_run(request *asked, figure *plot, painter *brush, const sb_method *method, numbers dts, size_t which)
{
    const bool is_reference = method == &reference_method;
    const bool named =
        !is_reference && brush->particles > 1 && brush->particles * asked->methods.count * dts.count <= MOST_NAMED;
    const char *title = dts.count > 1 ? text_of("%s, dt = %.4g", method->name, dts.items[which]) : method->name;
    for (size_t i = 0; i < brush->particles; i++) {
        const char *own = named ? text_of("%s, %s", title, particle_name(brush->world, i)) : i == 0 ? title : NULL;
        brush->lines[i] =
            add_series(plot, own, is_reference ? STYLE_REFERENCE : (int)method_index(method), STROKE_LINE);
        brush->lines[i]->variant = (int)(named ? which * brush->particles + i : which);
        brush->lines[i]->keeps_peaks = brush->view == VIEW_ERROR;
    }
    brush->blew_up = false;
    const uint64_t every = schedule_for(asked, dts.items[which]).steps / MOST_SAMPLES + 1;
    const sb_status status = trace(asked, method, dts.items[which], (observer){paint, brush, every});
    bool any_error = brush->view != VIEW_ERROR;
    for (size_t i = 0; i < brush->lines[0]->count; i++)
        any_error |= brush->lines[0]->points[i].y > 0;
    const char *remark = status != SB_OK ? "stops" : brush->blew_up ? "blows up" : !any_error ? "no error" : NULL;
    if (remark)
        brush->lines[0]->title = text_of("%s (%s)", brush->lines[0]->title, remark);
}

static void mark_walls(figure *plot, const painter *brush)
{
    for (int slot = SLOT_XMIN; slot <= SLOT_ZMAX && !walls_vary(brush->world); slot++) {
        const int axis = (slot - SLOT_XMIN) % 3;
        const double at = brush->world->particles->value[slot];
        if (isfinite(at) && (axis == brush->up || axis == brush->across))
            add_landmark(plot, (landmark){"", axis == brush->up, at});
    }
}

figure motion_figure(request *asked, numbers dts, motion_view view)
{
    static const char *const titles[] = {"trajectory", "error against time", "energy against time", "phase portrait"};
    const scene *world = &asked->trial.world;
    painter brush = {.world = world, .view = view, .particles = smaller(world->count, MOST_PARTICLES)};
    if (view == VIEW_ENERGY && world->problem->force.coupled)
        brush.particles = 1;
    choose_axes(asked, &brush);

    const char *up = world->names.of[SLOT_X + brush.up];
    figure plot = {
        .title = text_of("%s: %s%s%s", asked->label, titles[view],
                         dts.count == 1 ? text_of(", dt = %.4g", dts.items[0]) : "",
                         world->count > MOST_PARTICLES ? text_of(", first %d particles", MOST_PARTICLES) : ""),
        .x = {view == VIEW_PHASE     ? up
              : brush.across == TIME ? "t"
                                     : world->names.of[SLOT_X + brush.across]},
        .y = {view == VIEW_PHASE    ? text_of("v%s", up)
              : view == VIEW_ERROR  ? "error"
              : view == VIEW_ENERGY ? "energy per unit mass"
                                    : up,
              view == VIEW_ERROR},
        .equal_scales = view == VIEW_TRAJECTORY && brush.across != TIME,
        .y_points_down = view == VIEW_TRAJECTORY && brush.up == 1 && world->problem->is_projectile &&
                         world->particles->value[SB_GY] > 0,
    };
    if (view == VIEW_TRAJECTORY)
        mark_walls(&plot, &brush);
    if (view != VIEW_ERROR) {
        double fine =
            asked->trial.t_end / fmin(MOST_SAMPLES, fmax(REFERENCE_POINTS, asked->trial.t_end / dts.items[0]));
        paint_run(asked, &plot, &brush, &reference_method, (numbers){&fine, 1}, 0);
    }
    for (size_t i = 0; i < asked->methods.count * dts.count; i++)
        if (asked->methods.items[i / dts.count] != &reference_method)
            paint_run(asked, &plot, &brush, asked->methods.items[i / dts.count], dts, i % dts.count);
    return plot;
}
