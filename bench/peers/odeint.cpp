// Boost.odeint's RK4 in four forms, from the ordinary to the expert's.
#include <array>
#include <cmath>
#include <cstring>
#include <new>
#include <variant>
#include <vector>

#include <boost/align/aligned_allocator.hpp>
#include <boost/numeric/odeint/algebra/array_algebra.hpp>
#include <boost/numeric/odeint/stepper/runge_kutta4_classic.hpp>

#if defined(__x86_64__)
// GCC 12 warns, in C++ only, about the value that its own AVX-512 header leaves undefined on purpose.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wuninitialized"
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#include <immintrin.h>
#pragma GCC diagnostic pop
#else
#include <arm_neon.h>
#endif

#include "bench/peers/peer.h"

namespace
{

namespace odeint = boost::numeric::odeint;

#if defined(__AVX512F__)
#define PACK_BYTES 64
#define PACK_SQRT _mm512_sqrt_pd
#elif defined(__AVX__)
#define PACK_BYTES 32
#define PACK_SQRT _mm256_sqrt_pd
#elif defined(__x86_64__)
#define PACK_BYTES 16
#define PACK_SQRT _mm_sqrt_pd
#else
#define PACK_BYTES 16
#define PACK_SQRT vsqrtq_f64
#endif

using pack = double __attribute__((vector_size(PACK_BYTES)));

pack root(pack value)
{
    return PACK_SQRT(value);
}

double root(double value)
{
    return std::sqrt(value);
}

// x, y, z, vx, vy, vz of one particle, or of one register of particles.
template <class Number> using state = std::array<Number, 6>;

template <bool Quadratic> struct drag {
    double gx, gy, gz, wx, wy, wz, c;

    template <class Number> void operator()(const state<Number> &s, state<Number> &slope, double /*t*/) const
    {
        const Number ux = s[3] - wx;
        const Number uy = s[4] - wy;
        const Number uz = s[5] - wz;
        if constexpr (Quadratic) {
            const Number rate = c * root(ux * ux + uy * uy + uz * uz);
            slope = {s[3], s[4], s[5], gx - rate * ux, gy - rate * uy, gz - rate * uz};
        } else {
            slope = {s[3], s[4], s[5], gx - c * ux, gy - c * uy, gz - c * uz};
        }
    }
};

struct central {
    double mu;

    template <class Number> void operator()(const state<Number> &s, state<Number> &slope, double /*t*/) const
    {
        const Number r2 = s[0] * s[0] + s[1] * s[1] + s[2] * s[2];
        const Number pull = -mu / (r2 * root(r2));
        slope = {s[3], s[4], s[5], pull * s[0], pull * s[1], pull * s[2]};
    }
};

using any_force = std::variant<drag<false>, drag<true>, central>;

any_force choose_force(const sb_force &force)
{
    const double *p = force.value;
    if (force.kind == SB_FORCE_LINEAR_DRAG)
        return drag<false>{p[SB_GX], p[SB_GY], p[SB_GZ], p[SB_WX], p[SB_WY], p[SB_WZ], p[SB_C]};
    if (force.kind == SB_FORCE_QUADRATIC_DRAG)
        return drag<true>{p[SB_GX], p[SB_GY], p[SB_GZ], p[SB_WX], p[SB_WY], p[SB_WZ], p[SB_C]};
    return central{p[SB_MU]};
}

// A stepper that is local to the call keeps its temporaries in registers.
template <class Number, class Force> void step_small(state<Number> &s, const Force &force, double t, double dt)
{
    odeint::runge_kutta4_classic<state<Number>, double, state<Number>, double, odeint::array_algebra> stepper;
    stepper.do_step(force, s, t, dt);
}

using doubles = std::vector<double, boost::alignment::aligned_allocator<double, 64>>;

// A std::array for each particle or each pack of them, side by side in memory.
template <class Number> struct array_each {
    static constexpr size_t lanes = sizeof(Number) / sizeof(double);
    std::vector<state<Number>> states;

    explicit array_each(size_t count) : states(count / lanes)
    {
    }

    double &at(size_t array, size_t particle)
    {
        return reinterpret_cast<double *>(&states[particle / lanes][array])[particle % lanes];
    }

    template <class Force> __attribute__((flatten, noinline)) void step(const Force force, double t, double dt)
    {
        for (state<Number> &stored : states) {
            state<Number> s = {stored[0], stored[1], stored[2], stored[3], stored[4], stored[5]};
            step_small(s, force, t, dt);
            for (size_t k = 0; k < 6; k++)
                stored[k] = s[k];
        }
    }
};

// Six arrays in one vector, spaced so that they do not compete for cache sets.
struct six_arrays {
    size_t count;
    size_t stride;
    doubles values;

    explicit six_arrays(size_t particles) : count(particles), stride((count + 511) / 512 * 512 + 56), values(6 * stride)
    {
    }

    double &at(size_t array, size_t particle)
    {
        return values[array * stride + particle];
    }
};

// Packs again, loaded from six arrays: more streams for the hardware's prefetcher.
struct packs_from_arrays : six_arrays {
    using six_arrays::six_arrays;

    template <class Force> __attribute__((flatten, noinline)) void step(const Force force, double t, double dt)
    {
        constexpr size_t lanes = sizeof(pack) / sizeof(double);
        pack *const packs = reinterpret_cast<pack *>(values.data());
        const size_t apart = stride / lanes;
        const size_t end = count / lanes;
        for (size_t i = 0; i < end; i++) {
            state<pack> s;
            for (size_t k = 0; k < 6; k++)
                s[k] = packs[k * apart + i];
            step_small(s, force, t, dt);
            for (size_t k = 0; k < 6; k++)
                packs[k * apart + i] = s[k];
        }
    }
};

// The whole system as one state.
struct one_vector : six_arrays {
    using six_arrays::six_arrays;
    odeint::runge_kutta4_classic<doubles> stepper;

    template <class Force> void step(const Force force, double t, double dt)
    {
        const auto system = [force, n = count, apart = stride](const doubles &all, doubles &slopes, double now) {
            const double *in = all.data();
            double *out = slopes.data();
#pragma omp simd
            for (size_t i = 0; i < n; i++)
                slope_of(force, in + i, out + i, apart, now);
        };
        stepper.do_step(system, values, t, dt);
    }

    template <class Force>
    static void slope_of(const Force &force, const double *in, double *out, size_t apart, double t)
    {
        state<double> slope;
        force(state<double>{in[0], in[apart], in[2 * apart], in[3 * apart], in[4 * apart], in[5 * apart]}, slope, t);
        for (size_t k = 0; k < 6; k++)
            out[k * apart] = slope[k];
    }
};

template <class Storage> struct adapter {
    any_force force;
    mutable Storage storage;

    static void *create(const sb_force *force, size_t count)
    {
        try {
            return new adapter{choose_force(*force), Storage(count)};
        } catch (const std::bad_alloc &) {
            return nullptr;
        }
    }

    static void load(void *self, const sb_particles *from)
    {
        for (size_t i = 0; i < from->count; i++)
            for (size_t k = 0; k < 6; k++)
                static_cast<adapter *>(self)->storage.at(k, i) = peer_array(from, k)[i];
    }

    static void advance(void *self, double dt, uint64_t steps)
    {
        adapter &a = *static_cast<adapter *>(self);
        for (uint64_t i = 0; i < steps; i++)
            std::visit([&](const auto &force) { a.storage.step(force, static_cast<double>(i) * dt, dt); }, a.force);
    }

    static void store(const void *self, const sb_particles *to)
    {
        for (size_t i = 0; i < to->count; i++)
            for (size_t k = 0; k < 6; k++)
                peer_array(to, k)[i] = static_cast<const adapter *>(self)->storage.at(k, i);
    }

    static void destroy(void *self)
    {
        delete static_cast<adapter *>(self);
    }
};

template <class Storage> constexpr peer describe(const char *name, peer_kind kind) noexcept
{
    using a = adapter<Storage>;
    return {name, kind, a::create, a::load, a::advance, a::store, a::destroy};
}

} // namespace

const peer PEER(odeint_particle) = describe<array_each<double>>("odeint, an array per particle", PEER_ORDINARY_ODEINT);
const peer PEER(odeint_vector) = describe<one_vector>("odeint, one SoA vector", PEER_ORDINARY_ODEINT);
const peer PEER(odeint_packs) = describe<array_each<pack>>("odeint, stored packs", PEER_PACKED_ODEINT);
const peer PEER(odeint_packs_soa) = describe<packs_from_arrays>("odeint, packs from SoA", PEER_PACKED_ODEINT);
