/* A scene that is joined late. Its force sees the original times, while a reference counts from 0. */
#pragma once

#include "analysis/scene.h"

/* Must stay where it is until it is destroyed. */
typedef struct late_scene {
    scene posed; /* whose time 0 is the original's `start` */
    double start;
    problem kind;
    setup particle;

    /* Evaluates the original force, by a method that only asks for it. */
    sb_method probe;
    sb_particles probed;
    sb_stepper *stepper;
} late_scene;

/* `original` has one particle, and must outlive the result. Holds nothing after a failure. */
sb_status sb_late_scene_create(const scene *original, double start, late_scene *made);

void sb_late_scene_destroy(late_scene *late);

/* True of any plug-in's force, since it might. */
bool sb_force_reads_clock(const scene *posed);
