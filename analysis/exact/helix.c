/* A charge in a magnetic field: the velocity turns clockwise about z at the rate bz. */
#include "analysis/internal/closed_form.h"

static double sinc(double angle)
{
    return angle == 0 ? 1 : sin(angle) / angle;
}

static bool begin(exact_path *path)
{
    return !has_walls(path->particle);
}

static sb_status at(exact_path *path, double t, sb_state *state)
{
    const sb_state start = start_of(path->particle);
    const double angle = path->particle->value[SLOT_BZ] * t;
    const double ahead = t * sinc(angle);                      /* sin(angle)/bz */
    const double aside = t * sinc(angle / 2) * sin(angle / 2); /* (1 - cos(angle))/bz */
    *state = (sb_state){
        .x = {start.x[0] + ahead * start.v[0] + aside * start.v[1],
              start.x[1] + ahead * start.v[1] - aside * start.v[0], start.x[2] + t * start.v[2]},
        .v = {cos(angle) * start.v[0] + sin(angle) * start.v[1], cos(angle) * start.v[1] - sin(angle) * start.v[0],
              start.v[2]},
    };
    return SB_OK;
}

const closed_form sb_helix_form = {begin, at};
