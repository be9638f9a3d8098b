// Stands for a game's own code, which knows nothing of stepbench.
#pragma once

#include <functional>

namespace game {

struct Vec3 {
    double x, y, z;
};

struct Body {
    Vec3 position, velocity;
};

using Acceleration = std::function<Vec3(double time, const Body &body)>;

void advance(Body &body, double time, double dt, const Acceleration &acceleration);

} // namespace game
