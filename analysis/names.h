/* The names that users give to slots. */
#pragma once

#include "analysis/problem.h"

/* A problem's name for each slot; NULL for a slot that it does not have. */
typedef struct slot_names {
    const char *of[SLOTS];
} slot_names;

/* The slots that the problem has before any formula adds to them. */
slot_names sb_names_of(const problem *kind);

/* -1 if no slot has the name. */
int sb_slot_named(const slot_names *names, const char *name);

setup sb_default_setup(const problem *kind);
