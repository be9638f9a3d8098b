/* A method under a force as plain C, for people to read and to take into their own programs. */
#pragma once

#include "integrators/internal/rules.h"

/* The names must be C identifiers that the caller chose, never a user's text. The functions' own are count, i, t and h,
 * s or u with a number, and an array's or an acceleration's name with _ and a number. */
typedef struct export_def {
    const method_rule *method; /* an explicit one */
    const sb_formula *force;
    sb_precision precision;
    const char *prefix;               /* of the functions' names */
    const char *const *arrays;        /* the state's, and then the carried ones */
    const char *const *accelerations; /* one for each velocity */
    const char *const *parameters;    /* by their numbers; only those that the force uses are read */
} export_def;

enum { MAX_EXPORTED_OPERATIONS = 200000 };

/* Writes PREFIX_step, and PREFIX_start if the method carries values. They need <math.h> and <stddef.h>, and take the
 * count, the arrays, t, h and the force's parameters. The caller frees `text`. Returns SB_NO_MEMORY, or SB_UNSUPPORTED
 * past the limit on operations. */
SB_INTERNAL sb_status sb_export_functions(const export_def *def, char **text);

/* The fewest digits that give this value in the precision, as a C constant of that type. */
enum { C_CONSTANT_SIZE = 40 };
SB_INTERNAL void sb_write_c_constant(double value, sb_precision precision, char text[C_CONSTANT_SIZE]);
