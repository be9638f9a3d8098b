/* One call's work for a method, a force or a kernel. Generated code includes this file, so it needs no other of ours.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum {
    WALL_TILE = 256, /* particles: the states before and after a step then stay in L1 */
    SAVED_STRIDE = WALL_TILE + 16
};

typedef struct sb_job {
    /* The positions and the velocities, and then what a method carries, or the arrays that receive a force. */
    void *const *arrays;
    size_t offset, count; /* the elements to work on */

    const double *value; /* the force's parameters, as in sb_force */
    const void *const *each;
    size_t first; /* where the first element's parameters are in `each` */

    double t, h;
    const double *settings; /* of an adaptive step */
    double second_t;        /* when the second step of a pair starts */
    const void *t_each;     /* if not NULL, `count` times that take the place of `t` */
    const void *h_each;     /* likewise for `h`; a method takes either only with `held`, and if it `takes_own_times` */

    /* If not NULL, receives the arrays as they were, SAVED_STRIDE apart. Walls need them, and storing what a kernel has
     * loaded anyway costs a third as much as a pass that copies. */
    void *saved;
    /* If not NULL, marks the coordinates that a wall holds still, as [velocity * held_stride + element]. The force on
     * them is zero. */
    const bool *held;
    size_t held_stride;
    /* Lets the scalar kernel take the elements that do not fill a register, though in fast math it rounds otherwise. */
    bool tail_may_differ;
} sb_job;

typedef void sb_kernel(const sb_job *job);
