/* Writes kernels as C. The text holds only numbers and names of our own, never anything that a user wrote. */
#pragma once

#include "integrators/internal/kernels.h"
#include "integrators/language/growing_text.h"

/* The macros that choose the precision and the ISA in simd.h. They come before the headers. */
void sb_emit_macros(growing_text *text, const kernel_recipe *recipe);

/* Whether a kernel calls something in intrinsics.h, which is slow to compile. */
bool sb_needs_intrinsics(const program *code);

/* Writes `static void kernel_NUMBER(const sb_job *job)`, whose count must be a multiple of the lanes. */
void sb_emit_kernel(growing_text *text, int number, const kernel_recipe *recipe, kernel_task task, const program *code);
