/* Forces written as text, such as "-9.81 - c*speed*vy", and evaluated over arrays of particles.
 *
 * A formula has numbers, + - * / ^ and brackets; t, x, y, z, vx, vy, vz, r, speed and pi; your parameters; and
 * sin cos tan asin acos atan atan2 sinh cosh tanh exp log sqrt pow hypot abs sign floor min max. ^, or **, binds
 * tightest, and to the right. < <= > >= bind loosest, and give 1 or 0 for if(condition, a, b). */
#ifndef STEPBENCH_FORMULA_H
#define STEPBENCH_FORMULA_H

#include "force.h"

enum { SB_MAX_FORMULA_LENGTH = 10000, SB_MAX_FORMULA_DEPTH = 200 };

typedef struct sb_formula_error {
    const char *message; /* static */
    int axis;            /* which of the three texts */
    size_t offset;       /* of the offending word, in bytes */
    size_t length;       /* 0 where something is missing */
} sb_formula_error;

/* Compiles the three components of an acceleration; a NULL text is 0. `names[i]` stands for the force's parameter i.
 * Keeps neither. Returns SB_INVALID, with `error` filled in unless it is NULL, or SB_NO_MEMORY. */
SB_API sb_status sb_formula_create(const char *const text[3], const char *const names[], int name_count,
                                   sb_formula **formula, sb_formula_error *error);

/* Destroy the steppers that use it first. Accepts NULL. */
SB_API void sb_formula_destroy(sb_formula *formula);

#endif
