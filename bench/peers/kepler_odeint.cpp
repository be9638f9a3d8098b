// Kepler orbits under three of Boost.odeint's controlled steppers.
#include <array>
#include <cmath>
#include <functional>

#include <boost/numeric/odeint/algebra/array_algebra.hpp>
#include <boost/numeric/odeint/integrate/integrate_adaptive.hpp>
#include <boost/numeric/odeint/stepper/bulirsch_stoer.hpp>
#include <boost/numeric/odeint/stepper/generation.hpp>
#include <boost/numeric/odeint/stepper/runge_kutta_dopri5.hpp>
#include <boost/numeric/odeint/stepper/runge_kutta_fehlberg78.hpp>

#include "bench/peers/kepler.h"

namespace
{

namespace odeint = boost::numeric::odeint;
using state = std::array<double, 4>;

// A stepper that remembers a slope or an order must forget it before the next orbit. The others have no reset().
template <class Stepper> auto forget(Stepper &stepper, int) -> decltype(stepper.reset())
{
    stepper.reset();
}

template <class Stepper> void forget(Stepper &, long)
{
}

template <class Stepper>
__attribute__((flatten)) void solve_with(Stepper &&stepper, plane_state *states, size_t count, double t_end)
{
    const auto system = [](const state &y, state &slope, double) {
        const double squared = y[0] * y[0] + y[1] * y[1];
        const double pull = -1 / (squared * std::sqrt(squared));
        slope = {y[2], y[3], pull * y[0], pull * y[1]};
    };
    for (plane_state *each = states; each < states + count; each++) {
        state y = {each->value[0], each->value[1], each->value[2], each->value[3]};
        forget(stepper, 0);
        odeint::integrate_adaptive(std::ref(stepper), system, y, 0.0, t_end, KEPLER_FIRST_STEP);
        *each = {{y[0], y[1], y[2], y[3]}};
    }
}

template <class Pair> void solve_by_pair(plane_state *states, size_t count, double t_end, double tolerance)
{
    solve_with(odeint::make_controlled<Pair>(tolerance, tolerance), states, count, t_end);
}

void solve_by_extrapolation(plane_state *states, size_t count, double t_end, double tolerance)
{
    solve_with(odeint::bulirsch_stoer<state>(tolerance, tolerance), states, count, t_end);
}

} // namespace

const kepler_peer PEER(kepler_fehlberg78) = {"odeint fehlberg78", PEER_ORDINARY_ODEINT,
                                             solve_by_pair<odeint::runge_kutta_fehlberg78<state>>};
const kepler_peer PEER(kepler_dopri5) = {"odeint dopri5", PEER_ORDINARY_ODEINT,
                                         solve_by_pair<odeint::runge_kutta_dopri5<state>>};
const kepler_peer PEER(kepler_bulirsch_stoer) = {"odeint bulirsch_stoer", PEER_ORDINARY_ODEINT, solve_by_extrapolation};
