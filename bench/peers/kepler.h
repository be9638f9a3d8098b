/* Many Kepler orbits, each with steps of its own, by other libraries' solvers. */
#pragma once

#include "bench/peers/peer.h"

/* The orbits lie in a plane, so a peer integrates only four numbers: x, y, vx and vy. mu is 1. */
typedef struct plane_state {
    double value[4];
} plane_state;

typedef struct kepler_peer {
    const char *name;
    peer_kind kind;
    /* Takes each state from time 0 to `t_end`, in place, with `tolerance` as both the relative and the absolute one. */
    void (*solve)(plane_state *states, size_t count, double t_end, double tolerance);
} kepler_peer;

#define KEPLER_PEERS(X) X(kepler_rk8pd) X(kepler_fehlberg78) X(kepler_dopri5) X(kepler_bulirsch_stoer)
#define DECLARE_KEPLER_PEER(name) SB_LINKAGE const kepler_peer PEER_OF(name, exact), PEER_OF(name, loose);
KEPLER_PEERS(DECLARE_KEPLER_PEER)

/* A first step that suits these orbits, so that no peer wastes steps on finding one. */
#define KEPLER_FIRST_STEP 0.02

/* Prints a table, and returns whether every contestant reaches the accuracy and the floors hold. */
SB_LINKAGE bool race_kepler(void);
