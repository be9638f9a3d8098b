/* Runs work on several threads, and on one while the machine is too busy for that to pay. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "integrators/internal/program.h"

/* Work that is divided into shares, one for each thread, and into passes. No share starts a pass before all have ended
 * the one before. The result must not depend on which thread takes a share, or when. */
typedef struct team_work {
    void (*run)(void *context, int share, uint64_t pass);
    void *context;
    int shares;
    uint64_t passes;
    double size; /* of one pass, in particle-steps or the like: roughly, its least time in ns */
} team_work;

typedef struct team team;

/* NULL when out of memory. Release it with free(). */
SB_INTERNAL team *sb_team_create(int most_shares);

SB_INTERNAL void sb_team_run(team *self, const team_work *work);

/* The threads that OpenMP gives, which may be fewer than the shares. 0 until there has been work for several. */
SB_INTERNAL int sb_team_size(const team *self);

/* Of all teams so far: the passes that ran on one thread because the machine was busy. */
SB_INTERNAL uint64_t sb_passes_run_alone(void);

/* A stall is a wait for a thread that has lost its core. The times are in seconds. */
typedef struct stall_record {
    double alone_until; /* small passes run on one thread until then */
    double wary_until;  /* a stall before then is no accident */
} stall_record;

stall_record sb_after_stall(stall_record before, double now, double lost);
