/* Gravity and linear drag, between walls. Each coordinate obeys x'' = b - c x' on its own, with b = g + c w:
 *
 *     v(s) = v0 exp(-c s) + b s phi1(c s)              phi1(z) = (1 - exp(-z))/z
 *     x(s) = x0 + v0 s phi1(c s) + b s^2 phi2(c s)     phi2(z) = (1 - phi1(z))/z
 *
 * which, unlike the textbook's form with its b/c, loses nothing as c vanishes. The velocity changes sign at most once,
 * so a leg has at most two monotonic parts, and no impact can hide. */
#include <float.h>

#include "analysis/internal/closed_form.h"

enum { MAX_IMPACTS_PER_CALL = 5000000 };

typedef struct drag_law {
    double b, c;
} drag_law;

typedef struct motion {
    double moved, v;
} motion;

static motion fly(drag_law law, double v0, double s)
{
    const double z = law.c * s;
    double phi1 = 0;
    double phi2 = 0;
    if (fabs(z) < 0.5) {
        static const double inverses[] = {1.0 / 16, 1.0 / 15, 1.0 / 14, 1.0 / 13, 1.0 / 12, 1.0 / 11, 1.0 / 10,
                                          1.0 / 9,  1.0 / 8,  1.0 / 7,  1.0 / 6,  1.0 / 5,  1.0 / 4,  1.0 / 3};
        double series = 1; /* 2 phi2 = 1 - z/3 (1 - z/4 (1 - ...)) */
        for (size_t i = 0; z != 0 && i < sizeof inverses / sizeof *inverses; i++)
            series = 1 - z * inverses[i] * series;
        phi2 = series / 2;
        phi1 = 1 - z * phi2;
    } else {
        phi1 = -expm1(-z) / z;
        phi2 = (1 - phi1) / z;
    }
    if (law.c < 0) { /* thrust: v0 and b would be multiplied by huge factors, and then cancel */
        const double a0 = law.b - law.c * v0;
        return a0 == 0 ? (motion){s * v0, v0} : (motion){s * (v0 + a0 * s * phi2), v0 + a0 * s * phi1};
    }
    return (motion){s * (v0 * phi1 + law.b * s * phi2), v0 * exp(-z) + law.b * s * phi1};
}

/* When the velocity passes through zero; infinite if it never does. */
static double turning_time(drag_law law, double v0)
{
    const double undamped = -v0 / law.b;
    const double z = law.c * undamped;
    if (!(undamped > 0 && isfinite(undamped) && z > -1))
        return HUGE_VAL;
    return z == 0 ? undamped : undamped * (log1p(z) / z);
}

/* When a monotonic part, from `low` to `high`, has moved by `way`. Newton's method, kept inside the bracket. */
static double time_to_cover(drag_law law, double v0, double way, double direction, double low, double high)
{
    /* From a turning point, the mirror image of the way there is close; from the start, a straight line is. */
    double s = low > 0 ? 2 * low : way / v0;
    for (int i = 0; i < 2200; i++) {
        if (!(s > low && s <= high))
            s = (low + high) / 2;
        const motion now = fly(law, v0, s);
        const double beyond = now.moved - way;
        *(direction * beyond >= 0 ? &high : &low) = s;
        const double next = s - beyond / now.v;
        if (fabs(next - s) <= 2 * DBL_EPSILON * s)
            return next;
        if (high - low <= 2 * DBL_EPSILON * high)
            break;
        s = i < 50 ? next : -1;
    }
    return high;
}

typedef struct corridor {
    double min, max, restitution, rest_speed;
} corridor;

/* A ball that bounces back to the height of its ceiling touches it with no speed. If round-off made that an impact, its
 * square root would shift all that follows. */
static bool only_grazes(drag_law law, double v0, double way)
{
    const double turn = turning_time(law, v0);
    return isfinite(turn) && fabs(fly(law, v0, turn).moved - way) < 256 * DBL_EPSILON * fabs(way);
}

/* Finds the leg's first impact within `horizon`. */
static bool find_impact(const flight_leg *leg, drag_law law, const corridor *walls, double horizon, double *s,
                        double *wall)
{
    const double turn = fmin(turning_time(law, leg->v), horizon);
    const double ends[] = {0, turn, horizon};
    double direction = copysign(1, leg->v != 0 ? leg->v : law.b);
    for (int part = 0; part < 2 && ends[part] < horizon; part++, direction = -direction) {
        *wall = direction > 0 ? walls->max : walls->min;
        const double way = *wall - leg->x;
        if (!isfinite(way) || direction * (fly(law, leg->v, ends[part + 1]).moved - way) < 0)
            continue;
        if (part == 0 && only_grazes(law, leg->v, way))
            continue;
        *s = part == 0 && way == 0 ? 0 : time_to_cover(law, leg->v, way, direction, ends[part], ends[part + 1]);
        return true;
    }
    return false;
}

static void add_time(flight_leg *leg, double s)
{
    const double whole = s + leg->t_lost;
    const double t = leg->t + whole;
    leg->t_lost = fabs(leg->t) > fabs(whole) ? whole - (t - leg->t) : leg->t - (t - whole);
    leg->t = t;
}

/* A rebound is lost when it is slower than rest_speed, or its hop is too low or too brief for a double to show. */
static double rebound(const flight_leg *leg, drag_law law, const corridor *walls, double v)
{
    const double back = -walls->restitution * v;
    if (fabs(back) < walls->rest_speed)
        return 0;
    const double turn = turning_time(law, back);
    const bool lost = isfinite(turn) && (leg->x + fly(law, back, turn).moved == leg->x || leg->t + turn == leg->t);
    return lost ? 0 : back;
}

static bool rests(const flight_leg *leg, drag_law law, const corridor *walls)
{
    return leg->v == 0 && (law.b == 0 || leg->x == (law.b < 0 ? walls->min : walls->max));
}

/* Follows the leg through its impacts up to time t, and gives the state there. */
static sb_status follow(flight_leg *leg, drag_law law, const corridor *walls, double t, double *x, double *v)
{
    for (int impacts = 0; impacts < MAX_IMPACTS_PER_CALL && isfinite(leg->v); impacts++) {
        const double horizon = rests(leg, law, walls) ? 0 : fmax(0, (t - leg->t) - leg->t_lost);
        double s = 0;
        double wall = 0;
        if (!find_impact(leg, law, walls, horizon, &s, &wall)) {
            const motion now = fly(law, leg->v, horizon);
            *x = leg->x + now.moved;
            *x = *x < walls->min ? walls->min : *x > walls->max ? walls->max : *x;
            *v = now.v;
            return SB_OK;
        }
        add_time(leg, s);
        leg->x = wall;
        leg->v = rebound(leg, law, walls, fly(law, leg->v, s).v);
    }
    return SB_ENDLESS_IMPACTS;
}

static bool begin(exact_path *path)
{
    const double *p = path->particle->value;
    for (int axis = 0; axis < 3; axis++)
        path->legs[axis] = (flight_leg){.x = p[SLOT_X + axis], .v = p[SLOT_VX + axis]};
    return true;
}

static sb_status at(exact_path *path, double t, sb_state *state)
{
    const double *p = path->particle->value;
    const bool open = path->opens && t >= p[SLOT_T_OPEN];
    sb_status status = SB_OK;
    for (int axis = 0; axis < 3 && status == SB_OK; axis++) {
        const corridor walls = {p[SLOT_XMIN + axis], p[SLOT_XMAX + axis], p[SLOT_RESTITUTION], p[SLOT_REST_SPEED]};
        const drag_law before = {p[SB_GX + axis] + p[SB_C] * p[SB_WX + axis], p[SB_C]};
        const drag_law after = {p[SB_GX + axis] + p[SLOT_C_OPEN] * p[SB_WX + axis], p[SLOT_C_OPEN]};
        flight_leg *leg = &path->legs[axis];
        if (open && leg->t < p[SLOT_T_OPEN]) {
            flight_leg opened = {.t = p[SLOT_T_OPEN]};
            status = follow(leg, before, &walls, opened.t, &opened.x, &opened.v);
            *leg = opened;
        }
        if (status == SB_OK)
            status = follow(leg, open ? after : before, &walls, t, &state->x[axis], &state->v[axis]);
    }
    return status;
}

const closed_form sb_flight_form = {begin, at};
