/* RK4 on many Lorenz systems, each with a rho of its own: ours from a model's text, and Boost.odeint's from C++. */
#pragma once

#include "bench/peers/peer.h"

typedef struct lorenz_sweep {
    size_t count; /* a multiple of 8 */
    double sigma, beta;
    const double *rho;
} lorenz_sweep;

/* As a `peer`. A state is all the x, then all the y, and then all the z. */
typedef struct lorenz_peer {
    const char *name;
    peer_kind kind;
    void *(*create)(const lorenz_sweep *sweep);
    void (*load)(void *self, const double *state);
    void (*advance)(void *self, double dt, uint64_t steps);
    void (*store)(void *self, double *state);
    void (*destroy)(void *self);
} lorenz_peer;

#define LORENZ_PEERS(X) X(lorenz_each) X(lorenz_vector) X(lorenz_packs)
#define DECLARE_LORENZ_PEER(name) SB_LINKAGE const lorenz_peer PEER_OF(name, exact), PEER_OF(name, loose);
LORENZ_PEERS(DECLARE_LORENZ_PEER)

/* Prints a table, and returns whether the end states agree and the floors hold. */
SB_LINKAGE bool race_lorenz(void);
