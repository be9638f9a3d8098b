/* The list of built-in methods. The explicit ones are compiled here with a language that only counts. */
#include "integrators/arrays.h"
#include "integrators/explicit.h"
#include "integrators/implicit/implicit.h"
#include "integrators/names.h"

typedef struct vec {
    sb_explicit_tally *tally;
} vec;

typedef sb_explicit_tally *field;

#include "integrators/methods/language.h"

INLINE vec scaled(real s, vec a)
{
    (void)s;
    a.tally->temporaries++;
    return a;
}

INLINE vec add(vec a, vec b)
{
    (void)b;
    return scaled(1, a);
}

INLINE vec add_scaled(vec a, real s, vec b)
{
    (void)s;
    return add(a, b);
}

INLINE vec accel(field f, real t, vec x, vec v)
{
    (void)t;
    f->evaluations++;
    return add(x, v);
}

INLINE vec undamped_accel(field f, real t, vec x, vec v)
{
    return accel(f, t, x, v);
}

INLINE vec damped(field f, real t, real h, damping_rule *rule, vec v)
{
    (void)f, (void)t, (void)rule;
    return scaled(h, v);
}

#include "explicit_methods.h"

#define ADDRESS(name) &name##_method,

static const sb_method *const methods[] = {
    EXPLICIT_METHODS(ADDRESS) & sb_backward_euler_method,
    &sb_implicit_trapezoid_method,
    &sb_implicit_midpoint_method,
};

const sb_method *sb_method_at(size_t index)
{
    return index < COUNT_OF(methods) ? methods[index] : NULL;
}

const sb_method *sb_method_find(const char *name)
{
    for (size_t i = 0; name && i < COUNT_OF(methods); i++)
        if (method_answers_to(methods[i], name))
            return methods[i];
    return NULL;
}

#define TALLY(name)                            \
    if (method == &name##_method) {            \
        (void)name##_step(start, 0, 1, tally); \
        return true;                           \
    }                                          \
    tally->index++;

bool sb_tally_explicit(const sb_method *method, sb_explicit_tally *tally)
{
    const phase start = {{tally}, {tally}, {tally}};
    *tally = (sb_explicit_tally){0};
    EXPLICIT_METHODS(TALLY)
    return false;
}
