#include "integrators/runtime/isa.h"

#include "integrators/internal/arrays.h"
#include "integrators/internal/kernels.h"

const isa_code *sb_find_isa_code(sb_isa isa, sb_precision precision)
{
    const isa_code *const *code = sb_isa_codes;
    while (*code && ((*code)->isa != isa || (*code)->precision != precision))
        code++;
    return *code;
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

bool sb_isa_is_built(sb_isa isa)
{
    return sb_find_isa_code(isa, SB_F64) != NULL;
}

bool sb_isa_available(sb_isa isa)
{
    return isa == SB_ISA_AUTO || (sb_isa_is_built(isa) && cpu_runs(isa));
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

size_t sb_lanes_of(const kernel_recipe *recipe)
{
    return sb_find_isa_code(recipe->isa, recipe->precision)->lanes;
}
