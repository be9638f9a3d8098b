/* The three kinds of integrator that the library has. */
#pragma once

#include "integrators/internal/integrator.h"

integrator_maker sb_create_explicit; /* a step in the step language: generated, or interpreted */
integrator_maker sb_create_implicit; /* a tableau, solved by Newton's method */
integrator_maker sb_create_foreign;  /* the functions of an sb_method */

const sb_scheme *sb_scheme_of(const sb_method *method);
