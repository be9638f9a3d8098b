/* A kernel of your own: semi-implicit Euler with linear drag inlined, in SIMD intrinsics. It reads the problem's
 * parameters, so --set reaches it, and it gives the same bits as the built-in method.
 *
 *     stepbench check drag --plugin examples/plugins/simd_drag.c
 *     stepbench bench drag --plugin examples/plugins/simd_drag.c --against semi-implicit-euler --precision f64,f32
 */
#include <stepbench/plugin.h>

/* A `pack` is one register of reals, and OP(add) is the intrinsic that adds two of them. */
#if defined __AVX__
#include <immintrin.h>
#ifdef SB_PLUGIN_F32
typedef __m256 pack;
#define OP(name) _mm256_##name##_ps
#else
typedef __m256d pack;
#define OP(name) _mm256_##name##_pd
#endif
#define LOAD OP(loadu)
#define STORE OP(storeu)
#define SPLAT OP(set1)

#elif defined __aarch64__
#include <arm_neon.h>
#ifdef SB_PLUGIN_F32
typedef float32x4_t pack;
#define OP(name) v##name##q_f32
#define SPLAT vdupq_n_f32
#else
typedef float64x2_t pack;
#define OP(name) v##name##q_f64
#define SPLAT vdupq_n_f64
#endif
#define LOAD OP(ld1)
#define STORE OP(st1)
#endif

/* Under linear drag each axis moves by itself, with a = b - c v, where b = g + c w. */
static void step_axis(sb_real *x, sb_real *v, size_t count, sb_real h, sb_real b, sb_real c)
{
    size_t i = 0;
#ifdef OP
    /* The arrays need not be aligned, and `count` need not fill the last register. */
    const size_t lanes = sizeof(pack) / sizeof(sb_real);
    for (; i + lanes <= count; i += lanes) {
        const pack a = OP(sub)(SPLAT(b), OP(mul)(SPLAT(c), LOAD(v + i)));
        const pack velocity = OP(add)(LOAD(v + i), OP(mul)(SPLAT(h), a));
        STORE(v + i, velocity);
        STORE(x + i, OP(add)(LOAD(x + i), OP(mul)(SPLAT(h), velocity)));
    }
#endif
    /* What is left over, or on any other CPU all of them. */
    for (; i < count; i++) {
        v[i] += h * (b - c * v[i]);
        x[i] += h * v[i];
    }
}

/* --vary gives each particle a value of its own, which the kernel above has no room for. */
static bool is_shared_drag(const sb_force *force)
{
    for (int i = SB_GX; i <= SB_C; i++)
        if (force->each[i])
            return false;
    return force->kind == SB_FORCE_LINEAR_DRAG;
}

static void update_under_any_force(sb_body *body, sb_real t, sb_real h)
{
    body->v = sb_add_scaled(body->v, h, sb_acceleration(body, t, body->x, body->v));
    body->x = sb_add_scaled(body->x, h, body->v);
}

static sb_status step(const sb_step *work)
{
    const sb_force *force = sb_step_force(work);
    if (!is_shared_drag(force))
        return sb_each_body(work, update_under_any_force);
    const sb_real c = (sb_real)force->value[SB_C];
    for (int axis = 0; axis < 3; axis++) {
        const sb_real b = (sb_real)force->value[SB_GX + axis] + c * (sb_real)force->value[SB_WX + axis];
        step_axis(work->particles.x[axis], work->particles.v[axis], work->particles.count, (sb_real)work->h, b, c);
    }
    return SB_OK;
}

static const sb_method method = {
    .name = "simd-drag",
    .summary = "semi-implicit Euler, with linear drag inlined",
    .order = 1,
    .evaluations = 1,
    .precisions = SB_HAS_REAL,
    .step = step,
};

const sb_plugin stepbench_plugin = {.abi = SB_PLUGIN_ABI, .methods = {&method}};
