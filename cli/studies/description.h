/* What a method or a problem is, as labelled paragraphs: `show` prints them, and the report sets them in HTML. */
#pragma once

#include "analysis/internal/scene.h"
#include "cli/base/text.h"

typedef struct paragraph {
    const char *label;
    const char *text;
    bool is_code; /* keeps its lines */
} paragraph;

typedef struct description {
    paragraph *items;
    size_t count;
} description;

description describe_method(const sb_method *method);

/* With a scene's own values, or if `world` is NULL with the problem's defaults. */
description describe_problem(const problem *kind, const scene *world, double t_end);

/* "gy=-9.81 y=100": the values that are not zero, walls, and what walls need. */
const char *settings_text(const problem *kind, const scene *world);

/* The right-hand side of "a = ...". */
const char *acceleration_text(const problem *kind);
