/* Compiled once for each ISA, precision and kind of math; the build names the SYMBOL to define.
 *
 * Each lane holds a body that is pulled, and the bodies that pull pass by in their order. So no sum runs across lanes,
 * and neither the width of a register nor the division among threads changes a bit. The price is that each pair is
 * visited twice. */
#include "integrators/n_body/all_pairs.h"

#include "integrators/internal/intrinsics.h"

/* One register of bodies. */
typedef struct pulled_bodies {
    simd x[3], sum[3];
    simd index; /* counted from the register's first body */
} pulled_bodies;

typedef struct pulling_bodies {
    const real *x[3];
    const real *mass;
    size_t mass_stride; /* 0 if they share one */
    real softening_squared;
} pulling_bodies;

/* A root and a division keep the divider busy for longer than all the rest of a pair's arithmetic takes. */
INLINE simd over_distance_cubed(real mass, simd distance_squared)
{
#if FAST_MATH && defined(ISA_avx512)
    return mass * op_over_root_cubed(simd_splat(1), distance_squared);
#else
    return mass / (distance_squared * op_sqrt(distance_squared));
#endif
}

/* Adds the pulls of bodies `begin` to `end - 1`, which may be the register's own. */
INLINE void add_pulls(pulled_bodies *to, const pulling_bodies *from, size_t begin, size_t end, bool are_own)
{
    for (size_t j = begin; j < end; j++) {
        const simd dx = from->x[0][j] - to->x[0];
        const simd dy = from->x[1][j] - to->x[1];
        const simd dz = from->x[2][j] - to->x[2];
        simd squared = from->softening_squared + dx * dx + dy * dy + dz * dz;
        if (are_own) /* a body's offset from itself is 0, so any finite factor leaves its sum alone */
            squared = simd_choose(to->index == (real)(j - begin), simd_splat(1), squared);
        const simd factor = over_distance_cubed(from->mass[j * from->mass_stride], squared);
        to->sum[0] += factor * dx;
        to->sum[1] += factor * dy;
        to->sum[2] += factor * dz;
    }
}

/* Lanes past the last body repeat it. */
INLINE pulled_bodies load_bodies(const pulling_bodies *all, size_t first, size_t count)
{
    real lanes[4][LANES];
    for (size_t lane = 0; lane < LANES; lane++) {
        const size_t body = lane < count ? lane : count - 1;
        for (int axis = 0; axis < 3; axis++)
            lanes[axis][lane] = all->x[axis][first + body];
        lanes[3][lane] = (real)body;
    }
    return (pulled_bodies){.x = {simd_load(lanes[0]), simd_load(lanes[1]), simd_load(lanes[2])},
                           .index = simd_load(lanes[3])};
}

static void accelerate(const body_arrays *all, size_t begin, size_t end)
{
    const real shared_mass = (real)all->shared_mass;
    const real softening = (real)all->softening;
    const pulling_bodies from = {{all->x[0], all->x[1], all->x[2]},
                                 all->masses ? all->masses : &shared_mass,
                                 all->masses != NULL,
                                 softening * softening};
    for (size_t first = begin; first < end; first += LANES) {
        const size_t count = end - first < LANES ? end - first : LANES;
        pulled_bodies to = load_bodies(&from, first, count);
        add_pulls(&to, &from, 0, first, false);
        add_pulls(&to, &from, first, first + count, true);
        add_pulls(&to, &from, first + count, all->count, false);
        UNROLLED
        for (int axis = 0; axis < 3; axis++) {
            real lanes[LANES];
            simd_store(lanes, (real)all->gravitational_constant * to.sum[axis]);
            for (size_t lane = 0; lane < count; lane++)
                ((real *)all->a[axis])[first + lane] = lanes[lane];
        }
    }
}

const all_pairs_code SYMBOL = {ISA, PRECISION, FAST_MATH ? SB_MATH_FAST : SB_MATH_STRICT, accelerate};
