/* What stands behind an evaluator of SB_FORCE_N_BODY. */
#pragma once

#include "integrators/internal/evaluator.h"
#include "integrators/n_body/all_pairs.h"

/* For an ISA that the build has. One without fast math gets its strict code. */
const all_pairs_code *sb_find_all_pairs(sb_isa isa, sb_precision precision, sb_math math);

/* As sb_evaluate. It shares the bodies among at most `self->threads` threads. */
void sb_evaluate_n_body(evaluator *self, const all_pairs_code *code, force_term term, const sb_job *job);
