#include "physics.hpp"

namespace game
{

static Vec3 add_scaled(const Vec3 &a, double s, const Vec3 &b)
{
    return {a.x + s * b.x, a.y + s * b.y, a.z + s * b.z};
}

void advance(Body &body, double time, double dt, const Acceleration &acceleration)
{
    body.velocity = add_scaled(body.velocity, dt, acceleration(time, body));
    body.position = add_scaled(body.position, dt, body.velocity);
}

} // namespace game
