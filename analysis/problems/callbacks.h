/* The forces that are not compiled into the methods. callbacks.c is compiled once for each precision. */
#pragma once

#include <stepbench/force.h>

typedef void force_callback(const sb_force_batch *batch);

typedef struct force_callbacks {
    force_callback *n_body;
} force_callbacks;

extern const force_callbacks sb_callbacks_f64, sb_callbacks_f32;

static inline const force_callbacks *callbacks_for(const sb_force_batch *batch)
{
    return batch->at.precision == SB_F64 ? &sb_callbacks_f64 : &sb_callbacks_f32;
}

#define CALLBACK_FORCE(function) \
    .kind = SB_FORCE_CALLBACK, .accelerate = (function), .precisions = SB_HAS_F64 | SB_HAS_F32
