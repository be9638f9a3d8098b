/* An adaptive step as a method like any other. It carries the time and the step's length beside the state, tries one
 * step, keeps the result if the error allows, and chooses the next length. All of that is arithmetic without branches,
 * so each lane of a register can be at a different point of a different run. */
#pragma once

#include "integrators/internal/rules.h"

/* The method's variables, in the order of their arrays. */
typedef enum lane_variable {
    LANE_X,
    LANE_V,
    LANE_A, /* the acceleration, which is the last step's last stage and the next one's first */
    LANE_T,
    LANE_NEXT_T,    /* where the next attempt will end */
    LANE_STOP,      /* a time on which a step must land */
    LANE_WISH,      /* the length that the error allows, whatever the stop; 0 before the first step */
    LANE_TREND,     /* what the controller remembers of the last accepted step */
    LANE_CEILING,   /* log2 of the most that the step may grow by */
    LANE_REJECTED,  /* a count */
    LANE_ATTENTION, /* not 0 once the lane has reached its stop, or its step has vanished */
    /* Only where the attempt is made in C, which leaves its results in these. */
    LANE_NEW_X,
    LANE_NEW_V,
    LANE_ERROR,
    LANE_GIVEN_H, /* 0, or the next length */
    LANE_VARIABLES
} lane_variable;

typedef enum lane_setting {
    SETTING_RTOL,
    SETTING_ATOL,
    SETTING_SHARE,    /* of the mean square that each component has */
    SETTING_LEAST_H,  /* as a share of the time */
    SETTING_SMALLEST, /* the precision's smallest normal number */
    LANE_SETTINGS
} lane_setting;

/* `butcher` is explicit and has second weights, or is NULL if the attempt is made in C. The error's estimate is
 * proportional to h^order. Returns SB_NO_MEMORY. Free the rule's two programs either way. */
sb_status sb_make_attempt_rule(const tableau *butcher, int order, bool coupled, method_rule *made);
