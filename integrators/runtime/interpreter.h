/* Runs a program without compiling it: one operation at a time, over a tile of particles. It rounds exactly as a strict
 * kernel does. */
#pragma once

#include "integrators/internal/job.h"
#include "integrators/internal/rules.h"
#include "integrators/runtime/isa.h"

/* How a method's program reaches its force. */
typedef void force_call(void *force, force_term term, const sb_job *job);

/* Where a value is. A shared one fills one register, and its mask of 0 sends every index there. */
typedef struct operand {
    const void *at;
    size_t mask;
} operand;

/* A sum that takes in a product is one of three more operations. */
enum { ADD_PRODUCT = OPCODES, SUBTRACT_PRODUCT, SUBTRACT_FROM_PRODUCT };

/* A node, with the addresses of its values worked out. */
typedef struct instruction {
    int op;
    unsigned vectors; /* a bit for each operand that is one */
    const node *source;
    void *slot;
    operand *result;      /* which usually points to the slot */
    const operand *in[3]; /* past the last operand, the first again */
} instruction;

typedef struct interpreter {
    const program *code;
    const isa_code *wide, *scalar;
    state_shape shape;
    size_t tile;

    /* For a method: where each of its variables starts among the job's arrays, and its force. */
    int first_array[METHOD_VARIABLES + 1];
    force_call *evaluate;
    void *force;

    void *memory; /* holds the rest */
    instruction *instructions, *end;
    operand *values;  /* for each scalar slot, and then for each vector slot */
    void **arguments; /* of the force */
} interpreter;

/* Fill in the members down to `force` first. `tile` is the most particles in a job, and is lowered to suit the caches
 * unless they are `coupled`. Returns false when out of memory. Free `memory` in the end. */
bool sb_equip_interpreter(interpreter *self, sb_precision precision, bool coupled);

static inline operand *value_of(const interpreter *self, const node *n)
{
    return &self->values[n->slot + (n->is_vector ? self->code->scalar_slots : 0)];
}

/* A method's results replace its variables, and a force's go into the arrays after the state. */
static inline void interpret(const interpreter *self, const sb_job *job)
{
    (job->count == 1 ? self->scalar : self->wide)->interpret(self, job);
}
