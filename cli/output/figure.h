/* What a figure shows, apart from how it is drawn. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* A method's style is its place in the catalogue. */
enum { STYLE_REFERENCE = -1, STYLE_DATA = -2 };

typedef enum stroke { STROKE_LINE, STROKE_MARKED_LINE, STROKE_MARKS, STROKE_AREA, STROKE_OUTLINE } stroke;

typedef struct point {
    double x, y;
} point;

/* Holds a bounded sample of however many points it is given. */
typedef struct series {
    const char *title; /* NULL for none in the key */
    int style;
    int variant; /* tells apart the series of one style */
    stroke stroke;
    bool keeps_peaks; /* thinning keeps the y that is farthest from zero */
    point *points;
    size_t count;
    size_t seen, stride; /* one point stands for `stride` given ones */
} series;

typedef struct plot_axis {
    const char *label;
    bool log;
    double min, max; /* the view; if they are equal, it is fitted to the points */
} plot_axis;

/* A thin line across the figure. */
typedef struct landmark {
    const char *label;
    bool horizontal;
    double at;
} landmark;

typedef struct bar {
    const char *label, *note;
    double value;
    int style;
} bar;

/* Either series or bars. */
typedef struct figure {
    const char *title;
    plot_axis x, y;
    bool equal_scales;  /* as far as the shape of the page allows */
    bool y_points_down; /* as on a screen */
    series **series;
    size_t series_count;
    landmark *landmarks;
    size_t landmark_count;
    bar *bars;
    size_t bar_count;
} figure;

series *add_series(figure *plot, const char *title, int style, stroke how);
void add_point(series *line, double x, double y);
void add_landmark(figure *plot, landmark line);

/* Whether the axes can show the point at all. */
bool can_show(const figure *plot, point p);

/* Gives each axis a view, unless it has one. Where there is a reference, a method that blows up cannot load it out. */
void fit_view(figure *plot);
