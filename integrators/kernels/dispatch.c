/* Finds, among the variants that the build made, the one to run. */
#include "integrators/arrays.h"
#include "integrators/kernels/kernels.h"

#include "kernel_variants.h"

#define DECLARE_SET(symbol) extern const sb_kernel_set symbol;
#define DECLARE_CODE(symbol) extern const sb_array_code symbol;
#define ADDRESS(symbol) &(symbol),

KERNEL_SETS(DECLARE_SET)
ARRAY_CODES(DECLARE_CODE)

static const sb_kernel_set *const kernel_sets[] = {KERNEL_SETS(ADDRESS)};
static const sb_array_code *const array_codes[] = {ARRAY_CODES(ADDRESS)};

const sb_kernel_set *sb_find_kernels(sb_isa isa, sb_precision precision, sb_math math, sb_force_kind force,
                                     bool varying)
{
    const sb_kernel_set *strict = NULL;
    for (size_t i = 0; i < COUNT_OF(kernel_sets); i++) {
        const sb_kernel_set *set = kernel_sets[i];
        if (set->isa != isa || set->precision != precision || set->force != force || set->varying != varying)
            continue;
        if (set->math == math)
            return set;
        if (set->math == SB_MATH_STRICT)
            strict = set;
    }
    return strict;
}

const sb_array_code *sb_find_array_code(sb_isa isa, sb_precision precision)
{
    for (size_t i = 0; i < COUNT_OF(array_codes); i++)
        if (array_codes[i]->isa == isa && array_codes[i]->precision == precision)
            return array_codes[i];
    return NULL;
}

/* The other ISAs are part of their architecture's baseline. The compiler's test includes the system's support. */
static bool cpu_runs(sb_isa isa)
{
#ifdef __x86_64__
    const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
    if (isa == SB_ISA_AVX2)
        return avx2;
    if (isa == SB_ISA_AVX512)
        return avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq");
#endif
    (void)isa;
    return true;
}

bool sb_isa_available(sb_isa isa)
{
    return isa == SB_ISA_AUTO || (sb_find_array_code(isa, SB_F64) && cpu_runs(isa));
}

sb_isa sb_best_isa(void)
{
    static const sb_isa widest_first[] = {SB_ISA_AVX512, SB_ISA_AVX2, SB_ISA_NEON, SB_ISA_SSE2};
    for (size_t i = 0; i < COUNT_OF(widest_first); i++)
        if (sb_isa_available(widest_first[i]))
            return widest_first[i];
    return SB_ISA_SCALAR;
}

const char *sb_isa_name(sb_isa isa)
{
    static const char *const names[] = {"auto", "scalar", "sse2", "avx2", "avx512", "neon"};
    return (size_t)isa < COUNT_OF(names) ? names[isa] : NULL;
}
