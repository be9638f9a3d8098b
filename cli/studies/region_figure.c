/* Samples |R| on a grid, and follows the curves on which it is 1 (marching squares). */
#include <stdlib.h>

#include "cli/base/memory.h"
#include "cli/input/request.h"
#include "cli/studies/theory.h"

typedef struct grid {
    const figure *plot;
    int size;       /* points along each side */
    double *levels; /* log |R| */
    bool *passed;   /* a curve has crossed between this point and the next to its right */
} grid;

typedef struct place {
    int x, y;
} place;

static place moved(place from, place by)
{
    return (place){from.x + by.x, from.y + by.y};
}

static bool is_on_grid(const grid *samples, place p)
{
    return p.x >= 0 && p.y >= 0 && p.x < samples->size && p.y < samples->size;
}

/* All beyond the grid counts as unstable, so that every curve closes. */
static double level_at(const grid *samples, place p)
{
    return is_on_grid(samples, p) ? samples->levels[p.y * samples->size + p.x] : HUGE_VAL;
}

static point position_of(const grid *samples, double x, double y)
{
    const figure *plot = samples->plot;
    return (point){plot->x.min + (plot->x.max - plot->x.min) * x / (samples->size - 1),
                   plot->y.min + (plot->y.max - plot->y.min) * y / (samples->size - 1)};
}

/* Walks with the stable point `p` on its left, and the unstable point `p + out` on its right. */
static void follow_curve(grid *samples, place start, series *edge, series *area)
{
    place p = start;
    place out = {1, 0};
    for (bool closed = false, first = true; !closed; first = false) {
        closed = !first && p.x == start.x && p.y == start.y && out.x == 1;
        samples->passed[p.y * samples->size + p.x] |= out.x == 1;
        const double share = level_at(samples, p) / (level_at(samples, p) - level_at(samples, moved(p, out)));
        const point crossing = position_of(samples, p.x + share * out.x, p.y + share * out.y);
        add_point(area, crossing.x, crossing.y);
        add_point(edge, is_on_grid(samples, moved(p, out)) ? crossing.x : (double)NAN, crossing.y);
        const place ahead = {-out.y, out.x};
        if (level_at(samples, moved(p, ahead)) > 0) {
            out = ahead;
        } else if (level_at(samples, moved(moved(p, ahead), out)) > 0) {
            p = moved(p, ahead);
        } else {
            p = moved(moved(p, ahead), out);
            out = (place){-ahead.x, -ahead.y};
        }
    }
    add_point(edge, NAN, NAN);
    /* The curves form one polygon, joined by lines that are walked both ways, so that holes stay open. */
    add_point(area, area->points[0].x, area->points[0].y);
}

static void draw_region(figure *plot, const theory *each, int style, bool is_shaded)
{
    stability_function *r;
    require(sb_stability_function_create(each->butcher, &r));
    grid samples = {plot, (int)fmin(240, sqrt(2e9 / sb_growth_cost(r)))};
    const size_t points = (size_t)samples.size * (size_t)samples.size;
    samples.levels = keep(points, sizeof(double));
    samples.passed = keep(points, sizeof(bool));
    for (int y = 0; y < samples.size; y++) {
        for (int x = 0; x < samples.size; x++) {
            const point z = position_of(&samples, x, y);
            samples.levels[y * samples.size + x] = fmax(-700, log(sb_growth_at(r, z.x + z.y * (double complex)I)));
        }
    }
    free(r);
    series *area = add_series(is_shaded ? plot : &(figure){0}, NULL, style, STROKE_AREA);
    series *edge = add_series(plot, each->method->name, style, STROKE_OUTLINE);
    for (place p = {0, 0}; p.y < samples.size; p.y++)
        for (p.x = 0; p.x < samples.size; p.x++)
            if (level_at(&samples, p) <= 0 && level_at(&samples, moved(p, (place){1, 0})) > 0 &&
                !samples.passed[p.y * samples.size + p.x])
                follow_curve(&samples, p, edge, area);
}

/* Wide enough for the regions that end, and for the marks, unless those would shrink the regions to a dot. */
static void choose_view(figure *plot, theories all, const double complex *marks, size_t mark_count)
{
    double reach = 2;
    bool has_no_end = false;
    for (const theory *each = all.items; each < all.items + all.count; each++) {
        has_no_end |= isinf(each->limits.real);
        reach = fmax(reach, isinf(each->limits.real) ? 3 : each->limits.real);
        reach = fmax(reach, isinf(each->limits.imaginary) ? 0 : 1.05 * each->limits.imaginary);
    }
    const double farthest = 12 * reach;
    double right = (has_no_end ? 1 : 0.5) * reach;
    for (size_t i = 0; i < mark_count; i++) {
        reach = fmax(reach, fmin(cabs(marks[i]), farthest));
        right = fmax(right, fmin(creal(marks[i]), farthest));
    }
    right = fmax(right, 0.5 * reach);
    plot->x = (plot_axis){"real part of h·λ", false, -1.2 * reach, 1.2 * right};
    plot->y = (plot_axis){"imaginary part of h·λ", false, -1.2 * reach, 1.2 * reach};
}

/* A mode's eigenvalues are the roots of lambda^2 + c lambda + k. With k = 0, only -c is of interest. */
static size_t list_marks(const linear_modes *modes, numbers dts, double complex **marks)
{
    size_t count = 0;
    for (size_t i = 0; modes && i < modes->count; i++) {
        const spring_mode mode = modes->items[i];
        const double complex root = csqrt(mode.c * mode.c / 4 - mode.k);
        const double complex roots[] = {mode.k == 0 ? -mode.c : -mode.c / 2 - root, -mode.c / 2 + root};
        for (size_t k = 0; k < dts.count * (mode.k == 0 ? 1 : 2); k++)
            APPEND(*marks, count, dts.items[k % dts.count] * roots[k / dts.count]);
    }
    return count;
}

figure region_figure(theories all, const linear_modes *modes, numbers dts)
{
    double complex *marks = NULL;
    const size_t mark_count = list_marks(modes, dts, &marks);
    enum { MOST_SHADED = 6 };
    const bool is_shaded = all.count <= MOST_SHADED;
    figure plot = {.title = is_shaded ? "Stability regions: |R| ≤ 1 where shaded"
                                      : "Stability regions: |R| = 1 on the lines",
                   .equal_scales = true};
    choose_view(&plot, all, marks, mark_count);
    /* The core methods keep their colours, and the others take the next ones, so that the lines differ. */
    int next_style = CORE_METHODS;
    for (const theory *each = all.items; each < all.items + all.count; each++) {
        const size_t index = method_index(each->method);
        draw_region(&plot, each, index < CORE_METHODS ? (int)index : next_style++, is_shaded);
    }
    double farthest = 0;
    for (size_t i = 0; i < mark_count; i++)
        farthest = fmax(farthest, cabs(marks[i]));
    const char *title =
        farthest > plot.y.max ? text_of("h·λ, up to %.3g: off the figure", farthest) : "the problem's h·λ";
    series *marked = mark_count > 0 ? add_series(&plot, title, STYLE_DATA, STROKE_MARKS) : NULL;
    for (size_t i = 0; i < mark_count; i++)
        add_point(marked, creal(marks[i]), cimag(marks[i]));
    return plot;
}

void write_regions(FILE *out, const figure *plot)
{
    static const column columns[] = {{"method", TEXT}, {"kind", TEXT}, {"real", 6}, {"imaginary", 6}};
    table rows = open_table(out, FORMAT_CSV, columns, sizeof columns / sizeof *columns);
    for (size_t i = 0; i < plot->series_count; i++) {
        const series *line = plot->series[i];
        for (const point *at = line->points; line->stroke != STROKE_AREA && at && at < line->points + line->count;
             at++) {
            if (isnan(at->x))
                continue;
            put_text(&rows, line->stroke == STROKE_MARKS ? NULL : line->title);
            put_text(&rows, line->stroke == STROKE_MARKS ? "mode" : "outline");
            put_number(&rows, at->x);
            put_number(&rows, at->y);
        }
    }
    close_table(&rows);
}
