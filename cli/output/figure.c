#include "cli/output/figure.h"

#include <math.h>

#include "cli/base/memory.h"

enum { MOST_POINTS = 4096 };

series *add_series(figure *plot, const char *title, int style, stroke how)
{
    series *line = keep(1, sizeof *line);
    *line = (series){.title = title, .style = style, .stroke = how, .stride = 1};
    APPEND(plot->series, plot->series_count, line);
    return line;
}

static point merged(const series *line, point earlier, point later)
{
    return line->keeps_peaks && fabs(earlier.y) > fabs(later.y) ? earlier : later;
}

/* The first point stays as it is; each later one stands for a run of `stride`. */
void add_point(series *line, double x, double y)
{
    const point fresh = {x, y};
    const size_t index = line->seen++;
    if (index > 0 && (index - 1) % line->stride > 0) {
        line->points[line->count - 1] = merged(line, line->points[line->count - 1], fresh);
        return;
    }
    if (line->count == MOST_POINTS + 1) {
        for (size_t i = 1; i <= MOST_POINTS / 2; i++)
            line->points[i] = merged(line, line->points[2 * i - 1], line->points[2 * i]);
        line->count = MOST_POINTS / 2 + 1;
        line->stride *= 2;
    }
    if (line->stride == 1)
        line->points = make_room(line->points, line->count, sizeof fresh);
    line->points[line->count++] = fresh;
}

void add_landmark(figure *plot, landmark line)
{
    APPEND(plot->landmarks, plot->landmark_count, line);
}

static bool fits(const plot_axis *along, double value)
{
    return fabs(value) < 1e290 && (!along->log || value > 1e-290);
}

bool can_show(const figure *plot, point p)
{
    return fits(&plot->x, p.x) && fits(&plot->y, p.y);
}

typedef struct span {
    double min, max;
} span;

static span span_of(const figure *plot, bool vertical, bool reference_only)
{
    span found = {HUGE_VAL, -HUGE_VAL};
    for (size_t i = 0; i < plot->series_count; i++) {
        const series *line = plot->series[i];
        for (size_t k = 0; k < line->count && (!reference_only || line->style < 0); k++) {
            const double value = vertical ? line->points[k].y : line->points[k].x;
            if (can_show(plot, line->points[k]))
                found = (span){fmin(found.min, value), fmax(found.max, value)};
        }
    }
    return found;
}

static void fit_axis(const figure *plot, plot_axis *along, bool vertical)
{
    if (along->min != along->max)
        return;
    span view = span_of(plot, vertical, false);
    const span core = span_of(plot, vertical, true);
    const double level = fmax(fabs(core.min), fabs(core.max));
    if (!along->log && core.min <= core.max && level > 0) {
        /* A conserved energy has no range of its own. */
        const double reach = 1.5 * (core.max - core.min > 1e-9 * level ? core.max - core.min : level);
        view = (span){fmax(view.min, core.min - reach), fmin(view.max, core.max + reach)};
    }
    for (size_t i = 0; i < plot->landmark_count; i++)
        if (vertical && plot->landmarks[i].horizontal && fits(along, plot->landmarks[i].at))
            view = (span){fmin(view.min, plot->landmarks[i].at), fmax(view.max, plot->landmarks[i].at)};
    if (view.min > view.max)
        view = (span){1, 1};

    if (along->log) {
        const double margin = fmax(pow(view.max, 0.04) / pow(view.min, 0.04), view.max < 4 * view.min ? 2 : 1.1);
        along->min = fmax(view.min / margin, 1e-300);
        along->max = fmin(view.max * margin, 1e300);
    } else {
        const double size = fmax(fabs(view.min), fabs(view.max));
        const double margin = view.max - view.min > 1e-9 * size + 1e-290 ? 0.04 * (view.max - view.min)
                              : size > 1e-280                            ? 0.1 * size
                                                                         : 1;
        along->min = view.min - margin;
        along->max = view.max + margin;
    }
}

void fit_view(figure *plot)
{
    fit_axis(plot, &plot->x, false);
    fit_axis(plot, &plot->y, true);
}
