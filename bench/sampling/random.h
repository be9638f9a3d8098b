/* A small seeded generator, so that every run times the same particles: a 64-bit linear congruence with Knuth's MMIX
 * constants, of which only the high bits are used. */
#pragma once

#include <stdint.h>

/* In [0, 1). */
static inline double random_unit(uint64_t *seed)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (double)(*seed >> 11) * 0x1p-53;
}
