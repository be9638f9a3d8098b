/* The one table of options, and their values. Each is read once, into its field of `options`. */
#pragma once

#include "cli/input/values.h"
#include "integrators/internal/condition.h"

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
    IN_NEW = 1 << 11,
    IN_INSPECT = 1 << 12,
    IN_EXPORT = 1 << 13
};

typedef enum motion_view { VIEW_TRAJECTORY, VIEW_ERROR, VIEW_ENERGY, VIEW_PHASE, VIEW_STEPS } motion_view;

typedef enum cost_measure { COST_TIME, COST_EVALUATIONS } cost_measure;

/* For choice_name. */
extern const choice PRECISIONS[], MATHS[], MODES[], LAYOUTS[], IMPACTS[];

typedef struct options {
    const char *command;
    unsigned command_bit;
    words typed;                    /* the whole command line */
    words arguments;                /* the words that are not options */
    const struct options *scenario; /* the file that lies under these, for its problem, `set` and `vary`; or NULL */
    const char *path;               /* in a file's own options: the file */
    const char *model_text; /* and its model, if any, with the other lines blank so that each keeps its number */

    /* The problem. */
    text_option problem;
    assignment_list set, vary;
    text_option formulas[3];
    choice_option reference;
    number_option t_end, steps;
    text_option conditions[EVENT_ACTIONS];

    /* How it is stepped. Methods are looked up by the request, since plug-ins must be loaded first. */
    text_option method;
    number_list dt; /* empty unless the user chose the steps */
    text_option frames, frame_column;
    number_list rtol; /* empty for auto */
    number_option atol, sample;
    choice_list precision, isa, math, mode;
    number_list threads;
    choice_option impact;
    number_option snap;

    /* Timing and advice. */
    number_list particles;
    choice_list layout;
    text_option against, against_plugin, against_cflags;
    number_option max_ratio;
    switch_option roofline;
    number_option tolerance, budget, max_steps;

    /* Checks. */
    number_option expect_order, slack;
    text_option baseline, junit;
    switch_option update, thorough, adaptive;

    /* Code and tables of the user's. */
    text_option plugin, cflags, exec, name, columns, fit;
    number_option timeout;

    /* Output. */
    choice_option format, figure, cost;
    plot_option plot;
    text_option axes;
    number_option every;
    switch_option final;
    text_option out;
    switch_option regions;
} options;

enum {
    OPTION_REPEATS = 1 << 0,           /* each use adds to the others */
    OPTION_COMMAND_LINE_ONLY = 1 << 1, /* starts code or writes a file, which a scenario file never may */
    OPTION_SECTION = 1 << 2,           /* in a scenario it is a section, which the command line adds to */
    OPTION_VARIES = 1 << 3,            /* its assignments give each particle a value of its own */
    OPTION_AUTO = 1 << 4               /* the word "auto" gives an empty list, in the place of a scenario's */
};

typedef enum option_type {
    TYPE_SWITCH,
    TYPE_TEXT,
    TYPE_NUMBER,
    TYPE_NUMBERS,
    TYPE_CHOICE,
    TYPE_CHOICES,
    TYPE_PLOT,
    TYPE_ASSIGNMENTS
} option_type;

typedef struct option {
    const char *name;
    const char *value; /* how the help writes it; NULL for a switch or a choice */
    unsigned commands;
    unsigned flags;
    const char *help;
    size_t offset; /* of its field */
    option_type type;

    number_reader *read;   /* for numbers */
    const choice *choices; /* for choices */
    const char *fallback;  /* the default, as a user would type it; or NULL */
    unsigned lists_in;     /* for a list: the commands that take more than one value */
    const char *rival;     /* an option that says the same in another way, so that it overrides a scenario's */
} option;

/* Ends with a NULL name. */
extern const option option_table[];

/* NULL if there is none. */
const option *option_named(const char *name);

/* "FILE" or "f64|f32"; NULL for a switch. */
const char *value_usage(const option *row);

/* The `use` of the option's field. */
static inline given **use_of(const options *all, const option *row)
{
    return (given **)((char *)all + row->offset);
}
