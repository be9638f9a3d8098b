/* Options' values, read and checked. A bad one fails with status 2. */
#pragma once

#include "analysis/internal/scene.h"
#include "cli/input/options.h"

enum { MAX_LIST_LENGTH = 64 };

typedef struct numbers {
    double *items;
    size_t count;
} numbers;

/* A list without repeats, or just `fallback` if the option was not given. A choice comes as its place in the option's
 * "a|b", which is also its value in the matching enum. */
numbers list_option(const options *all, option_id id, double fallback);

/* Refuses a list of more than one. */
double one_option(const options *all, option_id id, double fallback);

/* The word for a choice's place. */
const char *choice_name(option_id id, int place);

typedef struct assignments {
    assignment *items; /* in order of rank */
    const given **sources;
    size_t count;
} assignments;

/* All of --set and --vary. */
assignments read_assignments(const options *all);
