/* The types of options' values, and how each is read from text. A bad value fails with status 2. */
#pragma once

#include "analysis/internal/scene.h"
#include "cli/base/text.h"
#include "cli/output/script.h"

/* One use of an option, as it was typed. */
typedef struct given {
    const char *name; /* without the dashes */
    const char *text;
    const char *file; /* NULL on the command line */
    size_t line;
    struct given *next; /* a later use, of an option that repeats */
} given;

/* Fails with status 2, and says where the option was given. */
PRINTF_LIKE(2) _Noreturn void refuse_option(const given *use, const char *format, ...);

enum { MAX_LIST_LENGTH = 64 };

typedef struct numbers {
    double *items;
    size_t count;
} numbers;

/* Each type of option starts with `use`, which is NULL if the option was not given. The rest then holds its default,
 * or is zero. A list has no repeats. */
typedef struct switch_option {
    given *use;
} switch_option;

typedef struct text_option {
    given *use;
    const char *text;
} text_option;

typedef struct number_option {
    given *use;
    double value;
} number_option;

typedef struct number_list {
    given *use;
    numbers values;
} number_list;

typedef struct choice_option {
    given *use;
    int value;
} choice_option;

typedef struct choice_list {
    given *use;
    int *items;
    size_t count;
} choice_list;

typedef struct plot_option {
    given *use;
    const char *path;
    medium on;
} plot_option;

typedef struct assignment_list {
    given *use;
    assignment *items;
    const given **sources; /* of each item */
    /* Of each item: NULL, or a formula in a file's [set]. Such an item has no value until compute_settings runs. */
    const char **formulas;
    size_t count;
} assignment_list;

/* A word that an option takes, and the value that it stands for. A list of them ends with a NULL name. */
typedef struct choice {
    const char *name;
    int value;
} choice;

words choice_names(const choice *choices);
const char *choice_name(const choice *choices, int value);
int read_choice(const given *use, const char *word, const choice *choices);

/* The readers of one number, for the table of options. */
typedef double number_reader(const given *use, const char *word);
number_reader read_positive, read_time, read_share, read_steps, read_interval, read_particles, read_threads;
number_reader read_tolerance, read_not_negative;

medium read_medium(const given *use);

/* A large model needs many settings. Each list may be long, so there are fewer of those. */
enum { MAX_ASSIGNMENTS = 12000, MAX_VARIED = 256 };

/* The first "=" that is no part of "<=" or ">="; NULL if there is none. */
const char *find_equals(const char *text);

/* Adds the NAME=VALUE pairs of one use. If they vary, a word without "=" adds to the list before it. */
void read_assignments(const given *use, bool varies, assignment_list *all);
