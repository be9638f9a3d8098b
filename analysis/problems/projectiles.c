/* The problems of a body that flies under gravity. */
#include "analysis/internal/closed_form.h"
#include "analysis/internal/problem.h"
#include "analysis/internal/vectors.h"

static double height_energy(const problem *self, const double *parameters, const sb_state *state)
{
    (void)self;
    return -dot(&parameters[SB_GX], state->x);
}

static void find_direction(double degrees, double *along, double *up)
{
    *along = cos(degrees * (PI / 180));
    *up = sin(degrees * (PI / 180));
    if (fmod(degrees, 90) == 0) { /* straight up should be straight up, though pi is rounded */
        *along = round(*along) + 0.0;
        *up = round(*up) + 0.0;
    }
}

/* Of speed and angle, the one that is not given is that of the default velocity. A body at rest faces +x. */
static const char *launch(const problem *kind, setup *particle)
{
    if (!is_given(particle, SLOT_SPEED) && !is_given(particle, SLOT_ANGLE))
        return NULL;
    const sb_state usual = start_of((setup[]){sb_default_setup(kind)});
    const double usual_speed = length_of(usual.v);
    const double speed = is_given(particle, SLOT_SPEED) ? particle->value[SLOT_SPEED] : usual_speed;
    double along = usual_speed > 0 ? usual.v[0] / usual_speed : 1;
    double up = usual_speed > 0 ? usual.v[1] / usual_speed : 0;
    if (is_given(particle, SLOT_ANGLE))
        find_direction(particle->value[SLOT_ANGLE], &along, &up);
    derive(particle, SLOT_VX, speed * along);
    derive(particle, SLOT_VY, speed * up);
    return NULL;
}

static const char *launch_drop(setup *particle, size_t index)
{
    (void)index;
    return launch(&sb_drop_problem, particle);
}

static const char *launch_drag(setup *particle, size_t index)
{
    (void)index;
    return launch(&sb_drag_problem, particle);
}

static const char *launch_golf(setup *particle, size_t index)
{
    (void)index;
    return launch(&sb_golf_problem, particle);
}

static const char *aim_cannon(setup *particle, size_t index)
{
    (void)index;
    const double *p = particle->value;
    double along;
    double up;
    find_direction(p[SLOT_ANGLE], &along, &up);
    if (is_given(particle, SLOT_AIM_X) || is_given(particle, SLOT_AIM_Y)) {
        const double range = hypot(p[SLOT_AIM_X] - p[SLOT_X], p[SLOT_AIM_Y] - p[SLOT_Y]);
        if (range == 0)
            return "aim_x and aim_y are the cannon's own position, which gives no direction";
        along = (p[SLOT_AIM_X] - p[SLOT_X]) / range;
        up = (p[SLOT_AIM_Y] - p[SLOT_Y]) / range;
    }
    derive(particle, SLOT_VX, p[SLOT_SPEED] * along);
    derive(particle, SLOT_VY, p[SLOT_SPEED] * up);
    return NULL;
}

#define PROJECTILE .is_projectile = true, .damped_by_c = true, .potential = height_energy
#define LAUNCHED "as the defaults say, or at speed, along angle (degrees from +x toward +y)"
#define GRAVITY "gx gy gz"
#define LINEAR_DRAG GRAVITY " wx wy wz c friction"

const problem sb_drop_problem = {
    PROJECTILE,
    .name = "drop",
    .summary = "free fall",
    .acceleration = "g",
    .reference = "closed form",
    .t_end = 4,
    .start = LAUNCHED,
    .parameters = GRAVITY " speed angle",
    .complete = launch_drop,
    .defaults = {{"gy", -9.81}, {"y", 100}},
    .force = {.kind = SB_FORCE_GRAVITY},
    .closed_form = &sb_flight_form,
};

const problem sb_cannon_problem = {
    PROJECTILE,
    .name = "cannon",
    .summary = "a shot with no air",
    .acceleration = "g",
    .start = "at speed, along angle (degrees from +x toward +y) or toward the point aim_x, aim_y",
    .reference = "closed form",
    .t_end = 2,
    .parameters = GRAVITY " speed angle aim_x aim_y",
    .defaults = {{"gy", -9.81}, {"speed", 15}, {"angle", 45}},
    .force = {.kind = SB_FORCE_GRAVITY},
    .complete = aim_cannon,
    .closed_form = &sb_flight_form,
};

const problem sb_drag_problem = {
    PROJECTILE,
    .name = "drag",
    .summary = "a throw with linear drag and wind",
    .acceleration = "g - c*(v - w)",
    .reference = "closed form",
    .t_end = 4,
    .start = LAUNCHED,
    .parameters = LINEAR_DRAG " speed angle",
    .complete = launch_drag,
    .defaults = {{"gy", -9.81}, {"c", 0.5}, {"vx", 20}, {"vy", 20}},
    .force = {.kind = SB_FORCE_LINEAR_DRAG},
    .closed_form = &sb_flight_form,
};

const problem sb_golf_problem = {
    PROJECTILE,
    .name = "golf",
    .summary = "a drive with quadratic drag and wind",
    .acceleration = "g - c*|v - w|*(v - w)",
    .reference = "GSL",
    .t_end = 4,
    .start = LAUNCHED,
    .parameters = GRAVITY " wx wy wz c speed angle",
    .complete = launch_golf,
    .defaults = {{"gy", -9.81}, {"c", 0.005}, {"vx", 60}, {"vy", 25}},
    .force = {.kind = SB_FORCE_QUADRATIC_DRAG},
};

const problem sb_skydiver_problem = {
    PROJECTILE,
    .name = "skydiver",
    .summary = "a fall in which a parachute opens",
    .acceleration = "g - c*(v - w), where c becomes c_open when t >= t_open",
    .reference = "closed form, in two pieces",
    .t_end = 20,
    .parameters = LINEAR_DRAG " c_open t_open",
    .defaults = {{"gy", -9.81}, {"c", 0.18}, {"c_open", 2}, {"t_open", 10}, {"y", 1000}},
    .force = {.kind = SB_FORCE_FORMULA},
    .force_name = "skydiver",
    .opens = true,
    .closed_form = &sb_flight_form,
};

const problem sb_bounce_problem = {
    PROJECTILE,
    .name = "bounce",
    .summary = "a ball that bounces until it rests",
    .acceleration = "g - c*(v - w)",
    .reference = "closed form between exact impacts",
    .t_end = 5,
    .parameters = LINEAR_DRAG,
    .defaults = {{"gy", -9.81}, {"y", 1}, {"ymin", 0}, {"restitution", 0.8}},
    .force = {.kind = SB_FORCE_LINEAR_DRAG},
    .closed_form = &sb_flight_form,
};

const problem sb_billiards_problem = {
    PROJECTILE,
    .name = "billiards",
    .summary = "a ball on a table with four cushions",
    .acceleration = "g - c*(v - w)",
    .reference = "closed form between exact impacts",
    .t_end = 5,
    .parameters = LINEAR_DRAG,
    .defaults = {{"c", 0.2},
                 {"x", 0.5},
                 {"y", 0.5},
                 {"vx", 3},
                 {"vy", 2},
                 {"xmin", 0},
                 {"xmax", 2},
                 {"ymin", 0},
                 {"ymax", 1},
                 {"restitution", 0.9}},
    .force = {.kind = SB_FORCE_LINEAR_DRAG},
    .closed_form = &sb_flight_form,
};
