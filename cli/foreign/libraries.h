#pragma once

/* The loader knows a shared library by its name alone. This gives the name of a loaded one that two handles from dlopen
 * would find as different files, and that they therefore share by mistake; or NULL. */
const char *clashing_library(void *first, void *second);
