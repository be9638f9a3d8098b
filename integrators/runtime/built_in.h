/* What the build generates. Each list ends with NULL. */
#pragma once

#include "integrators/internal/kernels.h"

extern const sb_method *const sb_built_in_methods[];
extern const sb_formula *const sb_built_in_forces[];
extern const kernel_set *const sb_built_in_kernels[];

/* The text of the headers that a kernel needs: job.h, real.h, simd.h, and last intrinsics.h. */
extern const char *const sb_kernel_headers[];
