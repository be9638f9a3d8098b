#include "cli/base/memory.h"
#include "cli/studies/diagnosis_report.h"

enum { TIME = -1, MOST_MARKS = 150, REFERENCE_POINTS = 4000 };

typedef struct view {
    int across, up; /* position components, or TIME */
} view;

/* The two logged components that move most; or the one that moves, against time. */
static view choose_view(const observations *data)
{
    if (data->world->model) { /* its first variable that the log has */
        int k = 0;
        while (!logged(data, k) || is_rate(data, k))
            k++;
        return (view){TIME, k};
    }
    double range[3];
    for (int axis = 0; axis < 3; axis++) {
        const double *x = logged(data, axis);
        range[axis] = x ? 0 : -1;
        for (size_t row = 0; x && row < data->finite_rows; row++)
            range[axis] = fmax(range[axis], fabs(x[row] - x[0]));
    }
    const int least = range[2] <= fmin(range[0], range[1]) ? 2 : range[0] <= range[1] ? 0 : 1;
    /* Height stays up. */
    const view plane = {least == 0 ? 2 : 0, least == 1 ? 2 : 1};
    if (range[plane.across] > 0 && range[plane.up] > 0)
        return plane;
    return (view){TIME, range[plane.across] > range[plane.up] ? plane.across : plane.up};
}

static void add_state(series *line, view shown, double t, const double *state)
{
    add_point(line, shown.across == TIME ? t : state[shown.across], state[shown.up]);
}

static void draw_reference(figure *plot, const diagnosis *known, view shown)
{
    reference *truth = &known->asked->trial.truth;
    const double start = time_of_row(&known->found.best.times, 0);
    series *line = add_series(plot, "reference", STYLE_REFERENCE, STROKE_LINE);
    for (int i = 0; i <= REFERENCE_POINTS; i++) {
        require_run(known->asked, NULL, sb_reference_seek(truth, truth->t_end * i / REFERENCE_POINTS));
        add_state(line, shown, start + truth->t, truth->states);
    }
}

static void draw_run(series *line, const observations *data, const hypothesis *tried, view shown)
{
    replay run;
    require(sb_replay_create(data, tried, &run));
    add_state(line, shown, time_of_row(&tried->times, 0), run.state);
    while (run.row + 1 < data->finite_rows) {
        sb_replay_step(&run, 0);
        add_state(line, shown, time_of_row(&tried->times, run.row), run.state);
    }
    sb_replay_destroy(&run);
}

/* The nearest method is drawn with the change that makes it match, if there is one. */
static void draw_method(figure *plot, const diagnosis *known, view shown)
{
    const bool matches = known->found.match_count > 0;
    const hypothesis tried = matches ? known->found.best : sb_run_of(&known->plain, known->why.leader);
    const explanation *simplest = is_explained(known) ? known->why.found.of : NULL;
    const char *role = simplest ? change_text(simplest) : matches ? "match" : known->is_measured ? "fit" : "nearest";
    series *line = add_series(plot, text_of("%s (%s)", shortened(tried.how.method->name, 40), shortened(role, 40)),
                              (int)method_index(tried.how.method), STROKE_LINE);
    if (!simplest) {
        draw_run(line, &known->plain.data, &tried, shown);
        return;
    }
    variant changed;
    require(sb_variant_create(&known->given, &simplest->made, &changed));
    const hypothesis run = sb_run_of(&changed, simplest->method);
    draw_run(line, &changed.data, &run, shown);
    sb_variant_destroy(&changed);
}

/* More marks would hide the lines. */
static void draw_log(figure *plot, const diagnosis *known, view shown)
{
    const observations *data = &known->plain.data;
    const size_t every = (data->finite_rows - 1) / MOST_MARKS + 1;
    series *marks =
        add_series(plot, every == 1 ? "data" : text_of("data (one row in %zu)", every), STYLE_DATA, STROKE_MARKS);
    const double *across = shown.across == TIME ? data->log->value[LOG_T] : logged(data, shown.across);
    for (size_t row = 0; row < data->finite_rows; row += every)
        add_point(marks, across[row], logged(data, shown.up)[row]);
}

figure diagnosis_figure(const diagnosis *known)
{
    const scene *world = known->plain.data.world;
    const double *p = world->particles->value;
    const view shown = choose_view(&known->plain.data);
    figure plot = {
        .title =
            text_of("%s on %s, dt = %.4g", shortened(known->file, 50), known->asked->label, known->found.best.times.dt),
        .x = {shown.across == TIME ? "t" : world->state_names[shown.across]},
        .y = {world->state_names[shown.up]},
        .equal_scales = shown.across != TIME,
        .y_points_down = shown.up == 1 && world->problem->is_projectile && p[SB_GY] > 0,
    };
    for (int slot = SLOT_XMIN; slot <= SLOT_ZMAX; slot++) {
        const int axis = (slot - SLOT_XMIN) % 3;
        if (isfinite(p[slot]) && (axis == shown.up || axis == shown.across))
            add_landmark(&plot, (landmark){"", axis == shown.up, p[slot]});
    }
    if (!isnan(known->accuracy.error))
        draw_reference(&plot, known, shown);
    draw_method(&plot, known, shown);
    draw_log(&plot, known, shown);
    return plot;
}
