/* Reads forces from text. sb_formula_create is the other way in. */
#pragma once

#include "integrators/graph/graph.h"
#include "integrators/internal/rules.h"
#include "integrators/language/span.h"

/* A file of integrators/forces. Its lines run in order, with the names of a formula and the parameters of force.h.
 * It assigns ax, ay and az. If the force has a term -c v, it assigns `damping` too, and may assign bx, by and bz, the
 * force without that term. A first line `parameters = A, B` names further parameters, which follow SB_MU.
 *
 * Returns SB_INVALID or SB_NO_MEMORY. Free the result with sb_formula_destroy. */
sb_status sb_read_force(const char *text, sb_formula **formula, mistake *found);

/* Makes a force of the places in `g` that hold each term's results. Returns SB_NO_MEMORY. */
sb_status sb_finish_force(const graph *g, state_shape shape, const int *const terms[FORCE_TERMS], sb_formula **formula);
