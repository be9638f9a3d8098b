/* Compiled once for each ISA, precision, math and force. The language here is the scalar one whatever the ISA, which
 * the build names as AOS_ISA; it names the force's file and the SYMBOL to define too. */
#undef ISA_sse2
#undef ISA_avx2
#undef ISA_avx512
#undef ISA_neon
#define VARYING 0

#include "bench/aos.h"
#include "integrators/kernels/registers.h"

#include "explicit_methods.h"

INLINE vec load(field f, const real *at)
{
    return vec_of(f, (triple){at[0], at[1], at[2]});
}

INLINE void store(real *at, vec a)
{
    at[0] = a.value.x;
    at[1] = a.value.y;
    at[2] = a.value.z;
}

#define AOS_KERNEL(name)                                                                                    \
    static void name##_kernel(const sb_force *force, void *bodies, size_t count, double t, double h)        \
    {                                                                                                       \
        const parameters p = load_parameters(force, 0);                                                     \
        const bool carries = name##_method.carried > 0;                                                     \
        for (size_t i = 0; i < count; i++) {                                                                \
            real *body = (real *)bodies + i * (carries ? 9 : 6);                                            \
            const phase before = {load(&p, body), load(&p, body + 3), load(&p, carries ? body + 6 : body)}; \
            const phase after = name##_step(before, (real)t, (real)h, &p);                                  \
            store(body, after.x);                                                                           \
            store(body + 3, after.v);                                                                       \
            if (carries)                                                                                    \
                store(body + 6, after.a);                                                                   \
        }                                                                                                   \
    }
#define KERNEL_NAME(name) name##_kernel,

EXPLICIT_METHODS(AOS_KERNEL)

static void start(const sb_force *force, void *bodies, size_t count, double t, double h)
{
    (void)h;
    const parameters p = load_parameters(force, 0);
    for (real *body = bodies; count > 0; count--, body += 9)
        store(body + 6, accel(&p, (real)t, load(&p, body), load(&p, body + 3)));
}

static aos_kernel *const step_kernels[] = {EXPLICIT_METHODS(KERNEL_NAME)};

const aos_kernel_set SYMBOL = {
    AOS_ISA, PRECISION, FAST_MATH ? SB_MATH_FAST : SB_MATH_STRICT, FORCE_KIND, step_kernels, start,
};
