/* The program that the build runs to turn integrators/methods and integrators/forces into C. It stops at a failure. */
#pragma once

#include "integrators/internal/kernels.h"
#include "integrators/language/method_text.h"

_Noreturn void stop(const char *path, const char *message);

/* These last as long as the program. A file's name, less its folder and ending, names what is in it. */
const char *read_text(const char *path);
const method_file *load_method(const char *path);
const sb_formula *load_force(const char *path);

/* The graphs and descriptions as constants, so that making a stepper parses nothing. The lists end with NULL. */
void write_catalogue(growing_text *out, char **methods, char **forces, char **headers);

/* A kernel_set called `symbol`, of these methods. */
void write_kernel_set(growing_text *out, const char *symbol, kernel_recipe recipe, char **methods);
