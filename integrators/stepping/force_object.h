/* What a stepper needs to know of a force. force_object.c is the only file that asks which kind one is. */
#pragma once

#include "integrators/internal/evaluator.h"
#include "integrators/runtime/kernel_table.h"

bool sb_force_is_valid(const sb_force *force);

/* A bit for each parameter that it is known to read. Only a callback's author knows which it reads, and what for. */
uint32_t sb_parameters_read(const sb_force *force);

/* All but `evaluations`. */
evaluator sb_describe_force(const sb_force *force, sb_precision precision);

/* Like sb_evaluator_create, but it runs the table's kernels where there are any, and otherwise uses the table's ISA. */
evaluator *sb_evaluator_with_kernels(const sb_force *force, const kernel_table *kernels, size_t capacity);
