/* Finds arithmetic in f32 inside code that is given f64.
 *
 * A step is a smooth function of its inputs. So at five inputs that are `spacing` apart, the fourth difference of the
 * results is about spacing^4, plus their round-off. That measures the round-off, whatever the method's own error is. */
#include <gsl/gsl_statistics_double.h>

#include "cli/check/probe.h"

/* f32 resolves 6e-8 of a number. Inputs that are WIDE apart round differently, and ones that are NARROW apart round
 * alike. A Jacobian by finite differences is as noisy as f32, but at any spacing. */
static const double WIDE = 1e-5, NARROW = 1e-12;

/* For results near 1: a hundred times what f64 leaves after a dozen stages, and ten times what f32 does. */
static const double LEAST_NOISE = 1e-11, MOST_NOISE = 2e-5;

/* A change of units by this factor changes no digit in floating point, but does change what a fixed grid rounds off. */
static const double OTHER_UNITS = 1024;

/* A nudge to one of these also moves what is made from those before it. */
typedef enum nudged { NUDGE_STATE, NUDGE_TIME, NUDGE_DT, NUDGES } nudged;

/* With lengths multiplied by `scale`, and times divided by it. The result is in the usual units. */
static sb_state nudged_run(const sb_stepping *how, size_t index, nudged which, double factor, double scale)
{
    probe def = {probe_spring(), (0.7 + 0.013 * (double)index) / scale, (0.11 + 0.0017 * (double)index) / scale, 2};
    def.force.value[SB_K] *= scale * scale;
    def.force.value[SB_C] *= scale;
    def.force.value[SB_OMEGA] *= scale;
    def.force.value[SB_F] = scale * scale * scale;
    def.h *= which == NUDGE_DT ? factor : 1;
    def.t *= which == NUDGE_TIME ? factor : 1;
    sb_state state = probe_start(index);
    for (int k = 0; k < 3; k++) {
        state.x[k] *= scale * (which == NUDGE_STATE ? factor : 1);
        state.v[k] *= scale * scale * (which == NUDGE_STATE ? factor : 1);
    }
    state = probe_end(how, &def, state);
    for (int k = 0; k < 3; k++) {
        state.x[k] /= scale;
        state.v[k] /= scale * scale;
    }
    return state;
}

/* The median over several starts, since a branch in the method may fall between the inputs of one. */
static double noise_of(const sb_stepping *how, nudged which, double spacing, double scale)
{
    enum { STARTS = 9 };
    static const double weights[] = {1, -4, 6, -4, 1};
    double noises[STARTS];
    for (size_t start = 0; start < STARTS; start++) {
        sb_state sum = {{0}, {0}};
        for (size_t i = 0; i < COUNT_OF(weights); i++) {
            const sb_state end = nudged_run(how, start, which, 1 + (double)i * spacing, scale);
            for (int k = 0; k < 3; k++) {
                sum.x[k] += weights[i] * end.x[k];
                sum.v[k] += weights[i] * end.v[k];
            }
        }
        noises[start] = hypot(length_of(sum.x), length_of(sum.v));
    }
    return gsl_stats_median(noises, 1, STARTS);
}

static bool rounds_as_f32(const sb_stepping *how, nudged which)
{
    const double noise = noise_of(how, which, WIDE, 1);
    return noise > LEAST_NOISE && noise < MOST_NOISE && noise_of(how, which, NARROW, 1) < noise / 100 &&
           noise_of(how, which, WIDE, OTHER_UNITS) > noise / 16 &&
           noise_of(how, which, WIDE, 1 / OTHER_UNITS) < noise * 16;
}

/* A double is also a float by chance once in 2^29, and digits that show an eighth of a float's ulp once in four. */
enum { ENOUGH_FLOATS = 16 };

/* The components that change, and that are floats in every row. The dt is no fraction of 2, or they could be exact. */
static const char *stored_as_floats(subject tested)
{
    const scene *world = &tested.asked->trial.world;
    const size_t size = state_size(world->shape);
    tested.frames = NULL;
    const trajectory path = follow(tested, ladder_span(&tested.asked->trial.truth) / 211);
    words names = {0};
    for (size_t k = 0; k < size && tested.asked->how.snap == 0; k++) {
        size_t floats = 0, others = 0;
        for (size_t i = size + k; i < path.rows * size; i += size) {
            const double value = path.states[i];
            const bool shows = value != path.states[i - size] && fabs(value) < (double)FLT_MAX &&
                               path.roundings[i] < fabs(value) * (double)FLT_EPSILON / 16;
            if (shows)
                ++*(fabs(value - (double)(float)value) <= 1.01 * path.roundings[i] ? &floats : &others);
        }
        /* Round numbers, as from a grid, are floats too. These must use the last bits as well. */
        bool uses_all_bits = false;
        for (size_t i = k; i < path.rows * size; i += size) {
            int exponent;
            uses_all_bits |= fabs(fmod(round(ldexp(frexp(path.states[i], &exponent), FLT_MANT_DIG)), 2)) == 1;
        }
        if (floats >= ENOUGH_FLOATS && others == 0 && uses_all_bits)
            APPEND(names.items, names.count, world->state_names[k]);
    }
    return names.count > 0 ? text_of("values pass through f32: %s %s", shortened(join(names, ", "), 60),
                                     names.count > 1 ? "are always floats" : "is always a float")
                           : NULL;
}

const char *probe_f32(subject tested)
{
    static const char *const what[NUDGES] = {"the state, the force, or a number made from them,", "the time",
                                             "dt, or a number made from it,"};
    const sb_stepping how = stepping_of(tested);
    if (how.precision != SB_F64)
        return NULL;
    if (!takes_any_force(tested))
        return stored_as_floats(tested);
    for (nudged which = NUDGE_STATE; which < NUDGES; which++)
        if (rounds_as_f32(&how, which))
            return text_of("values pass through f32: %s is rounded to about 7 digits", what[which]);
    return NULL;
}
