#include "analysis/internal/problem.h"

#include "integrators/internal/names.h"

static const slot_names standard = {{
    [SB_GX] = "gx",
    [SB_GY] = "gy",
    [SB_GZ] = "gz",
    [SB_WX] = "wx",
    [SB_WY] = "wy",
    [SB_WZ] = "wz",
    [SB_C] = "c",
    [SB_K] = "k",
    [SB_F] = "f",
    [SB_OMEGA] = "omega",
    [SB_MU] = "mu",
    [SLOT_C_OPEN] = "c_open",
    [SLOT_T_OPEN] = "t_open",
    [SLOT_BZ] = "bz",
    [SLOT_X] = "x",
    [SLOT_Y] = "y",
    [SLOT_Z] = "z",
    [SLOT_VX] = "vx",
    [SLOT_VY] = "vy",
    [SLOT_VZ] = "vz",
    [SLOT_XMIN] = "xmin",
    [SLOT_YMIN] = "ymin",
    [SLOT_ZMIN] = "zmin",
    [SLOT_XMAX] = "xmax",
    [SLOT_YMAX] = "ymax",
    [SLOT_ZMAX] = "zmax",
    [SLOT_RESTITUTION] = "restitution",
    [SLOT_REST_SPEED] = "rest_speed",
    [SLOT_FRICTION] = "friction",
    [SLOT_SPEED] = "speed",
    [SLOT_ANGLE] = "angle",
    [SLOT_AIM_X] = "aim_x",
    [SLOT_AIM_Y] = "aim_y",
    [SLOT_ECC] = "ecc",
}};

slot_names sb_names_of(const problem *kind)
{
    slot_names names = {0};
    for (int slot = 0; slot < SLOTS; slot++) {
        const bool universal = slot >= SLOT_X && slot <= SLOT_REST_SPEED;
        if (standard.of[slot] && (universal || list_has_word(kind->parameters, standard.of[slot])))
            names.of[slot] = standard.of[slot];
    }
    for (int slot = 0; kind->own_names && slot < SB_MAX_PARAMETERS && kind->own_names[slot]; slot++)
        names.of[slot] = kind->own_names[slot];
    return names;
}

int sb_slot_named(const slot_names *names, const char *name)
{
    for (int slot = 0; slot < SLOTS; slot++)
        if (names->of[slot] && strcmp(names->of[slot], name) == 0)
            return slot;
    return -1;
}

setup sb_default_setup(const problem *kind)
{
    const sb_walls walls = sb_default_stepper_def().walls;
    setup particle = {.value = {[SLOT_RESTITUTION] = walls.restitution, [SLOT_REST_SPEED] = walls.rest_speed}};
    memcpy(particle.value, kind->force.value, sizeof kind->force.value);
    memcpy(&particle.value[SLOT_XMIN], walls.min, sizeof walls.min);
    memcpy(&particle.value[SLOT_XMAX], walls.max, sizeof walls.max);
    for (int i = 0; i < MAX_DEFAULTS && kind->defaults[i].name; i++)
        particle.value[sb_slot_named(&standard, kind->defaults[i].name)] = kind->defaults[i].value;
    return particle;
}
