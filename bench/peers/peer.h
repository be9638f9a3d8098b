/* Another implementation of RK4, in f64 on one thread, to time beside ours.
 *
 * Each peer is compiled twice for this CPU, with and without -ffast-math, and the faster of the two counts. The build
 * sets FLAVOUR to `exact` or `loose` to tell them apart. */
#pragma once

#include <stepbench/force.h>

typedef enum peer_kind { PEER_GSL, PEER_ORDINARY_ODEINT, PEER_PACKED_ODEINT, PEER_PLAIN, PEER_KINDS } peer_kind;

typedef struct peer {
    const char *name;
    peer_kind kind;
    /* Keeps `count` particles in whatever layout suits it. `count` is a multiple of 8, and the force is linear drag,
     * quadratic drag or central, with parameters that the compiler cannot know. NULL when out of memory. */
    void *(*create)(const sb_force *force, size_t count);
    void (*load)(void *self, const sb_particles *from);
    /* Takes an even number of steps, each over all particles. */
    void (*advance)(void *self, double dt, uint64_t steps);
    void (*store)(const void *self, const sb_particles *to);
    void (*destroy)(void *self);
} peer;

#define PEERS(X) X(gsl) X(odeint_particle) X(odeint_vector) X(odeint_packs) X(odeint_packs_soa) X(plain_loop)

#define PEER_OF(name, flavour) name##_##flavour##_peer
#define PEER_EXPANDED(name, flavour) PEER_OF(name, flavour)
#define PEER(name) PEER_EXPANDED(name, FLAVOUR)

#define DECLARE_PEER(name) SB_LINKAGE const peer PEER_OF(name, exact), PEER_OF(name, loose);
PEERS(DECLARE_PEER)

/* x, y, z, vx, vy or vz. */
static inline double *peer_array(const sb_particles *particles, size_t k)
{
    return (double *)(k < 3 ? particles->x[k] : particles->v[k - 3]);
}
