/* The library's methods, followed by GSL's steppers. */
#pragma once

#include <stepbench/method.h>

/* The registry opens with the five that are compared by default. */
enum { CORE_METHODS = 5 };

/* NULL past the last one. */
const sb_method *sb_catalogue_method_at(size_t index);
