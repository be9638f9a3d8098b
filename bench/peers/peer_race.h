/* One interleaved race between our RK4 and the peers. */
#pragma once

#include "bench/internal/sampler.h"
#include "bench/peers/peer.h"
#include "bench/roofline/roofline.h"

#define RACE_DT (1.0 / 60)
enum { RACE_STEPS = 240 };

typedef struct race_problem {
    const char *name;
    sb_force force;
    sb_state start;
} race_problem;

typedef struct rival {
    char name[64];
    timing timing;
} rival;

typedef struct race_result {
    candidate ours[2];      /* by sb_math */
    rival best[PEER_KINDS]; /* the fastest form and flags of each kind that ran */
} race_result;

/* A kernel this close to what the hardware allows cannot be asked for more. */
static inline bool near_limit(const roofline *roof)
{
    return roof->share_pct >= 80;
}

static inline const char *verdict_on(bool holds, const roofline *roof)
{
    return holds ? "holds" : near_limit(roof) ? "near the limit" : "MISSED";
}

workload workload_of(const race_problem *raced);

/* `kinds` has a bit for each peer_kind to run. Returns false, with a message on standard error, if an end state differs
 * from ours or memory runs out. */
bool race_peers(const race_problem *raced, size_t particles, unsigned kinds, race_result *result);
