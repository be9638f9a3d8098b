// A thin plug-in around a game's C++, so that the code that is checked is the code that ships. In examples/plugins:
//
//     stepbench check --plugin game_plugin.cpp --cflags '-Igame game/physics.cpp -O2'
#include <stepbench/plugin.h>

#include "physics.hpp"

namespace
{

game::Vec3 to_game(sb_vec3 a)
{
    return {a.x, a.y, a.z};
}

sb_vec3 from_game(game::Vec3 a)
{
    return {sb_real(a.x), sb_real(a.y), sb_real(a.z)};
}

void update(sb_body *particle, sb_real t, sb_real dt)
{
    game::Body body = {to_game(particle->x), to_game(particle->v)};
    game::advance(body, t, dt, [particle](double time, const game::Body &at) {
        return to_game(sb_acceleration(particle, sb_real(time), from_game(at.position), from_game(at.velocity)));
    });
    particle->x = from_game(body.position);
    particle->v = from_game(body.velocity);
}

sb_method describe() noexcept
{
    sb_method method = {};
    method.name = "game";
    method.order = 1;
    method.precisions = SB_HAS_F64; // the game computes in doubles
    method.step = [](const sb_step *particles) { return sb_each_body(particles, update); };
    return method;
}

const sb_method method = describe();

} // namespace

const sb_plugin stepbench_plugin = {SB_PLUGIN_ABI, {&method}, {}};
