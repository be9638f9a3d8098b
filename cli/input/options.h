/* The one table of options, and what the user gave for each, still as text. */
#pragma once

#include "cli/base/text.h"

/* A bit for each command. */
enum {
    IN_LIST = 1 << 0,
    IN_SHOW = 1 << 1,
    IN_RUN = 1 << 2,
    IN_CONVERGE = 1 << 3,
    IN_BENCH = 1 << 4,
    IN_COMPARE = 1 << 5,
    IN_STABILITY = 1 << 6,
    IN_ADVISE = 1 << 7,
    IN_CHECK = 1 << 8,
    IN_DIAGNOSE = 1 << 9,
    IN_REPORT = 1 << 10,
    IN_NEW = 1 << 11
};

typedef enum option_id {
    OPT_PROBLEM,
    OPT_COLUMNS,
    OPT_TOLERANCE,
    OPT_BUDGET,
    OPT_MAX_STEPS,
    OPT_EXPECT_ORDER,
    OPT_BASELINE,
    OPT_UPDATE,
    OPT_SLACK,
    OPT_JUNIT,
    OPT_OUT,
    OPT_METHOD,
    OPT_DT,
    OPT_T_END,
    OPT_STEPS,
    OPT_EVERY,
    OPT_SET,
    OPT_VARY,
    OPT_AX,
    OPT_AY,
    OPT_AZ,
    OPT_IMPACT,
    OPT_SNAP,
    OPT_REFERENCE,
    OPT_PRECISION,
    OPT_ISA,
    OPT_MATH,
    OPT_THREADS,
    OPT_MODE,
    OPT_PARTICLES,
    OPT_LAYOUT,
    OPT_AGAINST,
    OPT_ROOFLINE,
    OPT_PLUGIN,
    OPT_EXEC,
    OPT_NAME,
    OPT_TIMEOUT,
    OPT_FORMAT,
    OPT_PLOT,
    OPT_FIGURE,
    OPTIONS
} option_id;

enum {
    OPTION_REPEATS = 1 << 0,          /* each use adds to the others */
    OPTION_COMMAND_LINE_ONLY = 1 << 1 /* starts code or writes a file, which a scenario file never may */
};

typedef struct option {
    const char *name;
    const char *value; /* how the help writes it; NULL for a switch; "a|b" for a choice */
    unsigned commands;
    unsigned flags;
    const char *help;
} option;

extern const option option_table[OPTIONS];

/* One use of an option. */
typedef struct given {
    option_id id;
    const char *text;
    const char *file; /* NULL on the command line */
    size_t line;
    struct given *next; /* a later use, of an option that repeats */
} given;

typedef struct options {
    const char *command;
    unsigned command_bit;
    words arguments; /* the words that are not options */
    given *of[OPTIONS];
    words typed; /* the whole command line */
} options;

/* Reads what follows the command's name. Long names must be spelt out, so that a later option breaks no script. */
void read_arguments(options *all, int count, char **arguments);

void add_given(options *all, given use);

/* Fails with status 2, and says where the option was given. */
PRINTF_LIKE(2) _Noreturn void refuse_option(const given *use, const char *format, ...);

/* NULL if the option was not given. */
static inline const char *option_text(const options *all, option_id id)
{
    return all->of[id] ? all->of[id]->text : NULL;
}

/* The typed options that are among `ids`, quoted for a shell, each after a space. */
const char *retype_options(const options *all, const option_id *ids, size_t count);
