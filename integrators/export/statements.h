/* The body of an exported function. */
#pragma once

#include "integrators/internal/kernels.h"
#include "integrators/internal/plain_c.h"
#include "integrators/language/growing_text.h"

/* Appends the statements of the step or of the start, and marks the operations that they use. Returns SB_NO_MEMORY. */
sb_status sb_write_statements(const export_def *def, kernel_task task, growing_text *out, bool used[OPCODES]);

/* The name of the function that the exported file defines for an operation, or NULL if C has it already. */
const char *sb_helper_name(opcode op);
