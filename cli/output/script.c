#include "cli/output/script.h"

#include <math.h>
#include <string.h>

#include "cli/base/text.h"
#include "integrators/internal/arrays.h"

/* Okabe and Ito's colours, and then four of Paul Tol's: all stay apart for colour-blind readers. Beyond ten methods the
 * colours repeat, with other marks and dashes. */
static const char *const colours[] = {"#D55E00", "#0072B2", "#E69F00", "#009E73", "#CC79A7",
                                      "#56B4E9", "#882255", "#999933", "#332288", "#44AA99"};
static const int marks[] = {7, 5, 9, 13, 11, 6, 4, 8, 12, 10, 2};

enum { TERMINAL_COLUMNS = 98, TERMINAL_BAR_COLUMNS = 56 };

/* In pixels. */
typedef struct page {
    medium on;
    int width, height;
    int key_columns, key_rows;
} page;

/* Single quotes keep backquotes and backslashes as text. A look-alike replaces what gnuplot mishandles even there: a
 * backslash before a quote, and "&#", which its SVG lets through. gnuplot misreads a doubled quote at the start
 * of a string or beside another, so each quote is joined on as a string of its own. */
static const char *quoted(const char *text)
{
    buffer result;
    FILE *out = open_buffer(&result);
    fputc('\'', out);
    for (const char *c = shortened(text, 90); *c; c++) {
        if (*c == '\\' || (c[0] == '&' && c[1] == '#'))
            fputs(*c == '&' ? "\xef\xbc\x86" : "\xe2\xa7\xb5", out);
        else
            fputs(*c == '\'' ? "'.\"'\".'" : (const char[]){*c, '\0'}, out);
    }
    fputc('\'', out);
    close_buffer(out);
    return result.data;
}

static const char *colour_of(int style)
{
    return style == STYLE_REFERENCE ? "#B4B4B4"
           : style == STYLE_DATA    ? "#000000"
                                    : colours[(size_t)style % COUNT_OF(colours)];
}

static page lay_out(const figure *plot, medium on)
{
    /* On a screen 360 pixels wide, a phone's 15-point type is 12 pixels high. */
    page sheet = on == MEDIUM_PHONE  ? (page){on, 450, 400, 1, 0}
                 : on == MEDIUM_PAGE ? (page){on, 640, 500, 1, 0}
                                     : (page){on, 900, 540, 1, 0};
    size_t titles = 0;
    size_t widest = 1;
    for (size_t i = 0; i < plot->series_count; i++) {
        const char *title = plot->series[i]->title;
        titles += title != NULL;
        widest = title && width_of(title) > widest ? smaller(width_of(title), 60) : widest;
    }
    sheet.key_columns = (int)fmax(1, fmin(4, (sheet.width - 60) / (8.6 * (double)widest + 60)));
    sheet.key_rows = ((int)titles + sheet.key_columns - 1) / sheet.key_columns;
    const int bar_height = on == MEDIUM_PHONE ? 48 : 28;
    sheet.height =
        plot->bar_count ? 130 + bar_height * (int)smaller(plot->bar_count, 500) : sheet.height + 21 * sheet.key_rows;
    return sheet;
}

static void set_page(FILE *out, const figure *plot, page sheet)
{
    const int width = sheet.width;
    const int height = sheet.height;
    fputs("set encoding utf8\n", out);
    if (sheet.on == MEDIUM_PNG)
        fprintf(out, "set terminal pngcairo size %d,%d font 'DejaVu Sans,11' noenhanced\n", width, height);
    else if (sheet.on == MEDIUM_PDF)
        fprintf(out, "set terminal pdfcairo size %gin,%gin font 'DejaVu Sans,13' noenhanced\n", width / 110.0,
                height / 110.0);
    else if (sheet.on == MEDIUM_TERMINAL)
        fprintf(out, "set terminal dumb size %d,%d noenhanced\n", TERMINAL_COLUMNS,
                plot->bar_count ? 8 + 2 * (int)plot->bar_count : 30 + sheet.key_rows);
    else
        fprintf(out, "set terminal svg size %d,%d dynamic font 'sans-serif,15' noenhanced background 'white'\n", width,
                height);
    if (sheet.on != MEDIUM_PHONE)
        fprintf(out, "set title %s\n", quoted(plot->title));
    fputs("set border 3 linecolor rgb '#555555'\nset tics nomirror out scale 0.5,0.25\nset clip two\n", out);
    if (sheet.on != MEDIUM_TERMINAL)
        fprintf(out, "set grid xtics %s linetype 1 linecolor rgb '#E8E8E8'\n", plot->bar_count ? "" : "ytics");
}

static void set_axis(FILE *out, char name, const plot_axis *along)
{
    fprintf(out, "set %clabel %s\nset %crange [%.17e:%.17e]\n", name, quoted(along->label ? along->label : ""), name,
            along->min, along->max);
    fprintf(out, "set format %c '%%.10g'\n", name);
    if (!along->log)
        return;
    const int first = (int)floor(log10(along->min));
    const int last = (int)ceil(log10(along->max));
    const int decades_per_tic = (last - first - 1) / (name == 'x' ? 8 : 11) + 1;
    const bool is_short = along->max < 100 * along->min; /* too short for powers of ten alone */
    fprintf(out, "set logscale %c\nset %ctics (", name, name);
    const char *comma = "";
    for (int power = first; power <= last; power++) {
        for (int i = 0; power % decades_per_tic == 0 && i < (is_short ? 3 : 1); i++, comma = ", ") {
            const int lead = i == 2 ? 5 : i + 1;
            const bool plain = first >= -5 && last <= 6;
            fprintf(out, "%s'%s' %de%d", comma,
                    plain ? text_of("%.10g", lead * pow(10, power)) : text_of("%de%d", lead, power), lead, power);
        }
    }
    fputs(")\n", out);
}

static void draw_landmarks(FILE *out, const figure *plot)
{
    for (size_t i = 0; i < plot->landmark_count; i++) {
        const landmark *line = &plot->landmarks[i];
        const plot_axis *across = line->horizontal ? &plot->y : &plot->x;
        if (!(line->at >= across->min && line->at <= across->max))
            continue;
        const char *at = text_of("first %.17e", line->at);
        const char *start = line->horizontal ? text_of("graph 0, %s", at) : text_of("%s, graph 0", at);
        const char *end = line->horizontal ? text_of("graph 1, %s", at) : text_of("%s, graph 1", at);
        fprintf(out, "set arrow from %s to %s nohead dashtype 2 linecolor rgb '#555555'\n", start, end);
        fprintf(out, "set label %s at %s right front offset -0.5,%g textcolor rgb '#555555'\n", quoted(line->label),
                end, line->horizontal ? 0.6 : -0.6);
    }
}

/* gnuplot's own clipping overflows on a point that is very far out. */
static double near_view(const plot_axis *along, double value)
{
    const double reach = 1000 * (along->max - along->min);
    return along->log ? value : fmin(fmax(value, along->min - reach), along->max + reach);
}

/* A method that has blown up would go on crossing the view, and fill it with bars. */
static bool is_far_out(const plot_axis *along, double value)
{
    return !along->log && fabs(value - (along->min + along->max) / 2) > 2 * (along->max - along->min);
}

/* A thinned curve that turns many times between its points is better shown by the points alone. */
static bool is_scattered(const figure *plot, const series *line)
{
    double length = 0;
    for (size_t i = 1; line->stride > 1 && i < line->count; i++)
        length += fmin(1, fabs(line->points[i].x - line->points[i - 1].x) / (plot->x.max - plot->x.min));
    return length > 0.03 * (double)line->count;
}

/* How many other styles in the figure have this one's colour, and come before it. */
static size_t same_colour_before(const figure *plot, size_t style)
{
    size_t count = 0;
    for (size_t other = style % COUNT_OF(colours); other < style; other += COUNT_OF(colours)) {
        bool is_used = false;
        for (size_t i = 0; i < plot->series_count; i++)
            is_used |= plot->series[i]->style == (int)other;
        count += is_used;
    }
    return count;
}

static const char *style_of(const figure *plot, const series *line, medium on)
{
    const size_t style = line->style < 0 ? 0 : (size_t)line->style;
    const size_t variant = (size_t)line->variant;
    const char *colour = text_of("linecolor rgb '%s'", colour_of(line->style));
    const int mark = on == MEDIUM_TERMINAL       ? 1 + (int)(style + variant)
                     : line->style == STYLE_DATA ? 6
                                                 : marks[(style + 5 * variant) % COUNT_OF(marks)];
    const size_t dash = 1 + (same_colour_before(plot, style) + variant) % 5;
    if (line->stroke == STROKE_AREA)
        return text_of("filledcurves closed fillstyle transparent solid 0.12 noborder %s", colour);
    if (line->stroke == STROKE_OUTLINE)
        return text_of("lines linewidth 2 dashtype %zu %s", 1 + style / COUNT_OF(colours) % 5, colour);
    if (is_scattered(plot, line))
        return text_of("points pointtype 7 pointsize %g %s", line->style == STYLE_REFERENCE ? 0.6 : 0.25, colour);
    if (line->style == STYLE_REFERENCE && line->stroke == STROKE_MARKS && on != MEDIUM_TERMINAL)
        return text_of("points pointtype 7 pointsize %g %s",
                       (line->count > 100 ? 1 : 2) * (on == MEDIUM_PNG ? 1.2 : 0.8), colour);
    if (line->style == STYLE_REFERENCE)
        return on == MEDIUM_TERMINAL ? "dots" : text_of("lines linewidth 5 %s", colour);
    if (line->stroke == STROKE_MARKS)
        return text_of("points pointtype %d pointsize %g %s", mark,
                       (line->count > 100 ? 0.5 : 1) * (on == MEDIUM_PNG ? 1.6 : 1), colour);
    /* Euler often shares its line with the next method, so its mark is large enough to show from behind. */
    const size_t interval =
        line->stroke == STROKE_LINE && line->count > 60 ? line->count / 12 + style % 5 * line->count / 100 : 1;
    return text_of("linespoints linewidth 1.8 dashtype %zu pointtype %d pointsize %g pointinterval %zu %s", dash, mark,
                   (on == MEDIUM_PNG ? 0.95 : 0.6) * (style == 0 ? 1.4 : 1), interval, colour);
}

static void draw_series(FILE *out, figure *plot, page sheet)
{
    fit_view(plot);
    set_axis(out, 'x', &plot->x);
    set_axis(out, 'y', &plot->y);
    if (plot->y_points_down)
        fprintf(out, "set yrange [%.17e:%.17e]\n", plot->y.max, plot->y.min);
    const double shape = (plot->y.max - plot->y.min) / (plot->x.max - plot->x.min);
    if (plot->equal_scales && shape > 0.3 && shape < 2 && sheet.on != MEDIUM_TERMINAL)
        fputs("set size ratio -1\n", out);
    fprintf(out, "set key %s Left reverse samplen 2.5 vertical maxrows %d\n",
            sheet.on == MEDIUM_TERMINAL ? "below" : "at screen 0.5, screen 0.012 center bottom",
            sheet.key_rows ? sheet.key_rows : 1);
    if (sheet.on != MEDIUM_TERMINAL)
        fprintf(out, "set bmargin %d.6\n", 4 + sheet.key_rows);
    draw_landmarks(out, plot);

    buffer command;
    FILE *parts = open_buffer(&command);
    for (size_t i = 0; i < plot->series_count; i++) {
        const series *line = plot->series[i];
        if (line->stroke == STROKE_AREA && sheet.on == MEDIUM_TERMINAL)
            continue;
        size_t shown = 0;
        fprintf(out, "$s%zu << END\n", i);
        bool gone = false;
        for (size_t k = 0; k < line->count && !gone; k++) {
            const point *p = &line->points[k];
            gone = line->stroke == STROKE_LINE && line->style >= 0 &&
                   (is_far_out(&plot->x, p->x) || is_far_out(&plot->y, p->y));
            if (can_show(plot, *p))
                fprintf(out, "%.12e %.12e", near_view(&plot->x, p->x), near_view(&plot->y, p->y));
            shown += can_show(plot, *p);
            fputc('\n', out);
        }
        fputs("END\n", out);
        fprintf(parts, ", %s with %s %s", shown ? text_of("$s%zu using 1:2", i) : "keyentry",
                style_of(plot, line, sheet.on),
                line->title ? text_of("title %s", quoted(shortened(line->title, 60))) : "notitle");
    }
    close_buffer(parts);
    fprintf(out, "plot NaN notitle%s\n", command.data);
}

static void draw_bars(FILE *out, figure *plot, page sheet)
{
    double least = HUGE_VAL;
    double most = 0;
    size_t widest_note = 0;
    for (const bar *each = plot->bars; each < plot->bars + plot->bar_count; each++) {
        least = fmin(least, each->value);
        most = fmax(most, each->value);
        widest_note = width_of(each->note) > widest_note ? width_of(each->note) : widest_note;
    }
    /* Room for the notes. One slow method must not flatten the rest. */
    const double room = 1.08 + (double)widest_note * 16 / sheet.width;
    plot->x.log = plot->x.max == 0 && least > 0 && most > 40 * least;
    plot->x.min = plot->x.log ? least / 2 : 0;
    plot->x.max =
        plot->x.log ? plot->x.min * pow(most / plot->x.min, room) : room * fmax(plot->x.max, most > 0 ? most : 1);
    set_axis(out, 'x', &plot->x);
    fprintf(out, "set yrange [%zu.5:0.5]\nunset key\nset ytics scale 0 (", plot->bar_count);
    for (size_t i = 0; i < plot->bar_count; i++) /* a tic's label is a format */
        fprintf(out, "%s%s %zu", i ? ", " : "", quoted(join(split(shortened(plot->bars[i].label, 44), '%'), "%%")),
                i + 1);
    fputs(")\n", out);
    /* A phone has no room for the names beside the bars, so they go above them. */
    const bool names_above = sheet.on == MEDIUM_PHONE;
    const double top = names_above ? 0 : -0.35, bottom = names_above ? 0.4 : 0.35;
    if (names_above)
        fputs("set ytics left offset 2,0.6\nset lmargin 3\n", out);
    if (sheet.on == MEDIUM_TERMINAL)
        fprintf(out, "set lmargin %d\nset rmargin 2\n", TERMINAL_COLUMNS - 3 - TERMINAL_BAR_COLUMNS);
    for (size_t i = 0; i < plot->bar_count; i++) {
        const bar *each = &plot->bars[i];
        const double end = isnan(each->value) ? plot->x.min : each->value;
        const double row = (double)i + 1;
        if (sheet.on == MEDIUM_TERMINAL) {
            const double share =
                plot->x.log ? log(end / plot->x.min) / log(plot->x.max / plot->x.min) : end / plot->x.max;
            const size_t length = (size_t)(share * TERMINAL_BAR_COLUMNS);
            const char *drawn = memset(keep(length + 1, 1), '#', length);
            fprintf(out, "set label %s at %e,%g left\n", quoted(text_of("%s %s", drawn, each->note)), plot->x.min, row);
            continue;
        }
        fprintf(out, "set object rectangle from %e,%g to %e,%g front fillcolor rgb '%s' fillstyle solid noborder\n",
                plot->x.min, row + top, end, row + bottom, colour_of(each->style));
        fprintf(out, "set label %s at %e,%g left front offset 1,0\n", quoted(each->note), end,
                row + (top + bottom) / 2);
    }
    draw_landmarks(out, plot);
    fputs("plot NaN notitle\n", out);
}

buffer script_for(figure *plot, medium on)
{
    buffer script;
    FILE *out = open_buffer(&script);
    const page sheet = lay_out(plot, on);
    set_page(out, plot, sheet);
    if (plot->bar_count > 0)
        draw_bars(out, plot, sheet);
    else
        draw_series(out, plot, sheet);
    close_buffer(out);
    return script;
}
