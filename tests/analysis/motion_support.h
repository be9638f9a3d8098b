/* Sets up problems from short strings, and follows their true motion. */
#pragma once

#include <float.h>
#include <stdlib.h>
#include <string.h>

#include <criterion/criterion.h>

#include "analysis/internal/reference.h"
#include "analysis/internal/vectors.h"
#include "integrators/internal/arrays.h"

enum { MOST_SETTINGS = 20, MOST_VALUES = 4 };

#define expect_near(actual, expected, tolerance, label)                                                 \
    cr_expect(fabs((actual) - (expected)) <= (tolerance), "%s: %s is %.17g, not %.17g", label, #actual, \
              (double)(actual), (double)(expected))

/* A scene, and all that it points to. */
typedef struct posed_motion {
    char text[400];
    double values[MOST_SETTINGS][MOST_VALUES];
    assignment assignments[MOST_SETTINGS];
    scene world;
    scene_error error;
    reference truth;
} posed_motion;

/* The description is a problem or a formula for ax, and then settings, all separated by spaces: "-k*x x=1 k=1,4". A
 * setting with commas varies, and ay=... is a formula. */
static inline sb_status try_to_pose(posed_motion *motion, const char *description)
{
    *motion = (posed_motion){0};
    cr_assert_lt(strlen(description), sizeof motion->text);
    char *rest = strcpy(motion->text, description);
    const char *first = strsep(&rest, " ");
    scene_def def = {.problem = sb_problem_find(first), .assignments = motion->assignments};
    if (!def.problem) {
        def.problem = &sb_custom_problem;
        def.formulas[0] = first;
    }
    for (char *values; (values = strsep(&rest, " "));) {
        const char *name = strsep(&values, "=");
        if (strcmp(name, "ay") == 0) {
            def.formulas[1] = values;
            continue;
        }
        cr_assert_lt(def.assignment_count, MOST_SETTINGS);
        double *numbers = motion->values[def.assignment_count];
        size_t count = 0;
        while (values && count < MOST_VALUES)
            numbers[count++] = strtod(strsep(&values, ","), NULL);
        motion->assignments[def.assignment_count++] = (assignment){name, numbers, count, .varies = count > 1};
    }
    return sb_scene_create(&def, &motion->world, &motion->error);
}

static inline void pose_motion(posed_motion *motion, const char *description)
{
    cr_assert_eq(try_to_pose(motion, description), SB_OK, "%s: %s", description, motion->error.message);
}

static inline void open_motion(posed_motion *motion, const char *description, reference_kind kind, double t_end)
{
    pose_motion(motion, description);
    const sb_status status = sb_reference_create(&motion->world, kind, t_end, &motion->truth);
    cr_assert_eq(status, SB_OK, "%s: %s", description, sb_status_text(status));
}

static inline void close_motion(posed_motion *motion)
{
    sb_reference_destroy(&motion->truth);
    sb_scene_destroy(&motion->world);
}

/* Of the first particle. */
static inline sb_state motion_at(posed_motion *motion, double t)
{
    cr_assert_eq(sb_reference_seek(&motion->truth, t), SB_OK);
    return as_particle(motion->truth.states);
}

static inline sb_state end_of_motion(const char *description, reference_kind kind, double t_end)
{
    posed_motion motion;
    open_motion(&motion, description, kind, t_end);
    const sb_state end = motion_at(&motion, t_end);
    close_motion(&motion);
    return end;
}

static inline sb_status status_of_motion(const char *description, reference_kind kind, double t_end)
{
    posed_motion motion;
    pose_motion(&motion, description);
    const sb_status status = sb_reference_create(&motion.world, kind, t_end, &motion.truth);
    close_motion(&motion);
    return status;
}

/* At even times, the closed form and GSL may differ by GSL's stated uncertainty, plus round-off. None is stated for
 * the velocities, which get the most that is allowed for the positions. A distance is never NaN, so fmax is safe. */
static inline void expect_references_agree(const char *description, double t_end, int samples)
{
    posed_motion exact;
    posed_motion gsl;
    open_motion(&exact, description, REFERENCE_ANALYTIC, t_end);
    open_motion(&gsl, description, REFERENCE_GSL, t_end);
    double apart = 0;
    double size = 0;
    double velocities_apart = 0;
    double speed = 0;
    for (int i = 0; i <= samples; i++) {
        const double t = t_end * ((double)i / samples);
        if (sb_reference_seek(&exact.truth, t) != SB_OK || sb_reference_seek(&gsl.truth, t) != SB_OK)
            cr_assert_fail("%s: no state at t = %g", description, t);
        for (size_t k = 0; k < exact.world.count; k++) {
            apart = fmax(apart, distance(exact.truth.states + 6 * k, gsl.truth.states + 6 * k));
            velocities_apart =
                fmax(velocities_apart, distance(exact.truth.states + 6 * k + 3, gsl.truth.states + 6 * k + 3));
            speed = fmax(speed, length_of(exact.truth.states + 6 * k + 3));
            size = fmax(size, length_of(exact.truth.states + 6 * k));
        }
    }
    cr_expect(isfinite(size) && isfinite(speed), "%s: an infinite size would excuse any gap", description);
    cr_expect_leq(velocities_apart, 1e-8 * speed, "%s: velocities %g apart", description, velocities_apart);
    cr_expect_leq(apart, gsl.truth.uncertainty + 200 * DBL_EPSILON * size, "%s: %g apart, uncertain by %g", description,
                  apart, gsl.truth.uncertainty);
    cr_expect_leq(gsl.truth.uncertainty, 1e-8 * size, "%s: uncertain by %g", description, gsl.truth.uncertainty);
    close_motion(&exact);
    close_motion(&gsl);
}
