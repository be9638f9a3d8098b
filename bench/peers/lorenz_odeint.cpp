// Lorenz systems under Boost.odeint's RK4, in three forms.
#include <array>
#include <new>
#include <vector>

#include <boost/align/aligned_allocator.hpp>
#include <boost/numeric/odeint/algebra/array_algebra.hpp>
#include <boost/numeric/odeint/stepper/runge_kutta4_classic.hpp>

#include "bench/peers/lorenz.h"

namespace
{

namespace odeint = boost::numeric::odeint;

#if defined(__AVX512F__)
constexpr size_t PACK_BYTES = 64;
#elif defined(__AVX__)
constexpr size_t PACK_BYTES = 32;
#else
constexpr size_t PACK_BYTES = 16;
#endif

using pack = double __attribute__((vector_size(PACK_BYTES)));
template <class Item> using aligned_vector = std::vector<Item, boost::alignment::aligned_allocator<Item, 64>>;

// An array of three for each system, or for each register of systems.
template <class Number> struct array_each {
    using state = std::array<Number, 3>;
    static constexpr size_t lanes = sizeof(Number) / sizeof(double);
    double sigma, beta;
    aligned_vector<state> states;
    aligned_vector<Number> rhos;

    explicit array_each(const lorenz_sweep &sweep)
        : sigma(sweep.sigma), beta(sweep.beta), states(sweep.count / lanes), rhos(sweep.count / lanes)
    {
        for (size_t i = 0; i < sweep.count; i++)
            reinterpret_cast<double *>(rhos.data())[i] = sweep.rho[i];
    }

    double &at(size_t variable, size_t system)
    {
        return reinterpret_cast<double *>(&states[system / lanes][variable])[system % lanes];
    }

    __attribute__((flatten)) void step(double dt)
    {
        const double s = sigma, b = beta;
        state *__restrict all = states.data();
        const Number *__restrict each_rho = rhos.data();
        for (size_t i = 0, count = states.size(); i < count; i++) {
            odeint::runge_kutta4_classic<state, double, state, double, odeint::array_algebra,
                                         odeint::default_operations, odeint::never_resizer>
                stepper;
            const Number rho = each_rho[i];
            const auto system = [=](const state &u, state &rate, double) {
                rate = {s * (u[1] - u[0]), u[0] * (rho - u[2]) - u[1], u[0] * u[1] - b * u[2]};
            };
            state now = all[i];
            stepper.do_step(system, now, 0.0, dt);
            all[i] = now;
        }
    }
};

// All the systems as one large one.
struct one_vector {
    using state = std::vector<double>;
    lorenz_sweep sweep;
    state values;
    odeint::runge_kutta4_classic<state> stepper;

    explicit one_vector(const lorenz_sweep &given) : sweep(given), values(3 * given.count)
    {
    }

    double &at(size_t variable, size_t system)
    {
        return values[variable * sweep.count + system];
    }

    void step(double dt)
    {
        const auto system = [all = sweep](const state &u, state &rate, double) {
            const size_t n = all.count;
#pragma omp simd
            for (size_t i = 0; i < n; i++) {
                const double x = u[i], y = u[n + i], z = u[2 * n + i];
                rate[i] = all.sigma * (y - x);
                rate[n + i] = x * (all.rho[i] - z) - y;
                rate[2 * n + i] = x * y - all.beta * z;
            }
        };
        stepper.do_step(system, values, 0.0, dt);
    }
};

template <class Storage> struct adapter {
    size_t count;
    Storage storage;

    static void *create(const lorenz_sweep *sweep)
    {
        try {
            return new adapter{sweep->count, Storage(*sweep)};
        } catch (const std::bad_alloc &) {
            return nullptr;
        }
    }

    static void load(void *self, const double *state)
    {
        adapter &a = *static_cast<adapter *>(self);
        for (size_t k = 0; k < 3 * a.count; k++)
            a.storage.at(k / a.count, k % a.count) = state[k];
    }

    static void advance(void *self, double dt, uint64_t steps)
    {
        for (uint64_t i = 0; i < steps; i++)
            static_cast<adapter *>(self)->storage.step(dt);
    }

    static void store(void *self, double *state)
    {
        adapter &a = *static_cast<adapter *>(self);
        for (size_t k = 0; k < 3 * a.count; k++)
            state[k] = a.storage.at(k / a.count, k % a.count);
    }

    static void destroy(void *self)
    {
        delete static_cast<adapter *>(self);
    }
};

template <class Storage> constexpr lorenz_peer describe(const char *name, peer_kind kind) noexcept
{
    using a = adapter<Storage>;
    return {name, kind, a::create, a::load, a::advance, a::store, a::destroy};
}

} // namespace

const lorenz_peer PEER(lorenz_each) = describe<array_each<double>>("odeint, an array per system", PEER_ORDINARY_ODEINT);
const lorenz_peer PEER(lorenz_vector) = describe<one_vector>("odeint, one SoA vector", PEER_ORDINARY_ODEINT);
const lorenz_peer PEER(lorenz_packs) = describe<array_each<pack>>("odeint, stored packs", PEER_PACKED_ODEINT);
