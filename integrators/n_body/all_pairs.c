/* Compiled once for each ISA, precision and kind of math; the build names the SYMBOL to define.
 *
 * Each lane holds a body that is pulled, and the bodies that pull pass by in their order. So no sum runs across lanes,
 * and neither the width of a register nor the division among threads changes a bit. The price is that each pair is
 * visited twice. Fast math may reorder the sums, so it visits a pair once where both bodies belong to one thread. */
#include "integrators/n_body/all_pairs.h"

#include "integrators/internal/arrays.h"
#include "integrators/internal/intrinsics.h"

/* One register of bodies. */
typedef struct pulled_bodies {
    simd x[3], sum[3];
    simd index; /* counted from `first` */
    size_t first;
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

/* From each lane to `body`. Returns the softened square of the distance. */
INLINE simd find_offset(const pulled_bodies *to, const pulling_bodies *from, size_t body, simd offset[3])
{
    simd squared = simd_splat(from->softening_squared);
    UNROLLED
    for (int axis = 0; axis < 3; axis++) {
        offset[axis] = from->x[axis][body] - to->x[axis];
        squared += offset[axis] * offset[axis];
    }
    return squared;
}

/* A group's offsets should stay in registers, of which AVX-512 has twice as many. */
enum { GROUP = ISA == SB_ISA_AVX512 ? 8 : 4 };

/* Adds the pulls of `count` bodies, at most a group, which may be the register's own. The turns of each
 * loop do not depend on each other, and so fill each other's waits. */
INLINE void add_group(pulled_bodies *to, const pulling_bodies *from, size_t begin, size_t count, bool may_be_own)
{
    simd offset[GROUP][3], squared[GROUP], factor[GROUP];
    UNROLLED
    for (size_t k = 0; k < count; k++) {
        squared[k] = find_offset(to, from, begin + k, offset[k]);
        if (may_be_own) /* a body's offset from itself is 0, so any finite factor leaves its sum alone */
            squared[k] = simd_choose(to->index == (real)(begin + k - to->first), simd_splat(1), squared[k]);
    }
    UNROLLED
    for (size_t k = 0; k < count; k++)
        factor[k] = over_distance_cubed(from->mass[(begin + k) * from->mass_stride], squared[k]);
    UNROLLED
    for (size_t k = 0; k < count; k++) {
        UNROLLED
        for (int axis = 0; axis < 3; axis++)
            to->sum[axis] += factor[k] * offset[k][axis];
    }
}

/* Bodies `begin` to `end - 1`. */
INLINE void add_pulls(pulled_bodies *to, const pulling_bodies *from, size_t begin, size_t end, bool may_be_own)
{
    for (; begin + GROUP <= end; begin += GROUP)
        add_group(to, from, begin, GROUP, may_be_own);
    for (; begin < end; begin++)
        add_group(to, from, begin, 1, may_be_own);
}

static const real lane_numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

/* Lanes past `count` repeat the first. Filled through memory, they would stall the load: much of a small step's time.
 */
INLINE simd load_lanes(const real *from, size_t count)
{
    if (count == LANES)
        return simd_load(from);
    simd made = simd_splat(*from);
    for (size_t lane = 1; lane < count; lane++)
        made = simd_choose(simd_load(lane_numbers) == lane_numbers[lane], simd_splat(from[lane]), made);
    return made;
}

INLINE void store_lanes(real *to, simd value, size_t count)
{
    if (count == LANES) {
        simd_store(to, value);
        return;
    }
    real lanes[LANES];
    simd_store(lanes, value);
    UNROLLED
    for (size_t lane = 0; lane < LANES; lane++)
        if (lane < count)
            to[lane] = lanes[lane];
}

INLINE pulled_bodies load_bodies(const pulling_bodies *all, size_t first, size_t count)
{
    pulled_bodies made = {.index = load_lanes(lane_numbers, count), .first = first};
    UNROLLED
    for (int axis = 0; axis < 3; axis++)
        made.x[axis] = load_lanes(all->x[axis] + first, count);
    return made;
}

INLINE simd masses_at(const pulling_bodies *all, size_t first)
{
    return all->mass_stride ? simd_load(all->mass + first) : simd_splat(*all->mass);
}

/* It divides LANES, so that partners never lie in two registers. */
enum { PARTNERS = LANES < 4 ? LANES : 4 };

/* By Newton's third law, one root serves both bodies of a pair. This adds the pulls between `count` partners and the
 * bodies from `begin` up to the partners' own register, whose bodies have pulled each other already. */
INLINE void add_mutual_pulls(const pulling_bodies *all, real g, real *const sums[3], size_t begin, size_t partner,
                             size_t count)
{
    simd reaction[PARTNERS][3] = {0};
    for (size_t first = begin; first + LANES <= partner; first += LANES) {
        pulled_bodies to;
        const simd masses = masses_at(all, first);
        UNROLLED
        for (int axis = 0; axis < 3; axis++) {
            to.x[axis] = simd_load(all->x[axis] + first);
            to.sum[axis] = simd_load(sums[axis] + first);
        }
        simd offset[PARTNERS][3], factor[PARTNERS];
        UNROLLED
        for (size_t k = 0; k < count; k++)
            factor[k] = over_distance_cubed(1, find_offset(&to, all, partner + k, offset[k]));
        UNROLLED
        for (size_t k = 0; k < count; k++) {
            const real mass = g * all->mass[(partner + k) * all->mass_stride];
            UNROLLED
            for (int axis = 0; axis < 3; axis++) {
                to.sum[axis] += mass * factor[k] * offset[k][axis];
                reaction[k][axis] += masses * factor[k] * offset[k][axis];
            }
        }
        UNROLLED
        for (int axis = 0; axis < 3; axis++)
            simd_store(sums[axis] + first, to.sum[axis]);
    }
    UNROLLED
    for (size_t k = 0; k < count; k++) {
        UNROLLED
        for (int axis = 0; axis < 3; axis++)
            sums[axis][partner + k] -= g * simd_sum(reaction[k][axis]);
    }
}

static void accelerate(const body_arrays *all, size_t begin, size_t end)
{
    const real shared_mass = (real)all->shared_mass;
    const real softening = (real)all->softening;
    const pulling_bodies from = {{all->x[0], all->x[1], all->x[2]},
                                 all->masses ? all->masses : &shared_mass,
                                 all->masses != NULL,
                                 softening * softening};
    const real g = (real)all->gravitational_constant;
    real *const sums[3] = {all->a[0], all->a[1], all->a[2]};
    for (size_t first = begin; first < end; first += LANES) {
        const size_t count = smaller(end - first, LANES);
        pulled_bodies to = load_bodies(&from, first, count);
        add_pulls(&to, &from, 0, FAST_MATH ? begin : first, false);
        add_pulls(&to, &from, first, first + count, true);
        add_pulls(&to, &from, FAST_MATH ? end : first + count, all->count, false);
        UNROLLED
        for (int axis = 0; axis < 3; axis++)
            store_lanes(sums[axis] + first, g * to.sum[axis], count);
    }
    if (FAST_MATH) {
        size_t partner = begin + LANES;
        for (; partner + PARTNERS <= end; partner += PARTNERS)
            add_mutual_pulls(&from, g, sums, begin, partner, PARTNERS);
        for (; partner < end; partner++)
            add_mutual_pulls(&from, g, sums, begin, partner, 1);
    }
}

const all_pairs_code SYMBOL = {ISA, PRECISION, FAST_MATH ? SB_MATH_FAST : SB_MATH_STRICT, accelerate};
